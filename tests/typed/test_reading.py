"""What the schema of a dataclass says, and what is reported as left behind."""

import subprocess
import sys
import venv

import pytest

from argsmith.diagnostics import BadInput
from argsmith.scripts import find_typed, resolve_typed
from support import needs
from typed.importing import save
from typed.kinds import KINDS


def script(body, call="tyro.cli(Args)", before=""):
    """A script with one dataclass, whose body is these lines."""
    package = call.partition(".")[0]
    lines = [f"import {package}", before, "@dataclass", "class Args:"]
    return "\n".join([*lines, *(f"    {line}" for line in body), "", call, ""])


def test_help_comes_from_metadata_docstrings_and_comments(imported):
    body = [
        '"""Train it.',
        "Args:",
        "    listed (int): In the docstring,",
        "        twice.",
        '"""',
        'told: int = field(default=1, metadata={"help": "In the metadata."})  # not this',
        "below: int = 1",
        '"""Below it."""',
        "listed: int = 1",
        "behind: int = 1  # Behind it,",
        "                 # and on.",
        "### A heading",
        "# Above it.",
        "above: int = 1  # noqa: E501",
        "bare: int = 1",
    ]
    result = imported(script(body))
    assert result.schema["description"] == "Train it."
    assert {name: each.get("description") for name, each in result.properties.items()} == {
        "told": "In the metadata.",
        "below": "Below it.",
        "listed": "In the docstring, twice.",
        "behind": "Behind it, and on.",
        "above": "Above it.",
        "bare": None,
    }


def test_a_file_with_a_bom_and_crlf_gives_the_same_schema(imported, tmp_path):
    text = script(["größe: int = 1  # Die Größe.", "# 学習率", "lr: float = 0.1"])
    clean = imported(text)
    assert clean.properties["lr"]["description"] == "学習率"
    path = tmp_path / "train.py"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert imported({}).schema == clean.schema


def test_literals_and_enums_are_choices(imported):
    properties = imported(KINDS["tyro: types"]).properties
    assert properties["mode"]["enum"] == ["a", "b", 3]
    assert (properties["color"]["enum"], properties["color"]["default"]) == (
        ["RED", "dark_blue"],
        "RED",
    )
    assert properties["name"]["default"] == "train"


def test_a_union_of_dataclasses_has_variants(imported):
    result = imported(KINDS["tyro: unions"])
    section = result.properties["my_opt"]
    words = [each["properties"]["subcommand"]["const"] for each in section["oneOf"]]
    assert words == ["my-opt:adam-w", "my-opt:sgd-optimizer"]
    assert result.parse().my_opt.eps == 0.1
    assert result.parse(words[1], "--my-opt.momentum", "0.5").my_opt.momentum == 0.5


def test_nothing_of_the_script_is_run(imported, tmp_path):
    mark = tmp_path / "ran"
    touch = f"Path({str(mark)!r}).touch()"
    files = {"train.py": script(["a: int = N"], before=f"from sizes import N\n{touch}")}
    result = imported(files | {"sizes.py": f"N = 3\n{touch}"})
    assert result.properties["a"]["default"] == 3
    assert not mark.exists()


BASE = """
    import transformers

    @dataclass
    class Training(transformers.TrainingArguments):
        optim: str = "ours"

    transformers.HfArgumentParser(Training).parse_args_into_dataclasses()
"""


@pytest.mark.thorough
def test_a_base_class_is_read_from_the_environment(imported):
    needs.installed("transformers")
    result = imported(BASE)
    assert result.properties["learning_rate"]["default"] == 5e-5
    assert result.properties["optim"]["default"] == "ours"
    assert "cosine" in result.parse("--lr_scheduler_type", "cosine").lr_scheduler_type
    assert "installed package" in result.left()["def __post_init__(self):"]
    assert not result.notes.missing
    report = result.verify()
    assert report.difference is None, report.as_text()
    assert "TrainingArguments.__post_init__" in [gap.code for gap in report.gaps]


@pytest.fixture
def bare_python(tmp_path):
    """An interpreter with no packages, and the folder that it would have them in."""
    venv.create(tmp_path / "env", symlinks=True)
    python = str(tmp_path / "env" / "bin" / "python")
    code = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return python, subprocess.check_output([python, "-c", code], text=True).strip()


def test_a_base_class_that_is_not_there_is_named(imported, bare_python):
    result = imported(BASE, python=bare_python[0])
    assert list(result.properties) == ["optim"]
    (reason,) = result.left().values()
    assert "`transformers.TrainingArguments` is missing" in reason
    assert result.notes.missing


def test_the_python_option_decides_what_a_base_class_has(imported, bare_python):
    python, packages = bare_python
    with open(f"{packages}/kit.py", "w", encoding="utf-8") as file:
        file.write(
            "import dataclasses, enum\nprint('loading')\n"
            "class Mode(enum.Enum):\n    FAST = 1\n    SLOW = 2\n"
            "@dataclasses.dataclass\nclass Base:\n    mode: Mode = Mode.SLOW  # How.\n"
        )
    text = script(["a: int = 1"], before="import kit").replace("Args:", "Args(kit.Base):")
    mode = imported(text, python=python).properties["mode"]
    assert mode == {"enum": ["FAST", "SLOW"], "default": "SLOW", "description": "How."}


