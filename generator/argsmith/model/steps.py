"""Post-processing: expressions, and the steps made of them."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from argsmith.model.source import Location


@dataclass(frozen=True)
class Expr:
    """A checked Python expression. Message text is one too: a string or an f-string."""

    written: str = field(compare=False)  # as in the schema
    code: str  # normalised, and valid on Python 3.8
    tree: ast.expr = field(compare=False, repr=False)  # never change it
    names: tuple[str, ...] = field(compare=False)  # the names that it reads: `args`, `os`, `len`
    modules: tuple[str, ...] = field(compare=False)  # the standard modules that it needs
    location: Location = field(compare=False, repr=False)

    @property
    def attributes(self) -> tuple[str, ...]:
        """Return each PATH of an `args.PATH` in it: `args.a.b` has both `a.b` and `a`."""
        names = [attribute_path(node) for node in ast.walk(self.tree)]
        return tuple(dict.fromkeys(name for name in names if name))


def attribute_name(node: ast.AST) -> str | None:
    """Return NAME, if the node is `args.NAME`."""
    match node:
        case ast.Attribute(value=ast.Name(id="args"), attr=name):
            return name
    return None


def attribute_path(node: ast.AST) -> str | None:
    """Return all that follows `args.`, if the node is a chain such as `args.optimizer.lr`."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    is_of_args = isinstance(node, ast.Name) and node.id == "args"
    return ".".join(reversed(names)) if names and is_of_args else None


@dataclass(frozen=True, kw_only=True)
class Step:
    when: Expr | None = None
    description: str | None = field(default=None, compare=False)
    location: Location = field(compare=False, repr=False)

    @property
    def expressions(self) -> tuple[Expr, ...]:
        """Return its own expressions, with targets and `when`, but none of the steps inside it."""
        found: list[Expr] = []
        for value in vars(self).values():
            items = value if isinstance(value, tuple) else (value,)
            found += [item for item in items if isinstance(item, Expr)]
        return tuple(found)

    @property
    def blocks(self) -> tuple[tuple["Step", ...], ...]:
        """Return the lists of steps inside this one."""
        return ()


@dataclass(frozen=True, kw_only=True)
class Set(Step):
    target: Expr  # an attribute, a local name, an item of either, or a tuple of those
    value: Expr


@dataclass(frozen=True, kw_only=True)
class Unset(Step):
    targets: tuple[Expr, ...]


@dataclass(frozen=True, kw_only=True)
class Defaults(Step):
    values: Expr  # a mapping of attributes; each is set unless the user gave it


@dataclass(frozen=True, kw_only=True)
class Require(Step):
    condition: Expr | None  # None: it always fails, as `raise` alone does
    message: Expr | None
    exception: Expr | None  # None: a usage error


@dataclass(frozen=True, kw_only=True)
class Warn(Step):
    text: Expr


@dataclass(frozen=True, kw_only=True)
class Print(Step):
    text: Expr


@dataclass(frozen=True, kw_only=True)
class If(Step):
    condition: Expr
    then: tuple[Step, ...]
    otherwise: tuple[Step, ...]

    @property
    def blocks(self) -> tuple[tuple[Step, ...], ...]:
        return self.then, self.otherwise


@dataclass(frozen=True, kw_only=True)
class For(Step):
    target: Expr
    iterable: Expr
    body: tuple[Step, ...]

    @property
    def blocks(self) -> tuple[tuple[Step, ...], ...]:
        return (self.body,)


@dataclass(frozen=True, kw_only=True)
class Try(Step):
    body: tuple[Step, ...]
    exception: Expr
    name: str | None  # the local that holds the exception
    handler: tuple[Step, ...]

    @property
    def blocks(self) -> tuple[tuple[Step, ...], ...]:
        return self.body, self.handler


@dataclass(frozen=True, kw_only=True)
class Call(Step):
    call: Expr


@dataclass(frozen=True, kw_only=True)
class Return(Step):
    value: Expr | None


@dataclass(frozen=True, kw_only=True)
class Continue(Step):
    pass


@dataclass(frozen=True, kw_only=True)
class Break(Step):
    pass


@dataclass(frozen=True)
class FunctionParameter:
    name: str
    annotation: Expr
    default: Expr | None


@dataclass(frozen=True)
class Function:
    """An entry of `x-functions`."""

    name: str
    parameters: tuple[FunctionParameter, ...]
    returns: Expr | None
    steps: tuple[Step, ...]
    description: str | None = field(compare=False)
    location: Location = field(compare=False, repr=False)


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Yield every step, nested ones too, in the order written."""
    for step in steps:
        yield step
        for block in step.blocks:
            yield from walk(block)
