"""Rules about steps, and the functions, enums and imports that expressions use."""

import ast
import difflib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, zip_longest

from argsmith.analysis.effects import expressions_in
from argsmith.diff import doubts
from argsmith.diff.change import Change, Side, code, listing
from argsmith.diff.module_code import names_in
from argsmith.diff.pairing import CommandPair, ModulePair, place
from argsmith.diff.renaming import comparable_step, moved_attributes
from argsmith.diff.verdict import Verdict, breaks_if, may_break_if
from argsmith.model import steps as s
from argsmith.model.commands import Enum, HostImport, Module
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function, Step


@dataclass(frozen=True)
class _StepOwner:
    """A command or a function, whose steps are compared."""

    element: str
    moved: Mapping[str, str]  # the attributes that `x-formerly` has moved
    catches_errors: bool  # a `try` step may catch a usage error, and go on with its wording


def step_changed(pair: CommandPair) -> Iterator[Change]:
    """Report each of a command's steps that is new, gone or different."""
    old_place, new_place = place(pair.old, "x-steps"), place(pair.new, "x-steps")
    element = pair.element("steps")
    moved = moved_attributes([pair])
    olds, news = pair.old.steps, pair.new.steps
    if _lists_swapped(olds, news, moved):
        message = "its own steps and those of its fragments run in another order"
        before = Side(listing(map(_head, olds)), old_place)
        after = Side(listing(map(_head, news)), new_place)
        yield Change(Verdict.MAY_BREAK, element, message, before, after)
    else:
        owner = _StepOwner(element, moved, pair.modules.new_code.catches_errors)
        yield from _step_changes(owner, olds, news, old_place, new_place)


def function_changed(modules: ModulePair) -> Iterator[Change]:
    """Report changes to `x-functions`. Callers may import any whose name has no leading `_`."""
    old, new = modules.old, modules.new
    olds = {function.name: function for function in old.functions}
    news = {function.name: function for function in new.functions}
    moved = moved_attributes(modules.commands)
    for name in olds | news:
        element = f"function {name}"
        public = not name.startswith("_")
        before, after = _function_side(olds.get(name), old), _function_side(news.get(name), new)
        if name not in olds:
            change = Change(Verdict.SAFE, element, "it is new", before, after)
            change = change.unless(doubts.about_name(modules, name))
            yield change.unless(_doubt_about_defaults(modules, None, news[name]))
        elif name not in news:
            # Whatever called a private function has changed too, and is reported for itself.
            change = Change(breaks_if(public), element, "it was removed", before, after)
            is_unhidden = name in modules.new_code.names
            yield change.unless(f"an expression still uses `{name}`" if is_unhidden else None)
        else:
            owner = _StepOwner(element, moved, modules.new_code.catches_errors)
            is_used = public or name in modules.old_code.names
            for change in _function_changes(owner, olds[name], news[name]):
                kept = change if is_used else replace(change, verdict=Verdict.SAFE)
                yield kept.unless(_doubt_about_defaults(modules, olds[name], news[name]))


def enum_changed(modules: ModulePair) -> Iterator[Change]:
    """Report changes to `x-enums`. More members are safe, unless an expression can tell."""
    old, new = modules.old, modules.new
    olds = {enum.name: enum for enum in old.enums}
    news = {enum.name: enum for enum in new.enums}
    for name in olds | news:
        before = Side(_members(olds.get(name)), place(old.command, "x-enums").child(name))
        after = Side(_members(news.get(name)), place(new.command, "x-enums").child(name))
        if before.text == after.text:
            continue
        doubt = None
        if name not in olds:
            verdict, message = Verdict.SAFE, "it is new"
            doubt = doubts.about_name(modules, name)
            if news[name].origin:
                doubt = "it imports a module of the host, which may fail"
        elif name not in news:
            verdict, message = Verdict.BREAKING, "it was removed"
        elif not _only_grew(olds[name], news[name]):
            verdict, message = Verdict.BREAKING, "it changed"
        else:
            verdict, message = Verdict.SAFE, "it has more members"
            if any(_lists_members(each, name) for each in modules.new_code.expressions):
                doubt = "an expression goes through all of them"
            elif modules.new_code.catches_errors:
                doubt = "a `try` step may count on the error for a value that is no member"
        yield Change(verdict, f"enum {name}", message, before, after).unless(doubt)


