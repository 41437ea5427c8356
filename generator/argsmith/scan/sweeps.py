"""The command lines that a W&B agent would run for a sweep file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from argsmith.execution.shell.reading import ShellCommand
from argsmith.execution.shell.scopes import MOST_VALUES, Items
from argsmith.execution.shell.text import MORE_WORDS, UNKNOWN, Text

_DEEPEST = 8  # of nested parameters
_MOST_PARAMETERS = 1000
_USUAL_COMMAND = ("${env}", "${interpreter}", "${program}", "${args}")
# Distributions whose `min` and `max` are the least and the greatest value.
_OVER_REALS = ("uniform", "log_uniform_values", "inv_log_uniform_values")


@dataclass(frozen=True)
class _Parameter:
    """A name, and values that stand for all that it may get."""

    name: Text
    values: tuple[Text, ...]


def sweep_command(text: str) -> ShellCommand | None:
    """Return a command with a variant for each value; None if the text is no sweep."""
    if not all(re.search(rf"^{key} *:", text, re.MULTILINE) for key in ("parameters", "program")):
        return None
    try:
        top = _members(yaml.compose(text, yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError):
        return None
    program = _text_of(top.get("program"))
    found = zip(range(_MOST_PARAMETERS), _parameters(top.get("parameters"), None, 0), strict=False)
    parameters = [parameter for _, parameter in found]
    command = [Text.made_at(macro, program.offsets[0]) for macro in _USUAL_COMMAND]
    if isinstance(listed := top.get("command"), yaml.SequenceNode):
        command = [_text_of(each) for each in listed.value]
    turns = max((len(parameter.values) for parameter in parameters), default=1)
    variants = [_words(command, program, parameters, turn) for turn in range(turns)]
    return ShellCommand(program, tuple(variants))


def _words(command: list[Text], program: Text, parameters: list[_Parameter], turn: int) -> Items:
    words: list[Text] = []
    for part in command:
        if part.chars == "${program}":
            words.append(program)
        elif part.chars == "${interpreter}":
            words.append(Text.made_at("python", part.offsets[0]))
        elif part.chars in ("${args}", "${args_no_boolean_flags}"):
            for parameter in parameters:
                words += _flag(parameter, turn, has_switches=part.chars != "${args}")
        elif part.chars != "${env}":
            is_macro = "${" in part.chars
            mark = MORE_WORDS if part.chars.startswith("${args") else UNKNOWN
            words.append(Text.made_at(mark, part.offsets[0]) if is_macro else part)
    return tuple(words)


def _flag(parameter: _Parameter, turn: int, *, has_switches: bool) -> list[Text]:
    name = parameter.name
    value = parameter.values[min(turn, len(parameter.values) - 1)]
    flag = Text.join([Text.made_at("--", name.offsets[0]), name])
    if has_switches and value.chars in ("True", "False"):
        return [flag] if value.chars == "True" else []
    return [Text.join([flag, Text.made_at("=", name.offsets[-1]), value])]


def _parameters(node: object, prefix: Text | None, depth: int) -> Iterator[_Parameter]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        name, settings = _text_of(key, as_written=True), _members(value)
        if prefix:
            name = Text.join([Text.made_at(f"{prefix.chars}.", name.offsets[0]), name])
        if "parameters" in settings and depth < _DEEPEST:
            yield from _parameters(settings["parameters"], name, depth + 1)
        else:
            unknown = Text.made_at(UNKNOWN, name.offsets[0])
            yield _Parameter(name, tuple(_values(settings)) or (unknown,))


def _values(settings: dict[str, yaml.Node]) -> list[Text]:
    if "value" in settings:
        return [_text_of(settings["value"])]
    if isinstance(listed := settings.get("values"), yaml.SequenceNode):
        return [_text_of(each) for each in listed.value[:MOST_VALUES]]
    ends = [_text_of(settings[key]) for key in ("min", "max") if key in settings]
    kind = _text_of(settings["distribution"]).chars if "distribution" in settings else None
    if kind in (None, "int_uniform") and all(re.fullmatch(r"-?\d+", end.chars) for end in ends):
        return ends
    try:
        low, high = (float(end.chars) for end in ends)
    except ValueError:
        return []
    if kind not in (None, *_OVER_REALS):
        return []
    step = (high - low) * 1e-9  # an end itself is never drawn
    inside = [low + step, high - step]
    return [Text.made_at(repr(x), end.offsets[0]) for x, end in zip(inside, ends, strict=True)]


def _members(node: object) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _text_of(node: yaml.Node | None, *, as_written: bool = False) -> Text:
    """Return a scalar as Python prints its value, or else a mark."""
    start = node.start_mark.index if node else 0
    if not isinstance(node, yaml.ScalarNode) or not node.value:
        return Text.made_at(UNKNOWN, start)
    if node.tag.endswith(":str") or as_written:
        is_quoted = node.style in ("'", '"')
        return (
            Text.made_at(node.value, start)
            if node.style in ("|", ">")
            else Text.at(node.value, start + is_quoted)
        )
    try:
        return Text.made_at(str(yaml.SafeLoader("").construct_object(node)), start)
    except (yaml.YAMLError, ValueError, LookupError):
        return Text.made_at(UNKNOWN, start)
