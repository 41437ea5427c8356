"""Whatever is done to a schema, it is refused or its module works."""

import ast
import copy
import json
import os
import random
import shutil
import traceback
from collections import Counter

import pytest

from argsmith.diagnostics import BadInput
from argsmith.schema.loader import load
from constraints.running import imported
from nested import example
from schema import mutating
from support import needs
from support.project import write_schema

ROUNDS = int(os.environ.get("ARGSMITH_DRAWS", "100"))


def parsers_in(parser):
    yield parser
    for action in parser._actions:
        if action.nargs == "A...":
            for inner in action.choices.values():
                yield from parsers_in(inner)


def outcome(path, builds):
    try:
        model = load(path)
    except BadInput as bad:
        assert all(d.location and d.as_text() and d.as_json() for d in bad.diagnostics)
        return "refused"
    module = imported(model)
    ast.parse(module.source, feature_version=(3, 8))
    if not builds:
        return "imports"
    needed = {p.name: None for p in model.command.parameters if p.default is None}
    for parser in parsers_in(module.build_parser(**needed)):
        assert parser.format_help()
    return "works"


def check_all(cases):
    counts, faults = Counter(), {}
    for path, builds in cases:
        try:
            counts[outcome(path, builds)] += 1
        except Exception:  # noqa: BLE001
            faults.setdefault(traceback.format_exc(limit=-2), path.read_text(encoding="utf-8"))
    assert not faults, "\n".join(f"{fault}{text[:1000]}" for fault, text in faults.items())
    assert min(counts["works"], counts["refused"]) > counts.total() / 10


@pytest.mark.thorough
def test_odd_combinations_of_keywords(tmp_path):
    schemas = (
        {"x-argsmith": 1 + seed % 2, **mutating.odd_command(random.Random(seed))}
        for seed in range(3 * ROUNDS)
    )
    check_all((write_schema(tmp_path, schema), True) for schema in schemas)


def mutants(folder):
    """The repository's own schemas, each time with one of their files damaged.

    A changed expression may fail when the parser is built, as any Python may.
    """
    shutil.copytree(needs.ROOT / "schemas", folder, ignore=shutil.ignore_patterns("meta"))
    tops = sorted(folder.glob("*.schema.json"))
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        top = tops[seed % len(tops)]
        text = top.read_text(encoding="utf-8")
        path = rng.choice([top, *(p for p in sorted(folder.glob("*/*.json")) if p.name in text)])
        before = path.read_text(encoding="utf-8")
        schema = json.loads(before)
        for _ in range(rng.randint(1, 2)):
            mutating.mutate(rng, schema)
        path.write_text(json.dumps(schema), encoding="utf-8")
        yield top, mutating.evaluated(schema) <= mutating.evaluated(json.loads(before))
        path.write_text(before, encoding="utf-8")


@pytest.mark.thorough
def test_damaged_schemas_of_the_repository(tmp_path):
    check_all(mutants(tmp_path / "schemas"))


def nested_mutants(folder):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        schema = copy.deepcopy(example.SCHEMA)
        schema["properties"]["odd"] = mutating.odd_command(rng) if seed % 2 else {}
        before = mutating.evaluated(schema)
        for _ in range(0 if seed % 2 else rng.randint(1, 2)):
            mutating.mutate(rng, schema)
        yield write_schema(folder, schema), mutating.evaluated(schema) <= before


def test_damaged_schemas_with_sections(tmp_path):
    check_all(nested_mutants(tmp_path))
