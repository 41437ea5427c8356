"""Values of a schema, as a report may show them."""

from collections.abc import Mapping

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.secrets import holds_a_secret
from argsmith.model.values import Json

SECRET = "(a secret)"


def shown_value(argument: Argument, value: Json) -> Json:
    """Return the value, or a mark in its place if it holds a secret."""
    return SECRET if holds_a_secret(value, argument.secrets) else value


def masked(command: Command, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return flat values with a mark in place of each that holds a secret."""
    values: dict[str, Json] = {}
    for name, value in given.items():
        member = command.members.get(name)
        if isinstance(member, Command):
            values[name] = masked(member, value)
        else:
            values[name] = SECRET if is_secret(command, name, value) else value
    return values


def without_secrets(command: Command, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return flat values, but for those that hold a secret."""
    values = {}
    for name, value in given.items():
        member = command.members.get(name)
        if isinstance(member, Command):
            values[name] = without_secrets(member, value)
        elif not is_secret(command, name, value):
            values[name] = value
    return values


def is_secret(command: Command, name: str, value: Json) -> bool:
    """Return whether the value holds a secret of this argument, in any variant."""
    return any(holds_a_secret(value, each.secrets) for each in command.namesakes.get(name, ()))
