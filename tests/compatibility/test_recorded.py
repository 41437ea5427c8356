"""Today's modules answer each recorded case as those of the first release did.

The files in recorded/ are promises. If a test fails, change the generator and not the data.
"""

import json
import sys

import pytest

from compatibility import recordings
from support import needs

MOST_SHOWN = 8

# With config files or variables on, `parents=` no longer converts a subcommand's string default.
# Once it does again, remove this table and the test that expects these cases to fail.
BROKEN_THROUGH_PARENTS = {
    "commands_modern_all": ["store list"],
    "commands_modern_env": ["store list"],
    "commands_stock_all": ["store list"],
    "trainer_modern": ["train images --workers 0 --workers 0", "train images --image-size 64x48"],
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


def is_broken(job):
    lines = BROKEN_THROUGH_PARENTS.get(job["module"], [])
    return job["case"].get("entry") == "parents" and job["case"]["line"] in lines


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
        if answer["result"] != job["case"]["result"]:
            found = differences.setdefault(job["module"], [])
            found.append(describe(job["case"], answer["result"]))
    if differences:
        pytest.fail(report(recorded, differences), pytrace=False)


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_each_case_has_the_result_that_the_release_gave(version, recorded, modules):
    jobs = [job for job in jobs_for(version, recorded) if not is_broken(job)]
    assert len(jobs) > 1000, "recordings are missing"
    assert_as_recorded(version, jobs, recorded, modules)


@pytest.mark.xfail(strict=True, reason="a regression since the release: see BROKEN_THROUGH_PARENTS")
def test_a_subcommands_string_default_is_converted_through_parents(recorded, modules):
    jobs = [job for job in jobs_for(recordings.RECORDED_ON, recorded) if is_broken(job)]
    assert_as_recorded(recordings.RECORDED_ON, jobs, recorded, modules)
