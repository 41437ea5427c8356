"""Whether the module's function can take the place of the script's, for every caller."""

import ast

from argsmith.adopt.editing.draft import Division, Draft
from argsmith.adopt.editing.remains import Remains
from argsmith.adopt.editing.sites import Site
from argsmith.importers.description.commands import EntryPoint


def replaceable_function(
    draft: Draft, division: Division, described: EntryPoint
) -> ast.FunctionDef | None:
    """Return the entry point's function if nothing of it would be left but a call of the module."""
    entry, site = division.entry, division.site
    function = entry.definition
    if not isinstance(function, ast.FunctionDef) or function.decorator_list:
        return None
    if function is not site.home or function not in draft.script.tree.body:
        return None
    if entry.kind == "build" and not division.building.starts_with_birth:
        return None
    if any(each not in function.body for each in division.going):
        return None
    has_note = function.lineno in draft.leftovers.lines
    if has_note or not _has_signature(function, division, described):
        return None
    trial = Remains(draft.script.tree, used_elsewhere=())
    trial.remove(division.going)
    trial.remove_unused_helpers(draft.leftovers)
    body = function.body if ast.get_docstring(function) is None else function.body[1:]
    remaining = [ast.unparse(each) for each in body if not trial.is_gone(each)]
    return function if remaining in _bare_bodies(site) else None


def _has_signature(function: ast.FunctionDef, division: Division, described: EntryPoint) -> bool:
    """Return whether each call of the function is also a call of the module's."""
    required = [each.name for each in described.parameters if each.default is None]
    optional = [each.name for each in described.parameters if each.default is not None]
    if division.entry.kind == "parse":
        offered = [*required, *optional, "argv"]
    elif division.entry.kind in ("build", "extend"):
        offered = [*required, "parser", *optional]
    else:
        return False
    own = division.site.parameters
    return own == offered[: len(own)] and not (function.args.vararg or function.args.kwarg)


def _bare_bodies(site: Site) -> list[list[str]]:
    """Return the ways to write a body that only returns the parser, or only parses with it."""
    if site.cut is None:
        returning = [f"return {site.parser_name}"]
        return [returning, []] if site.parser_name in site.parameters else [returning]
    call, namespace = ast.unparse(site.cut.call), site.cut.namespace
    if site.cut.keeps_unknown:
        return [[f"return {call}[0]"], [f"{namespace}, _ = {call}", f"return {namespace}"]]
    return [[f"return {call}"], [f"{namespace} = {call}", f"return {namespace}"]]
