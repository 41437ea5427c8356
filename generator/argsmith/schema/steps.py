"""`x-steps`, turned into the model's steps."""

import ast
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from argsmith import pysource
from argsmith.analysis.wording import listing
from argsmith.diagnostics import BadInput, Diagnostic, refusal
from argsmith.model import steps as s
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Step
from argsmith.schema import limits, vocabulary
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.syntax import check_depth, dotted_name, parse


@dataclass(frozen=True)
class _Keys:
    """The keys of a kind of step, besides the one that names it."""

    needed: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_KINDS = {
    "set": _Keys(optional=("to", "text")),
    "unset": _Keys(),
    "defaults": _Keys(),
    "require": _Keys(optional=("message", "raise")),
    "raise": _Keys(optional=("message",)),
    "warn": _Keys(),
    "print": _Keys(),
    "if": _Keys(needed=("then",), optional=("else",)),
    "for": _Keys(needed=("in", "do")),
    "try": _Keys(needed=("catch", "then"), optional=("as",)),
    "call": _Keys(),
    "return": _Keys(),
    "continue": _Keys(),
    "break": _Keys(),
}
_ANYWHERE = ("when", "description", "$comment")
_TARGETS = "`args.NAME`, a local name, or an item of either or of `os.environ`"
_RESERVED = ("argparse", "logging", "print", *vocabulary.TYPE_NAMES)


class _Common(TypedDict):
    """The fields that every step has."""

    when: Expr | None
    description: str | None
    location: Location


