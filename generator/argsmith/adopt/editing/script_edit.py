"""One way to divide a script: the script as it would be, and the schema that has the rest."""

import ast
import itertools
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from argsmith.adopt.editing import import_line, narrowing
from argsmith.adopt.editing.draft import Draft
from argsmith.adopt.editing.entry_edit import edit_entry
from argsmith.adopt.editing.leftovers import Leftovers
from argsmith.adopt.editing.remains import Remains
from argsmith.adopt.editing.remarks import left_behind, remarks
from argsmith.adopt.editing.source_text import Node, Replacement, SourceText
from argsmith.adopt.editing.surroundings import Surroundings
from argsmith.diagnostics import refusal
from argsmith.importers.description.commands import Description, EntryPoint
from argsmith.importers.description.declarations import EnumDeclaration
from argsmith.importers.description.notes import Origin
from argsmith.importers.writer import WrittenSchema, write_schema
from argsmith.scripts import Entry, Script, syntax


@dataclass(frozen=True)
class ScriptEdit:
    """A script without its parser code."""

    script: Script
    content: bytes
    tree: ast.Module
    schema: WrittenSchema
    left: Mapping[Origin, str]  # the parser code and post-processing that stay, and why
    remarks: tuple[str, ...]
    moved_nodes: Mapping[Node, Node]  # the new node for each old one that stays

    def entry_now(self, entry: Entry) -> Entry:
        """Return an entry point of the old script as it is in the new one."""
        if entry.cut is None:
            return entry
        cut, now = entry.cut, self.moved_nodes
        statement, call = now.get(cut.statement), now.get(cut.call)
        if not isinstance(statement, ast.stmt) or not isinstance(call, ast.Call):
            raise refusal(f"line {cut.statement.lineno} would no longer parse")
        moved = [now.get(each) for each in cut.moved]
        staying = tuple(each for each in moved if isinstance(each, ast.stmt))
        return replace(entry, cut=replace(cut, statement=statement, call=call, moved=staying))


def edit_script(
    script: Script, description: Description, around: Surroundings, *, moves_steps: bool
) -> ScriptEdit:
    """Return the edit that moves the script's entry points. Raises `BadInput` if there is none."""
    notes = write_schema(description).notes
    leftovers = Leftovers(script, notes)
    for origin in leftovers.parser_code_elsewhere:
        place = f"{origin.path.name}:{origin.line}"
        raise refusal(f"{place} cannot be carried over: {notes.left[origin][0].text}")
    remains = Remains(script.tree, around.used_elsewhere)
    draft = Draft(script, description, leftovers, remains, moves_steps)
    pairs = zip(script.entries, description.entry_points, strict=False)
    entry_points = [edit_entry(draft, entry, described) for entry, described in pairs]
    lookaheads = [each for each in description.entry_points if each.looks_ahead and moves_steps]
    narrowed = _with_declarations(draft, [*entry_points, *lookaheads])
    remains.remove_unused_helpers(leftovers)
    narrowed = _with_arguments_that_go(draft, narrowed)
    for name in remains.lost_names():
        if name not in {*draft.imported.values(), *draft.still_set}:
            raise refusal(f"other code uses `{name}`, which the parser code sets")
    schema = write_schema(narrowed)
    for reasons in schema.notes.left.values():
        raise refusal(f"its schema would not be whole: {reasons[0].text}")

    source = SourceText(script.path.read_bytes())
    replacements = list(_replacements(draft, source, around))
    content = source.changed(replacements)
    new_source = SourceText(content)
    tree = _tree_of(new_source)
    new_nodes = {(type(node), new_source.span(node)): node for node in _nodes(tree)}
    moved = {}
    for old in _nodes(script.tree):
        key = (type(old), source.span(old).after(replacements))
        if key in new_nodes and (old in draft.substitutes or not remains.is_gone(old)):
            moved[old] = new_nodes[key]
    said = tuple(remarks(draft, narrowed, notes))
    return ScriptEdit(script, content, tree, schema, left_behind(draft, notes), said, moved)


def _with_declarations(draft: Draft, entry_points: list[EntryPoint]) -> Description:
    """Return the description of these entry points, and settle what script and module share."""
    script, description = draft.script, draft.description
    passed = {each.name for entry_point in entry_points for each in entry_point.parameters}
    declarations = {
        name: declaration
        for name, declaration in description.declarations.items()
        if name not in passed
    }
    narrowed = Description(description.script, tuple(entry_points), declarations)
    used = narrowing.reached(entry_points, narrowed)
    imported_back = narrowing.own_imports(script, narrowed, used).values()
    if imported_back and narrowing.is_program(script):
        raise refusal(f"its module would have to import `{min(imported_back)}` from it")
    draft.remains.keep(imported_back, script.tree)
    enums = [name for name in used if isinstance(declarations[name], EnumDeclaration)]
    for statement in script.tree.body:
        if isinstance(statement, ast.ClassDef) and statement.name in enums:
            draft.replace_by_import(statement)
    return narrowed


def _with_arguments_that_go(draft: Draft, description: Description) -> Description:
    """Leave out of the schema each argument that the script still declares."""

    def goes(origin: Origin) -> bool:
        return not any(map(draft.remains.has_line, draft.leftovers.lines_of([origin])))

    entry_points = []
    for entry_point in description.entry_points:
        command = entry_point.main.command
        origins = narrowing.argument_origins(command)
        if 2 * sum(map(goes, origins)) < len(origins):
            raise refusal("most of its arguments would have to stay")
        main = replace(entry_point.main, command=narrowing.with_arguments(command, goes))
        entry_points.append(replace(entry_point, main=main))
    return replace(description, entry_points=tuple(entry_points))


def _replacements(draft: Draft, source: SourceText, around: Surroundings) -> Iterator[Replacement]:
    substitutes = dict(draft.substitutes)
    tree, remains = draft.script.tree, draft.remains
    text = import_line.import_text(draft.script, _imported_names(draft), around)
    changed = [
        each for each in remains.removed if not isinstance(each, ast.Import | ast.ImportFrom)
    ]
    anchor = import_line.last_import_before(min(getattr(n, "lineno", 0) for n in changed), tree)
    place = anchor or import_line.first_code(tree)
    if place in remains.removed:
        substitutes[place] = text
    elif anchor:
        yield source.inserting_after(anchor, f"\n{text}" if text.startswith("if") else text)
    else:
        yield source.inserting_before(place, f"{text}\n\n")

    for node in ast.walk(tree):
        if remains.is_gone(node):
            continue
        for block in syntax.blocks(node):
            if all(each in remains.removed and each not in substitutes for each in block):
                substitutes[block[0]] = "pass"
            vanishing = {each for each in block if each in remains.removed} - substitutes.keys()
            for vanishes, run in itertools.groupby(block, vanishing.__contains__):
                if vanishes:
                    yield source.removing(list(run), block)
    for node, new in substitutes.items():
        yield source.replacing(node, new)


def _imported_names(draft: Draft) -> list[str]:
    """Return what to import. `name as name` keeps a linter from removing one that is for others."""
    read = draft.remains.own_reads(draft.script.tree)
    listed = []
    for name, own in sorted(draft.imported.items()):
        is_for_others = own in syntax.names_bound(draft.script.tree.body) and own not in read
        listed.append(f"{name} as {own}" if own != name or is_for_others else name)
    return listed


def _tree_of(source: SourceText) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.text)
    except SyntaxError as error:
        raise refusal(f"the edit would not be valid Python: {error.msg}") from None


def _nodes(tree: ast.Module) -> list[Node]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.Call)]
