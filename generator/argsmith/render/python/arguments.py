"""The literal `add_argument` calls of a command."""

import ast
from itertools import groupby

from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command, Group
from argsmith.model.steps import Expr
from argsmith.pysource import is_identifier, literal, quote
from argsmith.render.python import help_text, layout
from argsmith.render.python.context import Context
from argsmith.render.python.converters import Converters
from argsmith.render.python.formatting import settle
from argsmith.render.python.layout import Lines, Text, indent
from argsmith.render.python.shapes import listed_choices

Keywords = list[str | Text]


def build_expressions(argument: Argument) -> list[Expr]:
    """Those in its `add_argument` call."""
    hidden = argument.hidden if isinstance(argument.hidden, Expr) else None
    found = argument.default_expr, argument.choices_expr, argument.description_expr, hidden
    return [expression for expression in found if expression]


class ArgumentCalls:
    """The statements that add one command's groups and arguments to `parser`."""

    def __init__(
        self, context: Context, converters: Converters, command: Command, outer: set[str]
    ) -> None:
        self.context = context
        self.converters = converters
        self.command = command
        self.outer = outer  # the attributes of the commands above
        self.imported: set[str] = set()
        self.variables: dict[str | None, str] = {None: "parser"}  # by group
        self.sections = {g.name: g for g in command.groups if not g.exclusive}  # not yet made
        self.filled = {g.name for g in map(command.section_of, command.arguments) if g}
        self.exclusive = {g.name: g for g in command.groups if g.exclusive}

    def arguments(self, arguments: tuple[Argument, ...]) -> Lines:
        """With their groups, each made when it is first needed; afterwards all sections exist."""
        items: list[Group | Argument] = []
        for argument in arguments:
            section = self.command.section_of(argument)
            while section and section.name in self.sections:  # help keeps the order of making
                items.append(self.sections.pop(next(iter(self.sections))))
            items += filter(None, [self.exclusive.pop(argument.group or "", None), argument])
        items += self.sections.values()
        self.sections.clear()
        lines: Lines = []
        for conditions, run in groupby(items, self._conditions):
            lines += self.context.imports(conditions, self.imported)
            calls = self._calls(list(run), conditional=bool(conditions))
            test = " and ".join(f"({c.code})" if conditions[1:] else c.code for c in conditions)
            lines += [f"if {test}:", *indent(calls)] if conditions and calls else calls
        return lines

    def _conditions(self, item: Group | Argument) -> tuple[Expr, ...]:
        if isinstance(item, Argument):
            return self.command.conditions(item)
        parent = item.parent and next(g for g in self.command.groups if g.name == item.parent)
        return tuple(dict.fromkeys(g.when for g in (parent, item) if g and g.when))

    def _calls(self, items: list[Group | Argument], *, conditional: bool) -> Lines:
        arguments = [item for item in items if isinstance(item, Argument)]
        expressions: list[Expr | None] = [e for a in arguments for e in build_expressions(a)]
        expressions += [
            a.value_reader.converter
            for a in arguments
            if a.value_reader and self.converters.is_direct(a.value_reader)
        ]
        lines = self.context.imports(
            expressions, set(self.imported) if conditional else self.imported
        )
        depth = 1 + conditional
        for item in items:
            lines += (
                self._group(item, depth) if isinstance(item, Group) else self._argument(item, depth)
            )
        return lines

    def _group(self, group: Group, depth: int) -> Lines:
        name = self.context.local(f"{group.name.lower()[:30]}_group", self.variables.values())
        self.variables[group.name] = name
        if group.exclusive:
            head = f"{name} = {self.variables[group.parent]}.add_mutually_exclusive_group"
            tests = [a.when for a in self.command.arguments if a.group == group.name]
            if None in tests:
                return layout.call(head, ["required=True"] * group.required, depth)
            # argparse cannot print the usage of an empty one.
            test = " or ".join(dict.fromkeys(f"({when.code})" for when in tests if when))
            call = layout.call(head, ["required=True"] * group.required, depth + 1)
            return [*self.context.imports(tests, set(self.imported)), f"if {test}:", *indent(call)]
        texts = [Text.of(group.title)]
        if group.description:
            texts.append(Text.of(help_text.sometimes_formatted(group.description)))
        target = f"{name} = " if group.name in self.filled else ""
        return layout.call(f"{target}parser.add_argument_group", texts, depth)

    def builtins(self) -> Lines:
        flags = {flag.kind: flag for flag in self.command.builtin_flags}
        lines: Lines = []
        if version := flags.get("version"):
            keywords: Keywords = [*map(quote, version.flags), 'action="version"', self._version()]
            keywords += [Text.of(version.description, "help=")] * self.command.modern
            lines += layout.call("parser.add_argument", keywords, 1)
        requests = [flag for kind, flag in flags.items() if kind not in ("help", "version")]
        if body := [line for flag in requests for line in self._request(flag)]:
            parameter = "parser: argparse.ArgumentParser"  # every subcommand has these too
            lines += [f"{self.context.function('_add_requests', parameter, 'None', body)}(parser)"]
        return lines

    def _request(self, flag: BuiltinFlag) -> Lines:
        keywords: Keywords = [*map(quote, flag.flags), f"action={self.context.helper('_Request')}"]
        keywords += [f"const={quote(flag.kind)}"]
        keywords += ["type=str"] * (self.command.options.formatter == "metavar_type")
        keywords += [f"metavar={quote(flag.metavar)}" if flag.metavar else "nargs=0"]
        return layout.call(
            "parser.add_argument", [*keywords, Text.of(flag.description, "help=")], 1
        )

    def _version(self) -> Text:
        return Text.of(help_text.with_program(self.command.options.version or ""), "version=")

    def _argument(self, argument: Argument, depth: int) -> Lines:
        if argument.read_only:
            default, dest = _stated_default(argument), argument.dest
            setting = (
                f"{dest}={default}" if is_identifier(dest) else f"**{{{quote(dest)}: {default}}}"
            )
            return layout.call("parser.set_defaults", [setting], depth) if default else []
        keywords = [*self._names(argument), *self._reading(argument), *self._presentation(argument)]
        lines = layout.call(f"{self.variables[argument.group]}.add_argument", keywords, depth)
        converter = argument.value_reader.converter if argument.value_reader else None
        literal_only = not build_expressions(argument) and (
            not converter or is_identifier(converter.code)
        )
        return settle(lines, depth) if literal_only else lines

    def _names(self, argument: Argument) -> Keywords:
        if argument.positional:
            return [quote(argument.dest)]
        implied = argument.label.lstrip("-").replace("-", "_")
        dest = [f"dest={quote(argument.dest)}"] * (implied != argument.dest and argument.stores)
        negative = {flag[5:]: flag for flag in argument.negative_flags}
        flags = [f for flag in argument.flags for f in filter(None, (flag, negative.get(flag[2:])))]
        return [*map(quote, flags), *dest]

    def _reading(self, argument: Argument) -> Keywords:
        keywords = self._action(argument)
        if argument.nargs is not None:
            keywords.append(
                "nargs="
                + ("argparse.REMAINDER" if argument.nargs == "..." else literal(argument.nargs))
            )
        if argument.const and argument.action != "switch":
            keywords.append(f"const={literal(argument.const.value)}")
        if argument.value_reader:
            converter = (
                None
                if argument.gathers
                else self.converters.of(argument.value_reader, argument.dest)
            )
            if self.command.options.formatter == "metavar_type":  # which prints the type's name
                converter = converter or "str"
            keywords += [f"type={converter}"] * bool(converter)
        if argument.choices_expr:
            keywords.append(f"choices={argument.choices_expr.code}")
        elif choices := listed_choices(argument):
            keywords.append(f"choices={literal([*choices])}")
        if (default := self._default(argument)) is not None:
            keywords.append(default)
        return keywords + ["required=True"] * (argument.required and not argument.positional)

    def _action(self, argument: Argument) -> Keywords:
        if argument.value_reader and argument.gathers:
            reader = self.converters.gatherer(argument.value_reader, argument.dest)
            return [f"action={self.context.helper('_Gather')}", f"read={reader}"]
        if argument.action != "switch":
            version = [self._version()] if argument.action == "version" else []
            return (
                [] if argument.action == "store" else [f"action={quote(argument.action)}", *version]
            )
        on = argument.const is not None and argument.const.value
        if self.command.modern or argument.negative_flags:
            return [f"action={self.context.helper('_Switch')}", *["const=False"] * (not on)]
        return [f'action="store_{str(on).lower()}"']

    def _default(self, argument: Argument) -> str | Text | None:
        stated = _stated_default(argument)
        owner = self.command.default_owners[argument.dest]
        elsewhere = argument.dest in self.outer or owner.states_default
        if self.command.modern and elsewhere and not argument.states_default:
            return "default=argparse.SUPPRESS"  # that of the parent, or of its twin, stays
        if argument.action == "switch" and argument.const:
            stated = None if stated == literal(not argument.const.value) else stated
        elif stated in (None, "None"):
            # Without one, argparse takes such a positional for required, or fails in a group.
            grouped = argument.positional and argument.nargs == "*" and (stated or argument.group)
            stated = ("None" if self.command.modern else "[]") if grouped else None
        if (
            stated
            and not argument.default_expr
            and argument.default
            and isinstance(argument.default.value, str)
        ):
            return Text.of(argument.default.value, "default=")
        return stated and f"default={stated}"

    def _presentation(self, argument: Argument) -> Keywords:
        metavar = help_text.metavar(self.command, argument)
        keywords: Keywords = [f"metavar={literal(metavar)}"] * bool(metavar)
        text = help_text.argument_help(self.command, argument)
        code = argument.description_expr.code if argument.description_expr else text and quote(text)
        if argument.description_expr and argument.has_secret_default:
            code = f'({code}).replace("%(default)", "***%(default).0") + "%(default).0s"'
        if isinstance(argument.hidden, Expr):
            shown = _unless(argument.hidden, code or "None", plain=not argument.description_expr)
            return [*keywords, f"help={shown}"]
        if argument.hidden:
            return [*keywords, "help=argparse.SUPPRESS"]
        if argument.description_expr:
            return [*keywords, f"help={code}"]
        return [*keywords, Text.of(text, "help=")] if text else keywords


def _unless(hidden: Expr, shown: str, *, plain: bool) -> str:
    match hidden.tree:
        case ast.UnaryOp(ast.Not(), ast.Name(name)) if plain:
            return f"{shown} if {name} else argparse.SUPPRESS"
    test = f"({hidden.code})" if isinstance(hidden.tree, ast.IfExp | ast.Lambda) else hidden.code
    return f"argparse.SUPPRESS if {test} else {shown}"


def _stated_default(argument: Argument) -> str | None:
    if argument.default_expr:
        return argument.default_expr.code
    return literal(argument.default.value) if argument.default else None
