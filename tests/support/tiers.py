"""Which tests `./dev tests` leaves to `./dev thorough`. CI runs both.

A test is thorough if it takes many seconds, and quicker tests cover the same part. Most such tests
install packages, take an input to its limit, or go through more Pythons, seeds or scripts.
"""

import pytest


def tiered(cases, *, quick):
    """Return the cases of a test, with all but the quick ones marked as thorough."""
    assert all(case in cases for case in quick)
    return [
        case if case in quick else pytest.param(case, marks=pytest.mark.thorough) for case in cases
    ]
