"""The walk over a record that the libraries share. A subclass spells the flags."""

import abc
import ast
import re
from dataclasses import dataclass, field, replace

from argsmith.diagnostics import BadInput, refusal
from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import Argument, Command, Prose, Section, Stage
from argsmith.importers.description.notes import Origin, Reason
from argsmith.importers.description.steps import Statement
from argsmith.importers.from_argparse.describing.arguments import or_left_behind
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import NotFolded
from argsmith.importers.from_argparse.evaluator.trees import call_of
from argsmith.importers.from_dataclasses import shapes
from argsmith.importers.from_dataclasses.conversions import Conversions, DoesNotFit
from argsmith.importers.from_dataclasses.markers import Markers
from argsmith.importers.from_dataclasses.options import Option, Position
from argsmith.importers.from_dataclasses.post_init import PostInit
from argsmith.importers.from_dataclasses.records import Record, Records, stated
from argsmith.importers.from_dataclasses.source import Source
from argsmith.importers.from_dataclasses.words import PATH_WORD
from argsmith.model.values import JsonLiteral

Default = JsonLiteral | PythonCode | None
_MOST_FIELDS = 10_000  # as many as a schema may have


@dataclass
class Members:
    """What the fields of one record have become so far."""

    arguments: list[Argument] = field(default_factory=list)
    nested: list[Section] = field(default_factory=list)
    constants: dict[str, Default] = field(default_factory=dict)
    lost: dict[str, int] = field(
        default_factory=dict
    )  # objects that stay plain data, by their line


