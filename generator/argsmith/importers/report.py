"""What `import` prints: what was left behind, the lint findings, and how to switch over."""

import ast
import shlex
from collections.abc import Sequence
from pathlib import Path

from argsmith.analysis.wording import counted, join
from argsmith.diagnostics import Diagnostic, printable
from argsmith.importers.description.notes import Notes, Origin
from argsmith.model.arguments import Argument
from argsmith.model.commands import Module
from argsmith.model.readers import ConverterReader
from argsmith.scripts import Cut, Entry, Script, TypedScript, syntax

_EXCERPT = 96  # characters


def report(
    script: Script,
    schema: Path,
    module: Module,
    notes: Notes,
    findings: Sequence[Diagnostic],
    stood_in: Sequence[str] = (),
) -> str:
    """Return the report on a schema that was written. `stood_in` are modules that were missing."""
    switching = _switching_over(script, schema, module, notes)
    return _report(schema, module, notes, findings, stood_in, switching)


def typed_report(
    typed: TypedScript,
    schema: Path,
    module: Module,
    notes: Notes,
    findings: Sequence[Diagnostic],
    options: Sequence[str] = (),
) -> str:
    """Return the report for a script that keeps its library. `options` are those for `verify`."""
    verify = ["argsmith", "verify", str(schema), typed.label, "--values", *options]
    next_step = [f"To compare it with {typed.library}:", f"  {shlex.join(verify)}"]
    return _report(schema, module, notes, findings, (), next_step)


def _report(
    schema: Path,
    module: Module,
    notes: Notes,
    findings: Sequence[Diagnostic],
    stood_in: Sequence[str],
    last: list[str],
) -> str:
    summary = [f"Wrote {schema}: {_counts(module, notes)}."]
    if notes.missing:
        summary.append(f"It lacks at least {counted(len(notes.missing), 'argument')}.")
    if stood_in:
        summary.append(f"Ran with stand-ins for {join(stood_in, 'and')}.")
    paragraphs = [_paragraph(summary)]
    if notes.left or not notes.changed:
        paragraphs.append(_paragraph(_left_behind(notes)))
    if notes.changed:
        paragraphs.append(_paragraph(["Carried over with a change:", *_places(notes.changed)]))
    if findings:
        paragraphs.append("\n".join(["Lint:", *(finding.as_text() for finding in findings)]))
    paragraphs.append(_paragraph(last))
    return "\n\n".join(paragraphs) + "\n"


def _paragraph(lines: list[str]) -> str:
    return "\n".join(map(printable, lines))


def _counts(module: Module, notes: Notes) -> str:
    arguments = [
        argument
        for argument in _arguments(module)
        if not argument.read_only and not argument.section
    ]
    statements = counted(len(notes.carried | notes.uncarried), "post-processing statement")
    counts = [
        counted(len(arguments), "argument"),
        counted(len(module.functions), "function"),
        f"{len(notes.carried)} of {statements}",
    ]
    return join(counts, "and")


def _arguments(module: Module) -> list[Argument]:
    arguments: list[Argument] = []
    for path in module.walk():
        arguments += path[-1].arguments
    return arguments


def _left_behind(notes: Notes) -> list[str]:
    if not notes.left:
        return ["Nothing was left behind."]
    texts = {origin: [each.text for each in reasons] for origin, reasons in notes.left.items()}
    return ["Left behind:", *_places(texts)]


def _places(texts: dict[Origin, list[str]]) -> list[str]:
    """Return two lines for each place: what is said of it, and the start of its source."""
    sources = {path: syntax.read_lines(path) for path in {origin.path for origin in texts}}
    lines = []
    for origin in sorted(texts):
        lines.append(f"  {_shown(origin.path)}:{origin.line}: {'; '.join(texts[origin])}")
        lines.append(f"    {sources[origin.path][origin.line - 1].strip()[:_EXCERPT]}")
    return lines


def _shown(path: Path) -> Path:
    """Return a path from the working folder, if it is below that."""
    full, here = path.resolve(), Path.cwd().resolve()
    return full.relative_to(here) if here in full.parents else path


