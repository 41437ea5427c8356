"""The operators of benchmarks/mutations.py on a small script, and the five schemas as they are."""

import importlib
import random

import pytest

from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify import Verifier, verify
from golden import five
from support import needs
from support.tiers import tiered
from verify.scripts import imported, write

SMALL = """
    import argparse
    import os

    def share(word):
        value = float(word.rstrip("%"))
        return value / 100 if word.endswith("%") else value

    def get_args():
        parser = argparse.ArgumentParser()
        parser.add_argument("-b", "--batch", type=int, default=32)
        parser.add_argument("--warmup", type=share, default=0.05)
        parser.add_argument("--out", default="runs")
        parser.add_argument("--mode", choices=["fit", "score"], default="fit")
        args = parser.parse_args()
        args.out = os.path.join(os.path.expanduser(args.out), args.mode)
        if args.batch > 256 and args.mode != "score":
            args.warmup = max(args.warmup, 0.1)
        if args.batch % 8 or args.warmup >= 1:
            parser.error("no")
        return args
"""


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(needs.ROOT / "benchmarks")
    return importlib.import_module("mutations")


@pytest.mark.thorough
def test_no_mutant_of_a_small_script_passes_in_silence(benchmark, tmp_path):
    with Verifier(imported(tmp_path, SMALL)) as verifier:
        subject = benchmark.Subject("small", str(write(tmp_path, SMALL)), tmp_path)
        judge = benchmark.Judge(subject, verifier)
        verdicts = {mutant.key: judge.verdict(mutant) for mutant in judge.mutants}
    assert {mutant.operator for mutant in judge.mutants} == set(benchmark.OPERATORS)
    assert [key for key, verdict in verdicts.items() if verdict == "silent"] == []
    assert list(verdicts.values()).count("caught") > 0.8 * len(verdicts)


@pytest.mark.parametrize("name", tiered(five.SCRIPTS, quick=["graphcore_unet", "habana_ssd"]))
def test_the_schema_itself_passes(name):
    root = needs.shared("originals", name)
    report = verify(load(five.schema(name)), resolve(str(root / five.SCRIPTS[name]), root))
    assert report.difference is None, report.as_text()
    assert report.tally.accepted > 50
    # Only the scan for a checkpoint, and a check that argparse forestalls, are out of reach.
    lines = {gap.place.line for gap in report.gaps if not gap.place.in_schema}
    assert lines == ({30, 44, 46, 69, 71, 78, 115} if name == "nvidia_rn50" else set())


def test_an_effect_that_a_later_check_hides_in_an_original(tmp_path):
    text = needs.shared("originals", "graphcore_unet", "parse_args.py").read_text(encoding="utf-8")
    changed = text.replace("accumulation_count = 1", "accumulation_count = 2")
    found = verify(load(five.schema("graphcore_unet")), resolve(str(write(tmp_path, changed))))
    assert sorted(found.difference.case.argv) == ["--infer", "--nb-ipus-per-replica", "0"]


@pytest.mark.thorough
def test_some_mutants_of_an_original(benchmark):
    subject = benchmark.originals(needs.shared("originals"))[0]
    with Verifier(load(subject.schema)) as verifier:
        judge = benchmark.Judge(subject, verifier)
        verdicts = set(map(judge.verdict, random.Random(1).sample(judge.mutants, 12)))
    assert verdicts - {"broken"} == {"caught"}
