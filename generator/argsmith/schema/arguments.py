"""One entry of `properties`, turned into the model's Argument."""

import re
from dataclasses import replace
from typing import Any

from argsmith.model import readers as r
from argsmith.model.arguments import Argument, OldName
from argsmith.model.commands import Options
from argsmith.model.readers import Reader
from argsmith.model.secrets import WHOLE, secret_parts
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.model.values import JsonLiteral, ValueSchema
from argsmith.schema.alternatives import breaks_a_line
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.literals import LiteralLoader
from argsmith.schema.names import Naming, negative_flags
from argsmith.schema.plausibility import check_argument
from argsmith.schema.positions import Position
from argsmith.schema.readers import ReaderLoader, is_only
from argsmith.schema.stack import Entry, SchemaStack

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

    def __init__(
        self,
        scope: ExpressionScope,
        options: Options,
        naming: Naming,
        literals: LiteralLoader | None,
    ) -> None:
        self.scope = scope
        self.options = options
        self.naming = naming
        self.literals = literals

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self.scope.errors.add(message, place, help)

    def _expression(self, stack: SchemaStack, keyword: str) -> Expr | None:
        return expression_of(self.scope, stack, keyword)

    def read(
        self,
        position: Position,
        key: str,
        stack: SchemaStack,
        value: ValueSchema,
        required: Location | None,
    ) -> Argument:
        """Return an argument that is no section. `required` is the entry that makes it so."""
        reader: Reader = r.ReadOnly()
        if not stack.get("readOnly"):
            reader = ReaderLoader(self.scope, stack, self.literals).load(value)
        argument = replace(
            self._named(position, key, stack, value, reader),
            default=_default(stack, reader),
            default_expr=self._expression(stack, "x-default"),
            examples=tuple(stack.get("examples", ())),
            format=stack.get("format"),
            when=condition(self.scope, stack.get("x-when"), stack.at("x-when")),
        )
        if overrides := position.defaults_of(key):
            argument = _with_default(argument, overrides[-1])
        if not argument.read_only:
            argument = self._as_given(position, argument, stack, required)
        return check_argument(stack, argument, modern=self.options.style == "modern")

    def read_section(
        self,
        position: Position,
        key: str,
        stack: SchemaStack,
        reader: r.SectionReader,
        required: Location | None,
    ) -> Argument:
        """Return a section itself, without its default and its members."""
        argument = self._named(position, key, stack, reader.schema, r.Store(value_reader=reader))
        return self._as_given(position, argument, stack, required)

    def _named(
        self, position: Position, key: str, stack: SchemaStack, value: ValueSchema, reader: Reader
    ) -> Argument:
        """Return an argument with what every one has."""
        stack.nodes[0].acts = True
        annotation = None
        if "x-annotation" in stack:
            annotation = self.scope.annotation(stack.get("x-annotation"), stack.at("x-annotation"))
        attribute = stack.get("x-dest", key.replace("-", "_"))
        location = replace(stack.location, key=True)
        if not _NAME.fullmatch(attribute) or attribute.startswith("__"):
            hint = "give it an `x-dest` with no spaces"
            self._error(f"`{attribute}` cannot be an attribute", location, hint)
        is_secret = bool(stack.get("writeOnly")) or position.is_secret
        return Argument(
            path=(*position.path, key),
            reader=reader,
            dest=position.dest_prefix + attribute,
            schema=value,
            location=location,
            keywords=stack.locations,
            guards=position.guards,
            secrets=(WHOLE,) if is_secret else secret_parts(value),
            description=text_of(stack),
            annotation=annotation,
            nolint=stack.nolint | position.nolint,
        )

    def _as_given(
        self, position: Position, argument: Argument, stack: SchemaStack, required: Location | None
    ) -> Argument:
        """Return the argument with the ways in which a user gives it."""
        if required:
            argument = replace(argument, keywords={**argument.keywords, "required": required})
        is_required = required is not None and not position.guards
        argument = self._with_flags(argument, stack, required=is_required)
        argument = replace(
            self._with_presentation(position, argument, stack),
            required_if_present=required is not None and not is_required,
            key_means_given=self.options.gives_way and _stores_under_another_name(argument),
        )
        if not argument.stores:
            return argument
        return replace(argument, formerly=self._old_names(position, argument, stack))

    def _with_flags(self, argument: Argument, stack: SchemaStack, *, required: bool) -> Argument:
        if stack.get("x-positional"):
            return self._as_positional(argument, stack, required=required)
        usual = self.naming.flag(argument.path)
        flags = tuple(stack.get("x-flags") or [usual])
        if len(argument.path) > 1 and not self._has_flag(flags, usual):
            flags += (usual,)
        for flag in flags:
            check_flag(self.scope, flag, argument.keywords.get("x-flags", argument.location))
        reader = argument.reader
        if isinstance(reader, r.Switch) and _has_negative_flags(argument, stack):
            reader = replace(reader, negative_flags=negative_flags(flags))
        return replace(argument, flags=flags, reader=reader, required=required)

    def _has_flag(self, flags: tuple[str, ...], wanted: str) -> bool:
        if self.options.style == "stock":
            return wanted in flags
        return wanted.replace("_", "-") in [flag.replace("_", "-") for flag in flags]

    def _old_names(
        self, position: Position, argument: Argument, stack: SchemaStack
    ) -> tuple[OldName, ...]:
        """Return the argument's `x-formerly`, and the paths that it had in a renamed section."""
        places = {
            name: stack.at("x-formerly", index)
            for index, name in enumerate(stack.get("x-formerly", ()))
        }
        for old in position.formerly:
            places.setdefault(f"{old.name}.{argument.key}", old.location)
        return tuple(self._old_name(argument, name, place) for name, place in places.items())

    def _old_name(self, argument: Argument, name: str, place: Location) -> OldName:
        if argument.name.startswith(f"{name}."):  # it has become a section, which keeps the flag
            return OldName(name, (), None, place)
        old = self.naming.old_name(name, place)
        flags = old.flags
        if argument.positional or self._has_flag(argument.flags, flags[0]):
            flags = ()
        for flag in flags:
            check_flag(self.scope, flag, place)
        if argument.negative_flags:
            flags += negative_flags(flags)
        return replace(old, flags=flags, env=None if old.env == argument.env else old.env)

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

    def _with_presentation(
        self, position: Position, argument: Argument, stack: SchemaStack
    ) -> Argument:
        group = stack.get("x-group")
        return replace(
            argument,
            env=self._variable(argument, stack),
            complete=_completion(argument, stack),
            description_expr=self._expression(stack, "x-description"),
            metavar=self._metavar(argument, stack),
            group=position.groups.get(group, group) if group is not None else position.heading,
            deprecated=stack.get("deprecated", False),
            hidden=self._hidden(stack) or position.hidden,
        )

    def _variable(self, argument: Argument, stack: SchemaStack) -> str | None:
        """Return the environment variable that the argument reads, if any."""
        if not argument.stores:
            return None
        name: str | None = stack.get("x-env")
        return name or self.naming.variable(argument.path)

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
    if isinstance(reader, r.Switch):
        return JsonLiteral(None if reader.takes_null else not reader.const)
    return None


