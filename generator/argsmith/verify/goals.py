"""What a search sets out to reach in the code that runs after parsing, as data."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from argsmith.execution.observer.protocol import Rewritten


@dataclass(frozen=True, order=True)
class Place:
    """Some lines of the user's code, or of the schema."""

    path: str
    line: int
    last_line: int
    in_schema: bool = False


@dataclass(eq=False)
class Scope:
    """A function, or the top level of a program."""

    path: str
    node: ast.Module | ast.FunctionDef | ast.Lambda
    entered: int  # its probe
    constants: Mapping[str, ast.expr]  # what the top level of its file assigns to each name
    sites: list["Site"] = field(default_factory=list)
    goals: list["Goal"] = field(default_factory=list)
    unseen: list["UnseenEffect"] = field(default_factory=list)

    @property
    def name(self) -> str:
        """Return the name of the function, if it has one."""
        return getattr(self.node, "name", "")


@dataclass(eq=False)
class Site:
    """One statement, without the blocks inside it."""

    scope: Scope = field(repr=False)
    node: ast.stmt | ast.Lambda
    heads: list[ast.AST]  # its own expressions
    guards: tuple["Site", ...]  # the statements around it, from the innermost
    reached: int  # the probe of its run of statements
    place: Place
    comparisons: list[int] = field(default_factory=list)  # their probes


@dataclass(eq=False)
class Goal:
    """Something that a line must bring about, for a statement or a branch to count as tested."""

    probe: int
    lack: str  # what the report says as long as no line has, such as "never true"
    code: str
    place: Place
    site: Site  # whose inputs decide it
    line: int  # of its statement, in the file that runs
    after: "Goal | None" = None  # it is not worth naming while this one is not met
    focus: ast.AST | None = None  # the part of the site that it is about
    near: tuple[int, ...] = ()  # probes which show that a line came close
    refusals: tuple[int, ...] = ()  # with one of these probes, a refused line counts too
    only_with: int | None = None  # without this probe there is no such goal
    is_implied: bool = False  # another goal says the same
    declares: bool = False  # it is of statements that add to a parser


@dataclass(frozen=True)
class UnseenEffect:
    """A statement whose probe reports that it did something which no observation shows."""

    probe: int
    code: str
    place: Place
    line: int


@dataclass(frozen=True)
class ProbedFile:
    """A file with probes in it, and what they stand for."""

    rewritten: Rewritten
    scopes: list[Scope]


class ProbeNumbers:
    """Gives out the numbers of probes. One place keeps its numbers in every tree that has it."""

    def __init__(self) -> None:
        self._given: dict[object, int] = {}
        self._next = 0

    def take(self, path: str, node: ast.AST, role: str, count: int = 1) -> int:
        """Return the first of so many numbers."""
        where = [getattr(node, name, None) for name in node._attributes]
        key = (path, *where, type(node), role, count)
        if key not in self._given:
            self._given[key] = self._next
            self._next += count
        return self._given[key]
