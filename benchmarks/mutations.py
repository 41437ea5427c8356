"""Plant one fault at a time in a script, and see what `argsmith verify` says against its schema.

    unshare -n python benchmarks/mutations.py ORIGINALS CHECKOUTS RESULTS [OPTIONS]

ORIGINALS holds a folder for each of the five scripts, and CHECKOUTS one for each repository of
imports.tsv. Each verdict is added to the file RESULTS, so a run that is stopped can go on, and
several runs can share the work. verify gets no `--cases` and no `--exact`.
"""

import argparse
import ast
import csv
import functools
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import public
from argsmith.diagnostics import BadInput
from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify import Report, Verifier
from argsmith.verify.coverage import Gap
from argsmith.verify.matching import namespace_helpers
from argsmith.verify.probing import probed
from golden import five
from mutants import OPERATORS, Mutant, mutants
from remembering import RememberingPool

VERDICTS = ("broken", "caught", "named", "silent")
SURVIVORS = Path(__file__).with_name("survivors.tsv")  # why each silent one changes nothing
TARGET = 0.98


@dataclass(frozen=True)
class Subject:
    """A script, and the schema of it as it is."""

    label: str
    target: str
    root: Path
    schema: Path | None = None  # None: the one that `argsmith import` writes


def originals(folder: Path) -> list[Subject]:
    """Return the five scripts that have schemas of ours."""
    return [
        Subject(name, str(folder / name / file), folder / name, five.schema(name))
        for name, file in five.SCRIPTS.items()
    ]


class Judge:
    """Verifies the mutants of one script."""

    def __init__(self, subject: Subject, verifier: Verifier) -> None:
        self._subject, self._verifier = subject, verifier
        self._script = resolve(subject.target, subject.root)
        self.mutants = mutants(self._script, namespace_helpers(verifier.module, self._script))
        verifier.pool = self._pool = RememberingPool()

    @functools.cached_property
    def unchanged(self) -> Report:
        """Return the report on the script as it is."""
        report = self._verifier.verify(self._script)
        self._pool.is_learning = False
        return report

    @functools.cached_property
    def _probes(self) -> dict[ast.AST, int]:
        """Return the probe that shows whether a statement of a function has run.

        A program is cut short before it is run, which gives its statements other probes.
        """
        if any(entry.cut for entry in self._script.entries):
            return {}
        file = probed(str(self._script.path.resolve()), self._script.tree, self._verifier.numbers)
        return {site.node: site.reached for scope in file.scopes for site in scope.sites}

    def verdict(self, mutant: Mutant) -> str:
        """Return one of `VERDICTS`. A mutant is broken if verify exits with 2."""
        known_gaps = set(self.unchanged.gaps)
        self._pool.changed = self._probes.get(mutant.statement)
        with mutant.planted():
            try:
                script = resolve(self._subject.target, self._subject.root, self._script.tree)
                report = self._verifier.verify(script)
            except BadInput:
                return "broken"
        if report.difference:
            return "caught"
        if report.lacks_evidence:
            return "broken"
        return "named" if self._names(set(report.gaps), known_gaps, mutant) else "silent"

    def _names(self, gaps: set[Gap], known_gaps: set[Gap], mutant: Mutant) -> bool:
        """Return whether the changed line is untested; or for what was dropped, a further step."""
        path, line = str(self._script.path.resolve()), mutant.statement.lineno
        for gap in gaps:
            if gap.place.path == path and gap.place.line <= line <= gap.place.last_line:
                return True
        further = gaps - known_gaps
        return "dropped" in mutant.operator and any(gap.place.in_schema for gap in further)


def is_sampled(subject: Subject, mutant: Mutant, share: float) -> bool:
    """Return whether a mutant is in the seeded sample. A larger share keeps a smaller one's."""
    return random.Random(f"{subject.label} {mutant.key}").random() < share


