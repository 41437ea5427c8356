"""One entry of `properties`, turned into the model's Argument."""

import re
from dataclasses import replace
from typing import Any

from argsmith.model.arguments import Action, Argument, JsonLiteral
from argsmith.model.commands import Options
from argsmith.model.secrets import WHOLE, secret_parts
from argsmith.model.source import Location
from argsmith.model.steps import Expr
from argsmith.model.values import ValueSchema
from argsmith.schema.expressions import Scope
from argsmith.schema.layers import Layers
from argsmith.schema.plausibility import check_argument
from argsmith.schema.words import ReaderLoader, is_only, reads_a_word

_FLAG = re.compile(r"--?[^\s=\x00-\x1f-][^\s=\x00-\x1f]*")
_NAME = re.compile(r"[^\s\x00-\x1f]+")
_METAVAR = re.compile(r"\S+( \S+)*")
_SWITCHES = ("store_true", "store_false", "BooleanOptionalAction")
_RESULTS = {"switch": "boolean", "count": "integer"} | dict.fromkeys(
    ("append", "append_const", "extend"), "array"
)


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
        argument = Argument(
            name=name,
            dest=layers.get("x-dest", name.replace("-", "_")),
            schema=value,
            location=replace(layers.nodes[0].location, key=True),
            keywords=layers.locations | ({"required": required} if required else {}),
            read_only=layers.get("readOnly", False),
            secrets=(WHOLE,) if layers.get("writeOnly") else secret_parts(value),
            default=JsonLiteral(layers.get("default")) if "default" in layers else None,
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
            argument = self._action(argument, layers)
            argument = self._flags(argument, layers, required=required is not None)
            argument = self._presentation(argument, layers)
        return check_argument(layers, argument, modern=self.options.style == "modern")

    def _action(self, argument: Argument, layers: Layers) -> Argument:
        value, stated = argument.schema, layers.get("x-action")
        plain = value.types == ("boolean",) and not reads_a_word(layers)
        is_switch = stated in _SWITCHES or (not stated and plain and not layers.get("x-positional"))
        action: Action = "switch" if is_switch else stated or "store"
        result = _RESULTS.get(action)
        if result and value.types is not None and result not in value.types:
            self._error(f"`{stated}` needs the type `{result}`", layers.at("x-action"))
        argument = replace(argument, action=action)
        if action == "switch":
            const = stated != "store_false"
            return replace(
                argument,
                const=JsonLiteral(const),
                default=argument.default or JsonLiteral(not const),
            )
        if (
            action in ("store_const", "append_const")
            and "x-const" not in layers
            and not layers.damaged
        ):
            self._error(f"`{action}` needs an `x-const`", layers.at("x-action"))
        if action in ("store", "append", "extend"):
            reader = ReaderLoader(self.scope, layers)
            use = (
                (value.item(), [layers.item(), layers]) if action == "append" else (value, [layers])
            )
            nargs, word, gathers = reader.use(*use)
            if action == "extend" and isinstance(nargs, int) and "x-nargs" not in layers:
                nargs = "+"
            if action == "extend" and nargs is None and not (word.separator or word.converter):
                nargs, word, gathers = "+", *reader.each(value, [layers])
            if gathers and action != "store":
                hint = "give all items one type, or use `x-separator`"
                self._error(f"`{action}` reads each word alike", layers.at("x-action"), hint)
            choices = self._expression(layers, "x-choices")
            argument = replace(
                argument, nargs=nargs, word=word, gathers=gathers, choices_expr=choices
            )
        if "x-const" in layers and (action.endswith("_const") or argument.nargs == "?"):
            argument = replace(argument, const=JsonLiteral(layers.get("x-const")))
        return argument

    def _flags(self, argument: Argument, layers: Layers, *, required: bool) -> Argument:
        if layers.get("x-positional"):
            return self._positional(argument, layers, required=required)
        wrong, right = "_-" if self.options.spelling == "dash" else "-_"
        flags = tuple(layers.get("x-flags") or [f"--{argument.name.replace(wrong, right)}"])
        for flag in flags:
            check_flag(self.scope, flag, argument.keywords.get("x-flags", argument.location))
        stated = layers.get("x-action")
        may_be_on = layers.get("default", False) is not False or "x-default" in layers
        inferred = argument.action == "switch" and not stated and "x-flags" not in layers
        negative = [
            f"--no-{flag[2:]}"
            for flag in flags
            if flag.startswith("--") and not flag.startswith(("--no-", "--no_"))
            if stated == "BooleanOptionalAction" or (inferred and may_be_on)
        ]
        return replace(argument, flags=flags, negative_flags=tuple(negative), required=required)

    def _positional(self, argument: Argument, layers: Layers, *, required: bool) -> Argument:
        if argument.word is None:
            self._error("a positional must take a word", layers.at("x-action"))
        if argument.dest.startswith("-"):
            self._error("a positional's name cannot start with `-`", argument.location)
        nargs = argument.nargs
        if "x-nargs" in layers and nargs is not None:
            required = nargs not in ("?", "*", "...")
        elif required:
            nargs = "+" if nargs == "*" else nargs
        else:
            nargs = "?" if nargs is None else "*"
        return replace(argument, positional=True, nargs=nargs, required=required)

    def _presentation(self, argument: Argument, layers: Layers) -> Argument:
        hidden: Any = layers.get("x-hidden", False)
        env = layers.get("x-env") if argument.stores else None
        if env is None and self.env_prefix and argument.stores:
            env = self.env_prefix + variable_name(argument.name)
        complete = layers.get("x-complete") if argument.word else None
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
        metavar = layers.get("x-metavar") if argument.word else None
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


def variable_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", name).upper()
