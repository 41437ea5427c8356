"""The recipes of a Makefile, with the variables that it sets put in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.execution.shell.expansion import LONGEST_VALUE
from argsmith.execution.shell.text import OWN_FOLDER, UNKNOWN, Text, join_with
from argsmith.scan.snippets.snippet import Snippet

_ASSIGNMENT = re.compile(
    r"[ ]*(?P<target>[^=:#;\n]+:[ \t]+)?(?:(?:export|override)[ \t]+)?"
    r"(?P<name>[\w.-]+)[ \t]*(?P<operator>:{0,2}=|[?+!]=)[ \t]*(?P<value>[^#]*)"
)
_RULE = re.compile(r"[^:#]+::?[ \t]*(?P<first>[^\s;%]*)[^;#]*(?P<semicolon>;?)")
_PREFIX = re.compile(r"\A([\s@+-]*)")
_CONTINUATION = re.compile(r"(\\\n)")
_DEEPEST_VARIABLE = 20
_CLOSING = {"(": ")", "{": "}"}


def in_makefile(text: str) -> Iterator[Snippet]:
    """Yield each line of a recipe, as make gives each to a shell of its own."""
    variables = _Variables()
    recipes = []
    open_conditions = 0
    first_prerequisite = None
    for line in Text.at(text).logical_lines():
        if line.chars.startswith("\t"):
            recipes.append(_Recipe(line[1:], first_prerequisite))
        elif re.match(r" *ifn?(eq|def)\b", line.chars):
            open_conditions += 1
        elif re.match(r" *endif\b", line.chars):
            open_conditions -= 1
        elif re.match(r" *[-s]?include ", line.chars):
            variables.forget_all()
        elif _ASSIGNMENT.match(line.chars):
            variables.read(line.without(_CONTINUATION), is_conditional=open_conditions > 0)
        elif rule := _RULE.match(line.chars):
            first_prerequisite = line[rule.start("first") : rule.end("first")]
            if rule["semicolon"]:
                recipes.append(_Recipe(line[rule.end() :], first_prerequisite))
    for recipe in (each for each in recipes if each.text.chars):
        variables.set_automatic("<", recipe.first_prerequisite)
        command = variables.expanded(recipe.text).without(_PREFIX)
        yield Snippet(command, span=range(recipe.text.offsets[0], recipe.text.offsets[-1] + 1))


@dataclass(frozen=True)
class _Recipe:
    """One line of a recipe."""

    text: Text
    first_prerequisite: Text | None


class _Variables:
    """The variables of one Makefile. One that depends on a condition or a target is not known."""

    def __init__(self) -> None:
        self._values: dict[str, Text | None] = {}
        self._expanded: dict[str, Text | None] = {}

    def read(self, line: Text, *, is_conditional: bool) -> None:
        """Note the assignment that the line is, if it is one."""
        found = _ASSIGNMENT.match(line.chars)
        if not found:
            return
        name, operator = found["name"], found["operator"]
        value = line[found.start("value") : found.start("value") + len(found["value"].rstrip())]
        if is_conditional or found["target"] or operator == "!=":
            self._values[name] = None
        elif operator == "+=":
            before = self._values.get(name) or Text.made_at(UNKNOWN, line.offsets[0])
            self._values[name] = join_with(" ", [before, value])
        elif operator != "?=" or name not in self._values:
            self._values[name] = self.expanded(value) if operator == ":=" else value
        self._expanded.clear()

    def forget_all(self) -> None:
        """Note that another file may have set any of them."""
        self._values = dict.fromkeys(self._values)
        self._expanded.clear()

    def set_automatic(self, name: str, value: Text | None) -> None:
        """Set a variable that make gives each recipe."""
        self._values[name] = value
        self._expanded.pop(name, None)

    def expanded(self, text: Text, depth: int = 0) -> Text:
        """Return the text with a value, or a placeholder, for each reference."""
        parts, start = [], 0
        while (dollar := text.chars.find("$", start)) >= 0:
            end = _end_of_reference(text.chars, dollar)
            name = text.chars[dollar + 1 : end].strip("(){}")
            mark = OWN_FOLDER if name in ("CURDIR", "PWD") else UNKNOWN
            value = text[dollar : dollar + 1] if name == "$" else self._value(name, depth)
            parts += [text[start:dollar], value or Text.made_at(mark, text.offsets[dollar])]
            start = end
        return Text.join([*parts, text[start:]])

    def _value(self, name: str, depth: int) -> Text | None:
        if name not in self._expanded:
            self._expanded[name] = None  # for a variable that names itself
            value = self._values.get(name)
            if value and value.chars and depth < _DEEPEST_VARIABLE:
                value = self.expanded(value, depth + 1)
                self._expanded[name] = value if len(value.chars) <= LONGEST_VALUE else None
        return self._expanded[name]


def _end_of_reference(chars: str, dollar: int) -> int:
    """Return where `$x`, `$(...)` or `${...}` ends."""
    opening = chars[dollar + 1 : dollar + 2]
    if opening not in _CLOSING:
        return dollar + 2
    depth = 0
    for index in range(dollar + 1, len(chars)):
        depth += (chars[index] == opening) - (chars[index] == _CLOSING[opening])
        if depth == 0:
            return index + 1
    return len(chars)
