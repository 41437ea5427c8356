"""`x-steps`, turned into the model's steps."""

import ast
from dataclasses import dataclass, replace
from typing import Any

from argsmith import pysource
from argsmith.analysis.wording import join
from argsmith.diagnostics import BadInput, refusal
from argsmith.model import steps as s
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Step
from argsmith.schema import limits, vocabulary
from argsmith.schema.expressions import ExpressionScope, check_depth, dotted_name, parse

# The key that names a kind of step -> the keys that it needs, and those that it may have.
_KINDS = {
    "set": ((), ("to", "text")),
    "unset": ((), ()),
    "defaults": ((), ()),
    "require": ((), ("message", "raise")),
    "raise": ((), ("message",)),
    "warn": ((), ()),
    "print": ((), ()),
    "if": (("then",), ("else",)),
    "for": (("in", "do"), ()),
    "try": (("catch", "then"), ("as",)),
    "call": ((), ()),
    "return": ((), ()),
    "continue": ((), ()),
    "break": ((), ()),
}
_ANYWHERE = ("when", "description", "$comment")
_TARGETS = "`args.NAME`, a local name, or an item of either or of `os.environ`"


@dataclass(frozen=True)
class StepReader:
    """Reads the steps of one command or function, in order."""

    scope: ExpressionScope
    in_function: bool
    read: set[str]  # names read while they were not yet locals
    loops: int = 0
    blocks: int = 0

    def steps(self, items: list[dict[str, Any]], place: Location) -> tuple[Step, ...]:
        found = (self._step(item, place.child(i)) for i, item in enumerate(items))
        return tuple(step for step in found if step)

    def check_idle_locals(self, steps: tuple[Step, ...]) -> None:
        """Refuse `lr` where `args.lr` was meant: a local of that name that nothing reads."""
        documents = self.scope.documents
        in_steps = (d.location.pointer for d in documents.diagnostics if d.location)
        if any("x-steps" in pointer for pointer in in_steps):
            return  # a faulty step may be the one that reads it
        setters, read = [], set[str]()
        for step in s.walk(steps):
            plain = step.target if isinstance(step, s.Set) else None
            plain = plain if plain and isinstance(plain.tree, ast.Name) else None
            setters += [plain] if plain else []
            read.update(name for e in step.expressions if e is not plain for name in e.names)
        for target in setters:
            if target.code not in read and target.code in (self.scope.attributes or ()):
                message = f"this sets a local `{target.code}`, which nothing reads"
                self._error(message, target.location, f"did you mean `args.{target.code}`?")

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self.scope.errors.add(message, place, help)

    def _kind(self, data: dict[str, Any], place: Location) -> str | None:
        kind = next((name for name in _KINDS if name in data), None)
        if kind is None:
            faults = [("this step does nothing", place)]
            hint = f"give it {join([f'`{name}`' for name in _KINDS], 'or')}"
        else:
            needed, optional = _KINDS[kind]
            extra = [key for key in data if key not in (kind, *needed, *optional, *_ANYWHERE)]
            faults = [(f"`{kind}` needs `{key}`", place) for key in needed if key not in data]
            faults += [(f"`{kind}` takes no `{k}`", place.child(k, key=True)) for k in extra]
            hint = "a step does one thing; `when` makes any step conditional" if extra else ""
            if kind == "set" and ("to" in data) == ("text" in data):
                faults.append(("`set` needs either `to` or `text`", place))
            if kind == "require" and not data.keys() & {"message", "raise"}:
                faults.append(("`require` needs a `message`", place))
        for message, where in faults if id(data) not in self.scope.errors.damage.objects else ():
            self._error(message, where, hint or None)
        if faults and kind == "set":
            self._target(data["set"], place.child("set"))  # spares later steps an unknown name
        return None if faults else kind

    def _step(self, data: dict[str, Any], place: Location) -> Step | None:
        def expression(key: str) -> Expr:
            return self._note(self.scope.expression(data[key], place.child(key)))

        def text(key: str) -> Expr:
            return self._note(self.scope.text(data[key], place.child(key)))

        def block(key: str, reader: StepReader = self) -> tuple[Step, ...]:
            return reader.steps(data.get(key, []), place.child(key))

        kind = self._kind(data, place)
        common: dict[str, Any] = {
            "when": expression("when") if "when" in data else None,
            "description": data.get("description"),
            "location": place,
        }
        match kind:
            case "set":
                value = expression("to") if "to" in data else text("text")
                target = self._target(data["set"], place.child("set"))
                return s.Set(target=target, value=value, **common)
            case "unset":
                written = enumerate(data["unset"])
                targets = tuple(self._attribute(t, place.child("unset", i)) for i, t in written)
                return s.Unset(targets=targets, **common)
            case "defaults":
                if self.in_function:
                    hint = "return the mapping, and use it in the command's own `x-steps`"
                    self._error("a function cannot use `defaults`", place.child(kind), hint)
                return s.Defaults(values=expression("defaults"), **common)
            case "require" | "raise":
                return s.Require(
                    condition=expression("require") if kind == "require" else None,
                    message=text("message") if "message" in data else None,
                    exception=self._exception(expression("raise")) if "raise" in data else None,
                    **common,
                )
            case "warn":
                return s.Warn(text=text("warn"), **common)
            case "print":
                return s.Print(text=text("print"), **common)
            case "if":
                test = expression("if")
                return s.If(condition=test, then=block("then"), otherwise=block("else"), **common)
            case "for":
                iterable = expression("in")
                names = data["for"] if isinstance(data["for"], str) else ", ".join(data["for"])
                target = self._target(str(names), place.child("for"))
                body = block("do", self._inside(place, loop=True))
                return s.For(target=target, iterable=iterable, body=body, **common)
            case "try":
                inner = self._inside(place, loop=False)
                body, caught = block("try", inner), self._exception(expression("catch"), many=True)
                if "as" in data:
                    self._bind(data["as"], place.child("as"))
                handler, name = block("then", inner), data.get("as")
                self.scope.variables.discard(name or "")  # Python deletes it after the handler
                return s.Try(body=body, exception=caught, name=name, handler=handler, **common)
            case "call":
                call = expression("call")
                if call.written and not isinstance(call.tree, ast.Call):
                    hint = f"add the brackets, as in `{call.code[:40]}(args)`"
                    self._error("`call` needs a call", call.location, hint)
                return s.Call(call=call, **common)
            case "return":
                result = None if data["return"] is None else expression("return")
                if result and result.code != "None" and not self.in_function:
                    self._error("only a function can return a value", place.child("return"))
                return s.Return(
                    value=result if result and result.code != "None" else None, **common
                )
            case "continue" | "break":
                if not self.loops:
                    self._error(f"`{kind}` is outside any `for`", place.child(kind, key=True))
                return s.Continue(**common) if kind == "continue" else s.Break(**common)
        return None

    def _note(self, expression: Expr) -> Expr:
        self.read.update(set(expression.names) - self.scope.variables)
        return expression

    def _inside(self, place: Location, *, loop: bool) -> "StepReader":
        if self.blocks == limits.LOOP_NESTING:
            self._error(f"`for` and `try` nest deeper than the limit of {self.blocks}", place)
        return replace(self, loops=self.loops + loop, blocks=self.blocks + 1)

    def _exception(self, expression: Expr, *, many: bool = False) -> Expr:
        tree = expression.tree
        for node in tree.elts if many and isinstance(tree, ast.Tuple) else [tree]:
            name = dotted_name(node) or ""
            known = name in vocabulary.EXCEPTIONS or name.partition(".")[0] in self.scope.declared
            known |= name in vocabulary.STANDARD_NAMES and name.endswith("Error")
            known |= name in self.scope.variables and name != "args"
            if expression.written and not known:
                message = f"`{pysource.unparse(node)}` is not an exception class"
                self._error(message, expression.location, "name one, such as `ValueError`")
        return expression

    def _attribute(self, text: str, place: Location) -> Expr:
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
            self._assignable(tree, place)
            return self._note(self.scope.checked(tree, text, place))
        except BadInput as bad:
            return self.scope.failed(bad, place)

    def _assignable(self, node: ast.expr, place: Location) -> None:
        if isinstance(node, ast.Tuple | ast.List) and node.elts:
            for part in node.elts:
                self._assignable(part, place)
        elif isinstance(node, ast.Name):
            self._bind(node.id, place)
        elif not self._is_ours(node):
            raise refusal(f"cannot assign to `{pysource.unparse(node)}`", place, f"set {_TARGETS}")

    def _is_ours(self, node: ast.expr) -> bool:
        """Whether it is part of `args`, of a local or of the environment."""
        if isinstance(node, ast.Subscript) and dotted_name(node.value) == "os.environ":
            return True
        while isinstance(node, ast.Subscript | ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self.scope.variables

    def _bind(self, name: str, place: Location) -> None:
        reserved = ("argparse", "logging", "print", *vocabulary.TYPE_NAMES)
        reserved += () if self.in_function else ("args", "parser")
        private = name.startswith("_") and name[1:2].isupper()
        if not pysource.is_identifier(name) or name in reserved or private:
            self._error(f"`{name}` cannot be the name of a local", place)
        elif name in self.read or (
            name in self.scope.declared and name not in self.scope.variables
        ):
            self._error(f"`{name}` already means something else here", place, "pick another name")
        self.scope.variables.add(name)