@pytest.mark.parametrize("version", ["3.8", "3.15"])
def test_the_inspector_runs_on_other_pythons(imported, version, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "kit.py").write_text(
        "import dataclasses, typing\n@dataclasses.dataclass\nclass Base:\n"
        "    size: typing.Optional[typing.List[int]] = None\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    text = script(["a: int = 1"], before="import kit").replace("Args:", "Args(kit.Base):")
    size = imported(text, python=needs.python(version)).properties["size"]
    assert size == {"type": ["array", "null"], "items": {"type": "integer"}}


POST_INIT = [
    "a: int = 1",
    "b: int = 2",
    "def __post_init__(self):",
    "    while self.a < 3:",
    "        self.a += 1",
    "    self.b = self.a",
    "    print(self)",
    "    assert self.c",
]


def test_what_post_init_cannot_carry_is_reported_with_what_needs_it(imported):
    result = imported(script(POST_INIT))
    left = result.left()
    assert list(left) == ["while self.a < 3:", "self.b = self.a", "print(self)", "assert self.c"]
    assert "needs `a`" in left["self.b = self.a"]
    assert "x-steps" not in result.schema


def test_nothing_after_an_unusual_return_is_carried(imported):
    body = [*POST_INIT[:3], "    for _ in range(self.a):", "        return", "    self.b = 0"]
    assert "may return before it" in imported(script(body)).left()["self.b = 0"]


@pytest.mark.parametrize(
    ("field", "call", "reason"),
    [
        ("a: List[List[int]] = None", "tyro.cli(Args)", "its type"),
        ("a: Annotated[int, tyro.conf.arg(constructor=int)] = 1", "tyro.cli(Args)", "constructor"),
        ("a: tyro.conf.Novel[int] = 1", "tyro.cli(Args)", "tyro.conf.Novel"),
        ("a: int = (n := 3)", "tyro.cli(Args)", "its default"),
        ("a: 'Optional[Args]' = None", "draccus.parse(Args)", "holds itself"),
        ("a: int = 1", "draccus.parse(Args, config_path='a.yaml')", "config_path"),
        ("a: int = field(default=1, metadata=print())", "tyro.cli(Args)", "its metadata"),
        ("a: int = field(default=1, gt=0)", "tyro.cli(Args)", "the `gt` of its field"),
        ("a: int = 1", "tyro.cli(Args, registry=print)", "its `registry`"),
        (
            "a: int = field(default=1, metadata={'action': 'count'})",
            "transformers.HfArgumentParser(Args).parse_args_into_dataclasses()",
            "`action` in its metadata",
        ),
    ],
)
def test_nothing_is_dropped_in_silence(imported, field, call, reason):
    (said,) = imported(script([field], call)).left().values()
    assert reason in said


def test_an_argument_that_no_schema_can_have_is_reported(imported):
    text = script(["a: int = 1"], "transformers.HfArgumentParser([Args, Args])")
    result = imported(text)
    assert "already taken" in result.left()["a: int = 1"]


def test_a_class_can_be_named(imported):
    text = "@dataclass\nclass Options:\n    batch_size: int = 4\n"
    assert imported(text, "Options").parse("--batch-size", "8").batch_size == 8
    alone = imported(KINDS["transformers: types"], "Model").properties
    assert "tf32" in alone
    assert "bits" not in alone


def test_only_the_first_call_is_read_unless_another_is_named(imported):
    text = script(["a: int = 1"]) + "@dataclass\nclass Other:\n    b: int = 2\ntyro.cli(Other)\n"
    assert list(imported(text).left()) == ["tyro.cli(Other)"]
    assert list(imported(text, "Other").properties) == ["b"]


@pytest.mark.parametrize(
    "text",
    [
        "import argparse\nargparse.ArgumentParser().parse_args()",
        "@dataclass\nclass Args:\n    a: int = 1",
        script(["a: int = 1"], "tyro.cli(Args, args=['--a', '2'])"),
        script(["a: int = 1"], "transformers.HfArgumentParser(Args).parse_dict({})"),
        script(["a: int = 1"], before="import argparse\nargparse.ArgumentParser()"),
    ],
)
def test_other_scripts_are_not_taken(tmp_path, text):
    assert find_typed(save(tmp_path, text)) is None


def test_a_launcher_is_followed_to_the_function_that_parses(tmp_path):
    inner = script(["a: int = 1"], "tyro.cli(Args)").replace(
        "\ntyro.cli", "\ndef run():\n    tyro.cli"
    )
    path = save(tmp_path, {"train.py": "from inner import run\nrun()", "inner.py": inner})
    assert find_typed(path) is None
    assert resolve_typed(path).path.name == "inner.py"


def test_what_is_no_dataclass_is_refused(imported):
    with pytest.raises(BadInput, match=r"train\.py:8: `Plain` is not a dataclass"):
        imported("import tyro\nclass Plain: pass\ntyro.cli(Plain)", python=sys.executable)


def test_a_parser_that_makes_flags_itself_is_reported(imported):
    own = "class OwnParser(transformers.HfArgumentParser):\n    def add_argument(self): pass"
    text = script(["a: int = 1"], "transformers.X", before=own)
    result = imported(
        text.replace("transformers.X", "OwnParser(Args).parse_args_into_dataclasses()")
    )
    assert list(result.left()) == ["def add_argument(self): pass"]
    assert result.notes.missing


def test_a_decorator_of_the_repository_counts_as_the_one_it_builds_on(imported):
    main = "\n@wrapping.wrap()\ndef main(args: Args): pass"
    text = script(["a: int = 1"], "wrapping.wrap") + main
    result = imported({"train.py": text, "wrapping.py": "import draccus\ndef wrap(): pass"})
    assert result.properties["a"]["default"] == 1
    assert "adds to draccus's own" in result.left()["@wrapping.wrap()"]
