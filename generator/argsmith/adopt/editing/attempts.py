"""The ways to divide a script between its schema and itself, the fullest first."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from argsmith.diagnostics import BadInput
from argsmith.scripts import Entry, Script, resolve, syntax
from argsmith.scripts.call_graph import CallGraph


@dataclass(frozen=True)
class Attempt:
    """The entry points that go into the schema, and whether their post-processing does."""

    script: Script
    moves_steps: bool


def attempts(script: Script) -> Iterator[Attempt]:
    """Yield each way that is worth trying."""
    builders = _public_builders(script)
    choices = [
        (*script.entries, *(each for each in builders if each not in script.entries)),
        script.entries,
        (*builders, *_filling_methods(script)),
        script.entries[:1],
    ]
    for entries in filter(None, dict.fromkeys(choices)):
        chosen = replace(script, entries=entries, passed_over=())
        yield Attempt(chosen, moves_steps=True)
        if any(entry.kind in ("parse", "program") for entry in entries):
            yield Attempt(chosen, moves_steps=False)


def entries_to_prove(whole: Script, chosen: Script) -> tuple[Entry, ...]:
    """Return the entry points that go into the schema, and all others that a user runs."""
    entries = {entry.name: entry for entry in (*chosen.entries, *whole.entries)}
    only_builds = not any(entry.kind in ("parse", "program") for entry in entries.values())
    if only_builds and (program := _named(whole, "__main__")):
        entries.setdefault(program.name, program)
    return tuple(entries.values())


def _public_builders(script: Script) -> list[Entry]:
    """Return the functions that give their callers a parser, as other programs may import them."""
    if any(map(syntax.is_parse_call, syntax.calls(_unguarded(script.tree)))):
        return []  # importing this script runs it
    graph = CallGraph(script.tree)
    functions = [each.name for each in script.tree.body if isinstance(each, ast.FunctionDef)]
    public = [name for name in functions if not name.startswith("_") and graph.declares(name)]
    entries = [_named(script, name) for name in public]
    return [entry for entry in entries if entry and _gives_parser(entry)]


def _filling_methods(script: Script) -> list[Entry]:
    """Return the methods that add to the parser which they are given."""
    graph = CallGraph(script.tree)
    methods = [name for name in graph.definitions if "." in name and graph.declares(name)]
    entries = [_named(script, name) for name in methods]
    return [each for each in entries if each and each.kind == "extend" and _gives_parser(each)]


def _gives_parser(entry: Entry) -> bool:
    """Return whether a function makes or fills a parser in the same way for any caller."""
    if entry.kind not in ("build", "extend") or not isinstance(entry.definition, ast.FunctionDef):
        return False
    others = syntax.parameters(entry.definition).keys() - {entry.parser_parameter, "self", "cls"}
    return entry.kind == "build" or not any(map(entry.requires, others))


def _unguarded(tree: ast.Module) -> list[ast.stmt]:
    return [statement for statement in tree.body if not syntax.is_main_guard(statement)]


def _named(script: Script, name: str) -> Entry | None:
    try:
        return resolve(f"{script.path}:{name}", script.root, script.tree).entries[0]
    except BadInput:
        return None
