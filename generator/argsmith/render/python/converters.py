"""The functions that read a word: argparse's `type=`."""

import contextlib
from collections.abc import Callable

from argsmith.analysis.wording import join, type_names
from argsmith.model.readers import ValueReader
from argsmith.model.values import JsonType
from argsmith.pysource import literal, quote
from argsmith.render.python import layout
from argsmith.render.python.checks import failures, refuse
from argsmith.render.python.context import Context
from argsmith.render.python.layout import Lines, Text, indent
from argsmith.render.python.shapes import Shapes, checks_early

_SHORT = {"boolean": "bool", "integer": "int", "number": "float", "string": "str", "null": "null"}


class Converters:
    def __init__(self, context: Context, shapes: Shapes) -> None:
        self.context = context
        self.shapes = shapes

    def of(self, word: ValueReader, owner: str, *, inner: bool = False) -> str | None:
        """The source of a callable that reads the word; None if the word is the value.

        An `inner` one is called by another converter, away from the imports of the parser.
        """
        check = self.checker(word, owner)
        if not word.named_words and not check:
            if word.converter and ((self.is_direct(word) and not inner) or not self._imports(word)):
                return word.converter.code
            if word.json:
                return self.context.helper("_json")
            if not word.converter and not word.parts and len(self._types(word)) == 1:
                return self._single(self._types(word)[0])
        body = self._named_words(word) + self._rest(word, owner, check)
        return self.context.function(self._name(word, owner, check), "word: str", "Any", body)

    def is_direct(self, word: ValueReader) -> bool:
        """Under stock a standard converter is imported when the parser is built, as by hand."""
        converter = word.converter
        if self.context.modern or self.shapes.settings or not converter:
            return False
        return not (word.named_words or self.context.host.keys() & set(converter.names))

    def gatherer(self, word: ValueReader, owner: str) -> str:
        """The source of a callable that reads all the words of one use."""
        if word.converter and not self._imports(word):
            return word.converter.code
        if word.converter:
            body = [*self._imports(word), f"return {_called(word.converter.code, 'words')}"]
        else:
            body = self._each(word, owner, "words", "item")
            if not self.context.modern:  # there `_Gather` lets other exceptions through
                error = "raise argparse.ArgumentTypeError(error) from None"
                body = [
                    "try:",
                    *indent(body),
                    "except (TypeError, ValueError) as error:",
                    f"    {error}",
                ]
        return self.context.function(f"_read_{owner}", "words: list[str]", "Any", body)

    def _imports(self, word: ValueReader) -> Lines:
        return self.context.imports([word.converter], set())

    def _types(self, word: ValueReader) -> tuple[JsonType, ...]:
        """Those that a plain word can have. A string takes `null` too, unless it is no choice."""
        choices = word.schema.choices
        null_is_text = choices is None or "null" in choices or not self.context.modern
        dropped = {
            "null": "string" in word.types and null_is_text,
            "boolean": bool(word.named_words),
        }
        return tuple(name for name in word.types if not dropped.get(name))

    def _single(self, kind: JsonType) -> str | None:
        if kind == "string":
            return None
        if kind in ("integer", "number") and not self.context.modern:
            return _SHORT[kind]
        return self.context.helper(f"_{kind}")

    def _name(self, word: ValueReader, owner: str, check: str | None) -> str:
        if check:
            return f"_read_{owner}"
        if word.converter:
            name = word.converter.code.rpartition(".")[2][:30]
            if self.context.modern or word.named_words:
                return f"_{name.lower()}"
            self.context.release(name)
            return name  # argparse quotes it in its errors
        if word.parts:
            item = "_".join(_SHORT.get(name, "json") for name in word.parts[-1].types) or "value"
            return f"{'_' * self.context.modern}{item}_list"
        name = "_or_".join(_SHORT.get(name, name) for name in reversed(word.types)) or "json"
        return f"_{name}_word" if word.named_words else f"{'_' * self.context.modern}{name}"

    def checker(self, word: ValueReader, owner: str) -> str | None:
        """A function that returns its argument if that meets the word's constraints."""
        if not checks_early(word):
            return None
        lines: Lines = []
        shape = self.shapes.of_read(word)
        for failure, text in failures(self.context, self.shapes, word.schema, "value", shape):
            message = Text.of(f"{text} (got ".replace("{", "{{").replace("}", "}}"))
            pieces = (*message.pieces, "{value!r}", ")")
            error = Text(pieces, mark=message.mark, fields=frozenset(["{value!r}"]))
            lines += refuse(failure, "argparse.ArgumentTypeError", [error])
        if not lines:
            return None
        return self.context.function(
            f"_checked_{owner}", "value: Any", "Any", [*lines, "return value"]
        )

    def _named_words(self, word: ValueReader) -> Lines:
        by_result: dict[str, list[str]] = {}
        for text, result in word.named_words.items():
            by_result.setdefault(literal(result), []).append(text)
        lines: Lines = []
        for result, texts in by_result.items():
            test = f"in {literal(tuple(texts))}" if texts[1:] else f"== {quote(texts[0])}"
            lines += [f"if word.lower() {test}:", f"    return {result}"]
        return lines

    def _rest(self, word: ValueReader, owner: str, check: str | None) -> Lines:
        """What becomes of a word that `x-words` does not list."""

        def result(code: str) -> str:
            return f"return {check}({code})" if check else f"return {code}"

        if word.converter:
            text = f"{check}(word)" if check and word.checks_text else "word"
            converted = _called(word.converter.code, text)
            return [
                *self._imports(word),
                f"return {converted}" if word.checks_text else result(converted),
            ]
        if word.json:
            return [result(f"{self.context.helper('_json')}(word)")]
        if word.separator is not None:
            items = f"word.split({quote(word.separator)})"
            setup = [f"items = {items} if word.strip() else []"] if self.context.modern else []
            numbers = all(
                self.of(part, owner, inner=True) in ("int", "float") for part in word.parts
            )
            item = "item" if numbers else "item.strip()"  # int and float trim by themselves
            *before, last = self._each(word, owner, "items" if setup else items, item)
            return [*setup, *before, result(last.removeprefix("return "))]
        return self._first_fit(word, result)

    def _each(self, word: ValueReader, owner: str, items: str, item: str) -> Lines:
        readers = [self.of(part, owner, inner=True) for part in word.parts]
        if len(readers) == 1:
            return [
                f"return [{_called(readers[0], item) if readers[0] else item} for item in {items}]"
            ]
        listed = ", ".join(reader or "str" for reader in readers)
        each = f"readers[min(i, {len(readers) - 1})]({item}) for i, item in enumerate({items})"
        return [f"readers: list[Any] = [{listed}]", f"return [{each}]"]

    def _first_fit(self, word: ValueReader, result: Callable[[str], str]) -> Lines:
        """Try each type in turn; `result` makes the statement that returns a value."""
        types, modern = self._types(word), self.context.modern
        texts = [choice for choice in word.schema.choices or () if isinstance(choice, str)]
        lookalikes = tuple(filter(_is_scalar, texts)) if types[1:] else ()
        lines = [f"if word in {literal(lookalikes)}:", "    return word"] if lookalikes else []
        if "null" in types:
            lines += ['if word == "null":', *indent([result("None")])]
        if "boolean" in types:
            truth = result('word.lower() == "true"')
            lines += ['if word.lower() in ("true", "false"):', *indent([truth])]
        numeric = [self._single(name) for name in types if name in ("integer", "number")]
        last = numeric.pop() if numeric and "string" not in types else None
        caught = "argparse.ArgumentTypeError" if modern else "ValueError"
        for index, read in enumerate(numeric):
            number = "number" if index else "number: Any"
            lines += ["try:", f"    {number} = {read}(word)", f"except {caught}:", "    pass"]
            lines += ["else:", *indent([result("number")])]
        if "string" in types:
            return [*lines, result("word")]
        named = list(word.named_words)
        expected = Text.of(join([*named, *(type_names([name]) for name in types)], "or"))
        if last:
            return [*lines, result(f"{last}(word, {expected})" if modern else f"{last}(word)")]
        error = self.context.helper("_expected")
        return lines + layout.call(f"raise {error}", [expected, "word"], 1)


def _called(code: str, argument: str) -> str:
    simple = code.replace(".", "_").isidentifier()
    return f"{code}({argument})" if simple else f"({code})({argument})"


def _is_scalar(text: str) -> bool:
    """Whether a string would be read as another type first."""
    with contextlib.suppress(ValueError):
        float(text)
        return True
    return text.lower() in ("true", "false")
