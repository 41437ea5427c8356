"""What translating one entry point keeps, which the functions of this folder pass along."""

import argparse
import ast
import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from argsmith.importers.description.notes import Notes, Reason
from argsmith.importers.description.steps import Statement
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Parse
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import ParserRecord
from argsmith.importers.from_argparse.steps.library import Library

Fixed = Mapping[str, Value]  # the parameters of a function that get the namespace or an object


class Carry(enum.Enum):
    """Which of the functions that could also be imported are carried into the schema."""

    NONE = enum.auto()  # a function as a default has to be the real one
    OWN = enum.auto()  # those of the script
    ALL = enum.auto()  # converters are followed into other modules


@dataclass(frozen=True)
class FirstParser:
    """A parser that takes its flags out of the command line, and the statements after it."""

    parser: argparse.ArgumentParser
    statements: list[Statement]


@dataclass(frozen=True)
class Lookahead:
    """A parse whose result decides which arguments are added next."""

    name: str  # of the module's function that repeats it
    parse: Parse
    parser: ParserRecord  # as it was at the time


@dataclass(eq=False)
class Translation:
    """The state of translating one entry point."""

    evaluation: Evaluation
    library: Library
    is_main: bool  # it becomes the schema's own command, which `build_parser` builds
    # An expression may name a function, whose body has expressions again. This is the way back up.
    declare_function: Callable[["Translation", sym.Function, Fixed], str]

    outermost: ast.AST | None = None  # the entry point's definition
    statements: list[Statement] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)  # the entry point's, which stay open
    first: FirstParser | None = None
    lookaheads: list[Lookahead] = field(default_factory=list)
    drawn: dict[sym.Drawn, str | None] = field(default_factory=dict)  # its function, if it has one
    early_flags: list[argparse.Action] = field(default_factory=list)  # only an earlier parser's
    lost_attributes: dict[str, int] = field(default_factory=dict)  # by the line left behind
    functions: dict[object, str | Reason] = field(default_factory=dict)  # a name, or why none

    @property
    def notes(self) -> Notes:
        """The notes of the evaluation, which also take those of the steps."""
        return self.evaluation.notes

    def is_outermost(self, frame: sym.Frame) -> bool:
        """Return whether a frame is that of the entry point itself."""
        return frame.function is not None and frame.function.node is self.outermost
