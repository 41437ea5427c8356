"""Prove that the steps let one command line through, and find the attributes that they set.

No step is run. Each is followed by constant folding, and one that calls anything ends the proof.
"""

import argparse
import ast
import copy
from collections.abc import Mapping, Sequence
from typing import Any

from argsmith.diff.folding import Budget, Folder, Unproved
from argsmith.execution.in_process import Outcome
from argsmith.model import steps as s
from argsmith.model.commands import Module
from argsmith.model.steps import Expr, Step, attribute_path


def attributes_set(
    module: Module, outcome: Outcome, variables: Mapping[str, str]
) -> set[str] | None:
    """Return the attributes that the steps set or remove; None unless they are proved to pass."""
    written: set[str] = set()
    namespace = None
    try:
        for skipped in outcome.skipped:
            if skipped.is_first:  # what these set becomes defaults, which the parse did not have
                if _follow(module, skipped.steps, copy.deepcopy(skipped.namespace), variables):
                    return None
                continue
            if namespace is None:
                namespace = copy.deepcopy(skipped.namespace)
            written |= _follow(module, skipped.steps, namespace, variables)
    except Unproved:
        return None
    return written


def _follow(
    module: Module,
    steps: Sequence[Step],
    namespace: argparse.Namespace,
    variables: Mapping[str, str],
) -> set[str]:
    walk = _Walk(module, namespace, variables)
    walk.block(steps)
    return walk.written


class _Walk:
    """Follows the steps of one command, and notes in the namespace what they would set."""

    def __init__(
        self, module: Module, namespace: argparse.Namespace, variables: Mapping[str, str]
    ) -> None:
        self.written: set[str] = set()
        self._names: dict[str, Any] = {"args": namespace}
        parameters = [each for command in module.commands for each in command.parameters]
        owners = (module.functions, module.enums, module.imports, parameters)
        taken = frozenset(each.name for kind in owners for each in kind)
        self._folder = Folder(self._names, taken, variables, Budget())

    def block(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self._folder.budget.spend()
            if step.when is None or self._value(step.when):
                self._step(step)

    def _value(self, expression: Expr) -> Any:
        return self._folder.value(expression.tree)

    def _step(self, step: Step) -> None:
        match step:
            case s.Require(condition=Expr() as condition) if self._value(condition):
                pass
            case s.Print(text=text) | s.Warn(text=text):
                self._value(text)
            case s.If():
                self.block(step.then if self._value(step.condition) else step.otherwise)
            case s.For():
                for item in self._folder.items(step.iterable.tree):
                    self._set(step.target.tree, item)
                    self.block(step.body)
            case s.Set():
                self._set(step.target.tree, self._value(step.value))
            case s.Unset():
                for target in step.targets:
                    self._folder.value(target.tree)  # it must be there
                    attributes, name = self._written_attribute(target.tree)
                    del attributes[name]
            case _:
                raise Unproved

    def _set(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name) and target.id != "args":
            self._names[target.id] = value
        elif isinstance(value, argparse.Namespace):  # its attributes would get a second name
            raise Unproved
        else:
            attributes, name = self._written_attribute(target)
            attributes[name] = value

    def _written_attribute(self, target: ast.expr) -> tuple[dict[str, Any], str]:
        """Note that `args.PATH` is written, and return the attributes that it is among."""
        path = attribute_path(target)
        if path is None or not isinstance(target, ast.Attribute):
            raise Unproved
        self.written.add(path)
        return self._folder.attributes(target.value), target.attr
