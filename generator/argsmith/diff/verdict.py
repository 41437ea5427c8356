"""The three things that `diff` can say of a change."""

from enum import Enum


class Verdict(Enum):
    """What a change does to the runs that worked. Reports list the verdicts in this order."""

    BREAKING = "breaking"
    MAY_BREAK = "may break"  # neither proved harmless, nor known to break
    SAFE = "safe"


def breaks_if(is_broken: bool) -> Verdict:
    """Return the verdict on a change that is known to break, or else proved to be safe."""
    return Verdict.BREAKING if is_broken else Verdict.SAFE


def may_break_if(is_unproved: bool) -> Verdict:
    """Return the verdict on a change that is undecided, or else proved to be safe."""
    return Verdict.MAY_BREAK if is_unproved else Verdict.SAFE
