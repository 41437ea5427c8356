"""A seeded sample of benchmarks/mutations.py, and the five schemas as they are."""

import random
import runpy

import pytest

from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify import verify
from golden import five
from support import needs

BENCHMARK = runpy.run_path(str(needs.ROOT / "benchmarks" / "mutations.py"))


@pytest.mark.parametrize("name", five.SCRIPTS)
def test_the_schema_itself_passes(name):
    root = needs.shared("originals", name)
    report = verify(load(five.schema(name)), resolve(str(root / five.SCRIPTS[name]), root))
    assert report.difference is None, report.as_text()
    assert report.tally.accepted > 50
    # Only the scan for a checkpoint, and checks that argparse forestalls, are out of reach.
    places = {gap.location.pointer[1] for gap in report.gaps}
    unreachable = {"check_and_process_args", "_get_full_path_of_ckpt", "_newest_epoch"}
    assert places == (unreachable if name == "nvidia_rn50" else set())


@pytest.mark.parametrize("kind", BENCHMARK["KINDS"])
def test_sampled_mutations_are_caught(kind):
    originals = needs.shared("originals")
    every = [mutation for name in five.SCRIPTS for mutation in BENCHMARK["mutations"](name)]
    planted = [mutation for mutation in every if mutation.edit.kind == kind]
    random.Random(1).shuffle(planted)
    with BENCHMARK["Judge"](originals) as judge:
        counted = (verdict for verdict in map(judge, planted) if verdict in ("caught", "missed"))
        assert [next(counted), next(counted)] == ["caught", "caught"]
