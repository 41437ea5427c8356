"""The flags that `HfArgumentParser` makes. It is argparse underneath, so the style is stock."""

import ast
from dataclasses import replace
from pathlib import PurePosixPath

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import (
    Argument,
    Command,
    HelpSection,
    Prose,
    Stage,
    WordType,
)
from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.describing.arguments import (
    describe_argument,
    describe_default,
    or_left_behind,
)
from argsmith.importers.from_argparse.evaluator import declaring, statements
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Frame
from argsmith.importers.from_argparse.evaluator.trees import reference
from argsmith.importers.from_argparse.marks import PROGRAM
from argsmith.importers.from_argparse.parser_records import record_parser
from argsmith.importers.from_dataclasses import shapes, words
from argsmith.importers.from_dataclasses.layout import Default, Layout, Members
from argsmith.importers.from_dataclasses.options import Option, Position
from argsmith.importers.from_dataclasses.records import Record
from argsmith.importers.from_dataclasses.shapes import Shape, ShapeReader
from argsmith.importers.from_dataclasses.source import Member
from argsmith.model.values import Json, JsonLiteral
from argsmith.scripts import syntax
from argsmith.scripts.library_calls import HF_PARSER, TRL_PARSER

_TRUTHS: dict[str, Json] = {
    **dict.fromkeys(("true", "yes", "t", "y", "1"), True),
    **dict.fromkeys(("false", "no", "f", "n", "0"), False),
}
_FIRST_WITH_DASHES = (4, 46)  # from this release on, `--a-b` is taken beside `--a_b`
_READ_METADATA = ("aliases", "choices", "nargs", "const", "metavar", "required", "type", "default")
_PLAIN_METHODS = ("parse_args_into_dataclasses", "parse_args", "parse_known_args", "print_help")
_SHAPING_METHODS = (
    *("_parse_dataclass_field", "_add_dataclass_arguments", "add_argument"),
    *("parse_args_into_dataclasses", "parse_known_args"),
)
_FILE_KEYWORDS = ("args_filename", "args_file_flag")


