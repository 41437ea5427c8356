"""What a scan gives: findings, and reasons for passing something over."""

import enum
from dataclasses import dataclass, field

from argsmith.diagnostics import Diagnostic
from argsmith.model.source import Location

# After these, the script runs as it was meant to.
_WARNINGS = ("renamed", "deprecated")


@dataclass(frozen=True)
class Edit:
    """A replacement within one line of a file."""

    location: Location
    old: str
    new: str


@dataclass(frozen=True)
class Finding:
    """Something that is wrong with a command line or a config file."""

    rule: str
    message: str
    location: Location
    help: str | None = None
    fix: Edit | None = field(default=None, compare=False)
    names: frozenset[str] = field(default=frozenset(), compare=False)  # the flags or keys at fault
    quotes_source: bool = field(default=True, compare=False)
    command: Location | None = field(default=None, compare=False)  # if the word is not within it

    @property
    def is_error(self) -> bool:
        """Return whether the script refuses the line, or loses something that it was given."""
        return self.rule not in _WARNINGS

    def as_diagnostic(self) -> Diagnostic:
        """Return it in the form in which every command prints what it finds."""
        used = f", in the command at {self.command}" if self.command else ""
        return Diagnostic(
            self.message + used,
            self.location,
            self.help,
            severity="error" if self.is_error else "warning",
            rule=self.rule,
            quotes_source=self.quotes_source,
        )


class Skip(enum.Enum):
    """Why a command line was not checked. The value follows a count in the summary."""

    IGNORED = "marked `argsmith: ignore`"
    NO_SCRIPT = "the script is not found in the repository"
    UNSURE_SCRIPT = "the line may be for another program"
    NO_PARSER = "the script has no argparse parser that can be read"
    NO_CONFIG = "its schema takes no config file"
    OWN_WORDS = "the script changes its command line before it parses"
    UNKNOWN_COMMAND = "the subcommand is not known"
    SENTENCE = "the line is part of a sentence"
    BROKEN_SHELL = "the line is not valid shell"
    NEEDS_RUNNING = "only running the parser would tell"


class Skipped(Exception):
    """Raised where it turns out that a command line cannot be checked."""

    def __init__(self, reason: Skip) -> None:
        super().__init__(reason)
        self.reason = reason
