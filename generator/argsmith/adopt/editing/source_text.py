"""Changes to a Python file that keep its encoding, its line ends and all that is not changed."""

import ast
import io
import itertools
import tokenize
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Node = ast.stmt | ast.expr


@dataclass(frozen=True, order=True)
class Replacement:
    """New text for the characters from `start` up to `end`."""

    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class Span:
    """Where a node is, in characters."""

    start: int
    end: int

    def after(self, replacements: Iterable[Replacement]) -> "Span":
        """Return where the same node is once the replacements are made."""
        start, end = self.start, self.end
        for each in replacements:
            growth = len(each.text) - (each.end - each.start)
            start += growth if each.end <= self.start else 0
            end += growth if each.end <= self.end else 0
        return Span(start, end)


class SourceText:
    """The text of a Python file. Lines are counted from 1, as in its syntax tree."""

    def __init__(self, data: bytes) -> None:
        first_lines = iter(data.splitlines(keepends=True))
        self._encoding, _ = tokenize.detect_encoding(lambda: next(first_lines, b""))
        self.text = data.decode(self._encoding)
        self._lines = io.StringIO(self.text, newline="").readlines()
        self._starts = [0, *itertools.accumulate(map(len, self._lines))]
        self._newline = _line_end(self._lines[0]) or "\n"

    def lines_without_ends(self) -> list[str]:
        """Return each line as it is shown."""
        return [line.rstrip("\r\n") for line in self._lines]

    def span(self, node: Node) -> Span:
        """Return where a node is. A definition starts at its keyword."""
        start = self._offset(node.lineno, node.col_offset)
        return Span(start, self._offset(_last_line(node), node.end_col_offset or 0))

    def replacing(self, node: Node, text: str) -> Replacement:
        """Return the change that puts other text in the place of a node."""
        span = self.span(node)
        return Replacement(span.start, span.end, text.replace("\n", self._newline))

    def inserting_after(self, statement: ast.stmt, text: str) -> Replacement:
        """Return the change that adds lines below a statement of the top level."""
        end = self._starts[_last_line(statement)]
        return Replacement(end, end, f"{text}\n".replace("\n", self._newline))

    def inserting_before(self, statement: ast.stmt, text: str) -> Replacement:
        """Return the change that adds lines above a statement of the top level and its comment."""
        start = self._starts[self._first_line_with_comment(statement) - 1]
        return Replacement(start, start, f"{text}\n".replace("\n", self._newline))

    def removing(self, run: Sequence[ast.stmt], block: Sequence[ast.stmt]) -> Replacement:
        """Return the change that removes neighbouring statements of a block, with their comments.

        Of the blank lines above and below them, one set goes too.
        """
        if not self._stand_alone(run):
            return self._removing_within_line(run, block)
        is_import = isinstance(run[0], ast.Import | ast.ImportFrom)
        first = run[0].lineno if is_import else self._first_line_with_comment(run[0])
        last = _last_line(run[-1])
        above = self._count_blank(range(first - 1, 0, -1))
        below = self._count_blank(range(last + 1, len(self._lines) + 1))
        if run[-1] is block[-1] or (run[0] is not block[0] and above < below):
            first -= above
        else:
            last += below
        return Replacement(self._starts[first - 1], self._starts[last])

    def changed(self, replacements: Iterable[Replacement]) -> bytes:
        """Return the bytes of the file with these changes, of which no two overlap."""
        parts = []
        done = 0
        for each in sorted(replacements):
            parts += [self.text[done : each.start], each.text]
            done = each.end
        return "".join([*parts, self.text[done:]]).encode(self._encoding)

    def _offset(self, line: int, byte: int) -> int:
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())

    def _stand_alone(self, run: Sequence[ast.stmt]) -> bool:
        """Return whether no other code is on the lines of these statements."""
        before = self.text[self._starts[run[0].lineno - 1] : self.span(run[0]).start]
        after = self.text[self.span(run[-1]).end : self._starts[_last_line(run[-1])]]
        return not before.strip() and after.strip("; \t\r\n")[:1] in ("", "#")

    def _removing_within_line(
        self, run: Sequence[ast.stmt], block: Sequence[ast.stmt]
    ) -> Replacement:
        """Return the change that removes statements together with the semicolon beside them."""
        start, end = self.span(run[0]).start, self.span(run[-1]).end
        earlier = block[: block.index(run[0])]
        later = block[block.index(run[-1]) + 1 :]
        if later and later[0].lineno == _last_line(run[-1]):
            return Replacement(start, self.span(later[0]).start)
        return Replacement(self.span(earlier[-1]).end if earlier else start, end)

    def _first_line_with_comment(self, statement: ast.stmt) -> int:
        """Return the first line of the comment right above a statement, or else its own."""
        own = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])
        first = own
        while first > 1 and self._is_comment(first - 1):
            first -= 1
        is_at_top = all(not line.strip() or line[0] == "#" for line in self._lines[: first - 1])
        return own if is_at_top else first  # such a comment is the file's own, as its licence is

    def _is_comment(self, line: int) -> bool:
        text = self._lines[line - 1].strip()
        return text.startswith("#") and not text.endswith(('"""', "'''"))

    def _count_blank(self, lines: Iterable[int]) -> int:
        blank = itertools.takewhile(lambda line: not self._lines[line - 1].strip(), lines)
        return len(list(blank))


def _last_line(node: Node) -> int:
    return node.end_lineno or node.lineno


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
