"""The literal `add_argument` call of each argument."""

import ast

from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command, secrets_of
from argsmith.model.steps import Expr
from argsmith.pysource import is_identifier, literal, quote
from argsmith.render.python import code, help_text
from argsmith.render.python.argument_table import variant_tag
from argsmith.render.python.converters import Converters
from argsmith.render.python.shapes import listed_choices
from argsmith.render.python.wrapping import Text

Keywords = list[code.Expression]


def build_expressions(argument: Argument) -> list[Expr]:
    """Return the expressions in an argument's `add_argument` call, apart from its converter."""
    hidden = argument.hidden if isinstance(argument.hidden, Expr) else None
    found = argument.default_expr, argument.choices_expr, argument.description_expr, hidden
    return [expression for expression in found if expression]


def converter_of(argument: Argument) -> Expr | None:
    """Return the `x-converter` that gets an argument's words as they come."""
    reader = argument.value_reader
    return reader.converter if isinstance(reader, r.ConverterReader) else None


class ArgumentCalls:
    """Describes the calls that add arguments to the parser of the last command of `path`."""

    def __init__(self, converters: Converters, path: tuple[Command, ...]) -> None:
        self.converters = converters
        self.context = converters.context
        self.command = path[-1]
        self._outer_attributes = {a.dest for parent in path[:-1] for a in parent.arguments}
        self._secrets = secrets_of(path)
        self._withdrawn = self.context.local("shared")

    def expressions(self, argument: Argument) -> list[Expr]:
        """Return the expressions whose imports must come before the argument's call."""
        found = build_expressions(argument)
        reader = argument.value_reader
        if isinstance(reader, r.ConverterReader) and self.converters.is_direct(reader):
            found.append(reader.converter)
        return found

    def add(self, argument: Argument, owner: str) -> code.Block:
        """Return the statement that adds an argument to `owner`, a parser or a group, if any."""
        if argument.read_only:  # inside a section, its row has its default
            return _set_default(argument) if len(argument.path) == 1 else ()
        keywords = (*_names(argument), *self._reading(argument), *self._presentation(argument))
        converter = converter_of(argument)
        has_code = build_expressions(argument) or (converter and not is_identifier(converter.code))
        call = code.Call(f"{owner}.add_argument", keywords, plain=not has_code)
        if variant := variant_tag(self.command, argument):
            withdraw = f"{self.context.helper('_withdraw')}(parser, {quote(variant)})"
            return call, code.Line(f"{self._withdrawn}.append({withdraw})")
        return (call,)

    def opening(self) -> code.Block:
        """Return the statements that come before the first argument is added."""
        if not self._has_namesakes():
            return ()
        return (
            code.Comment("An option that several variants have gets one flag, at the end."),
            code.Line(f"{self._withdrawn}: list[argparse.Action] = []"),
        )

    def closing(self) -> code.Block:
        """Return the statements that come after the last argument is added."""
        block: list[code.Statement] = []
        if self._has_namesakes():
            block.append(code.Call(self.context.helper("_add_shared"), ("parser", self._withdrawn)))
        return (*block, *self._old_flags(), *self._builtin_flags())

    def _has_namesakes(self) -> bool:
        return any(variant_tag(self.command, argument) for argument in self.command.arguments)

    def _old_flags(self) -> list[code.Statement]:
        labels = {}  # by the old flags
        for argument in self.command.arguments:
            labels.update({old.flags: argument.label for old in argument.formerly if old.flags})
        block: list[code.Statement] = []
        for flags, label in labels.items():
            arguments = ("parser", quote(label), *map(quote, flags))
            block.append(code.Call(self.context.helper("_add_old_flags"), arguments))
        for removal in self.command.removals:
            for flag in removal.old.flags:
                action = f"action={self.context.helper('_Removed')}"
                keywords = (quote(flag), action, Text.of(removal.reason, "reason="))
                block.append(code.Call("parser.add_argument", keywords))
        return block

    def _builtin_flags(self) -> code.Block:
        """Return the statements that add the flags of `x-parser`, apart from --help."""
        block: list[code.Statement] = []
        requests = []
        for flag in self.command.builtin_flags:
            if flag.kind == "version":
                block.append(self._version_flag(flag))
            elif flag.kind != "help":
                requests.append(self._request_flag(flag))
        if requests:  # every subcommand has these too
            parameter = "parser: argparse.ArgumentParser"
            add = self.context.function("_add_requests", parameter, "None", tuple(requests))
            block.append(code.Line(f"{add}(parser)"))
        return tuple(block)

    def _version_flag(self, flag: BuiltinFlag) -> code.Call:
        keywords: Keywords = [*map(quote, flag.flags), 'action="version"', self._version()]
        if self.command.modern:
            keywords.append(Text.of(flag.description, "help="))
        return code.Call("parser.add_argument", tuple(keywords))

    def _request_flag(self, flag: BuiltinFlag) -> code.Call:
        keywords: Keywords = [*map(quote, flag.flags), f"action={self.context.helper('_Request')}"]
        text = flag.description
        if flag.kind == "preset":
            presets = self.command.options.presets
            keywords.append(f"choices={literal([preset.name for preset in presets])}")
            text = help_text.preset_help(flag, presets)
        elif flag.kind != "config":
            keywords += ["nargs=0", f"const={self.context.helper('_' + flag.kind)}"]
        if flag.kind == "print_config":
            keywords.append("dry=True")
        if self.command.options.formatter == "metavar_type":
            keywords.append("type=str")
        if flag.metavar:
            keywords.append(f"metavar={quote(flag.metavar)}")
        return code.Call("parser.add_argument", (*keywords, Text.of(text, "help=")))

    def _version(self) -> Text:
        return Text.of(help_text.with_program(self.command.options.version or ""), "version=")

    def _reading(self, argument: Argument) -> Keywords:
        keywords = self._action(argument)
        if argument.nargs == "...":
            keywords.append("nargs=argparse.REMAINDER")
        elif argument.nargs is not None:
            keywords.append(f"nargs={literal(argument.nargs)}")
        if argument.const and not isinstance(argument.reader, r.Switch):
            keywords.append(f"const={literal(argument.const.value)}")
        if converter := self._type(argument):
            keywords.append(f"type={converter}")
        if argument.choices_expr:
            keywords.append(f"choices={argument.choices_expr.code}")
        elif choices := listed_choices(argument):
            keywords.append(f"choices={literal(list(choices))}")
        if default := self._default(argument):
            keywords.append(default)
        if argument.required and not argument.positional:
            keywords.append("required=True")
        return keywords

    def _action(self, argument: Argument) -> Keywords:
        reader, modern = argument.reader, self.command.modern
        if argument.section or argument.map:
            action = f"action={self.context.helper('_Collect')}"
            return [action, "has_keys=True"] if argument.map else [action]
        match reader:
            case r.Store():
                return []
            case r.Gather():
                return self._gathering(argument, reader)
            case r.Switch(const) if modern or reader.negative_flags:
                keywords: Keywords = [f"action={self.context.helper('_Switch')}"]
                if not const:
                    keywords.append("const=False")
                return [*keywords, "null=True"] if reader.takes_null else keywords
            case r.Switch(const):
                return ['action="store_true"' if const else 'action="store_false"']
            case r.Append() if modern:
                return [f"action={self.context.helper('_Append')}"]
            case r.AppendConst() if modern:
                return [f"action={self.context.helper('_AppendConst')}"]
            case r.Extend() if modern:
                return [f"action={self.context.helper('_Extend')}"]
            case r.ShowVersion():
                return ['action="version"', self._version()]
        return [f"action={quote(reader.action)}"]

    def _gathering(self, argument: Argument, reader: r.Gather) -> Keywords:
        read = self.converters.of_words(reader.value_reader, argument.dest)
        if argument.dest in self._secrets:
            read = f"{self.context.helper('_secret')}({read})"
        keywords: Keywords = [f"action={self.context.helper('_Gather')}", f"read={read}"]
        if converter_of(argument) and not self.command.modern:
            keywords.append("catch=argparse.ArgumentTypeError")  # as an action by hand would
        return keywords

    def _type(self, argument: Argument) -> str | None:
        reader = argument.reader
        if not isinstance(reader, r.WordsReader):
            return None
        converter = None
        if not isinstance(reader, r.Gather) and not argument.section and not argument.map:
            converter = self.converters.of_word(reader.value_reader, argument.dest)
        if argument.dest in self._secrets and (converter or reader.choices_expr):
            choices = f", {reader.choices_expr.code}" if reader.choices_expr else ""
            return f"{self.context.helper('_secret')}({converter or 'str'}{choices})"
        if self.command.options.formatter == "metavar_type":  # which prints the type's name
            return converter or "str"
        return converter

    def _default(self, argument: Argument) -> code.Expression | None:
        if self.command.modern and not argument.states_default:
            owner = self.command.default_owners[argument.dest]
            has_a_twin = owner.states_default and not owner.excludes(argument)
            if argument.dest in self._outer_attributes or has_a_twin:
                return "default=argparse.SUPPRESS"  # that of the parent, or of its twin, stays
        if argument.default_expr:
            return f"default={argument.default_expr.code}"
        value = argument.default.value if argument.default else None
        if isinstance(argument.reader, r.Switch):
            is_implied = value is (not argument.reader.const)
            return None if is_implied else f"default={literal(value)}"
        if isinstance(value, str):
            return Text.of(value, "default=")
        if value is not None:
            return f"default={literal(value)}"
        # Without a default, argparse takes such a positional for required, or fails in a group.
        if argument.positional and argument.nargs == "*" and (argument.default or argument.group):
            return "default=None" if self.command.modern else "default=[]"
        return None

    def _presentation(self, argument: Argument) -> Keywords:
        keywords: Keywords = []
        if metavar := help_text.metavar(self.command, argument):
            keywords.append(f"metavar={literal(metavar)}")
        text = help_text.argument_help(self.command, argument)
        computed = help_text.computed_help(argument)
        if isinstance(argument.hidden, Expr):
            shown = computed or literal(text)
            keywords.append(f"help={_unless(argument.hidden, shown, is_literal=not computed)}")
        elif argument.hidden:
            keywords.append("help=argparse.SUPPRESS")
        elif computed:
            keywords.append(f"help={computed}")
        elif text:
            keywords.append(Text.of(text, "help="))
        return keywords


