"""Trace what the child process saw back to the source, so that it can stay an expression."""

import ast
import functools
from pathlib import Path

from argsmith.importers import values as v
from argsmith.importers.evaluator.quoting import reference
from argsmith.importers.reading import Reading
from argsmith.importers.runner.messages import Call, Defined, Member
from argsmith.importers.values import Scope, Site, Stuck, Value
from argsmith.scripts import syntax


class Origins:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.machine = reading.machine

    def value(self, seen: Value) -> Value:
        """A value from the child, in the evaluator's terms."""
        try:
            match seen:
                case list() | tuple():
                    return type(seen)(map(self.value, seen))
                case dict():
                    return {key: self.value(item) for key, item in seen.items()}
                case Member(owner, name):
                    kind = self.machine.quoter.value(self.value(owner))
                    return v.Residual(ast.Attribute(kind, name, ast.Load()))
                case v.Partial(callee, given):
                    arguments = list(map(self.machine.quoter.value, given))
                    return v.Residual(ast.Call(reference(callee), arguments, []))
                case Defined():
                    return self._definition(seen)
        except Stuck as stuck:
            return v.Unknown(str(stuck))
        return seen

    def keyword(self, site: Site, call: Call, steady: set[str], keyword: str) -> Value:
        """What the source makes of one keyword of a call, given the caller's steady variables."""
        module = self._module(call.module, site.path)
        found = module and _call_at(module.tree, site.line)
        if not module or not found or keyword in call.overridden:
            return v.Unknown("it was set later")
        node, body = found
        scope = Scope(module, module.scope)
        for name in syntax.names_bound(body) | call.names.keys():
            value = (
                self.value(call.names[name]) if name in steady else v.Unknown(f"`{name}` varies")
            )
            sources = [
                statement.value
                for statement in syntax.own_nodes(body)
                if isinstance(statement, ast.Assign)
                and name in syntax.names_bound(statement.targets)
            ]
            if name not in steady and len(sources) == 1:
                value = v.Lazy(functools.partial(self.machine.expressions.value, sources[0], scope))
            if body is not module.tree.body or isinstance(module.scope.names.get(name), v.Unknown):
                scope.names[name] = value
        given = next((k.value for k in node.keywords if k.arg == keyword), None)
        return self.machine.expressions.value(given, scope) if given else v.Unknown("not given")

    def reading_of_environment(self, text: str) -> Value:
        scope = Scope(self.reading.script, names={"os": v.Imported("os")})
        return self.machine.expressions.value(ast.parse(text, mode="eval").body, scope)

    def _module(self, name: str, path: Path) -> v.Module | None:
        script = self.reading.script
        return script if path == script.path.resolve() else self.machine.repository.module(name)

    def _definition(self, seen: Defined) -> Value:
        module = self._module(seen.module, seen.path)
        if module and "<" not in seen.name:
            node = ast.parse(seen.name, mode="eval").body
            return self.machine.calls.named(node, module.scope) or v.Unknown(f"`{seen.name}`")
        nodes = [
            node
            for node in (ast.walk(module.tree) if module else ())
            if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == seen.line
        ]
        if not module or len(nodes) != 1:
            return v.Unknown(f"the source of `{seen.name}` cannot be found")
        names = {name: self.value(value) for name, value in seen.closure}
        return v.Function(nodes[0], Scope(module, module.scope, names=names))


@functools.lru_cache(maxsize=1024)
def _call_at(tree: ast.Module, line: int) -> tuple[ast.Call, list[ast.stmt]] | None:
    """The call of `add_argument` on a line, and the body that it is in."""

    def covers(node: ast.AST) -> bool:
        return getattr(node, "lineno", 0) <= line <= (getattr(node, "end_lineno", 0) or 0)

    body = tree.body
    while inner := [
        node
        for node in syntax.own_nodes(filter(covers, body))
        if isinstance(node, syntax.Definition) and covers(node)
    ]:
        body = inner[0].body
    calls = filter(covers, syntax.calls(filter(covers, body)))
    return next(((c, body) for c in calls if syntax.last_name(c.func) == "add_argument"), None)
