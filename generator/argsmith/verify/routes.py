"""Merge the observers' descriptions of both sides' parsers with the schema, into inputs to try."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from argsmith.analysis import samples
from argsmith.analysis.spelling import spell_value
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json
from argsmith.verify.converters import ConverterCode
from argsmith.verify.goals import Place
from argsmith.verify.inputs import FLAGS, REMAINDER, SUBCOMMAND, Input, Position, Use
from argsmith.verify.side_by_side import Observations

_ALIKE = ("dest", "nargs", "required", "const", "choices", "exclusive")  # on both sides
_READING = ("action", "nargs", "const", "type", "type_number", "converter", "choices")


@dataclass
class Route:
    """The way to one subcommand, and all that can be given along it."""

    names: tuple[Use, ...] = ()  # of the subcommands
    inputs: list[Input] = field(default_factory=list)
    rules: list[tuple[str, ...]] = field(default_factory=list)  # the attributes in each
    examples: list[list[Use]] = field(default_factory=list)  # of the last command
    file_prefixes: str = ""  # with which a word names a file of further words
    place: Place | None = None  # where the script declares the subcommand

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

    def __init__(self, command: Command, code: ConverterCode) -> None:
        self._command, self._code = command, code

    def routes(self, seen: Observations) -> Iterator[Route]:
        """Yield the route to the command, and to each subcommand that either side has."""
        return self._routes(seen.script.parsers, seen.module.parsers, self._command, Route())

    def _routes(
        self, script: Sequence[Json], module: Sequence[Json], command: Command | None, route: Route
    ) -> Iterator[Route]:
        inputs = self._inputs(script, module, route.depth)
        route.inputs += inputs
        route.file_prefixes = "".join(parser["file_prefixes"] for parser in (*script, *module))
        if command:
            self._learn_command(route, inputs, command)
        yield route
        for name in dict.fromkeys(n for parser in (*script, *module) for n in parser["commands"]):
            holders = [parser for parser in script if name in parser["commands"]]
            of_script = [parser["commands"][name] for parser in holders]
            of_module = [each["commands"][name] for each in module if name in each["commands"]]
            below = route.into(name)
            below.place = _place(holders[0]["commands_place"]) if holders else None
            subcommand = _subcommand(command, name) if command else None
            yield from self._routes(of_script, of_module, subcommand, below)

    def _inputs(self, script: Sequence[Json], module: Sequence[Json], depth: int) -> list[Input]:
        """Return one input for each set of flags, and for each place of a positional."""
        of_script, of_module = _actions(script), _actions(module)
        inputs = []
        for key in of_script | of_module:
            ours, theirs = of_script.get(key, []), of_module.get(key, [])
            first = (ours + theirs)[0]
            order = key if isinstance(key, int) else FLAGS
            position = Position(depth, REMAINDER if first["nargs"] == "..." else order)
            flags = tuple(first["flags"])
            new = Input(first["dest"], flags, first["nargs"], first["type"], position=position)
            for action in ours + theirs:
                self._learn_action(new, action)
            new.place = _place(ours[0]["place"]) if ours else None
            new.is_suspect = _facts(ours[-1:], _ALIKE) != _facts(theirs[-1:], _ALIKE)
            replaced = [side[-1]["replaced_default"] for side in (ours, theirs) if side]
            new.hides_other_default = None not in replaced and replaced[0] != replaced[-1]
            dests = {action["dest"] for action in ours + theirs}
            is_unique = len(dests) > 1 or not flags or any(action["custom"] for action in ours)
            new.kind = (repr(key) if is_unique else "", _facts(ours + theirs, _READING))
            new.form = new.kind[0] + _facts(ours + theirs, ("action", "nargs"))
            inputs.append(new)
        return inputs

    def _learn_action(self, target: Input, action: Json) -> None:
        target.required |= action["required"]
        target.exits |= action["action"] in ("_HelpAction", "_VersionAction")
        target.rivals += tuple(dest for dest in action["exclusive"] if dest != target.dest)
        if action["nargs"] == 0:
            return
        choices, default = action["choices"], action["default"]
        converts = action["custom"] or action["type"] not in samples.WORDS_BY_TYPE
        usual = samples.WORDS_FOR_CONVERTERS if converts else samples.WORDS_BY_TYPE[action["type"]]
        if choices:
            target.choices = tuple(dict.fromkeys([*target.choices, *choices]))
            default_last = sorted(choices, key=lambda choice: choice in default)
            target.add([*default_last, *action["names"], choices[0].swapcase(), usual[0]])
        else:
            target.add(usual)
            target.add(samples.WORDS_FOR_CONDITIONS["str"] if converts else ())
        if converts and default:
            target.add([",".join(default)])
        if action["converter"]:
            target.add(self._code.script_words(*action["converter"]))
        if action["nargs"] not in (None, "?"):
            words = target.words
            size = action["nargs"] if isinstance(action["nargs"], int) else 2
            varied = [words[0], *_others(target), *words[1:]] * size
            target.lists += [tuple(varied[:size]), (words[0],) * 3]
            target.lists.append(tuple(default) or (words[0],) * 4)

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
                member = command.members.get(name)
                if isinstance(member, Argument) and name in targets:
                    uses.append(targets[name].use(spell_value(member, value) or []))
            route.examples.append(uses)

    def _learn_argument(self, target: Input, argument: Argument, command: Command) -> None:
        target.kind += (repr(argument.reader), repr(argument.schema))
        if argument.value_reader is None:
            return
        for example in argument.examples:
            if words := spell_value(argument, example):
                target.lists.append(tuple(words))
        target.add(self._code.schema_words(argument))
        target.add(samples.reader_words(argument.value_reader))
        tests = samples.tests_of(argument.name, *(rule.schema for rule in command.rules))
        target.add(samples.schema_words(samples.flattened(*tests)))
        if argument.takes_many:
            first = next(iter(target.words), "1")
            sizes = samples.sizes_around(samples.flattened(argument.schema, *tests), "array")
            target.lists += [(first,) * size for size in sizes]


def _actions(parsers: Sequence[Json]) -> dict[tuple[str, ...] | int, list[Json]]:
    """Return the actions of one side by their flags, or by their place among the positionals."""
    found: dict[tuple[str, ...] | int, list[Json]] = {}
    for parser in parsers:
        positions = itertools.count()
        for action in parser["arguments"]:
            found.setdefault(tuple(action["flags"]) or next(positions), []).append(action)
    return found


def _facts(actions: Sequence[Json], keys: Sequence[str]) -> str:
    return repr([[action[key] for key in keys] for action in actions])


def _others(target: Input) -> Sequence[str]:
    """Return further words of its type, so that the items of a list can be told apart."""
    if target.choices:
        return ()
    return {"int": ("3", "12"), "float": ("0.625", "2")}.get(target.type_name, ())


def _place(where: Json) -> Place | None:
    return Place(where[0], where[1], where[1]) if where else None


def _key(argument: Argument | Input) -> str:
    return argument.flags[0] if argument.flags else argument.dest


def _subcommand(command: Command, name: str) -> Command | None:
    return next((each for each in command.subcommands if name in (each.name, *each.aliases)), None)
