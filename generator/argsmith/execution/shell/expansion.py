"""From the syntax tree of words to the words that a program gets."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from tree_sitter import Node

from argsmith.execution.shell.parsing import Parsed
from argsmith.execution.shell.scopes import MOST_VALUES, Items, Scope
from argsmith.execution.shell.text import MORE_WORDS, OWN_FOLDER, UNKNOWN, Text, join_with

LONGEST_VALUE = 100_000  # characters; a longer value counts as not known

_COMPUTED = ("command_substitution", "process_substitution", "arithmetic_expansion")
_PARAMETERS = ("simple_expansion", "expansion")
_PARAMETER = re.compile(
    r"\$\{?(?P<name>\w+|[@*])(?:\[(?P<index>[^\[\]]+)\])?(?:(?P<operator>:?[-=+?])|\}?\Z)"
)
_OWN_FOLDER = re.compile(
    r"\$\{?(PWD|SLURM_SUBMIT_DIR|PBS_O_WORKDIR|BASH_SOURCE|0)\b|--show-toplevel|\bpwd\b"
)
_ALL_WORDS = re.compile(r"\$\{?[@*]")
_ESCAPE = re.compile(r"(\\\n|\\)(?:(?<=\\).)?", re.DOTALL)
_ESCAPE_IN_QUOTES = re.compile(r'(\\\n|\\(?=[\\$`"]))(?:(?<=\\).)?')
_PATTERN = re.compile(r"(?<!\\)[*?\[{]")  # of a glob, a brace expansion or a placeholder
_FIELD_OR_GAP = re.compile(r"[ \t\n]+|[^ \t\n]+")

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Expanded(Generic[_Result]):
    """The results of one expansion: several, if a variable has several values."""

    results: tuple[_Result, ...]
    is_certain: bool


def expand(
    parsed: Parsed, scope: Scope, work: Callable[["Expander"], _Result]
) -> Expanded[_Result]:
    """Do the work as often as it takes to give each variable each of its values once."""
    expander = Expander(parsed, scope)
    results = []
    while expander.turn < expander.turns:
        results.append(work(expander))
        expander.turn += 1
    return Expanded(tuple(results), expander.is_certain)


class _Fields:
    """Words that are being put together from parts."""

    def __init__(self, *, splits: bool) -> None:
        self._splits = splits
        self._words: list[Text] = []
        self._parts: list[Text] = []

    def add(self, text: Text, *, is_quoted: bool = True) -> None:
        if is_quoted or not self._splits:
            self._parts.append(text)
            return
        for part in text.find_all(_FIELD_OR_GAP):
            if part.chars[0] in " \t\n" or part.chars == "\\":  # which `eval` would take out
                self.end_word()
            else:
                self._parts.append(part)

    def end_word(self) -> None:
        if self._parts:
            self._words.append(Text.join(self._parts))
            self._parts = []

    def finish(self) -> Items:
        self.end_word()
        return tuple(self._words)


class Expander:
    """Expands words. On turn N, a variable with several values has its Nth, or else its last."""

    def __init__(self, parsed: Parsed, scope: Scope) -> None:
        self._parsed = parsed
        self._scope = scope
        self.turn = 0
        self.turns = 1
        self.is_certain = True

    def words(self, nodes: Sequence[Node]) -> Items:
        """Return the words that these nodes become in a command."""
        fields = _Fields(splits=True)
        end = 0
        for node in nodes:
            if self._parsed.text.chars[end : node.start_byte].replace("\\\n", ""):
                fields.end_word()
            self._add(fields, node, is_quoted=False)
            end = node.end_byte
        return fields.finish()

    def value(self, node: Node | None) -> Items:
        """Return what an assignment of this node stores."""
        if node is None:
            return ()
        if node.type == "array":
            return self.words([each for each in node.named_children if each.type != "comment"])
        fields = _Fields(splits=False)
        self._add(fields, node, is_quoted=False)
        return (join_with(" ", fields.finish()),)

    def lookup(self, name: str) -> Items | None:
        """Return a variable's value on this turn: empty if it is unset, None if it is not known."""
        variable = self._scope.get(name)
        if variable is None:
            return ()
        self.turns = max(self.turns, len(variable.values))
        self.is_certain = self.is_certain and variable.is_certain
        return variable.values[min(self.turn, len(variable.values) - 1)]

    def _add(self, fields: _Fields, node: Node, *, is_quoted: bool) -> None:
        text = self._parsed.text_of(node)
        if node.type == "raw_string":
            fields.add(text[1:-1])
        elif node.type == "string":
            self._add_string(fields, node)
        elif node.type == "concatenation":
            for part in node.children:
                self._add(fields, part, is_quoted=is_quoted)
        elif node.type in _PARAMETERS:
            self._add_parameter(fields, node, is_quoted=is_quoted)
        elif node.type not in ("word", "number", "variable_name") and node.is_named:
            fields.add(_mark_for(text))
        elif pattern := _PATTERN.search(text.chars):
            fields.add(text[: pattern.start()].without(_ESCAPE))
            fields.add(_mark_for(text[pattern.start() :]))
        else:
            fields.add(text.without(_ESCAPE))

    def _add_string(self, fields: _Fields, node: Node) -> None:
        start, end = node.start_byte, node.end_byte
        start += self._parsed.chars_of(node).index('"') + 1
        inner = [each for each in node.named_children if each.type in (*_PARAMETERS, *_COMPUTED)]
        for part in self._with_gaps(inner, start, end - 1):
            if isinstance(part, Text):
                fields.add(part.without(_ESCAPE_IN_QUOTES))
            else:
                self._add(fields, part, is_quoted=True)
        if not inner:
            fields.add(Text.at(""))  # "" is a word too

    def _with_gaps(self, nodes: Sequence[Node], start: int, end: int) -> Iterator[Node | Text]:
        """Yield the nodes and the text around them. tree-sitter may count a space into a node."""
        for node in nodes:
            chars = self._parsed.chars_of(node)
            own_start = node.end_byte - len(_without_leading_gap(chars))
            if start < own_start:
                yield self._parsed.text[start:own_start]
            yield node
            start = node.end_byte
        if start < end:
            yield self._parsed.text[start:end]

    def _add_parameter(self, fields: _Fields, node: Node, *, is_quoted: bool) -> None:
        text = self._parsed.text_of(node)
        text = text[-len(_without_leading_gap(text.chars)) :]
        found = _PARAMETER.match(text.chars)
        items = self.lookup(found["name"]) if found else None
        if found is None or items is None:
            fields.add(_mark_for(text))
            return
        index = found["name"] if found["name"] in ("@", "*") else found["index"]
        operator = (found["operator"] or " ")[-1]
        is_zsh_array = index is None and len(items) > 1  # all items there, the first in bash
        if is_zsh_array or not (is_quoted or self._scope.get("IFS") is None):
            fields.add(_mark_for(text))
            return
        if index and index not in ("@", "*"):
            items = self._item(items, index)
        is_blank = not any(item.chars.strip() for item in items)
        if (operator in "-=" and is_blank) or (operator == "+" and not is_blank):
            self._add_operand(fields, node, len(text.chars) - found.end(), is_quoted=is_quoted)
        elif is_blank:  # and so left for the user to fill
            fields.add(_mark_for(text))
        else:
            self._add_items(fields, items, is_quoted=is_quoted, apart=index == "@")

    def _item(self, items: Items, index: str) -> Items:
        """Return one item of an array. A computed index, as in a Slurm array, may be any."""
        if re.fullmatch(r"[0-9]{1,6}", index):
            return items[int(index) :][:1]
        self.turns = max(self.turns, min(len(items), MOST_VALUES))
        self.is_certain = False
        return items[: self.turn + 1][-1:]

    def _add_operand(self, fields: _Fields, node: Node, length: int, *, is_quoted: bool) -> None:
        """Add the `y` of `${X:-y}`. With the brace, it is the last `length` of the node."""
        start, end = node.end_byte - length, node.end_byte - 1
        parts = [each for each in node.named_children if each.start_byte >= start]
        if len(parts) == 1 and parts[0].type == "concatenation":
            parts = parts[0].named_children
        inner = [each for each in parts if each.type not in ("word", "number")]
        if not self._parsed.text.chars[start:end].strip("\"' "):
            fields.add(_mark_for(self._parsed.text_of(node)))
            return
        for part in self._with_gaps(inner, start, end):
            if isinstance(part, Text):
                fields.add(part.without(_ESCAPE), is_quoted=is_quoted)
            else:
                self._add(fields, part, is_quoted=is_quoted)

    def _add_items(self, fields: _Fields, items: Items, *, is_quoted: bool, apart: bool) -> None:
        if not (is_quoted and apart):
            fields.add(join_with(" ", items), is_quoted=is_quoted)
            return
        for position, item in enumerate(items):
            if position:
                fields.end_word()
            fields.add(item)


def _without_leading_gap(chars: str) -> str:
    return chars.lstrip(" \t\n\\")


def _mark_for(text: Text) -> Text:
    """Return the mark that stands for text whose value is not known."""
    mark = UNKNOWN
    if _ALL_WORDS.match(text.chars):
        mark = MORE_WORDS
    elif _OWN_FOLDER.search(text.chars):
        mark = OWN_FOLDER
    return Text(mark, text.offsets[:1]) if text.chars else text
