"""A piece of shell text, and how the commands in an example are told from what is around them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from argsmith.execution.shell.text import UNKNOWN, Text, join_with

_PROMPT = re.compile(r"[ \t]*(\([\w.-]+\) )?([\w.-]+@[\w.-]+:\S*?[$#] |[$%] |!(?=\S))")
_LEAD_IN = re.compile(r"[ \t]*((?i:usage|examples?|run|e\.g\.)[:,] +|[-*>] +|>>> +)?")
_COMMAND = re.compile(
    r"(python[\d.]*|torchrun|accelerate launch|deepspeed|srun|mpirun|horovodrun|uv run|export) "
    r"|[A-Z_][A-Z_\d]*=|cd \S+ *($|&&|;)|\./\S+\.py\b|#.*argsmith: *ignore"
)
_WRAP_BEFORE_FLAG = re.compile(r"(?<=[^\\\s])[ \t]*\n(?=[ \t]*(--?[A-Za-z]|\[--?\w|\.\.\.))")
_PLACEHOLDER = re.compile(
    r"(?<![\w$\[])\[[^\s\[\]][^\[\]\n]{0,100}\]|(?<![${])\{\w[\w ]{0,100}\}|%[A-Z_]{1,100}%"
    r'|(?<=")(?i:path to|your) [^"\n]{1,100}(?=")'
)
_WINDOWS_CONTINUATION = re.compile(r"(?<= )[`^](?=[ \t]*\n)")
_SECOND_PROMPT = re.compile(r"\\\n[ \t]*(>)[ \t]+(?=-|\S+[ \t]+\S)")
_SLASHED_COMMENT = re.compile(r"[ \t](// .*)")
_SPACE_AFTER_BACKSLASH = re.compile(r"\\([ \t]+(?:#.*)?)(?=\n)")


@dataclass(frozen=True)
class Snippet:
    """Shell text that one shell would run."""

    text: Text
    is_example: bool = False  # people read it, so it may hold placeholders
    may_be_prose: bool = False  # a line may be a sentence that starts like a command
    span: range | None = None  # where it is written, if parts of its text come from elsewhere


def shell_example(text: Text) -> Snippet:
    """Return a block of shell text. If it has prompts, the lines without one are output."""
    lines = list(_unwrapped(text).logical_lines())
    if not any(_PROMPT.match(line.chars) for line in lines):
        return Snippet(join_with("\n", lines), is_example=True)
    return Snippet(_commands_among(lines), is_example=True)


def mixed_example(text: Text) -> Snippet:
    """Return the lines that look like commands, in text that is mostly something else."""
    commands = _commands_among(_unwrapped(text).logical_lines())
    return Snippet(commands, is_example=True, may_be_prose=True)


def _commands_among(lines: Iterable[Text]) -> Text:
    commands = []
    for line in lines:
        prompt = _PROMPT.match(line.chars)
        start = prompt or _LEAD_IN.match(line.chars)
        rest = line[start.end() :] if start else line
        if prompt or _COMMAND.match(rest.chars):
            commands.append(rest)
    return join_with("\n", commands)


def _in_shell_notation(text: Text) -> Text:
    """Return an example with marks for its placeholders, and without what is only for readers."""
    chars = text.chars.replace("\N{NO-BREAK SPACE}", " ")
    chars = _PLACEHOLDER.sub(lambda found: UNKNOWN * len(found[0]), chars)
    chars = _WINDOWS_CONTINUATION.sub(r"\\", chars)
    text = Text(chars, text.offsets).without(_SPACE_AFTER_BACKSLASH)
    return text.without(_SECOND_PROMPT).without(_SLASHED_COMMENT)


def _unwrapped(text: Text) -> Text:
    """Return the text with lines joined as a reader would, though a backslash is missing."""
    text = _in_shell_notation(text)
    parts, start = [], 0
    for found in _WRAP_BEFORE_FLAG.finditer(text.chars):
        line = text.chars[text.chars.rfind("\n", 0, found.start()) + 1 : found.start()]
        comment = re.search(r"(^|\s)#.*", line)
        end = found.start() - (len(comment[0]) if comment else 0)
        parts += [text[start:end], Text.made_at(" ", text.offsets[found.start()])]
        start = found.end()
    return Text.join([*parts, text[start:]])
