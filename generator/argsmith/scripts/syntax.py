"""Small questions about syntax trees."""

import ast
import functools
import tokenize
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from argsmith.diagnostics import refusal

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_NESTING = 200

# What scripts call their namespace.
NAMESPACES = frozenset({"args", "arguments", "FLAGS", "flags", "hparams", "opt", "options", "opts"})
PARSE_METHODS = frozenset(
    {"parse_args", "parse_known_args", "parse_intermixed_args", "parse_known_intermixed_args"}
)
DECLARING_METHODS = frozenset(
    {
        "add_argument",
        "add_argument_group",
        "add_mutually_exclusive_group",
        "add_subparsers",
        "add_parser",
        "set_defaults",
    }
)
_ADDING_METHODS = DECLARING_METHODS - {"set_defaults"}
# How the names end of what makes a parser, in argparse and in the packages that build on it.
PARSER_MAKERS = ("ArgumentParser", "ArgParser")
MUTATING_METHODS = frozenset(
    {"add", "append", "clear", "discard", "extend", "insert", "pop", "popitem", "remove"}
    | {"reverse", "setdefault", "sort", "update"}
)


def read_tree(path: Path) -> ast.Module:
    """Return the tree of a Python file, decoded as Python would."""
    try:
        with tokenize.open(path) as file, warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.read(), str(path))
    except SyntaxError as error:
        place = f"{path}:{error.lineno}" if error.lineno else path
        raise refusal(f"{place} is not valid Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise refusal(f"{path} cannot be read as Python: {error}") from None
    level: list[ast.AST] = [tree]
    for _ in range(_NESTING):
        level = list(chain.from_iterable(map(ast.iter_child_nodes, level)))
    if level:
        raise refusal(f"{path} is nested too deeply: the limit is {_NESTING} levels")
    return tree


def read_lines(path: Path) -> list[str]:
    """Return the lines of a Python file, decoded as Python would."""
    with tokenize.open(path) as file:
        return file.read().split("\n")


def own_nodes(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Yield every node in the order written, but not those inside a definition."""
    stack = list(statements)[::-1]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, Definition):
            stack.extend(list(ast.iter_child_nodes(node))[::-1])


def calls(statements: Iterable[ast.AST]) -> list[ast.Call]:
    """Return the calls in the order written, but not those inside a definition."""
    return [node for node in own_nodes(statements) if isinstance(node, ast.Call)]


def last_name(node: ast.AST) -> str:
    """Return `c` of `a.b.c` or of `c`; empty for anything else."""
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def base_name(node: ast.AST) -> str:
    """Return `a` of `a.b[0].c`; empty if it does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def is_parse_call(node: ast.AST) -> bool:
    """Return whether it parses the command line, and not words written out in the script."""
    match node:
        case ast.Call(func=ast.Attribute(attr=method)) if method in PARSE_METHODS:
            by_keyword = [keyword.value for keyword in node.keywords if keyword.arg == "args"]
            return not any(map(_is_written_out, [*node.args[:1], *by_keyword]))
    return False


def _is_written_out(words: ast.expr) -> bool:
    if isinstance(words, ast.List | ast.Tuple):
        return not names_read(words)
    return isinstance(words, ast.Constant) and words.value is not None


def passes_parser(call: ast.Call) -> bool:
    """Return whether a call has an argument that is named as a parser would be."""
    return any(last_name(argument).endswith("parser") for argument in call.args)


def is_declaration(node: ast.AST) -> bool:
    """Return whether it is a call that makes a parser or adds to one."""
    name = last_name(node.func) if isinstance(node, ast.Call) else ""
    return name in DECLARING_METHODS or name.endswith(PARSER_MAKERS)


def adds_arguments(node: ast.AST) -> bool:
    """Return whether it is a call that gives a parser more to read, and not only defaults."""
    return isinstance(node, ast.Call) and last_name(node.func) in _ADDING_METHODS


def is_printing_helper(function: ast.FunctionDef | ast.Lambda) -> bool:
    """Return whether it is a function such as `print_args(args)`."""
    words, names = getattr(function, "name", "").split("_"), list(parameters(function))
    prints = {"print", "log", "show", "display", "dump"} & set(words)
    return bool(prints) and len(names) == 1 and names[0] in NAMESPACES


def parameters(function: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr | None]:
    """Return each named parameter and its default."""
    spec = function.args
    positional = [*spec.posonlyargs, *spec.args]
    found: dict[str, ast.expr | None] = {parameter.arg: None for parameter in positional}
    for parameter, default in zip(reversed(positional), reversed(spec.defaults), strict=False):
        found[parameter.arg] = default
    for parameter, keyword_default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True):
        found[parameter.arg] = keyword_default
    return found


def targets_of(assignment: ast.Assign | ast.AnnAssign) -> list[ast.expr]:
    """Return what an assignment assigns to."""
    return assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]


