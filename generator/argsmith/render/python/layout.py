"""Lay code out as black would, so that black has little left to do."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from argsmith import pysource

WIDTH = 88
INDENT = "    "

Lines = list[str]


@dataclass(frozen=True)
class Text:
    """A string argument, which is split over lines where it is too long. Black never does that."""

    pieces: tuple[str, ...]  # the source between the quotes, cut wherever a line may end
    prefix: str = ""  # such as `help=`
    mark: str = '"'
    fields: frozenset[str] = frozenset()  # in an f-string, the pieces that are `{...}`

    @classmethod
    def of(cls, text: str, prefix: str = "") -> "Text":
        quoted = pysource.quote(text)
        return cls(words(quoted[1:-1]), prefix, quoted[0])

    def __str__(self) -> str:
        return self.prefix + self._literal(self.pieces)

    def _literal(self, pieces: Sequence[str]) -> str:
        body = "".join(pieces)
        if self.fields and self.fields.isdisjoint(pieces):
            body = body.replace("{{", "{").replace("}}", "}")
        return f"{'' if self.fields.isdisjoint(pieces) else 'f'}{self.mark}{body}{self.mark}"

    def lines(self, width: int) -> Lines:
        rows: list[list[str]] = [[]]
        room = width - len(self.prefix) - 3
        for piece in self.pieces:
            if rows[-1] and len(piece) > room:
                rows.append([])
                room = width - 3
            rows[-1].append(piece)
            room -= len(piece)
        first, *rest = map(self._literal, rows)
        return [self.prefix + first, *rest]


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^ ]+ *| +", text))


def indent(lines: Iterable[str]) -> Lines:
    return [INDENT + line if line else line for line in lines]


def call(head: str, arguments: Sequence[str | Text], depth: int, tail: str = "") -> Lines:
    """`head(arguments)tail`, for code that stands `depth` levels in."""
    width = WIDTH - len(INDENT) * depth
    inside = ", ".join(map(str, arguments))
    if len(head) + len(inside) + len(tail) + 2 <= width or not arguments:
        return [f"{head}({inside}){tail}"]
    width -= len(INDENT)
    if len(inside) <= width and not (head.startswith("def ") and len(arguments) == 1):
        return [f"{head}(", INDENT + inside, f"){tail}"]
    rows: Lines = []
    for argument in arguments:
        too_long = isinstance(argument, Text) and len(str(argument)) >= width
        *first, last = argument.lines(width) if too_long else [str(argument)]  # type: ignore[union-attr]
        rows += [*first, last + "," * (len(arguments) > 1 or not first)]
    return [f"{head}(", *indent(rows), f"){tail}"]


def row(head: str, cells: Sequence[str], depth: int) -> Lines:
    """A tuple that is one entry of a dictionary."""
    line = f"{head}({', '.join(cells)}),"
    if len(line) <= WIDTH - len(INDENT) * depth:
        return [line]
    return [f"{head}(", *indent(f"{cell}," for cell in cells), "),"]


def prose(text: str, width: int) -> Lines:
    return textwrap.wrap(
        pysource.visible(" ".join(text.split())),
        max(width, 40),
        break_long_words=False,
        break_on_hyphens=False,
    )


def comment(text: str | None, depth: int) -> Lines:
    # mypy, black and ruff obey some comments; prose must not turn into one of those.
    harmless = re.sub(r"(?i)\b(type|fmt|yapf|mypy|ruff|isort|pyright)(?=:)", r"\1 ", text or "")
    harmless = re.sub(r"(?i)\b(no)(qa)", r"\1-\2", harmless)
    return [f"# {line}" for line in prose(harmless, WIDTH - len(INDENT) * depth - 2)]


def docstring(*paragraphs: str | None, depth: int) -> Lines:
    lines: Lines = []
    for text in paragraphs:
        if text and text.strip():
            escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
            lines += [""] * bool(lines) + prose(escaped, WIDTH - len(INDENT) * depth - 6)
    if not lines:
        return []
    if len(lines) == 1 and not lines[0].endswith('"'):
        return [f'"""{lines[0]}"""']
    return [f'"""{lines[0]}', *lines[1:], '"""']


def function(
    name: str, parameters: Sequence[str], returns: str, body: Lines, doc: str | None = None
) -> Lines:
    head = call(f"def {name}", parameters, 0, f" -> {returns}:")
    return [*head, *indent([*docstring(doc, depth=1), *body] or ["pass"])]
