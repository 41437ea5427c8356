"""What is done after parsing. The fields of a step stand in the order in which they run."""

from dataclasses import dataclass, field

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.notes import Origin


@dataclass(frozen=True, kw_only=True)
class Step:
    """What every kind of step has."""

    when: PythonCode | None = None
    comment: str = ""


@dataclass(frozen=True)
class Set(Step):
    """An assignment."""

    value: PythonCode
    target: PythonCode


@dataclass(frozen=True)
class Unset(Step):
    """The removal of attributes."""

    targets: tuple[PythonCode, ...]


@dataclass(frozen=True)
class SetDefaults(Step):
    """New defaults, from a mapping, for the arguments that were not given."""

    values: PythonCode


@dataclass(frozen=True)
class Require(Step):
    """A check. Without a condition it always fails; without an exception it is a usage error."""

    condition: PythonCode | None = None
    exception: PythonCode | None = None
    message: PythonCode | None = None


@dataclass(frozen=True)
class Print(Step):
    """A line on standard output."""

    text: PythonCode


@dataclass(frozen=True)
class Warn(Step):
    """A logged warning."""

    text: PythonCode


@dataclass(frozen=True)
class Call(Step):
    """A call that is made for its effect."""

    call: PythonCode


@dataclass(frozen=True)
class If(Step):
    """A choice between two lists of steps."""

    condition: PythonCode
    then: tuple[Step, ...]
    otherwise: tuple[Step, ...]


@dataclass(frozen=True)
class For(Step):
    """A loop."""

    items: PythonCode
    target: PythonCode
    body: tuple[Step, ...]


@dataclass(frozen=True)
class Try(Step):
    """Steps with one handler."""

    body: tuple[Step, ...]
    exception: PythonCode
    target: PythonCode | None  # the local that gets the exception
    handler: tuple[Step, ...]


@dataclass(frozen=True)
class Return(Step):
    """The end of a function, or of a command's steps."""

    value: PythonCode | None = None


@dataclass(frozen=True)
class Continue(Step):
    """The end of one round of a loop."""


@dataclass(frozen=True)
class Break(Step):
    """The end of a loop."""


@dataclass(frozen=True)
class Statement:
    """The steps that one statement of the script became. They are kept or dropped together."""

    origin: Origin = field(compare=False)
    steps: tuple[Step, ...]
