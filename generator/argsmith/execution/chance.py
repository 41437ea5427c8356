"""Chance that repeats itself, so that two runs of a script draw the same values.

Each reading of the clock or of the system's randomness is a draw. All draws are alike, but for one
that may be chosen to differ, which shows what depends on it.
Like `standins.py`, it runs in a child process, on Python 3.8 or later.
"""

from __future__ import annotations

import os
import random

draws = 0  # so far
odd_draw: int | None = None  # the one that differs, counted from 0


def draw_is_odd() -> bool:
    """Count a draw, and return whether it is the one that differs."""
    global draws
    draws += 1
    return draws - 1 == odd_draw


def fix_randomness() -> None:
    """For the rest of this process, make `os.urandom`, and so `uuid` and `secrets`, repeat."""

    def urandom(size: int) -> bytes:
        # Each byte is below 128, so that a loop that rejects large numbers ends.
        step = 11 if draw_is_odd() else 7
        return bytes(step * (index + 1) % 128 for index in range(size))

    vars(os).update(urandom=urandom)
    vars(random).update(_urandom=urandom)
