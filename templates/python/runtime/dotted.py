"""Dotted flags that no `add_argument` call declares."""

from __future__ import annotations

import argparse

from .modern import _Modern
from .parser import _changed_copy


class _KeyedFlags(_Modern):
    """Reads `--mix.web`, where `--mix` takes keys, and `--model.no-compile`."""

    def _read(self, words: list[str]) -> None:
        known = {f.replace("_", "-"): a for f, a in self._option_string_actions.items()}
        flags = {word.partition("=")[0] for word in words if word.startswith("--")}
        keyed = {
            flag: action for flag in flags if (action := _keyed_action(known, flag))
        }
        if keyed:
            self._option_string_actions = {**self._option_string_actions, **keyed}
        super()._read(words)

    def _declared(self, flag: str) -> str:
        declared, known = super()._declared(flag), self._option_string_actions
        section, dot, last = flag[2:].rpartition(".")
        if declared in known or not dot or last[:3] not in ("no-", "no_"):
            return declared
        negative = super()._declared(f"--no-{section}.{last[3:]}")
        return negative if negative in known else declared


def _keyed_action(
    known: dict[str, argparse.Action], flag: str
) -> argparse.Action | None:
    """Return an action for the flag, if it is one that takes keys and then a key."""
    start = flag.replace("_", "-")
    while start not in known and "." in start:
        start = start.rpartition(".")[0]
    action, key = known.get(start), flag[len(start) + 1 :]
    if not key or not getattr(action, "has_keys", False):
        return None
    original = getattr(action, "original", action)
    keyed: argparse.Action = _changed_copy(action, original=original, key=key)
    return keyed
