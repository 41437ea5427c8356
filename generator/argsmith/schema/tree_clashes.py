"""Sections, variants and old names that cannot stand together."""

from collections.abc import Iterator

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.schema.errors import ErrorLog


def check_tree(errors: ErrorLog, command: Command) -> None:
    """Report each clash among the paths of one command."""
    for namesakes in command.namesakes.values():
        first, *others = namesakes
        for other in others:
            _check_namesake(errors, command, first, other)
    _check_section_attributes(errors, command)
    _check_old_names(errors, command)
    _check_subcommands(errors, command)


def _check_namesake(errors: ErrorLog, command: Command, first: Argument, other: Argument) -> None:
    name, place = other.name, other.location
    if first.path != other.path or not first.excludes(other):
        errors.add(f"two arguments are called `{name}`", place, "rename one")
    elif first.dest != other.dest:
        errors.add(f"`{name}` has another attribute in another variant", place, "rename one")
    elif _words_taken(first) != _words_taken(other):
        message = f"`{name}` takes another number of words in another variant"
        errors.add(message, place, "rename one, as a flag is read before the variant is known")
    for argument in first, other:
        group = command.group_of(argument)
        if argument.positional or (group and group.exclusive):
            message = f"several variants have `{name}`, so it needs a flag and no exclusive group"
            errors.add(message, argument.location, "use a `not` of `required` inside the variant")


def _words_taken(argument: Argument) -> object:
    if argument.read_only:
        return "none at all"
    return argument.nargs if argument.value_reader else 0


def _check_section_attributes(errors: ErrorLog, command: Command) -> None:
    """Refuse an argument that would store its value in the attribute of a section or a map."""
    holders = {each.dest: each for each in command.arguments if each.section or each.map}
    for argument in command.arguments:
        holder = holders.get(argument.dest)
        if holder and holder.path != argument.path and not holder.excludes(argument):
            message = f"`args.{argument.dest}` already holds the keys of `{holder.name}`"
            errors.add(message, argument.location, "give it an attribute of its own")


def _check_old_names(errors: ErrorLog, command: Command) -> None:
    owners: dict[str, str] = {}
    for argument in command.arguments:
        for old in argument.formerly:
            became_a_section = argument.name.startswith(f"{old.name}.") and not argument.section
            if old.name in command.members and not became_a_section:
                errors.add(f"`{old.name}` is still in use", old.location)
            elif owners.setdefault(old.name, argument.name) != argument.name:
                errors.add(f"`{old.name}` is now `{owners[old.name]}`", old.location)
    for removal in command.removals:
        old = removal.old
        if old.name in command.members:
            errors.add(f"`{old.name}` is still in use", old.location)
        elif old.name in owners:
            errors.add(f"`{old.name}` is now `{owners[old.name]}`", old.location)


def _check_subcommands(errors: ErrorLog, command: Command) -> None:
    """Refuse a subcommand's argument that shares an attribute with a section that can change."""
    above = {argument.dest: argument for argument in command.arguments}
    for argument in _arguments_below(command):
        other = above.get(argument.dest)
        if other is None or not (other.section or argument.section or other.map or argument.map):
            continue
        are_maps = other.map and argument.map
        if not are_maps and not (_is_plain_section(other) and _is_plain_section(argument)):
            message = f"a parent command already has `args.{argument.dest}`"
            hint = "declare an optional section, or one with variants, in only one of the two"
            errors.add(message, argument.location, hint)


def _arguments_below(command: Command) -> Iterator[Argument]:
    for subcommand in command.subcommands:
        for path in subcommand.walk():
            yield from path[-1].arguments


def _is_plain_section(argument: Argument) -> bool:
    section = argument.section
    return section is not None and section.selector is None and not argument.schema.is_nullable
