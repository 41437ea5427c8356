"""What only the schema offers. Docs and Tab show it, so the library has to take it too."""

from collections.abc import Iterator
from dataclasses import replace

from argsmith.analysis.spelling import plain_word
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.verify.typed.flags import Flag, Route
from argsmith.verify.typed.lines import Line, Runner

_NO_CHOICE = "no-such-choice"
_ANY_WORDS = ((), ("1",), ("true",), ("1", "1"))


def check_claims(runner: Runner, top: Command, base: Line, routes: list[Route]) -> None:
    """Raise a `Difference` for a flag, a choice or a type that only the schema has."""
    command = top
    for name in base.route.commands:
        command = next((each for each in command.subcommands if each.name == name), command)
    known = {_plain(name) for route in routes for flag in route.flags for name in flag.flags}
    for argument in command.arguments:
        if argument.section is None and argument.stores:
            _check_flags(runner, argument, base, known)
    words = {name for route in routes for name in route.commands}
    for variant in sorted(_variants_picked_by_a_word(command) - words):
        runner.must_not_take_more(base.case(variant))
    by_flag = {_plain(name): each for each in command.arguments for name in each.flags}
    for flag in base.route.own:
        if flag.required and flag in base.uses:
            others = {other: use for other, use in base.uses.items() if other != flag}
            runner.must_not_take_more(replace(base, uses=others).case())
        own = by_flag.get(_plain(flag.label))
        if own and own.value_reader and not own.variants:
            _check_words(runner, own, flag, base)


def check_commands(runner: Runner, top: Command, routes: list[Route]) -> None:
    """Raise a `Difference` for a subcommand that only the schema has."""
    known = {name for route in routes for name in route.commands}
    for command in top.subcommands:
        if command.name not in known:
            runner.must_not_take_more(Line(Route((command.name,))).case())


def _variants_picked_by_a_word(command: Command) -> set[str]:
    positionals = {each.name for each in command.arguments if each.positional}
    sections = [each.section for each in command.arguments if each.section]
    picked = [section for section in sections if section.selector in positionals]
    return {plain_word(variant.value) for section in picked for variant in section.variants}


def _check_flags(runner: Runner, argument: Argument, base: Line, known: set[str]) -> None:
    flags = list(argument.flags)
    if len(flags) > 1 and _plain(flags[-1]) == _plain(f"--{argument.name}") and argument.path[1:]:
        flags.pop()  # no schema can take the dotted flag from a member of a section
    for name in (*flags, *argument.negative_flags):
        if _plain(name) not in known:
            choices = [(plain_word(choice),) for choice in (argument.choices or ())[:1]]
            for words in (*choices, *_ANY_WORDS):
                runner.must_not_take_more(base.case(name, *words))


def _check_words(runner: Runner, argument: Argument, flag: Flag, base: Line) -> None:
    for word in _further_choices(argument, flag):
        runner.must_not_take_more(base.plus({flag: flag.use_of(word)}).case())
    assert argument.value_reader
    types = argument.value_reader.schema.types or ()
    if "number" in types and flag.has("int") and not flag.has("float"):
        line = base.plus({flag: flag.use_of("0.5")})
        seen = runner.run(line)
        if not seen.accepted and not runner.got_past_words(seen):
            raise runner.difference(line.case(), "its type is `number`")


def _further_choices(argument: Argument, flag: Flag) -> Iterator[str]:
    """Yield the words that the schema takes, and that are none of the library's choices."""
    if argument.choices is None:
        if flag.choices and "|" not in flag.kind and argument.choices_expr is None:
            yield from (_NO_CHOICE, "987")
        return
    for choice in argument.choices:
        if choice is not None and str(choice) not in flag.choices:
            yield str(choice)


def _plain(flag: str) -> str:
    return flag.replace("_", "-")
