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
from argsmith.schema.expressions import Scope
from argsmith.schema.layers import Layers
from argsmith.schema.plausibility import check_argument
from argsmith.schema.readers import ReaderLoader, is_only

_FLAG = re.compile(r"--?[^\s=\x00-\x1f-][^\s=\x00-\x1f]*")
_NAME = re.compile(r"[^\s\x00-\x1f]+")
_METAVAR = re.compile(r"\S+( \S+)*")


def condition(scope: Scope, data: bool | str | None, place: Location) -> Expr | None:
    """An `x-when`; None if it always holds."""
    return None if data in (None, True) else scope.expression(str(data), place)


def text_of(layers: Layers, keyword: str = "description") -> str | None:
    text: str = layers.get(keyword, "")
    return text if text.strip() else None


def expression_of(scope: Scope, layers: Layers, keyword: str) -> Expr | None:
    text = layers.get(keyword)
    return None if text is None else scope.expression(text, layers.at(keyword))


def check_flag(scope: Scope, flag: str, place: Location) -> None:
    if not _FLAG.fullmatch(flag):
        hint = "a flag starts with `-` or `--` and has no space or `=`; set it with `x-flags`"
        scope.documents.error(f"`{flag}` cannot be a flag", place, hint)


class ArgumentLoader:
    """Reads the arguments of one command."""

    def __init__(self, scope: Scope, options: Options, env_prefix: str | None) -> None:
        self.scope = scope
        self.options = options
        self.env_prefix = env_prefix

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self.scope.documents.error(message, place, help)

    def _expression(self, layers: Layers, keyword: str) -> Expr | None:
        return expression_of(self.scope, layers, keyword)

    def read(
        self, name: str, layers: Layers, value: ValueSchema, required: Location | None
    ) -> Argument:
        """`required` is its entry in the command's `required`, if it has one."""
        layers.nodes[0].acts = True
        annotation = None
        if "x-annotation" in layers:
            annotation = self.scope.annotation(
                layers.get("x-annotation"), layers.at("x-annotation")
            )
        reader: Reader = r.ReadOnly()
        if not layers.get("readOnly"):
            reader = ReaderLoader(self.scope, layers).load(value)
        argument = Argument(
            path=(name,),
            reader=reader,
            dest=layers.get("x-dest", name.replace("-", "_")),
            schema=value,
            location=replace(layers.nodes[0].location, key=True),
            keywords=layers.locations | ({"required": required} if required else {}),
            secrets=(WHOLE,) if layers.get("writeOnly") else secret_parts(value),
            default=_default(layers, reader),
            default_expr=self._expression(layers, "x-default"),
            description=text_of(layers),
            examples=tuple(layers.get("examples", ())),
            format=layers.get("format"),
            when=condition(self.scope, layers.get("x-when"), layers.at("x-when")),
            annotation=annotation,
            nolint=layers.nolint,
        )
        if not _NAME.fullmatch(argument.dest) or argument.dest.startswith("__"):
            hint = "give it an `x-dest` with no spaces"
            self._error(f"`{argument.dest}` cannot be an attribute", argument.location, hint)
        if not argument.read_only:
            argument = self._flags(argument, layers, required=required is not None)
            argument = self._presentation(argument, layers)
        return check_argument(layers, argument, modern=self.options.style == "modern")

    def _flags(self, argument: Argument, layers: Layers, *, required: bool) -> Argument:
        if layers.get("x-positional"):
            return self._positional(argument, layers, required=required)
        wrong, right = "_-" if self.options.spelling == "dash" else "-_"
        flags = tuple(layers.get("x-flags") or [f"--{argument.name.replace(wrong, right)}"])
        for flag in flags:
            check_flag(self.scope, flag, argument.keywords.get("x-flags", argument.location))
        reader = argument.reader
        if isinstance(reader, r.Switch) and _has_negative_flags(layers):
            plain = [
                f for f in flags if f.startswith("--") and not f.startswith(("--no-", "--no_"))
            ]
            reader = replace(reader, negative_flags=tuple(f"--no-{flag[2:]}" for flag in plain))
        return replace(argument, flags=flags, reader=reader, required=required)

    def _positional(self, argument: Argument, layers: Layers, *, required: bool) -> Argument:
        if argument.dest.startswith("-"):
            self._error("a positional's name cannot start with `-`", argument.location)
        if not isinstance(argument.reader, r.WordsReader):
            self._error("a positional must take a word", layers.at("x-action"))
            return replace(argument, positional=True, required=required)
        nargs = argument.nargs
        if "x-nargs" in layers and nargs is not None:
            required = nargs not in ("?", "*", "...")
        elif required:
            nargs = "+" if nargs == "*" else nargs
        else:
            nargs = "?" if nargs is None else "*"
        reader = replace(argument.reader, nargs=nargs)
        return replace(argument, positional=True, reader=reader, required=required)

    def _presentation(self, argument: Argument, layers: Layers) -> Argument:
        hidden: Any = layers.get("x-hidden", False)
        env = layers.get("x-env") if argument.stores else None
        if env is None and self.env_prefix and argument.stores:
            env = self.env_prefix + variable_name(argument.name)
        complete = layers.get("x-complete") if argument.value_reader else None
        if complete is None and is_only(argument.schema, "array"):
            complete = layers.item().get("x-complete")
        return replace(
            argument,
            description_expr=self._expression(layers, "x-description"),
            metavar=self._metavar(argument, layers),
            group=layers.get("x-group"),
            deprecated=layers.get("deprecated", False),
            hidden=self._expression(layers, "x-hidden") or False
            if isinstance(hidden, str)
            else hidden,
            env=env,
            complete=complete,
        )

    def _metavar(self, argument: Argument, layers: Layers) -> str | tuple[str, ...] | None:
        metavar = layers.get("x-metavar") if argument.value_reader else None
        if metavar is None:
            texts = [choice for choice in argument.choices or () if isinstance(choice, str)]
            if self.options.style == "stock" and any(re.search(r"[^\S ]", t) for t in texts):
                hint = "stock argparse cannot print it in the usage line; add an `x-metavar`"
                self._error("a choice holds a line break or a tab", layers.at("enum"), hint)
            return None
        place = layers.at("x-metavar")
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


def _default(layers: Layers, reader: Reader) -> JsonLiteral | None:
    if "default" in layers:
        return JsonLiteral(layers.get("default"))
    return JsonLiteral(not reader.const) if isinstance(reader, r.Switch) else None


def _has_negative_flags(layers: Layers) -> bool:
    """Return whether a switch also gets a `--no-` form of each long flag."""
    if "x-action" in layers:
        return bool(layers.get("x-action") == "BooleanOptionalAction")
    may_be_on = layers.get("default", False) is not False or "x-default" in layers
    return may_be_on and "x-flags" not in layers


def variable_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", name).upper()