class Layout(abc.ABC):
    """Describes the command line that one library makes of a script's records."""

    def __init__(self, source: Source) -> None:
        self.source, self.call, self.notes = source, source.typed.call, source.notes
        self.records = Records(source)
        self.statements: list[Statement] = []  # in the order in which the objects are made
        self._fields = 0

    @abc.abstractmethod
    def stage(self) -> Stage:
        """Return the whole command line. Raises `BadInput` if the source does not show it."""

    @abc.abstractmethod
    def add(self, option: Option, members: Members) -> None:
        """Add what one field becomes."""

    def command(
        self, record: Record, position: Position, given: dict[str, ast.expr] | None = None
    ) -> Command:
        """Return the members of a record, whose defaults may be `given` by an object."""
        markers = position.markers | Markers(record.markers.names)
        position = replace(position, markers=markers, inside=(*position.inside, record.origin))
        members = Members()
        for each in record.fields.values():
            self._count_field()
            default = each.default
            if given and each.name in given:
                default = stated(self.source, given[each.name])
            option = Option(each, position, each.shape, default)
            if each.in_init:
                self.add(option, members)
            else:
                members.constants[each.name] = self.constant(option)
        post_init = PostInit(self.source, record, position, members.lost)
        self.statements += post_init.statements()
        for each in record.fields.values():
            if not each.is_kept:
                value = ast.unparse(Option(each, position, each.shape, None).value)
                removal = Statement(each.origin, (steps.Unset((PythonCode.parse(value),)),))
                self.statements.append(position.guarded(removal))
        return Command(
            origin=record.origin,
            description=Prose(record.description),
            arguments=tuple(members.arguments),
            nested=tuple(members.nested),
            constants=members.constants | dict.fromkeys(post_init.attributes),
        )

    def section(self, option: Option, members: Command) -> Section:
        """Return the section of a field, which its own help describes if it has any."""
        description = Prose(option.field.help) if option.field.help else members.description
        return Section(name=option.field.name, members=replace(members, description=description))

    def holds_itself(self, option: Option, record: Record) -> bool:
        """Return whether a field is of a class that it is inside, and report that."""
        if record.origin in option.position.inside:
            self.lose(option.field.origin, Reason(f"`{record.name}` holds itself"))
        return record.origin in option.position.inside

    def lose(self, origin: Origin, reason: Reason) -> None:
        """Report that the schema lacks some flags."""
        self.notes.leave(origin, reason)
        self.notes.missing.add(origin)

    def note_unknown_type(self, option: Option, instead: str) -> None:
        """Report a type that a schema cannot read as the library does."""
        for shape in shapes.options_of(option.shape):
            if isinstance(shape, shapes.Opaque) and shape.unread:
                self.lose(option.field.origin, shape.unread.within("its type"))
                return
        self.notes.leave(option.field.origin, Reason(f"its type; the schema takes {instead}"))

    def is_older_than(self, *release: int) -> bool:
        """Return whether the environment has an earlier release of the library than this."""
        version = self.source.environment.look_up(self.call.package).version
        return bool(version) and tuple(map(int, re.findall(r"\d+", version or ""))) < release

    def keyword(self, name: str, otherwise: sym.Value = None) -> sym.Value:
        """Return the data that the script passes to the library under a name."""
        node = self.call.keywords.get(name)
        return self.source.data_or(node and self.source.tree(node, self.source.frame), otherwise)

    def note_keywords(self, *known: str) -> None:
        """Report each keyword of the library's call but for these."""
        for name in self.call.keywords.keys() - set(known):
            self.notes.leave(self.source.origin, Reason(f"its `{name}`"))

    def unreadable(self, shape: shapes.Shape) -> BadInput:
        """Return the refusal of a script that gives the library something other than a record."""
        origin, written = self.source.origin, ast.unparse(self.call.target)
        why = shape.unread.text if isinstance(shape, shapes.Opaque) and shape.unread else None
        message = f"{origin.path}:{origin.line}: `{written}` is not a dataclass that can be read"
        hint = "name the dataclass as SCRIPT:Class; give --root if it is in another folder"
        return refusal(f"{message}: {why}" if why else message, help=hint)

    def constant(self, option: Option) -> Default:
        """Return the default of an option as the script has it, with no conversion to follow."""
        if option.default is None:
            return None
        data = self.source.data_or(option.default, sym.unknown("it is computed"))
        if sym.is_json(data):
            return JsonLiteral(data)
        with or_left_behind(self.notes, option.field.origin, "its default"):
            return self.source.code(option.default)
        return None

    def completed(self, option: Option, argument: Argument, conversions: Conversions) -> Argument:
        """Return an argument with its default, and add the step that gives its value its class."""
        if option.default is None:
            self._convert(option, conversions, None)
            return replace(argument, required=True)
        try:
            data = self.source.data(option.default)
            written = None if data is None else conversions.to_json(data, option.shape)
        except NotFolded:
            given_as = "list" if isinstance(option.shape, shapes.Items | shapes.Places) else "str"
            was_given = call_of("isinstance", option.value, call_of(given_as).func)
            self._convert(option, conversions, was_given)
            return replace(argument, default=self.constant(option))
        except DoesNotFit:
            differs = ast.Compare(option.value, [ast.NotEq()], [option.default])
            self._convert(option, conversions, differs)
            return self._with_odd_default(option, argument, data)
        self._convert(option, conversions, None)
        is_text_for_path = isinstance(data, str) and argument.word.converter == PATH_WORD.converter
        if is_text_for_path or not _has_type_for(argument, written):
            return self._with_odd_default(option, argument, data)
        return replace(argument, default=None if data is None else JsonLiteral(written))

    def _with_odd_default(self, option: Option, argument: Argument, data: sym.Value) -> Argument:
        """Return an argument whose default no word gives, and which must stay as it is."""
        word = argument.word
        if isinstance(data, str) and argument.nargs is None:
            # argparse reads a default that is text as if it were a word.
            argument = replace(
                argument, word=replace(word, named_words=word.named_words | {data: data})
            )
            if word.json_type == "string" and not word.choices:
                return replace(argument, default=JsonLiteral(data))
        assert option.default
        with or_left_behind(self.notes, option.field.origin, "its default"):
            return replace(argument, default=self.source.code(option.default))
        return argument

    def _convert(self, option: Option, conversions: Conversions, when: ast.expr | None) -> None:
        options, value = shapes.options_of(option.shape), option.value
        made = conversions.from_json(value, options[0]) if options else value
        if made is value:
            return
        if len(options) > 1:
            text = "a value of this union stays JSON, and gets no class"
            self.notes.leave(option.field.origin, Reason(text))
            return
        is_none = option.default and self.source.value(option.default) is None
        tests = [when] if when else []
        if shapes.allows_none(option.shape) or is_none:
            tests.insert(0, ast.Compare(value, [ast.IsNot()], [ast.Constant(None)]))
        with or_left_behind(self.notes, option.field.origin, "the class of its value"):
            test = ast.BoolOp(ast.And(), tests) if len(tests) > 1 else next(iter(tests), None)
            self.assign(option, self.source.code(made), self.source.code(test) if test else None)

    def assign(self, option: Option, value: PythonCode, when: PythonCode | None = None) -> None:
        """Add a step that sets the value of an option."""
        step = steps.Set(value, PythonCode.target(ast.unparse(option.value)), when=when)
        self.statements.append(option.position.guarded(Statement(option.field.origin, (step,))))

    def _count_field(self) -> None:
        self._fields += 1
        if self._fields > _MOST_FIELDS:
            path = self.source.typed.path
            raise refusal(f"{path} has more than the limit of {_MOST_FIELDS:,} options")


def _has_type_for(argument: Argument, default: sym.Value) -> bool:
    """Return whether a word could give the default, which the `3` of `str | int` cannot."""
    types = {argument.word.json_type, *argument.word.other_types}
    is_number = isinstance(default, int | float) and not isinstance(default, bool)
    return (
        not is_number
        or argument.nargs is not None
        or not types.isdisjoint([None, "number", "integer"])
    )
