"""The description of a Python file, down to its statements. Expressions are source text.

A statement that is `plain` holds only code that we wrote as black would. If its lines fit, black
never sees it, which on a large parser saves most of the time.
"""

from dataclasses import dataclass
from typing import ClassVar

from argsmith.render.python.wrapping import Text

Expression = str | Text


@dataclass(frozen=True)
class Line:
    """A simple statement."""

    kind: ClassVar[str] = "line"
    code: str
    plain: bool = False


BLANK = Line("", plain=True)


@dataclass(frozen=True)
class Call:
    """A statement of the form `head(arguments)tail`, which is wrapped between its arguments."""

    kind: ClassVar[str] = "call"
    head: str
    arguments: tuple[Expression, ...]
    tail: str = ""
    plain: bool = False
    pragma: str = ""  # a comment for its first line, such as `noqa: LOG015`


@dataclass(frozen=True)
class Assignment:
    """The assignment of a string, which is wrapped if it is long."""

    kind: ClassVar[str] = "assignment"
    target: str
    text: Text


@dataclass(frozen=True)
class Table:
    """A statement that returns a list, with a row for each item."""

    kind: ClassVar[str] = "table"
    rows: tuple[Call, ...]


@dataclass(frozen=True)
class Comment:
    """Prose, which is wrapped to fit."""

    kind: ClassVar[str] = "comment"
    text: str


@dataclass(frozen=True)
class Branch:
    """An `if` or an `elif`."""

    test: str
    body: "Block"


@dataclass(frozen=True)
class If:
    """An `if` statement."""

    kind: ClassVar[str] = "if"
    branches: tuple[Branch, ...]
    otherwise: "Block" = ()
    plain: bool = False


@dataclass(frozen=True)
class For:
    """A `for` statement."""

    kind: ClassVar[str] = "for"
    target: str
    iterable: str
    body: "Block"


@dataclass(frozen=True)
class Try:
    """A `try` statement with one handler."""

    kind: ClassVar[str] = "try"
    body: "Block"
    caught: str  # what follows `except`
    handler: "Block"
    otherwise: "Block" = ()


@dataclass(frozen=True)
class Function:
    """A function or a method."""

    kind: ClassVar[str] = "function"
    name: str
    parameters: tuple[str, ...]
    returns: str
    body: "Block"
    doc: str | None = None


@dataclass(frozen=True)
class Class:
    """A class."""

    kind: ClassVar[str] = "class"
    name: str
    base: str | None
    body: "Block"
    doc: str | None = None


Statement = Line | Call | Assignment | Table | Comment | If | For | Try | Function | Class
Block = tuple[Statement, ...]


def when(test: str, *body: Statement) -> If:
    """Return an `if` statement with one branch."""
    return If((Branch(test, body),))


@dataclass(frozen=True)
class Helper:
    """The source of one definition of the run time."""

    source: str
    is_formatted: bool  # false if a name in it had to change


@dataclass(frozen=True)
class Imports:
    """The import statements at the top of a file, each list in order."""

    modules: tuple[str, ...]
    types: tuple[str, ...]  # for type checkers alone
    host_types: tuple[str, ...]  # the same, from outside the standard library


@dataclass(frozen=True)
class ArgsTypes:
    """What type checkers see of the namespaces, and what stands for that at run time."""

    declarations: tuple[Class | Line, ...]  # a Line names a union
    bindings: tuple[Line, ...]


@dataclass(frozen=True)
class ModuleFile:
    """A whole generated module."""

    stamp: str
    unchecked: tuple[str, ...]  # the error codes of mypy that are off
    doc: tuple[str, ...]  # paragraphs
    imports: Imports
    public: tuple[str, ...]
    definitions: Block
    args_types: ArgsTypes
    helpers: tuple[Helper, ...]
    runtime_import: Call | None  # the statement that imports a shared run time
    subclasses: tuple[Class, ...]  # of a helper, so they must follow it
