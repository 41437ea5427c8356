"""What one run did, and in which ways two runs differ."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from argsmith.model.values import Json

_ERROR = re.compile(r"^(?P<before>.*?)^[^\n]*?: error: (?P<message>.*)", re.DOTALL | re.MULTILINE)
_USAGE = re.compile(r"^usage: .*(?:\n .*)*", re.MULTILINE)
# What argparse itself says, up to where a converter's own words may begin.
_BLAME = re.compile(
    r"argument .+?(?=: )|ambiguous option: \S*"
    r"|(?:unrecognized arguments|the following arguments are required|one of the arguments).*"
)


@dataclass(frozen=True)
class Observation:
    """The observer's answer to one case."""

    unfinished: str | None = None  # "timed out" or "crashed"
    parsed: bool = False  # whether it got as far as parsing
    stage: int = 0  # how many parsers it has run, as a script with a config pre-parser runs two
    exit: int = 0
    exception: Sequence[str] | None = None  # class and text
    raised_at: str | None = None
    namespace: Sequence[Sequence[str]] | None = None  # name, type and repr, in order
    stdout: str = ""
    stderr: str = ""
    logs: Sequence[Sequence[str]] = ()  # level and text, of `logging` and `warnings`
    effects: Sequence[str] = ()  # the variables and files that it made or removed
    usage: str | None = None  # of --help
    help: Sequence[str] | None = None  # its headings and arguments
    missing: Sequence[str] = ()  # the modules that were stood in for
    skipped: Sequence[Sequence[Json]] = ()  # file, line and error of statements that tripped
    mended: Mapping[str, str] = field(default_factory=dict)  # see `Subject.one_choice`

    # On request.
    parsers: Sequence[Json] = ()
    arcs: Sequence[Sequence[Json]] = ()  # file, line and next line; 0 is outside the function
    env_reads: Mapping[str, str] = field(default_factory=dict)
    file_reads: Mapping[str, str] = field(default_factory=dict)  # "test", "open" or "list"

    @property
    def accepted(self) -> bool:
        return self.namespace is not None

    @property
    def error(self) -> str | None:
        """The message of a usage error."""
        found = _ERROR.match(self.stderr) if self.exit == 2 else None
        return found["message"].strip() if found else None

    @property
    def outcome(self) -> str:
        """How it ended, without prose."""
        if self.unfinished:
            return self.unfinished
        if self.exception is None:
            return "accepts it"
        kind = self.exception[0]
        return f"exits with {self.exit}" if kind == "SystemExit" else f"raises {kind}"

    @property
    def summary(self) -> str:
        """How it ended, with the message."""
        exited = self.exception is None or self.exception[1] in (str(self.exit), "None")
        message = self.error or ("" if exited or not self.exception else self.exception[1])
        return f"{self.outcome}: {message}" if message else self.outcome


@dataclass(frozen=True)
class Mismatch:
    aspect: str
    script: Json
    module: Json


def facts(seen: Observation, *, printing: bool = False, exact: bool = False) -> dict[str, Json]:
    """All that must be equal. `printing`: the case calls a helper whose output is its purpose."""
    usage = _USAGE.search(seen.stderr) if seen.error else None
    blamed = _BLAME.match(seen.error or "")
    found: dict[str, Json] = {
        "outcome": seen.outcome,
        "blame": blamed and blamed[0],
        "namespace": seen.namespace,
        "usage": " ".join((usage[0] if usage else seen.usage or "").split()),
        "help": seen.help,
        "log levels": [level for level, _ in seen.logs],
        "effects": list(seen.effects),
    }
    if printing or exact:
        found["output"] = seen.stdout.split("\n")
    elif seen.help is None:
        found["lines printed"] = len(seen.stdout.splitlines())
    if exact:
        found["message"] = seen.summary
        found["logs"] = [" ".join(log) for log in seen.logs]
        # A log line on standard error shows which logger it came through; its text is above.
        found["error output"] = None if seen.logs else seen.stderr.split("\n")
    return found


def mismatches(
    script: Observation,
    module: Observation,
    *,
    printing: bool = False,
    exact: bool = False,
    unsteady: Collection[str] = (),
) -> list[Mismatch]:
    """Every way in which they differ. The `unsteady` attributes are compared by type alone."""
    ours, theirs = (facts(seen, printing=printing, exact=exact) for seen in (script, module))
    if ours["outcome"] != theirs["outcome"] or ours["blame"] != theirs["blame"]:
        return [Mismatch("outcome", script.summary, module.summary)]
    found = _attributes(ours.pop("namespace") or (), theirs.pop("namespace") or (), unsteady)
    if found and printing:
        return found  # the output only repeats them
    return found + [
        Mismatch(aspect, value, theirs.get(aspect))
        for aspect, value in ours.items()
        if value != theirs.get(aspect)
    ]


def _attributes(
    script: Sequence[Sequence[str]], module: Sequence[Sequence[str]], unsteady: Collection[str]
) -> list[Mismatch]:
    ours, theirs = (
        {name: f"{'...' if name in unsteady else text} ({kind})" for name, kind, text in values}
        for values in (script, module)
    )
    found = [
        Mismatch(f"args.{name}", ours.get(name, "not set"), theirs.get(name, "not set"))
        for name in ours | theirs
        if ours.get(name) != theirs.get(name)
    ]
    if not found and list(ours) != list(theirs):
        return [Mismatch("order of the attributes", list(ours), list(theirs))]
    return found
