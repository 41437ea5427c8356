"""Which attributes are sections, so that `args.optimizer.lr` is known to be one attribute."""

from collections.abc import Iterable, Mapping, Sequence

from argsmith.model.commands import Command

# The attribute of each section, and those of all the arguments inside it at any depth.
Sections = Mapping[str, Sequence[str]]


def sections_of(commands: Iterable[Command]) -> Sections:
    """Return the sections of these commands, in any variant."""
    found: dict[str, dict[str, None]] = {}
    for command in commands:
        for argument in command.arguments:
            if argument.section:
                found.setdefault(argument.dest, {})
            for holder in holders(argument.dest):
                if holder in found:
                    found[holder][argument.dest] = None
    return {section: list(members) for section, members in found.items()}


def visible_commands(path: Sequence[Command]) -> list[Command]:
    """Return the commands whose attributes the steps of the last one may read."""
    return [*path[:-1], *(below[-1] for below in path[-1].walk())]


def holders(attribute: str) -> list[str]:
    """Return the attributes on the way to a dotted one: `a` and `a.b` for `a.b.c`."""
    parts = attribute.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts))]
