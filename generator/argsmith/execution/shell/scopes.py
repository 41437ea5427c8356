"""The variables and the working folder at one point of a script."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from argsmith.execution.shell.text import MARK, UNKNOWN, Text

MOST_VALUES = 100  # of a loop, or from the branches that set a variable

Items = tuple[Text, ...]  # of an array; a plain variable has one


@dataclass(frozen=True)
class Variable:
    """The values that a variable may have. None of them stands for one that is not known."""

    values: tuple[Items | None, ...]
    is_certain: bool = True  # each value does occur, as in a loop; else it depends on a condition


NOT_KNOWN = Variable((None,))


class Scope:
    """What a script has set so far. A branch has a scope of its own, which holds its changes."""

    def __init__(self, outer: "Scope | None" = None, *, is_branch: bool = False) -> None:
        self._outer = outer
        self._is_branch = is_branch
        self.own: dict[str, Variable] = {}
        self.folder: str = outer.folder if outer else "."  # relative to where the script starts
        self._previous_folder: str = outer._previous_folder if outer else "."

    def get(self, name: str) -> Variable | None:
        """Return a variable; None if the script has not set it."""
        if name in self.own or self._outer is None:
            return self.own.get(name)
        variable = self._outer.get(name)
        if variable and self._is_branch and not variable.is_certain:
            return NOT_KNOWN  # this branch's condition may rule out some of its values
        return variable

    def set_parameters(self, uses: Sequence[Items], *, is_certain: bool) -> None:
        """Set `$@` and `$1` to `$9` from the words of a call; with none, forget them."""
        spans = {"@": slice(None), "*": slice(None)}
        spans |= {str(number): slice(number - 1, number) for number in range(1, 10)}
        for name, span in spans.items():
            values = tuple(words[span] for words in uses)
            self.own[name] = Variable(values, is_certain) if values else NOT_KNOWN

    def change_folder(self, path: str) -> None:
        """Follow a `cd`. A folder that is not known is a mark, perhaps with a path after it."""
        if path == "-":
            self.folder, self._previous_folder = self._previous_folder, self.folder
            return
        self._previous_folder = self.folder
        joined = posixpath.join(self.folder, path)
        marks = list(MARK.finditer(joined))
        if not marks:
            self.folder = posixpath.normpath(joined)
            return
        below = posixpath.normpath("/" + joined[marks[-1].end() :].partition("/")[2])
        self.folder = marks[-1][0] + below.rstrip("/")

    def merge(self, branches: Sequence["Scope"], *, one_runs: bool) -> None:
        """Take over what the branches have set. With `one_runs`, they cover every case."""
        for name in dict.fromkeys(name for branch in branches for name in branch.own):
            changed = [branch.own[name] for branch in branches if name in branch.own]
            if not one_runs or len(changed) < len(branches):
                changed.insert(0, self.get(name) or Variable(((),)))
            values = tuple(value for variable in changed for value in variable.values)
            self.own[name] = Variable(values[-MOST_VALUES:], is_certain=not any(values))
        if any(branch.folder != self.folder for branch in branches):
            self.folder = UNKNOWN