class HfLayout(Layout):
    """All the dataclasses share one namespace, and each has a heading in the help."""

    def stage(self) -> Stage:
        """Return the whole command line."""
        arguments: list[Argument] = []
        sections: list[HelpSection] = []
        constants: dict[str, Default] = {}
        for record in self._given_records():
            own = self.command(record, Position())
            sections.append(HelpSection(record.name, record.description or None))
            arguments += [replace(each, section=sections[-1]) for each in own.arguments]
            constants |= own.constants
        self._note_overrides()
        self.note_keywords("prog", "description", "allow_abbrev", "formatter_class")
        command = Command(
            origin=self.source.origin,
            description=Prose(self.keyword("description") or ""),
            prog=self.keyword("prog"),
            formatter="defaults",
            allow_abbrev=self.keyword("allow_abbrev", True),
            sections=tuple(sections),
            arguments=tuple(arguments),
            constants=constants,
        )
        command = self._with_other_sources(self._with_added_arguments(command))
        return Stage(command, tuple(self.statements), self.call.keeps_unknown)

    def _given_records(self) -> list[Record]:
        source, records = self.source, []
        unread: Shape = shapes.ANY
        target = self.call.target
        nodes = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        for tree in (source.followed(source.tree(node, source.frame)) for node in nodes):
            for part in tree.elts if isinstance(tree, ast.Tuple | ast.List) else [tree]:
                shape = ShapeReader(source, source.frame).read(part)
                if isinstance(shape, shapes.Nested):
                    records.append(self.records.of(shape.kind))
                elif isinstance(shape, shapes.Opaque) and shape.unread and len(nodes) > 1:
                    self.lose(source.origin, shape.unread)
                    unread = shape
                else:
                    raise self.unreadable(shape)
        if not records:
            raise self.unreadable(unread)
        return records

    def _note_overrides(self) -> None:
        """Report the methods with which a subclass of the parser makes or reads flags itself."""
        written, source = self.call.parser_class, self.source
        kind = (
            source.value(source.followed(source.tree(written, source.frame))) if written else None
        )
        lineage = kind.readable_lineage() if isinstance(kind, sym.Class) else []
        for base in (each for each in lineage if each.name not in (HF_PARSER, TRL_PARSER)):
            for method in (
                each for each in base.members.values() if isinstance(each, sym.Function)
            ):
                adds = method.name == "__init__" and any(
                    map(syntax.adds_arguments, syntax.calls(method.body))
                )
                if adds or method.name in _SHAPING_METHODS:
                    reason = Reason(f"what `{base.name}.{method.name}` does to the flags")
                    self.lose(method.frame.origin(method.node), reason)

    def add(self, option: Option, members: Members) -> None:
        """Add the flag of a field, and for a truth value that is on by default its opposite."""
        field = option.field
        aliases = self.source.data_or(field.metadata.get("aliases"), [])
        flags = [
            *self._spellings(field.name),
            *([aliases] if isinstance(aliases, str) else aliases),
        ]
        option = replace(option, shape=_narrowed(option.shape))
        argument = self._with_metadata(option, option.argument(*flags))
        argument = self._typed(option, argument)
        members.arguments.append(argument)
        if shapes.options_of(option.shape) == (shapes.BOOL,) and argument.default == JsonLiteral(
            True
        ):
            opposite = option.argument(*self._spellings(f"no_{field.name}"))
            text = Prose(f"The opposite of {flags[0]}.")
            members.arguments.append(replace(opposite, action="store_false", help=text))

    def _spellings(self, name: str) -> list[str]:
        if "_" not in name or self.is_older_than(*_FIRST_WITH_DASHES):
            return [f"--{name}"]
        return [f"--{name}", f"--{name.replace('_', '-')}"]

    def _with_metadata(self, option: Option, argument: Argument) -> Argument:
        """Return an argument with the keywords that `metadata` passes on to argparse."""
        metadata = option.field.metadata
        for key in metadata.keys() - set(_READ_METADATA):
            self.notes.leave(argument.origin, Reason(f"`{key}` in its metadata"))
        given = {key: self.source.data_or(tree) for key, tree in metadata.items()}
        return replace(
            argument,
            nargs=given.get("nargs"),
            const=JsonLiteral(given["const"]) if sym.is_json(given.get("const", ())) else None,
            metavar=given.get("metavar") if isinstance(given.get("metavar"), str) else None,
            required=bool(given.get("required")),
        )

    def _typed(self, option: Option, argument: Argument) -> Argument:
        """Return an argument with its type and its default. Each kind has rules of its own."""
        shape, field = option.shape, option.field
        plain_default = None if field.has_factory else option.default
        if shapes.options_of(shape) == (shapes.BOOL,):
            argument = replace(argument, word=WordType("boolean", named_words=_TRUTHS))
            is_open = plain_default is None or self.source.value(plain_default) is None
            if is_open and shape != shapes.BOOL:
                return argument
            default = self._default(option) if plain_default else JsonLiteral(False)
            return replace(argument, default=default, nargs="?", const=JsonLiteral(True))
        is_missing = option.default is None
        default = self._default(option)
        if isinstance(shape, shapes.Items) and shape.container == "list":
            argument, shape = replace(argument, nargs="+"), shape.item
            default = default if field.has_factory else None
        elif isinstance(shape, shapes.Choice | shapes.Enumeration) and field.has_factory:
            is_missing, default = True, None
        word = self._with_choices(option, self._word(option, shape))
        return replace(
            argument, word=word, default=default, required=argument.required or is_missing
        )

    def _default(self, option: Option) -> Default:
        """Return a default. The parser gives the values of an enum, and not its members."""
        data = self.source.data_or(option.default, sym.unknown("it is computed"))
        if isinstance(data, Member) and sym.is_json(data.value):
            return JsonLiteral(data.value)
        if isinstance(data, PurePosixPath) and option.shape == shapes.PATH:
            return JsonLiteral(str(data))
        return None if data is None else self.constant(option)

    def _word(self, option: Option, shape: Shape) -> WordType:
        """Return what the parser makes of a word, by calling the type on it."""
        match shape:
            case shapes.Scalar("Path"):
                return words.PATH_WORD
            case shapes.Scalar("bool"):
                return WordType("boolean", PythonCode.parse("bool"))
            case shapes.Scalar("str" | "int" | "float" as name):
                return WordType(words.JSON_TYPES[name])
            case shapes.Choice(values) if shape is option.shape and values:
                return words.choice_word(values)
            case shapes.Enumeration(members=members) if shape is option.shape:
                return words.choice_word(list(members.values()))
            case shapes.Pairs():
                return WordType("object", PythonCode.parse("dict"))
            case shapes.Scalar("Any"):  # which refuses every word
                return self._calling(option, reference(sym.Imported("typing", "Any")))
            case shapes.Enumeration(tree) | shapes.Nested(_, ast.Constant() as tree):
                return self._calling(option, tree)
            case shapes.Opaque(ast.Constant() as tree, None):
                return self._calling(option, tree)
        unread = shape.unread if isinstance(shape, shapes.Opaque) else None
        reason = (
            unread.within("its type") if unread else Reason("its type; the schema takes any word")
        )
        self.notes.leave(option.field.origin, reason)
        return WordType()

    def _calling(self, option: Option, kind: ast.expr) -> WordType:
        with or_left_behind(self.notes, option.field.origin, "its type"):
            return WordType(None, self.source.code(kind))
        return WordType()

    def _with_choices(self, option: Option, word: WordType) -> WordType:
        tree = option.field.metadata.get("choices")
        if tree is None or word.choices:
            return word
        values = self.source.data_or(tree)
        if isinstance(values, list | tuple | dict | set):
            ordered = sorted(values, key=repr) if isinstance(values, set) else list(values)
            reachable = [each for each in ordered if sym.is_json(each) and _is_of(each, word)]
            if reachable:
                return replace(word, choices=reachable)
        with or_left_behind(self.notes, option.field.origin, "its `choices`"):
            return replace(word, choices=self.source.code(tree))
        return word

    def _with_added_arguments(self, command: Command) -> Command:
        """Return the command after the script's own `add_argument` and `set_defaults`."""
        source = self.source
        calls = [call for call in self.call.methods if syntax.is_declaration(call)]
        if not calls:
            return command
        parser = declaring.new_parser(source.state, [PROGRAM], {}, source.origin)
        for call in calls:
            frame = Frame(
                source.frame.module, source.frame, names={syntax.base_name(call.func): parser}
            )
            statements.run_block(source.state, [ast.copy_location(ast.Expr(call), call)], frame)
            if syntax.last_name(call.func) not in ("add_argument", "set_defaults"):
                self.lose(frame.origin(call), Reason("what is added to this group is not read"))
        record = record_parser(parser, source.origin)
        arguments = []
        for argument in command.arguments:
            if argument.dest in record.defaults:
                with or_left_behind(self.notes, argument.origin, "the default that is set later"):
                    default = describe_default(source.translation, record.defaults[argument.dest])
                    argument = replace(argument, default=default)
            arguments.append(argument)
        added = [describe_argument(source.translation, each) for each in record.arguments]
        return replace(command, arguments=(*arguments, *filter(None, added)))

    def _with_other_sources(self, command: Command) -> Command:
        """Report the methods that read a file. For those of the library, let a line name one."""
        for call in self.call.methods:
            name, origin = syntax.last_name(call.func), self.source.frame.origin(call)
            if name == "parse_args_and_config" and self.call.function == TRL_PARSER:
                command = replace(command, config_flag="--config")
            elif name not in _PLAIN_METHODS and not syntax.is_declaration(call):
                text = f"what `{name}` reads from a file; the schema only takes the file's name"
                self.notes.leave(origin, Reason(text))
                command = _with_file_word(command)
            for keyword in call.keywords:
                if keyword.arg in _FILE_KEYWORDS:
                    self.lose(origin, Reason(f"the words that `{keyword.arg}` reads from a file"))
        return command


def _with_file_word(command: Command) -> Command:
    """Return a command that takes a file as a word, which may give the required values too."""
    if any(not argument.flags for argument in command.arguments):
        return command
    file = Argument(
        origin=command.origin,
        flags=(),
        dest="arguments_file",
        nargs="?",
        default=PythonCode.parse("argparse.SUPPRESS"),
        word=WordType(pattern=r"\.(json|ya?ml)$"),
        help=Prose("A JSON or YAML file of values."),
        completion="*.{json,yaml,yml}",
    )
    return replace(command, arguments=(*command.arguments, file), instead_of_required=file.dest)


def _narrowed(shape: Shape) -> Shape:
    """Return the one option of a union that the parser goes by. `bool | None` stays as it is."""
    if not isinstance(shape, shapes.Either):
        return shape
    first, second = shape.options[:2]
    if not shapes.allows_none(shape):
        return first if second == shapes.STR else second
    if shapes.BOOL in shape.options:
        return shape
    return first if second == shapes.NONE else second


def _is_of(choice: Json, word: WordType) -> bool:
    """Return whether a word of this type can equal a choice."""
    return isinstance(choice, str if word.json_type == "string" else int | float)
