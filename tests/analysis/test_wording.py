"""Constraints in English."""

import pytest

from argsmith.analysis.wording import requirement
from argsmith.model import values as v


@pytest.mark.parametrize(
    ("index", "words"),
    [(0, "a first"), (7, "an eighth"), (10, "an 11th"), (20, "a 21st"), (81, "an 82nd")],
)
def test_an_item_is_named_by_its_place(index, words):
    item = v.Item(index, v.ValueSchema((v.Types(("integer",)),)))
    assert requirement(item) == f"must have {words} item, if any, that is an integer"
