"""The flags that draccus and pyrallis make. Each takes one word, which is read as YAML."""

import ast
from dataclasses import replace

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import (
    Argument,
    Command,
    Section,
    Stage,
    Variant,
    WordType,
)
from argsmith.importers.description.notes import Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_dataclasses import registries, shapes, words
from argsmith.importers.from_dataclasses.conversions import ITEM, Conversions, each_item
from argsmith.importers.from_dataclasses.instances import Instance, instance_of
from argsmith.importers.from_dataclasses.layout import Layout, Members
from argsmith.importers.from_dataclasses.options import Option, Position
from argsmith.importers.from_dataclasses.records import Record
from argsmith.importers.from_dataclasses.shapes import Shape, ShapeReader
from argsmith.model.values import Json, JsonLiteral

_SELECTOR = "type"
_TRUTHS: dict[str, Json] = {
    **dict.fromkeys(("true", "yes", "on"), True),
    **dict.fromkeys(("false", "no", "off"), False),
}
_DIGITS_AS_TRUTHS: dict[str, Json] = {"1": True, "0": False}  # pyrallis takes these too
_FIRST_WITH_STRICT_INTS = (0, 9, 1)  # earlier releases, like pyrallis, read `2.5` as 2
_FIRST_WITHOUT_ABBREVIATIONS = (0, 11, 6)
TRUNCATING_INT = "lambda word: int(float(word) if '.' in word else word)"
_WORD = ast.Name("word", ast.Load())


