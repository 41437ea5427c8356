"""Where an entry point gets its parser, and where it parses."""

import ast
from dataclasses import dataclass

from argsmith.diagnostics import refusal
from argsmith.scripts import Cut, Entry, Script, syntax
from argsmith.scripts.call_graph import CallGraph
from argsmith.scripts.cuts import cut_at

Scope = ast.Module | ast.FunctionDef


@dataclass(frozen=True)
class Site:
    """The code of a script around one parser."""

    home: Scope  # it parses, or else builds
    parser: ast.expr  # what it calls the parser; or the call that gives one
    before: tuple[ast.stmt, ...]  # what runs until it parses or returns, the parser's birth too
    cut: Cut | None = None  # where it parses
    after: tuple[ast.stmt, ...] = ()  # the post-processing

    @property
    def parser_name(self) -> str:
        """The source of the variable that holds the parser, such as `self.parser`."""
        return ast.unparse(self.parser)

    @property
    def parameters(self) -> list[str]:
        """The parameters of the function that the code is in."""
        return list(syntax.parameters(self.home)) if isinstance(self.home, ast.FunctionDef) else []


def find_site(script: Script, entry: Entry) -> Site:
    """Return the site of an entry point that is no class. Raises `BadInput`."""
    if entry.variable:
        return Site(script.tree, ast.Name(entry.variable), tuple(script.tree.body))
    if entry.kind not in ("parse", "program"):
        assert isinstance(entry.definition, ast.FunctionDef)
        return _building_site(script, entry, entry.definition)
    cut = entry.cut or _cut_of_function(script, entry)
    home = _scope_of(cut.statement, script.tree)
    parser = _parser_of(cut.call)
    after = cut.moved
    if entry.kind == "parse":
        after = tuple(cut.block[cut.block.index(cut.statement) + 1 :])
    before = _statements_before(cut.statement, home.body)
    return Site(home, parser, _from_birth(parser, before, home, script.tree), cut, after)


def _building_site(script: Script, entry: Entry, function: ast.FunctionDef) -> Site:
    parser = _built_parser(entry, function)
    before = [each for each in function.body if not isinstance(each, ast.Return)]
    return Site(function, parser, _from_birth(parser, before, function, script.tree))


def _built_parser(entry: Entry, function: ast.FunctionDef) -> ast.expr:
    """Return the variable of the parser that a function makes, or adds to."""
    if entry.parser_parameter and entry.kind != "subcommand":
        return ast.Name(entry.parser_parameter)
    makers = ("add_parser",) if entry.kind == "subcommand" else syntax.PARSER_MAKERS
    found = []
    for statement in function.body:
        match statement:
            case ast.Assign([target], ast.Call(maker)) if syntax.last_name(maker).endswith(makers):
                found.append(target)
            case ast.Return(ast.Name() | ast.Attribute() as result):
                found.append(result)
    if not found:
        raise refusal(f"`{entry.name}` keeps its parser in no variable")
    return found[-1]


def _cut_of_function(script: Script, entry: Entry) -> Cut:
    """Return the last parse call of a function, or of the first one that it leaves parsing to."""
    graph = CallGraph(script.tree)
    name = next(filter(graph.parses, graph.reached_from(graph.defined_as(entry.name))))
    return cut_at(graph.namespace_calls(name)[-1], graph.definitions[name], script.tree)


def _parser_of(call: ast.Call) -> ast.expr:
    """Return `parser` of `parser.parse_args()`, or of `library.parse(parser)`."""
    if isinstance(call.func, ast.Attribute) and syntax.is_parse_call(call):
        return call.func.value
    for argument in call.args:
        if syntax.last_name(argument).endswith("parser"):
            return argument
    raise refusal(f"line {call.lineno} parses with a parser that is made elsewhere")


def _scope_of(statement: ast.stmt, tree: ast.Module) -> Scope:
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    around = [each for each in functions if statement in syntax.own_nodes(each.body)]
    return around[0] if around else tree


def _statements_before(last: ast.stmt, block: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statements that precede one, in its own block and in those around it."""
    for index, statement in enumerate(block):
        if statement is last:
            return block[:index]
        for inner in syntax.blocks(statement):
            if last in syntax.own_nodes(inner):
                return [*block[:index], *_statements_before(last, inner)]
    return []


def _from_birth(
    parser: ast.expr, before: list[ast.stmt], home: Scope, tree: ast.Module
) -> tuple[ast.stmt, ...]:
    """Put the code that makes the parser in front, if that is `__init__` or the top level."""
    if not isinstance(home, ast.FunctionDef) or isinstance(parser, ast.Call):
        return tuple(before)
    if isinstance(parser, ast.Name):
        is_local = parser.id in syntax.inner_names(home)
        return tuple(before) if is_local else (*_top_level(tree), *before)
    return (*_initialiser(home, tree), *before)


def _top_level(tree: ast.Module) -> list[ast.stmt]:
    statements = []
    for statement in tree.body:
        is_guard = isinstance(statement, ast.If) and syntax.is_main_guard(statement)
        statements += syntax.statements_inside(statement) if is_guard else [statement]
    return statements


def _initialiser(method: ast.FunctionDef, tree: ast.Module) -> list[ast.stmt]:
    """Return the statements of the `__init__` beside a method."""
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and method in node.body:
            for other in node.body:
                is_initialiser = isinstance(other, ast.FunctionDef) and other.name == "__init__"
                if is_initialiser and other is not method:
                    return syntax.statements_inside(other)
    return []
