"""What `adopt` refuses, leaves alone and keeps."""

import codecs
import sys
import tomllib

import pytest

from argsmith.adopt import adoption, pyproject, switching
from argsmith.project.settings import VendorTarget
from support import adopting, needs, project, repositories, scanning
from support.adopting import TRAIN


def test_without_write_nothing_changes(tmp_path):
    adopting.repository(
        tmp_path, {"train.py": TRAIN, "schemas/a.txt": "ours", ".gitignore": "*.json"}
    )
    before = adopting.snapshot(tmp_path)
    status, printed = scanning.run(tmp_path, "adopt")
    assert (status, adopting.snapshot(tmp_path)) == (0, before)
    assert "+from train_cli import get_args" in printed
    assert "Nothing was written" in printed
    assert "--force`:\n  schemas/train.schema.json\n" in printed


def test_a_repository_can_be_named_from_outside(tmp_path):
    adopting.repository(tmp_path / "vision", {"train.py": TRAIN})
    adopting.repository(tmp_path / "elsewhere", {"train.py": TRAIN})
    assert scanning.run(tmp_path / "elsewhere", "adopt", "--write", "../vision")[0] == 0
    assert list(adopting.snapshot(tmp_path / "elsewhere")) == ["train.py"]
    assert scanning.run(tmp_path / "vision", "generate", "--check")[0] == 0


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("changed", "has changes that git does not have"),
        ("hidden change", "has changes that git does not have"),
        ("untracked", "is not tracked by git"),
        ("no repository", "is not tracked by git"),
    ],
)
def test_a_file_that_git_cannot_restore_stops_everything(tmp_path, capsys, state, cause):
    if state != "no repository":
        adopting.repository(tmp_path, {"README.md" if state == "untracked" else "train.py": TRAIN})
    if state == "hidden change":
        repositories.git(tmp_path, "update-index", "--assume-unchanged", "train.py")
    scanning.write(tmp_path, {"train.py": f"{TRAIN}# new\n"})
    before = adopting.snapshot(tmp_path)
    assert scanning.run(tmp_path, "adopt", "--write")[0] == 2
    assert f"train.py {cause}" in capsys.readouterr().err
    assert adopting.snapshot(tmp_path) == before


def test_force_edits_such_a_file(tmp_path):
    scanning.write(tmp_path, {"train.py": TRAIN})
    assert scanning.run(tmp_path, "adopt", "--write", "--force")[0] == 0
    assert "train_cli" in (tmp_path / "train.py").read_text()


def test_a_script_that_is_saved_during_the_run_is_not_overwritten(tmp_path, capsys, monkeypatch):
    adopting.repository(tmp_path, {"train.py": TRAIN})
    schema_files = adoption.schema_files

    def save_meanwhile(*given):
        (tmp_path / "train.py").write_text(f"{TRAIN}# new\n")
        return schema_files(*given)

    monkeypatch.setattr(adoption, "schema_files", save_meanwhile)
    assert scanning.run(tmp_path, "adopt", "--write", "--force")[0] == 2
    assert "train.py has changed meanwhile" in capsys.readouterr().err
    assert list(adopting.snapshot(tmp_path)) == ["train.py"]


def test_a_file_that_cannot_be_written_stops_everything(tmp_path, capsys):
    adopting.repository(tmp_path, {"train.py": TRAIN, "schemas": "a file"})
    before = adopting.snapshot(tmp_path)
    assert scanning.run(tmp_path, "adopt", "--write")[0] == 2
    assert "schemas" in capsys.readouterr().err
    assert adopting.snapshot(tmp_path) == before


def test_a_wrong_edit_is_caught_by_running_the_edited_script(tmp_path, monkeypatch):
    """The schema is right here, so only a run of the new script can show the fault."""
    edit_script = switching.edit_script

    def faulty(*given, **options):
        edit = edit_script(*given, **options)
        edit.tree.body[0].names[0].name = "build_parser"
        edit.tree.body[0].names[0].asname = "get_args"
        return edit

    monkeypatch.setattr(switching, "edit_script", faulty)
    adopted = adopting.adopt(tmp_path, {"train.py": TRAIN})
    assert adopted.row("train.py")[2] == "left alone: differs"
    assert adopting.snapshot(adopted.after) == adopting.snapshot(adopted.before)


def test_scripts_that_cannot_be_switched_are_left_alone_with_the_reason(tmp_path):
    parse = "    return parser.parse_args()"
    refusing = "    args = parser.parse_args()\n    while True:\n        parser.error('never')\n"
    files = {
        "train.py": TRAIN,
        "old.py": f"{TRAIN}print 'Python 2'\n",
        "never.py": TRAIN.replace(parse, f"{refusing}    return args"),
        "nosy.py": f"import inspect\n{TRAIN}".replace("0.1", "len(inspect.stack()[0].filename)"),
    }
    adopted = adopting.adopt(tmp_path, files)
    verdicts = {name: adopted.row(name)[2] for name in files}
    assert verdicts.pop("train.py").startswith("same")
    assert verdicts == {
        "old.py": "left alone: not imported",
        "never.py": "left alone: no evidence",
        "nosy.py": "left alone: differs",
    }
    assert "old.py:12 is not valid Python" in adopted.printed
    assert "accepted none of the command lines" in adopted.printed
    for name in verdicts:
        assert adopted.text(name) == files[name]
        assert name[:-3] not in adopted.text("pyproject.toml")


