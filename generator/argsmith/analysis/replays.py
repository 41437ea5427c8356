"""Which defaults a printed config leaves out, because there they would count as given."""

import ast
from collections.abc import Sequence

from argsmith.analysis.validation import accepts
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Rule
from argsmith.model.steps import Defaults, walk
from argsmith.model.values import Json, ValueSchema


def unsaved_defaults(path: Sequence[Command]) -> list[Argument]:
    """Return the arguments of the last command whose default does harm in a config file."""
    command = path[-1]
    late = _late_default_keys([*path, *(way[-1] for way in command.walk())])
    selectors = {each.section.selector for each in command.arguments if each.section}
    rules: dict[str, list[Rule]] = {}
    for rule in command.rules if command.options.gives_way else ():
        for name in rule.names:
            rules.setdefault(name, []).append(rule)
    unsaved = []
    for argument in command.arguments:
        if argument.name in selectors or argument.is_on_by_default:  # it counts as given anyway
            continue
        group = command.group_of(argument)
        may_be_in_the_way = (
            None in late
            or (group is not None and group.exclusive)
            or _may_break_a_rule(argument, rules.get(argument.name, []))
        )
        # A computed default is worth more than that risk: it may never come again.
        is_in_the_way = may_be_in_the_way and not argument.default_expr
        if (
            argument.deprecated
            or argument.dest in late
            or is_in_the_way
            or _null_means_the_bare_flag(argument)
            or _is_a_full_map(argument)
        ):
            unsaved.append(argument)
    return unsaved


def _null_means_the_bare_flag(argument: Argument) -> bool:
    """Return whether its default of None would be read as its flag with no word."""
    if not argument.may_stand_alone or argument.schema.is_nullable:
        return False
    return argument.const is None and not argument.states_default


def _is_a_full_map(argument: Argument) -> bool:
    """Return whether a key given on top would join its default's keys, and not replace them."""
    has_keys = argument.default_expr or (argument.default and argument.default.value)
    return bool(argument.map and has_keys)


def _late_default_keys(commands: list[Command]) -> set[object]:
    """Return the attributes that `defaults` steps set; None among them stands for any."""
    keys: set[object] = set()
    sections = {each.dest for command in commands for each in command.arguments if each.section}
    for command in commands:
        for step in walk(command.steps):
            if isinstance(step, Defaults):
                tree = step.values.tree
                for key in tree.keys if isinstance(tree, ast.Dict) else [None]:
                    name = key.value if isinstance(key, ast.Constant) else None
                    keys.add(None if name in sections else name)
    return keys


def _may_break_a_rule(argument: Argument, rules: list[Rule]) -> bool:
    """Return whether, with its default given, some override is refused that a run would take."""
    default = argument.default.value if argument.default else None
    for rule in rules:
        gives_way = rule.giving_way == (argument.name,)
        if not gives_way and _may_turn(rule.schema, argument.name, default, to=False):
            return True
    return False


def _may_turn(schema: ValueSchema, name: str, value: Json, *, to: bool) -> bool:
    """Return whether adding this key to some object may change the schema's verdict to `to`."""
    refuses_it = any(m.name == name and not accepts(m.schema, value) for m in schema.all(v.Member))
    needs_it = any(key.name == name for key in schema.all(v.HasKey))
    if refuses_it if to else needs_it:  # it fails with the key, or it fails without
        return False
    return any(_constraint_may_turn(each, name, value, to=to) for each in schema.constraints)


def _constraint_may_turn(constraint: v.Constraint, name: str, value: Json, *, to: bool) -> bool:
    def turns(schema: ValueSchema, verdict: bool) -> bool:
        return _may_turn(schema, name, value, to=verdict)

    match constraint:
        case v.HasKey(key):
            return key == name and to
        case v.Member(key, schema):
            return key == name and not to and not accepts(schema, value)
        case v.Dependent(key, then):
            return (key == name and not to) or turns(then, to)
        case v.Not(inner):
            return turns(inner, not to)
        case v.AnyOf(options):
            return any(turns(option, to) for option in options)
        case v.OneOf(options):
            return any(turns(option, True) or turns(option, False) for option in options)
        case v.Conditional(test, then, otherwise):
            # A branch that says nothing always holds.
            gained, lost = (otherwise, then) if to else (then, otherwise)
            switches = (bool(gained.constraints) and turns(test, True)) or (
                bool(lost.constraints) and turns(test, False)
            )
            return switches or turns(then, to) or turns(otherwise, to)
    return False
