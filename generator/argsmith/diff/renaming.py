"""The old schema's steps, rules and values, under the names that `x-formerly` has given them."""

import ast
import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace

from argsmith.diff.pairing import CommandPair
from argsmith.model import values as v
from argsmith.model.steps import Expr, Step, attribute_path
from argsmith.model.values import Json, ValueSchema


def moved_attributes(pairs: Iterable[CommandPair]) -> dict[str, str]:
    """Return the attributes that have moved in these commands, and in those above and below."""
    found: dict[str, str] = {}
    for pair in pairs:
        for below in pair.walk():
            found |= below.moved_attributes
    return found


def comparable_step(step: Step, moved: Mapping[str, str]) -> Step:
    """Return a step that equals another if it does the same, once these attributes have moved."""
    return replace(step, **{name: _comparable(part, moved) for name, part in vars(step).items()})


def renamed_values(pair: CommandPair, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return flat values of the old command under their new names."""
    subcommands = {below.old.name: below for below in pair.subcommands}
    values = {}
    for name, value in given.items():
        below = subcommands.get(name)
        values[pair.renames.get(name, name)] = renamed_values(below, value) if below else value
    return values


def renamed_rule(pair: CommandPair, schema: ValueSchema) -> ValueSchema:
    """Return the schema of an old rule, with the new names of its arguments."""
    return replace(schema, constraints=tuple(_renamed(pair, each) for each in schema.constraints))


def _renamed(pair: CommandPair, constraint: v.Constraint) -> v.Constraint:
    match constraint:
        case v.HasKey(name) | v.Member(name):
            return replace(constraint, name=pair.renames.get(name, name))
        case v.Dependent(name, then):
            return v.Dependent(pair.renames.get(name, name), renamed_rule(pair, then))
        case v.Not(inner):
            return v.Not(renamed_rule(pair, inner))
        case v.AnyOf(options) | v.OneOf(options):
            return type(constraint)(tuple(renamed_rule(pair, option) for option in options))
        case v.Conditional(test, then, otherwise):
            return v.Conditional(*(renamed_rule(pair, part) for part in (test, then, otherwise)))
    return constraint


def _comparable(part: Json, moved: Mapping[str, str]) -> Json:
    match part:
        case Expr():
            is_affected = not moved.keys().isdisjoint(part.attributes)
            tree = _Mover(moved).visit(copy.deepcopy(part.tree)) if is_affected else part.tree
            return replace(part, code=ast.unparse(tree))
        case Step():
            return comparable_step(part, moved)
        case tuple():
            return tuple(_comparable(item, moved) for item in part)
    return part


class _Mover(ast.NodeTransformer):
    """Rewrites `args.lr` as `args.optimizer.lr`."""

    def __init__(self, moved: Mapping[str, str]) -> None:
        self._moved = moved

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        target = self._moved.get(attribute_path(node) or "")
        if target is None:
            return self.generic_visit(node)
        result: ast.expr = ast.Name("args")
        for name in target.split("."):
            result = ast.Attribute(result, name)
        return result