@dataclass(frozen=True)
class StepReader:
    """Reads the steps of one command or function, in order."""

    scope: ExpressionScope
    in_function: bool
    read: set[str]  # names read while they were not yet locals
    in_loop: bool = False
    blocks: int = 0  # the `for` and `try` steps around these

    def steps(self, items: list[dict[str, Any]], place: Location) -> tuple[Step, ...]:
        found = (self._step(item, place.child(i)) for i, item in enumerate(items))
        return tuple(step for step in found if step)

    def check_idle_locals(self, steps: tuple[Step, ...]) -> None:
        """Refuse `lr` where `args.lr` was meant: a local of that name that nothing reads."""
        places = [error.location for error in self.scope.errors.diagnostics if error.location]
        if any("x-steps" in place.pointer for place in places):
            return  # a faulty step may be the one that reads it
        targets = []
        read: set[str] = set()
        for step in s.walk(steps):
            local = _local_set_by(step)
            if local:
                targets.append(local)
            for expression in step.expressions:
                if expression is not local:
                    read.update(expression.names)
        for target in targets:
            if target.code not in read and target.code in (self.scope.attributes or ()):
                message = f"this sets a local `{target.code}`, which nothing reads"
                self._error(message, target.location, f"did you mean `args.{target.code}`?")

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self.scope.errors.add(message, place, help)

    def _kind(self, data: dict[str, Any], place: Location) -> str | None:
        """Return the key that names the kind of step; None if its keys are wrong."""
        kind = next((name for name in _KINDS if name in data), None)
        faults = _key_faults(kind, data, place)
        if not faults:
            return kind
        if not self.scope.errors.damage.lost_a_key(data):
            self.scope.errors.extend(faults)
        if kind == "set":
            self._target(data["set"], place.child("set"))  # spares later steps an unknown name
        return None

    def _step(self, data: dict[str, Any], place: Location) -> Step | None:
        kind = self._kind(data, place)
        when = self._expression(data, place, "when") if "when" in data else None
        common = _Common(when=when, description=data.get("description"), location=place)
        match kind:
            case "set":
                return self._set(data, place, common)
            case "unset":
                return self._unset(data, place, common)
            case "defaults":
                return self._defaults(data, place, common)
            case "require" | "raise":
                return self._require(data, place, common)
            case "warn":
                return s.Warn(text=self._text(data, place, "warn"), **common)
            case "print":
                return s.Print(text=self._text(data, place, "print"), **common)
            case "if":
                return self._if(data, place, common)
            case "for":
                return self._for(data, place, common)
            case "try":
                return self._try(data, place, common)
            case "call":
                return self._call(data, place, common)
            case "return":
                return self._return(data, place, common)
            case "continue" | "break":
                if not self.in_loop:
                    self._error(f"`{kind}` is outside any `for`", place.child(kind, key=True))
                return s.Continue(**common) if kind == "continue" else s.Break(**common)
        return None

    def _set(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        if "to" in data:
            value = self._expression(data, place, "to")
        else:
            value = self._text(data, place, "text")
        target = self._target(data["set"], place.child("set"))
        return s.Set(target=target, value=value, **common)

    def _unset(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        targets = []
        for index, text in enumerate(data["unset"]):
            targets.append(self._removable(text, place.child("unset", index)))
        return s.Unset(targets=tuple(targets), **common)

    def _defaults(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        if self.in_function:
            hint = "return the mapping, and use it in the command's own `x-steps`"
            self._error("a function cannot use `defaults`", place.child("defaults"), hint)
        return s.Defaults(values=self._expression(data, place, "defaults"), **common)

    def _require(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        condition = self._expression(data, place, "require") if "require" in data else None
        message = self._text(data, place, "message") if "message" in data else None
        exception = None
        if "raise" in data:
            exception = self._expression(data, place, "raise")
            self._check_exception(exception, many=False)
        return s.Require(condition=condition, message=message, exception=exception, **common)

    def _if(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        condition = self._expression(data, place, "if")
        then = self._block(data, place, "then")
        otherwise = self._block(data, place, "else")
        return s.If(condition=condition, then=then, otherwise=otherwise, **common)

    def _for(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        iterable = self._expression(data, place, "in")
        names = data["for"] if isinstance(data["for"], str) else ", ".join(data["for"])
        target = self._target(names, place.child("for"))
        body = self._inside(place, loop=True)._block(data, place, "do")
        return s.For(target=target, iterable=iterable, body=body, **common)

    def _try(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        inner = self._inside(place, loop=False)
        body = inner._block(data, place, "try")
        caught = self._expression(data, place, "catch")
        self._check_exception(caught, many=True)
        name = data.get("as")
        if name is not None:
            self._bind(name, place.child("as"))
        handler = inner._block(data, place, "then")
        self.scope.variables.discard(name or "")  # Python deletes it after the handler
        return s.Try(body=body, exception=caught, name=name, handler=handler, **common)

    def _call(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        call = self._expression(data, place, "call")
        if call.written and not isinstance(call.tree, ast.Call):
            hint = f"add the brackets, as in `{call.code[:40]}(args)`"
            self._error("`call` needs a call", call.location, hint)
        return s.Call(call=call, **common)

    def _return(self, data: dict[str, Any], place: Location, common: _Common) -> Step:
        value = None if data["return"] is None else self._expression(data, place, "return")
        if value is None or value.code == "None":
            return s.Return(value=None, **common)
        if not self.in_function:
            self._error("only a function can return a value", place.child("return"))
        return s.Return(value=value, **common)

    def _expression(self, data: dict[str, Any], place: Location, key: str) -> Expr:
        return self._note_reads(self.scope.expression(data[key], place.child(key)))

    def _text(self, data: dict[str, Any], place: Location, key: str) -> Expr:
        return self._note_reads(self.scope.text(data[key], place.child(key)))

    def _block(self, data: dict[str, Any], place: Location, key: str) -> tuple[Step, ...]:
        return self.steps(data.get(key, []), place.child(key))

    def _note_reads(self, expression: Expr) -> Expr:
        self.read.update(set(expression.names) - self.scope.variables)
        return expression

    def _inside(self, place: Location, *, loop: bool) -> "StepReader":
        """Return the reader of the steps inside a `for` or a `try`."""
        if self.blocks == limits.LOOP_NESTING:
            self._error(f"`for` and `try` nest deeper than the limit of {self.blocks}", place)
        return replace(self, in_loop=self.in_loop or loop, blocks=self.blocks + 1)

    def _check_exception(self, expression: Expr, *, many: bool) -> None:
        """Refuse what cannot be an exception class, or with `many` a tuple of them."""
        tree = expression.tree
        classes = tree.elts if many and isinstance(tree, ast.Tuple) else [tree]
        for node in classes:
            if expression.written and not self._may_be_exception(dotted_name(node) or ""):
                message = f"`{pysource.unparse(node)}` is not an exception class"
                self._error(message, expression.location, "name one, such as `ValueError`")

    def _may_be_exception(self, name: str) -> bool:
        return (
            name in vocabulary.EXCEPTIONS
            or name.partition(".")[0] in self.scope.declared
            or (name in vocabulary.STANDARD_NAMES and name.endswith("Error"))
            or (name in self.scope.variables and name != "args")
        )

    def _removable(self, text: str, place: Location) -> Expr:
        target = self.scope.expression(text, place)
        if target.written and not isinstance(target.tree, ast.Attribute | ast.Subscript):
            self._error("`unset` removes attributes or items", place, "write each as `args.NAME`")
        elif target.written and not self._is_ours(target.tree):
            self._error(f"cannot remove `{target.code}`", place, f"remove {_TARGETS}")
        return target

    def _target(self, text: str, place: Location) -> Expr:
        try:
            tree = parse(text, place)
            check_depth(tree, place)
            self._bind_target(tree, place)
            return self._note_reads(self.scope.checked(tree, text, place))
        except BadInput as bad:
            return self.scope.failed(bad, place)

    def _bind_target(self, node: ast.expr, place: Location) -> None:
        if isinstance(node, ast.Tuple | ast.List) and node.elts:
            for part in node.elts:
                self._bind_target(part, place)
        elif isinstance(node, ast.Name):
            self._bind(node.id, place)
        elif not self._is_ours(node):
            raise refusal(f"cannot assign to `{pysource.unparse(node)}`", place, f"set {_TARGETS}")

    def _is_ours(self, node: ast.expr) -> bool:
        """Return whether it is part of `args`, of a local or of the environment."""
        if isinstance(node, ast.Subscript) and dotted_name(node.value) == "os.environ":
            return True
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self.scope.variables

    def _bind(self, name: str, place: Location) -> None:
        reserved = name in _RESERVED or (name in ("args", "parser") and not self.in_function)
        private = name.startswith("_") and name[1:2].isupper()
        hides_declared = name in self.scope.declared and name not in self.scope.variables
        if not pysource.is_identifier(name) or reserved or private:
            self._error(f"`{name}` cannot be the name of a local", place)
        elif name in self.read or hides_declared:
            self._error(f"`{name}` already means something else here", place, "pick another name")
        self.scope.variables.add(name)


def _key_faults(kind: str | None, data: dict[str, Any], place: Location) -> list[Diagnostic]:
    """Return an error for each key that a step lacks or should not have."""
    if kind is None:
        kinds = listing(_KINDS, "or")
        return [Diagnostic("this step does nothing", place, f"give it {kinds}")]
    keys = _KINDS[kind]
    extra = [key for key in data if key not in (kind, *keys.needed, *keys.optional, *_ANYWHERE)]
    hint = "a step does one thing; `when` makes any step conditional" if extra else None
    faults = []
    for key in keys.needed:
        if key not in data:
            faults.append(Diagnostic(f"`{kind}` needs `{key}`", place, hint))
    for key in extra:
        faults.append(Diagnostic(f"`{kind}` takes no `{key}`", place.child(key, key=True), hint))
    if kind == "set" and ("to" in data) == ("text" in data):
        faults.append(Diagnostic("`set` needs either `to` or `text`", place, hint))
    if kind == "require" and "message" not in data and "raise" not in data:
        faults.append(Diagnostic("`require` needs a `message`", place, hint))
    return faults


def _local_set_by(step: Step) -> Expr | None:
    """Return the target of a `set` step, if it is a plain name."""
    if isinstance(step, s.Set) and isinstance(step.target.tree, ast.Name):
        return step.target
    return None
