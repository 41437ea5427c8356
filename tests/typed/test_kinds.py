"""Each kind of script imports whole, and the real library gives the same values."""

import pytest

from support import needs
from support.tiers import tiered
from typed.kinds import KINDS

QUICK = ["tyro: sections", "tyro: a function", "draccus: types", "transformers: types"]


@pytest.mark.parametrize("kind", tiered(KINDS, quick=QUICK))
def test_the_library_agrees(imported, kind):
    result = imported(KINDS[kind])
    assert result.left() == {}
    assert result.notes.changed == {}
    needs.working_library(result.typed.library)
    report = result.verify()
    assert report.difference is None, report.as_text()
    assert report.gaps == [], report.as_text()
