"""The syntax tree of shell text, from tree-sitter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from argsmith.execution.shell.text import UNKNOWN, Text

_BASH = Language(tree_sitter_bash.language())
# The shell would take `<PATH>` or `<number of GPUs>` for two redirections, and a
# template's `{{ name }}` for three words.
_PLACEHOLDER = re.compile(r"(?<!<)<(?![\s<(&])[^<>\n]{0,100}[^\s<>]>|\{\{[^{}\n]*\}\}")
_INLINE_COMMENT = re.compile(r"`#[^`\n]*`")
_ESCAPE = re.compile(r"\\.")
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")


@dataclass(frozen=True)
class Parsed:
    """A text and its tree. The tree counts in characters, so it cuts the text as it is."""

    text: Text
    root: Node

    def text_of(self, node: Node) -> Text:
        """Return the text of a node."""
        return self.text[node.start_byte : node.end_byte]

    def chars_of(self, node: Node | None) -> str:
        """Return the characters of a node; empty if there is none."""
        return self.text.chars[node.start_byte : node.end_byte] if node else ""

    def statements(self) -> list[list[Node]]:
        """Return the top-level nodes, those that share a line together."""
        groups: list[list[Node]] = []
        end = 0
        for node in [self.root] if self.root.is_error else self.root.children:
            gap = self.text.chars[max(end - 1, 0) : node.start_byte + 1]
            if not groups or "\n" in gap.replace("\\\n", ""):
                groups.append([])
            groups[-1].append(node)
            end = node.end_byte
        return groups


def parse(text: Text) -> Parsed:
    """Return the tree. Each placeholder in the text has become a run of marks."""
    chars = _PLACEHOLDER.sub(lambda found: UNKNOWN * len(found[0]), text.chars)
    chars = _INLINE_COMMENT.sub(lambda found: " " * len(found[0]), chars)
    # tree-sitter takes an escaped space for a gap, where the shell makes a word of it.
    masked = _ESCAPE.sub(lambda found: "\\%" if found[0][1] in " \t" else found[0], chars)
    one_byte_each = _NOT_ASCII.sub("%", masked).encode()
    return Parsed(Text(chars, text.offsets), Parser(_BASH).parse(one_byte_each + b"\n").root_node)


def descendants(node: Node, *types: str) -> Iterator[Node]:
    """Yield the outermost nodes of these types within a node, in the order written."""
    pending = node.named_children[::-1]
    while pending:
        inner = pending.pop()
        if inner.type in types:
            yield inner
        else:
            pending += inner.named_children[::-1]


def is_condition(node: Node) -> bool:
    """Return whether a command comes right after `if`, `elif`, `while` or `until`."""
    while node.prev_sibling is None and node.parent is not None:
        node = node.parent
    before = node.prev_sibling
    return before is not None and before.type in ("if", "elif", "while", "until")
