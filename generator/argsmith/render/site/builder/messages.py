"""The parser's own words. Where it can, this asks the run time or argparse to refuse a stand-in."""

import argparse
import importlib
from collections.abc import Callable, Sequence
from typing import Any

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import Json
from argsmith.render.python import help_text
from argsmith.render.site.builder.data import Message

_RUNTIME = "argsmith.templates.python.runtime"
_errors = importlib.import_module(f"{_RUNTIME}.errors")
_words = importlib.import_module(f"{_RUNTIME}.words")

_STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"

# These are worded in the middle of a parse. The test against real modules holds them equal.
MISSING: Message = ("the following arguments are required: ", "")
UNRECOGNIZED: Message = ("unrecognized arguments: ", "")
LATE_CLASH = "{first} cannot be used with {second}"
STOCK_CLASH = "argument {second}: not allowed with argument {first}"


def shown(value: Json) -> str:
    """Return a value as an error shows it."""
    return str(_errors._show(value))


def expected(what: str, *, is_secret: bool) -> Message:
    """Return the refusal of a word that has none of the types."""
    return _of_refusal(_errors._expected(what, _STAND_IN), _STAND_IN, is_secret=is_secret)


def not_finite(what: str, *, is_secret: bool) -> Message:
    """Return the refusal of `inf` or `nan`."""
    try:
        _words._number("inf", what)
    except argparse.ArgumentTypeError as error:
        return _of_refusal(error, "inf", is_secret=is_secret)
    raise AssertionError("the run time took infinity")


def unmet(requirement: str, *, is_secret: bool) -> Message:
    """Return the refusal of a value that breaks a constraint."""
    return _of_refusal(_errors._refusal(requirement, _STAND_IN), _STAND_IN, is_secret=is_secret)


def bad_value(argument: Argument, requirement: str) -> Message:
    """Return the refusal of an argument's whole value, once all its words are read."""
    first, *rest = unmet(requirement, is_secret=bool(argument.secrets))
    return [f"argument {argument.label}: {first}", *rest]


def invalid_value(converter: str, *, is_secret: bool) -> Message:
    """Return argparse's refusal of a word, where the converter of this name raises ValueError."""

    def convert(word: str) -> None:
        raise ValueError

    convert.__name__ = converter
    read: Callable[[str], None] = _errors._secret(convert) if is_secret else convert
    return _around(_argparse_error([_STAND_IN], type=read), _STAND_IN)


def invalid_choice(choices: Sequence[Json], *, modern: bool) -> Message:
    """Return the refusal of a value that is no choice, without the guess at what was meant."""
    if modern:
        return _around(_errors._invalid_choice(_STAND_IN, choices).partition("\n")[0], _STAND_IN)
    return _around(_argparse_error([_STAND_IN], choices=choices), _STAND_IN)


def too_few(count: int) -> str:
    """Return argparse's refusal of a flag that has fewer words than it takes."""
    return _argparse_error([], nargs=count)


def none_of_group(labels: Sequence[str], *, is_late: bool) -> str:
    """Return the refusal of a line that has no member of a required group."""
    if is_late:
        return f"give one of {', '.join(labels)}"
    return f"one of the arguments {' '.join(labels)} is required"


def no_subcommand(names: Sequence[str]) -> str:
    """Return the modern style's refusal of a line that lacks its subcommand."""
    return f"a command is required: {', '.join(names)}"


def argparse_name(command: Command, argument: Argument) -> str:
    """Return what argparse's own errors call an argument: `-b/--batch-size`."""
    flags: list[str] = []
    for flag in argument.flags:
        flags += [flag, *(no for no in argument.negative_flags if no == f"--no-{flag[2:]}")]
    action = argparse.Action(flags, argument.dest, metavar=help_text.metavar(command, argument))
    return str(argparse.ArgumentError(action, "").argument_name)


def _of_refusal(error: Any, word: str, *, is_secret: bool) -> Message:
    return [error.problem] if is_secret else _around(str(error), word)


def _around(text: str, word: str) -> Message:
    return text.rsplit(repr(word), 1)


def _argparse_error(words: list[str], **options: Any) -> str:
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--flag", metavar="WORD", **options)
    try:
        parser.parse_args(["--flag", *words])
    except argparse.ArgumentError as error:
        return error.message
    raise AssertionError("argparse took the stand-in")
