"""Environment variables as a source."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

from .entries import _VARIABLE, _Entry, _read_words, _settings, _takes_list
from .state import _Parse
from .words import _TRUTHS, _json, _truth


def _variable_entries(merge: Any, level: _Parse) -> Iterable[_Entry]:
    history = level.command.history
    paths = dict(history.variables) if history else {}
    names = {getattr(row, "variable", "") for row in level.command.arguments.values()}
    used = {
        name for name in names.union(paths).intersection(os.environ) if os.environ[name]
    }
    for row in _settings(level.parser).values() if used else ():
        if row.variable in used and _counts(row, level, merge):
            paths[row.variable] = row.path
    for index, name in enumerate(paths):
        if name in used:
            word = os.environ[name]
            entry = _VariableEntry(
                paths[name], word, f"variable {name}", (_VARIABLE, 0)
            )
            entry.word, entry.order = word, (index,)
            yield entry


def _counts(row: Any, level: _Parse, merge: Any) -> bool:
    """Return whether a variable that is set can make a difference."""
    word = os.environ[row.variable]
    if row.kind == "store_const" and word.lower() in _TRUTHS and not _truth(word):
        return False
    is_flagged = any(given.argument is row for given in level.given.values())
    return bool(not is_flagged or merge.give_way or level.chain[0].command.has_tree)


class _VariableEntry(_Entry):
    """A variable, which holds the words that would follow the flag."""

    word: str

    def unconverted(self) -> Any:
        self.written = self.word
        if _takes_list(self):
            whole, words = self.argument.whole, [self.word]
            is_whole = whole and whole(words) is not words
            self.written = words if is_whole else _split_words(self.word)
        return self.written

    def read(self) -> Any:
        action, kind = self.action, self.argument.kind
        if kind in ("count", "append_const"):
            self.written = _json(self.word)
            return self.argument.read(self.written)
        if self.word in getattr(action, "null_words", ()):
            return None
        if action.nargs == 0:
            is_on = _truth(self.word)
            return action.const if kind == "store_const" else is_on == action.const
        return _read_words(
            self, self.unconverted() if _takes_list(self) else [self.word]
        )


def _split_words(text: str) -> list[str]:
    """Split as a shell would, but keep a backslash before a letter or a digit."""
    import shlex

    def protect(found: re.Match[str]) -> str:
        piece = found[0]
        return f"\\{piece}" if piece[0] == "\\" and piece[1].isalnum() else piece

    quoted_or_escaped = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
    return shlex.split(re.sub(quoted_or_escaped, protect, text, flags=re.DOTALL))
