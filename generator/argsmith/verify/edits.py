"""A script as it would be after an edit, which takes the place of the schema's module."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith import scripts
from argsmith.execution.observer.protocol import Rewritten, Subject
from argsmith.scripts import Entry, Script
from argsmith.verify.probing import rewritten


@dataclass(frozen=True)
class EditedScript:
    """A new version of a script. The modules that it imports are on disk beside the old one."""

    tree: ast.Module
    old_lines: Mapping[int, int]  # where the statement on each line was before, unless it is new
    entries: Mapping[Entry, Entry]  # each entry point of the old version, as it is in the new one
    others: Mapping[Path, "EditedScript"]  # further scripts that are edited, which it may import
    vendored: tuple[str, ...]  # the names of the modules to which the parser code has moved

    def subject(self, script: Script, entry: Entry, original: Subject) -> Subject:
        """Return the new version of an entry point, in the surroundings of the old one."""
        program = scripts.program(replace(script, tree=self.tree), self.entries[entry])
        own = self._in_place_of(original.path, program)
        others = [each._in_place_of(str(path), each.tree) for path, each in self.others.items()]
        return replace(
            original,
            source=own.source,
            lines=own.lines,
            helpers=tuple(others),
            aliases=(*original.aliases, *self.vendored),
        )

    def _in_place_of(self, path: str, tree: ast.Module) -> Rewritten:
        """Return code with the lines of the old file, which tell which imports are optional."""
        code = rewritten(path, tree)
        return replace(code, lines=tuple(self.old_lines.get(line, 1) for line in code.lines))