def _with_default(argument: Argument, default: Entry) -> Argument:
    """Return the argument with the default that a section around it gives it."""
    keywords = {name: place for name, place in argument.keywords.items() if name != "x-default"}
    keywords["default"] = default.place
    literal = JsonLiteral(default.value)
    return replace(argument, default=literal, default_expr=None, keywords=keywords)


def _completion(argument: Argument, stack: SchemaStack) -> Any:
    """Return the `x-complete` of the argument, or else that of its items."""
    complete = stack.get("x-complete") if argument.value_reader else None
    if complete is None and is_only(argument.schema, "array"):
        return stack.item().get("x-complete")
    return complete


def _has_negative_flags(argument: Argument, stack: SchemaStack) -> bool:
    """Return whether a switch also gets a `--no-` form of each long flag."""
    if "x-action" in stack:
        return bool(stack.get("x-action") == "BooleanOptionalAction")
    if isinstance(argument.reader, r.Switch) and argument.reader.takes_null:
        return True
    may_be_on = argument.default_expr or not argument.default or argument.default.value is not False
    return bool(may_be_on) and "x-flags" not in stack


def _stores_under_another_name(argument: Argument) -> bool:
    """Return whether its flag stores a constant, other than true, in another's attribute."""
    has_own_attribute = argument.dest == ".".join(argument.path).replace("-", "_")
    if "x-dest" not in argument.keywords or has_own_attribute:
        return False
    reader = argument.reader
    return isinstance(reader, r.StoreConst) or (isinstance(reader, r.Switch) and not reader.const)
