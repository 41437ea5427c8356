"""What `import` prints: what was left behind, the lint findings, and how to switch over."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from argsmith.analysis.wording import join
from argsmith.diagnostics import Diagnostic, printable
from argsmith.importers.notes import Notes
from argsmith.importers.values import Site
from argsmith.model.commands import Module
from argsmith.scripts import Cut, Entry, Script, syntax

_EXCERPT = 96  # characters


def report(
    script: Script,
    schema: Path,
    module: Module,
    notes: Notes,
    findings: Sequence[Diagnostic],
    stood_in: Sequence[str] = (),
) -> str:
    arguments = sum(not a.read_only for path in module.walk() for a in path[-1].arguments)
    counts = [_count(arguments, "argument"), _count(len(module.functions), "function")]
    statements = len(notes.carried | notes.uncarried)
    counts.append(f"{len(notes.carried)} of {_count(statements, 'post-processing statement')}")
    lines = [f"Wrote {schema}: {join(counts, 'and')}."]
    if stood_in:
        lines.append(f"Ran with stand-ins for {join(stood_in, 'and')}.")
    lines += [
        "",
        "Left behind:" if notes.left else "Nothing was left behind.",
        *_places(notes.left),
    ]
    if notes.changed:
        lines += ["", "Carried over with a change:", *_places(notes.changed)]
    text = "\n".join(map(printable, lines))
    if findings:
        text += "\n\nLint:\n" + "\n".join(finding.as_text() for finding in findings)
    return text + "\n\n" + "\n".join(map(printable, _switch(script, schema, module, notes))) + "\n"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _shown(path: Path) -> Path:
    """A path from the working folder, if it is below that."""
    full, here = path.resolve(), Path.cwd().resolve()
    return full.relative_to(here) if here in full.parents else path


def _places(notes: dict[Site, list[str]]) -> Iterator[str]:
    sources = {path: syntax.read_lines(path) for path in {site.path for site in notes}}
    for site, reasons in sorted(notes.items()):
        yield f"  {_shown(site.path)}:{site.line}: {'; '.join(reasons)}"
        yield f"    {sources[site.path][site.line - 1].strip()[:_EXCERPT]}"


def _switch(script: Script, schema: Path, module: Module, notes: Notes) -> Iterator[str]:
    name = f"{script.path.stem}_cli" if script.path.stem.isidentifier() else "cli"
    target = script.path.with_name(f"{name}.py")
    entry = f":{script.entries[0].name}" if script.named else ""
    root = ["--root", str(script.root)] if script.root != script.path.parent else []
    yield "To switch over:"
    yield "  1. " + _command("verify", schema, f"{script.path}{entry}", *root)
    yield "  2. " + _command("vendor", schema, target)
    yield f"  3. In {script.path}:"
    source = ".".join([*script.module.split(".")[:-1], name])
    defined = {getattr(node, "name", None) for node in script.tree.body}
    declared = [*(f.name for f in module.functions), *(enum.name for enum in module.enums)]
    shared = [name for name in declared if name in defined]
    used = [name for name in shared if name not in _converters(module)]
    exports = [entry.export or _usual(entry) for entry in script.entries]
    yield f"     add `from {source} import {', '.join(dict.fromkeys([*exports, *used]))}`"
    for each in script.entries:
        yield from (
            f"     {line}"
            for line in _edits(each, {s.line for s in notes.left if s.path == script.path})
        )
    if shared:
        yield f"     remove {join([f'`{name}`' for name in shared], 'and')}, which the module has"
    if notes.left:
        yield "     keep or rewrite what was left behind"


def _usual(entry: Entry) -> str:
    """The standard entry point that a program calls."""
    return "parse_args" if entry.cut and not _keeps_unknown(entry.cut) else "build_parser"


def _keeps_unknown(cut: Cut) -> bool:
    return "known" in syntax.last_name(cut.call.func)


def _converters(module: Module) -> set[str]:
    words = (a.value_reader for path in module.walk() for a in path[-1].arguments)
    return {name for word in words if word and word.converter for name in word.converter.names}


def _edits(entry: Entry, left: set[int]) -> Iterator[str]:
    if cut := entry.cut:
        line = cut.call.lineno
        call = "build_parser().parse_known_args()" if _keeps_unknown(cut) else "parse_args()"
        yield f"make the parse call on line {line} `{call}`"
        yield "remove the code that builds the parser"
        if spans := [_lines(s.lineno, s.end_lineno) for s in cut.moved if s.lineno not in left]:
            yield f"remove the statements that became steps, at line {join(spans, 'and')}"
    elif entry.variable:
        yield f"replace the code that builds the parser by `{entry.variable} = build_parser()`"
    elif node := entry.definition:
        lines = _lines(node.lineno, node.end_lineno)
        yield f"remove `{entry.name}` (lines {lines}), and any helper that only it uses"


def _lines(first: int, last: int | None) -> str:
    return f"{first}-{last}" if last and last > first else str(first)


def _command(*words: str | Path) -> str:
    return shlex.join(["argsmith", *map(str, words)])
