"""Today's modules answer each recorded case as those of the first release did.

The files in recorded/ are promises. If a test fails, change the generator and not the data.
"""

import json
import sys

import pytest

from compatibility import recordings
from support import needs
from support.tiers import tiered

MOST_SHOWN = 8
# The release refused these. Today a switch that is off clashes with nothing in an exclusive group.
NOW_ACCEPTED = {
    ("rules_modern", "--model m --data d --synthetic=false"),
    ("rules_modern_all", "--model m --data d --synthetic=false"),
    ("rules_stock_all", "--print-config --data d --model=m"),
    ("rules_stock_all", "--print-config --data d --recipe large --lr 0.3 --model m"),
}


@pytest.fixture(scope="module")
def recorded():
    return {recording.name: recording for recording in recordings.read_all()}


@pytest.fixture(scope="module")
def modules(recorded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    return recordings.generate(sys.executable, recorded.values(), folder)


def report(recorded, differences):
    """Return the first differences of each recording under its schema, shortest case first."""
    lines = [f"{sum(map(len, differences.values()))} cases differ from the release."]
    for name, found in differences.items():
        lines.append(f"\nrecorded/{name}.jsonl: {len(found)} differ")
        lines.append(f"schema: {json.dumps(recorded[name].schema())}")
        lines.extend(sorted(found, key=len)[:MOST_SHOWN])
    return "\n".join(lines)


def describe(case, result):
    given = {key: value for key, value in case.items() if key not in ("result", "portable")}
    return f"\n  case:    {json.dumps(given)}\n  release: {case['result']}\n  today:   {result}"


def jobs_for(version, recorded):
    jobs = []
    for recording in recorded.values():
        for case in recording.cases:
            if version == recordings.RECORDED_ON or case.get("portable"):
                jobs.append({"module": recording.name, "case": case})
    return jobs


def assert_as_recorded(version, jobs, recorded, modules):
    differences = {}
    for job, answer in zip(jobs, recordings.play(version, modules, jobs), strict=True):
        was_refused = job["case"]["result"] == {"status": 2}
        if was_refused and (job["module"], job["case"].get("line")) in NOW_ACCEPTED:
            assert "synthetic=False" in str(answer["result"])
        elif answer["result"] != job["case"]["result"]:
            found = differences.setdefault(job["module"], [])
            found.append(describe(job["case"], answer["result"]))
    if differences:
        pytest.fail(report(recorded, differences), pytrace=False)


@pytest.mark.parametrize("version", tiered(needs.VERSIONS, quick=[recordings.RECORDED_ON]))
def test_each_case_has_the_result_that_the_release_gave(version, recorded, modules):
    jobs = jobs_for(version, recorded)
    assert len(jobs) > 1000, "recordings are missing"
    assert_as_recorded(version, jobs, recorded, modules)
