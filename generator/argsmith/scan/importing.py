"""The schema of a script that has none, by reading the script alone."""

import ast
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.importers.description.notes import Notes
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.importers.writer import write_schema
from argsmith.model.commands import Module
from argsmith.scan.findings import Skip, Skipped
from argsmith.scan.parser_use import LocalImport, ParserUse, local_imports, parser_use
from argsmith.schema.loader import load
from argsmith.scripts import Script, resolve, syntax

# The flags that these functions of other packages add to a parser that they are given.
_ADDED_BY = {
    "deepspeed.add_config_arguments": (
        "--deepspeed",
        "--deepspeed_config",
        "--deepspeed_mpi",
        "--deepscale",
        "--deepscale_config",
    ),
}


@dataclass(frozen=True)
class Imported:
    """What reading a script gave."""

    module: Module
    use: ParserUse
    is_whole: bool  # it has every flag of the script, apart from these:
    further_flags: frozenset[str]


def import_script(path: Path, tree: ast.Module, folders: Sequence[Path]) -> Imported:
    """Import a script, whose own imports are in these folders. Raises `Skipped`."""
    try:
        script, is_plain_call = parsing_script(path, tree, folders)
        description = describe(script)
        written = write_schema(description)
        with tempfile.TemporaryDirectory() as folder:
            schema = Path(folder, "script.schema.json")
            schema.write_text(written.text, encoding="utf-8")
            module = load(schema)
    except BadInput:
        raise Skipped(Skip.NO_PARSER) from None
    use = parser_use(list({tree: None, script.tree: None}))
    if not use.parses:
        raise Skipped(Skip.NO_PARSER)
    if use.has_own_words:
        raise Skipped(Skip.OWN_WORDS)
    further = _further_flags(written.notes)
    arguments = description.entry_points[0].main.command.arguments
    odd = {flag for each in arguments if each.origin in written.notes.left for flag in each.flags}
    use = replace(use, special=replace(use.special, flags=use.special.flags | odd))
    return Imported(module, use, further is not None and is_plain_call, further or frozenset())


def _further_flags(notes: Notes) -> frozenset[str] | None:
    """Return the flags that the import has left out; None if it cannot name them all."""
    if notes.missing:
        return None
    flags: set[str] = set()
    for origin in notes.left.keys() - notes.uncarried:
        line = syntax.read_lines(origin.path)[origin.line - 1]
        adders = [name for name in _ADDED_BY if f"{name}(" in line]
        if not adders:
            return None
        flags.update(_ADDED_BY[adders[0]])
    return frozenset(flags)


def parsing_script(path: Path, tree: ast.Module, folders: Sequence[Path]) -> tuple[Script, bool]:
    """Return the script, or else the one module that it leaves the parsing to.

    The second result is false if the script passes something to that module.
    """
    if parser_use([tree]).parses:
        return resolve(f"{path}:__main__", folders[-1], tree), True
    found: dict[str, bool] = {}
    for imported in local_imports(tree, folders):
        found.update(_entries_called(imported, tree))
    if len(found) != 1:
        raise Skipped(Skip.NO_PARSER)
    target, is_plain_call = found.popitem()
    return resolve(target, _import_root(target, folders)), is_plain_call


def _import_root(target: str, folders: Sequence[Path]) -> Path:
    """Return the first of the folders that holds the module."""
    return next((each for each in folders if Path(target).is_relative_to(each)), folders[-1])


def _entries_called(imported: LocalImport, tree: ast.Module) -> Iterator[tuple[str, bool]]:
    """Yield each parsing entry point of an imported file that the script reaches.

    Each comes as `SCRIPT:ENTRY`, with whether the script passes it nothing.
    """
    if not re.search(rb"\.parse_(known_)?args\(", imported.file.read_bytes()):
        return
    try:
        module = resolve(str(imported.file))
    except BadInput:
        return
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    unguarded = [each for each in module.tree.body if not syntax.is_main_guard(each)]
    if any(map(syntax.is_parse_call, syntax.calls(unguarded))):
        yield f"{imported.file}:__main__", True
        return
    for name in _parsing_definitions(module):
        owner, _, method = name.partition(".")
        if imported.name not in (None, owner):
            continue
        spelled = imported.alias if imported.name else f"{imported.alias}.{owner}".lstrip(".")
        own = [call for call in calls if ast.unparse(call.func) == spelled]
        by_method = [call for call in calls if method and syntax.last_name(call.func) == method]
        if own and (by_method or method in ("", "__init__")):
            is_plain = not any(call.args or call.keywords for call in (*own, *by_method))
            yield f"{imported.file}:{name}", is_plain


def _parsing_definitions(module: Script) -> Iterator[str]:
    """Yield the functions and methods that call a parse method themselves."""
    for node in module.tree.body:
        is_class = isinstance(node, ast.ClassDef)
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            if not isinstance(function, ast.FunctionDef):
                continue
            if any(map(syntax.is_parse_call, syntax.calls(function.body))):
                yield f"{getattr(node, 'name', '')}.{function.name}" if is_class else function.name
