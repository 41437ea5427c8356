"""A list of statements as steps. Each statement is carried whole, or left behind whole."""

import ast
import itertools
from typing import TYPE_CHECKING

from argsmith.importers import values as v
from argsmith.importers.evaluator.folding import NotFolded
from argsmith.importers.steps.code import Sourced, codes
from argsmith.importers.steps.statements import Step, Translator
from argsmith.importers.steps.writer import Carry
from argsmith.importers.values import Scope, Stuck
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine


def translate(machine: "Machine", node: ast.stmt, scope: Scope, carry: Carry) -> list[Sourced]:
    """Raises `Stuck`, and then leaves the scope as it was."""
    site, before = scope.site(node), dict(scope.names)
    try:
        if site in machine.library.refused:
            raise Stuck(machine.library.refused[site])
        steps = [
            *_materialise(machine, node, scope),
            *Translator(machine, scope, carry).statement(node),
        ]
        lost = machine.carrier.lost
        for name in sorted({name for code in codes(steps) for name in code.reads} & lost.keys()):
            raise Stuck(f"it needs `{name}` as line {lost[name]} sets it, which was left behind")
    except (Stuck, NotFolded) as stuck:
        scope.names = before
        raise Stuck(str(stuck) or "a step cannot assign to this") from None
    if steps and (comment := _comment_above(site)):
        steps[0] = {"description": comment} | steps[0]
    return [Sourced(site, step) for step in steps]


def carry_or_leave(machine: "Machine", node: ast.stmt, scope: Scope) -> list[Sourced]:
    """The steps of a statement; if it has none, later ones that depend on it have none either."""
    site = scope.site(node)
    try:
        steps = translate(machine, node, scope, "own")
    except Stuck as stuck:
        leave(machine, node, scope, str(stuck))
        return []
    if steps:
        machine.notes.carried.add(site)
    return steps


def leave(machine: "Machine", node: ast.stmt, scope: Scope, reason: str) -> None:
    """Report a statement, and forget what it would have set."""
    machine.notes.leave(scope.site(node), reason)
    machine.notes.uncarried.add(scope.site(node))
    nodes = list(syntax.own_nodes([node]))
    for part in syntax.changed_parts(nodes):
        for inner in ast.walk(part):
            owner = (
                machine.calls.named(inner.value, scope)
                if isinstance(inner, ast.Attribute)
                else None
            )
            if isinstance(inner, ast.Attribute) and isinstance(owner, v.Namespace):
                machine.carrier.lost.setdefault(inner.attr, node.lineno)
    for name in syntax.names_bound([node]) | (syntax.names_changed(nodes) & scope.names.keys()):
        held = scope.names.get(name)
        if not isinstance(held, v.Namespace | v.Instance | v.Lazy | v.Imported) and not v.parser_of(
            held
        ):
            reason = f"it needs `{name}` from line {node.lineno}, which was left behind"
            scope.names[name] = v.Unknown(reason)


def _materialise(machine: "Machine", node: ast.stmt, scope: Scope) -> list[Step]:
    """Steps that set the names which were known so far, and which this statement changes."""
    changed = syntax.names_changed(syntax.own_nodes([node]))
    is_compound = next(syntax.blocks(node), None) is not None
    rebound = syntax.names_bound([node])
    rebound &= rebound if is_compound else syntax.names_read(node)
    steps: list[Step] = []
    for name in sorted(changed | rebound):
        owner = scope.owner(name)
        value = owner.names[name] if owner else None
        is_data = isinstance(value, (*v.SCALARS, *v.SEQUENCES, dict, v.Residual, v.Parameter))
        if owner is scope and is_data:
            written = machine.carrier.writer.value(value)
            scope.names[name] = local = v.Local(machine.library.local(name))
            steps.append({"set": local.name, "to": written})
        elif owner and name in changed - rebound and isinstance(value, list | dict | set):
            raise Stuck(f"it changes `{name}`, which stays in the script")
    return steps


def _comment_above(site: v.Site) -> str:
    lines = syntax.read_lines(site.path)[: site.line - 1] if site.path.is_file() else []
    above = itertools.takewhile(lambda line: line.lstrip().startswith("#"), reversed(lines))
    words = [word for line in reversed(list(above)) for word in line.strip().lstrip("#").split()]
    return " ".join(words) if any(map(str.isalpha, words)) else ""