def test_line_ends_encodings_and_modes_are_kept(tmp_path):
    text = TRAIN.replace("0.1)", '0.1, help="größe")') + "# Ende: äöü\x0c\n\n\n# no newline"
    edited = f"from {{}}_cli import get_args\n\n\n{text[text.index('if __name__') :]}"
    latin = "# -*- coding: latin-1 -*-\n"
    forms = {
        "crlf": lambda text: text.replace("\n", "\r\n").encode(),
        "cr": lambda text: text.replace("\n", "\r").encode(),
        "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
        "latin": lambda text: (latin + text).encode("latin-1"),
    }
    adopting.repository(tmp_path, {f"{name}.py": form(text) for name, form in forms.items()})
    (tmp_path / "bom.py").chmod(0o755)
    assert scanning.run(tmp_path, "adopt", "--write")[0] == 0
    for name, form in forms.items():
        assert (tmp_path / f"{name}.py").read_bytes() == form(edited.format(name))
        assert "größe" in adopting.python(tmp_path, f"{name}.py", "--help").stdout
    assert (tmp_path / "bom.py").stat().st_mode & 0o111


def test_names_that_are_taken_are_not_used(tmp_path):
    ours = {"train_cli.py": "OURS = 1\n", "schemas/train.schema.yaml": "not: ours\n"}
    adopted = adopting.adopt(tmp_path, {"train.py": TRAIN, "2-eval.py": TRAIN, **ours}, "--yaml")
    assert all(adopted.text(name) == text for name, text in ours.items())
    assert adopted.text("schemas/train_2.schema.yaml").startswith("$schema:")
    assert adopted.same_run("train.py") == adopted.same_run("2-eval.py")
    assert "train_cli_2" in adopted.text("train.py")


def test_a_project_with_schemas_gets_their_outputs_too(tmp_path):
    scanning.write(tmp_path, {"train.py": TRAIN, "other.py": TRAIN})
    assert scanning.run(tmp_path, "init", "demo")[0] == scanning.run(tmp_path, "generate")[0] == 0
    repositories.commit_all(tmp_path)
    assert scanning.run(tmp_path, "adopt", "--write", "train.py")[0] == 0
    assert (tmp_path / "other.py").read_text() == TRAIN
    assert (tmp_path / "generated/docs/train.md").is_file()
    assert scanning.run(tmp_path, "generate", "--check")[0] == 0


def test_the_proof_runs_on_the_given_python(tmp_path):
    newer = TRAIN.replace("0.1)", "0.1)\n    assert 'a'.removeprefix('a') == ''")
    adopting.repository(tmp_path, {"train.py": TRAIN, "newer.py": newer})
    printed = project.argsmith("adopt", "--python", needs.python("3.8"), cwd=tmp_path).stdout
    assert "--write adopts 1 of 2 scripts" in printed
    assert "removeprefix" in printed.partition("newer.py is left alone")[2]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[project]\nname = 'x'",
        codecs.BOM_UTF8 + b"[tool.black]  # ours\r\nx = 1\r\n\r\n[project]\r\nname = 'x'\r\n",
        b"[tool.a]\nx = 1\n[project]\nname = 'x'\n[tool.b]\nx = 2\n",
        b"tool.a.x = 1\n[project]\nname = 'x'\n",
        b"[tool.argsmith]\nout = 'gen'  # ours\n[project]\nname = 'x'\n",
        b"[tool.argsmith]\nvendor = [{schema = 'a.json', file = 'a.py'}]\n",
        b"[[tool.argsmith.vendor]]\nschema = 'a.json'\nfile = 'a.py'\n\n# Next.\n[tool.b]\nx = 2\n",
        b"[tool]\nargsmith = {out = 'gen'}\n",
    ],
)
def test_pyproject_only_gains_text(tmp_path, content):
    path = tmp_path / "pyproject.toml"
    path.write_bytes(content)
    target = VendorTarget(tmp_path / "s.json", tmp_path / "s_cli.py", tmp_path / 'a "b".py')
    new = pyproject.with_targets(path, [target], only_vendors=False)
    remaining = iter(new)
    assert all(byte in remaining for byte in content)
    assert new.count(b"\r") in (0, new.count(b"\n"))
    data, old = (tomllib.loads(each.decode("utf-8-sig")) for each in (new, content))
    added = {"schema": "s.json", "file": "s_cli.py", "script": 'a "b".py'}
    old.setdefault("tool", {}).setdefault("argsmith", {}).setdefault("vendor", []).append(added)
    assert data == old


def test_a_terminal_shows_which_script_is_being_compared(tmp_path):
    adopting.repository(tmp_path, {"train.py": TRAIN})
    command = ["-m", "argsmith", "adopt"]
    shown = (
        needs.package("pexpect").spawn(sys.executable, command, cwd=tmp_path, timeout=120).read()
    )
    progress, _, report = shown.decode().rpartition("\r\x1b[K")
    assert "train.py" in progress
    assert "--write adopts 1 of 1 script" in report