def verdicts(subject: Subject, done: dict[str, str], share: float) -> Iterator[tuple[str, str]]:
    """Yield the key and the verdict of each mutant of the sample that is not done."""
    with tempfile.TemporaryDirectory() as scratch:
        schema = subject.schema or Path(scratch, "script.schema.json")
        if subject.schema is None:
            public.import_to(schema, resolve(subject.target, subject.root))
        with Verifier(load(schema)) as verifier:
            judge = Judge(subject, verifier)
            sample = [mutant for mutant in judge.mutants if is_sampled(subject, mutant, share)]
            pending = [mutant for mutant in sample if mutant.key not in done]
            if pending and (judge.unchanged.difference or judge.unchanged.lacks_evidence):
                raise ValueError(f"the script itself does not pass:\n{judge.unchanged.as_text()}")
            for mutant in pending:
                verdict = judge.verdict(mutant)
                if verdict == "silent":
                    change = f"{ast.unparse(mutant.old)[:80]!r} -> {ast.unparse(mutant.new)[:80]!r}"
                    print(subject.label, mutant.key, change, file=sys.stderr, flush=True)
                yield mutant.key, verdict


def read_results(path: Path) -> dict[str, dict[str, str]]:
    """Return the verdicts so far, by script and mutant."""
    results: dict[str, dict[str, str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines() if path.exists() else ():
        label, key, verdict = json.loads(line)
        results.setdefault(label, {})[key] = verdict
    return results


def table(heading: str, rows: dict[str, Counter[str]]) -> str:
    """Return counts of verdicts as Markdown."""
    lines = [f"| {heading} | Mutants | Broken | Caught | Named | Silent |"]
    lines.append("| --- |" + " ---: |" * 5)
    for label, counts in {**rows, "all": sum(rows.values(), Counter[str]())}.items():
        numbers = [counts.total(), *(counts[verdict] for verdict in VERDICTS)]
        lines.append(f"| {label} | {' | '.join(f'{number:,}' for number in numbers)} |")
    return "\n".join(lines)


def summary(results: dict[str, dict[str, str]]) -> bool:
    """Print the tables, and return whether the target is met and each survivor is explained."""
    by_operator = {operator: Counter[str]() for operator in OPERATORS}
    for found in results.values():
        for key, verdict in found.items():
            by_operator[key.partition(" ")[2]][verdict] += 1
    print(table("Script", {label: Counter(each.values()) for label, each in results.items()}))
    print(f"\n{table('Operator', by_operator)}\n")
    counts = sum(by_operator.values(), Counter[str]())
    share = 1 - counts["silent"] / (counts.total() - counts["broken"] or 1)
    print(f"{share:.1%} of those that are not broken were caught or named.")
    rows = csv.DictReader(SURVIVORS.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    explained = {(row["script"], row["mutant"]) for row in rows}
    silent = {(s, key) for s in results for key, each in results[s].items() if each == "silent"}
    for label, key in sorted(silent - explained):
        print(f"not explained: {label}\t{key}")
    return share >= TARGET and silent <= explained


def main() -> int:
    """Judge the mutants that have no verdict yet, and print the tables."""
    parser = argparse.ArgumentParser(description="Plant faults in scripts, and run verify on each.")
    for name in "originals", "checkouts", "results":
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", default="", help="the scripts whose label matches this pattern")
    parser.add_argument("--share", type=float, default=1, help="of the mutants, drawn at random")
    args = parser.parse_args()
    subjects = originals(args.originals)
    for each in public.listed(public.TABLE, args.checkouts):
        subjects.append(Subject(f"{each.repository} {each.script}", each.target, each.root))
    for subject in (each for each in subjects if re.search(args.only, each.label)):
        done = read_results(args.results).get(subject.label, {})
        try:
            for key, verdict in verdicts(subject, done, args.share):
                with args.results.open("a", encoding="utf-8") as results:
                    print(json.dumps([subject.label, key, verdict]), file=results)
        except (BadInput, ValueError) as error:
            print(f"{subject.label} is left out: {error}")
    return 0 if summary(read_results(args.results)) else 1


if __name__ == "__main__":
    sys.exit(main())
