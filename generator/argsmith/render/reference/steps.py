"""Steps as a numbered outline, each noted under the arguments and variables that it touches."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from argsmith import pysource
from argsmith.analysis.effects import Access
from argsmith.model import steps as s
from argsmith.model.steps import Expr, Function, Step, attribute_name
from argsmith.render.reference.context import Context
from argsmith.render.reference.document import Code, Item, Link, Outline, Span, Text, listed
from argsmith.render.reference.impacts import Impact, Kind
from argsmith.render.reference.scope import Scope

_DEEPEST_CALL = 5  # a function that is called further in is described on its own
_REPEATED = 8  # a step with more effects than this is not spelled out under each argument
_JUMPS: dict[type[Step], str] = {s.Break: "leave the loop", s.Continue: "go on to the next round"}


@dataclass(frozen=True)
class _Line:
    """One numbered item. An `if` with an `else` makes two."""

    text: Text
    gist: Text = ()  # what an argument's entry says of it, if not the text
    impacts: Sequence[Impact] = ()
    accesses: Sequence[Access] = ()
    inner: Sequence[Step] = ()
    function: Function | None = None  # whose steps `inner` is


class Outliner:
    """Describes the steps of a command, or those of a function that has an entry of its own."""

    def __init__(
        self, context: Context, scope: Scope, anchor: str, function: Function | None = None
    ) -> None:
        self.context = context
        self.scope = scope
        self.anchor = anchor
        self.function = function
        self.items: list[Item] = []
        self._given_namespace: set[str] = set()  # of the functions that are shown under a call

    def outline(self) -> Outline:
        self._describe((self.function or self.scope.command).steps, (), self.function)
        return Outline(self.items)

    def _describe(
        self, steps: Sequence[Step], above: tuple[int, ...], inside: Function | None
    ) -> None:
        lines = (line for step in steps for line in self._lines(step, len(above), inside))
        for count, line in enumerate(lines, 1):
            item = Item((*above, count), line.text)
            self.items.append(item)
            self._note(item, line, inside)
            self._describe(line.inner, item.path, line.function or inside)

    def _note(self, item: Item, line: _Line, inside: Function | None) -> None:
        link = Link(f"step {item.number}", self.anchor)
        owner = self.function.name if self.function else self.scope.name
        place: Text = [link, " of ", Code(owner)] if owner else [link]
        self.context.note_variables(line.accesses, place)
        if line.function:
            self.context.places[line.function.name] = place
        # A function with its own entry may serve several commands: its callers are noted.
        if self.function or (inside and inside.name not in self._given_namespace):
            return
        found = list(dict.fromkeys(line.impacts))
        gist = line.gist or (line.text if len(found) <= _REPEATED else [])
        for impact in found:
            for entry in self.scope.storing(impact.attribute):
                own = self.scope.entries.get(entry.argument.name) is entry
                derived = impact.kind is Kind.CHANGES and entry.argument.read_only
                text = [*([link] if own else place), *([". ", *gist] if gist else [])]
                entry.notes.append(("Set by" if derived else impact.kind.value, text))

    def _lines(
        self, step: Step, depth: int, inside: Function | None, *, otherwise: bool = False
    ) -> Iterator[_Line]:
        context = self.context
        if context.hidden.in_code(step.expressions):
            yield _Line(["An internal step."], impacts=context.impacts.of_hidden_step(step))
            return
        callee = self._only_call(step) if depth < _DEEPEST_CALL else None
        if callee:
            context.places[callee.name] = ()
            has_namespace = inside is None or inside.name in self._given_namespace
            calls = context.effects.calls(step.expressions)
            if has_namespace and any(call.with_namespace for call in calls):
                self._given_namespace.add(callee.name)
        described = step.description or (callee and callee.description) or ""
        gist = self.scope.sentence(described)
        if described.rstrip()[-1:].isalnum():
            gist.append(".")
        done = context.impacts.of_step(step)
        see: list[Link] = []
        if callee:
            context.mentioned.update(name for e in step.expressions for name in e.names)
            if not callee.name.startswith("_"):
                context.function_link(callee.name)
        else:
            see = context.mention(step.expressions)
            done += context.impacts.of_calls(step.expressions)
        if isinstance(step, s.Require) and not self.function:
            checked = dict.fromkeys(each.attribute for each in done if each.kind is Kind.CHECKS)
            see = [entry.link for name in checked for entry in self.scope.storing(name)] + see

        inner = callee.steps if callee else step.blocks[0] if step.blocks else ()
        first, *rest = self._action(step, inside)
        if step.when:
            action = ["If ", Code(step.when.code), f", {first}", *rest]
        else:
            action = [f"Otherwise, {first}" if otherwise else str(first).capitalize(), *rest]
        see = [link for link in dict.fromkeys(see) if link not in action]
        action += [" (see ", *listed(see), ")"] if see else []
        text = [*gist, *[" "] * bool(gist), *action, ":" if inner else "."]
        if step.when and any(step.blocks[1:]):
            # What follows belongs under the `when` too, so it cannot be an item beside this one.
            text = [*gist, *[" "] * bool(gist), "If ", Code(step.when.code), ":"]
            yield _Line(text, inner=[replace(step, when=None, description=None)])
            return
        yield _Line(
            text, gist, done, list(context.effects.accesses(step.expressions)), inner, callee
        )
        yield from self._alternatives(step, depth, inside)

    def _alternatives(self, step: Step, depth: int, inside: Function | None) -> Iterator[_Line]:
        match step:
            case s.If(otherwise=(s.If(when=None) as chained,)) if not self.context.hidden.in_code(
                chained.expressions
            ):
                yield from self._lines(chained, depth, inside, otherwise=True)
            case s.If(otherwise=steps) if steps:
                yield _Line(["Otherwise:"], inner=steps)
            case s.Try():
                text: list[Span] = ["If that raises ", Code(step.exception.code)]
                text += [" (as ", Code(step.name), ")"] if step.name else []
                yield _Line([*text, ":" if step.handler else ", carry on."], inner=step.handler)

    def _only_call(self, step: Step) -> Function | None:
        """A function that this step alone calls reads best right here."""
        context = self.context
        match step:
            case s.Call(call=Expr(tree=ast.Call(ast.Name(name)))):
                alone = context.functions_in(step.expressions) == [name]
                if alone and context.uses[name] == 1 and name not in context.places:
                    return context.effects.functions[name]
        return None

    def _action(self, step: Step, inside: Function | None) -> Text:
        """The step as a clause, which starts with plain text in lower case."""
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
            case s.Return(value=Expr(code=code)) if inside:
                return ["return ", Code(code)]
            case s.Return():
                return ["leave ", Code(inside.name)] if inside else ["skip the remaining steps"]
        return [_JUMPS[type(step)]]

    def _requirement(self, step: s.Require) -> Text:
        text: list[Span] = ["stop with the error"]
        if step.exception:
            text = ["raise ", Code(step.exception.code)]
        elif not step.message:
            text = ["stop with an error"]
        text += [" ", *self._quoted(step.message)] if step.message else []
        return ["require ", Code(step.condition.code), ", or ", *text] if step.condition else text

    def _quoted(self, message: Expr) -> Text:
        """As the user will read it, with `{args.lr}` where a value goes."""
        tree = message.tree
        text: list[Span] = ['"']
        for part in tree.values if isinstance(tree, ast.JoinedStr) else [tree]:
            if isinstance(part, ast.FormattedValue):
                text.append(Code(f"{{{pysource.unparse(part.value)}}}"))
            elif isinstance(part, ast.Constant):
                text += self.scope.spans(str(part.value))
        return [*text, '"']

    def _target(self, target: Expr) -> Span:
        name = attribute_name(target.tree)
        entries = self.scope.storing(name) if name and not self.function else []
        return Link(Code(target.code), entries[0].link.anchor) if entries else Code(target.code)
