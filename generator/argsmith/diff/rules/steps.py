"""Rules about steps, and the functions, enums and imports that expressions use."""

import ast
import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby, zip_longest

from argsmith.diff.change import Change, Side, code, listing
from argsmith.diff.pairing import CommandPair, command_pairs, place
from argsmith.diff.renaming import comparable_step, moved_attributes
from argsmith.model import steps as s
from argsmith.model.commands import Command, Enum, HostImport, Module
from argsmith.model.readers import converters_of
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function, Step


def step_changed(pair: CommandPair) -> Iterator[Change]:
    """Report each of a command's steps that is new, gone or different."""
    old_place, new_place = place(pair.old, "x-steps"), place(pair.new, "x-steps")
    element = pair.element("steps")
    moved = moved_attributes([pair])
    olds, news = pair.old.steps, pair.new.steps
    if _lists_swapped(olds, news, moved):
        message = "its own steps and those of its fragments run in another order"
        before = Side(listing(map(_head, olds)), old_place)
        yield Change(True, element, message, before, Side(listing(map(_head, news)), new_place))
    else:
        yield from _step_changes(element, olds, news, old_place, new_place, moved)


def function_changed(old: Module, new: Module) -> Iterator[Change]:
    """Report changes to `x-functions`. Callers may import any whose name has no leading `_`."""
    olds = {function.name: function for function in old.functions}
    news = {function.name: function for function in new.functions}
    used = _names_in(_reachable(old))
    moved = moved_attributes(command_pairs(old, new))
    for name in olds | news:
        element = f"function {name}"
        public = not name.startswith("_")
        before, after = _function_side(olds.get(name), old), _function_side(news.get(name), new)
        if name not in olds:
            yield Change(False, element, "it is new", before, after)
        elif name not in news:
            # Whatever called a private function has changed too, and is reported for itself.
            yield Change(public, element, "it was removed", before, after)
        else:
            for change in _function_changes(element, olds[name], news[name], moved):
                yield change if public or name in used else replace(change, breaking=False)


def enum_changed(old: Module, new: Module) -> Iterator[Change]:
    """Report changes to `x-enums`. More members are safe, unless an expression lists them all."""
    olds = {enum.name: enum for enum in old.enums}
    news = {enum.name: enum for enum in new.enums}
    for name in olds | news:
        before = Side(_members(olds.get(name)), place(old.command, "x-enums").child(name))
        after = Side(_members(news.get(name)), place(new.command, "x-enums").child(name))
        if before.text == after.text:
            continue
        if name not in olds:
            breaking, message = False, "it is new"
        elif name not in news:
            breaking, message = True, "it was removed"
        elif not _only_grew(olds[name], news[name]):
            breaking, message = True, "it changed"
        else:
            breaking = any(_lists_members(expression, name) for expression in _reachable(new))
            message = "it has more members"
            if breaking:
                message += ", and an expression goes through all of them"
        yield Change(breaking, f"enum {name}", message, before, after)


def import_changed(old: Module, new: Module) -> Iterator[Change]:
    """Report changes to `x-imports`, which break if the new schema uses the name."""
    olds = {each.name: each for each in old.imports}
    news = {each.name: each for each in new.imports}
    used = _names_in(_reachable(new))
    for name in olds | news:
        if olds.get(name) == news.get(name):
            continue
        if name not in olds:
            message = "it is new"
        elif name not in news:
            message = "it is gone"
        else:
            message = "it comes from another place"
        before = Side(_origin(olds.get(name)), place(old.command, "x-imports").child(name))
        after = Side(_origin(news.get(name)), place(new.command, "x-imports").child(name))
        yield Change(name in used, f"import {name}", message, before, after)


def _step_changes(
    element: str,
    olds: Sequence[Step],
    news: Sequence[Step],
    old_place: Location,  # stands for a step that is missing
    new_place: Location,
    moved: Mapping[str, str],
) -> Iterator[Change]:
    for old, new in _differing_steps(olds, news, moved):
        before = Side(_head(old), old.location) if old else Side(None, old_place)
        after = Side(_head(new), new.location) if new else Side(None, new_place)
        if old is None:
            yield Change(True, element, "a step was added", before, after)
        elif new is None:
            yield Change(True, element, "a step was removed", before, after)
        elif old.blocks and _head(comparable_step(old, moved)) == _head(comparable_step(new, {})):
            for old_block, new_block in zip(old.blocks, new.blocks, strict=True):
                places = old.location, new.location
                yield from _step_changes(element, old_block, new_block, *places, moved)
        elif _without_message(old, moved) == _without_message(new, {}):
            yield Change(False, element, "the wording of an error changed", before, after)
        else:
            yield Change(True, element, "a step changed", before, after)


def _differing_steps(
    olds: Sequence[Step], news: Sequence[Step], moved: Mapping[str, str]
) -> Iterator[tuple[Step | None, Step | None]]:
    before = [comparable_step(step, moved) for step in olds]
    after = [comparable_step(step, {}) for step in news]
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield from zip_longest(olds[old_start:old_end], news[new_start:new_end])


