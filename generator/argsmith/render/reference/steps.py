"""Steps as a numbered outline, each noted under the arguments and variables that it touches."""

import ast
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from argsmith.analysis.effects import Access
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Function, Step
from argsmith.render.reference import conditions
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
from argsmith.render.reference.variables import VariableUser, names_a_variable

_DEEPEST_CALL = 5  # a function that is called further in is described on its own
_REPEATED = 8  # a step with more impacts than this is not spelled out under each argument


@dataclass(frozen=True)
class _Position:
    """Where in the outline some steps stand."""

    above: tuple[int, ...]  # the path of the item that they are under
    function: Function | None  # whose steps they are
    has_namespace: bool  # their `args` is that of the chapter's command
    conditions: tuple[Text, ...] = ()  # under which they run
    reason: Text = ()  # the nearest description of a step around them, within their function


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
    when: tuple[Text, ...] = ()  # the conditions of the item itself, which its text names
    inner_when: tuple[Text, ...] = ()  # the further ones of `inner`
    step: Step | None = None  # whose expressions the accesses are from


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
        numbers = itertools.count(1)
        for index, step in enumerate(steps):
            for line in self._lines(step, position):
                item = OutlineItem((*position.above, next(numbers)), line.text)
                yield item
                self._note(item, line, position, itertools.islice(steps, index + 1, None))
                yield from self._items(line.inner, _inside(position, item, line))
            if self._state.hidden.in_code(step.expressions):
                continue
            if further := conditions.going_on_after(step):
                position = replace(position, conditions=position.conditions + further)

    def _note(
        self, item: OutlineItem, line: _Line, position: _Position, later: Iterable[Step]
    ) -> None:
        """Note an item under the variables and arguments that it touches."""
        link = Link(f"step {item.number}", self._anchor, item.number)
        owner = self._function.name if self._function else self._chapter.name
        from_afar: Text = [link, " of ", Code(owner)] if owner else [link]
        if line.step and any(map(names_a_variable, line.accesses)):
            changes = self._changes(line.step, later) if position.has_namespace else []
            user = VariableUser(from_afar, line.step.expressions, changes, line.gist)
            self._state.variables.note(line.accesses, user)
        if line.callee:
            self._state.outlined_at[line.callee.name] = from_afar
        if not position.has_namespace:
            return
        impacts = dict.fromkeys(line.impacts)
        when, why = position.conditions + line.when, line.gist or position.reason
        if not line.gist and len(impacts) <= _REPEATED:
            when, why = position.conditions, separated([why, line.text], " ")
        for impact in impacts:
            for entry in self._chapter.storing(impact.attribute):
                is_own = bool(self._chapter.entries_of([entry.argument]))
                is_derived = impact.kind is ImpactKind.CHANGES and entry.argument.read_only
                label = "Set by" if is_derived else impact.kind.value
                where = [*([link] if is_own else from_afar), *conditions.clause(when)]
                entry.notes.append(Fact(label, separated([where, why], ". ")))

    def _changes(self, step: Step, later: Iterable[Step]) -> list[Link]:
        """Return links to the arguments whose values may follow from what a step reads."""
        attributes = self._state.impacts.following_from(step, later)
        return [entry.link for name in attributes for entry in self._chapter.storing(name)[:1]]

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
            gist = self._gist(step.description)
            yield _Line(
                text=separated([gist, ["If ", Code(step.when.code), ":"]], " "),
                gist=gist,
                accesses=list(self._state.effects.accesses([step.when])),
                inner=[replace(step, when=None, description=None)],
                when=conditions.holding(step.when),
                step=step,
            )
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
        return _Line(
            text=separated([gist, sentence], " "),
            gist=gist,
            impacts=impacts,
            accesses=list(state.effects.accesses(step.expressions)),
            inner=inner,
            when=conditions.holding(step.when),
            inner_when=conditions.holding(step.condition) if isinstance(step, s.If) else (),
            step=step,
        )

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
            when=conditions.holding(step.when),
            step=step,
        )

    def _second_block(self, step: Step, position: _Position) -> Iterator[_Line]:
        is_hidden = self._state.hidden.in_code
        match step:
            case s.If(otherwise=(s.If(when=None) as chained,)) if not is_hidden(
                chained.expressions
            ):
                for line in self._lines(chained, position, otherwise=True):
                    yield replace(line, when=(conditions.failing(step.condition), *line.when))
            case s.If(otherwise=steps) if steps:
                gist, when = self._gist(step.description), (conditions.failing(step.condition),)
                yield _Line(["Otherwise:"], gist, inner=steps, when=when)
            case s.Try():
                text: list[Span] = ["If that raises ", Code(step.exception.code)]
                if step.name:
                    text += [" (as ", Code(step.name), ")"]
                text.append(":" if step.handler else ", carry on.")
                raised: Text = ["a step before it raises ", Code(step.exception.code)]
                yield _Line(text, self._gist(step.description), inner=step.handler, when=(raised,))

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


def _inside(position: _Position, item: OutlineItem, line: _Line) -> _Position:
    """Return the position of the steps under an item."""
    return _Position(
        above=item.path,
        function=line.callee or position.function,
        has_namespace=position.has_namespace and line.passes_namespace,
        conditions=position.conditions + line.when + line.inner_when,
        reason=() if line.callee else line.gist or position.reason,
    )


def _has_second_block(step: Step) -> bool:
    """Return whether it is an `if` with an `else`, or a `try` whose handler has steps."""
    return len(step.blocks) > 1 and bool(step.blocks[1])
