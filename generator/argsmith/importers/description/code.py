"""A Python expression of a description, with what it reads and changes."""

import ast
import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from argsmith.model.steps import attribute_name
from argsmith.scripts import syntax

NAMESPACE = "args"  # what code calls the parsed arguments


@dataclass(frozen=True)
class PythonCode:
    """An expression, or a text with `{fields}`, which needs nothing of the script's scope."""

    source: str
    tree: ast.expr = field(compare=False, repr=False)
    uses: frozenset[str] = field(default=frozenset(), compare=False)  # declarations that it names
    is_text: bool = False  # `source` is the body of an f-string

    @classmethod
    def parse(cls, source: str, uses: frozenset[str] = frozenset()) -> "PythonCode":
        """Return the code of an expression that is written out."""
        return cls(source, ast.parse(source, mode="eval").body, uses)

    @classmethod
    def attribute(cls, name: str) -> "PythonCode":
        """Return the code that reads `args.NAME`."""
        tree = ast.Attribute(ast.Name(NAMESPACE, ast.Load()), name, ast.Load())
        return cls(ast.unparse(tree), tree)

    @classmethod
    def target(cls, source: str) -> "PythonCode":
        """Return the code of what a step assigns to, such as a local or `args.lr`."""
        (assignment,) = ast.parse(f"{source} = None").body
        assert isinstance(assignment, ast.Assign)
        return cls(source, assignment.targets[0])

    def names_read(self) -> set[str]:
        """Return the locals, parameters, declarations and built-ins that it reads."""
        return syntax.names_read(self.tree)

    def names_bound(self) -> set[str]:
        """Return the locals that it sets, as the target of a step."""
        return syntax.names_bound([self.tree])

    def names_changed(self) -> set[str]:
        """Return the locals that it sets or changes in place."""
        changed = syntax.names_changed(ast.walk(self.tree)) - {NAMESPACE}
        return self.names_bound() | changed

    def attributes_read(self) -> set[str]:
        """Return the attributes of the namespace that it reads."""
        return _attributes(ast.walk(self.tree)) - self.attributes_set()

    def attributes_set(self) -> set[str]:
        """Return the attributes of the namespace that it sets, as the target of a step."""
        nodes = [node for node in ast.walk(self.tree) if isinstance(node, ast.Attribute)]
        return _attributes(node for node in nodes if isinstance(node.ctx, ast.Store))

    def attributes_changed(self) -> set[str]:
        """Return the attributes of the namespace that it sets, removes or changes in place."""
        changed: set[str] = set()
        for part in syntax.changed_parts(ast.walk(self.tree)):
            changed |= _attributes(ast.walk(part))
        return changed

    def passes_namespace(self) -> bool:
        """Return whether it uses the namespace as a whole, and not only attributes of it."""
        nodes = list(ast.walk(self.tree))
        mentions = sum(isinstance(node, ast.Name) and node.id == NAMESPACE for node in nodes)
        as_owner = sum(attribute_name(node) is not None for node in nodes)
        return mentions > as_owner


def codes_in(data: object) -> Iterator[PythonCode]:
    """Yield each piece of code in containers and dataclasses, in their order."""
    if isinstance(data, PythonCode):
        yield data
    elif isinstance(data, dict):
        yield from codes_in(list(data.values()))
    elif isinstance(data, list | tuple):
        for member in data:
            yield from codes_in(member)
    elif dataclasses.is_dataclass(data):
        for member in dataclasses.fields(data):
            yield from codes_in(getattr(data, member.name))


def declarations_used(data: object) -> list[str]:
    """Return the declared names that the code in `data` uses itself, in the order of use."""
    names: list[str] = []
    for code in codes_in(data):
        names += sorted(code.uses)
    return list(dict.fromkeys(names))


def _attributes(nodes: Iterable[ast.AST]) -> set[str]:
    return set(filter(None, map(attribute_name, nodes)))
