"""What the parts of one page share while it is being described."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

from argsmith.analysis.effects import Effects, expressions_in
from argsmith.model.commands import Module
from argsmith.model.steps import Expr
from argsmith.render.reference.chapters import chapters_of
from argsmith.render.reference.document import Code, Heading, Link, Text
from argsmith.render.reference.headings import Headings
from argsmith.render.reference.hidden import Hidden
from argsmith.render.reference.impacts import Impacts, expressions_of
from argsmith.render.reference.variables import Variables


class PageState:
    """The chapters of a page, and what has been said on it so far."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.headings = Headings()
        self.chapters = chapters_of(module, self.headings)
        self.hidden = Hidden(module)
        self.effects = Effects(module)
        self.impacts = Impacts(self.effects, self.hidden)
        self.uses: Counter[str] = Counter()  # by name: how many expressions have it
        for expression in _expressions(module):
            self.uses.update(expression.names)

        # Filled in on the way.
        self.mentioned: set[str] = set()  # the names in the expressions that are shown
        self.outlined_at: dict[str, Text] = {}  # by function: the step that its steps are under
        self.function_headings: dict[str, Heading] = {}
        self.functions_to_describe: deque[str] = deque()  # linked to, but still without an entry
        self.variables = Variables()

    def function_link(self, name: str) -> Link:
        """Return the link to a function's entry, which is thereby promised."""
        if name not in self.function_headings:
            self.function_headings[name] = self.headings.claim(name, f"Function {name.strip('_')}")
            self.functions_to_describe.append(name)
        return Link(Code(name), self.function_headings[name].anchor)

    def mention(self, expressions: Iterable[Expr]) -> list[Link]:
        """Note that these are shown, and return links to the functions that they use."""
        shown = list(expressions)
        self.mentioned.update(name for expression in shown for name in expression.names)
        return [self.function_link(name) for name in self.functions_in(shown)]

    def mention_imports(self, expressions: Iterable[Expr]) -> None:
        """Note that the host imports of these expressions are to be listed, and nothing else."""
        imports = {each.name for each in self.module.imports}
        for expression in expressions:
            self.mentioned |= imports.intersection(expression.names)

    def functions_in(self, expressions: Iterable[Expr]) -> list[str]:
        """Return the module's functions that these expressions name, in the order written."""
        names = (name for expression in expressions for name in expression.names)
        return [name for name in dict.fromkeys(names) if name in self.effects.functions]

    def is_shown(self, name: str) -> bool:
        """Return whether a name that the module declares is used by more than hidden things."""
        return name in self.mentioned or not self.uses[name]


def _expressions(module: Module) -> Iterator[Expr]:
    for function in module.functions:
        yield from expressions_in(function.steps)
    for *_, command in module.walk():
        yield from expressions_in(command.steps)
        for argument in command.arguments:
            for found in expressions_of(argument).values():
                yield from found
