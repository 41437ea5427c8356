"""Print the description of a file through the templates, and black.

This is the one place that calls black, which has no public API: keep to `format_str` and `Mode`.
The tests run black over whole modules, and it must change nothing.
"""

import functools
import itertools
from dataclasses import dataclass

import jinja2

from argsmith import pysource
from argsmith.render.python import bundling, code, wrapping
from argsmith.render.python.imports import ImportSet
from argsmith.render.python.wrapping import width_at
from argsmith.render.stamp import runtime_stamp
from argsmith.render.templating import environment


@dataclass(frozen=True)
class _Run:
    """Neighbouring statements, which all need black or are all as it would leave them."""

    statements: code.Block
    is_formatted: bool


def print_module(module: code.ModuleFile, *, formatted: bool) -> str:
    """Return the text of a module. Unless it is `formatted`, black is not called."""
    return _templates(formatted).get_template("python/module.py.j2").render(module=module)


def print_runtime() -> str:
    """Return the text of the run time that modules can share."""
    imports = ImportSet()
    helpers = bundling.bundle(bundling.shared_names(), {}, imports)
    template = _templates(formatted=True).get_template("python/runtime.py.j2")
    return template.render(
        stamp=runtime_stamp(), imports=imports.sorted(), version=bundling.version(), helpers=helpers
    )


@functools.cache
def _templates(formatted: bool) -> jinja2.Environment:
    return environment(
        black=_black if formatted else _unchanged,
        black_header=_black_header if formatted else _unchanged,
        runs=_runs,
        quote=pysource.quote,
        call_lines=_call_lines,
        assignment_lines=_assignment_lines,
        comment_lines=lambda text, depth: wrapping.wrap_comment(text, width_at(depth)),
        docstring_lines=lambda texts, depth: wrapping.wrap_docstring(texts, width_at(depth)),
    )


def _unchanged(source: str, depth: int = 0) -> str:
    return source


@functools.lru_cache(maxsize=1000)  # the modules of a project have much in common
def _black(source: str, depth: int = 0) -> str:
    """Return unindented statements as black lays them out `depth` levels in."""
    import black  # slow, and no other output needs it

    mode = black.Mode({black.mode.TargetVersion.PY38}, line_length=width_at(depth))
    return black.format_str(source, mode=mode)


def _black_header(source: str, depth: int = 0) -> str:
    """Return the start of a definition as black lays it out, which it does only for a whole one."""
    body = f"{wrapping.INDENT}pass\n"
    return _black(source + body, depth).removesuffix(body)


def _call_lines(call: code.Call, depth: int) -> list[str]:
    pragma = f"  # {call.pragma}" if call.pragma else ""
    return wrapping.wrap_call(call.head, call.arguments, call.tail, pragma, width_at(depth))


def _assignment_lines(assignment: code.Assignment, depth: int) -> list[str]:
    line = f"{assignment.target} = {assignment.text}"
    if len(line) <= width_at(depth):
        return [line]
    rows = assignment.text.lines(width_at(depth + 1))
    return [f"{assignment.target} = (", *(wrapping.INDENT + row for row in rows), ")"]


def _runs(block: code.Block, depth: int) -> list[_Run]:
    groups = itertools.groupby(block, lambda statement: _is_formatted(statement, depth))
    return [_Run(tuple(statements), is_formatted) for is_formatted, statements in groups]


def _is_formatted(statement: code.Statement, depth: int) -> bool:
    """Return whether black would leave the statement as we print it."""
    match statement:
        case code.Line(plain=True):
            return _fits(statement.code, depth)
        case code.Call(plain=True):
            return all(_fits(line, depth) for line in _call_lines(statement, depth))
        case code.Table(rows):
            return all(_is_formatted(row, depth + 1) for row in rows)
        case code.If(branches, otherwise=(), plain=True):
            return all(_is_formatted_branch(branch, depth) for branch in branches)
    return False


def _is_formatted_branch(branch: code.Branch, depth: int) -> bool:
    if not _fits(f"elif {branch.test}:", depth):
        return False
    return all(_is_formatted(statement, depth + 1) for statement in branch.body)


def _fits(line: str, depth: int) -> bool:
    return line.isascii() and len(line) <= width_at(depth)  # other letters may be wider
