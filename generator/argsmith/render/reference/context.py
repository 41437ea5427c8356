"""What the parts of one page share while it is being described."""

from collections import Counter
from collections.abc import Iterable

from argsmith.analysis.effects import Access, Effects, Place, Space
from argsmith.model.commands import Module
from argsmith.model.steps import Expr, Function, walk
from argsmith.render.reference.document import Code, Heading, Link, Text
from argsmith.render.reference.headings import Headings
from argsmith.render.reference.hidden import Hidden
from argsmith.render.reference.impacts import Impacts, expressions_of
from argsmith.render.reference.scope import scopes_of


class Context:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.headings = Headings()
        self.scopes = scopes_of(module, self.headings)
        self.hidden = Hidden(module)
        self.effects = Effects(module)
        self.impacts = Impacts(self.effects, self.hidden)
        self.uses = Counter(name for found in _expressions(module) for name in found.names)

        # Filled in on the way.
        self.mentioned: set[str] = set()  # the names in the expressions that are shown
        self.places: dict[str, Text] = {}  # function -> where its steps are shown
        self.pending: list[tuple[Function, Heading]] = []  # functions that get an entry
        self.variable_readers: dict[Place, list[Text]] = {}
        self.variable_writers: dict[Place, list[Text]] = {}
        self._anchors: dict[str, str] = {}

    def function_link(self, name: str) -> Link:
        """The link to a function's entry, which is thereby promised."""
        if name not in self._anchors:
            heading = self.headings.claim(name, f"Function {name.strip('_')}")
            self._anchors[name] = heading.anchor
            self.pending.append((self.effects.functions[name], heading))
        return Link(Code(name), self._anchors[name])

    def mention(self, expressions: Iterable[Expr]) -> list[Link]:
        """Note that these are shown, and return links to the functions that they use."""
        shown = list(expressions)
        self.mentioned.update(name for expression in shown for name in expression.names)
        return [self.function_link(name) for name in self.functions_in(shown)]

    def functions_in(self, expressions: Iterable[Expr]) -> list[str]:
        """Return the module's functions that these expressions name, in the order written."""
        names = (name for expression in expressions for name in expression.names)
        return [name for name in dict.fromkeys(names) if name in self.effects.functions]

    def is_shown(self, name: str) -> bool:
        """Of a name that the module declares: whether more than hidden things use it."""
        return name in self.mentioned or not self.uses[name]

    def note_variables(self, accesses: Iterable[Access], who: Text) -> None:
        """Note who reads or writes each environment variable that these accesses name."""
        for access in accesses:
            place = access.place
            if place.space is Space.VARIABLE and (place.name or place.computed_by):
                users = self.variable_readers if access.reads else self.variable_writers
                if who not in users.setdefault(place, [])[-1:]:
                    users[place].append(who)


def _expressions(module: Module) -> Iterable[Expr]:
    commands = [path[-1] for path in module.walk()]
    for steps in [*(c.steps for c in commands), *(f.steps for f in module.functions)]:
        for step in walk(steps):
            yield from step.expressions
    for argument in (argument for command in commands for argument in command.arguments):
        for found in expressions_of(argument).values():
            yield from found