def names_read(node: ast.AST) -> set[str]:
    """Return the names that it takes from the scope around it."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    found = names_read_by(ast.iter_child_nodes(node))
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        found.add(node.target.id)
    return found - inner_names(node)


def names_read_by(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names that any of the nodes takes from the scope around it."""
    found: set[str] = set()
    for node in nodes:
        found |= names_read(node)
    return found


def inner_names(node: ast.AST) -> set[str]:
    """Return the names that a comprehension or function keeps to itself."""
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        return names_bound(generator.target for generator in node.generators)
    if isinstance(node, ast.Lambda | ast.FunctionDef):
        own = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        return own | (names_bound(node.body) if isinstance(node, ast.FunctionDef) else set())
    return set()


def names_bound(statements: Iterable[ast.AST]) -> set[str]:
    """Return the names that these statements assign, import or define."""
    found: set[str] = set()
    for node in statements:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                found.add(name)
            case ast.alias(name=module, asname=alias):
                found.add(alias or module.partition(".")[0])
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                found.add(name)
            case ast.ClassDef(name=name):
                found.add(name)
            case ast.comprehension():
                pass
            case _:
                if isinstance(node, ast.ExceptHandler) and node.name:
                    found.add(node.name)
                found |= names_bound(ast.iter_child_nodes(node))
    return found


@functools.lru_cache(maxsize=4096)
def global_names(function: ast.AST) -> frozenset[str]:
    """Return the names that a function declares `global`."""
    names: set[str] = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Global):
            names.update(node.names)
    return frozenset(names)


def changed_parts(nodes: Iterable[ast.AST]) -> Iterator[ast.expr]:
    """Yield what these nodes change in place: `a.b` of `a.b = 1`, `a` of `a.append(1)`."""
    for node in nodes:
        match node:
            case ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
                if not isinstance(context, ast.Load):
                    yield node
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in MUTATING_METHODS:
                yield owner
            case ast.Call(func=ast.Name(id="setattr" | "delattr"), args=[owner, *_]):
                yield owner


def names_changed(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names whose values these nodes change in place."""
    return {base_name(part) for part in changed_parts(nodes)} - {""}


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Yield the lists of statements directly inside a statement."""
    for field in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, field, None), list) and block:
            yield block
    for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield part.body


def statements_inside(node: ast.AST) -> list[ast.stmt]:
    """Return the statements of all the blocks directly inside a statement."""
    found = []
    for block in blocks(node):
        found += block
    return found


def is_compound(node: ast.AST) -> bool:
    """Return whether a statement holds other statements."""
    return any(blocks(node))


def covers(node: ast.stmt | ast.expr, line: int) -> bool:
    """Return whether a node has some of its source on a line."""
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def spreads_arguments(call: ast.Call) -> bool:
    """Return whether a call has a `*` or `**` argument."""
    has_star = any(isinstance(node, ast.Starred) for node in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)


def is_main_guard(node: ast.AST) -> bool:
    """Return whether it is a test such as `if __name__ == "__main__"`."""
    return isinstance(node, ast.If) and "__name__" in names_read(node.test)