def _set_default(argument: Argument) -> code.Block:
    if argument.default_expr:
        default = argument.default_expr.code
    elif argument.default:
        default = literal(argument.default.value)
    else:
        return ()
    if is_identifier(argument.dest):
        return (code.Call("parser.set_defaults", (f"{argument.dest}={default}",)),)
    return (code.Call("parser.set_defaults", (f"**{{{quote(argument.dest)}: {default}}}",)),)


def _names(argument: Argument) -> Keywords:
    if argument.positional:
        return [quote(argument.dest)]
    keywords: Keywords = []
    for flag in argument.flags:
        keywords.append(quote(flag))
        if f"--no-{flag[2:]}" in argument.negative_flags:
            keywords.append(quote(f"--no-{flag[2:]}"))
    if argument.stores and not _implies_dest(argument):
        keywords.append(f"dest={quote(argument.dest)}")
    return keywords


def _implies_dest(argument: Argument) -> bool:
    """Return whether every argparse makes the attribute's name from the flags."""
    # Among flags with one dash, Python 3.15 prefers `-bs` to an earlier `-b`.
    is_settled = argument.label.startswith("--") or len(argument.flags) == 1
    return is_settled and argument.label.lstrip("-").replace("-", "_") == argument.dest


def _unless(hidden: Expr, shown: str, *, is_literal: bool) -> str:
    """Return the source of a help text that is suppressed where `hidden` holds."""
    match hidden.tree:
        case ast.UnaryOp(ast.Not(), ast.Name(name)) if is_literal:
            return f"{shown} if {name} else argparse.SUPPRESS"
        case ast.IfExp() | ast.Lambda():
            return f"argparse.SUPPRESS if ({hidden.code}) else {shown}"
    return f"argparse.SUPPRESS if {hidden.code} else {shown}"
