"""What Tab offers for one word: choices, or paths."""

import re
from dataclasses import dataclass

from argsmith.analysis.spelling import spell_word
from argsmith.model.arguments import Argument
from argsmith.model.readers import JsonReader, ValueReader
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
    """The words that Tab offers, and the patterns of the file names that it offers."""

    words: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()

    def __or__(self, other: "Offers") -> "Offers":
        return Offers(
            tuple(dict.fromkeys(self.words + other.words)),
            tuple(dict.fromkeys(self.globs + other.globs)),
        )


def offers(reader: ValueReader, argument: Argument) -> Offers:
    """Return the offers for one word. Free text gets file names, as it does from a bare shell."""
    values = _listed_values(reader.schema)
    is_truth_value = bool(reader.types) and set(reader.types) <= {"boolean", "null"}
    if is_truth_value and not (reader.named_words or values):
        values = [True, False, None]
    spelled = [*reader.named_words, *(spell_word(reader, value) for value in values)]
    words = tuple(dict.fromkeys(word for word in spelled if word and can_be_typed(word)))

    if argument.complete:
        return Offers(words, globs(argument.complete))
    is_text = not isinstance(reader, JsonReader) and (not reader.types or "string" in reader.types)
    if is_text and _takes_free_text(reader.schema) and not argument.choices_expr:
        return Offers(words, globs("file"))
    return Offers(words)


def globs(complete: str) -> tuple[str, ...]:
    """Return `x-complete` as patterns for a file's name in which only `*` is special.

    That is all that the three shells agree on. `{a,b}` and `[ab]` are written out; any other
    wildcard or punctuation widens to `*`.
    """
    if complete in ("file", "directory"):
        return ("*" if complete == "file" else DIRECTORIES,)
    found = [""]
    for part in re.findall(r"\{[^{}]*\}|\[[^\]]+\]|[^{\[]+|.", complete.rpartition("/")[2]):
        options = _glob_options(part)
        if len(found) * len(options) > _MOST_GLOBS:
            options = ["*"]
        found = [start + option for start in found for option in options]
    plain = (re.sub(r"[^A-Za-z0-9._-]+", "*", glob) for glob in found)
    return tuple(dict.fromkeys(glob or DIRECTORIES for glob in plain))


def _glob_options(part: str) -> list[str]:
    """Return what one part of a glob may stand for."""
    if re.fullmatch(r"\{.*\}", part):
        return part[1:-1].split(",")
    if re.fullmatch(r"\[\w+\]", part):
        return list(part[1:-1])
    return ["*"] if part.startswith("[") else [part]


def can_be_typed(text: str) -> bool:
    """Return whether a word can stand in the table and on a command line."""
    return bool(text) and not _UNPRINTABLE.search(text)


def summary(description: str | None, *, deprecated: bool = False) -> str:
    """Return the first sentence, as one short line."""
    text = " ".join(_UNPRINTABLE.sub(" ", description or "").split())
    text = _SENTENCE_END.split(text, maxsplit=1)[0]
    if deprecated:
        text = f"(deprecated) {text}"
    if len(text) > _SUMMARY_LENGTH:
        text = text[: _SUMMARY_LENGTH - 3].rsplit(" ", 1)[0] + "..."
    return text.strip()


def _listed_values(schema: ValueSchema) -> list[Json]:
    """Return the values that the schema or its alternatives list."""
    if schema.choices is not None:
        return list(schema.choices)
    values = []
    for alternatives in _alternatives(schema):
        for option in alternatives.options:
            values += _listed_values(option)
    return values


def _takes_free_text(schema: ValueSchema) -> bool:
    """Return whether a string that is not listed may do."""
    if schema.choices is not None or not (schema.types is None or "string" in schema.types):
        return False
    return all(any(map(_takes_free_text, each.options)) for each in _alternatives(schema))


def _alternatives(schema: ValueSchema) -> list[AnyOf | OneOf]:
    return [each for each in schema.constraints if isinstance(each, AnyOf | OneOf)]
