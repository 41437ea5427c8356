"""`argsmith diff` as users run it, on our own schemas too."""

import json
import shutil
import subprocess
import sys

import pytest

from argsmith.diff import MOST_EXAMPLES, compare, report
from argsmith.schema.loader import load
from diff.harness import Version, checked_changes
from support import needs
from support.project import argsmith, model_of, write_module, write_schema

OLD = {"properties": {"lr": {"type": "number", "default": 0.1}}}
NEW = {"properties": {"lr": {"type": "number", "default": 0.2}, "seed": {"type": "integer"}}}


def run(folder, old, new, *flags):
    write_schema(folder / "v1", old)
    write_schema(folder / "v2", new)
    return argsmith("diff", "v1/demo.schema.json", "v2/demo.schema.json", *flags, cwd=folder)


def test_text(tmp_path):
    done = run(tmp_path, OLD, NEW)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "breaking[default-changed]: --lr: the default changed",
        "  old: 0.1  (v1/demo.schema.json:7:18)",
        "  new: 0.2  (v2/demo.schema.json:7:18)",
        "  $ demo.py",
        "    before: args.lr is 0.1",
        "    now:    args.lr is 0.2",
        "",
        "safe[argument-added]: --seed: it is new",
        "  old: (none)  (v1/demo.schema.json:1:1)",
        "  new: --seed  (v2/demo.schema.json:9:5)",
        "",
        "1 breaking, 1 safe.",
    ]


def test_json(tmp_path):
    found = json.loads(run(tmp_path, OLD, NEW, "--format", "json").stdout)
    default, added = found["changes"]
    assert (found["breaking"], default["breaking"], added["breaking"]) == (True, True, False)
    assert (found["verdict"], default["verdict"]) == ("breaking", "breaking")
    assert default["new"] == {
        "value": "0.2",
        "file": "v2/demo.schema.json",
        "line": 7,
        "column": 18,
        "pointer": "/properties/lr/default",
    }
    assert (default["example"]["argv"], added["example"]) == ([], None)


def test_what_may_break_exits_with_1_and_is_named_first(tmp_path):
    rank = {"type": "integer", "x-default": "int(os.environ['RANK'])"}
    new = {"properties": OLD["properties"] | {"seed": {"type": "integer"}, "rank": rank}}
    undecided = "Could not decide whether these changes break anything: "

    text = run(tmp_path, OLD, new)
    lines = text.stdout.splitlines()
    assert (text.returncode, lines[0]) == (1, f"{undecided}--rank.")
    assert lines[2].startswith("may break[argument-added]: --rank: it is new; but the `x-default`")
    assert lines[-1] == "0 breaking, 1 may break, 1 safe."

    markdown = run(tmp_path, OLD, new, "--format", "markdown").stdout.splitlines()
    assert markdown[:3] == [lines[-1], "", f"{undecided}`--rank`."]
    headings = [line for line in markdown if line.startswith("#")]
    assert headings == ["### Changes that may break", "### Safe changes"]

    found = json.loads(run(tmp_path, OLD, new, "--format", "json").stdout)
    verdicts = [(each["breaking"], each["verdict"]) for each in (found, *found["changes"])]
    assert verdicts == [(True, "may break"), (True, "may break"), (False, "safe")]


def test_safe_changes_exit_with_0(tmp_path):
    done = run(tmp_path, OLD, {**OLD, "description": "Train."}, "--format", "markdown")
    assert done.returncode == 0
    assert "### Safe changes" in done.stdout
    assert "Breaking" not in done.stdout


def test_a_bad_schema_exits_with_2(tmp_path):
    done = run(tmp_path, OLD, {"properties": {"lr": {"type": "float"}}})
    assert (done.returncode, done.stdout) == (2, "")
    assert "v2/demo.schema.json:6" in done.stderr


def test_no_expression_is_evaluated(tmp_path):
    marker = tmp_path / "ran"
    touch = f"pathlib.Path({str(marker)!r}).touch()"
    argument = {
        "x-default": touch,
        "x-converter": f"lambda word: {touch}",
        "x-choices": f"[{touch}]",
        "x-description": f"str({touch})",
        "examples": ["a"],
    }
    common = {"x-steps": [{"call": touch}], "x-description": f"str({touch})"}
    old = {"properties": {"a": argument, "b": {"type": "integer"}}, **common}
    done = run(tmp_path, old, {"properties": {"a": argument}, **common})
    assert "breaking[argument-removed]" in done.stdout
    assert "$ demo.py" not in done.stdout
    assert not marker.exists()


