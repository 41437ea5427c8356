"""How the builder reads one word: as the converter of the generated module would, or not at all."""

import json
from collections.abc import Iterator
from dataclasses import replace

from argsmith.analysis.wording import requirements
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.values import Json
from argsmith.render.python.converters import Converters
from argsmith.render.python.shapes import checks_early
from argsmith.render.site.builder import messages
from argsmith.render.site.builder.data import Check, Reader, Reading

_TAKE_ANY_TEXT = ("str", "pathlib.Path")  # converters that refuse nothing


def reading(value: Json, written: Json = None) -> Reading:
    """Return a known value. A config file has `written` in its place, if that is given."""
    text = json.dumps(value if written is None else written, ensure_ascii=False)
    return Reading(value, messages.shown(value), text)


class Readers:
    """Describes the readers of one argument."""

    def __init__(self, converters: Converters, argument: Argument) -> None:
        self._converters = converters
        self._argument = argument
        self._is_modern = converters.context.modern
        self._is_secret = bool(argument.secrets)

    def of(self, reader: r.ValueReader, outer: r.ValueReader | None = None) -> Reader:
        """Return a reader's description. It may read the items of `outer`, a list in one word."""
        named = [(word, reading(value, word)) for word, value in reader.named_words.items()]
        found = self._by_kind(reader, outer or reader)
        return replace(found, named=named, checks=list(self._checks(reader)))

    def _by_kind(self, reader: r.ValueReader, whole: r.ValueReader) -> Reader:
        match reader:
            case r.ConverterReader(converter=converter):
                if reader.checks_text and converter.code in _TAKE_ANY_TEXT:
                    return Reader("scalar", types=["string"])
                doubt = f"only the script can run its converter, {converter.code}"
                return Reader("code", doubt=doubt, types=["string"] if reader.checks_text else [])
            case r.JsonReader():
                return Reader("json", doubt="the builder does not check JSON")
            case r.ListReader():
                return Reader(
                    "list",
                    exact=_nulls(reader.null_words if reader.takes_literal else ()),
                    is_modern=self._is_modern,
                    separator=reader.separator,
                    parts=[self.of(part, whole) for part in reader.parts],
                    takes_literal=reader.takes_literal,
                )
        return self._scalar(reader, whole)

    def _scalar(self, reader: r.ValueReader, whole: r.ValueReader) -> Reader:
        types = self._converters.word_types(reader)
        texts = [choice for choice in reader.schema.choices or () if isinstance(choice, str)]
        exact = [(text, reading(text)) for text in texts if len(types) > 1 and text != "null"]
        exact += _nulls(reader.null_words or (["null"] if "null" in types else []))
        found = Reader("scalar", exact=exact, types=types, is_modern=self._is_modern)
        if "string" in types:
            return found
        if not self._is_modern and ("integer" in types or "number" in types):
            name = self._converters.of_word(whole, self._argument.dest) or "str"
            refusal = messages.invalid_value(name, is_secret=self._is_secret)
            return replace(found, refusal=refusal, blames_whole_word=True)
        what = self._converters.expected(reader)
        found = replace(found, refusal=messages.expected(what, is_secret=self._is_secret))
        if "number" in types:
            return replace(found, not_finite=messages.not_finite(what, is_secret=self._is_secret))
        return found

    def _checks(self, reader: r.ValueReader) -> Iterator[Check]:
        if checks_early(reader):
            for test, requirement in requirements(reader.schema):
                yield Check(test, messages.unmet(requirement, is_secret=self._is_secret))


def _nulls(words: tuple[str, ...] | list[str]) -> list[tuple[str, Reading]]:
    return [(word, reading(None)) for word in words]
