"""Places in a script, and what the report has to say about them."""

import enum
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, order=True)
class Origin:
    """The lines of a source file that something was made from."""

    path: Path
    line: int
    last_line: int = field(default=0, compare=False)


class Cause(enum.Enum):
    """The kind of reason for which something is left behind."""

    UNSUPPORTED = enum.auto()  # a schema cannot say it
    NEEDS_RUNNING = enum.auto()  # the source alone does not settle it
    UNREAD_CODE = enum.auto()  # it is up to code that the importer cannot read
    DEPENDENT = enum.auto()  # it needs something else that was left behind


@dataclass(frozen=True)
class Reason:
    """Why something is left behind. The text is for people, and code looks only at the cause."""

    text: str
    cause: Cause = Cause.UNSUPPORTED

    def within(self, context: str) -> "Reason":
        """Return the same reason, said of a part of something larger."""
        return Reason(f"{context}: {self.text}", self.cause)


def only_running_shows(what: str) -> Reason:
    """Return the reason for something that the source alone does not settle."""
    return Reason(f"only running shows {what}", Cause.NEEDS_RUNNING)


def needs_attribute(name: str, line: int) -> Reason:
    """Return the reason for code that reads an attribute whose assignment was left behind."""
    text = f"it needs `{name}` as line {line} sets it, which was left behind"
    return Reason(text, Cause.DEPENDENT)


def needs_local(name: str, line: int) -> Reason:
    """Return the reason for code that reads a local whose assignment was left behind."""
    return Reason(f"it needs `{name}` from line {line}, which was left behind", Cause.DEPENDENT)


@dataclass
class Notes:
    """What became of the places in a script."""

    left: dict[Origin, list[Reason]] = field(default_factory=dict)  # not in the schema
    changed: dict[Origin, list[str]] = field(default_factory=dict)  # in it, but not exactly
    carried: set[Origin] = field(default_factory=set)  # post-processing that became steps
    uncarried: set[Origin] = field(default_factory=set)  # post-processing that did not
    missing: set[Origin] = field(default_factory=set)  # each declares an argument that is left out

    def leave(self, origin: Origin, reason: Reason) -> None:
        """Note that something at this place is not in the schema."""
        reasons = self.left.setdefault(origin, [])
        if reason not in reasons:
            reasons.append(reason)

    def leave_statement(self, origin: Origin, reason: Reason) -> None:
        """Note that a statement of the post-processing is not in the schema."""
        self.leave(origin, reason)
        self.uncarried.add(origin)

    def change(self, origin: Origin, remark: str) -> None:
        """Note that the schema has something in another form than the script."""
        remarks = self.changed.setdefault(origin, [])
        if remark not in remarks:
            remarks.append(remark)

    def absorb(self, other: "Notes") -> None:
        """Add all of the other notes to these."""
        for origin, reasons in other.left.items():
            for reason in reasons:
                self.leave(origin, reason)
        for origin, remarks in other.changed.items():
            for remark in remarks:
                self.change(origin, remark)
        self.carried |= other.carried
        self.uncarried |= other.uncarried
        self.missing |= other.missing

    def copy(self) -> "Notes":
        """Return notes that can be added to without changing these."""
        notes = Notes()
        notes.absorb(self)
        return notes
