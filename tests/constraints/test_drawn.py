"""Generated parsers, and the model's own evaluator, against jsonschema on drawn schemas."""

import json
import os
import random
import subprocess
import sys
from collections import Counter

import pytest

from argsmith.analysis.validation import given_problem
from argsmith.diagnostics import BadInput
from argsmith.render import python
from constraints import drawing
from constraints.running import imported, run
from support import needs
from support.project import model_of

SCHEMAS = int(os.environ.get("ARGSMITH_DRAWS", "100"))  # of each kind
VALUES = 15


def one_argument(draw):
    def command(rng):
        schema, value = draw(rng)
        return {"properties": {"value": schema}}, lambda: {"value": value()}

    return command


KINDS = {
    "json": one_argument(drawing.json_argument),
    "typed": one_argument(drawing.typed_argument),
    "rules": drawing.ruled_command,
}


def drawn(folder, kind, count):
    """Each schema with its model (None if it is refused), and a function that draws values."""
    for seed in range(count):
        rng = random.Random(seed)
        schema, values = KINDS[kind](rng)
        schema["x-parser"] = {"config": rng.random() < 0.3}
        if kind != "rules" and rng.random() < 0.25:  # stock has no way to say `--amp=false`
            schema["x-parser"]["style"] = "stock"
        try:
            yield schema, model_of(folder, schema), values
        except BadInput as bad:
            yield schema, bad, values


def word(data):
    return data if isinstance(data, str) else json.dumps(data)


def words_of(schema, given):
    """The command line, spelled without the generator's help; None if there is none."""
    words = []
    for name, data in given.items():
        member, flag = schema["properties"][name], f"--{name}"
        if "x-command" in member:
            words += [name, *words_of(member, data)]
        elif "x-json" in member:
            words += [f"{flag}={json.dumps(data)}"]
        elif not data and "x-separator" in member and "style" in schema["x-parser"]:
            return None  # stock reads the empty word as one empty item
        elif "x-separator" in member:
            words += [f"{flag}={','.join(map(word, data))}"]
        elif not isinstance(data, list):
            words += [f"{flag}={word(data)}"]
        elif member.get("x-action") and not data:
            return None
        elif member.get("x-action") == "append":
            words += [f"{flag}={word(item)}" for item in data]
        else:
            words += [flag, *map(word, data)]
    return words


def accepts_config(module, given):
    try:
        module.from_config(given)
    except (SystemExit, ValueError):
        return False
    return True


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts_match_jsonschema(tmp_path, kind):
    verdicts = Counter()
    for schema, model, values in drawn(tmp_path, kind, SCHEMAS):
        if isinstance(model, BadInput):
            verdicts["refused"] += 1
            # A schema may be refused as impossible only if nothing fits it.
            if any(d.message.startswith("`value` can have no") for d in model.diagnostics):
                assert not any(drawing.is_valid(schema, values()) for _ in range(VALUES)), schema
            continue
        module = imported(model)
        for given in (values() for _ in range(VALUES)):
            valid = drawing.is_valid(schema, given)
            verdicts[valid] += 1
            context = f"{json.dumps(schema)}\n{given}"
            assert (given_problem(model.command, given) is None) == valid, context
            if (words := words_of(schema, given)) is not None:
                assert (run(module, words).values is not None) == valid, context
            if schema["x-parser"]["config"]:
                # An argument's own default, which is null here, counts as not given.
                without_nulls = {name: data for name, data in given.items() if data is not None}
                is_a_dump = without_nulls != given and drawing.is_valid(schema, without_nulls)
                assert accepts_config(module, given) == valid or is_a_dump, context
    assert verdicts["refused"] < SCHEMAS / 3
    assert min(verdicts[True], verdicts[False]) > SCHEMAS * VALUES / 10


@pytest.mark.thorough
def test_drawn_modules_pass_black_ruff_and_mypy(tmp_path):
    folder = tmp_path / "modules"
    folder.mkdir()
    for kind in KINDS:
        for index, (_, model, _) in enumerate(drawn(tmp_path, kind, SCHEMAS // 15)):
            if not isinstance(model, BadInput):
                (folder / f"{kind}_{index}.py").write_text(python.source(model), encoding="utf-8")
    for tool, *options in (
        ("black", "--check", "--fast", "--workers=1"),
        ("ruff", "check", "--isolated", "--target-version=py38", "--output-format=concise"),
        ("mypy", "--strict", "--config-file="),
    ):
        needs.package(tool)
        command = [sys.executable, "-m", tool, *options, "."]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