def _lists_swapped(olds: Sequence[Step], news: Sequence[Step], moved: Mapping[str, str]) -> bool:
    """Return whether the same lists of steps run, each as it was, but in another order."""
    before, after = _by_list(olds, moved), _by_list(news, {})
    same_steps = list(chain(*before)) == list(chain(*after))
    return not same_steps and Counter(before) == Counter(after)


def _by_list(steps: Sequence[Step], moved: Mapping[str, str]) -> list[tuple[Step, ...]]:
    """Return the steps, grouped by the `x-steps` that they are written in."""
    lists = groupby(steps, lambda step: (step.location.source.path, step.location.pointer[:-1]))
    return [tuple(comparable_step(step, moved) for step in own) for _, own in lists]


def _without_message(step: Step, moved: Mapping[str, str]) -> Step:
    step = comparable_step(step, moved)
    if isinstance(step, s.Require) and step.exception is None:
        return replace(step, message=None)
    return step


def _head(step: Step) -> str:
    """Return one line that holds all of a step but the steps inside it."""
    parts = listing(part.code for part in step.expressions if part is not step.when) or ""
    match step:
        case s.Set():
            text = f"set {step.target.code} to {step.value.code}"
        case s.For():
            text = f"for {step.target.code} in {step.iterable.code}"
        case s.Try(name=None):
            text = f"try, catch {step.exception.code}"
        case s.Try():
            text = f"try, catch {step.exception.code} as {step.name}"
        case s.Require(condition=None):
            text = f"raise {parts}".strip()
        case _:
            text = f"{type(step).__name__.lower()} {parts}".strip()
    return f"{text} when {step.when.code}" if step.when else text


def _function_side(function: Function | None, module: Module) -> Side:
    if function is None:
        return Side(None, place(module.command, "x-functions"))
    return Side(_signature(function), function.location)


def _function_changes(
    element: str, old: Function, new: Function, moved: Mapping[str, str]
) -> Iterator[Change]:
    before, after = Side(_signature(old), old.location), Side(_signature(new), new.location)
    if before.text != after.text:
        breaking = not _takes_old_calls(old, new)
        yield Change(breaking, element, "its signature changed", before, after)
    yield from _step_changes(element, old.steps, new.steps, old.location, new.location, moved)


def _signature(function: Function) -> str:
    parameters = []
    for parameter in function.parameters:
        default = f" = {parameter.default.code}" if parameter.default else ""
        parameters.append(f"{parameter.name}: {parameter.annotation.code}{default}")
    returns = f" -> {function.returns.code}" if function.returns else ""
    return f"{function.name}({', '.join(parameters)}){returns}"


def _takes_old_calls(old: Function, new: Function) -> bool:
    if len(new.parameters) < len(old.parameters):
        return False
    for before, after in zip(old.parameters, new.parameters, strict=False):
        if before.name != after.name or before.default not in (None, after.default):
            return False
    added = new.parameters[len(old.parameters) :]
    return all(parameter.default for parameter in added)


def _origin(origin: HostImport | None) -> str | None:
    if origin is None:
        return None
    return f"{origin.module}:{origin.attribute}" if origin.attribute else origin.module


def _members(enum: Enum | None) -> str | None:
    if enum is None:
        return None
    members = ", ".join(f"{name} = {code(value)}" for name, value in enum.members)
    return f"{members} from {_origin(enum.origin)}" if enum.origin else members


def _only_grew(old: Enum, new: Enum) -> bool:
    return old.origin == new.origin and code(new.members[: len(old.members)]) == code(old.members)


def _lists_members(expression: Expr, enum: str) -> bool:
    """Return whether it uses the enum other than to pick a member: `E.A`, `E(x)` or `E[x]`."""
    if enum not in expression.names:
        return False
    if expression.code == enum:
        return expression.location.pointer[-1:] != ("x-converter",)
    nodes = list(ast.walk(expression.tree))
    picking = [node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)]
    picking += [node.func for node in nodes if isinstance(node, ast.Call)]
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == enum]
    return any(use not in picking for use in uses)


def _reachable(module: Module) -> list[Expr]:
    """Return the expressions that parsing, or a call of a public function, may run."""
    found: list[Expr] = []
    for path in module.walk():
        found += _command_expressions(path[-1])
    unvisited = {function.name: function for function in module.functions}
    pending = _names_in(found) | {name for name in unvisited if not name.startswith("_")}
    while pending:
        if function := unvisited.pop(pending.pop(), None):
            inside = _step_expressions(function.steps)
            inside += [parameter.default for parameter in function.parameters if parameter.default]
            found += inside
            pending |= _names_in(inside)
    return found


def _command_expressions(command: Command) -> list[Expr]:
    found = _step_expressions(command.steps)
    for argument in command.arguments:
        found += [*converters_of(argument.value_reader), *command.conditions(argument)]
        found += filter(None, [argument.default_expr, argument.choices_expr])
    return found


def _step_expressions(steps: Iterable[Step]) -> list[Expr]:
    return [expression for step in s.walk(steps) for expression in step.expressions]


def _names_in(expressions: Iterable[Expr]) -> set[str]:
    return {name for expression in expressions for name in expression.names}


MODULE_RULES = (function_changed, enum_changed, import_changed)
RULES = (step_changed,)
