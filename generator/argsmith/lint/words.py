"""Rules about how a flag and its words become a value."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from argsmith.lint.rule import Finding, Subject, at, rule
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.steps import Expr

_CONTAINER = re.compile(
    r"(list|tuple|set|frozenset|dict|(typing\.)?(List|Tuple|Set|Dict|Sequence|Optional|Union))"
    r"(\[.*\])?"
)


@rule("""
      "properties": {"amp": {
        "type": "boolean",
    -   "x-converter": "bool"
    +   "x-words": {"true": true, "false": false}
      }}
""")
def bool_converter(subject: Subject) -> Iterator[Finding]:
    """`bool` is true for every string except the empty one, so `--amp False` switches it on."""
    for argument in subject.command.arguments:
        if any(_callee(converter) == "bool" for converter in _converters(argument)):
            yield at(
                argument,
                "x-converter",
                f"`{argument.label} False` gives true: `bool` is true for every word",
                'replace the converter with `"x-words": {"true": true, "false": false}`',
            )


@rule("""
      "properties": {"gpus": {
    -   "x-converter": "list"
    +   "type": "array", "items": {"type": "integer"}, "x-separator": ","
      }}
""")
def container_converter(subject: Subject) -> Iterator[Finding]:
    """A converter gets one string. `list`, `tuple` and `set` split it into characters, and `dict`
    and the aliases of `typing` refuse it.
    """
    for argument in subject.command.arguments:
        for name in map(_callee, _converters(argument)):
            if _CONTAINER.fullmatch(name):
                yield at(
                    argument,
                    "x-converter",
                    f"`{name}` does not parse the word of `{argument.label}`",
                    'remove the converter, and use `"type": "array"` or `"type": "object"`',
                )


@rule("""
      "properties": {"channel_last": {
        "type": "boolean", "x-words": {"true": true, "false": false}, "x-nargs": "?",
    -   "x-const": false
    +   "x-const": true
      }}
""")
def bare_flag_false(subject: Subject) -> Iterator[Finding]:
    """Whoever types `--channel-last` alone means to switch it on. A flag with another name than
    its attribute, such as `--no-cache` for `cache`, may well store false.
    """
    for argument in subject.command.arguments:
        bare = argument.nargs == "?" or isinstance(argument.reader, r.Switch | r.StoreConst)
        topics = _topic(argument.dest), _topic(subject.command.attribute_of(argument))
        named = [flag for flag in argument.flags if _topic(flag) in topics]
        if bare and named and argument.const and argument.const.value is False:
            message = f"a bare `{named[0]}` sets `{argument.dest}` to false"
            if "x-const" in argument.keywords:
                yield at(argument, "x-const", message, 'use `"x-const": true`')
            else:
                fix = f"name the flag for what it does: `--no-{named[0].lstrip('-')}`"
                yield at(argument, "x-action", message, fix)


@rule("""
      "x-parser": {"style": "stock"},
      "properties": {"shuffle": {
        "type": "boolean", "default": true,
    -   "x-action": "store_true"
    +   "x-action": "BooleanOptionalAction"
      }}
""")
def stuck_switch(subject: Subject) -> Iterator[Finding]:
    """A boolean flag that stores its own default does nothing, and in the stock style there is no
    `--shuffle=false` to get the other value.
    """
    if subject.command.modern or subject.reads_config:
        return
    owners: Counter[str] = Counter()
    for command in subject.path:
        owners.update(argument.dest for argument in command.arguments if argument.stores)
    for argument in subject.command.arguments:
        switch = argument.reader
        if not isinstance(switch, r.Switch) or not argument.default or argument.default_expr:
            continue
        other_way = switch.negative_flags or argument.env or owners[argument.dest] > 1
        if argument.default.value is switch.const and not other_way:
            state = "true" if switch.const else "false"
            yield at(
                argument,
                "default",
                f"`{argument.dest}` is {state} with or without `{argument.label}`",
                'change the default, or use `"x-action": "BooleanOptionalAction"`',
            )


@rule("""
      "properties": {"optimizer": {
        "type": "string",
    -   "x-choices": "('Momentum')"
    +   "enum": ["Momentum"]
      }}
""")
def string_choices(subject: Subject) -> Iterator[Finding]:
    """Without a comma, `('Momentum')` is a string. Depending on the Python release, argparse then
    accepts any part of it, or single letters and not the whole string.
    """
    for argument in subject.command.arguments:
        match argument.choices_expr and argument.choices_expr.tree:
            case ast.Constant(str()) | ast.JoinedStr():
                yield at(
                    argument,
                    "x-choices",
                    f"the choices of `{argument.label}` are one string, not a list",
                    "list them in `enum`",
                )


@rule("""
      "x-parser": {
    -   "unknown": "ignore"
    +   "unknown": "error"
      }
""")
def ignored_unknown_flags(subject: Subject) -> Iterator[Finding]:
    """A misspelt flag is silently dropped, and the run uses the default."""
    command = subject.command
    if command.options.ignore_unknown:
        yield Finding(
            "unknown flags are ignored, so a misspelt one goes unnoticed",
            command.keywords.get("x-parser.unknown", command.location),
            'use `"unknown": "error"`',
        )


def _converters(argument: Argument) -> list[Expr]:
    """Return the converters that are handed a single word."""
    reader = argument.value_reader
    if isinstance(reader, r.ConverterReader) and isinstance(argument.reader, r.Gather):
        return []  # it is handed the list of words
    return list(dict.fromkeys(r.converters_of(reader)))


def _callee(converter: Expr) -> str:
    """Return the converter's code, seen through a lambda that only passes its word on."""
    match converter.tree:
        case ast.Lambda(ast.arguments(args=[only]), ast.Call(ast.Name(name), [ast.Name(word)])):
            return name if word == only.arg else converter.code
    return converter.code


def _topic(name: str) -> str:
    """Return what a flag or an attribute is about: `amp` for `--use-amp`."""
    return re.sub(
        r"(?<![^.])(use|enable|with|do|is)_", "", name.lstrip("-").replace("-", "_").lower()
    )


RULES = (
    bool_converter,
    container_converter,
    bare_flag_false,
    stuck_switch,
    string_choices,
    ignored_unknown_flags,
)
