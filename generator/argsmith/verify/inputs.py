"""The arguments that either side takes, each with the words worth trying on it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from argsmith.analysis.spelling import spell_value
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import ValueReader
from argsmith.model.values import Json
from argsmith.verify.hints import Code, around

# By the name of argparse's `type`. The first word of each should be accepted.
_USUAL = {
    "int": ["7", "-1", "2.5"],
    "float": ["0.375", "3", "-1e-3", "word"],
    "str": ["Word", " 1,2 ", ""],
}
_FOR_CONVERTERS = [
    *("1", "0", "7", "-1", "0.5", "Word", "", "yes", "no", "True", "false", "on", "OFF", "t", "n"),
    *("None", "3,4,5", "0.5,0.25", "1,2,3,4", " 1, 2 ", "1,,2", "a=1", "{}", "[1, 2]"),
]
_FOR_CONDITIONS = {"int": ["0", "1", "2", "1000"], "float": ["0", "1", "nan"]}
VARIABLE_WORDS = ["2", "0", "1", "", "word"]


@dataclass(frozen=True)
class Use:
    """One appearance of an argument on a command line, or one value of a variable."""

    dest: str
    words: tuple[str, ...]
    place: tuple[int, int] = (0, 0)  # subcommand depth, then order within it
    variable: bool = False


@dataclass
class Input:
    dest: str
    flags: tuple[str, ...] = ()  # none: a positional or a variable
    nargs: int | str | None = None
    kind: str = "str"  # the name of its `type`
    required: bool = False
    variable: bool = False
    place: tuple[int, int] = (0, 0)
    words: dict[str, None] = field(default_factory=dict)  # in the order in which to try them
    lists: list[tuple[str, ...]] = field(default_factory=list)  # several words at once
    converters: tuple[str, ...] = ()  # which code reads its words on each side, if any does
    rivals: tuple[str, ...] = ()  # the others of its exclusive group

    def add(self, words: Iterable[str]) -> None:
        self.words |= dict.fromkeys(word for word in words if "\0" not in word)

    def add_for_conditions(self, words: Iterable[str]) -> None:
        """Those of the words that its type can read, and values that conditions often turn on."""
        read = {"int": int, "float": float}.get(self.kind, str)
        for word in (*words, *_FOR_CONDITIONS.get(self.kind, ())):
            try:
                read(word)
            except ValueError:
                continue
            self.add([word])

    def use(self, words: Sequence[str], flag: str | None = None) -> Use:
        flag = flag or next(iter(self.flags), None)
        if flag and len(words) == 1 and words[0].startswith("-"):
            return Use(self.dest, (f"{flag}={words[0]}",), self.place)
        return Use(self.dest, (*filter(None, [flag]), *words), self.place, self.variable)

    def fill(self, word: str) -> list[str]:
        return [word] * (self.nargs if isinstance(self.nargs, int) else 1)

    def uses(self) -> list[Use]:
        """Each value, in the right number of words."""
        if self.nargs == 0:
            return [self.use([], flag) for flag in self.flags]
        bare: list[list[str]] = [[]] if self.flags and self.nargs in ("?", "*") else []
        return list(map(self.use, [*map(self.fill, self.words), *self.lists, *bare]))


@dataclass
class Route:
    """The arguments on the way to one subcommand."""

    names: tuple[Use, ...]  # the subcommands' own
    inputs: list[Input]
    rules: list[tuple[str, ...]]  # the attributes in each of the schema's rules
    examples: list[list[Use]]


def routes(parsers: Sequence[Json], command: Command | None, code: Code) -> Iterator[Route]:
    """Merge the observers' descriptions of both sides' parsers with the schema."""
    yield from _routes(parsers, command, code, Route((), [], [], []))


def _routes(
    parsers: Sequence[Json], command: Command | None, code: Code, above: Route
) -> Iterator[Route]:
    depth = len(above.names)
    inputs: dict[object, Input] = {}
    for parser in parsers:
        positions = iter(range(len(parser["arguments"])))
        for item in parser["arguments"]:
            order = 1000 if item["flags"] else next(positions)
            key = tuple(item["flags"]) or order
            if item["nargs"] == "...":
                order = 1500
            fresh = Input(item["dest"], tuple(item["flags"]), item["nargs"], item["type"])
            fresh.place = depth, order
            _learn(inputs.setdefault(key, fresh), item, code)
    here = Route(above.names, [*above.inputs, *inputs.values()], [*above.rules], [])
    if command:
        _learn_schema(here, list(inputs.values()), command)
    yield here
    for name in dict.fromkeys(name for parser in parsers for name in parser["commands"]):
        inner = [parser["commands"][name] for parser in parsers if name in parser["commands"]]
        known = (
            c for c in (command.subcommands if command else ()) if name in (c.name, *c.aliases)
        )
        names = (*above.names, Use("", (name,), (depth, 2000)))
        yield from _routes(
            inner, next(known, None), code, Route(names, here.inputs, here.rules, [])
        )


def _learn(target: Input, item: Json, code: Code) -> None:
    target.required |= item["required"]
    target.rivals += tuple(dest for dest in item["exclusive"] if dest != target.dest)
    if item["nargs"] == 0:
        return
    choices, default = item["choices"], item["default"]
    target.add(sorted(choices, key=default.__contains__))
    target.add(choice.swapcase() for choice in choices[:1])
    usual = _USUAL.get(item["type"]) if not item["custom"] else None
    target.add((usual or _FOR_CONVERTERS)[: 1 if choices else None])
    if usual is None:
        target.converters += (f"{item['type']} {item['converter']} {item['custom']} {choices}",)
        target.add([",".join(default)] if default else [])
        target.add(code.converter_words(*item["converter"]) if item["converter"] else ())
    if item["nargs"] not in (None, "?"):
        first, *others = target.words
        target.lists += [(first, *others[:1]), (first,) * 3, tuple(default) or (first,) * 4]


def _learn_schema(route: Route, inputs: list[Input], command: Command) -> None:
    by_name = {i.flags[0] if i.flags else i.dest: i for i in inputs}
    matched = {a.name: by_name[k] for a in command.arguments if (k := _key(a)) in by_name}
    for argument in command.arguments:
        if (target := matched.get(argument.name)) and argument.value_reader:
            spelled = [spell_value(argument, example) for example in argument.examples]
            target.lists += [tuple(words) for words in spelled if words]
            target.add(_words_of(argument.value_reader))
            if argument.takes_many:
                first = next(iter(target.words), "1")
                target.lists += [(first,) * size for size in _sizes(argument.schema, "array")]
    route.rules += [
        tuple(matched[name].dest for name in rule.names if name in matched)
        for rule in command.rules
    ]
    for example in command.examples:
        given = [(command.members[name], value) for name, value in example.items()]
        route.examples.append(
            [
                matched[argument.name].use(spell_value(argument, value) or [])
                for argument, value in given
                if isinstance(argument, Argument) and argument.name in matched
            ]
        )


def _key(argument: Argument) -> str:
    return argument.flags[0] if argument.flags else argument.dest


def _words_of(word: ValueReader) -> Iterator[str]:
    """Words on both sides of each of the schema's limits."""
    for text in word.named_words:
        yield from (text, text.upper())
    for choice in word.schema.choices or ():
        yield choice if isinstance(choice, str) else json.dumps(choice)
    for bound in word.schema.all(v.Bound):
        yield from (*around(bound.limit), *around(float(bound.limit))[1:])
    for step in word.schema.all(v.MultipleOf):
        yield from around(step.factor * 2)
    yield from ("w" * size for size in _sizes(word.schema, "string"))
    if word.separator is not None:
        items = [*(text for part in word.parts for text in _words_of(part)), "3", "0.5"]
        for size in (3, *_sizes(word.schema, "array")):
            yield from (word.separator.join([item] * size) for item in items)


def _sizes(value: v.ValueSchema, of: str) -> list[int]:
    limits = [size.limit for size in value.all(v.Size) if size.of == of and size.limit < 1000]
    return [limit + step for limit in limits for step in (0, -1, 1) if limit + step >= 0]
