"""Write recorded/ from what the first release does. It is run by hand, and only to add cases.

    git worktree add /tmp/release b71e3c6
    python3.11 -m venv /tmp/release-venv
    /tmp/release-venv/bin/pip install /tmp/release
    PYTHONPATH=tests python -m compatibility.recorder.record /tmp/release-venv/bin/python

It needs Python 3.8, 3.11 and 3.14, as the tests find them. Each file of inputs/ names a fixture,
its `variants` with the number of cases to draw for each, the `written` cases, and the material
that drawing.py describes. A change to that material draws other cases, so put new cases under
`written` or in a new file, and check that `git diff` shows only added lines.
"""

import collections
import json
import sys
import tempfile
from pathlib import Path

import yaml

from compatibility import recordings
from compatibility.recorder import faults
from compatibility.recorder.drawing import Drawer

SETTINGS = {
    "modern": {"style": "modern"},
    "stock": {"style": "stock"},
    "config": {"config": True},
    "env": {"env_prefix": "T"},
    "explain": {"explain": True},
    "all": {"config": True, "print_config": True, "explain": True, "env_prefix": "T"},
}
OTHER_VERSIONS = ("3.8", "3.14")


def plan(path):
    """Yield a recording without results for each variant that a file of inputs names."""
    inputs = yaml.safe_load(path.read_text(encoding="utf-8"))
    for variant, count in inputs["variants"].items():
        settings = {}
        for part in variant.split("_"):
            settings.update(SETTINGS[part])
        recording = recordings.Recording(f"{path.stem}_{variant}", inputs["fixture"], settings, [])
        in_force = recording.schema()["x-parser"]
        written = [{"line": case} if isinstance(case, str) else case for case in inputs["written"]]
        drawer = Drawer(recording.name, inputs, in_force)
        cases = [case for case in written if applies(case, in_force)]
        cases += [drawer.case() for _ in range(count)]
        recording.cases = without_repeats(map(without_defaults, cases))
        yield recording


def applies(case, settings):
    """Tell whether a variant has the sources that a written case uses."""
    needed = []
    if "files" in case or case.get("entry", "").endswith("from_config"):
        needed.append("config")
    if "env" in case:
        needed.append("env_prefix")
    if "--print-config" in case.get("line", ""):
        needed.append("print_config")
    return all(settings.get(name) for name in needed)


def without_defaults(case):
    return {key: value for key, value in case.items() if (key, value) != ("entry", "parse_args")}


def without_repeats(cases):
    return list({json.dumps(case): case for case in cases}.values())


def play(version, modules, recording, cases):
    jobs = [{"module": recording.name, "case": case} for case in cases]
    return recordings.play(version, modules, jobs)


def add_results(recording, modules):
    answers = play(recordings.RECORDED_ON, modules, recording, recording.cases)
    for case, answer in zip(recording.cases, answers, strict=True):
        if "printed" in answer:
            case["printed"] = json.loads(answer["printed"])
        case["result"] = answer["result"]


def leave_out_faults(recording, modules):
    unprinted = []
    for case in recording.cases:
        unprinted.append({**case, "line": case.get("line", "").replace("--print-config", "")})
    answers = play(recordings.RECORDED_ON, modules, recording, unprinted)
    kept = []
    for case, answer in zip(recording.cases, answers, strict=True):
        reason = faults.reason_to_leave_out(recording, case, answer["result"])
        if reason:
            print(f"left out of {recording.name}, as {reason}: {json.dumps(case)}")
        else:
            kept.append(case)
    recording.cases = kept


def mark_portable(recording, modules):
    """Mark the cases that have the same result on the oldest and the newest Python."""
    others = [play(version, modules, recording, recording.cases) for version in OTHER_VERSIONS]
    for case, *answers in zip(recording.cases, *others, strict=True):
        has_toml = any(name.lower().endswith(".toml") for name in case.get("files", {}))
        if not has_toml and all(answer["result"] == case["result"] for answer in answers):
            case["portable"] = True


def main(python):
    inputs = sorted(Path(__file__).with_name("inputs").glob("*.yaml"))
    planned = [recording for path in inputs for recording in plan(path)]
    counts = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        modules = recordings.generate(python, planned, Path(folder))
        for recording in planned:
            add_results(recording, modules)
            leave_out_faults(recording, modules)
            if recording.settings["style"] == "modern":
                mark_portable(recording, modules)
            recording.save()
            for case in recording.cases:
                is_accepted = "args" in case["result"] or case["result"].get("status") == 0
                counts["accepted" if is_accepted else "refused"] += 1
    print(f"{counts['accepted']} cases are accepted, and {counts['refused']} are refused")


if __name__ == "__main__":
    main(sys.argv[1])
