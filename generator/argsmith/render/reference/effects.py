"""What expressions and steps touch: attributes, environment variables, and the module's names."""

import ast
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from argsmith import pysource
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.model.commands import Module
from argsmith.model.steps import Expr, Step, attribute_name
from argsmith.render.reference.hidden import Hidden

_MUTATORS = frozenset(
    {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}
    | {"add", "discard", "popitem", "setdefault", "update"}
)


class Effect(NamedTuple):
    """`name` is an attribute, a variable, or for the last two kinds the code that names one."""

    kind: Literal["changes", "removes", "checks", "reads", "sets", "reads any", "sets any"]
    name: str

    @property
    def on_environment(self) -> bool:
        return self.kind.startswith(("reads", "sets"))


def expressions_of(argument: Argument) -> dict[str, list[Expr]]:
    """The expressions of an argument, by what they are for."""
    words = [argument.value_reader, *argument.value_reader.parts] if argument.value_reader else []
    found = {
        "default": [argument.default_expr],
        "choices": [argument.choices_expr],
        "converter": [word.converter for word in words],
    }
    return {role: list(filter(None, each)) for role, each in found.items() if any(each)}


def of_expression(expression: Expr) -> Iterator[Effect]:
    for node in ast.walk(expression.tree):
        match node:
            case ast.Call(ast.Name("setattr"), [ast.Name("args"), ast.Constant(str(name)), _]):
                yield Effect("changes", name)
            case ast.Call(ast.Name("delattr"), [ast.Name("args"), ast.Constant(str(name))]):
                yield Effect("removes", name)
            case ast.Call(ast.Attribute(ast.Name("os"), "getenv"), [key, *_]):
                yield _variable(key)
            case ast.Call(ast.Attribute(owner, method), [key, *_]) if _is_environ(owner):
                if method in ("get", "pop", "setdefault"):
                    yield _variable(key)
                if method == "setdefault":
                    yield _variable(key, sets=True)
            case ast.Call(ast.Attribute(owner, method)) if method in _MUTATORS:
                yield from _changed(owner)
            case ast.Subscript(owner, key) if _is_environ(owner):
                yield _variable(key)
            case ast.Compare(key, [ast.In() | ast.NotIn()], [owner]) if _is_environ(owner):
                yield _variable(key)


def of_step(step: Step) -> Iterator[Effect]:
    """Of the step itself, not of the steps inside it or of functions that it calls."""
    targets: tuple[Expr, ...] = ()
    tests: list[Expr | None] = []
    match step:
        case s.Set(target=target) | s.For(target=target):
            targets = (target,)
        case s.Unset():
            targets = step.targets
        case s.Defaults(values=Expr(tree=ast.Dict(keys))):
            names = [key.value for key in keys if isinstance(key, ast.Constant)]
            yield from (Effect("changes", str(name)) for name in names)
        case s.Require():
            tests = [step.when, step.condition or step.message]
        case s.If() if any(isinstance(inner, s.Require) for inner in step.then + step.otherwise):
            tests = [step.condition]
    for target in targets:
        removed = attribute_name(target.tree) if isinstance(step, s.Unset) else None
        yield from [Effect("removes", removed)] if removed else _changed(target.tree)
    yield from (Effect("checks", name) for test in tests if test for name in test.attributes)
    assigned = set(map(id, targets))
    for expression in step.expressions:
        if id(expression) not in assigned:
            yield from of_expression(expression)


class Functions:
    """The functions of a module, with all that each may do through the others."""

    def __init__(self, module: Module, hidden: Hidden) -> None:
        self.by_name = {function.name: function for function in module.functions}
        self._calls: dict[str, list[str]] = {}
        self._effects: dict[str, list[Effect]] = {}
        for name, function in self.by_name.items():
            shown = list(shown_steps(function.steps, hidden))
            self._calls[name] = self.named_in(e for step in shown for e in step.expressions)
            effects = [effect for step in shown for effect in of_step(step)]
            effects += changes(function.steps)
            has_args = any(parameter.name == "args" for parameter in function.parameters)
            self._effects[name] = [
                effect for effect in effects if has_args or effect.on_environment
            ]

    def named_in(self, expressions: Iterable[Expr]) -> list[str]:
        names = (name for expression in expressions for name in expression.names)
        return [name for name in dict.fromkeys(names) if name in self.by_name]

    def reached(self, names: Iterable[str]) -> list[str]:
        """These functions, and those that their documented steps call."""
        found = list(dict.fromkeys(names))
        seen = set(found)
        for name in found:  # grows on the way
            found += [callee for callee in self._calls[name] if callee not in seen]
            seen.update(self._calls[name])
        return found

    def effects(self, expressions: Iterable[Expr]) -> Iterator[Effect]:
        """Of the functions that these expressions use."""
        for name in self.reached(self.named_in(expressions)):
            yield from self._effects[name]


def shown_steps(steps: Iterable[Step], hidden: Hidden) -> Iterator[Step]:
    """Every step, except those that name something hidden and those inside them."""
    for step in steps:
        if not hidden.in_code(step.expressions):
            yield step
            for block in step.blocks:
                yield from shown_steps(block, hidden)


def changes(steps: Iterable[Step]) -> list[Effect]:
    """What these steps and those inside them do to attributes."""
    effects = (effect for step in s.walk(steps) for effect in of_step(step))
    return [effect for effect in effects if effect.kind in ("changes", "removes")]


def _changed(target: ast.AST) -> Iterator[Effect]:
    match target:
        case ast.Tuple(parts) | ast.List(parts):
            for part in parts:
                yield from _changed(part)
        case ast.Subscript(owner, key) if _is_environ(owner):
            yield _variable(key, sets=True)
        case ast.Subscript(owner) | ast.Starred(owner):
            yield from _changed(owner)
        case _ if name := attribute_name(target):
            yield Effect("changes", name)
        case ast.Attribute(owner):
            yield from _changed(owner)


def _is_environ(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("os"), "environ"):
            return True
    return False


def _variable(key: ast.expr, *, sets: bool = False) -> Effect:
    if isinstance(key, ast.Constant) and isinstance(key.value, str):
        return Effect("sets" if sets else "reads", key.value)
    return Effect("sets any" if sets else "reads any", pysource.unparse(key))
