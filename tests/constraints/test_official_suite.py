"""The required 2020-12 cases of the JSON Schema Test Suite, through generated parsers."""

import json
import re
import socket
from collections import Counter
from dataclasses import dataclass, field

import pytest

from argsmith.analysis.validation import accepts
from argsmith.diagnostics import BadInput
from constraints.running import imported, run
from support import needs
from support.project import model_of

COMMAND = {"properties": {"value": {"$ref": "case.json", "x-json": True}}}


@dataclass
class Results:
    cases: Counter = field(default_factory=Counter)  # by file
    compiled: Counter = field(default_factory=Counter)
    wrong: list = field(default_factory=list)
    refusals: list = field(default_factory=list)
    sockets: list = field(default_factory=list)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("suite"), Results()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("socket", "getaddrinfo"):
            patch.setattr(socket, name, lambda *words, **_: found.sockets.append(words))
        for path in sorted(needs.shared("json-schema-suite").rglob("*.json")):
            for group in json.loads(path.read_text(encoding="utf-8")):
                _run_group(folder, path.stem, group, found)
    return found


def _run_group(folder, name, group, found):
    found.cases[name] += len(group["tests"])
    (folder / "case.json").write_text(json.dumps(group["schema"]), encoding="utf-8")
    try:
        model = model_of(folder, COMMAND)
    except BadInput as bad:
        found.refusals += bad.diagnostics
        return
    found.compiled[name] += len(group["tests"])
    module = imported(model)
    for case in group["tests"]:
        parsed = run(module, [f"--value={json.dumps(case['data'])}"]).values is not None
        evaluated = accepts(model.command.arguments[0].schema, case["data"])
        if not parsed == evaluated == case["valid"]:
            found.wrong.append((name, group["description"], case["description"]))


def test_no_case_is_wrong(results):
    assert results.wrong == []


def test_most_cases_compile(results):
    assert results.cases.total() == 1299
    assert results.compiled.total() >= 950


def test_no_socket_is_made(results):
    assert results.sockets == []


def test_each_refusal_names_a_keyword_at_its_place(results):
    assert results.refusals
    for refusal in results.refusals:
        named = set(re.findall("`([^`]+)`", refusal.message))
        assert named & set(refusal.location.pointer), refusal.as_text()


def test_the_docs_give_the_real_counts(results):
    text = (needs.ROOT / "docs/json-schema.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `?([\w-]+)`? \| ([\d,]+) \| ([\d,]+) \|", text, re.MULTILINE)
    real = {name: (count, results.compiled[name]) for name, count in results.cases.items()}
    real["Total"] = results.cases.total(), results.compiled.total()
    assert {name: tuple(int(n.replace(",", "")) for n in row) for name, *row in rows} == real
