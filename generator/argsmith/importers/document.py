"""The whole schema of a script."""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from argsmith.diagnostics import refusal
from argsmith.importers import stages
from argsmith.importers.commands import CommandWriter, spelling_of, unique, without_empty
from argsmith.importers.notes import Notes
from argsmith.importers.reading import Reading, read
from argsmith.importers.snapshot import Parser, snapshot
from argsmith.importers.steps.code import Sourced, codes
from argsmith.importers.steps.library import Library
from argsmith.importers.values import Pinned, Site
from argsmith.model.values import DIALECT
from argsmith.schema.metaschema import FORMAT_VERSION
from argsmith.scripts import Entry, Script

_FIRST = "first"  # the entry of `x-parsers` that parses before the command
_KINDS = {"parse": "parse", "build": "build", "extend": "build", "class": "class"}
# What an entry of `x-parsers` must say so as not to inherit it.
_USUAL = {
    "formatter": "default",
    "add_help": True,
    "allow_abbrev": True,
    "spelling": "dash",
    "unknown": "error",
}


@dataclass
class Document:
    data: Sourced
    notes: Notes


def compose(
    script: Script, refused: dict[Site, str], complete: Callable[[Reading], None] | None
) -> Document:
    """`complete` adds what running the script showed."""
    library = Library(filter(None, (entry.export for entry in script.entries)), refused)
    notes, commands, helpers = Notes(), [], []
    for entry in script.entries:
        reading, command = _command(script, entry, library, complete)
        if entry is script.entries[0] and entry.kind != "program":
            helpers = reading.printing_helpers()
        commands.append(command)
        notes.absorb(reading.machine.notes)
    for entry in script.passed_over:
        if entry.definition and not any(_entered(entry, command) for command in commands):
            reason = f"no entry point calls `{entry.name}`; import it as SCRIPT:{entry.name}"
            notes.leave(Site(script.path, entry.definition.lineno), reason)
    main, *others = commands
    parsers: dict[str, Sourced] = {}
    if first := main["x-parser"].pop("first", None):
        _stop_inheriting(main, first, notes)
        parsers[_FIRST] = Sourced(first.site, without_empty(first))
    for entry, command in zip(script.entries[1:], others, strict=True):
        _stop_inheriting(main, command, notes)
        parsers[unique(_short_name(entry), parsers)] = Sourced(command.site, without_empty(command))
    main["x-parser"] = {"style": "stock"} | main["x-parser"] | ({"first": _FIRST} if first else {})
    data = {"$schema": DIALECT, "x-argsmith": FORMAT_VERSION, **main, "x-parsers": parsers}
    data |= library.sections(library.reached(data, helpers))
    return Document(Sourced(main.site, without_empty(data)), notes)


def _command(
    script: Script, entry: Entry, library: Library, complete: Callable[[Reading], None] | None
) -> tuple[Reading, Sourced]:
    pinned: set[str] = set()
    while True:
        try:
            reading = read(script, entry, library, pinned)
            if complete:
                complete(reading)
            return reading, _write(reading)
        except Pinned as more:
            pinned |= more.names


def _write(reading: Reading) -> Sourced:
    machine, entry, parser = reading.machine, reading.entry, reading.parser
    if parser is None:
        reasons = [f"line {s.line}: {r[0]}" for s, r in sorted(machine.notes.left.items())]
        message = f"reading `{entry.name}` in {reading.site.path} finds no parser"
        raise refusal("; ".join([message, *reasons[:1]]), help="try --run, or set --root")
    carrier = machine.carrier
    command = _with_steps(reading, parser, carrier.steps, lenient=carrier.ignores_unknown)
    if carrier.first:
        command["x-parser"]["first"] = _first(reading, command)  # `compose` moves it
    # The standard `parse_args` takes its parameters by keyword alone.
    is_standard = entry.export == "parse_args" and entry.kind == "parse" and not reading.parameters
    if entry.export and not (is_standard and machine.carrier.is_main):
        command["x-exports"] = {entry.export: _KINDS[entry.kind]}
    return command


