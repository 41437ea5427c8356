"""Which definitions of a script call which, going by names alone, and which of them parse."""

import ast
from collections import deque
from collections.abc import Iterator

from argsmith.scripts import syntax

TOP_LEVEL = "module"  # the name of the code outside any definition
_WORK = ("main", "run", "train")  # a function that calls one of these does more than parse


class CallGraph:
    """The functions, classes and methods of a script, by names such as `Options.parse`."""

    def __init__(self, tree: ast.Module) -> None:
        self.definitions: dict[str, ast.FunctionDef | ast.ClassDef] = {}
        for node in syntax.own_nodes(tree.body):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.definitions[node.name] = node
            if isinstance(node, ast.ClassDef):
                methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
                self.definitions |= {f"{node.name}.{method.name}": method for method in methods}
        self._methods: dict[str, list[str]] = {}  # full names, by the method's own
        for name in self.definitions:
            if "." in name and not name.endswith("__"):
                self._methods.setdefault(name.partition(".")[2], []).append(name)
        self.bodies = {name: node.body for name, node in self.definitions.items()}
        self.bodies[TOP_LEVEL] = tree.body
        self._calls = {name: syntax.calls(body) for name, body in self.bodies.items()}
        self._parse_calls = {name: self._find_parse_calls(name) for name in self.bodies}

    def declares(self, name: str) -> bool:
        """Return whether a definition itself makes a parser or adds to one."""
        return any(map(syntax.is_declaration, self._calls[name]))

    def parses(self, name: str) -> bool:
        """Return whether a definition itself parses the command line."""
        return bool(self._parse_calls[name])

    def defined_as(self, name: str) -> str:
        """Return `Base.parse` for an inherited `Options.parse`, and any other name as it is."""
        owner, _, method = name.partition(".")
        kind = self.definitions.get(owner)
        if name in self.definitions or not isinstance(kind, ast.ClassDef):
            return name
        for base in map(syntax.last_name, kind.bases):
            if base in self.definitions and self.definitions[base].lineno < kind.lineno:
                inherited = self.defined_as(f"{base}.{method}")
                if inherited in self.definitions:
                    return inherited
        return name

    def reached_from(self, name: str) -> list[str]:
        """Return a definition, and then those that it calls, directly or not."""
        reached: list[str] = []
        queue = deque([name, f"{name}.__init__"])
        while queue:
            caller = queue.popleft()
            if caller in self.bodies and caller not in reached:
                reached.append(caller)
                for call in self._calls[caller]:
                    queue.extend(self._callees(call))
        return reached

    def called_by(self, name: str) -> list[str]:
        """Return the other definitions that one calls, directly or not."""
        return [other for other in self.reached_from(name) if other != name]

    def namespace_calls(self, name: str, callers: tuple[str, ...] = ()) -> list[ast.Call]:
        """Return the calls in a definition that give the namespace."""
        seen = (*callers, name)
        found = []
        for call in self._calls[name]:
            callees = [callee for callee in self._callees(call) if callee not in seen]
            if call in self._parse_calls[name] or any(
                self.returns_namespace(callee, seen) for callee in callees
            ):
                found.append(call)
        return found

    def returns_namespace(self, name: str, callers: tuple[str, ...] = ()) -> bool:
        """Return whether a definition parses in order to return the namespace."""
        if not any(map(self.parses, self.reached_from(name))):
            return False
        if any(getattr(call.func, "id", "") in _WORK for call in self._calls[name]):
            return False
        calls = self.namespace_calls(name, callers)
        nodes = list(syntax.own_nodes(self.bodies[name]))
        holders = _holders(nodes, calls)
        results = [node.value for node in nodes if isinstance(node, ast.Return)]
        return any(_gives_namespace(result, calls, holders) for result in results)

    def _find_parse_calls(self, name: str) -> list[ast.Call]:
        """Return a definition's parse calls, or else such calls as `args = lib.parse(parser)`."""
        if calls := [call for call in self._calls[name] if syntax.is_parse_call(call)]:
            return [] if self._only_looks_ahead(name, calls[-1]) else calls
        return [call for call in _delegations(self.bodies[name]) if not self._callees(call)]

    def _only_looks_ahead(self, name: str, call: ast.Call) -> bool:
        """Return whether a definition goes on adding arguments after a `parse_known_args`."""
        later = self._calls[name][self._calls[name].index(call) :]
        return "known" in syntax.last_name(call.func) and any(map(syntax.adds_arguments, later))

    def _callees(self, call: ast.Call) -> list[str]:
        """Return the definitions that a call may run."""
        name = syntax.last_name(call.func)
        if isinstance(call.func, ast.Attribute):
            return [] if name in syntax.PARSE_METHODS else self._methods.get(name, [])
        return [each for each in (name, f"{name}.__init__") if each in self.definitions]


def _delegations(body: list[ast.stmt]) -> Iterator[ast.Call]:
    """Yield the calls that get a parser, and whose result is named as a namespace would be."""
    for node in syntax.own_nodes(body):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as call) if name in syntax.NAMESPACES:
                if syntax.passes_parser(call):
                    yield call


def _holders(nodes: list[ast.AST], calls: list[ast.Call]) -> set[str]:
    """Return the source of each target that is given the result of one of the calls."""
    assignments = [node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)]
    holders = set()
    for node in assignments:
        if _gives_namespace(node.value, calls, set()):
            for target in syntax.targets_of(node):
                first = target.elts[0] if isinstance(target, ast.Tuple) else target
                holders.add(ast.unparse(first))
    for node in assignments:  # such as `self.opt = opt`
        if isinstance(node, ast.Assign) and ast.unparse(node.value) in holders:
            holders.update(map(ast.unparse, node.targets))
    return holders


def _gives_namespace(value: ast.expr | None, calls: list[ast.Call], holders: set[str]) -> bool:
    """Return whether a value is the namespace, its `vars`, or a tuple that holds it."""
    if value is None:
        return False
    if value in calls or ast.unparse(value) in holders:
        return True
    match value:
        case ast.Tuple(elts=parts):
            return any(_gives_namespace(part, calls, holders) for part in parts)
        case ast.IfExp(body=inner) | ast.Subscript(value=inner):
            return _gives_namespace(inner, calls, holders)
        case ast.Call(func=function, args=[inner, *_]):  # `vars(args)`, `checked(args)`
            is_work = syntax.last_name(function) in _WORK
            return not is_work and _gives_namespace(inner, calls, holders)
    return False