def import_changed(modules: ModulePair) -> Iterator[Change]:
    """Report changes to `x-imports`, which may break if the new schema uses the name."""
    old, new = modules.old, modules.new
    olds = {each.name: each for each in old.imports}
    news = {each.name: each for each in new.imports}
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
        verdict = may_break_if(name in modules.new_code.names)
        yield Change(verdict, f"import {name}", message, before, after)


def _step_changes(
    owner: _StepOwner,
    olds: Sequence[Step],
    news: Sequence[Step],
    old_place: Location,  # stands for a step that is missing
    new_place: Location,
) -> Iterator[Change]:
    element, moved = owner.element, owner.moved
    for old, new in _differing_steps(olds, news, moved):
        before = Side(_head(old), old.location) if old else Side(None, old_place)
        after = Side(_head(new), new.location) if new else Side(None, new_place)
        if old is None:
            yield Change(Verdict.MAY_BREAK, element, "a step was added", before, after)
        elif new is None:
            yield Change(Verdict.MAY_BREAK, element, "a step was removed", before, after)
        elif old.blocks and _head(comparable_step(old, moved)) == _head(comparable_step(new, {})):
            for old_block, new_block in zip(old.blocks, new.blocks, strict=True):
                yield from _step_changes(owner, old_block, new_block, old.location, new.location)
        elif _without_message(old, moved) == _without_message(new, {}):
            change = Change(Verdict.SAFE, element, "the wording of an error changed", before, after)
            yield change.unless("a `try` step may catch it" if owner.catches_errors else None)
        else:
            yield Change(Verdict.MAY_BREAK, element, "a step changed", before, after)


def _differing_steps(
    olds: Sequence[Step], news: Sequence[Step], moved: Mapping[str, str]
) -> Iterator[tuple[Step | None, Step | None]]:
    before = [comparable_step(step, moved) for step in olds]
    after = [comparable_step(step, {}) for step in news]
    # The matcher takes quadratic time over steps that repeat, so it gets only the middle.
    start = _common_length(before, after)
    end = _common_length(before[start:][::-1], after[start:][::-1])
    old_middle, new_middle = slice(start, len(olds) - end), slice(start, len(news) - end)
    olds, news = olds[old_middle], news[new_middle]
    matcher = difflib.SequenceMatcher(None, before[old_middle], after[new_middle], autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            yield from zip_longest(olds[old_start:old_end], news[new_start:new_end])


def _common_length(olds: Sequence[Step], news: Sequence[Step]) -> int:
    """Return how many steps both lists start with."""
    for index, (old, new) in enumerate(zip(olds, news, strict=False)):
        if old != new:
            return index
    return min(len(olds), len(news))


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


def _function_changes(owner: _StepOwner, old: Function, new: Function) -> Iterator[Change]:
    before, after = Side(_signature(old), old.location), Side(_signature(new), new.location)
    if before.text != after.text:
        verdict = breaks_if(not _takes_old_calls(old, new))
        change = Change(verdict, owner.element, "its signature changed", before, after)
        added = {parameter.name for parameter in new.parameters[len(old.parameters) :]}
        hides_a_name = not added.isdisjoint(names_in(expressions_in(old.steps)))
        yield change.unless("its steps already used the new name" if hides_a_name else None)
    yield from _step_changes(owner, old.steps, new.steps, old.location, new.location)


def _doubt_about_defaults(modules: ModulePair, old: Function | None, new: Function) -> str | None:
    """Return why the new default of a parameter may fail when the module is imported."""
    known = [parameter.default for parameter in old.parameters] if old else []
    for parameter in new.parameters:
        default = parameter.default
        if default and default not in known and not modules.new_code.startup.kind_of(default):
            return doubts.about_expression(default)
    return None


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


MODULE_RULES = (function_changed, enum_changed, import_changed)
RULES = (step_changed,)
