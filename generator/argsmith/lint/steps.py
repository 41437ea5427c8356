"""Rules about steps."""

from collections.abc import Iterator

from argsmith.analysis.wording import join
from argsmith.lint.rule import Finding, Scope, rule
from argsmith.model.commands import Command
from argsmith.model.source import Location


@rule("""
      "properties": {"resume": {"type": "string"}, "epoch": {"type": "integer", "default": 0}},
      "x-steps": [
    -   {"set": "args.epoch", "to": "0"}
    +   {"set": "args.epoch", "to": "0", "when": "args.resume is None"}
      ]
""")
def overwritten_value(scope: Scope) -> Iterator[Finding]:
    """The steps replace or unset the value on every path before anything reads it, so the flag is
    accepted and has no effect. The check follows calls, early returns, loops, `try` and
    subcommands. Handing `args` to any other code counts as reading all of it, and a `deprecated`
    argument may be ignored on purpose.
    """
    effects = [scope.flow.summary(path) for path in _runs(scope.path)]
    writes: dict[str, dict[Location, None]] = {}
    for effect in effects:
        for name, location in effect.overwrites:
            writes.setdefault(name, {})[location] = None
    for argument in scope.command.arguments:
        if argument.dest not in writes or not argument.stores or argument.deprecated:
            continue
        if all(effect.loses(argument.dest) for effect in effects):
            places = [_place(place, argument.location) for place in writes[argument.dest]]
            yield Finding(
                f"`{argument.label}` has no effect: the steps overwrite `args.{argument.dest}` "
                "on every path before anything reads it",
                argument.location,
                f"put a `when` on the way to {join(places, 'or')}, or make the property `readOnly`",
                argument.nolint,
            )


def _runs(path: tuple[Command, ...]) -> list[tuple[Command, ...]]:
    """Each chain of commands that can run and goes through the last one of `path`."""
    chains = path[-1].walk(*path[:-1])
    return [c for c in chains if not (c[-1].subparsers and c[-1].subparsers.required)]


def _place(location: Location, seen_from: Location) -> str:
    return f"line {location.position[0]}" if location.source is seen_from.source else str(location)


RULES = (overwritten_value,)
