"""The flags and subcommands that tyro makes."""

import ast
import re
from dataclasses import dataclass, replace

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import (
    Argument,
    Command,
    Prose,
    Stage,
    Subcommand,
    Subcommands,
    Variant,
)
from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.describing.arguments import or_left_behind
from argsmith.importers.from_dataclasses import shapes, tyro_words
from argsmith.importers.from_dataclasses.conversions import Conversions
from argsmith.importers.from_dataclasses.instances import Instance, after_post_init, instance_of
from argsmith.importers.from_dataclasses.layout import Layout, Members
from argsmith.importers.from_dataclasses.markers import Markers, read_markers
from argsmith.importers.from_dataclasses.options import Option, Position
from argsmith.importers.from_dataclasses.post_init import assigns_fields
from argsmith.importers.from_dataclasses.records import Field, Record
from argsmith.importers.from_dataclasses.shapes import Shape, ShapeReader, table_of
from argsmith.model.values import JsonLiteral

_SELECTOR = "subcommand"
_KNOWN_MARKERS = frozenset(
    {"AvoidSubcommands", "EnumChoicesFromValues", "Fixed", "FlagConversionOff"}
    | {"FlagCreatePairsOff", "OmitArgPrefixes", "OmitSubcommandPrefixes", "Positional"}
    | {"PositionalRequiredArgs", "Suppress", "SuppressFixed", "UseAppendAction", "DisallowNone"}
    | {"UseCounterAction", "HelptextFromCommentsOff", "ShowSourcePath"}
    | {"CascadeSubcommandArgs", "ConsolidateSubcommandArgs"}  # the schema takes flags anywhere
)
_KNOWN_OF_ARG = ("name", "help", "aliases", "metavar", "prefix_name", "help_behavior_hint")
_KNOWN_KEYWORDS = (
    *("prog", "description", "default", "config", "use_underscores", "return_unknown_args"),
    *("add_help", "console_outputs", "compact_help", "sort_subcommands"),
)


@dataclass(frozen=True)
class _Branch:
    """One option of a union of records, which a word on the command line picks."""

    name: str
    record: Record | None  # None: the option `None`
    instance: Instance | None
    description: str
    has_prefix: bool
    markers: Markers


