"""Plain text, made safe for argparse's `%` formatting; and what modern help adds to it."""

import shlex
from collections.abc import Sequence

from argsmith.analysis.spelling import short_metavar, spell_value
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command, Preset
from argsmith.render.python.shapes import listed_choices

_PROGRAM = "%(prog)s"
_DEFAULT = "%(default)s"
_NO_DEFAULT = "%(default).0s"  # prints nothing, and keeps a formatter from adding the default


def always_formatted(text: str) -> str:
    """Return the text of an argument's help, which argparse always formats."""
    return text.replace("%", "%%")


def sometimes_formatted(text: str) -> str:
    """Return the text of a description, which argparse formats only if it holds `%(prog)`."""
    return always_formatted(text) if "%(prog)" in text else text


def with_program(text: str, *, always: bool = False) -> str:
    """Return usage, an epilog or a version, in which `%(prog)s` stands for the program's name."""
    if always or "%(prog)" in text:
        return _PROGRAM.join(map(always_formatted, text.split(_PROGRAM)))
    return text


def argument_help(command: Command, argument: Argument) -> str | None:
    """Return an argument's help, with the notes that the modern style adds."""
    text = always_formatted(_section_help(argument) or argument.description or "")
    if command.modern and (notes := _notes(command, argument)):
        text = f"{text} ({'; '.join(notes)})".lstrip()
    if text and argument.has_secret_default:
        text += _NO_DEFAULT
    return text or None


def _section_help(argument: Argument) -> str | None:
    """Return the help of a section's own flag. Its description stands under its heading."""
    if argument.section is None:
        return None
    text = "Several of these at once, as a JSON object."
    if argument.section.selector:
        text = "The name of a variant, or several of these at once as a JSON object."
    if not argument.schema.is_nullable:
        return text
    if argument.is_on_by_default:
        return f"{text} null turns them off."
    return f"{text} They are off until one is given, or {{}}; null turns them off."


def preset_help(flag: BuiltinFlag, presets: Sequence[Preset]) -> str:
    """Return the help of `--preset`, which lists the presets."""
    listed = [
        f"{preset.name} ({preset.description.rstrip('.')})" if preset.description else preset.name
        for preset in presets
    ]
    return always_formatted(f"{flag.description} Choose from: {', '.join(listed)}.")


def computed_help(argument: Argument) -> str | None:
    """Return the source of an argument's `x-description`."""
    if argument.description_expr is None:
        return None
    source = argument.description_expr.code
    if argument.has_secret_default:
        return f'({source}).replace("%(default)", "***%(default).0") + "{_NO_DEFAULT}"'
    return source


def metavar(command: Command, argument: Argument) -> str | tuple[str, ...] | None:
    """Return the metavar: modern help shows all choices, unless one would break the usage."""
    if argument.metavar or not command.modern:
        return argument.metavar
    if not argument.choices:
        return short_metavar(argument)
    words = []
    for choice in argument.choices:
        spelled = spell_value(argument, [choice] if argument.takes_many else choice)
        words.append(spelled[0] if spelled else "")
    if any(word.split() != [word] for word in words):
        return argument.dest if argument.positional else command.attribute_of(argument).upper()
    if words == [str(choice) for choice in listed_choices(argument) or ()]:
        return None  # argparse shows the same
    return "{" + ",".join(words) + "}"


def _notes(command: Command, argument: Argument) -> list[str]:
    notes = []
    reader = argument.value_reader
    if reader and reader.named_words and reader.types != ("boolean",) and not argument.choices:
        notes.append(always_formatted(f"or: {', '.join(reader.named_words)}"))
    if argument.map:
        notes.append(always_formatted(f"or one key: {argument.label}.KEY VALUE"))
    if keys := _record_keys(reader):
        notes.append(always_formatted(f"keys: {', '.join(keys)}"))
    if argument.required_if_present:
        notes.append("required")
    if argument.deprecated:
        notes.append("deprecated")
    description = (argument.description or "").lower()
    is_stated = "default" in description or command.options.formatter == "defaults"
    if not is_stated and (default := _typed_default(argument)):
        notes.append(f"default: {default}")
    if "x-env" in argument.keywords:
        notes.append(f"env: {argument.env}")
    return notes


def _record_keys(reader: r.ValueReader | None) -> list[str]:
    """Return the keys of the outermost objects in a value; one that may be left out in brackets."""
    for each in r.nested_readers(reader) if reader else ():
        if isinstance(each, r.RecordReader):
            keys = [field.key if field.required else f"[{field.key}]" for field in each.fields]
            return [*keys, "..."] if each.variants or each.is_open else keys
    return []


def _typed_default(argument: Argument) -> str | None:
    """Return the default as it would be typed; None if it is not worth showing, or is a secret."""
    if argument.has_secret_default:
        return None
    if argument.default_expr:
        return None if argument.default_expr.code == "argparse.SUPPRESS" else _DEFAULT
    value = argument.default.value if argument.default else None
    if value is None or value in ("", [], {}) or (argument.value_reader is None and not value):
        return None
    words = None
    match argument.reader:
        case r.Switch(const):
            return "on" if const else None
        case r.Store() | r.Gather() | r.Extend():
            words = spell_value(argument, value)
        case r.Append() if isinstance(value, list):
            uses = [spell_value(argument, item) for item in value]
            words = None if None in uses else [word for use in uses for word in use or ()]
    if words is None or words == [str(value)]:
        return _DEFAULT  # which follows `set_defaults`
    return always_formatted(shlex.join(words))
