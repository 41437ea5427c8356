"""One entry of `properties`, turned into the model's Argument."""

import re
from dataclasses import replace
from typing import Any

from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Options
from argsmith.model.readers import Reader
from argsmith.model.secrets import WHOLE, secret_parts
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.model.values import JsonLiteral, ValueSchema
from argsmith.schema.alternatives import breaks_a_line
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.plausibility import check_argument
from argsmith.schema.readers import ReaderLoader, is_only
from argsmith.schema.stack import SchemaStack

_FLAG = re.compile(r"--?[^\s=\x00-\x1f-][^\s=\x00-\x1f]*")
_NAME = re.compile(r"[^\s\x00-\x1f]+")
_METAVAR = re.compile(r"\S+( \S+)*")


def condition(scope: ExpressionScope, data: bool | str | None, place: Location) -> Expr | None:
    """Return the expression of an `x-when`; None if it always holds."""
    return None if data in (None, True) else scope.expression(str(data), place)


def text_of(stack: SchemaStack, keyword: str = "description") -> str | None:
    text: str = stack.get(keyword, "")
    return text if text.strip() else None


def expression_of(scope: ExpressionScope, stack: SchemaStack, keyword: str) -> Expr | None:
    text = stack.get(keyword)
    return None if text is None else scope.expression(text, stack.at(keyword))


def check_flag(scope: ExpressionScope, flag: str, place: Location) -> None:
    if not _FLAG.fullmatch(flag):
        hint = "a flag starts with `-` or `--` and has no space or `=`; set it with `x-flags`"
        scope.errors.add(f"`{flag}` cannot be a flag", place, hint)


