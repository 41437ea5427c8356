"""Plain text, made safe for argparse's `%` formatting; and what modern help adds to it."""

import shlex

from argsmith.analysis.spelling import spell_value
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.render.python.shapes import listed_choices

_PROGRAM = "%(prog)s"


def always_formatted(text: str) -> str:
    """For an argument's help."""
    return text.replace("%", "%%")


def sometimes_formatted(text: str) -> str:
    """For a description, which argparse formats only if it holds `%(prog)`."""
    return always_formatted(text) if "%(prog)" in text else text


def with_program(text: str, *, always: bool = False) -> str:
    """For usage, an epilog or a version, in which `%(prog)s` stands for the program's name."""
    if always or "%(prog)" in text:
        return _PROGRAM.join(map(always_formatted, text.split(_PROGRAM)))
    return text


def argument_help(command: Command, argument: Argument) -> str | None:
    text = always_formatted(argument.description or "")
    notes = []
    if command.modern:
        stated = command.options.formatter == "defaults" or "default" in text.lower()
        default = None if stated else _default(argument)
        notes = ["deprecated"] * argument.deprecated + [f"default: {default}"] * bool(default)
        word = argument.value_reader
        if word and word.named_words and word.types != ("boolean",) and not argument.choices:
            notes.insert(0, always_formatted(f"or: {', '.join(word.named_words)}"))
        notes += [f"env: {argument.env}"] * ("x-env" in argument.keywords)
    text = f"{text} ({'; '.join(notes)})".lstrip() if notes else text
    if text and argument.has_secret_default:
        text += "%(default).0s"  # prints nothing, and keeps a formatter from adding the default
    return text or None


def _default(argument: Argument) -> str | None:
    """As it would be typed."""
    if argument.has_secret_default:
        return None
    if argument.default_expr:
        return None if argument.default_expr.code == "argparse.SUPPRESS" else "%(default)s"
    value = argument.default.value if argument.default else None
    if value is None or value in ("", [], {}) or (argument.value_reader is None and not value):
        return None
    if argument.action == "switch":
        return "on" if argument.const and argument.const.value else None
    words = spell_value(argument, value) if argument.action in ("store", "extend") else None
    if argument.action == "append" and isinstance(value, list):
        uses = [spell_value(argument, item) for item in value]
        words = None if None in uses else [word for use in uses for word in use or ()]
    if words is None or words == [str(value)]:
        return "%(default)s"  # which follows `set_defaults`
    return always_formatted(shlex.join(words))


def metavar(command: Command, argument: Argument) -> str | tuple[str, ...] | None:
    """Modern help shows choices that a converter checks, and none that would break the usage."""
    if argument.metavar or not command.modern or not argument.choices or not argument.value_reader:
        return argument.metavar
    listed = listed_choices(argument)
    words = [
        (spell_value(argument, [c] if argument.takes_many else c) or [""])[0]
        for c in argument.choices
    ]
    if any(word.split() != [word] for word in words):
        return argument.dest if argument.positional else argument.dest.upper()
    return None if listed and words == [*map(str, listed)] else f"{{{','.join(words)}}}"
