"""Which of the statements after a parse call can go."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from argsmith.adopt.editing.leftovers import Leftovers, covers_any
from argsmith.adopt.editing.sites import Site
from argsmith.scripts import syntax


def leading_steps(
    site: Site, step_lines: set[int], leftovers: Leftovers, unavailable: set[str]
) -> list[ast.stmt]:
    """Return the statements that are steps, up to the first that has to stay.

    Steps run within the parse call. So a later statement cannot go without changing the order.
    """
    if site.cut is None or site.cut.namespace is None or leftovers.has_steps_elsewhere:
        return []
    candidates = list(site.after)
    if candidates and _returns_name(candidates[-1], site.cut.namespace):
        candidates.pop()
    going = []
    for statement in candidates:
        is_carried = covers_any(statement, step_lines) or _sets_constant(statement)
        is_decided_by_caller = bool(unavailable & syntax.names_read(statement))
        if not is_carried or is_decided_by_caller or leftovers.are_run_by(statement):
            break
        going.append(statement)
    while going and not _can_do_without(going, candidates, site, site.cut.namespace):
        going.pop()
    return going


def before_own_work(site: Site, tree: ast.Module) -> Site:
    """Return the site of a program with the post-processing that precedes its work.

    That starts where it opens a file, or calls a function of its own without the namespace.
    """
    own = {each.name for each in tree.body if isinstance(each, syntax.Definition)}
    assert site.cut is not None
    namespace = site.cut.namespace or ""
    after = []
    for statement in site.after:
        calls = syntax.calls([statement])
        others = [call for call in calls if namespace not in map(ast.unparse, call.args)]
        if any(getattr(call.func, "id", "") in {*own, "open"} for call in others):
            break
        after.append(statement)
    return replace(site, after=tuple(after))


def _can_do_without(
    going: Sequence[ast.stmt], candidates: Sequence[ast.stmt], site: Site, namespace: str
) -> bool:
    """Return whether the code that stays needs no local of these, and no early return."""
    results = [node for node in syntax.own_nodes(going) if isinstance(node, ast.Return)]
    if results and len(going) < len(candidates):
        return False
    if not all(_returns_name(each, namespace) for each in results):
        return False
    assert site.cut is not None
    rest = site.cut.block[site.cut.block.index(site.cut.statement) + 1 :]
    needed = syntax.names_read_by(each for each in rest if each not in going)
    return needed.isdisjoint(syntax.names_bound(going) - {namespace})


def _returns_name(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Return(ast.Name(result)):
            return result == name
    return False


def _sets_constant(statement: ast.stmt) -> bool:
    """Return whether it gives a local a value that the steps have in its place."""
    if not isinstance(statement, ast.Assign) or syntax.calls([statement]):
        return False
    return all(isinstance(target, ast.Name) for target in statement.targets)