def _switching_over(script: Script, schema: Path, module: Module, notes: Notes) -> list[str]:
    name = f"{script.path.stem}_cli" if script.path.stem.isidentifier() else "cli"
    subject = f"{script.path}:{script.entries[0].name}" if script.named else str(script.path)
    verify = ["argsmith", "verify", str(schema), subject]
    if script.root != script.path.parent:
        verify += ["--root", str(script.root)]
    vendor = ["argsmith", "vendor", str(schema), str(script.path.with_name(f"{name}.py"))]
    return [
        "To switch over:",
        f"  1. {shlex.join(verify)}",
        f"  2. {shlex.join(vendor)}",
        f"  3. In {script.path}:",
        *(f"     {edit}" for edit in _edits(script, name, module, notes)),
    ]


def _edits(script: Script, vendored: str, module: Module, notes: Notes) -> list[str]:
    """Return what to change in the script, once the module is vendored beside it."""
    defined = {node.name for node in script.tree.body if isinstance(node, syntax.Definition)}
    declared = [function.name for function in module.functions]
    declared += [enum.name for enum in module.enums]
    moved = [name for name in declared if name in defined]
    converters = _converter_names(module)
    imported = []
    for entry in script.entries:
        name = entry.export or _standard_export(entry)
        alias = _name_in_script(entry, defined)
        imported.append(name if alias == name else f"{name} as {alias}")
    imported += [name for name in moved if name not in converters]
    source = ".".join([*script.module.split(".")[:-1], vendored])
    edits = [f"add `from {source} import {', '.join(dict.fromkeys(imported))}`"]
    lines_left = {origin.line for origin in notes.left if origin.path == script.path}
    for entry in script.entries:
        edits += _edits_of_entry(entry, _name_in_script(entry, defined), lines_left)
    if moved:
        edits.append(f"remove {join([f'`{name}`' for name in moved], 'and')}, which the module has")
    if notes.left:
        edits.append("keep or rewrite what was left behind")
    return edits


def _name_in_script(entry: Entry, defined: set[str]) -> str:
    """Return what the script is to call the module's entry point, beside what it keeps."""
    if entry.export:
        return entry.export
    name = _standard_export(entry)
    return f"{name}_from_schema" if name in defined else name


def _edits_of_entry(entry: Entry, name: str, lines_left: set[int]) -> list[str]:
    if entry.cut:
        return _edits_of_program(entry.cut, name, lines_left)
    if entry.variable:
        return [f"replace the code that builds the parser by `{entry.variable} = {name}()`"]
    if entry.definition and entry.export is None:
        return [f"in `{entry.name}`, replace the code that builds the parser by `{name}()`"]
    if entry.definition:
        lines = _lines(entry.definition)
        return [f"remove `{entry.name}` (lines {lines}), and any helper that only it uses"]
    return []


def _edits_of_program(cut: Cut, name: str, lines_left: set[int]) -> list[str]:
    function = f"{name}().parse_known_args" if cut.keeps_unknown else name
    call = f"{function}({cut.words})"
    edits = [
        f"make the parse call on line {cut.call.lineno} `{call}`",
        "remove the code that builds the parser",
    ]
    if spans := [_lines(each) for each in cut.moved if each.lineno not in lines_left]:
        edits.append(f"remove the statements that became steps, at line {join(spans, 'and')}")
    return edits


def _standard_export(entry: Entry) -> str:
    """Return the standard entry point that a program calls."""
    return "parse_args" if entry.cut and not entry.cut.keeps_unknown else "build_parser"


def _converter_names(module: Module) -> set[str]:
    names: set[str] = set()
    for argument in _arguments(module):
        if isinstance(argument.value_reader, ConverterReader):
            names.update(argument.value_reader.converter.names)
    return names


def _lines(statement: ast.stmt) -> str:
    first, last = statement.lineno, statement.end_lineno
    return f"{first}-{last}" if last and last > first else str(first)
