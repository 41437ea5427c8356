"""What a script does with its parser and its command line, beyond declaring arguments."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from argsmith.scripts import syntax

_WHOLE_COMMAND_LINE = ("None", "sys.argv[1:]", "argv[1:]")
_PRINTING = ("print", "info", "warn", "warning", "debug")


@dataclass(frozen=True)
class SpecialWords:
    """What a script may act on before its parser asks for anything, as `--list-models`."""

    flags: frozenset[str] = frozenset()
    no_words: bool = False

    def may_act_on(self, flags: Sequence[str]) -> bool:
        """Return whether a command line with these flags may never get to the checks."""
        return not self.flags.isdisjoint(flags) if flags else self.no_words


@dataclass(frozen=True)
class ParserUse:
    """What the parse calls of some files show."""

    parses: bool
    has_own_words: bool  # what it parses may not be the command line as it was given
    special: SpecialWords
    keeps_unknown: bool  # it calls `parse_known_args`
    may_use_unknown: bool  # and may do something with the words that this leaves


def parser_use(trees: Sequence[ast.Module]) -> ParserUse:
    """Return how a script, with the module that it leaves the parsing to, uses its parser."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    calls = [node for node in nodes if isinstance(node, ast.Call) and syntax.is_parse_call(node)]
    lenient = [call for call in calls if "known" in syntax.last_name(call.func)]
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    passed_on = {node.arg for node in nodes if isinstance(node, ast.arg)}
    passed_on |= {name for call in lenient if (name := _name_of_rest(parents[call]))}
    argvs = [node for node in nodes if _is_argv(node)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    harmless = {*own, *syntax.PARSE_METHODS, *_PRINTING, "join", "len"}
    has_other_readers = len(calls) > 1 or any(_taker(a, parents) not in harmless for a in argvs)
    return ParserUse(
        parses=bool(calls),
        has_own_words=any(_is_changed(node, parents) for node in argvs)
        or not all(_reads_command_line(call, passed_on) for call in calls),
        special=_special_words(nodes),
        keeps_unknown=bool(lenient),
        may_use_unknown=bool(lenient)
        and (has_other_readers or _uses_rest(parents[lenient[0]], nodes, parents)),
    )


def _special_words(nodes: Sequence[ast.AST]) -> SpecialWords:
    """Return what the script looks for in `sys.argv` itself."""
    tests = [list(ast.walk(node)) for node in nodes if isinstance(node, ast.Compare)]
    parts = [part for test in tests if any(map(_is_argv, test)) for part in test]
    texts = [str(part.value) for part in parts if isinstance(part, ast.Constant)]
    counts = any(syntax.last_name(part) == "len" for part in parts)
    return SpecialWords(frozenset(text for text in texts if text.startswith("-")), counts)


def _reads_command_line(call: ast.Call, passed_on: set[str]) -> bool:
    given = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "args")]
    if not given:
        return True
    options = [given[0].body, given[0].orelse] if isinstance(given[0], ast.IfExp) else given
    return any(ast.unparse(each) in (*_WHOLE_COMMAND_LINE, *passed_on) for each in options)


def _is_argv(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr == "argv"


def _taker(argv: ast.AST, parents: dict[ast.AST, ast.AST]) -> str:
    """Return the name of the function that gets `sys.argv` or a slice of it; empty if none does."""
    around = parents[argv]
    around = parents[around] if isinstance(around, ast.Subscript) else around
    return syntax.last_name(around.func) if isinstance(around, ast.Call) else ""


def _is_changed(argv: ast.AST, parents: dict[ast.AST, ast.AST]) -> bool:
    parent = parents[argv]
    if isinstance(parent, ast.Attribute):
        return parent.attr in syntax.MUTATING_METHODS
    target = parent if isinstance(parent, ast.Subscript) else argv
    return not isinstance(getattr(target, "ctx", None), ast.Load)


def _name_of_rest(statement: ast.AST) -> str | None:
    """Return `rest` of `args, rest = ...`."""
    match statement:
        case ast.Assign(targets=[ast.Tuple(elts=[_, ast.Name(id=name)])]):
            return name
    return None


def _uses_rest(around: ast.AST, nodes: Sequence[ast.AST], parents: dict[ast.AST, ast.AST]) -> bool:
    """Return whether the second result of a parse call is kept for more than printing it."""
    if isinstance(around, ast.Subscript):
        return ast.unparse(around.slice) != "0"
    name = _name_of_rest(around)
    if name is None:
        return True
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    uses = [parents[node] for node in reads if node.id == name != "_"]
    printed = [use for use in uses if syntax.last_name(getattr(use, "func", use)) in _PRINTING]
    return len(printed) < len(uses)


@dataclass(frozen=True)
class LocalImport:
    """A name that a script takes from a file of the repository."""

    file: Path
    name: str | None  # None: the module itself, or all its names
    alias: str  # as the script knows it; empty for `*`


def local_imports(tree: ast.Module, folders: Sequence[Path]) -> Iterator[LocalImport]:
    """Yield what the script imports from these folders. The first is the script's own."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                if file := _module_file(alias.name, folders):
                    yield LocalImport(file, None, alias.asname or alias.name)
        elif isinstance(node, ast.ImportFrom):
            places = [folders[0].joinpath(*[".."] * (node.level - 1))] if node.level else folders
            for alias in node.names:
                known_as = "" if alias.name == "*" else alias.asname or alias.name
                if file := _module_file(f"{node.module or ''}.{alias.name}", places):
                    yield LocalImport(file, None, known_as)
                elif file := _module_file(node.module or "", places):
                    yield LocalImport(file, alias.name if known_as else None, known_as)


def _module_file(name: str, folders: Sequence[Path]) -> Path | None:
    stem = name.strip(".").replace(".", "/")
    files = [folder / end for folder in folders for end in (f"{stem}.py", f"./{stem}/__init__.py")]
    return next((file for file in files if file.is_file()), None)
