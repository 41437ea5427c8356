"""At a limit a schema works. Past it the refusal is cheap, and says which limit it is."""

import json
import resource
import subprocess
import sys

import pytest

from argsmith.diagnostics import BadInput
from argsmith.render import python
from argsmith.schema import limits
from argsmith.schema.loader import load
from constraints.running import drafted, run
from schema import oversize
from support import needs
from support.project import model_of, write_module, write_schema

LOAD_EACH = """
import pathlib, sys
from argsmith.diagnostics import BadInput
from argsmith.schema.loader import load
for name in sys.argv[1:]:
    try:
        load(pathlib.Path(name))
        print("accepted", flush=True)
    except BadInput as bad:
        print(bad.diagnostics[-1].message, flush=True)
"""


@pytest.mark.parametrize("name", oversize.LIMITS)
def test_one_past_a_limit_is_refused(tmp_path, name):
    grow, limit, words = oversize.LIMITS[name]
    with pytest.raises(BadInput) as caught:
        model_of(tmp_path, grow(limit + 1))
    assert [words in d.message for d in caught.value.diagnostics] == [True]


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["arguments", "subschemas"])
def test_at_a_limit_of_width_the_module_runs(tmp_path, name):
    grow, limit, _ = oversize.LIMITS[name]
    schema = grow(limit)
    module, flag = drafted(tmp_path, schema), f"--{[*schema['properties']][-1]}"
    assert run(module, [flag, "4998"]).values[flag[2:]] == 4998
    assert run(module, [flag, "-1"]).error.startswith(f"argument {flag}: must be")


@pytest.mark.parametrize("name", sorted(oversize.LIMITS.keys() - {"arguments", "subschemas"}))
def test_at_another_limit_the_module_runs_on_the_oldest_python(tmp_path, name):
    grow, limit, _ = oversize.LIMITS[name]
    write_module(tmp_path, grow(limit))
    command = [needs.python("3.8"), "-c", "import demo; demo.parse_args([])"]
    subprocess.run(command, cwd=tmp_path, check=True)


def test_the_limit_on_text_counts_all_files(tmp_path):
    path = write_schema(tmp_path, {"$ref": "other.json"})
    room = limits.TEXT_BYTES - path.stat().st_size
    (tmp_path / "other.json").write_text("{}".ljust(room))
    assert load(path).name == "demo"
    (tmp_path / "other.json").write_text("{}".ljust(room + 1))
    with pytest.raises(BadInput, match="limit of 8 MiB"):
        load(path)


@pytest.mark.parametrize(
    ("text", "words"),
    [("[" * 100_000, "limit of 64"), ('{"const": ' + "1" * 5000 + "}", "limit of 1,000 digits")],
    ids=["brackets", "digits"],
)
def test_what_json_itself_would_choke_on(tmp_path, text, words):
    (tmp_path / "demo.json").write_text(text)
    with pytest.raises(BadInput, match=words):
        load(tmp_path / "demo.json")


@pytest.mark.thorough
def test_bombs_are_refused_in_bounded_time_and_memory(tmp_path):
    def bound():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

    bombs = oversize.bombs()
    for name, schema in bombs.items():
        (tmp_path / name).write_text(json.dumps({"x-argsmith": 1, **schema}))
    command = [sys.executable, "-c", LOAD_EACH, *bombs]
    done = subprocess.run(
        command, cwd=tmp_path, preexec_fn=bound, capture_output=True, text=True, check=False
    )
    answers = dict(zip(bombs, done.stdout.splitlines(), strict=False))
    assert [name for name in bombs if "limit of" not in answers.get(name, "")] == [], done.stderr


@pytest.mark.parametrize("place", ["value", "rule", "steps"])
def test_deep_branches_do_not_double_the_output(tmp_path, place):
    def branch(then, otherwise):
        return lambda inner: {"if": inner, "then": then, "else": otherwise}

    def step(inner):
        return {"if": "math.pi < 0", "then": [], "else": [{**inner, "when": "host"}]}

    value = oversize.nest(50, branch({"minimum": 1}, {"maximum": 5}), {"const": 3})
    rule = oversize.nest(50, branch({"required": ["a0"]}, {"required": ["a1"]}), {})
    schema = {
        "value": {"properties": {"a": {"type": "integer", **value}}},
        "rule": oversize.arguments(2) | rule,
        "steps": {
            "x-imports": {"host": "host"},
            "x-steps": [oversize.nest(25, step, {"print": ""})],
        },
    }[place]
    source = python.draft(model_of(tmp_path, schema))
    compile(source, "demo.py", "exec")
    assert len(source) < 100_000
