"""What becomes of one entry point, in the script and in the description."""

import ast
from dataclasses import replace

from argsmith.adopt.editing import narrowing
from argsmith.adopt.editing.dividing import Divider
from argsmith.adopt.editing.draft import Division, Draft
from argsmith.adopt.editing.leftovers import covers_any
from argsmith.adopt.editing.module_calls import ModuleCall
from argsmith.adopt.editing.whole_functions import replaceable_function
from argsmith.diagnostics import refusal
from argsmith.importers.description.code import codes_in
from argsmith.importers.description.commands import EntryPoint, Parameter
from argsmith.scripts import Entry


def edit_entry(draft: Draft, entry: Entry, described: EntryPoint) -> EntryPoint:
    """Add the changes for an entry point to the draft, and return what the schema gets of it."""
    if isinstance(entry.definition, ast.ClassDef):
        _replace_class(draft, entry.definition)
        return described
    division = Divider(draft, entry, described).divide()
    described = _with_what_goes(draft, division, described)
    passed = narrowing.passed_in(draft.script, draft.description, described)
    if not passed and (function := replaceable_function(draft, division, described)):
        draft.replace_by_import(function)
        return described

    draft.remains.remove(division.going)
    if (cut := division.site.cut) and cut.namespace:
        draft.remains.keep([cut.namespace], cut.statement)
        draft.still_set.add(cut.namespace)
    read = {name for code in codes_in(described) for name in code.names_read()}
    parameters = [each for each in described.parameters if each.name in read]
    given = {each.name: each.name for each in parameters} | passed
    export = ModuleCall(draft, division, given).write()
    return replace(described, parameters=(*parameters, *map(Parameter, passed)), export=export)


def _replace_class(draft: Draft, definition: ast.ClassDef) -> None:
    members = {getattr(each, "name", "") for each in definition.body}
    if draft.leftovers.are_in(definition) or members - {"", "__init__", "parse_args"}:
        raise refusal(f"the module cannot take the place of all of the class `{definition.name}`")
    draft.replace_by_import(definition)


def _with_what_goes(draft: Draft, division: Division, described: EntryPoint) -> EntryPoint:
    """Return the entry point without the steps that stay, nor the arguments of helpers that do."""
    lines_of = draft.leftovers.lines_of
    going = [*division.early, *division.steps]
    statements = []
    for statement in described.main.statements:
        lines = lines_of([statement.origin])
        if any(covers_any(each, lines) for each in going):
            statements.append(statement)
    command = described.main.command
    if division.building.leaves_helpers_to_script:
        command = narrowing.with_arguments(command, lambda origin: bool(lines_of([origin])))
    main = replace(described.main, command=command, statements=tuple(statements))
    return replace(described, main=main, first=described.first if going else None)
