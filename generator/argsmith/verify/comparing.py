"""What one run did, and in which ways two runs differ."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from argsmith.model.values import Json

_USAGE = re.compile(r"^usage: .*(?:\n .*)*", re.MULTILINE)
# What argparse itself says, up to where a converter's own words may begin.
_BLAME = re.compile(
    r"argument .+?(?=: )|ambiguous option: \S*"
    r"|(?:unrecognized arguments|the following arguments are required|one of the arguments).*"
)
# How argparse's own errors begin: about a word that was given, and about one that was not.
_REFUSED_WORD = ("argument ", "unrecognized")
_MISSING_WORD = ("the following arguments", "one of the arguments")


@dataclass(frozen=True)
class Observation:
    """The observer's answer to one case."""

    unfinished: str | None = None  # "timed out" or "crashed"
    parsed: bool = False  # whether it got as far as parsing
    stage: int = 0  # how many parsers it has run, as a script with a config pre-parser runs two
    exit: int = 0
    exception: Sequence[str] | None = None  # class and text
    traceback: Sequence[tuple[str, int]] = ()  # file and line, in the user's code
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
    had_empty_group: bool = False  # an exclusive one, which the observer took out
    parsers: Sequence[Json] = ()  # on request

    # While exploring.
    changed: Mapping[str, str] = field(default_factory=dict)  # what files and settings now hold
    sizes: Sequence[int] = ()  # how many arguments each parser has
    draws: int = 0  # see `execution/chance.py`
    hits: Sequence[int] = ()  # the probes from the first parse on
    early_hits: Sequence[int] = ()
    operands: Sequence[tuple[int, Json]] = ()  # a comparison's probe, and what it compared
    entered: Sequence[str] = ()  # the user's files that ran after the first parse, with no probes
    parse_stack: Sequence[tuple[str, int]] = ()  # at the first parse, from the outermost
    env_reads: Mapping[str, str] = field(default_factory=dict)
    file_reads: Mapping[str, str] = field(default_factory=dict)  # "test", "open" or "list"

    @property
    def accepted(self) -> bool:
        """Return whether the run gave a namespace."""
        return self.namespace is not None

    @property
    def error(self) -> str | None:
        """Return the message of a usage error, if it ended in one."""
        _, marker, message = self.stderr.partition(": error: ")
        message = message.partition("\nTry '")[0]  # which the modern style adds
        return message.strip() if marker and self.exit == 2 else None

    @property
    def word_was_refused(self) -> bool:
        """Return whether argparse could not read or place one of the words."""
        return (self.error or "").startswith(_REFUSED_WORD)

    @property
    def refused_by_argparse(self) -> bool:
        """Return whether the usage error is argparse's own, and not the script's."""
        return (self.error or "").startswith(_REFUSED_WORD + _MISSING_WORD)

    @property
    def blamed_flags(self) -> list[str]:
        """Return the flags that an error of the form "argument -l/--lr: ..." names."""
        subject, _, _ = (self.error or "").partition(":")
        return subject.removeprefix("argument ").split("/")

    @property
    def outcome(self) -> str:
        """Return how it ended, without prose."""
        if self.unfinished:
            return self.unfinished
        if self.exception is None:
            return "accepts it"
        kind = self.exception[0]
        return f"exits with {self.exit}" if kind == "SystemExit" else f"raises {kind}"

    @property
    def summary(self) -> str:
        """Return how it ended, with the message."""
        message = self.error
        if not message and self.exception:
            _, text = self.exception
            if text not in (str(self.exit), "None"):  # as for a plain `sys.exit`
                message = text
        return f"{self.outcome}: {message}" if message else self.outcome

    @property
    def texts(self) -> dict[str, str]:
        """Return the `repr` of each attribute, and what each changed file or setting holds."""
        return {**{name: text for name, _, text in self.namespace or ()}, **self.changed}


@dataclass(frozen=True)
class Mismatch:
    """One aspect of a run, and what each side gave for it."""

    aspect: str
    script: Json
    module: Json


def facts(seen: Observation, *, printing: bool = False, exact: bool = False) -> dict[str, Json]:
    """Return all that must be equal. With `printing`, the case calls a helper for its output."""
    usage = _USAGE.search(seen.stderr) if seen.error else None
    blamed = _BLAME.match(seen.error or "")
    found: dict[str, Json] = {
        "outcome": seen.outcome,
        "blame": blamed[0] if blamed else None,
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
    """Return every way in which they differ. `unsteady` attributes are compared by type alone."""
    expected = facts(script, printing=printing, exact=exact)
    actual = facts(module, printing=printing, exact=exact)
    if expected["outcome"] != actual["outcome"] or expected["blame"] != actual["blame"]:
        return [Mismatch("outcome", script.summary, module.summary)]
    found = _namespace_mismatches(script, module, unsteady)
    if found and printing:
        return found  # the output only repeats them
    names = [[name for name, _, _ in side.namespace or ()] for side in (script, module)]
    if not found and names[0] != names[1]:
        found.append(Mismatch("order of the attributes", *names))
    for aspect, value in expected.items():
        if aspect != "namespace" and value != actual.get(aspect):
            found.append(Mismatch(aspect, value, actual.get(aspect)))
    if expected["effects"] == actual["effects"]:
        found += _changed_mismatches(script, module, unsteady)
    return found


def value_mismatches(
    script: Observation, module: Observation, unsteady: Collection[str] = ()
) -> list[Mismatch]:
    """Return how the attributes differ, if the script has accepted the line."""
    if not script.accepted:
        return []
    if not module.accepted:
        return [Mismatch("outcome", script.summary, module.summary)]
    return _namespace_mismatches(script, module, unsteady)


def _namespace_mismatches(
    script: Observation, module: Observation, unsteady: Collection[str]
) -> list[Mismatch]:
    if script.namespace == module.namespace:
        return []
    expected, actual = _attributes(script, unsteady), _attributes(module, unsteady)
    return [
        Mismatch(f"args.{name}", expected.get(name, "not set"), actual.get(name, "not set"))
        for name in expected | actual
        if expected.get(name) != actual.get(name)
    ]


def _attributes(seen: Observation, unsteady: Collection[str]) -> dict[str, str]:
    return {
        name: f"{'...' if name in unsteady else text} ({type_name})"
        for name, type_name, text in seen.namespace or ()
    }


def _changed_mismatches(
    script: Observation, module: Observation, unsteady: Collection[str]
) -> Iterator[Mismatch]:
    for name in {**script.changed, **module.changed}:
        texts = [side.changed.get(name, "as before") for side in (script, module)]
        if texts[0] != texts[1] and name not in unsteady:
            yield Mismatch(name, *(text.split("\n") for text in texts))