def test_no_step_or_converter_is_run_in_the_search_for_a_line(tmp_path):
    marker = tmp_path / "ran"
    touch = f"pathlib.Path({str(marker)!r}).touch()"
    argument = {"x-converter": f"lambda word: {touch}", "examples": ["a"]}
    common = {"x-steps": [{"call": touch, "when": "args.c"}]}
    old = {"a": argument, "b": {"type": "integer"}, "c": {"type": "boolean"}}
    new = {"c": {"type": "boolean", "x-flags": ["-c"]}}
    done = run(tmp_path, {"properties": old, **common}, {"properties": new, **common})
    lines = [line.removeprefix("  $ ") for line in done.stdout.splitlines() if "$" in line]
    assert lines == ["demo.py", "demo.py --b 1", "demo.py --c=false"]
    assert not marker.exists()


def test_text_stays_text_in_every_format(tmp_path):
    hostile = "<b>a*b*</b> | ``` $(echo x) é"
    described = {"enum": ["b"], "description": "\x9b31m\n# x"}
    old = model_of(tmp_path / "v1", {"properties": {"a": {"enum": ["\n", hostile, "b"]}}})
    changes = compare(old, model_of(tmp_path / "v2", {"properties": {"a": described}}))
    assert "\x9b" not in report.as_text(changes)
    assert json.loads(report.as_json(changes))["changes"][0]["example"]["argv"] == ["--a", hostile]
    html = needs.package("markdown_it").MarkdownIt().render(report.as_markdown(changes))
    assert [tag for tag in ("<b>", "<em>", "<h1>") if tag in html] == []
    assert html.count("&lt;b&gt;a*b*&lt;/b&gt; | ```") >= 2


def test_printed_lines_run_in_a_shell(tmp_path):
    parser = {"x-parser": {"config": True, "env_prefix": "JOB"}}
    old = {**parser, "properties": {"name": {"enum": ["it's $HOME"], "x-dest": "name"}}}
    new = {**parser, "properties": {"label": {**old["properties"]["name"], "x-flags": ["-n"]}}}
    changes = json.loads(run(tmp_path, old, new, "--format", "json").stdout)["changes"]
    examples = [change["example"] for change in changes if change["example"]]
    assert [(bool(e["files"]), bool(e["environment"])) for e in examples] == [
        (True, False),
        (False, True),
        (False, False),
    ]
    for folder, schema in (("v1", old), ("v2", new)):
        module = write_module(tmp_path / folder, schema)
        module.write_text(module.read_text(encoding="utf-8") + "print(parse_args().name)\n")
        for example in examples:
            script = example["shell"].replace("demo.py", f"{sys.executable} demo.py")
            shell = [needs.program("sh"), "-c", script]
            done = subprocess.run(shell, cwd=module.parent, capture_output=True, check=False)
            assert (done.stdout == b"it's $HOME\n") == (folder == "v1")


def test_the_users_own_variables_do_not_reach_an_example(tmp_path, monkeypatch):
    monkeypatch.setenv("JOB_LR", "5")
    parser = {"x-parser": {"env_prefix": "JOB"}}
    changes = compare(model_of(tmp_path / "v1", OLD | parser), model_of(tmp_path, NEW | parser))
    assert changes[0].example.old == "args.lr is 0.1"


def test_past_the_limit_changes_are_listed_without_a_line(tmp_path):
    many = {f"flag{i}": {"type": "integer"} for i in range(MOST_EXAMPLES + 1)}
    changes = compare(model_of(tmp_path / "v1", {"properties": many}), model_of(tmp_path, {}))
    assert [bool(change.example) for change in changes] == [True] * MOST_EXAMPLES + [False]


@pytest.mark.parametrize(
    "path", sorted(needs.ROOT.glob("schemas/*.schema.json")), ids=lambda p: p.name
)
def test_a_schema_does_not_differ_from_itself(path):
    assert compare(load(path), load(path)) == []


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("graphcore_unet", '"default": "float16"', '"default": "float32"'),
        ("habana_ssd", '"x-converter": "bool"', '"x-words": {"true": true, "false": false}'),
        ("oneflow_cnn", '"x-const": false', '"x-const": true'),
        ("hbfp", '"unknown": "ignore"', '"unknown": "error"'),
        ("trainer", '"exclusiveMaximum": 1', '"exclusiveMaximum": 0.95'),
    ],
)
def test_an_edit_of_a_real_schema_gets_a_line(tmp_path, name, before, after):
    old, new = (
        shutil.copytree(needs.ROOT / "schemas", tmp_path / side) / f"{name}.schema.json"
        for side in ("v1", "v2")
    )
    new.write_text(old.read_text(encoding="utf-8").replace(before, after), encoding="utf-8")
    assert any(change.example for change in checked_changes(Version(old), Version(new)))
