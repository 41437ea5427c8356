"""One argument as an entry of `properties`."""

import argparse
import ast
import logging
import re
from collections.abc import Callable
from typing import Any

from argsmith.importers import values as v
from argsmith.importers.evaluator import folding
from argsmith.importers.evaluator.machine import Machine
from argsmith.importers.evaluator.quoting import negated
from argsmith.importers.snapshot import Argument
from argsmith.importers.values import Stuck, Value
from argsmith.model.values import type_of
from argsmith.scripts import syntax

Keywords = dict[str, Any]

_TYPES = {"int": "integer", "float": "number", "str": "string"}
_CONVERTS_TO = {"bool": "boolean", "pathlib.Path": "string"}
_SWITCHES = {"store_true": False, "store_false": True, "BooleanOptionalAction": False}
_FIELD = re.compile(r"%\((\w+)\)[-#0 +]*\d*(?:\.\d+)?[a-zA-Z]")
_SUPPRESS = v.Imported("argparse", "SUPPRESS")


class Property:
    """Each part that cannot be written is left out and reported; the rest is kept."""

    def __init__(self, machine: Machine, argument: Argument) -> None:
        self.machine = machine
        self.writer = machine.carrier.writer
        self.argument = argument
        self.values = argument.values

    def keywords(self) -> Keywords:
        parts = {"action": self._shape, "default": self._default, "const": self._const}
        parts |= {"metavar": self._metavar, "help": self._help}
        found: Keywords = {}
        for name, part in parts.items():
            found |= self._or_leave(name, part)
        return found | ({"deprecated": True} if self.argument.deprecated else {})

    def _or_leave(self, name: str, part: Callable[[], Keywords]) -> Keywords:
        try:
            return part()
        except Stuck as stuck:
            self.machine.notes.leave(self.argument.site, f"its `{name}`: {stuck}")
            return {}

    def _shape(self) -> Keywords:
        action, nargs = self.argument.action, self.argument.nargs
        if not isinstance(action, str):
            switch = {"type": "boolean", "x-action": "store_true"}
            return self._or_leave("action", self._custom) or (switch if nargs == 0 else self._use())
        if action in _SWITCHES:
            is_plain = action == "store_true" and self.values["default"] is False
            return {"type": "boolean"} | ({} if is_plain else {"x-action": action})
        if action == "append":
            many = {"x-nargs": nargs} if nargs == "?" else {}
            use = self._word() if many else self._use()
            moved = {key: use.pop(key) for key in ("x-choices", "x-nargs") if key in use}
            return {"type": "array", "items": use, "x-action": action} | many | moved
        if action == "extend":
            return self._list() | {"x-action": action, "x-nargs": nargs}
        kind = {"count": {"type": "integer"}, "append_const": {"type": "array"}}.get(action, {})
        return self._use() if action == "store" else kind | {"x-action": action}

    def _custom(self) -> Keywords:
        kind, nargs = self.argument.action, self.argument.nargs
        if not isinstance(kind, v.Class):
            raise Stuck("a schema has only argparse's own actions, so it stores its words")
        try:
            function = self.machine.carrier.functions.action(kind)
            if self.values["type"] not in (None, v.Imported("builtins", "str")) or nargs == 0:
                raise Stuck("goes with a `type`, or takes no words")
        except Stuck as stuck:
            raise Stuck(
                f"the flag only stores what it is given, as `{kind.name}` {stuck}"
            ) from None
        converter = self.writer.value(function, "all")
        self.machine.notes.change(
            self.argument.site, f"the action `{kind.name}` is now a converter"
        )
        many = {"type": "object", "x-nargs": nargs} if nargs not in (None, "?") else {}
        return many | ({"x-nargs": nargs} if nargs else {}) | {"x-converter": converter}

    def _use(self) -> Keywords:
        """The value that one use of the flag gives."""
        nargs = self.argument.nargs
        if nargs in (None, "?"):
            return self._word() | ({"x-nargs": "?"} if nargs and self.argument.flags else {})
        default = self.values["default"]
        size: Any = {"+": (1, None), "*": (0, None)}.get(str(nargs), (nargs, nargs))
        least, most = size
        fits = isinstance(least, int) and (
            not isinstance(default, list) or least <= len(default) <= (most or len(default))
        )
        if not fits or (isinstance(nargs, int) and nargs > 100):
            return self._list() | {"x-nargs": nargs}
        return self._list() | {k: n for k, n in (("minItems", least), ("maxItems", most)) if n}

    def _list(self) -> Keywords:
        word = self._word()
        moved = {key: word.pop(key) for key in ("x-converter", "x-choices") if key in word}
        return {"type": "array"} | ({"items": word} if word else {}) | moved

    def _word(self) -> Keywords:
        word = self._or_leave("type", self._type) or {"type": "string"}
        word |= self._or_leave("choices", lambda: self._choices(word))
        if word.get("type") == "string" and all(isinstance(c, str) for c in word.get("enum", [0])):
            del word["type"]
        return word

    def _type(self) -> Keywords:
        converter = self.values["type"]
        name = converter.dotted if isinstance(converter, v.Imported) else None
        if converter is None or name in _TYPES:
            return {"type": _TYPES.get(name or "str")}
        if isinstance(converter, str):
            raise Stuck(f"only running shows what `{converter}` is registered as")
        kind = "boolean" if _gives_booleans(converter) else _CONVERTS_TO.get(name or "")
        return ({"type": kind} if kind else {}) | {
            "x-converter": self.writer.value(converter, "all")
        }

    def _choices(self, word: Keywords) -> Keywords:
        choices = self.values["choices"]
        if choices is None:
            return {}
        if isinstance(choices, str):
            remark = f"`choices` is the string {choices!r}, which is now its one choice"
            self.machine.notes.change(self.argument.site, remark)
            choices = [choices]
        if isinstance(choices, (*v.SEQUENCES, dict)):
            choices = folding.items(choices)
            kinds = {type_of(choice) for choice in choices}
            allowed = {word.get("type"), "integer" if word.get("type") == "number" else None}
            if choices and v.is_json(choices) and kinds <= allowed and "x-converter" not in word:
                return {"enum": choices}
        return {"x-choices": self.writer.value(choices)}

    def _default(self) -> Keywords:
        action, default = self.argument.action, self.values["default"]
        if action in ("help", "version"):
            return {}
        usual = _SWITCHES.get(action) if isinstance(action, str) else None
        return {} if default is usual else default_keywords(self.machine, default)

    def _const(self) -> Keywords:
        action, const = self.argument.action, self.values["const"]
        if action == "version":
            return {}
        takes_const = action in ("store_const", "append_const")
        if not takes_const and (self.argument.nargs != "?" or const is None):
            return {}
        if isinstance(const, v.Imported) and const.dotted.startswith("logging."):
            const = logging.getLevelNamesMapping().get(const.dotted.partition(".")[2], const)
        if not v.is_json(const):
            raise Stuck("`x-const` holds only JSON")
        return {"x-const": const}

    def _metavar(self) -> Keywords:
        metavar = self.values["metavar"]
        if metavar is None or self.argument.nargs == 0:
            return {}
        if not all(isinstance(name, str) for name in v.leaves(metavar)):
            raise Stuck("`x-metavar` is plain text")
        return {"x-metavar": metavar if isinstance(metavar, str) else list(metavar)}

    def _help(self) -> Keywords:
        text = self.values["help"]
        found: Keywords = {}
        match text:
            case v.Residual(ast.IfExp(test, yes, no)) if _hides(yes) or _hides(no):
                found = {"x-hidden": self.writer.expression(test if _hides(yes) else negated(test))}
                shown = no if _hides(yes) else yes
                text = shown.value if isinstance(shown, ast.Constant) else v.Residual(shown)
        if text == argparse.SUPPRESS:
            return {"x-hidden": True}
        if isinstance(text, tuple | list) and all(isinstance(part, str) for part in text):
            remark = "`help` was not a string, which broke --help; its parts are joined"
            self.machine.notes.change(self.argument.site, remark)
            text = " ".join(part.strip() for part in text)
        if not isinstance(text, str):
            return found | ({} if text is None else described(self.machine, text))
        bare = _FIELD.sub("", text.replace("%%", ""))
        if "%" in bare:
            remark = "a lone `%` in `help` broke or garbled --help; it is now printed as written"
            self.machine.notes.change(self.argument.site, remark)
        elif _FIELD.search(text.replace("%%", "")):
            found["x-description"] = repr(text)
        plain = _FIELD.sub(self._field, text).replace("%%", "%")
        return ({"description": plain} if plain else {}) | found

    def _field(self, match: re.Match[str]) -> str:
        value = self.values.get(match[1], v.Unknown(match[1]))
        if match[1] == "choices" and isinstance(value, list | tuple) and v.is_plain(value):
            return ", ".join(map(str, value))
        return str(value) if v.is_plain(value) else "..."


