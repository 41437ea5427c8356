"""Each kind of script against its own imported schema, prose included."""

import pytest

from argsmith.verify import verify
from argsmith.verify.cases import Case
from importer.kinds import WHOLE
from support.tiers import tiered

CASES = {
    "defaults from a file": [
        Case(("--config", "a.json", *more), files={"a.json": '{"lr": "4", "extra": 1}'})
        for more in ((), ("--lr", "0.1"))
    ]
}
QUICK = ["module level", "helpers, loops and groups", "post-processing", "classes"]


@pytest.mark.parametrize("kind", tiered(WHOLE, quick=QUICK))
def test_it_imports_whole_and_verifies(kind, imported):
    result = imported(WHOLE[kind])
    assert result.left() == {}
    report = verify(result.model, result.script, exact=True, cases=CASES.get(kind, ()))
    assert report.difference is None, report.as_text()
