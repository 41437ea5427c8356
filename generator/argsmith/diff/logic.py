"""Rules about steps, and the functions, enums and imports that expressions use."""

import ast
import dataclasses
import difflib
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from argsmith.diff.change import Change, Side, code, listing
from argsmith.diff.pairing import CommandPair, place
from argsmith.model import steps as s
from argsmith.model.commands import Enum, HostImport, Module
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function, Step


def step_changed(pair: CommandPair) -> Iterator[Change]:
    places = place(pair.old, "x-steps"), place(pair.new, "x-steps")
    yield from _step_changes(pair.element("steps"), pair.old.steps, pair.new.steps, places)


def function_changed(old: Module, new: Module) -> Iterator[Change]:
    """Callers may import any function, except one whose name starts with `_`."""
    before, after = ({f.name: f for f in module.functions} for module in (old, new))
    used = {name for expression in _reachable(old) for name in expression.names}
    for name in before | after:
        a, b = before.get(name), after.get(name)
        matters = a is not None and (name in used or not name.startswith("_"))
        sides = [
            Side(_signature(f), f.location) if f else Side(None, place(m.command, "x-functions"))
            for f, m in ((a, old), (b, new))
        ]
        element = f"function {name}"
        if not (a and b):
            # Whatever called a private function has changed too, and is reported for itself.
            breaking = a is not None and not name.startswith("_")
            yield Change(
                breaking, element, "it was removed" if a else "it is new", sides[0], sides[1]
            )
            continue
        if sides[0].text != sides[1].text:
            breaking = matters and not _takes_old_calls(a, b)
            yield Change(breaking, element, "its signature changed", sides[0], sides[1])
        for change in _step_changes(element, a.steps, b.steps, (a.location, b.location)):
            yield dataclasses.replace(change, breaking=change.breaking and matters)


def enum_changed(old: Module, new: Module) -> Iterator[Change]:
    before, after = ({enum.name: enum for enum in module.enums} for module in (old, new))
    for name in before | after:
        a, b = before.get(name), after.get(name)
        sides = [
            Side(_members(enum) if enum else None, place(module.command, "x-enums").child(name))
            for enum, module in ((a, old), (b, new))
        ]
        if sides[0].text == sides[1].text:
            continue
        breaking, message = a is not None, "it was removed" if a else "it is new"
        if a and b:
            grew = a.origin == b.origin and code(b.members[: len(a.members)]) == code(a.members)
            listed = any(_lists_members(expression, name) for expression in _reachable(new))
            breaking = not grew or listed
            message = "it has more members" if grew else "it changed"
            message += ", and an expression goes through all of them" * (grew and listed)
        yield Change(breaking, f"enum {name}", message, sides[0], sides[1])


def import_changed(old: Module, new: Module) -> Iterator[Change]:
    before, after = ({each.name: each for each in module.imports} for module in (old, new))
    used = {name for expression in _reachable(new) for name in expression.names}
    for name in before | after:
        a, b = before.get(name), after.get(name)
        if a != b:
            sides = [
                Side(_origin(each), place(module.command, "x-imports").child(name))
                for each, module in ((a, old), (b, new))
            ]
            message = (
                "it comes from another place" if a and b else "it is new" if b else "it is gone"
            )
            yield Change(name in used, f"import {name}", message, sides[0], sides[1])


def _step_changes(
    element: str, old: Sequence[Step], new: Sequence[Step], places: tuple[Location, Location]
) -> Iterator[Change]:
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for a, b in () if tag == "equal" else zip_longest(old[i:j], new[k:m]):
            if a and b and a.blocks and _head(a) == _head(b):
                for first, second in zip(a.blocks, b.blocks, strict=True):
                    yield from _step_changes(element, first, second, (a.location, b.location))
                continue
            reworded = _without_message(a) == _without_message(b)
            message = "a step changed" if a and b else f"a step was {'added' if b else 'removed'}"
            sides = [
                Side(_head(step), step.location) if step else Side(None, missing)
                for step, missing in zip((a, b), places, strict=True)
            ]
            message = "the wording of an error changed" if reworded else message
            yield Change(not reworded, element, message, sides[0], sides[1])


def _without_message(step: Step | None) -> Step | None:
    if isinstance(step, s.Require) and step.exception is None:
        return dataclasses.replace(step, message=None)
    return step


def _head(step: Step) -> str:
    """One line that holds all of a step but the steps inside it."""
    match step:
        case s.Set():
            text = f"set {step.target.code} to {step.value.code}"
        case s.For():
            text = f"for {step.target.code} in {step.iterable.code}"
        case s.Try():
            text = f"try, catch {step.exception.code}" + (f" as {step.name}" if step.name else "")
        case _:
            parts = listing(part.code for part in step.expressions if part is not step.when)
            always = isinstance(step, s.Require) and not step.condition
            text = f"{'raise' if always else type(step).__name__.lower()} {parts or ''}".strip()
    return text + (f" when {step.when.code}" if step.when else "")


def _signature(function: Function) -> str:
    parameters = listing(
        f"{p.name}: {p.annotation.code}" + (f" = {p.default.code}" if p.default else "")
        for p in function.parameters
    )
    returns = f" -> {function.returns.code}" if function.returns else ""
    return f"{function.name}({parameters or ''}){returns}"


def _takes_old_calls(old: Function, new: Function) -> bool:
    kept, added = new.parameters[: len(old.parameters)], new.parameters[len(old.parameters) :]
    return (
        [p.name for p in kept] == [p.name for p in old.parameters]
        and all(a.default in (None, b.default) for a, b in zip(old.parameters, kept, strict=True))
        and all(parameter.default for parameter in added)
    )


def _origin(origin: HostImport | None) -> str | None:
    return ":".join(filter(None, (origin.module, origin.attribute))) if origin else None


def _members(enum: Enum) -> str:
    members = listing(f"{name} = {code(value)}" for name, value in enum.members)
    return f"{members} from {_origin(enum.origin)}" if enum.origin else f"{members}"


def _lists_members(expression: Expr, name: str) -> bool:
    """Whether it uses the enum other than by `Scope.TRAIN`, `Scope(x)`, `Scope[x]` or alone."""
    for node in ast.walk(expression.tree) if name in expression.names else ():
        picks = isinstance(node, ast.Attribute | ast.Subscript) and node.value
        picks = node.func if isinstance(node, ast.Call) else picks
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.Name) and child.id == name and child is not picks:
                return True
    return expression.code == name and expression.location.pointer[-1:] != ("x-converter",)


def _reachable(module: Module) -> list[Expr]:
    """The expressions that parsing, or a call of a public function, may run."""
    found: list[Expr | None] = []
    for command in (path[-1] for path in module.walk()):
        found += [e for step in s.walk(command.steps) for e in step.expressions]
        for argument in command.arguments:
            words = (
                (argument.value_reader, *argument.value_reader.parts)
                if argument.value_reader
                else ()
            )
            found += [word.converter for word in words]
            found += [argument.default_expr, argument.choices_expr, *command.conditions(argument)]
    functions = {function.name: function for function in module.functions}
    pending = [name for name in functions if not name.startswith("_")]
    pending += [name for expression in found if expression for name in expression.names]
    while pending:
        if function := functions.pop(pending.pop(), None):
            inside = [e for step in s.walk(function.steps) for e in step.expressions]
            inside += [p.default for p in function.parameters if p.default]
            found += inside
            pending += [name for expression in inside for name in expression.names]
    return [expression for expression in found if expression]


MODULE_RULES = (function_changed, enum_changed, import_changed)
RULES = (step_changed,)
