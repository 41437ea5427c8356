"""What Tab offers for one word: choices, or paths."""

import re
from dataclasses import dataclass

from argsmith.analysis.spelling import spell_word
from argsmith.model.arguments import Argument
from argsmith.model.readers import ValueReader
from argsmith.model.values import AnyOf, Json, OneOf, ValueSchema

DIRECTORIES = "/"  # in place of a glob

# Controls, line separators and the marks that reorder text. They are listed, since what
# `str.isprintable` says changes with the version of Python.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\bvs)\.(?: (?=[A-Z])|$)")
_SUMMARY_LENGTH = 80
_MOST_GLOBS = 64


@dataclass(frozen=True)
class Offers:
    words: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()

    def __or__(self, other: "Offers") -> "Offers":
        return Offers(
            tuple(dict.fromkeys(self.words + other.words)),
            tuple(dict.fromkeys(self.globs + other.globs)),
        )


def offers(word: ValueReader, argument: Argument) -> Offers:
    """Free text gets file names, as it does from a shell that knows nothing of the command."""
    listed, free_text = _choices(word.schema)
    spelled = list(word.named_words)
    spelled += filter(None, (spell_word(word, value) for value in listed))
    if word.types and set(word.types) <= {"boolean", "null"} and not (word.named_words or listed):
        spelled += filter(None, (spell_word(word, value) for value in (True, False, None)))
    is_text = not word.json and (not word.types or "string" in word.types)
    may_be_path = is_text and free_text and not argument.choices_expr
    complete = argument.complete or ("file" if may_be_path else None)
    return Offers(
        tuple(dict.fromkeys(filter(can_be_typed, spelled))),
        globs(complete) if complete else (),
    )


def globs(complete: str) -> tuple[str, ...]:
    """`x-complete` as patterns for a file's name in which only `*` is special.

    That is all that the three shells agree on. `{a,b}` and `[ab]` are written out; any other
    wildcard or punctuation widens to `*`.
    """
    if complete in ("file", "directory"):
        return ("*" if complete == "file" else DIRECTORIES,)
    found = [""]
    for part in re.findall(r"\{[^{}]*\}|\[[^\]]+\]|[^{\[]+|.", complete.rpartition("/")[2]):
        if re.fullmatch(r"\{.*\}", part):
            options = part[1:-1].split(",")
        else:
            options = ["*"] if part.startswith("[") else [part]
            if re.fullmatch(r"\[\w+\]", part):
                options = list(part[1:-1])
        if len(found) * len(options) > _MOST_GLOBS:
            options = ["*"]
        found = [start + option for start in found for option in options]
    plain = (re.sub(r"[^A-Za-z0-9._-]+", "*", glob) for glob in found)
    return tuple(dict.fromkeys(glob or DIRECTORIES for glob in plain))


def can_be_typed(text: str) -> bool:
    return bool(text) and not _UNPRINTABLE.search(text)


def summary(description: str | None, *, deprecated: bool = False) -> str:
    """The first sentence, as one short line."""
    text = " ".join(_UNPRINTABLE.sub(" ", description or "").split())
    text = _SENTENCE_END.split(text, maxsplit=1)[0]
    if deprecated:
        text = f"(deprecated) {text}"
    if len(text) > _SUMMARY_LENGTH:
        text = text[: _SUMMARY_LENGTH - 3].rsplit(" ", 1)[0] + "..."
    return text.strip()


def _choices(value: ValueSchema) -> tuple[list[Json], bool]:
    """The values that it or its alternatives list, and whether any other string may do."""
    if value.choices is not None:
        return list(value.choices), False
    listed: list[Json] = []
    free_text = value.types is None or "string" in value.types
    for constraint in value.constraints:
        if isinstance(constraint, AnyOf | OneOf):
            options = [_choices(option) for option in constraint.options]
            listed += [choice for choices, _ in options for choice in choices]
            free_text = free_text and any(free for _, free in options)
    return listed, free_text
