"""Environment variables as a source."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Iterable
from typing import Any

from .layers import _Entry, _settings, _takes_list
from .state import _Parse
from .words import _TRUTHS, _json, _truth


def _variable_entries(parse: _Parse) -> Iterable[_Entry]:
    for level in parse.chain:
        names = {
            getattr(each, "variable", "") for each in level.command.arguments.values()
        }
        used = {name for name in names.intersection(os.environ) if os.environ[name]}
        for action, setting in _settings(level.parser).items() if used else ():
            if setting.variable in used and action not in level.given:
                entry = _VariableEntry(action, setting, f"variable {setting.variable}")
                entry.parser, entry.written = level.parser, os.environ[setting.variable]
                is_off = entry.written.lower() in _TRUTHS and not _truth(entry.written)
                if not (is_off and setting.kind == "store_const"):
                    yield entry


class _VariableEntry(_Entry):
    """A variable, which holds the words that would follow the flag."""

    parser: argparse.ArgumentParser

    def unconverted(self) -> Any:
        if _takes_list(self):
            self.written = _split_words(self.written)
        return self.written

    def read(self) -> Any:
        action, kind = self.action, self.argument.kind
        if kind in ("count", "append_const"):
            self.written = _json(self.written)
            return self.argument.read(self.written)
        if action.nargs == 0:
            is_on = _truth(self.written)
            return action.const if kind == "store_const" else is_on == action.const
        words = self.unconverted() if _takes_list(self) else [self.written]
        values = [self.parser._get_value(action, word) for word in words]
        scratch = argparse.Namespace(**{action.dest: []})
        for use in values if action.nargs in (None, "?") else [values]:
            action(self.parser, scratch, use)
        return getattr(scratch, action.dest)


def _split_words(text: str) -> list[str]:
    """Split as a shell would, but keep a backslash before a letter or a digit."""
    import shlex

    def protect(found: re.Match[str]) -> str:
        piece = found[0]
        return f"\\{piece}" if piece[0] == "\\" and piece[1].isalnum() else piece

    quoted_or_escaped = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
    return shlex.split(re.sub(quoted_or_escaped, protect, text, flags=re.DOTALL))
