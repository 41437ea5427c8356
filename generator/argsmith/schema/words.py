"""How the words of an argument are read, worked out from its type and its `x-` keywords."""

from argsmith.analysis.wording import requirement, type_names
from argsmith.model import values as v
from argsmith.model.arguments import Nargs, ValueReader
from argsmith.model.values import JsonType, ValueSchema
from argsmith.schema.expressions import Scope
from argsmith.schema.layers import Layers

_WORD_KEYWORDS = ("x-words", "x-converter", "x-json", "x-separator")


def is_only(value: ValueSchema, kind: JsonType) -> bool:
    """Whether the value has this type and no other, null aside."""
    return set(value.types or ()) - {"null"} == {kind}


def reads_a_word(layers: Layers) -> bool:
    return any(keyword in layers for keyword in (*_WORD_KEYWORDS, "x-nargs"))


class ReaderLoader:
    """Reads one use of an argument. Each `Layers` list starts with the innermost schema."""

    def __init__(self, scope: Scope, own: Layers) -> None:
        self.scope = scope
        self.own = own

    def _error(self, message: str, keyword: str, help: str | None = None) -> None:
        if not self.own.damaged:
            self.scope.documents.error(message, self.own.at(keyword), help)

    def use(self, value: ValueSchema, stack: list[Layers]) -> tuple[Nargs, ValueReader, bool]:
        """The `nargs`, the word, and whether the words are read together."""
        nargs = self._nargs(value, stack)
        if nargs in (None, "?"):
            return nargs, self.word(value, stack), False
        if is_only(value, "object"):
            holder = _holder(stack, "x-converter")
            if holder is None:
                hint = "name a function that takes the list of words"
                self._error("an object with `x-nargs` needs an `x-converter`", "x-nargs", hint)
                return nargs, ValueReader(value, ("object",)), True
            converter = self.scope.converter(holder.get("x-converter"), holder.at("x-converter"))
            return nargs, ValueReader(value, ("object",), converter=converter), True
        if value.types is not None and "array" not in value.types:
            hint = 'use `"type": "array"`, with the type of each word in `items`'
            self._error(f"`x-nargs` {nargs} gives a list", "x-nargs", hint)
        return nargs, *self.each(value, stack)

    def each(self, value: ValueSchema, stack: list[Layers]) -> tuple[ValueReader, bool]:
        """For a list with a word per item: the word, and whether they are read together."""
        parts = self._parts(value, stack)
        return (
            (ValueReader(value, ("array",), parts=parts), True) if parts[1:] else (parts[0], False)
        )

    def _nargs(self, value: ValueSchema, stack: list[Layers]) -> Nargs:
        if holder := _holder(stack, "x-nargs"):
            nargs: Nargs | float = holder.get("x-nargs")
            return int(nargs) if isinstance(nargs, float) else nargs
        one_word = any(layers.get(k) for layers in stack for k in ("x-json", "x-separator"))
        if one_word or not is_only(value, "array"):
            return None
        least, most = value.size("array")
        return least if least and least == most and least <= 100 else "+" if least else "*"

    def _parts(
        self, value: ValueSchema, outer: list[Layers], keywords: bool = True
    ) -> tuple[ValueReader, ...]:
        """A word for each prefix item and one for the rest."""
        indexes = [*range(value.prefix_length), None]
        return tuple(
            self.word(value.item(i), [outer[0].item(i), *(outer if keywords else [])], outer)
            for i in indexes
        )

    def word(
        self, value: ValueSchema, stack: list[Layers], outer: list[Layers] | None = None
    ) -> ValueReader:
        """`outer` are the layers of a list whose `x-converter` also reads this item."""
        for layers in stack:
            other = next((k for k in ("x-converter", "x-separator") if k in layers), None)
            if other and layers.get("x-json"):
                message = f"`x-json` and `{other}` are two ways to read the word"
                self.scope.documents.error(message, layers.at("x-json"), "keep one")
        holder = _holder(stack, "x-words")
        words = self._words(holder) if holder else ()
        if holder := _holder(stack, "x-separator"):
            if not is_only(value, "array"):
                message, hint = "`x-separator` needs an array", 'add `"type": "array"`'
                if self.own.get("x-action") == "append":
                    message = "with `append`, `x-separator` makes each item a list"
                    hint = "for one flat list use `extend`; or make `items` an array"
                self._error(message, "x-separator", hint)
            parts = self._parts(value, stack, keywords=False)
            return ValueReader(
                value, ("array",), words, separator=holder.get("x-separator"), parts=parts
            )
        if holder := _holder([*stack, *(outer or ())], "x-converter"):
            converter = self.scope.converter(holder.get("x-converter"), holder.at("x-converter"))
            return ValueReader(value, value.types or (), words, converter)
        holder = _holder(stack, "x-json")
        types = self._types(value, stack[0]) if not (holder and holder.get("x-json")) else None
        if types is None:
            return ValueReader(value, value.types or (), words, json=True)
        return ValueReader(value, types, words)

    def _types(self, value: ValueSchema, layers: Layers) -> tuple[JsonType, ...] | None:
        """The types that a plain word is tried as; None if it is a JSON word."""
        place = layers.at("type")
        if value.types is None:
            unsuited = [c for c in value.constraints if not _suits_a_string(c)]
            if unsuited and not layers.damaged and not self.own.damaged:
                message = f'with no `type` this is a string, so "{requirement(unsuited[0])}"'
                hint = "add a `type`, or `x-json`"
                self.scope.documents.error(f"{message} would never apply", place, hint)
            return ("string",)
        containers = {"array", "object"} & set(value.types)
        if containers and "string" in value.types:
            message = f"a word cannot be read as {type_names(value.types)}"
            self.scope.documents.error(message, place, 'add `"x-json": true`, or keep one type')
        return None if containers else value.types or ("string",)

    def _words(self, layers: Layers) -> tuple[tuple[str, v.Json], ...]:
        words: dict[str, v.Json] = {}
        for text, result in layers.get("x-words").items():
            if not v.same(words.setdefault(text.lower(), result), result):
                message = f"`{text}` is listed twice with different values, as case is ignored"
                self.scope.documents.error(message, layers.at("x-words", text))
        return tuple(words.items())


def _holder(stack: list[Layers], keyword: str) -> Layers | None:
    return next((layers for layers in stack if keyword in layers), None)


def _suits_a_string(constraint: v.Constraint) -> bool:
    if isinstance(constraint, v.Size):
        return constraint.of == "string"
    general = v.Choices | v.Pattern | v.Not | v.AnyOf | v.OneOf | v.Conditional
    return isinstance(constraint, general)
