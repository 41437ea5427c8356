"""Which statements are post-processing, in code that parses and goes on with the program's work.

After the parse call, a statement is post-processing if it writes or checks the namespace and can
run straight after parsing with the same result. The search ends where the namespace is handed to
other code, and at a write that has to stay where it is.
"""

import ast
import builtins
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from argsmith.scripts import process_state, syntax
from argsmith.scripts.aliases import Aliases

_ONLY_LOOK = frozenset({"print", "vars", "getattr", "hasattr", "setattr", "delattr", "str", "repr"})
_REPORTS = frozenset({"print", "pprint", "debug", "info", "warn", "warning", "format"})
_STOPS = frozenset({"exit", "quit", "error"})
_WHOLE = "*"  # stands for every attribute


@dataclass(frozen=True)
class Surroundings:
    """What the names in the statements after a parse call can be."""

    functions: Mapping[str, ast.FunctionDef]  # the script's own
    standard: Mapping[str, str]  # built-ins and standard imports, each with its package
    local: frozenset[str] = frozenset()  # names that only the running program has
    shared: frozenset[str] = frozenset()  # the globals that functions read

    @classmethod
    def of(cls, tree: ast.Module, local: set[str]) -> "Surroundings":
        """Return the surroundings of a place in a script, which has these local names."""
        functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
        definitions = [node for node in tree.body if isinstance(node, syntax.Definition)]
        shared = syntax.names_read_by(definitions)
        return cls(functions, _standard_names(tree), frozenset(local), frozenset(shared))


def movable(rest: Sequence[ast.stmt], namespace: str, around: Surroundings) -> list[ast.stmt]:
    """Return those of the statements after the parse call that move into the schema."""
    staying: set[ast.stmt] = set()
    while True:
        moved = _choose(rest, namespace, around, staying)
        # A statement stays if the rest of the program needs a name that it sets.
        needed = syntax.names_read_by(each for each in rest if each not in moved) | around.shared
        needed.discard(namespace)
        held_back = {each for each in moved if syntax.names_bound([each]) & needed}
        if not held_back:
            return moved
        staying |= held_back