def _with_steps(reading: Reading, parser: Parser, steps: list[Sourced], lenient: bool) -> Sourced:
    spelling = spelling_of(parser)
    command = CommandWriter(reading.machine, parser, spelling).command()
    command["x-parser"] |= {"spelling": spelling} if spelling != "dash" else {}
    command["x-parser"] |= {"unknown": "ignore"} if lenient else {}
    command["x-steps"] = steps
    _declare_attributes(command, reading.machine.library)
    command["x-parameters"] = {n: Sourced(reading.site, p) for n, p in reading.parameters.items()}
    return command


def _first(reading: Reading, second: Sourced) -> Sourced:
    """The parser that runs before the command. Locals cross between them as attributes."""
    carrier = reading.machine.carrier
    parser = snapshot(carrier.first, reading.site)
    first = _with_steps(reading, parser, carrier.first_steps, lenient=True)
    handed = {}
    for name in stages.handed_over(first["x-steps"], second["x-steps"]):
        handed[name] = unique(name, {*_dests(second), *second["properties"]})
        second["properties"][handed[name]] = Sourced(first.site, {"readOnly": True})
    stored = [a.dest for a in parser.arguments if a.values["default"] != argparse.SUPPRESS]
    dests = list(dict.fromkeys([*stored, *parser.defaults]))
    holder = reading.machine.library.local(unique("defaults", reading.machine.library.variables))
    first["x-steps"] = stages.first_steps(first["x-steps"], first.site, dests, holder, handed)
    second["x-steps"] = stages.second_steps(second["x-steps"], first.site, handed)
    return first


def _declare_attributes(command: Sourced, library: Library) -> None:
    """Add a read-only property for each attribute that only the steps give."""
    steps = command["x-steps"]
    functions = [library.declared[name][1] for name in library.reached(steps)]
    found = list(codes([steps, functions]))
    names = [name for code in found for name in sorted(code.writes)]
    # Code outside the schema that gets the namespace may add attributes of its own.
    if any(re.search(r"\bargs\b(?!\.)", code) for code in found):
        names += [name for code in found for name in sorted(code.reads)]
    known = set(_dests(command))
    for name in dict.fromkeys(name for name in names if name not in known):
        key = unique(name, command["properties"])
        keywords = {"readOnly": True} | ({"x-dest": name} if key != name else {})
        command["properties"][key] = Sourced(command.site, keywords)


def _dests(command: dict[str, Any]) -> Iterator[str]:
    yield command.get("x-parser", {}).get("commands", {}).get("dest") or ""
    for name, member in command["properties"].items():
        yield from _dests(member) if "x-command" in member else [member.get("x-dest", name)]


def _entered(entry: Entry, command: Sourced) -> bool:
    """Whether one of a command's arguments is declared in this function, however it was called."""
    node = entry.definition
    lines = range(node.lineno, (node.end_lineno or 0) + 1) if node else ()
    return any(member.site.line in lines for member in command["properties"].values())


def _stop_inheriting(main: Sourced, command: Sourced, notes: Notes) -> None:
    own = command["x-parser"]
    for key, value in main["x-parser"].items():
        if own.get(key) == value and key != "commands":
            del own[key]
        elif key not in own and key in _USUAL:
            own[key] = _USUAL[key]
        elif key not in own and key != "commands":
            notes.leave(command.site, f"this parser inherits the first one's `{key}`")


def _short_name(entry: Entry) -> str:
    """`cnn` for `get_cnn_args`."""
    words = (entry.export or entry.name.rpartition(".")[2]).split("_")
    noise = ("", "get", "parse", "build", "make", "create", "add", "args", "arguments", "parser")
    return "_".join(word for word in words if word not in noise) or "other"
