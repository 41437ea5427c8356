"""The functions that read a word: argparse's `type=`."""

import ast

from argsmith.analysis.wording import join, type_names
from argsmith.model import readers as r
from argsmith.model.readers import ValueReader
from argsmith.model.steps import Expr, walk
from argsmith.model.values import JsonType
from argsmith.pysource import literal, quote
from argsmith.render.python import code
from argsmith.render.python.checks import failures, guarded
from argsmith.render.python.context import ModuleContext
from argsmith.render.python.literals import DataReaders
from argsmith.render.python.shapes import Shapes, checks_early
from argsmith.render.python.wrapping import Text

_SHORT = {"boolean": "bool", "integer": "int", "number": "float", "string": "str", "null": "null"}
_FILE_OPENERS = frozenset(
    ("FileType", "makedirs", "mkdir", "open", "touch", "write_bytes", "write_text")
)


class Converters:
    """Describes the converters of one independent command. `owner` goes into their names."""

    def __init__(self, context: ModuleContext, shapes: Shapes) -> None:
        self.context = context
        self.shapes = shapes
        self.data = DataReaders(context)

    def of_word(self, reader: ValueReader, owner: str, *, inner: bool = False) -> str | None:
        """Return the source of a callable that reads one word; None if the word is the value.

        An `inner` one is called by another converter, away from the imports of the parser.
        """
        check = self.checker(reader, owner)
        if not reader.named_words and not check:
            match reader:
                case r.ConverterReader(converter=converter):
                    is_imported = self.is_direct(reader) and not inner
                    if is_imported or not self.context.local_imports([converter]):
                        return converter.code
                case r.JsonReader() if helper := self._plain_json_helper(reader):
                    return self.context.helper(helper)
                case r.ScalarReader() if len(self.word_types(reader)) == 1:
                    return self._of_type(self.word_types(reader)[0])
        body = (*_named_words(reader), *self._other_words(reader, owner, check))
        is_its_own = check or isinstance(reader, r.LiteralReader)
        name = f"_read_{owner}" if is_its_own else self._name(reader)
        return self.context.function(name, "word: str", "Any", body)

    def _plain_json_helper(self, reader: r.JsonReader) -> str | None:
        """Return the helper that reads the word, if it needs to be told nothing more."""
        if not isinstance(reader, r.LiteralReader):
            return "_json"
        if reader.takes_text:
            return None if reader.types else "_literal_or_text"
        return "_literal" if type(reader) is r.LiteralReader else None

    def _json_call(self, reader: r.JsonReader, owner: str) -> str:
        """Return the source that reads `word` as JSON, or as a Python literal too."""
        helper = self.context.helper
        if plain := self._plain_json_helper(reader):
            return f"{helper(plain)}(word)"
        if type(reader) is r.LiteralReader:
            return f"{helper('_literal_or_text')}(word, {', '.join(map(quote, reader.types))})"
        return f"{helper('_read_literal')}({self.data.of(reader, owner)}, word)"

    def of_words(self, reader: ValueReader, owner: str) -> str:
        """Return the source of a callable that reads all the words of one use."""
        if isinstance(reader, r.ConverterReader):
            imports = self.context.local_imports([reader.converter])
            if not imports:
                return reader.converter.code
            body = (*imports, _return(_called(reader.converter.code, "words")))
        else:
            assert isinstance(reader, r.ListReader)
            body = self._each_item(reader, owner, "words", "item", check=None)
        return self.context.function(f"_read_{owner}", "words: list[str]", "Any", body)

    def is_direct(self, reader: r.ConverterReader) -> bool:
        """Return whether it is imported when the parser is built, as in a script by hand."""
        if self.context.modern or self.shapes.has_other_sources or reader.named_words:
            return False
        return self.context.host.keys().isdisjoint(reader.converter.names)

    def checker(self, reader: ValueReader, owner: str) -> str | None:
        """Return a function that hands back its argument if that meets the reader's schema."""
        if not checks_early(reader):
            return None
        body = []
        shape = self.shapes.of_unnamed_word(reader)
        for failure in failures(self.context, self.shapes, reader.schema, "value", shape):
            head = f"raise {self.context.helper('_refusal')}"
            refusal = code.Call(head, (Text.of(failure.requirement), "value"))
            body.append(guarded(self.context, failure.test, refusal))
        if not body:
            return None
        return self.context.function(
            f"_checked_{owner}", "value: Any", "Any", (*body, _return("value"))
        )

    def opens_file(self, reader: ValueReader) -> bool:
        """Return whether the schema shows that reading a word opens or makes a file."""
        pending = r.converters_of(reader)
        if not pending:
            return False
        unseen = {function.name: function for function in self.context.module.functions}
        while pending:
            expression = pending.pop()
            if not _FILE_OPENERS.isdisjoint(_words_in(expression)):
                return True
            for name in unseen.keys() & set(expression.names):
                pending += [e for step in walk(unseen.pop(name).steps) for e in step.expressions]
        return False

    def word_types(self, reader: ValueReader) -> list[JsonType]:
        """Return the types that a word can have, if `x-words` does not list it."""
        types = list(reader.types)
        choices = reader.schema.choices
        null_is_text = choices is None or "null" in choices or not self.context.modern
        if "null" in types and "string" in types and null_is_text and not reader.null_words:
            types.remove("null")
        if "boolean" in types and reader.named_words:
            types.remove("boolean")
        return types

    def expected(self, reader: ValueReader) -> str:
        """Return the words that a reader takes, as its error lists them after "expected"."""
        types = [type_names([name]) for name in self.word_types(reader)]
        return join([*reader.named_words, *types], "or")

    def _of_type(self, kind: JsonType) -> str | None:
        if kind == "string":
            return None
        if kind in ("integer", "number") and not self.context.modern:
            return _SHORT[kind]
        return self.context.helper(f"_{kind}")

    def _name(self, reader: ValueReader) -> str:
        """Return a name for a converter. Under stock, argparse quotes it in its errors."""
        private = "_" if self.context.modern else ""
        if isinstance(reader, r.ConverterReader):
            name = reader.converter.code.rpartition(".")[2][:30]
            if self.context.modern or reader.named_words:
                return f"_{name.lower()}"
            self.context.release(name)
            return name
        if isinstance(reader, r.ListReader):
            item = "_".join(_SHORT.get(name, "json") for name in reader.parts[-1].types)
            return f"{private}{item or 'value'}_list"
        name = "_or_".join(_SHORT.get(name, name) for name in reversed(reader.types)) or "json"
        return f"_{name}_word" if reader.named_words else f"{private}{name}"

    def _other_words(self, reader: ValueReader, owner: str, check: str | None) -> code.Block:
        """Return the statements for a word that `x-words` does not list."""
        match reader:
            case r.ConverterReader(converter=converter):
                imports = self.context.local_imports([converter])
                if reader.checks_text:
                    return (*imports, _return(_called(converter.code, _called(check, "word"))))
                return (*imports, _return(_called(converter.code, "word"), check))
            case r.JsonReader():
                return (_return(self._json_call(reader, owner), check),)
            case r.ListReader():
                return self._split(reader, owner, check)
        return self._first_fit(reader, check)

    def _split(self, reader: r.ListReader, owner: str, check: str | None) -> code.Block:
        items = f"word.split({literal(reader.separator)})"
        converters = [self.of_word(part, owner, inner=True) for part in reader.parts]
        trims_itself = all(converter in ("int", "float") for converter in converters)
        item = "item" if trims_itself else "item.strip()"
        if not self.context.modern:
            return self._each_item(reader, owner, items, item, check)
        setup: list[code.Statement] = [code.Line(f"items = {items} if word.strip() else []")]
        if reader.takes_literal:
            setup = [
                *_null_words(reader, check),
                code.Line(f"items: Any = {self.context.helper('_item_words')}(word)"),
                code.when("items is None", *setup),
            ]
        return (*setup, *self._each_item(reader, owner, "items", item, check))

    def _each_item(
        self, reader: r.ListReader, owner: str, items: str, item: str, check: str | None
    ) -> code.Block:
        converters = [self.of_word(part, owner, inner=True) for part in reader.parts]
        if len(converters) == 1:
            return (_return(f"[{_called(converters[0], item)} for item in {items}]", check),)
        listed = ", ".join(converter or "str" for converter in converters)
        each = f"readers[min(i, {len(converters) - 1})]({item}) for i, item in enumerate({items})"
        return code.Line(f"readers: list[Any] = [{listed}]"), _return(f"[{each}]", check)

    def _first_fit(self, reader: ValueReader, check: str | None) -> code.Block:
        """Return the statements that try each type in turn."""
        types = self.word_types(reader)
        block = _constant_words(reader, types, check)
        numeric = [str(self._of_type(name)) for name in types if name in ("integer", "number")]
        last = numeric.pop() if numeric and "string" not in types else None
        caught = "argparse.ArgumentTypeError" if self.context.modern else "ValueError"
        for index, convert in enumerate(numeric):
            target = "number" if index else "number: Any"
            attempt = code.Line(f"{target} = {convert}(word)")
            block.append(code.Try((attempt,), caught, (), otherwise=(_return("number", check),)))
        if "string" in types:
            return (*block, _return("word", check))
        expected = self.expected(reader)
        if last is None:
            head = f"raise {self.context.helper('_expected')}"
            return (*block, code.Call(head, (Text.of(expected), "word")))
        arguments = f"word, {quote(expected)}" if self.context.modern else "word"
        return (*block, _return(f"{last}({arguments})", check))