def default_keywords(machine: Machine, default: Value) -> Keywords:
    if isinstance(default, str) and default == argparse.SUPPRESS:
        default = _SUPPRESS
    if v.is_json(default):
        return {"default": default}
    is_code = isinstance(default, v.Function)
    return {"x-default": machine.carrier.writer.value(default, "none" if is_code else "own")}


def described(machine: Machine, text: Value) -> Keywords:
    """Help that is worked out at run time, and its fixed words for the docs."""
    tree = machine.quoter.value(text)
    outline = re.sub(r"(\.\.\. ?){2,}", "... ", _outline(tree))
    words = {"description": outline} if outline.strip(". ") else {}
    return words | {"x-description": machine.carrier.writer.expression(tree)}


def _outline(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=str() as text):
            return text
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _outline(left) + _outline(right)
        case ast.BinOp(left=ast.Constant(value=str() as form), op=ast.Mod()):
            return re.sub(r"%(\(\w+\))?[\d.]*[a-z]", "...", form)
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str() as form), attr="format")):
            return re.sub(r"\{[^{}]*\}", "...", form)
        case ast.JoinedStr(values=parts):
            return "".join(map(_outline, parts))
        case ast.IfExp(orelse=usual):
            return _outline(usual)
    return "..."


def _hides(node: ast.expr) -> bool:
    return (
        isinstance(node, ast.Constant)
        and str(getattr(node.value, "dotted", "")) == _SUPPRESS.dotted
    )


def _gives_booleans(converter: Value) -> bool:
    """Whether a converter makes true or false of every word that it accepts."""
    if not isinstance(converter, v.Function) or not isinstance(converter.node, ast.FunctionDef):
        return False
    # A branch for values that are not words is never taken on a command line.
    body = [s for s in converter.body if "isinstance(" not in ast.unparse(getattr(s, "test", s))]
    results = [node.value for node in syntax.own_nodes(body) if isinstance(node, ast.Return)]
    raises = any(isinstance(node, ast.Raise) for node in syntax.own_nodes(body))
    booleans = (isinstance(r, ast.Constant) and isinstance(r.value, bool) for r in results)
    return raises and bool(results) and all(booleans)
