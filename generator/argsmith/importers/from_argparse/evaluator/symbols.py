"""What a name in the script can stand for, besides plain data and argparse's own objects."""

import argparse
import ast
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from argsmith.importers.description.notes import Origin, Reason

Value = Any  # plain data, which may hold any of the classes below; or one of those

_DEPTH = 30  # containers within containers


@dataclass(frozen=True)
class Unknown:
    """A value that has neither a result nor an expression."""

    reason: Reason


@dataclass(frozen=True, eq=False)
class Residual:
    """An expression that only running can settle. A `Constant` in it may hold any value."""

    tree: ast.expr


@dataclass(frozen=True)
class OpenParameter:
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
class EarlyParse:
    """The module's function for a parse that only looks ahead, to see which arguments to add."""

    name: str


@dataclass(eq=False)
class Drawn:
    """One reading of the clock or of chance. Evaluating it again would give another value."""

    tree: ast.expr
    origin: Origin
    name: str = ""  # the first that the script gives it
    is_shared: bool = False  # it is known to be used more than once


@dataclass(frozen=True)
class Imported:
    """`from module import attribute`, or `import module`, and then the attributes in `path`."""

    module: str
    attribute: str | None = None
    path: tuple[str, ...] = ()
    alias: str | None = field(default=None, compare=False)

    @property
    def dotted(self) -> str:
        """Its full name, which for a built-in is the bare one."""
        parts = filter(None, (self.module, self.attribute, *self.path))
        return ".".join(parts).removeprefix("builtins.")

    @property
    def is_standard(self) -> bool:
        """Whether it is part of the standard library."""
        return self.module.partition(".")[0] in sys.stdlib_module_names

    def child(self, name: str) -> "Imported":
        """Return an attribute of it."""
        return replace(self, path=(*self.path, name))


@dataclass(frozen=True)
class Lazy:
    """An import, followed only when its name is used."""

    get: Callable[[], Value]


@dataclass(eq=False)
class SourceModule:
    """The script, or a file under the root."""

    name: str
    path: Path
    tree: ast.Module
    is_script: bool = False
    frame: "Frame" = field(init=False, repr=False)
    stars: list[Lazy] = field(default_factory=list)  # from `import *`
    submodules: set[str] = field(default_factory=set)  # each `a.b` of an `import a.b`

    def __post_init__(self) -> None:
        self.frame = Frame(self)


@dataclass(eq=False)
class Frame:
    """The names of a module, a class body, a comprehension or one call of a function."""

    module: SourceModule
    parent: "Frame | None" = None
    function: "Function | None" = None  # whose call this is
    names: dict[str, Value] = field(default_factory=dict)
    is_carried: bool = False  # it is the body of a function that the schema declares

    def owner(self, name: str) -> "Frame | None":
        """Return the nearest frame that has the name, if any has."""
        frame: Frame | None = self
        while frame and name not in frame.names:
            frame = frame.parent
        return frame

    def origin(self, node: ast.stmt | ast.expr) -> Origin:
        """Return the place of a node of this frame's module."""
        return Origin(self.module.path, node.lineno, node.end_lineno or node.lineno)


@dataclass(frozen=True, eq=False)
class Function:
    """A function or method whose source can be read."""

    node: ast.FunctionDef | ast.Lambda
    frame: Frame = field(repr=False)  # the one around it
    owner: "Class | None" = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """Its `__name__`."""
        return self.node.name if isinstance(self.node, ast.FunctionDef) else "<lambda>"

    @property
    def decorators(self) -> set[str]:
        """The source of each of its decorators."""
        return {ast.unparse(node) for node in getattr(self.node, "decorator_list", ())}

    @property
    def body(self) -> list[ast.stmt]:
        """Its statements. A lambda has one, which returns."""
        if isinstance(self.node, ast.Lambda):
            return [ast.copy_location(ast.Return(self.node.body), self.node)]
        return self.node.body


@dataclass(frozen=True, eq=False)
class Class:
    """A class whose source can be read."""

    node: ast.ClassDef
    frame: Frame = field(repr=False)  # the one around it
    bases: tuple[Value, ...]
    members: dict[str, Value] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        """Its `__name__`."""
        return self.node.name

    def lineage(self) -> list[Value]:
        """Return the class and its bases, nearest first."""
        found: list[Value] = [self]
        for base in self.bases:
            found += base.lineage() if isinstance(base, Class) else [base]
        return found

    def readable_lineage(self) -> list["Class"]:
        """Return the class and those of its bases whose source can be read."""
        return [base for base in self.lineage() if isinstance(base, Class)]

    def derives_from(self, *endings: str) -> bool:
        """Return whether the name of an imported base ends in one of these ways."""
        imported = [base for base in self.lineage() if isinstance(base, Imported)]
        return any(base.dotted.endswith(endings) for base in imported)

    def find(self, name: str, after: "Class | None" = None) -> Value:
        """Return a member, or `Unknown` if no class that can be read has it."""
        classes = self.readable_lineage()
        if after in classes:
            classes = classes[classes.index(after) + 1 :]
        for base in classes:
            if name in base.members:
                return base.members[name]
        return unknown(f"`{self.name}` does not set `{name}`")


@dataclass(eq=False)
class Instance:
    """An object of a class that can be read."""

    of: Class
    made_by: Value  # the call, as an expression
    attributes: dict[str, Value] = field(default_factory=dict, repr=False)
    parser: argparse.ArgumentParser | None = None  # if its class derives from argparse's


@dataclass(frozen=True, eq=False)
class Super:
    """What `super()` returns."""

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
OPEN = (Unknown, Residual, OpenParameter, Local, Namespace)  # not known until the script runs


def unknown(why: str) -> Unknown:
    """Return an unknown value whose reason has no special cause."""
    return Unknown(Reason(why))


def dotted_name(value: Value) -> str:
    """Return the full name of an imported value, or "" for any other."""
    return value.dotted if isinstance(value, Imported) else ""


def leaves(value: Value, depth: int = 0) -> Iterator[Value]:
    """Yield what is in a value once its containers are opened."""
    if depth > _DEPTH:
        yield unknown("it is nested too deeply")
    elif isinstance(value, dict):
        yield from leaves([*value, *value.values()], depth)
    elif isinstance(value, SEQUENCES):
        for item in value:
            yield from leaves(item, depth + 1)
    else:
        yield value


def first_unknown(value: Value) -> Unknown | None:
    """Return the first unknown part of a value, if it has one."""
    return next((leaf for leaf in leaves(value) if isinstance(leaf, Unknown)), None)


def is_plain(value: Value) -> bool:
    """Return whether a value is ordinary data throughout."""
    return all(isinstance(leaf, SCALARS) for leaf in leaves(value))


def is_settled(value: Value) -> bool:
    """Return whether a value is known well enough to be tested and compared."""
    if isinstance(value, Imported):
        return value.module == "builtins" or value.dotted == "argparse.SUPPRESS"
    return not isinstance(value, OPEN)


def is_json(value: Value) -> bool:
    """Return whether JSON gives a value back exactly."""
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
    """Return the parser, group or set of subcommands that a value is, or None."""
    if isinstance(value, Instance):
        return value.parser
    is_argparse = isinstance(value, argparse._ActionsContainer | argparse._SubParsersAction)
    return value if is_argparse else None