class TyroLayout(Layout):
    """A union of records is a choice of subcommands at the top, and of variants below."""

    def stage(self) -> Stage:
        """Return the whole command line."""
        source = self.source
        self.note_keywords(*_KNOWN_KEYWORDS)
        given = {name: source.tree(node, source.frame) for name, node in self.call.keywords.items()}
        shape = self._target()
        config = getattr(source.followed(given["config"]), "elts", []) if "config" in given else []
        markers = Markers((shape.markers | read_markers(source, config)).names)
        if self.call.function == "overridable_config_cli":
            markers |= Markers(frozenset(["AvoidSubcommands"]))
        position = Position(markers=markers)
        default = instance_of(self.records, given.get("default"))
        if "default" in given and default is None:
            self.notes.leave(source.origin, Reason("only running shows what its `default` holds"))
        if isinstance(shape, shapes.Nested):
            command = self._of_instance(self.records.of(shape.kind), position, default)
        elif branches := self._branches(shape, default):
            command = self._with_subcommands(branches, position, default)
        else:
            raise self.unreadable(shape)
        command = replace(
            command,
            is_modern=True,
            prog=self.keyword("prog"),
            add_help=self.keyword("add_help", True),
            description=Prose(self.keyword("description") or command.description.plain),
        )
        return Stage(command, tuple(self.statements), self.call.keeps_unknown)

    def _target(self) -> Shape:
        """Return what the script hands to tyro. A table becomes the union that tyro makes of it."""
        source = self.source
        tree = source.tree(self.call.target, source.frame)
        reader = ShapeReader(source, source.frame)
        if self.call.function == "cli":
            return reader.read(tree)
        options: list[Shape] = []
        for name, entry in table_of(source, tree).items():
            subcommand: dict[str, ast.expr] = {"name": ast.Constant(name)}
            if isinstance(entry, ast.Tuple) and len(entry.elts) == 2:
                subcommand["description"], subcommand["default"] = entry.elts
            shape = shapes.ANY if "default" in subcommand else reader.read(entry)
            options.append(replace(shape, markers=Markers(subcommand=subcommand)))
        return shapes.Either(tuple(options))

    def _with_subcommands(
        self, branches: list[_Branch], position: Position, default: Instance | None
    ) -> Command:
        choices = []
        for branch in branches:
            command = Command(origin=self.source.origin)
            if branch.record:
                inner = replace(position, markers=position.markers | branch.markers)
                command = self._of_instance(branch.record, inner, branch.instance)
            statements, self.statements = tuple(self.statements), []
            summary = branch.description.partition("\n")[0]
            choices.append(Subcommand(branch.name, command, summary=summary, statements=statements))
        if default:
            reason = Reason("the subcommand that its `default` picks; a line must name one")
            self.lose(self.source.origin, reason)
        subcommands = Subcommands(position=0, choices=tuple(choices), required=default is None)
        return Command(origin=self.source.origin, subcommands=subcommands)

    def _of_instance(
        self, record: Record, position: Position, instance: Instance | None
    ) -> Command:
        """Return the members of a record. An object gives their defaults, and may be a subclass."""
        if instance is None:
            return self.command(record, position)
        record, given = self.records.of(instance.kind), instance.given
        if assigns_fields(record):
            part = "the defaults that `__post_init__` gives the default object"
            with or_left_behind(self.notes, record.origin, part):
                given = given | after_post_init(self.source, record, given)
        return self.command(record, replace(position, has_object=True), given)

    def add(self, option: Option, members: Members) -> None:
        """Add a section, variants or flags for a field."""
        markers, field = option.markers, option.field
        for name in sorted(markers.names - _KNOWN_MARKERS):
            self.notes.leave(field.origin, Reason(f"what `tyro.conf.{name}` does"))
        for name in markers.arg.keys() - set(_KNOWN_OF_ARG):
            self.notes.leave(field.origin, Reason(f"the `{name}` of its `tyro.conf.arg`"))
        if text := self.source.data_or(markers.arg.get("help")):
            option = replace(option, field=replace(field, help=text))
        instance = instance_of(self.records, option.default)
        if "Fixed" in markers or "Suppress" in markers:
            members.constants[field.name] = self.constant(option)
        elif isinstance(option.shape, shapes.Nested):
            self._add_section(option, self.records.of(option.shape.kind), instance, members)
        elif branches := self._branches(option.shape, instance):
            self._add_union(option, branches, instance, members)
        elif instance:
            self._add_section(option, self.records.of(instance.kind), instance, members)
        else:
            self._add_leaf(tyro_words.with_open_type_settled(self.source, option), members)

    def _inner(self, option: Option) -> Position:
        return replace(option.inner, prefix=self._parts(option))

    def _parts(self, option: Option) -> tuple[str, ...]:
        """Return the parts of the dotted name that tyro gives an option."""
        markers = option.markers
        name = self.source.data_or(markers.arg.get("name"), option.field.name)
        has_prefix = self.source.data_or(
            markers.arg.get("prefix_name"), "OmitArgPrefixes" not in markers
        )
        return tuple(filter(None, (*(option.position.prefix if has_prefix else ()), name)))

    def _spelled(self, *parts: str) -> str:
        """Return a dotted name with tyro's delimiter. Underscores in front stay."""
        if self.keyword("use_underscores"):
            return ".".join(parts).replace("-", "_")
        return ".".join(re.sub(r"(?<=[^_])_", "-", part) for part in parts)

    def _add_section(
        self, option: Option, record: Record, instance: Instance | None, members: Members
    ) -> None:
        if option.default and instance is None:
            if self.source.value(option.default) is None:  # tyro makes such a field optional
                self.add(replace(option, shape=shapes.either(option.shape, shapes.NONE)), members)
                return
            self.notes.leave(
                option.field.origin, Reason("only running shows what its default holds")
            )
        is_only_the_class = option.field.factory_is_class and not option.position.has_object
        if is_only_the_class and instance and option.shape == shapes.Nested(instance.kind):
            instance = None  # tyro does not call such a factory
        if not self.holds_itself(option, record):
            inner = self._of_instance(record, self._inner(option), instance)
            members.nested.append(self.section(option, inner))

    def _branches(self, shape: Shape, default: Instance | None) -> list[_Branch]:
        """Return the options of a union of records; none for any other shape."""
        branches = []
        for option in shape.options if isinstance(shape, shapes.Either) else ():
            said = option.markers.subcommand
            instance = instance_of(self.records, said.get("default"))
            kind = instance.kind if instance else getattr(option, "kind", None)
            if option == shapes.NONE:
                branches.append(_Branch("none", None, None, "", True, Markers()))
                continue
            if not instance and not isinstance(option, shapes.Nested):
                return []
            assert kind
            record = self.records.of(kind)
            said = record.markers.subcommand | said
            if default and default.kind is kind and not instance:
                instance = default
            usual = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<!^)(?=[A-Z][a-z])", "_", record.name).lower()
            branch = _Branch(
                self.source.data_or(said.get("name")) or self._spelled(usual),
                record,
                instance,
                self.source.data_or(said.get("description")) or record.description,
                self.source.data_or(said.get("prefix_name"), True),
                Markers(option.markers.names),
            )
            branches.append(branch)
        return branches

    def _add_union(
        self, option: Option, branches: list[_Branch], instance: Instance | None, members: Members
    ) -> None:
        """Add a section whose selector is a positional, as tyro has a word pick the variant."""
        usual = self._default_branch(option, branches, instance)
        if usual and "AvoidSubcommands" in option.markers:
            if usual.record:
                self._add_section(option, usual.record, instance, members)
            else:
                members.constants[option.field.name] = JsonLiteral(None)
            return
        inner = self._inner(option)
        if "OmitSubcommandPrefixes" in option.markers:
            inner = replace(inner, prefix=())
        variants, default = [], None
        for branch in branches:
            word = branch.name
            if branch.has_prefix and inner.prefix:
                word = f"{self._spelled(*inner.prefix)}:{self._spelled(branch.name)}"
            is_picked = f".{_SELECTOR} == {word!r}"
            own = Command(origin=option.field.origin)
            if branch.record and not self.holds_itself(option, branch.record):
                position = replace(inner.where(is_picked), markers=inner.markers | branch.markers)
                given = instance if branch is usual else branch.instance
                own = self._of_instance(branch.record, position, given)
            variants.append(Variant(word, replace(own, description=Prose(branch.description))))
            default = JsonLiteral(word) if branch is usual else default
        for branch, variant in zip(branches, variants, strict=True):
            if branch.record is None:
                is_off = f"{ast.unparse(option.value)}.{_SELECTOR} == {variant.name!r}"
                self.assign(option, PythonCode.parse("None"), PythonCode.parse(is_off))
        selector = Argument(origin=option.field.origin, flags=(), dest=_SELECTOR, default=default)
        section = self.section(option, Command(origin=option.field.origin))
        members.nested.append(replace(section, selector=selector, variants=tuple(variants)))

    def _default_branch(
        self, option: Option, branches: list[_Branch], instance: Instance | None
    ) -> _Branch | None:
        if option.default is None:
            return None
        if instance is None:
            if self.source.value(option.default) is None:
                return next((each for each in branches if each.record is None), None)
            self.notes.leave(option.field.origin, Reason("only running shows its default"))
            return None
        record = self.records.of(instance.kind)
        alike = [each for each in branches if each.record and each.record.origin == record.origin]
        given = {name: self.source.data_or(tree) for name, tree in instance.given.items()}
        for each in alike:
            trees = each.instance.given if each.instance else {}
            if given == {name: self.source.data_or(tree) for name, tree in trees.items()}:
                return each
        return next(iter(alike), None)

    def _add_leaf(self, option: Option, members: Members) -> None:
        markers = option.markers
        *prefix, name = self._parts(option) or [option.field.name]
        aliases = self.source.data_or(markers.arg.get("aliases"), ())
        argument = option.argument(f"--{self._spelled(*prefix, name)}", *aliases)
        argument = replace(argument, metavar=self.source.data_or(markers.arg.get("metavar")))
        is_required = option.default is None
        if "Positional" in markers or (is_required and "PositionalRequiredArgs" in markers):
            argument = replace(argument, flags=())
        entries = table_of(self.source, option.default) if option.default else {}
        if (
            isinstance(option.shape, shapes.Pairs)
            and entries
            and all(map(str.isidentifier, entries))
        ):
            self._add_keys(option, option.shape.value, entries, members)
        elif argument.flags and tyro_words.is_switch(self.source, option):
            opposite = f"--{self._spelled(*prefix, f'no_{name}')}"
            members.arguments += tyro_words.switches(
                option, argument, opposite, self.constant(option)
            )
        else:
            conversions = Conversions(enums_by_value="EnumChoicesFromValues" in markers)
            if typed := tyro_words.typed(option, argument, conversions):
                members.arguments.append(self.completed(option, typed, conversions))
                return
            self.note_unknown_type(option, "any words")
            default = self.constant(option)
            members.arguments.append(
                replace(argument, nargs="*", default=default, required=is_required)
            )

    def _add_keys(
        self, option: Option, shape: Shape, entries: dict[str, ast.expr], members: Members
    ) -> None:
        """Add a section for a dict, as tyro gives each key of the default a flag."""
        origin = option.field.origin
        fields = {
            key: Field(name=key, origin=origin, shape=shape, default=default)
            for key, default in entries.items()
        }
        record = Record(name=option.field.name, origin=origin, description="", fields=fields)
        members.nested.append(self.section(option, self.command(record, self._inner(option))))
        self.assign(option, PythonCode.parse(f"dict(vars({ast.unparse(option.value)}))"))
