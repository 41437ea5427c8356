"""Between nested values, as a config file holds them, and the flat ones that rules speak of."""

from collections.abc import Iterator, Mapping

from argsmith.model import values as v
from argsmith.model.arguments import Argument, Guard
from argsmith.model.commands import Command
from argsmith.model.values import Json, ValueSchema


class UnknownKey(Exception):
    """An object has a key that its command or section does not."""

    def __init__(self, keys: tuple[str, ...]) -> None:
        super().__init__(keys)
        self.keys = keys  # as written, from the outermost object
        self.name = ".".join(keys)


def flattened(command: Command, values: Mapping[str, Json]) -> dict[str, Json]:
    """Return nested values by dotted name. Those of a subcommand stay in an object of their own.

    A section is in the result only if it is off or empty. The unknown keys that it keeps are not.
    """
    return _flattened(command, values, ())


def _flattened(
    command: Command, values: Mapping[str, Json], above: tuple[str, ...]
) -> dict[str, Json]:
    found: dict[str, Json] = {}
    for keys, name, value in _leaves(command, values, above, ""):
        member = command.members.get(name)
        holder_name, holder = _longest_holder(command, name)
        rest = name.removeprefix(f"{holder_name}.")
        if isinstance(member, Command) and isinstance(value, dict):
            found[name] = found.get(name, {}) | _flattened(member, value, keys)
        elif isinstance(member, Command) or (member is not None and member.stores):
            found[name] = value
        elif member is None and isinstance(holder, Command):
            inner = _flattened(holder, {rest: value}, above)
            found[holder_name] = found.get(holder_name, {}) | inner
        elif member is None and isinstance(holder, Argument) and holder.map:
            found[holder_name] = (found.get(holder_name) or {}) | {rest: value}
        elif member is not None or not _keeps_unknown_keys(holder or command):
            raise UnknownKey(keys)
    return found


def _leaves(
    command: Command, values: Mapping[str, Json], above: tuple[str, ...], prefix: str
) -> Iterator[tuple[tuple[str, ...], str, Json]]:
    """Yield the keys as written, the dotted name and the value of all that is no full section."""
    for key, value in values.items():
        name, keys = prefix + key, (*above, key)
        member = command.members.get(name)
        section = member.section if isinstance(member, Argument) else None
        if section and isinstance(value, dict) and value:
            yield from _leaves(command, value, keys, f"{name}.")
        elif section and section.selector and isinstance(value, str):
            yield keys, section.selector, value
        else:
            yield keys, name, value


def _longest_holder(command: Command, name: str) -> tuple[str, Argument | Command | None]:
    """Return the innermost section, map or subcommand that a dotted name starts with."""
    while "." in name:
        name = name.rpartition(".")[0]
        member = command.members.get(name)
        if isinstance(member, Command) or (member and (member.section or member.map)):
            return name, member
    return "", None


def _keeps_unknown_keys(holder: Argument | Command) -> bool:
    if isinstance(holder, Command):
        return holder.is_open
    return holder.section is not None and holder.section.is_open


def nested(command: Command, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return flat values as a config file would hold them."""
    tree: dict[str, Json] = {}
    for name, value in given.items():
        member = command.members.get(name)
        path = member.path if isinstance(member, Argument) else (name,)
        holder = tree
        for key in path[:-1]:
            holder[key] = dict(holder.get(key) or {})
            holder = holder[key]
        if isinstance(member, Command) and isinstance(value, dict):
            value = nested(member, value)
        if not (value == {} and path[-1] in holder):
            holder[path[-1]] = value
    return tree


def with_implied(command: Command, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return flat values with what else counts as given: sections that are on, and selectors."""
    values = dict(given)
    paths = [each.path for name in given for each in command.namesakes.get(name, ())]
    touched = {path[:end] for path in paths for end in range(1, len(path))}
    for argument in command.arguments:
        if not argument.section or not is_present(argument, values):
            continue
        if argument.path in touched or argument.is_on_by_default:
            values.setdefault(argument.name, {})
        if values.get(argument.name) is not None:
            for member in command.inside(argument):
                if member.name == argument.section.selector and member.default:
                    values.setdefault(member.name, member.default.value)
    for subcommand in command.subcommands:
        if isinstance(values.get(subcommand.name), dict):
            values[subcommand.name] = with_implied(subcommand, values[subcommand.name])
    return values


def is_present(argument: Argument, values: Mapping[str, Json]) -> bool:
    """Return whether the argument exists, given these flat values and all that they imply."""
    return all(_holds(guard, values) for guard in argument.guards)


def _holds(guard: Guard, values: Mapping[str, Json]) -> bool:
    if guard.selector is None:
        return values.get(guard.section) is not None
    return guard.selector in values and v.same(values[guard.selector], guard.variant)


def present_arguments(command: Command, given: Mapping[str, Json]) -> list[Argument]:
    """Return the arguments that exist where these flat values are given. No two share a name."""
    values = with_implied(command, given)
    return [argument for argument in command.arguments if is_present(argument, values)]


def candidates(command: Command, name: str, given: Mapping[str, Json]) -> list[Argument]:
    """Return the arguments of a name, but for those in another variant than one that is given."""
    found = []
    for argument in command.namesakes.get(name, ()):
        picked = [guard for guard in argument.variants if guard.selector in given]
        if all(_holds(guard, given) for guard in picked):
            found.append(argument)
    return found


def enabling(argument: Argument) -> dict[str, Json]:
    """Return the flat values which, if given, make the argument exist."""
    values: dict[str, Json] = {}
    for guard in argument.guards:
        if guard.selector:
            values.pop(guard.section, None)
            values[guard.selector] = guard.variant
        else:
            values[guard.section] = {}
    return values


def guard_test(guards: tuple[Guard, ...]) -> ValueSchema:
    """Return what holds of the flat values exactly where all the guards do."""
    constraints: list[v.Constraint] = []
    for guard in guards:
        if guard.selector:
            name, wanted = guard.selector, ValueSchema((v.Choices((guard.variant,)),))
        elif guard is guards[-1]:  # else what is inside it says as much
            name, wanted = guard.section, ValueSchema((v.Types(("object",)),))
        else:
            continue
        constraints += [v.HasKey(name), v.Member(name, wanted)]
    return ValueSchema(tuple(constraints))