class ArgumentLoader:
    """Reads the arguments of one command."""

    def __init__(self, scope: ExpressionScope, options: Options, env_prefix: str | None) -> None:
        self.scope = scope
        self.options = options
        self.env_prefix = env_prefix

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self.scope.errors.add(message, place, help)

    def _expression(self, stack: SchemaStack, keyword: str) -> Expr | None:
        return expression_of(self.scope, stack, keyword)

    def read(
        self, name: str, stack: SchemaStack, value: ValueSchema, required: Location | None
    ) -> Argument:
        """Return the argument. `required` is its entry in the command's `required`, if any."""
        stack.nodes[0].acts = True
        annotation = None
        if "x-annotation" in stack:
            annotation = self.scope.annotation(stack.get("x-annotation"), stack.at("x-annotation"))
        reader: Reader = r.ReadOnly()
        if not stack.get("readOnly"):
            reader = ReaderLoader(self.scope, stack).load(value)
        keywords = stack.locations
        if required:
            keywords["required"] = required
        argument = Argument(
            path=(name,),
            reader=reader,
            dest=stack.get("x-dest", name.replace("-", "_")),
            schema=value,
            location=replace(stack.location, key=True),
            keywords=keywords,
            secrets=(WHOLE,) if stack.get("writeOnly") else secret_parts(value),
            default=_default(stack, reader),
            default_expr=self._expression(stack, "x-default"),
            description=text_of(stack),
            examples=tuple(stack.get("examples", ())),
            format=stack.get("format"),
            when=condition(self.scope, stack.get("x-when"), stack.at("x-when")),
            annotation=annotation,
            nolint=stack.nolint,
        )
        if not _NAME.fullmatch(argument.dest) or argument.dest.startswith("__"):
            hint = "give it an `x-dest` with no spaces"
            self._error(f"`{argument.dest}` cannot be an attribute", argument.location, hint)
        if not argument.read_only:
            argument = self._with_flags(argument, stack, required=required is not None)
            argument = self._with_presentation(argument, stack)
        return check_argument(stack, argument, modern=self.options.style == "modern")

    def _with_flags(self, argument: Argument, stack: SchemaStack, *, required: bool) -> Argument:
        if stack.get("x-positional"):
            return self._as_positional(argument, stack, required=required)
        flags = tuple(stack.get("x-flags") or [self._usual_flag(argument.name)])
        for flag in flags:
            check_flag(self.scope, flag, argument.keywords.get("x-flags", argument.location))
        reader = argument.reader
        if isinstance(reader, r.Switch) and _has_negative_flags(stack):
            reader = replace(reader, negative_flags=_negative_flags(flags))
        return replace(argument, flags=flags, reader=reader, required=required)

    def _usual_flag(self, name: str) -> str:
        if self.options.spelling == "dash":
            return "--" + name.replace("_", "-")
        return "--" + name.replace("-", "_")

    def _as_positional(self, argument: Argument, stack: SchemaStack, *, required: bool) -> Argument:
        if argument.dest.startswith("-"):
            self._error("a positional's name cannot start with `-`", argument.location)
        if not isinstance(argument.reader, r.WordsReader):
            self._error("a positional must take a word", stack.at("x-action"))
            return replace(argument, positional=True, required=required)
        nargs = argument.nargs
        if "x-nargs" in stack and nargs is not None:
            required = nargs not in ("?", "*", "...")
        elif required:
            nargs = "+" if nargs == "*" else nargs
        else:
            nargs = "?" if nargs is None else "*"
        reader = replace(argument.reader, nargs=nargs)
        return replace(argument, positional=True, reader=reader, required=required)

    def _with_presentation(self, argument: Argument, stack: SchemaStack) -> Argument:
        return replace(
            argument,
            env=self._variable(argument, stack),
            complete=_completion(argument, stack),
            description_expr=self._expression(stack, "x-description"),
            metavar=self._metavar(argument, stack),
            group=stack.get("x-group"),
            deprecated=stack.get("deprecated", False),
            hidden=self._hidden(stack),
        )

    def _variable(self, argument: Argument, stack: SchemaStack) -> str | None:
        """Return the environment variable that the argument reads, if any."""
        if not argument.stores:
            return None
        name: str | None = stack.get("x-env")
        if name is None and self.env_prefix:
            return self.env_prefix + variable_name(argument.name)
        return name

    def _hidden(self, stack: SchemaStack) -> Expr | bool:
        hidden: str | bool = stack.get("x-hidden", False)
        if isinstance(hidden, str):
            return self.scope.expression(hidden, stack.at("x-hidden"))
        return hidden

    def _metavar(self, argument: Argument, stack: SchemaStack) -> str | tuple[str, ...] | None:
        metavar = stack.get("x-metavar") if argument.value_reader else None
        if metavar is None:
            if self.options.style == "stock" and any(map(breaks_a_line, argument.choices or ())):
                hint = "stock argparse cannot print it in the usage line; add an `x-metavar`"
                self._error("a choice holds a line break or a tab", stack.at("enum"), hint)
            return None
        place = stack.at("x-metavar")
        names = (metavar,) if isinstance(metavar, str) else tuple(metavar)
        if not all(map(_METAVAR.fullmatch, names)):
            hint = "argparse cannot print it; use words with single spaces"
            self._error("`x-metavar` is empty, or has a line break or stray space", place, hint)
        if len(names) == 1:
            return str(names[0])
        words = 2 if argument.nargs in ("*", "+") else argument.nargs
        if argument.positional or len(names) != words:
            self._error("`x-metavar` must be one name, or one for each word of a flag", place)
        return names


def _default(stack: SchemaStack, reader: Reader) -> JsonLiteral | None:
    if "default" in stack:
        return JsonLiteral(stack.get("default"))
    return JsonLiteral(not reader.const) if isinstance(reader, r.Switch) else None


def _completion(argument: Argument, stack: SchemaStack) -> Any:
    """Return the `x-complete` of the argument, or else that of its items."""
    complete = stack.get("x-complete") if argument.value_reader else None
    if complete is None and is_only(argument.schema, "array"):
        return stack.item().get("x-complete")
    return complete


def _negative_flags(flags: tuple[str, ...]) -> tuple[str, ...]:
    negative = []
    for flag in flags:
        if flag.startswith("--") and not flag.startswith(("--no-", "--no_")):
            negative.append("--no-" + flag.removeprefix("--"))
    return tuple(negative)


def _has_negative_flags(stack: SchemaStack) -> bool:
    """Return whether a switch also gets a `--no-` form of each long flag."""
    if "x-action" in stack:
        return bool(stack.get("x-action") == "BooleanOptionalAction")
    may_be_on = stack.get("default", False) is not False or "x-default" in stack
    return may_be_on and "x-flags" not in stack


def variable_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", name).upper()
