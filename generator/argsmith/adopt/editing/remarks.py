"""What there is to say of an edit: what stays in the script, and what the schema has copied."""

import ast
from collections.abc import Iterator

from argsmith.adopt.editing import narrowing
from argsmith.adopt.editing.draft import Draft
from argsmith.importers.description.commands import Description
from argsmith.importers.description.notes import Notes, Origin
from argsmith.scripts import syntax


def left_behind(draft: Draft, notes: Notes) -> dict[Origin, str]:
    """Return why each statement stays that is parser code, or that the import has a note on."""
    path, definitions = draft.script.path, _definition_lines(draft)
    reasons = {}
    for origin, noted in notes.left.items():
        for line in filter(
            draft.remains.has_line, draft.leftovers.lines_of([origin]) - definitions
        ):
            reasons[Origin(path, line)] = noted[0].text
    for statement, reason in draft.staying.items():
        if not draft.leftovers.are_in(statement) and not draft.remains.is_gone(statement):
            reasons[Origin(path, statement.lineno)] = reason
    return dict(sorted(reasons.items()))


def remarks(draft: Draft, description: Description, notes: Notes) -> Iterator[str]:
    """Yield what the schema has in another form, and what it has a copy of."""
    definitions = _definition_lines(draft)
    for origin, changes in sorted(notes.changed.items()):
        lines = draft.leftovers.lines_of([origin])
        if lines.isdisjoint(definitions) and not any(map(draft.remains.has_line, lines)):
            yield from (f"{origin.path.name}:{origin.line}: {change}" for change in changes)
    passed = {each.name for entry in description.entry_points for each in entry.parameters}
    imported = narrowing.reached(description.entry_points, description)
    for name in draft.remains.copied_constants():
        if name not in passed and name not in imported:
            yield f"changing `{name}` no longer changes the parser, as the schema has a copy"


def _definition_lines(draft: Draft) -> set[int]:
    """Return the lines at which a note tells how to call the module. The edit has seen to that."""
    nodes = ast.walk(draft.script.tree)
    return {node.lineno for node in nodes if isinstance(node, syntax.Definition)}
