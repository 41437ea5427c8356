"""One step in words, without its `when` and the steps inside it."""

import ast

from argsmith import pysource
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Function, Step, attribute_path
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import Code, Link, Span, Text, listed


class Clauses:
    """Words the steps of one outline."""

    def __init__(self, chapter: Chapter, *, links_targets: bool) -> None:
        self._chapter = chapter
        self._links_targets = links_targets

    def of(self, step: Step, function: Function | None) -> Text:
        """Return a clause that starts with plain text in lower case. The step is in `function`."""
        match step:
            case s.Set():
                return ["set ", self._target(step.target), " to ", Code(step.value.code)]
            case s.Unset():
                return ["remove ", *listed(map(self._target, step.targets))]
            case s.Defaults():
                return ["take what the user did not give from ", Code(step.values.code)]
            case s.Require():
                return self._requirement(step)
            case s.Warn():
                return ["log the warning ", *self._quoted(step.text)]
            case s.Print():
                return ["print ", *self._quoted(step.text)]
            case s.If():
                return ["if ", Code(step.condition.code)]
            case s.For():
                return ["for each ", Code(step.target.code), " in ", Code(step.iterable.code)]
            case s.Try():
                return ["try"]
            case s.Call():
                return ["call ", Code(step.call.code)]
            case s.Return(value=Expr(code=code)) if function:
                return ["return ", Code(code)]
            case s.Return() if function:
                return ["leave ", Code(function.name)]
            case s.Return():
                return ["skip the remaining steps"]
            case s.Break():
                return ["leave the loop"]
            case s.Continue():
                return ["go on to the next round"]
        raise TypeError(f"there are no words for a {type(step).__name__} step")

    def _requirement(self, step: s.Require) -> Text:
        failure: list[Span]
        if step.exception:
            failure = ["raise ", Code(step.exception.code)]
        elif step.message:
            failure = ["stop with the error"]
        else:
            failure = ["stop with an error"]
        if step.message:
            failure += [" ", *self._quoted(step.message)]
        if step.condition:
            return ["require ", Code(step.condition.code), ", or ", *failure]
        return failure

    def _quoted(self, message: Expr) -> Text:
        """Return a message as the user will read it, with `{args.lr}` where a value goes."""
        tree = message.tree
        parts = tree.values if isinstance(tree, ast.JoinedStr) else [tree]
        text: list[Span] = []
        for part in parts:
            if isinstance(part, ast.FormattedValue):
                text.append(Code(f"{{{pysource.unparse(part.value)}}}"))
            elif isinstance(part, ast.Constant):
                text += self._chapter.spans(str(part.value))
        return ['"', *text, '"']

    def _target(self, target: Expr) -> Span:
        name = attribute_path(target.tree)
        entries = self._chapter.storing(name) if name and self._links_targets else []
        return Link(Code(target.code), entries[0].link.anchor) if entries else Code(target.code)
