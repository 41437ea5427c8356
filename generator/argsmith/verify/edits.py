"""A script as it would be after an edit, which takes the place of the schema's module."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith import scripts
from argsmith.execution.observer.protocol import Rewritten, Subject
from argsmith.scripts import Entry, Script


@dataclass(frozen=True)
class EditedScript:
    """A new version of a script. The modules that it imports are on disk beside the old one."""

    tree: ast.Module
    entries: Mapping[Entry, Entry]  # each entry point of the old version, as it is in the new one
    other_scripts: Mapping[Path, str]  # the new source of further scripts, which it may import
    vendored: tuple[str, ...]  # the names of the modules to which the parser code has moved

    def subject(self, script: Script, entry: Entry, original: Subject) -> Subject:
        """Return the new version of an entry point, in the surroundings of the old one."""
        program = scripts.program(replace(script, tree=self.tree), self.entries[entry])
        others = [Rewritten(str(path), text, ()) for path, text in self.other_scripts.items()]
        return replace(
            original,
            source=ast.unparse(program),
            lines=(),
            helpers=tuple(others),
            aliases=(*original.aliases, *self.vendored),
        )
