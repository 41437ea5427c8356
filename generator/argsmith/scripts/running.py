"""A script as a program that runs one entry point, and stops where its post-processing ends."""

import ast
import copy

from argsmith.scripts import syntax
from argsmith.scripts.finding import Entry, Script

# Two globals that whoever runs the program supplies.
STOP = "_argsmith_stop"  # called with the namespace, or with a parser that is yet to parse
PARAMETERS = "_argsmith_parameters"  # a dict of keyword arguments for the entry point

_START = """
import argparse as _argparse, sys as _sys
_parser = _argparse.ArgumentParser() if {extends} else None
_result = {call}
for _part in (*(_result if isinstance(_result, tuple) else [_result]), _parser):
    if isinstance(_part, _argparse.Namespace):
        {stop}(_part)
    if isinstance(_part, _argparse.ArgumentParser) and not {parses}:
        {stop}(_part)
{stop}(_argparse.Namespace(**_result) if isinstance(_result, dict) else _result)
"""


def program(script: Script, entry: Entry) -> ast.Module:
    """The tree to compile and execute, with the script's own line numbers.

    `__name__` must be `__main__` if the entry has no definition, and `script.module` otherwise.
    """
    tree = shortened(script, entry)
    if entry.variable:
        body = [statement for statement in tree.body if not syntax.is_main_guard(statement)]
        return ast.Module([*body, *ast.parse(f"{STOP}({entry.variable})").body], [])
    if entry.definition is None:
        return tree
    owner, _, method = entry.name.rpartition(".")
    decorators = {syntax.last_name(d) for d in entry.definition.decorator_list}
    if owner and not decorators & {"staticmethod", "classmethod"}:
        owner += "()"
    callee = f"{owner}.{method}" if owner else method
    extends = _is_required(entry, entry.parser_parameter)
    given = f"{entry.parser_parameter}=_parser, " if extends else ""
    if _is_required(entry, entry.words_parameter):
        given += f"{entry.words_parameter}=_sys.argv[1:], "
    call = f"{callee}({given}**{PARAMETERS})"
    start = _START.format(extends=extends, call=call, stop=STOP, parses=entry.kind == "parse")
    unused = _unused_settings(tree.body, entry)
    return ast.Module([*(s for s in tree.body if s not in unused), *ast.parse(start).body], [])


def shortened(script: Script, entry: Entry) -> ast.Module:
    """The script without the program's work. Only the nodes that change are copies."""
    body = script.tree.body
    if entry.definition is not None:
        # Top-level code that parses would run on import, before the entry point is called.
        for index, statement in enumerate(body):
            parses = any(map(syntax.is_parse_call, syntax.calls([statement])))
            if parses and not syntax.is_main_guard(statement):
                keep = syntax.Definition | ast.Import | ast.ImportFrom
                body = [*body[:index], *(s for s in body[index:] if isinstance(s, keep))]
                break
    if cut := entry.cut:
        result: ast.expr = cut.call
        if cut.namespace:
            result = ast.Name(cut.namespace, ast.Load())
        elif "known" in syntax.last_name(cut.call.func):
            result = ast.Subscript(cut.call, ast.Constant(0), ast.Load())
        stop = ast.Expr(ast.Call(ast.Name(STOP, ast.Load()), [result], []))
        ast.fix_missing_locations(ast.copy_location(stop, cut.statement))
        ending = [cut.statement, *cut.moved] if cut.namespace else []
        body = _replaced(body, cut.statement, [*ending, stop])
    return ast.Module(body, [])


def _unused_settings(body: list[ast.stmt], entry: Entry) -> set[ast.stmt]:
    """Top-level reads of the environment that are the program's business, not the parser's."""
    settings: set[ast.stmt] = {
        statement
        for statement in body
        if isinstance(statement, ast.Assign)
        and all(isinstance(target, ast.Name) for target in statement.targets)
        and {"environ", "getenv"} & set(map(syntax.last_name, ast.walk(statement)))
    }
    needed = {entry.name.partition(".")[0]}
    for statement in body:
        if isinstance(statement, ast.FunctionDef):
            heads = [statement.args, *statement.decorator_list]
            needed.update(*map(syntax.names_read, heads))
            needed |= {statement.name} if syntax.is_printing_helper(statement) else set()
        elif statement not in settings and not syntax.is_main_guard(statement):
            needed |= syntax.names_read(statement)
    waiting = [s for s in body if s in settings or isinstance(s, ast.FunctionDef)]
    while reached := [s for s in waiting if syntax.names_bound([s]) & needed]:
        needed.update(*map(syntax.names_read, reached))
        waiting = [statement for statement in waiting if statement not in reached]
    return settings & set(waiting)


def _is_required(entry: Entry, parameter: str | None) -> bool:
    function = entry.definition
    names = syntax.parameters(function) if isinstance(function, ast.FunctionDef) else {}
    return parameter in names and names[parameter] is None


def _replaced(block: list[ast.stmt], last: ast.stmt, ending: list[ast.stmt]) -> list[ast.stmt]:
    """The block with `ending` in place of `last` and all that follows it, at whatever depth."""
    if last in block:
        return [*block[: block.index(last)], *ending]
    result = list(block)
    for index, statement in enumerate(block):
        if statement.lineno <= last.lineno <= (statement.end_lineno or 0):
            result[index] = changed = copy.copy(statement)
            for field in ("body", "orelse", "finalbody"):
                if hasattr(statement, field):
                    setattr(changed, field, _replaced(getattr(statement, field), last, ending))
    return result
