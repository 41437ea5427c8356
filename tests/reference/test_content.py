"""What a page says of arguments, commands and rules."""

import inspect
import shlex

import pytest

from argsmith.render import man, markdown, python
from argsmith.schema.loader import load
from reference import awkward
from reference.readers import SCHEMAS, man_of, man_text, markdown_of, page_of, parts
from support.project import import_file, module_of

INTEGERS = {"type": "array", "items": {"type": "integer"}}
SWITCH = {"type": "boolean"}
TEXT = {"type": "string"}


@pytest.mark.parametrize(
    ("argument", "label", "expected"),
    [
        ({"type": ["number", "null"]}, "Type", "null or a number"),
        (
            {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
            "Limits",
            "must be greater than 0; must be at most 1",
        ),
        (
            {**INTEGERS, "minItems": 2, "maxItems": 2},
            "Type",
            "a list, each item an integer, given as 2 words",
        ),
        (
            {"type": "array", "items": {"type": "integer", "minimum": 1}},
            "Limits",
            "each item must be at least 1",
        ),
        (
            {"type": "array", "items": {"enum": ["a", "b c"]}},
            "Choices",
            "a or 'b c', for each item",
        ),
        ({**TEXT, "pattern": "^a  *$"}, "Limits", "must match ^a  *$"),
        ({**TEXT, "format": "date"}, "Format", "date, not checked"),
        ({**TEXT, "x-choices": "sorted('ab')"}, "Choices", 'those in sorted("ab")'),
        (
            {**TEXT, "x-default": "os.getcwd()"},
            "Default",
            "the value of os.getcwd() when the program starts",
        ),
        ({**TEXT, "x-nargs": "?", "x-const": "auto"}, "With no value", '"auto"'),
        ({**TEXT, "x-dest": "other"}, "Stored in", "args.other"),
        ({**TEXT, "deprecated": True}, "Deprecated", "it still works, with a warning"),
        ({**TEXT, "examples": ["a", "b c"]}, "Example", "--x a or --x 'b c'"),
        (
            {**SWITCH, "x-words": {"yes": True, "y": True, "no": False}},
            "Words",
            "yes and y each mean true; no means false. Capital letters work too",
        ),
        (
            {**SWITCH, "x-words": {"yes": 1, "no": 0}},
            "Words",
            (
                "yes means on (the script gets 1); no means off (the script gets 0)."
                " Capital letters work too"
            ),
        ),
        ({**SWITCH, "x-converter": "bool", "default": False}, "Default", "the value false"),
        ({**SWITCH, "x-action": "store_false"}, "Effect", "sets args.x to false"),
        (SWITCH, "Default", "off"),
        ({"type": "integer", "x-action": "count"}, "Effect", "each use adds 1"),
    ],
)
def test_a_fact_of_an_argument(tmp_path, argument, label, expected):
    assert page_of(tmp_path, {"properties": {"x": argument}})["x"].facts(label) == [expected]


@pytest.mark.parametrize(
    ("argument", "typed"),
    [
        ({**INTEGERS, "default": [4, 224, 224], "x-separator": ","}, "--x 4,224,224"),
        ({**INTEGERS, "default": [4, 224]}, "--x 4 224"),
        ({**INTEGERS, "default": [1, 2], "x-action": "append"}, "--x 1 --x 2"),
        ({"type": "number", "default": -0.001}, "--x=-0.001"),
        ({"type": "object", "default": {"a": [1]}}, """--x '{"a": [1]}'"""),
        ({**SWITCH, "default": True}, "--x"),
        ({**SWITCH, "default": False, "x-words": {"on": True, "off": False}}, "--x off"),
    ],
)
def test_a_default_can_be_pasted(tmp_path, argument, typed):
    schema = {"properties": {"x": argument}}
    assert page_of(tmp_path, schema)["x"].facts("Default") == [typed]
    assert module_of(tmp_path, schema).parse_args(shlex.split(typed)).x == argument["default"]


@pytest.mark.parametrize("path", SCHEMAS, ids=lambda path: path.name)
def test_the_pages_of_our_own_schemas(path):
    module = load(path)
    page = parts(markdown.render(module)[f"{module.name}.md"])
    assert {link for part in page.values() for link in part.links} <= page.keys()
    shown = man_text(man.render(module)[f"{module.name}.1"])
    signatures = " ".join(part.lines[0] for part in page.values() if part.lines).replace(",", " ")
    for command in (way[-1] for way in module.walk()):
        for flag in (f for a in command.arguments if a.hidden is not True for f in a.flags):
            assert flag in signatures.split()
            assert flag in shown


def test_every_default_and_example_of_the_trainer_parses(tmp_path):
    module = load(next(path for path in SCHEMAS if path.name.startswith("trainer.")))
    (tmp_path / "trainer.py").write_text(python.source(module), encoding="utf-8")
    parse = import_file(tmp_path / "trainer.py").parse_args
    page = parts(markdown.render(module)["trainer.md"])
    lines = [listing.replace("\\\n", "") for listing in page["examples"].listings]
    assert [parse(shlex.split(line)[2:]).command for line in lines] == [
        "train", "train", "evaluate", "export"
    ]  # fmt: skip
    start = ["train", "data", "--pretrained", "a.pt"]
    own = [part for anchor, part in page.items() if anchor.startswith("train-")]
    typed = [text for part in own for text in part.facts("Default") if text.startswith("--")]
    assert len(typed) > 10
    for text in typed:
        assert parse(start + shlex.split(text)) == parse(start)


def test_a_command_opens_with_a_table_by_group(tmp_path):
    long = "Rate at the start, e.g. of the warm-up, for one worker. The others scale it up."
    schema = {
        "x-groups": {"speed": {}},
        "properties": {
            "data": {**TEXT, "x-positional": True, "description": "A | B.\n\nMore."},
            "lr": {"type": "number", "default": 0.1, "x-group": "speed", "description": long},
            "size": {**INTEGERS, "default": [3, 4], "x-separator": "|", "x-flags": ["-s"]},
            "amp": {**SWITCH, "x-group": "speed", "deprecated": True},
            "out": {**TEXT, "x-default": "os.getcwd()"},
            "token": {**TEXT, "writeOnly": True, "default": "hunter2"},
            "total": {"type": "integer", "readOnly": True},
            "fit": {"x-command": {}, "properties": {"note": TEXT}},
        },
        "required": ["data"],
    }
    page = page_of(tmp_path, schema)
    assert page["synopsis"].rows == [
        ["Flag", "Default", "Help"],
        ["Commands", "", ""],
        ["COMMAND", "", "fit"],
        ["Arguments", "", ""],
        ["data", "required", "A | B."],
        ["Options", "", ""],
        ["-s", "'3|4'", ""],
        ["--out", "computed", ""],
        ["--token", "a secret", ""],
        ["Speed", "", ""],
        ["--lr", "0.1", "Rate at the start, e.g. of the warm-up, for one worker."],
        ["--amp", "off", "Deprecated."],
    ]
    assert page["fit"].rows[1:] == [["Options", "", ""], ["--note", "none", ""]]
    assert page["fit"].table_links == ["fit-options", "fit-note"]


@pytest.mark.parametrize("name", ["trainer", "finetune"])
def test_each_type_of_the_module_is_listed(tmp_path, name):
    module = load(next(path for path in SCHEMAS if path.name.startswith(f"{name}.")))
    (tmp_path / "module.py").write_text(python.draft(module), encoding="utf-8")
    types = {each for each in import_file(tmp_path / "module.py").__all__ if each.endswith("Args")}
    lines = parts(markdown.render(module)[f"{name}.md"])["python-api"].lines
    assert {line.partition(":")[0] for line in lines if "Args: the " in line} == types
    assert len(types) > 3


def test_rules_and_arguments_link_to_each_other(tmp_path):
    schema = {
        "x-groups": {"length": {"exclusive": True, "required": True}},
        "properties": {
            "data": {**TEXT, "x-positional": True},
            "amp": SWITCH,
            "loss_scale": {"type": "number"},
            "epochs": {"type": "integer", "x-group": "length"},
            "hours": {"type": "number", "x-group": "length"},
        },
        "dependentRequired": {"loss_scale": ["amp"], "amp": ["data"]},
    }
    page = page_of(tmp_path, schema)
    assert page["rules"].lines[1:] == [
        "--loss-scale needs --amp",
        "--amp needs data",
        "give exactly one of --epochs and --hours",
    ]
    assert page["rules"].links == ["loss-scale", "amp", "amp", "data", "epochs", "hours"]
    assert page["amp"].lines[-2:] == [
        "Rule 1: --loss-scale needs --amp",
        "Rule 2: --amp needs data",
    ]
    assert "rules" in page["hours"].links
    assert page["synopsis"].listings == [
        "python demo.py [OPTIONS] (--epochs EPOCHS | --hours HOURS) [data]\n"
    ]


def test_an_argument_keeps_its_anchor_whatever_else_is_called_so(tmp_path):
    names = ["steps", "rules", "examples", "options", "synopsis", "optimizer", "demo", "train"]
    schema = {
        "x-groups": {"optimizer": {}},
        "properties": {name: {**TEXT, "x-group": "optimizer"} for name in names}
        | {"n": {**TEXT, "x-flags": ["-n"]}, "N": {**TEXT, "x-flags": ["-N"]}},
        "dependentRequired": {"steps": ["rules"]},
        "x-steps": [{"print": "x"}],
        "examples": [{}],
        "x-parsers": {"train": {"type": "object", "properties": {"steps": TEXT}}},
    }
    page = page_of(tmp_path, schema)
    for name in names:
        assert page[name].lines[0] == f"--{name} {name.upper()}"
    assert page["train-steps"].lines[0] == "--steps STEPS"
    assert (page["n"].lines[0], page["n-2"].lines[0]) == ("-n N", "-N N")


def test_subcommands(tmp_path):
    add = {
        "type": "object",
        "x-command": {"aliases": ["new"]},
        "description": "Add one.",
        "properties": {"url": {**TEXT, "x-positional": True}},
        "required": ["url"],
        "examples": [{"url": "a b"}],
    }
    remote = {"type": "object", "x-command": {}, "title": "Remotes.", "properties": {"add": add}}
    schema = {
        "x-parser": {"prog": "tool.py", "config": True, "env_prefix": "TOOL"},
        "properties": {"repo": TEXT, "remote": remote},
        "required": ["repo"],
    }
    page = page_of(tmp_path, schema)
    assert page["commands"].lines[0] == "remote: Remotes."
    assert page["remote-add"].facts("Also called") == ["new"]
    assert page["remote-add"].listings == ["python tool.py --repo REPO remote add [OPTIONS] url\n"]
    assert page["remote-add-examples"].listings == ["python tool.py --repo REPO remote add 'a b'\n"]
    assert page["remote-add-url"].facts("Config key") == ["remote.add.url"]
    assert "TOOL_REMOTE_ADD_URL: It gives url of remote add." in page["environment"].lines
    assert page["repo"].facts("Position") == ["before the subcommand, as in --repo REPO remote ..."]
    assert page["remote"].lines[-1] == "Before the word remote you can give --repo."
    assert page["config"].lines[0] == "--config FILE"
    assert page["config-files"].links == ["config"]


def test_variants_exports_and_host_imports(tmp_path):
    schema = {
        "x-parameters": {"trt": {**SWITCH, "default": False}, "demo": SWITCH},
        "x-groups": {"trt": {"x-when": "trt"}},
        "properties": {"engine": {**TEXT, "x-group": "trt"}, "cards": {**TEXT, "x-hidden": "demo"}},
        "x-exports": {"get_parser": "build", "Parser": "class"},
        "x-imports": {"log": "utils.logs:write"},
        "x-enums": {"Mode": {"members": ["fast"], "from": "utils.mode"}},
        "x-steps": [{"call": "log(Mode.FAST)"}],
        "x-parsers": {"cnn": {"type": "object", "title": "Images"}},
    }
    page = page_of(tmp_path, schema)
    said = "holds when the script builds its parser. No flag changes that; see Build-time variants"
    assert page["engine"].facts("Exists only if") == [f"trt {said}"]
    assert page["cards"].facts("Left out of the help if") == [f"demo {said}"]
    assert page["engine"].links == ["build-time-variants"]
    assert page["build-time-variants"].lines[1:] == [
        "trt: Default: false. It decides whether these exist: --engine.",
        "demo: It is required. It decides whether the help lists --cards.",
    ]
    assert [line.partition(": ")[0] for line in page["python-api"].lines[1:]] == [
        "get_parser(demo, parser=None, trt=False)",
        "Parser(demo, trt=False)",
        "parse_args(argv=None, *, demo, trt=False)",
        "build_parser(*, demo, trt=False)",
        "finish(args, *, demo, trt=False)",
        "Args",
        "parse_cnn_args(argv=None)",
        "CnnArgs",
        "Mode",
    ]
    assert page["host-imports"].lines[1:] == ["log: write from the module utils.logs"]
    assert page["other-parsers"].links == ["cnn"]


def test_hidden_things_parse_but_appear_nowhere(tmp_path):
    hidden = {"x-hidden": True, "description": "A secret."}
    schema = {
        "x-parser": {"env_prefix": "APP"},
        "x-groups": {"one": {"exclusive": True, "required": True}, "only": {"title": "Secrets"}},
        "properties": {
            "lr": {"type": "number", "default": 1, "x-group": "one"},
            "secret_lr": {"type": "number", "x-group": "one", **hidden},
            "secret_key": {**TEXT, "x-group": "only", "x-converter": "read_secret", **hidden},
            "run": {"type": "object", "x-command": {}},
            "secret_run": {
                "type": "object",
                "x-command": {"aliases": ["secret_alias"]},
                "properties": {"secret_inner": TEXT},
                "x-steps": [{"print": "{os.getenv('SECRET_INNER')}"}],
                **hidden,
            },
        },
        "dependentRequired": {"secret_key": ["lr"]},
        "x-imports": {"secret_tool": "secret_module"},
        "x-functions": {
            "read_secret": {
                "parameters": {"word": "str"},
                "returns": "str",
                "steps": [{"return": "os.getenv('SECRET_HOME', word)"}],
            }
        },
        "x-steps": [
            {
                "description": "Secret.",
                "if": "args.secret_lr",
                "then": [{"set": "args.lr", "to": "2"}],
            },
            {"when": "args.command == 'secret_alias'", "call": "secret_tool.go()"},
            {"set": "args.secret_key", "to": "'x'"},
            {"when": "args.lr > 9", "warn": "try --secret-lr"},
        ],
        "examples": [{"lr": 1}, {"secret_lr": 1}, {"lr": 1, "secret_run": {}}],
    }
    assert "secret" not in (markdown_of(tmp_path, schema) + man_of(tmp_path, schema)).lower()
    assert page_of(tmp_path, schema)["lr"].facts("Changed by") == ["step 1. An internal step."]
    assert module_of(tmp_path, schema).parse_args(["--secret-lr", "3", "secret_run"]).lr == 2


def test_the_page_grows_in_step_with_the_schema(tmp_path):
    def size(count):
        names = [f"a{i}" for i in range(count)]
        schema = {
            "x-groups": {"all": {"exclusive": True}},
            "properties": {name: {**TEXT, "x-group": "all"} for name in names},
            "x-steps": [{"unset": [f"args.{name}" for name in names]}],
        }
        return len(markdown_of(tmp_path, schema))

    assert size(200) < 2.2 * size(100)


def test_usage_and_epilog_name_the_program(tmp_path):
    parser = {"prog": "run.py", "usage": "%(prog)s FILE", "epilog": "Try %(prog)s --help, 100%."}
    page = page_of(tmp_path, {"x-parser": parser})
    assert page["synopsis"].listings == ["python run.py FILE\n"]
    assert page["notes"].lines == ["Try python run.py --help, 100%."]


def test_odd_names_and_empty_texts(tmp_path):
    names = awkward.NAMES
    page = page_of(tmp_path, awkward.ODD_NAMES)
    assert len(page["rules"].links) == 2 * len(names[:-1])
    signatures = [part.lines[0] for part in page.values() if part.facts("Type")]
    assert sorted(signatures) == sorted(f"--{name} `M`" for name in names)


def test_the_entry_points_are_those_of_the_module(tmp_path):
    other = {"type": "object", "x-exports": {"get_cnn": "build", "cnn_args": "parse"}}
    schema = {
        "x-parser": {"config": True},
        "x-parameters": {"trt": {**SWITCH, "default": False}, "demo": SWITCH},
        "x-exports": {"get_parser": "build", "Parser": "class", "get_args": "parse"},
        "x-parsers": {"cnn": other},
    }
    module = module_of(tmp_path, schema)
    listed = [line.partition(": ")[0] for line in page_of(tmp_path, schema)["python-api"].lines[1:]]
    assert len(listed) == 16
    for text in listed:
        name, bracket, _ = text.partition("(")
        found = getattr(module, name)
        if bracket:
            signature = inspect.signature(found)
            bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
            assert text == f"{name}{inspect.Signature(bare)}"
