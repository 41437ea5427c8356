"""Which of the statements that build a parser can go."""

import ast
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from argsmith.adopt.editing.leftovers import Leftovers
from argsmith.scripts import syntax


@dataclass(frozen=True)
class Building:
    """The statements that build one parser."""

    going: tuple[ast.stmt, ...]  # the schema has these, and they follow each other
    staying: tuple[ast.stmt, ...]
    starts_with_birth: bool  # the first of those that go makes the parser

    @property
    def leaves_helpers_to_script(self) -> bool:
        """Whether each call that has other code add to the parser is among those that stay."""
        if self.starts_with_birth or not self.staying:
            return False
        calls = [each.value for each in syntax.own_nodes(self.going) if isinstance(each, ast.Expr)]
        return all(map(syntax.is_declaration, calls))


class ParserCode:
    """The statements that touch a parser, one of its groups or one of its subparsers."""

    def __init__(self, parser: str, statements: Iterable[ast.stmt]) -> None:
        self.parser = parser
        self.variables = {parser}  # also the helpers that add to it without being given it
        self.statements: list[ast.stmt] = []
        for statement in statements:
            if isinstance(statement, syntax.Definition):
                self._take_helper(statement)
            elif self._makes_parser(statement):  # an earlier parser of this name is another one
                self.variables = {parser, *syntax.names_bound([statement])}
                self.statements = [statement]
            elif _is_assignment(statement) and not self._is_mentioned(_value(statement)):
                self.variables -= syntax.names_bound([statement])
            elif self._is_mentioned(statement) and not self._only_hands_on(statement):
                self._take(statement)

    def divide(self, leftovers: Leftovers, unavailable: set[str]) -> Building:
        """Return the longest run of statements that can go, so that the flags keep their order.

        `unavailable` are the names that a caller decides, and that the schema does not take.
        """
        can_go = {each: self._can_go(each, leftovers, unavailable) for each in self.statements}
        grouped = itertools.groupby(self.statements, can_go.get)
        runs = [self._trimmed(list(run)) for goes, run in grouped if goes]
        going = max(runs, key=_count_calls, default=())
        staying = tuple(each for each in self.statements if each not in going)
        is_first = bool(going) and going[0] is self.statements[0]
        return Building(going, staying, is_first and self._makes_parser(going[0]))

    def _trimmed(self, run: list[ast.stmt]) -> tuple[ast.stmt, ...]:
        """Return a run without each group or subparser that the code around it also adds to."""
        while run and self._parts_needed(run):
            del run[0]
        while run:
            later = self.statements[self.statements.index(run[-1]) + 1 :]
            if self._parts_needed(later).isdisjoint(syntax.names_bound(run)):
                break
            run.pop()
        return tuple(run)

    def _parts_needed(self, statements: Iterable[ast.stmt]) -> set[str]:
        """Return the groups and subparsers that the statements use, and do not make first."""
        made: set[str] = set()
        needed: set[str] = set()
        for statement in statements:
            inner = syntax.names_bound([statement]) if syntax.is_compound(statement) else set()
            needed |= syntax.names_read(statement) - made - inner
            made |= syntax.names_bound([statement])
        return needed & syntax.names_bound(self.statements) - {self.parser}

    def _take(self, statement: ast.stmt) -> None:
        self.statements.append(statement)
        for node in syntax.own_nodes([statement]):
            if _is_assignment(node) and self._is_mentioned(node) and not parses(node):
                self.variables |= syntax.names_bound([node])

    def _take_helper(self, definition: syntax.Definition) -> None:
        if self.variables & syntax.inner_names(definition) or any(map(parses, definition.body)):
            return
        for call in filter(syntax.is_declaration, syntax.calls(definition.body)):
            if self._is_mentioned(call.func):
                self.variables.add(definition.name)

    def _is_mentioned(self, node: ast.AST) -> bool:
        return any(map(self._is_variable, syntax.own_nodes([node])))

    def _is_variable(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return node.id in self.variables
        is_candidate = isinstance(node, ast.Attribute) and self.parser.endswith(f".{node.attr}")
        return is_candidate and ast.unparse(node) == self.parser

    def _only_hands_on(self, statement: ast.stmt) -> bool:
        """Return whether it is a statement such as `self.parser = parser`."""
        match statement:
            case ast.Assign([ast.Attribute()], value):
                return ast.unparse(value) == self.parser
        return False

    def _makes_parser(self, statement: ast.stmt) -> bool:
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
            return False
        targets = [ast.unparse(each) for each in syntax.targets_of(statement)]
        return self.parser in targets and not self._is_mentioned(statement.value)

    def _can_go(self, statement: ast.stmt, leftovers: Leftovers, unavailable: set[str]) -> bool:
        if leftovers.are_run_by(statement) or not self._only_builds(statement):
            return False
        return unavailable.isdisjoint(self._other_names(statement))

    def _only_builds(self, statement: ast.stmt) -> bool:
        """Return whether a statement does nothing but set names and add to the parser."""
        if isinstance(statement, ast.If | ast.For):
            return all(map(self._only_builds, syntax.statements_inside(statement)))
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = syntax.targets_of(statement)
            return all(self._is_mentioned(each) or not _is_member(each) for each in targets)
        if isinstance(statement, ast.Expr):
            return self._is_mentioned(statement)
        return isinstance(statement, ast.Pass | ast.Continue)

    def _other_names(self, node: ast.AST) -> set[str]:
        """Return the names that code reads, apart from reaching the parser through them."""
        if self._is_variable(node):
            return set()
        if not self._is_mentioned(node):
            return syntax.names_read(node)
        return set().union(*map(self._other_names, ast.iter_child_nodes(node)))


def parses(node: ast.AST) -> bool:
    """Return whether a statement parses the command line."""
    return any(map(syntax.is_parse_call, syntax.calls([node])))


def names_that_follow(names: set[str], statements: Sequence[ast.stmt]) -> set[str]:
    """Return these names, and those that the statements work out from them."""
    found = set(names)
    for statement in statements:
        builds = any(map(syntax.is_declaration, syntax.calls([statement])))
        if not builds and found & syntax.names_read(statement):
            found |= syntax.names_bound([statement])
    return found


def _is_assignment(node: ast.AST) -> bool:
    """Return whether it gives names a value."""
    if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
        return False
    return not any(map(_is_member, syntax.targets_of(node)))


def _value(assignment: ast.stmt) -> ast.expr:
    assert isinstance(assignment, ast.Assign | ast.AnnAssign) and assignment.value
    return assignment.value


def _is_member(target: ast.expr) -> bool:
    return isinstance(target, ast.Attribute | ast.Subscript)


def _count_calls(statements: Iterable[ast.stmt]) -> int:
    return len(syntax.calls(statements))
