"""Merge the observers' descriptions of both sides' parsers with the schema, into inputs to try."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from argsmith.analysis import samples
from argsmith.analysis.spelling import spell_value
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.steps import Function
from argsmith.model.values import Json
from argsmith.verify.hints import ScriptCode, converter_words
from argsmith.verify.inputs import FLAGS, REMAINDER, SUBCOMMAND, Input, Position, Use


@dataclass
class Route:
    """The way to one subcommand, and all that can be given along it."""

    names: tuple[Use, ...] = ()  # of the subcommands
    inputs: list[Input] = field(default_factory=list)
    rules: list[tuple[str, ...]] = field(default_factory=list)  # the attributes in each
    examples: list[list[Use]] = field(default_factory=list)  # of the last command

    @property
    def depth(self) -> int:
        """Return how many subcommands it names."""
        return len(self.names)

    def into(self, name: str) -> "Route":
        """Return the route that goes on to this subcommand."""
        names = (*self.names, Use("", (name,), Position(self.depth, SUBCOMMAND)))
        return Route(names, list(self.inputs), list(self.rules))


class RouteFinder:
    """Finds routes. The script's code and the schema's functions suggest words for converters."""

    def __init__(self, code: ScriptCode, functions: Sequence[Function]) -> None:
        self._code, self._functions = code, functions

    def routes(self, parsers: Sequence[Json], command: Command) -> Iterator[Route]:
        """Yield the route to the command, and to each subcommand that either side has."""
        return self._routes(parsers, command, Route())

    def _routes(
        self, parsers: Sequence[Json], command: Command | None, route: Route
    ) -> Iterator[Route]:
        inputs = self._inputs(parsers, route.depth)
        route.inputs += inputs
        if command:
            self._learn_command(route, inputs, command)
        yield route
        subparsers: dict[str, list[Json]] = {}
        for parser in parsers:
            for name, subparser in parser["commands"].items():
                subparsers.setdefault(name, []).append(subparser)
        for name, inner in subparsers.items():
            subcommand = _subcommand(command, name) if command else None
            yield from self._routes(inner, subcommand, route.into(name))

    def _inputs(self, parsers: Sequence[Json], depth: int) -> list[Input]:
        """Return one input for each set of flags, and for each place of a positional."""
        inputs: dict[object, Input] = {}
        for parser in parsers:
            positionals = 0
            for action in parser["arguments"]:
                flags = tuple(action["flags"])
                order = FLAGS if flags else positionals
                if not flags:
                    positionals += 1
                position = Position(depth, REMAINDER if action["nargs"] == "..." else order)
                new = Input(
                    action["dest"], flags, action["nargs"], action["type"], position=position
                )
                self._learn_action(inputs.setdefault(flags or order, new), action)
        return list(inputs.values())

    def _learn_action(self, target: Input, action: Json) -> None:
        target.required |= action["required"]
        target.rivals += tuple(dest for dest in action["exclusive"] if dest != target.dest)
        if action["nargs"] == 0:
            return
        choices, default = action["choices"], action["default"]
        converts = action["custom"] or action["type"] not in samples.WORDS_BY_TYPE
        usual = samples.WORDS_FOR_CONVERTERS if converts else samples.WORDS_BY_TYPE[action["type"]]
        if choices:
            default_last = sorted(choices, key=lambda choice: choice in default)
            target.add([*default_last, choices[0].swapcase(), usual[0]])
        else:
            target.add(usual)
        if converts:
            self._learn_converter(target, action)
        if action["nargs"] not in (None, "?"):
            first = target.words[0]
            target.lists += [tuple(target.words[:2]), (first,) * 3, tuple(default) or (first,) * 4]

    def _learn_converter(self, target: Input, action: Json) -> None:
        identity = [action[key] for key in ("type", "converter", "custom", "choices")]
        target.converters += (repr(identity),)
        if action["default"]:
            target.add([",".join(action["default"])])
        if action["converter"]:
            target.add(self._code.converter_words(*action["converter"]))

    def _learn_command(self, route: Route, inputs: list[Input], command: Command) -> None:
        by_key = {_key(each): each for each in inputs}
        arguments = [argument for argument in command.arguments if _key(argument) in by_key]
        targets = {argument.name: by_key[_key(argument)] for argument in arguments}
        for argument in arguments:
            self._learn_argument(targets[argument.name], argument, command)
        for rule in command.rules:
            route.rules.append(tuple(targets[name].dest for name in rule.names if name in targets))
        for example in command.examples:
            uses = []
            for name, value in example.items():
                member = command.members[name]
                if isinstance(member, Argument) and name in targets:
                    uses.append(targets[name].use(spell_value(member, value) or []))
            route.examples.append(uses)

    def _learn_argument(self, target: Input, argument: Argument, command: Command) -> None:
        if argument.value_reader is None:
            return
        for example in argument.examples:
            if words := spell_value(argument, example):
                target.lists.append(tuple(words))
        target.add(converter_words(argument, self._functions))
        target.add(samples.reader_words(argument.value_reader))
        tests = samples.tests_of(argument.name, *(rule.schema for rule in command.rules))
        target.add(samples.schema_words(samples.flattened(*tests)))
        if argument.takes_many:
            first = next(iter(target.words), "1")
            sizes = samples.sizes_around(samples.flattened(argument.schema, *tests), "array")
            target.lists += [(first,) * size for size in sizes]


def _key(argument: Argument | Input) -> str:
    return argument.flags[0] if argument.flags else argument.dest


def _subcommand(command: Command, name: str) -> Command | None:
    return next((each for each in command.subcommands if name in (each.name, *each.aliases)), None)
