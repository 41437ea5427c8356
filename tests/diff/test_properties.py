"""Edit random schemas at random: a safe change is safe, and a printed line shows a break."""

import json
import random

import pytest

from argsmith.diagnostics import BadInput
from diff import code_mutations, mutations, tree_mutations
from diff.harness import Version, checked_changes, moves, survives
from support.tiers import tiered

SEEDS = 12
EDITS = 6


def valid(folder, draw):
    while True:
        schema = draw()
        version = Version.of(folder, schema)
        try:
            assert version.model
        except BadInput:
            continue
        return schema, version


def explore(folder, seed, mutations):
    """For each edit: the changes, and how many working lines were compared."""
    rng = random.Random(seed)
    schema, old = valid(folder / "old", lambda: mutations.schema(rng))
    for _ in range(rng.randrange(6)):
        schema, old = valid(folder / "old", lambda base=schema: mutations.edited(rng, base))
    assert checked_changes(old, Version.of(folder / "same", schema)) == []
    runs = [mutations.run(rng, old.model.command) for _ in range(150)]
    working = [(run, result) for run in runs if (result := old.run(*run)) != "fails"]
    for _ in range(EDITS):
        after, new = valid(folder / "new", lambda: mutations.edited(rng, schema))
        print(json.dumps(schema), json.dumps(after), sep="\n")
        changes = checked_changes(old, new)
        compared = [] if any(change.breaking for change in changes) else working
        for run, result in compared:
            assert survives(result, new.run(*run), moves(old, new)), (run, changes)
        yield changes, len(compared)


@pytest.mark.parametrize("first", tiered([0, SEEDS], quick=[0]))
@pytest.mark.parametrize(
    "source",
    tiered([mutations, tree_mutations, code_mutations], quick=[mutations]),
    ids=["flat", "trees", "code"],
)
def test_random_edits(tmp_path, source, first):
    seeds = range(first, first + SEEDS)
    results = [each for seed in seeds for each in explore(tmp_path, seed, source)]
    assert sum(compared for changes, compared in results if changes) > 300
    examples = sum(bool(change.example) for changes, _ in results for change in changes)
    assert examples > (5 if source is code_mutations else 15)  # code rules out most lines
