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
from argsmith.render.python.layout import Lines, Text, indent
from argsmith.render.python.shapes import listed_choices

Keywords = list[str | Text]


def conjunction(conditions: tuple[Expr, ...]) -> str:
    if len(conditions) == 1:
        return conditions[0].code
    return " and ".join(c.code if c.code.isidentifier() else f"({c.code})" for c in conditions)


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
        self.variables: dict[str | None, str] = {None: "parser"}

    def groups(self) -> Lines:
        """All of them first: help lists sections in the order in which they are made."""
        lines: Lines = []
        used = {argument.group for argument in self.command.arguments if not argument.read_only}
        parents = {group.parent for group in self.command.groups if group.name in used}
        by_name = {group.name: group for group in self.command.groups}
        for group in sorted(self.command.groups, key=lambda group: group.exclusive):
            if group.exclusive and group.name not in used:
                continue
            conditions = tuple(
                g.when for g in (by_name.get(group.parent or ""), group) if g and g.when
            )
            lines += self.context.imports(conditions, self.imported)
            call = self._group(group, bool(conditions), named=group.name in used | parents)
            lines += [f"if {conjunction(conditions)}:", *indent(call)] if conditions else call
        return lines

    def _group(self, group: Group, conditional: bool, *, named: bool) -> Lines:
        target = ""
        if named:
            self.variables[group.name] = self.context.local(
                f"{group.name.lower()[:30]}_group", self.variables.values()
            )
            target = f"{self.variables[group.name]} = "
        if group.exclusive:
            head = f"{target}{self.variables[group.parent]}.add_mutually_exclusive_group"
            return layout.call(head, ["required=True"] * group.required, 1 + conditional)
        texts = [group.title, *filter(None, [group.description])]
        arguments = [
            Text.of(texts[0]),
            *(Text.of(help_text.sometimes_formatted(t)) for t in texts[1:]),
        ]
        return layout.call(f"{target}parser.add_argument_group", arguments, 1 + conditional)

    def builtin(self, flag: BuiltinFlag) -> Lines:
        keywords: Keywords = [*map(quote, flag.flags)]
        if flag.kind == "help":
            return []
        if flag.kind == "version":
            keywords += ['action="version"', self._version()]
            keywords += [Text.of(flag.description, "help=")] * self.command.modern
        else:
            keywords += [f"action={self.context.helper('_Request')}", f"const={quote(flag.kind)}"]
            keywords += [f"metavar={quote(flag.metavar)}" if flag.metavar else "nargs=0"]
            keywords += [Text.of(flag.description, "help=")]
        return layout.call("parser.add_argument", keywords, 1)

    def _version(self) -> Text:
        return Text.of(help_text.with_program(self.command.options.version or ""), "version=")

    def arguments(self, arguments: tuple[Argument, ...]) -> Lines:
        lines: Lines = []
        for conditions, run in groupby(arguments, self.command.conditions):
            lines += self.context.imports(conditions, self.imported)
            imported = set(self.imported) if conditions else self.imported
            calls = [
                line for a in run for line in self._argument(a, 1 + bool(conditions), imported)
            ]
            lines += (
                [f"if {conjunction(conditions)}:", *indent(calls)]
                if conditions and calls
                else calls
            )
        return lines

    def _argument(self, argument: Argument, depth: int, imported: set[str]) -> Lines:
        hidden = argument.hidden if isinstance(argument.hidden, Expr) else None
        expressions = [
            argument.default_expr,
            argument.choices_expr,
            argument.description_expr,
            hidden,
        ]
        lines = self.context.imports(expressions, imported)
        if argument.read_only:
            default = _stated_default(argument)
            if default is None:
                return []
            plain = is_identifier(argument.dest)
            setting = (
                f"{argument.dest}={default}"
                if plain
                else f"**{{{quote(argument.dest)}: {default}}}"
            )
            return lines + layout.call("parser.set_defaults", [setting], depth)
        keywords = [*self._names(argument), *self._reading(argument), *self._presentation(argument)]
        return lines + layout.call(
            f"{self.variables[argument.group]}.add_argument", keywords, depth
        )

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
        if argument.word and not argument.gathers:
            named = "str" if self.command.options.formatter == "metavar_type" else None
            converter = self.converters.of(argument.word, argument.dest) or named
            keywords += [f"type={converter}"] * bool(converter)
        if argument.choices_expr:
            keywords.append(f"choices={argument.choices_expr.code}")
        elif choices := listed_choices(argument):
            keywords.append(f"choices={literal([*choices])}")
        if (default := self._default(argument)) is not None:
            keywords.append(default)
        return keywords + ["required=True"] * (argument.required and not argument.positional)

    def _action(self, argument: Argument) -> Keywords:
        if argument.word and argument.gathers:
            reader = self.converters.gatherer(argument.word, argument.dest)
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
        own = {"default", "x-default"} & argument.keywords.keys()
        if self.command.modern and argument.dest in self.outer and not own:
            return "default=argparse.SUPPRESS"  # the parent's default stays
        if argument.action == "switch" and argument.const:
            stated = None if stated == literal(not argument.const.value) else stated
        elif stated == "None":
            stated = stated if argument.positional and argument.nargs == "*" else None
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
        if isinstance(argument.hidden, Expr):
            return [*keywords, f"help={_unless(argument.hidden, code or 'None')}"]
        if argument.hidden:
            return [*keywords, "help=argparse.SUPPRESS"]
        if argument.description_expr:
            return [*keywords, f"help={code}"]
        return [*keywords, Text.of(text, "help=")] if text else keywords


def _unless(hidden: Expr, shown: str) -> str:
    test = f"({hidden.code})" if isinstance(hidden.tree, ast.IfExp | ast.Lambda) else hidden.code
    return f"argparse.SUPPRESS if {test} else {shown}"


def _stated_default(argument: Argument) -> str | None:
    if argument.default_expr:
        return argument.default_expr.code
    return literal(argument.default.value) if argument.default else None