def _named_words(reader: ValueReader) -> list[code.Statement]:
    by_value: dict[str, list[str]] = {}
    for text, value in reader.named_words.items():
        by_value.setdefault(literal(value), []).append(text)
    block: list[code.Statement] = []
    for value, texts in by_value.items():
        test = f"in {literal(tuple(texts))}" if len(texts) > 1 else f"== {quote(texts[0])}"
        block.append(code.when(f"word.lower() {test}", _return(value)))
    return block


def _constant_words(
    reader: ValueReader, types: list[JsonType], check: str | None
) -> list[code.Statement]:
    """Return the statements for `null`, `true`, `false`, and choices that only look like them."""
    block: list[code.Statement] = []
    texts = [choice for choice in reader.schema.choices or () if isinstance(choice, str)]
    lookalikes = tuple(filter(_looks_like_a_scalar, texts))
    if lookalikes and len(types) > 1:
        block.append(code.when(f"word in {literal(lookalikes)}", _return("word")))
    block += _null_words(reader, check)
    if "null" in types and not reader.null_words:
        block.append(code.when('word == "null"', _return("None", check)))
    if "boolean" in types:
        truth = _return('word.lower() == "true"', check)
        block.append(code.when('word.lower() in ("true", "false")', truth))
    return block


def _null_words(reader: ValueReader, check: str | None) -> list[code.Statement]:
    words = reader.null_words
    test = f"word == {quote(words[0])}" if len(words) == 1 else f"word in {literal(words)}"
    return [code.when(test, _return("None", check))] if words else []


def _return(value: str, check: str | None = None) -> code.Line:
    return code.Line(f"return {_called(check, value)}")


def _called(function: str | None, argument: str) -> str:
    """Return the source of a call; with no function, the argument itself."""
    if function is None:
        return argument
    is_dotted_name = function.replace(".", "_").isidentifier()
    return f"{function}({argument})" if is_dotted_name else f"({function})({argument})"


def _looks_like_a_scalar(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return text.lower() in ("true", "false")
    return True


def _words_in(expression: Expr) -> set[str]:
    """Return the names and the attributes that an expression writes."""
    attributes = [n.attr for n in ast.walk(expression.tree) if isinstance(n, ast.Attribute)]
    return {*expression.names, *attributes}
