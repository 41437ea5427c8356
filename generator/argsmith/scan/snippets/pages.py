"""The code blocks of Markdown and reStructuredText."""

import bisect
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from argsmith.execution.shell.text import Text
from argsmith.scan.snippets.snippet import Snippet, mixed_example, shell_example

_SHELLS = re.compile(r"|(ba|z)?sh|shell.*|console|terminal|commandline|cli|slurm|sbatch")
_OFTEN_HOLD_COMMANDS = re.compile(r"i?python3?|py|text|txt|plain(text)?|none|train|test|eval")
# Without HTML, a fence directly under `<details>` is a fence.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("inline")
_COMMENT = re.compile(r"^[ \t]*<!--.*?(-->|\Z)", re.DOTALL | re.MULTILINE)
_RST_HEAD = re.compile(
    r"^(?P<indent>[ \t]*)(?:\.\. (?:code-block|code|sourcecode):: *(?P<language>\S*)"
    r"|(?![ \t]|\.\. ).*::)[ \t]*\n",
    re.MULTILINE,
)
_RST_OPTIONS = re.compile(r"([ \t]+:[\w-]+:.*\n)*")


def in_markdown(text: str) -> Iterator[Snippet]:
    """Yield the fenced and the indented blocks, but none that is commented out."""
    line_ends = [found.start() for found in re.finditer(r"\n|\Z", text)]
    comments = [edge for found in _COMMENT.finditer(text) for edge in found.span()]
    for token in _MARKDOWN.parse(text):
        if token.type not in ("fence", "code_block") or not token.map:
            continue
        first = token.map[0] + (token.type == "fence")
        lines = []
        for end, line in zip(
            line_ends[first : token.map[1]], token.content.split("\n"), strict=False
        ):
            lines.append(Text.at(f"{line}\n", max(end - len(line), 0)))
        if lines and bisect.bisect(comments, lines[0].offsets[0]) % 2 == 0:
            language = re.sub(r"^\{code(-block|-cell)?\}", "", token.info.strip()).split()
            yield from _block(Text.join(lines), language[0].strip("{.}") if language else "")


def in_rst(text: str) -> Iterator[Snippet]:
    """Yield the literal blocks and those of `code-block`."""
    start = 0
    while head := _RST_HEAD.search(text, start):
        options = _RST_OPTIONS.match(text, head.end())
        start = options.end() if options else head.end()
        deeper = re.compile(rf"(?:[ \t]*\n|{head['indent']}[ \t]+\S.*\n?)*")
        body = deeper.match(text, start)
        if body and (first := re.search(r"^[ \t]+(?=\S)", body[0], re.MULTILINE)):
            indent = re.compile(f"^({first[0]})", re.MULTILINE)
            yield from _block(Text.at(body[0], start).without(indent), head["language"] or "")
            start = body.end()


def _block(text: Text, language: str) -> Iterator[Snippet]:
    if _SHELLS.fullmatch(language.lower()):
        yield shell_example(text)
    elif _OFTEN_HOLD_COMMANDS.fullmatch(language.lower()):
        yield mixed_example(text)
