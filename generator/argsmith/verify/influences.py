"""Which inputs a statement depends on, and which words its constants suggest for them.

It goes by names alone. A wrong guess costs some lines of the search, and never a verdict.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from argsmith.analysis.samples import words_around, words_like
from argsmith.scripts import syntax
from argsmith.verify.goals import Scope, Site

_LONGEST_WORD = 40
_MOST_SOURCES = 40  # that are followed from one statement


@dataclass(frozen=True)
class Lead:
    """What is worth changing, the likeliest first."""

    inputs: tuple[str, ...]  # attributes of the namespace, and environment variables
    words: tuple[str, ...] = ()
    direct: tuple[str, ...] = ()  # the inputs that the statement, or the part asked about, names


@dataclass(frozen=True)
class _Source:
    """Expressions from which a name gets its value."""

    site: Site
    nodes: tuple[ast.AST, ...]


class Influences:
    """Follows values back through assignments, parameters and results."""

    def __init__(self) -> None:
        self._sources: dict[Hashable, list[_Source]] = defaultdict(list)
        self._read: set[Site] = set()

    def read(self, sites: Iterable[Site]) -> None:
        """Take in those of the statements that are new."""
        for site in sites:
            if site not in self._read:
                self._read.add(site)
                self._read_site(site)

    def lead(self, site: Site, inputs: Collection[str], focus: ast.AST | None = None) -> Lead:
        """Return what a statement depends on, starting from one part of it."""
        found: list[str] = []
        words: list[str] = []
        sources = [_Source(site, tuple(filter(None, [focus, *site.heads])))]
        for source in sources:  # which grow meanwhile
            scope = source.site.scope
            for node in _nodes(source.nodes):
                if (name := _text_of(node)) in inputs:
                    found.append(name)
                for key in _keys_read(node, scope):
                    sources += [each for each in self._sources.get(key, ()) if each not in sources]
            for node in source.nodes:
                words += [w for w in constant_words(node, scope.constants) if w not in inputs]
            guards = [_Source(guard, tuple(guard.heads)) for guard in source.site.guards]
            sources += [each for each in guards if each not in sources]
            del sources[_MOST_SOURCES:]
        own_nodes = _nodes([focus] if focus else site.heads)
        direct = [name for name in map(_text_of, own_nodes) if name in inputs]
        return Lead(*(tuple(dict.fromkeys(each)) for each in (found, words, direct)))

    def _read_site(self, site: Site) -> None:
        whole = _Source(site, tuple(site.heads))
        if isinstance(site.node, ast.Return):
            self._sources["result", site.scope.name].append(whole)
        for name in syntax.names_changed(_nodes(site.heads)) - syntax.NAMESPACES:
            self._sources[site.scope, name].append(whole)
        for node in _nodes(site.heads):
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    self._sources[site.scope, name].append(whole)
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    self._sources["attribute", name].append(whole)
                case ast.Call(func=callee, args=args, keywords=keywords):
                    passed = _Source(site, (*args, *keywords))
                    self._sources["parameters", syntax.last_name(callee)].append(passed)


def constant_words(tree: ast.AST, constants: Mapping[str, ast.expr]) -> Iterator[str]:
    """Yield words for the constants in a tree, and for the values right beside them."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) if name in constants:
                yield from constant_words(constants[name], {})
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                yield from words_around(-number)
            case ast.Constant(value=value):
                yield from words_for(value)


def words_for(value: object) -> list[str]:
    """Return words for a value that code has, and for some that a test tells apart from it."""
    if isinstance(value, list):
        return [word for item in value for word in words_for(item)[:1]]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return words_around(value)
    if not isinstance(value, str) or not _is_word(value):
        return []
    around = [] if value.isalnum() or not value else [f"a{value}", f"{value}a", f"1{value}"]
    return [*words_like(value), *around]


def _nodes(trees: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for tree in trees:
        yield from ast.walk(tree)


def _text_of(node: ast.AST) -> str:
    """Return what may name an input: `lr` of `args.lr`, or `RANK` of `os.environ["RANK"]`."""
    match node:
        case ast.Attribute(attr=name) | ast.Constant(value=str(name)):
            return name
    return ""


def _keys_read(node: ast.AST, scope: Scope) -> Iterator[Hashable]:
    match node:
        case ast.Attribute(attr=name, ctx=ast.Load()):
            yield "attribute", name
        case ast.Call(func=callee):
            yield "result", syntax.last_name(callee)
        case ast.Name(id=name) if name not in syntax.NAMESPACES:
            yield scope, name
            if isinstance(scope.node, ast.FunctionDef) and name in syntax.parameters(scope.node):
                yield "parameters", scope.name


def _is_word(text: str) -> bool:
    return len(text) <= _LONGEST_WORD and text.isprintable() and text.count(" ") < 2
