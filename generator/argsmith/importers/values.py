"""What a name in the script can stand for, besides plain data and argparse's own objects."""

import argparse
import ast
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

Value = Any  # plain data, which may hold any of the classes below; or one of those


class Stuck(Exception):
    """Something cannot be worked out or carried over. The message says why."""


class Pinned(Exception):
    """These parameters of the entry point decide something that a schema cannot vary."""

    def __init__(self, names: set[str]) -> None:
        self.names = names


@dataclass(frozen=True, order=True)
class Site:
    """Lines of a source file."""

    path: Path
    line: int
    last: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Unknown:
    reason: str


@dataclass(frozen=True, eq=False)
class Residual:
    """An expression that only running can settle. A `Constant` in it may hold any value."""

    tree: ast.expr


@dataclass(frozen=True)
class Parameter:
    """A parameter of the entry point, which stays one in the schema."""

    name: str


@dataclass(frozen=True)
class Local:
    """A name that a step has set."""

    name: str


@dataclass(frozen=True, eq=False)
class Namespace:
    """What a parse call returned."""

    parser: argparse.ArgumentParser | None  # None: the parameter of a function


@dataclass(frozen=True)
class Imported:
    """`from module import attribute`, or `import module`, and then the attributes in `path`."""

    module: str
    attribute: str | None = None
    path: tuple[str, ...] = ()
    alias: str | None = field(default=None, compare=False)

    @property
    def dotted(self) -> str:
        parts = filter(None, (self.module, self.attribute, *self.path))
        return ".".join(parts).removeprefix("builtins.")

    @property
    def standard(self) -> bool:
        return self.module.partition(".")[0] in sys.stdlib_module_names

    def child(self, name: str) -> "Imported":
        return replace(self, path=(*self.path, name))


@dataclass(frozen=True)
class Lazy:
    """An import, followed only when its name is used."""

    get: Callable[[], Value]


@dataclass(eq=False)
class Module:
    """The script, or a file under the root."""

    name: str
    path: Path
    tree: ast.Module
    is_script: bool = False
    scope: "Scope" = field(init=False, repr=False)
    stars: list[Lazy] = field(default_factory=list)  # from `import *`
    submodules: set[str] = field(default_factory=set)  # each `a.b` of an `import a.b`

    def __post_init__(self) -> None:
        self.scope = Scope(self)


@dataclass(eq=False)
class Scope:
    module: Module
    parent: "Scope | None" = None
    function: "Function | None" = None  # whose call this is
    names: dict[str, Value] = field(default_factory=dict)
    is_carried: bool = False  # it is the body of an entry of `x-functions`

    def owner(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope

    def site(self, node: ast.stmt | ast.expr) -> Site:
        return Site(self.module.path, node.lineno, node.end_lineno or node.lineno)


@dataclass(frozen=True, eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    scope: Scope = field(repr=False)
    owner: "Class | None" = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "<lambda>")

    @property
    def decorators(self) -> set[str]:
        return {ast.unparse(node) for node in getattr(self.node, "decorator_list", ())}

    @property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node)]
        return self.node.body


@dataclass(frozen=True, eq=False)
class Class:
    node: ast.ClassDef
    scope: Scope = field(repr=False)  # the one around it
    bases: tuple[Value, ...]
    members: dict[str, Value] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.node.name

    def lineage(self) -> list[Value]:
        """The class and its bases, nearest first."""
        found: list[Value] = [self]
        for base in self.bases:
            found += base.lineage() if isinstance(base, Class) else [base]
        return found

    def derives_from(self, *endings: str) -> bool:
        return any(isinstance(b, Imported) and b.dotted.endswith(endings) for b in self.lineage())

    def find(self, name: str, after: "Class | None" = None) -> Value:
        """A member, or `Unknown` if no class that can be read has it."""
        line = self.lineage()
        for base in line[line.index(after) + 1 if after in line else 0 :]:
            if isinstance(base, Class) and name in base.members:
                return base.members[name]
        return Unknown(f"`{self.name}` does not set `{name}`")


@dataclass(eq=False)
class Instance:
    of: Class
    made_by: Value  # the call, as an expression
    attributes: dict[str, Value] = field(default_factory=dict, repr=False)
    parser: argparse.ArgumentParser | None = None


@dataclass(frozen=True, eq=False)
class Super:
    instance: Instance
    after: Class


@dataclass(frozen=True, eq=False)
class Method:
    """A method of plain data or of one of argparse's objects."""

    owner: Value
    name: str


@dataclass(frozen=True, eq=False)
class Partial:
    """A callable with some arguments filled in, such as a bound method."""

    callee: Value
    arguments: tuple[Value, ...]
    keywords: dict[str, Value] = field(default_factory=dict)
    made_by: Value = None


CAN_IMPORT = Imported("argsmith", "can_import")  # becomes a function of the schema
SCALARS = (type(None), bool, int, float, str, bytes, range)
SEQUENCES = (list, tuple, set, frozenset)
OPEN = (Unknown, Residual, Parameter, Local, Namespace)  # not known until the script runs


def leaves(value: Value, depth: int = 0) -> Iterator[Value]:
    """What is in a value once its containers are opened."""
    if depth > 30:
        yield Unknown("it is nested too deeply")
    elif isinstance(value, (*SEQUENCES, dict)):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from leaves(item, depth + 1)
    else:
        yield value


def is_plain(value: Value) -> bool:
    return all(isinstance(leaf, SCALARS) for leaf in leaves(value))


def is_settled(value: Value) -> bool:
    """Whether it is known well enough to be tested and compared."""
    if isinstance(value, Imported):
        return value.module == "builtins" or value.dotted == "argparse.SUPPRESS"
    return not isinstance(value, OPEN)


def is_json(value: Value) -> bool:
    """Whether JSON gives it back exactly."""
    if not is_plain(value):
        return False
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_json(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(is_json, value))
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or isinstance(value, int | str)


def parser_of(value: Value) -> Any:
    """The parser, group or set of subcommands that a value is, if it is one."""
    value = value.parser if isinstance(value, Instance) else value
    kinds = argparse._ActionsContainer, argparse._SubParsersAction
    return value if isinstance(value, kinds) else None


def parameters_in(value: Value) -> set[str]:
    """The parameters of the entry point that a value depends on."""
    found = list(leaves(value))
    nodes = [node for leaf in found if isinstance(leaf, Residual) for node in ast.walk(leaf.tree)]
    found += [node.value for node in nodes if isinstance(node, ast.Constant)]
    return {leaf.name for leaf in found if isinstance(leaf, Parameter)}
