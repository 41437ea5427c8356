"""How an argument gets its value, worked out from its type and its `x-` keywords."""

from dataclasses import dataclass, replace

from argsmith.analysis.types import stored_type
from argsmith.analysis.wording import requirement, type_names
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.readers import Nargs, Reader, ValueReader
from argsmith.model.steps import Expr
from argsmith.model.values import JsonLiteral, JsonType, ValueSchema
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.literals import LiteralLoader, null_words
from argsmith.schema.objects import form_of
from argsmith.schema.stack import SchemaStack

_WORD_KEYWORDS = ("x-words", "x-converter", "x-json", "x-separator", "x-nargs")
_MOST_EXACT_WORDS = 100  # a longer list of a fixed length is read with `+`, and then counted


def is_only(schema: ValueSchema, kind: JsonType) -> bool:
    """Return whether the value has this type and no other, null aside."""
    return set(schema.types or ()) - {"null"} == {kind}


@dataclass(frozen=True)
class _Use:
    """What one use of an argument takes."""

    nargs: Nargs
    value_reader: ValueReader
    gathers: bool = False  # the value reader gets all the words together


class ReaderLoader:
    """Builds the reader of one argument.

    In its methods, `stacks` is where to look for an `x-` keyword: first in the schemas of the
    value being read, then in those of the lists around it.
    """

    def __init__(
        self, scope: ExpressionScope, own: SchemaStack, literals: LiteralLoader | None
    ) -> None:
        self.scope = scope
        self.own = own
        self.literals = literals  # None where words are never Python literals

    def load(self, schema: ValueSchema) -> Reader:
        """Return the reader of an argument with this value. A switch has no negative flags yet."""
        action = self.own.get("x-action") or self._usual_action(schema)
        reader = self._reader(action, schema)
        needed = stored_type(reader)
        if needed and schema.types is not None and needed not in schema.types:
            message = f"`{action}` needs the type `{needed}`"
            self.scope.errors.add(message, self.own.at("x-action"))
        return reader

    def _error(self, message: str, keyword: str, help: str | None = None) -> None:
        if not self.own.damaged:
            self.scope.errors.add(message, self.own.at(keyword), help)

    def _usual_action(self, schema: ValueSchema) -> str:
        reads_a_word = any(keyword in self.own for keyword in _WORD_KEYWORDS)
        is_boolean = is_only(schema, "boolean") if self.literals else schema.types == ("boolean",)
        if is_boolean and not reads_a_word and not self.own.get("x-positional"):
            return "store_true"
        return "store"

    def _reader(self, action: str, schema: ValueSchema) -> Reader:
        match action:
            case "store_true" | "store_false" | "BooleanOptionalAction":
                takes_null = self.literals is not None and schema.is_nullable
                return r.Switch(const=action != "store_false", takes_null=takes_null)
            case "store_const":
                return r.StoreConst(self._needed_const(action))
            case "append_const":
                return r.AppendConst(self._needed_const(action))
            case "count":
                return r.Count()
            case "help":
                return r.ShowHelp()
            case "version":
                return r.ShowVersion()
        return self._words_reader(action, schema)

    def _needed_const(self, action: str) -> JsonLiteral:
        if "x-const" not in self.own:
            self._error(f"`{action}` needs an `x-const`", "x-action")
        return JsonLiteral(self.own.get("x-const"))

    def _words_reader(self, action: str, schema: ValueSchema) -> Reader:
        own = self.own
        kind: type[r.Store | r.Gather | r.Append | r.Extend]
        if action == "append":
            kind, use = r.Append, self._use(schema.item(), [self._item(own), own])
        elif action == "extend":
            kind, use = r.Extend, self._extending_use(schema)
        else:
            kind, use = r.Store, self._use(schema, [own])
        if use.gathers and kind is r.Store:
            kind = r.Gather
        elif use.gathers:
            hint = "give all items one type, or use `x-separator`"
            self.scope.errors.add(f"`{action}` reads each word alike", own.at("x-action"), hint)
        const = None
        if use.nargs == "?" and "x-const" in own:
            const = JsonLiteral(own.get("x-const"))
        choices = None
        if "x-choices" in own:
            choices = self.scope.expression(own.get("x-choices"), own.at("x-choices"))
        reader = kind(
            value_reader=use.value_reader, nargs=use.nargs, const=const, choices_expr=choices
        )
        if not self._takes_whole_list(reader):
            return reader
        words = null_words(schema, choices_of=schema.item())
        unnamed = tuple(word for word in words if word.lower() not in use.value_reader.named_words)
        return replace(reader, takes_literal=True, null_words=unnamed)

    def _takes_whole_list(self, reader: r.WordsReader) -> bool:
        """Return whether it reads a list item by item, and one word may stand for them all."""
        value_reader = reader.value_reader
        if self.literals is None or r.converters_of(value_reader) or reader.nargs in ("?", "..."):
            return False
        if reader.nargs is None:
            return isinstance(reader, r.Append) and not isinstance(value_reader, r.ListReader)
        return True

    def _item(self, stack: SchemaStack, index: int | None = None) -> SchemaStack:
        """Return the schemas of an item, also where the list is one branch beside null."""
        return (form_of(stack).stack if self.literals else stack).item(index)

    def _extending_use(self, schema: ValueSchema) -> _Use:
        use = self._use(schema, [self.own])
        if isinstance(use.nargs, int) and "x-nargs" not in self.own:
            return _Use("+", use.value_reader, use.gathers)
        makes_a_list = isinstance(use.value_reader, r.ListReader | r.ConverterReader)
        if use.nargs is None and not makes_a_list:
            return self._list_use("+", schema, [self.own])
        return use

    def _use(self, schema: ValueSchema, stacks: list[SchemaStack]) -> _Use:
        nargs = self._nargs(schema, stacks)
        if nargs in (None, "?"):
            return _Use(nargs, self._value_reader(schema, stacks))
        if is_only(schema, "object"):
            return _Use(nargs, self._object_reader(schema, stacks), gathers=True)
        if schema.types is not None and "array" not in schema.types:
            hint = 'use `"type": "array"`, with the type of each word in `items`'
            self._error(f"`x-nargs` {nargs} gives a list", "x-nargs", hint)
        return self._list_use(nargs, schema, stacks)

    def _list_use(self, nargs: Nargs, schema: ValueSchema, stacks: list[SchemaStack]) -> _Use:
        """Return the use of a list that has a word for each item."""
        parts = self._parts(schema, stacks, inherit_keywords=True)
        if len(parts) == 1:
            return _Use(nargs, parts[0])
        reader = r.ListReader(schema=schema, types=("array",), parts=parts, separator=None)
        return _Use(nargs, reader, gathers=True)

    def _object_reader(self, schema: ValueSchema, stacks: list[SchemaStack]) -> ValueReader:
        holder = _holder(stacks, "x-converter")
        if holder is None:
            hint = "name a function that takes the list of words"
            self._error("an object with `x-nargs` needs an `x-converter`", "x-nargs", hint)
            return r.ScalarReader(schema=schema, types=("object",))
        converter = self._converter(holder)
        return r.ConverterReader(schema=schema, types=("object",), converter=converter)

    def _converter(self, holder: SchemaStack) -> Expr:
        return self.scope.converter(holder.get("x-converter"), holder.at("x-converter"))

    def _nargs(self, schema: ValueSchema, stacks: list[SchemaStack]) -> Nargs:
        if holder := _holder(stacks, "x-nargs"):
            nargs: Nargs | float = holder.get("x-nargs")
            return int(nargs) if isinstance(nargs, float) else nargs
        one_word = any(stack.get("x-json") or stack.get("x-separator") for stack in stacks)
        if one_word or not is_only(schema, "array"):
            return None
        least, most = schema.size("array")
        if least == 0:
            return "*"
        return least if least == most and least <= _MOST_EXACT_WORDS else "+"

    def _parts(
        self, schema: ValueSchema, outer: list[SchemaStack], *, inherit_keywords: bool
    ) -> tuple[ValueReader, ...]:
        """Return a reader for each prefix item, and one for the rest."""
        parts = []
        for index in (*range(schema.prefix_length), None):
            stacks = [self._item(outer[0], index)]
            if inherit_keywords:
                stacks += outer
            parts.append(self._value_reader(schema.item(index), stacks, outer))
        return tuple(parts)

    def _value_reader(
        self, schema: ValueSchema, stacks: list[SchemaStack], outer: list[SchemaStack] | None = None
    ) -> ValueReader:
        """Return the reader of one value. An `x-converter` in `outer`, its list, also reads it."""
        self._refuse_two_readings(stacks)
        named = self._named_words(stacks)
        if holder := _holder(stacks, "x-separator"):
            self._check_separator(schema)
            splitter = r.ListReader(
                schema=schema,
                types=("array",),
                named_words=named,
                parts=self._parts(schema, stacks, inherit_keywords=False),
                separator=holder.get("x-separator"),
            )
            if self.literals is None or r.converters_of(splitter):
                return splitter
            words = null_words(schema, choices_of=schema.item())
            return replace(splitter, takes_literal=True, null_words=words)
        if holder := _holder([*stacks, *(outer or ())], "x-converter"):
            converter = self._converter(holder)
            return r.ConverterReader(
                schema=schema, types=schema.types or (), named_words=named, converter=converter
            )
        holder = _holder(stacks, "x-json")
        is_json = bool(holder and holder.get("x-json"))
        if self.literals and not is_json and not named and _is_compound(schema, stacks[0]):
            return self.literals.reader(schema, stacks[0])
        types = None if is_json else self._scalar_types(schema, stacks[0])
        if types is None:
            kind = r.LiteralReader if self.literals else r.JsonReader
            return kind(schema=schema, types=schema.types or (), named_words=named)
        words = null_words(schema) if self.literals else ()
        return r.ScalarReader(schema=schema, types=types, named_words=named, null_words=words)

    def _refuse_two_readings(self, stacks: list[SchemaStack]) -> None:
        for stack in stacks:
            other = next((k for k in ("x-converter", "x-separator") if k in stack), None)
            if other and stack.get("x-json"):
                message = f"`x-json` and `{other}` are two ways to read the word"
                self.scope.errors.add(message, stack.at("x-json"), "keep one")

    def _check_separator(self, schema: ValueSchema) -> None:
        if is_only(schema, "array"):
            return
        if self.own.get("x-action") == "append":
            hint = "for one flat list use `extend`; or make `items` an array"
            self._error("with `append`, `x-separator` makes each item a list", "x-separator", hint)
        else:
            self._error("`x-separator` needs an array", "x-separator", 'add `"type": "array"`')

    def _scalar_types(self, schema: ValueSchema, stack: SchemaStack) -> tuple[JsonType, ...] | None:
        """Return the types that a plain word is tried as; None if it has to be a JSON word."""
        place = stack.at("type")
        if schema.types is None:
            unsuited = [c for c in schema.constraints if not _suits_a_string(c)]
            if unsuited and not stack.damaged and not self.own.damaged:
                message = f'with no `type` this is a string, so "{requirement(unsuited[0])}"'
                hint = "add a `type`, or `x-json`"
                self.scope.errors.add(f"{message} would never apply", place, hint)
            return ("string",)
        containers = {"array", "object"} & set(schema.types)
        if containers and "string" in schema.types:
            message = f"a word cannot be read as {type_names(schema.types)}"
            self.scope.errors.add(message, place, 'add `"x-json": true`, or keep one type')
        if containers:
            return None
        return schema.types or ("string",)

    def _named_words(self, stacks: list[SchemaStack]) -> dict[str, v.Json]:
        holder = _holder(stacks, "x-words")
        if holder is None:
            return {}
        values: dict[str, v.Json] = {}
        for text, value in holder.get("x-words").items():
            first = values.setdefault(text.lower(), value)
            if not v.same(first, value):
                message = f"`{text}` is listed twice with different values, as case is ignored"
                self.scope.errors.add(message, holder.at("x-words", text))
        return values


def _holder(stacks: list[SchemaStack], keyword: str) -> SchemaStack | None:
    """Return the first of the stacks that has the keyword."""
    return next((stack for stack in stacks if keyword in stack), None)


def _is_compound(schema: ValueSchema, stack: SchemaStack) -> bool:
    """Return whether the value may be a list or an object."""
    if schema.types is None:
        return form_of(stack).has_properties
    return "array" in schema.types or "object" in schema.types


def _suits_a_string(constraint: v.Constraint) -> bool:
    if isinstance(constraint, v.Size):
        return constraint.of == "string"
    general = v.Choices | v.Pattern | v.Not | v.AnyOf | v.OneOf | v.Conditional
    return isinstance(constraint, general)
