"""The five originals, imported at test time and compared with what they themselves do."""

import sys

import pytest

from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.writer import write_schema
from argsmith.render import python
from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify.comparing import mismatches
from golden import five
from support import needs
from support.tiers import tiered


@pytest.mark.parametrize("version", tiered(["current", "newest"], quick=["current"]))
@pytest.mark.parametrize("name", tiered(five.SCRIPTS, quick=["graphcore_unet"]))
def test_every_entry_point_matches_byte_for_byte(name, version, tmp_path):
    root = needs.shared("originals", name)
    result = write_schema(describe(resolve(str(root / five.SCRIPTS[name]), root)))
    assert result.notes.left == {}
    schema = tmp_path / f"{name}.schema.json"
    schema.write_text(result.text, encoding="utf-8")
    source = python.source(load(schema))
    interpreter = sys.executable if version == "current" else needs.newest_python()
    found = {}
    with (
        five.original(name, interpreter) as script,
        five.generated(source, root, interpreter) as new,
    ):
        for case in five.cases(name):
            new.ask(case)
            ours, theirs = script.observe(case), new.observe(case)
            assert ours.parsed or case.parser, ours.summary
            found[case.name] = mismatches(ours, theirs, exact=True)
            if ours.stderr != theirs.stderr:
                found[case.name].append((ours.stderr, theirs.stderr))
    assert len(found) > 50
    assert {case: mismatch for case, mismatch in found.items() if mismatch} == {}