class DraccusLayout(Layout):
    """Without sections the style is stock, which refuses `--a-b` for `--a_b`."""

    @property
    def _is_pyrallis(self) -> bool:
        return self.call.package == "pyrallis"

    @property
    def _conversions(self) -> Conversions:
        return Conversions(enums_by_value=not self._is_pyrallis)

    def stage(self) -> Stage:
        """Return the whole command line."""
        source = self.source
        shape = ShapeReader(source, source.frame).read(source.tree(self.call.target, source.frame))
        if not isinstance(shape, shapes.Nested):
            raise self.unreadable(shape)
        self.note_keywords("prog", "preferred_help", "exit_on_error", "config_path")
        if self.keyword("config_path", "config_path" in self.call.keywords):
            self.notes.leave(source.origin, Reason("the defaults that its `config_path` holds"))
        if self.call.is_indirect:
            self.lose(
                source.origin, Reason(f"what this decorator adds to {self.call.package}'s own")
            )
        if registries.is_registry(shape.kind):
            self.lose(
                source.origin, Reason("`--type`, and the options of the classes that it picks")
            )
        command = self.command(self.records.of(shape.kind), Position())
        is_modern = bool(command.nested) or any(each.word == _MAP for each in command.arguments)
        command = replace(
            command,
            prog=self.keyword("prog"),
            is_modern=is_modern,
            allow_abbrev=is_modern
            or self._is_pyrallis
            or self.is_older_than(*_FIRST_WITHOUT_ABBREVIATIONS),
            config_flag="--config_path",
        )
        return Stage(command, tuple(self.statements))

    def add(self, option: Option, members: Members) -> None:
        """Add a section or a flag for a field."""
        options = shapes.options_of(option.shape)
        kinds = [each.kind for each in options if isinstance(each, shapes.Nested)]
        if not kinds:
            self._add_leaf(option, members)
            return
        records = [self.records.of(kind) for kind in kinds]
        if any(self.holds_itself(option, record) for record in records):
            return
        instance = instance_of(self.records, option.default)
        is_off = option.default is not None and self.source.value(option.default) is None
        if option.default and not instance and not is_off:
            self.notes.leave(option.field.origin, only_running_shows("what its default holds"))
        if instance and self._differs_from_class(instance):
            text = "given one of its flags, the library takes the other defaults from the class"
            self.notes.leave(
                option.field.origin, Reason(f"{text}, and the schema from this object")
            )
        may_be_off = is_off or shapes.allows_none(option.shape)
        position = option.inner.where(" is not None") if may_be_off else option.inner
        if len(options) > 1:
            text = "which type of its union the flags pick; the section has the fields of all"
            self.notes.leave(option.field.origin, Reason(text))
            records[0] = _joined(records)
        kind = kinds[0]
        if len(options) == 1 and isinstance(kind, sym.Class) and registries.is_registry(kind):
            section = self._choice(option, kind, position, instance)
        else:
            given = instance.given if instance else None
            section = self.section(option, self.command(records[0], position, given))
        if section:
            members.nested.append(replace(section, may_be_off=may_be_off, is_off=is_off))
        else:
            members.arguments.append(replace(option.argument(self._flag(option)), word=_MAP))
            members.lost[option.field.name] = option.field.origin.line

    def _differs_from_class(self, instance: Instance) -> bool:
        fields = self.records.of(instance.kind).fields
        for name, tree in instance.given.items():
            usual = fields[name].default if name in fields else None
            if self.source.data_or(tree, tree) != self.source.data_or(usual, usual):
                return True
        return False

    def _choice(
        self, option: Option, registry: sym.Class, position: Position, instance: Instance | None
    ) -> Section | None:
        """Return the section whose `type` picks a registered class, if the source shows those."""
        origin = option.field.origin
        kinds = registries.registered(self.source, registry)
        if kinds is None:
            reason = only_running_shows(f"the classes of `{registry.name}`")
            self.notes.leave(
                origin, Reason(f"{reason.text}; the schema takes any key", reason.cause)
            )
            return None
        usual = registries.usual_name(self.source, registry)
        variants = []
        for name, kind in kinds.items():
            given = None
            if instance and instance.kind is kind:
                usual, given = name, instance.given
            picked = position.where(f".{_SELECTOR} == {name!r}")
            record = self.records.of(kind)
            own = (
                Command(origin=origin)
                if self.holds_itself(option, record)
                else self.command(record, picked, given)
            )
            variants.append(Variant(name, own))
        flag = f"{self._flag(option)}.{_SELECTOR}"
        default = JsonLiteral(usual) if usual in kinds else None
        selector = Argument(origin=origin, flags=(flag,), dest=_SELECTOR, default=default)
        section = self.section(option, Command(origin=origin))
        return replace(section, selector=selector, variants=tuple(variants))

    @staticmethod
    def _flag(option: Option) -> str:
        return "--" + ".".join(option.inner.prefix)

    def _add_leaf(self, option: Option, members: Members) -> None:
        if "custom_args" in option.field.metadata:
            self.notes.leave(option.field.origin, Reason("`custom_args` in its metadata"))
        word = self._word(option)
        is_none = option.default is not None and self.source.value(option.default) is None
        if word.json_type and (is_none or shapes.allows_none(option.shape)):
            word = _or_null(word)
        is_path = word.converter == words.PATH_WORD.converter
        argument = option.argument(self._flag(option))
        argument = replace(argument, word=word, completion="file" if is_path else None)
        members.arguments.append(self.completed(option, argument, self._conversions))

    def _word(self, option: Option) -> WordType:
        shape = option.shape
        if words.is_one_word(shape):
            return self._scalar(shape)
        match shapes.options_of(shape):
            case [shapes.Items(item=item)] | [shapes.Places([item])] if words.is_one_word(item):
                return self._list_of(item)
            case [shapes.Places([item, *others])] if words.is_one_word(item) and all(
                item == each for each in others
            ):
                return self._list_of(item)
            case [shapes.Items() | shapes.Places() as container]:
                json_type: str | None = "array"
                inner = (
                    container.parts if isinstance(container, shapes.Places) else [container.item]
                )
            case [shapes.Pairs(value=value)]:
                json_type, inner = "object", [value]
            case others:
                json_type, inner = None, others
        if not all(map(_is_plain_yaml, inner)):
            self.note_unknown_type(option, "any YAML")
        return WordType(json_type, self.source.code(call_of("yaml:safe_load").func))

    def _scalar(self, shape: Shape) -> WordType:
        word = words.plain_word(shape, self._conversions)
        match words.reachable(shape):
            case [shapes.Scalar("Path")]:
                return words.PATH_WORD
            case [shapes.Scalar("int")] if self._is_pyrallis or self.is_older_than(
                *_FIRST_WITH_STRICT_INTS
            ):
                return replace(word, converter=PythonCode.parse(TRUNCATING_INT))
            case [shapes.Scalar("bool")]:
                further = _DIGITS_AS_TRUTHS if self._is_pyrallis else {}
                return replace(word, named_words=_TRUTHS | further)
            case [shapes.Enumeration(members=members)] if isinstance(word.choices, list):
                pairs = zip(members, word.choices, strict=True)  # a name is as good as a value
                return replace(
                    word, named_words={name: each for name, each in pairs if name != each}
                )
        return replace(word, converter=words.number_converter(word))

    def _list_of(self, item: Shape) -> WordType:
        """Return the word that is a whole list, whose items are cast as the library casts them."""
        word = words.plain_word(item, self._conversions)
        made: ast.expr = ITEM
        if isinstance(item, shapes.Scalar) and item.name in ("str", "float"):
            made = call_of(item.name, ITEM)
        if shapes.allows_none(item):
            word = replace(word, other_types=(*word.other_types, "null"), choices=None)
        body = each_item(call_of("yaml:safe_load", _WORD), made)
        parameters = ast.arguments([], [ast.arg(_WORD.id)], None, [], [], None, [])
        return WordType("array", self.source.code(ast.Lambda(parameters, body)), items=word)


_MAP = WordType("object")


def _or_null(word: WordType) -> WordType:
    """Return a word that may be YAML's `null`. To the library, `None` is text."""
    is_text = word.json_type == "string" and not word.other_types
    return replace(
        word,
        other_types=(*word.other_types, "null"),
        converter=word.converter or (PythonCode.parse("str") if is_text else None),
        choices=[*word.choices, None] if isinstance(word.choices, list) else None,
        named_words=word.named_words | {"null": None},
    )


def _is_plain_yaml(shape: Shape) -> bool:
    """Return whether a value of this shape is what YAML gives, with no class of its own."""
    match shape:
        case shapes.Scalar(name):
            return name != "Path"
        case shapes.Items("list", inner) | shapes.Pairs(value=inner):
            return _is_plain_yaml(inner)
        case shapes.Either(options):
            return all(map(_is_plain_yaml, options))
    return isinstance(shape, shapes.Choice)


def _joined(records: list[Record]) -> Record:
    """Return a record that has the fields of all. None is required, as another class may do."""
    fields = {}
    for record in reversed(records):
        for name, field in record.fields.items():
            fields[name] = replace(field, default=field.default or ast.Constant(None))
    return replace(records[0], fields=fields, lineage=())
