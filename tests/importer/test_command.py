"""`argsmith import` as users run it."""

import codecs

import pytest

from support.project import argsmith

SCRIPT = """\
import argparse


def main():
    parser = argparse.ArgumentParser(description="Entraîner 模型")
    parser.add_argument("--amp", type=bool, default=False)
    parser.add_argument("--n", type=int, default=1)
    args = parser.parse_args()
    args.n = max(args.n, 1)
    args.tag = str(args.n).removeprefix("1")
    print(args.n)


if __name__ == "__main__":
    main()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT, encoding="utf-8")
    return tmp_path


def test_the_report_lists_losses_then_lint_then_the_edit(folder):
    done = argsmith("import", "train.py", "--out", "schemas/train.schema.json", cwd=folder)
    assert done.returncode == 0, done.stderr
    parts = [
        "2 arguments, 0 functions and 1 of 2 post-processing statements",
        "train.py:10: in a schema, `removeprefix` does not exist",
        "warning[bool-converter]",
        "argsmith vendor schemas/train.schema.json train_cli.py",
        "add `from train_cli import parse_args`",
        "make the parse call on line 8 `parse_args()`",
        "became steps, at line 9\n",
    ]
    places = [done.stdout.index(part) for part in parts]
    assert places == sorted(places)
    assert (folder / "train.py").read_text(encoding="utf-8") == SCRIPT


def test_a_schema_is_overwritten_only_on_request(folder):
    schema = folder / "train.schema.json"
    schema.write_text("mine")
    done = argsmith("import", "train.py", "--out", schema.name, cwd=folder)
    assert (done.returncode, schema.read_text()) == (2, "mine")
    assert "--force" in done.stderr
    assert (
        argsmith("import", "train.py", "--out", schema.name, "--force", cwd=folder).returncode == 0
    )
    assert "Entraîner 模型" in schema.read_text(encoding="utf-8")


def test_a_bom_and_crlf_give_the_same_bytes(folder):
    argsmith("import", "train.py", "--out", "a.json", cwd=folder)
    (folder / "train.py").write_bytes(codecs.BOM_UTF8 + SCRIPT.replace("\n", "\r\n").encode())
    argsmith("import", "train.py", "--out", "b.json", cwd=folder)
    assert (folder / "a.json").read_bytes() == (folder / "b.json").read_bytes()


@pytest.mark.parametrize(
    ("words", "text", "message"),
    [
        (["missing.py"], SCRIPT, "no script `missing.py`"),
        (["train.py:mian"], SCRIPT, "did you mean `main`"),
        (["train.py", "--root", "nowhere"], SCRIPT, "not a folder"),
        (
            ["train.py", "--out", "train.py", "--force"],
            SCRIPT,
            "not the name of a JSON or YAML file",
        ),
        (["train.py"], "print 'old'", "train.py:1 is not valid Python"),
        (["train.py"], "", "neither builds nor runs"),
        (
            ["train.py"],
            SCRIPT.replace("default=1", "default=" + "1+" * 900 + "1"),
            "nested too deeply",
        ),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(folder, words, text, message):
    (folder / "train.py").write_text(text, encoding="utf-8")
    done = argsmith("import", "--out", "out.json", *words, cwd=folder)
    assert done.returncode == 2
    assert message in done.stderr
    assert [path.name for path in folder.iterdir()] == ["train.py"]
