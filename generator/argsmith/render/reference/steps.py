"""Steps as a numbered outline, each noted under the arguments and variables that it touches."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from argsmith.analysis.effects import Access
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Function, Step
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.clauses import Clauses
from argsmith.render.reference.document import (
    Code,
    Fact,
    Link,
    Outline,
    OutlineItem,
    Span,
    Text,
    listed,
    separated,
)
from argsmith.render.reference.impacts import Impact, ImpactKind
from argsmith.render.reference.page_state import PageState

_DEEPEST_CALL = 5  # a function that is called further in is described on its own
_REPEATED = 8  # a step with more impacts than this is not spelled out under each argument


@dataclass(frozen=True)
class _Position:
    """Where in the outline some steps stand."""

    above: tuple[int, ...]  # the path of the item that they are under
    function: Function | None  # whose steps they are
    has_namespace: bool  # their `args` is that of the chapter's command


@dataclass(frozen=True)
class _Line:
    """One numbered item. An `if` with an `else` makes two."""

    text: Text
    gist: Text = ()  # what an argument's entry says of it, if not the text
    impacts: Sequence[Impact] = ()
    accesses: Sequence[Access] = ()
    inner: Sequence[Step] = ()
    callee: Function | None = None  # whose steps `inner` is
    passes_namespace: bool = True  # to `inner`


class Outliner:
    """Describes the steps of a command, or those of a function that has an entry of its own."""

    def __init__(
        self, state: PageState, chapter: Chapter, anchor: str, function: Function | None = None
    ) -> None:
        self._state = state
        self._chapter = chapter
        self._anchor = anchor
        self._function = function
        self._clauses = Clauses(chapter, links_targets=function is None)

    def outline(self) -> Outline:
        """Return the outline, and leave notes about it in the entries and the page's state."""
        steps = (self._function or self._chapter.command).steps
        # A function with its own entry may serve several commands, so its callers are noted.
        top = _Position((), self._function, has_namespace=self._function is None)
        return Outline(list(self._items(steps, top)))

    def _items(self, steps: Sequence[Step], position: _Position) -> Iterator[OutlineItem]:
        lines = (line for step in steps for line in self._lines(step, position))
        for count, line in enumerate(lines, 1):
            item = OutlineItem((*position.above, count), line.text)
            yield item
            self._note(item, line, position)
            has_namespace = position.has_namespace and line.passes_namespace
            below = _Position(item.path, line.callee or position.function, has_namespace)
            yield from self._items(line.inner, below)

    def _note(self, item: OutlineItem, line: _Line, position: _Position) -> None:
        link = Link(f"step {item.number}", self._anchor, item.number)
        owner = self._function.name if self._function else self._chapter.name
        from_afar: Text = [link, " of ", Code(owner)] if owner else [link]
        self._state.note_variables(line.accesses, from_afar)
        if line.callee:
            self._state.outlined_at[line.callee.name] = from_afar
        if not position.has_namespace:
            return
        impacts = dict.fromkeys(line.impacts)
        gist = line.gist
        if not gist and len(impacts) <= _REPEATED:
            gist = line.text
        for impact in impacts:
            for entry in self._chapter.storing(impact.attribute):
                is_own = bool(self._chapter.entries_of([entry.argument]))
                is_derived = impact.kind is ImpactKind.CHANGES and entry.argument.read_only
                label = "Set by" if is_derived else impact.kind.value
                where = [link] if is_own else from_afar
                entry.notes.append(Fact(label, separated([where, gist], ". ")))

    def _lines(
        self, step: Step, position: _Position, *, otherwise: bool = False
    ) -> Iterator[_Line]:
        """Yield the items of a step. With `otherwise`, it is an `if` in the `else` of another."""
        if self._state.hidden.in_code(step.expressions):
            yield _Line(["An internal step."], impacts=self._state.impacts.of_hidden_step(step))
        elif callee := self._only_call(step, position):
            yield self._call_line(step, position, callee)
        elif step.when and _has_second_block(step):
            # That block belongs under the `when` too, so it cannot be an item beside this one.
            self._state.mention(step.expressions)
            text = separated(
                [self._gist(step.description), ["If ", Code(step.when.code), ":"]], " "
            )
            yield _Line(text, inner=[replace(step, when=None, description=None)])
        else:
            yield self._line(step, position, otherwise=otherwise)
            yield from self._second_block(step, position)

    def _line(self, step: Step, position: _Position, *, otherwise: bool) -> _Line:
        state = self._state
        impacts = state.impacts.of_step(step) + state.impacts.of_calls(step.expressions)
        see = state.mention(step.expressions)
        if isinstance(step, s.Require) and not self._function:
            see = [*self._links_to_checked(impacts), *see]
        sentence = self._sentence(step, position, otherwise=otherwise)
        if others := [link for link in dict.fromkeys(see) if link not in sentence]:
            sentence += [" (see ", *listed(others), ")"]
        inner = step.blocks[0] if step.blocks else ()
        sentence.append(":" if inner else ".")
        gist = self._gist(step.description)
        accesses = list(state.effects.accesses(step.expressions))
        return _Line(separated([gist, sentence], " "), gist, impacts, accesses, inner)

    def _call_line(self, step: Step, position: _Position, callee: Function) -> _Line:
        """Return the item of a call that has the function's steps under it."""
        state = self._state
        for expression in step.expressions:
            state.mentioned.update(expression.names)
        if not callee.name.startswith("_"):
            state.function_link(callee.name)
        gist = self._gist(step.description or callee.description)
        sentence = [*self._sentence(step, position), ":" if callee.steps else "."]
        return _Line(
            text=separated([gist, sentence], " "),
            gist=gist,
            impacts=state.impacts.of_step(step),
            accesses=list(state.effects.accesses(step.expressions)),
            inner=callee.steps,
            callee=callee,
            passes_namespace=any(c.with_namespace for c in state.effects.calls(step.expressions)),
        )

    def _second_block(self, step: Step, position: _Position) -> Iterator[_Line]:
        is_hidden = self._state.hidden.in_code
        match step:
            case s.If(otherwise=(s.If(when=None) as chained,)) if not is_hidden(
                chained.expressions
            ):
                yield from self._lines(chained, position, otherwise=True)
            case s.If(otherwise=steps) if steps:
                yield _Line(["Otherwise:"], inner=steps)
            case s.Try():
                text: list[Span] = ["If that raises ", Code(step.exception.code)]
                if step.name:
                    text += [" (as ", Code(step.name), ")"]
                text.append(":" if step.handler else ", carry on.")
                yield _Line(text, inner=step.handler)

    def _sentence(self, step: Step, position: _Position, *, otherwise: bool = False) -> list[Span]:
        first, *rest = self._clauses.of(step, position.function)
        if step.when:
            return ["If ", Code(step.when.code), f", {first}", *rest]
        if otherwise:
            return [f"Otherwise, {first}", *rest]
        return [str(first).capitalize(), *rest]

    def _gist(self, description: str | None) -> Text:
        """Return a description as a sentence with a full stop."""
        gist = self._chapter.sentence(description)
        if description and description.rstrip()[-1:].isalnum():
            gist.append(".")
        return gist

    def _links_to_checked(self, impacts: list[Impact]) -> Iterator[Link]:
        for impact in impacts:
            if impact.kind is ImpactKind.CHECKS:
                yield from (entry.link for entry in self._chapter.storing(impact.attribute))

    def _only_call(self, step: Step, position: _Position) -> Function | None:
        """Return a function that this step alone calls, as that reads best right here."""
        state = self._state
        match step:
            case s.Call(call=Expr(tree=ast.Call(ast.Name(name)))):
                is_alone = state.functions_in(step.expressions) == [name] and state.uses[name] == 1
                is_new = name not in state.outlined_at
                if is_alone and is_new and len(position.above) < _DEEPEST_CALL:
                    return state.effects.functions[name]
        return None


def _has_second_block(step: Step) -> bool:
    """Return whether it is an `if` with an `else`, or a `try` whose handler has steps."""
    return len(step.blocks) > 1 and bool(step.blocks[1])