def concerns(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    """Return whether a statement writes or checks the namespace."""
    if _attributes_written(statement, namespace) or _is_helper_call(statement, namespace, around):
        return True
    head: ast.AST
    match statement:
        case ast.Assert(test=test):
            return namespace in syntax.names_read(test)
        case ast.If(test=head) | ast.For(iter=head) | (ast.Try() as head):
            inside = syntax.statements_inside(statement)
            if namespace in syntax.names_read(head) and any(map(_stops, inside)):
                return True
            return any(concerns(each, namespace, around) for each in inside)
    return False


@dataclass
class _Overtaken:
    """The statements so far that stay in the program. One that moves will run before them."""

    names: set[str]  # what they and the code before the parse call set
    attributes: set[str] = field(default_factory=set)  # what they read of the namespace
    changed: set[str] = field(default_factory=set)  # what they change of it under other names
    has_call: bool = False
    effects: set[process_state.State] = field(default_factory=set)  # what else they may change

    def add(self, statement: ast.stmt, namespace: str, changed: set[str]) -> None:
        """Take in a further statement that stays, and the attributes that it may change."""
        self.changed |= changed
        self.names |= syntax.names_bound([statement])
        self.attributes |= _attributes_in(statement, namespace)
        if syntax.calls([statement]):
            self.has_call = True

    def would_see(self, written: set[str]) -> bool:
        """Return whether they would notice if these attributes were written before them."""
        return bool(written) and not self.attributes.isdisjoint({*written, _WHOLE})

    def would_change(self, read: set[str]) -> bool:
        """Return whether they change any of these attributes."""
        if not read or not self.changed:
            return False
        return _WHOLE in read | self.changed or bool(read & self.changed)


def _choose(
    rest: Sequence[ast.stmt], namespace: str, around: Surroundings, staying: set[ast.stmt]
) -> list[ast.stmt]:
    """Return the statements that can move, given some that cannot."""
    moved: list[ast.stmt] = []
    waiting: list[ast.stmt] = []  # these move only if a later statement does
    overtaken = _Overtaken(set(around.local))
    aliases = Aliases(rest)
    for statement in rest:
        if _returns(statement) or _hands_over(statement, namespace, around):
            break
        if _replaces_namespace(statement, namespace, around):
            break
        available = syntax.names_bound([*moved, *waiting]) | {namespace}
        needed = syntax.names_read(statement) - available
        is_self_contained = _are_standard(needed - syntax.names_bound([statement]), around)
        written = _attributes_written(statement, namespace)
        changed: set[str] = set()
        for place in aliases.changed_by(statement):
            changed |= _attributes_in(place, namespace)
        can_move = (
            statement not in staying
            and not needed & overtaken.names
            and not overtaken.would_see(written | changed)
            and not overtaken.would_change(_attributes_in(statement, namespace))
            and not overtaken.effects & process_state.used_by(statement, around.standard)
            # Other code may depend on what an earlier call has set up.
            and (is_self_contained or not overtaken.has_call)
        )
        if can_move and concerns(statement, namespace, around):
            moved += [*waiting, statement]
            waiting = []
        elif can_move and is_self_contained and _is_filler(statement):
            waiting.append(statement)
        elif written:
            break
        else:
            overtaken.add(statement, namespace, changed)
            harmless = _ONLY_LOOK | _REPORTS
            overtaken.effects |= process_state.changed_by(statement, harmless, around.functions)
    return moved


def _standard_names(tree: ast.Module) -> dict[str, str]:
    """Return each built-in with its own name, and each standard import with that of its package."""
    names = {name: name for name in vars(builtins)}
    for node in syntax.own_nodes(tree.body):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = getattr(node, "module", None) or alias.name
                package = module.partition(".")[0]
                if package in sys.stdlib_module_names:
                    names |= dict.fromkeys(syntax.names_bound([alias]), package)
    return names


def _replaces_namespace(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    """Return whether a statement gives the namespace's name to something else."""
    if syntax.is_compound(statement) and not isinstance(statement, syntax.Definition):
        inside = syntax.statements_inside(statement)
        return any(_replaces_namespace(each, namespace, around) for each in inside)
    if namespace not in syntax.names_bound([statement]):
        return False
    return not _is_helper_call(statement, namespace, around)


def _are_standard(names: set[str], around: Surroundings) -> bool:
    """Return whether each of the names is a parser, a built-in or a standard import."""
    return all(name in around.standard or "parser" in name.lower() for name in names)


def _is_filler(statement: ast.stmt) -> bool:
    """Return whether a statement only sets names, reports or makes folders."""
    match statement:
        case ast.Assign(targets=targets):
            return all(isinstance(target, ast.Name | ast.Tuple) for target in targets)
        case ast.Expr(value=ast.Call(func=function)):
            return syntax.last_name(function) in _REPORTS | {"makedirs", "mkdir", "append"}
        case ast.If() | ast.For():
            return all(map(_is_filler, syntax.statements_inside(statement)))
    return isinstance(statement, ast.Pass | ast.AugAssign)


def _stops(statement: ast.stmt) -> bool:
    """Return whether a statement can end the program. A logger's `error` does not."""
    match statement:
        case ast.Expr(value=ast.Call(func=function)):
            return syntax.last_name(function) in _STOPS and "log" not in syntax.base_name(function)
    return isinstance(statement, ast.Raise | ast.Assert)


def _returns(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Return) for node in syntax.own_nodes([statement]))


def _is_helper_call(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    """Return whether it calls a function of the script that does nothing but post-process."""
    match statement:
        case ast.Expr(value=ast.Call() as call):
            pass
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call) if name == namespace:
            pass
        case _:
            return False
    function = around.functions.get(getattr(call.func, "id", ""))
    given = [getattr(argument, "id", None) for argument in call.args]
    if function is None or namespace not in given:
        return False
    parameter = dict(zip(given, syntax.parameters(function), strict=False)).get(namespace, "")
    others = {name: other for name, other in around.functions.items() if other is not function}
    body = function.body[1:] if ast.get_docstring(function) else function.body
    body = [each for each in body if not isinstance(each, ast.Return)]
    moved = movable(body, parameter, Surroundings(others, around.standard))
    return bool(moved) and all(each in moved or _is_filler(each) for each in body)


def _hands_over(statement: ast.stmt, namespace: str, around: Surroundings) -> bool:
    """Return whether a statement gives the whole namespace to code that may do anything with it."""
    if isinstance(statement, syntax.Definition) or _is_helper_call(statement, namespace, around):
        return False
    if any(_hands_over(each, namespace, around) for each in syntax.statements_inside(statement)):
        return True
    children = ast.iter_child_nodes(statement)
    heads = [child for child in children if isinstance(child, ast.expr | ast.withitem)]
    mentions: set[ast.expr] = set()
    harmless: set[ast.expr] = set()
    for node in syntax.own_nodes(heads):
        match node:
            case ast.Name(id=name) if name == namespace:
                mentions.add(node)
            case ast.Attribute(value=inner) | ast.FormattedValue(value=inner):
                harmless.add(inner)
            case ast.Call(func=function) if syntax.last_name(function) in _ONLY_LOOK | _REPORTS:
                harmless.update(node.args)
    return bool(mentions - harmless)


def _attributes_written(statement: ast.stmt, namespace: str) -> set[str]:
    written: set[str] = set()
    for part in syntax.changed_parts(syntax.own_nodes([statement])):
        if syntax.base_name(part) == namespace:
            written |= _attributes_in(part, namespace)
    return written


def _attributes_in(node: ast.AST, namespace: str) -> set[str]:
    """Return the attributes of the namespace that code mentions, outside any definition."""
    match node:
        case ast.Attribute(value=ast.Name(id=owner), attr=name) if owner == namespace:
            return {_WHOLE if name == "__dict__" else name}
        case ast.Name(id=owner) if owner == namespace:
            return {_WHOLE}
        case ast.FunctionDef() | ast.ClassDef():
            return set()
    found: set[str] = set()
    for child in ast.iter_child_nodes(node):
        found |= _attributes_in(child, namespace)
    return found
