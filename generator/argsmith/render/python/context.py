"""What the parts of one module share while it is being written: names, helpers and imports."""

import builtins
import re
from collections.abc import Iterable

from argsmith.model.commands import HostImport, Module
from argsmith.model.steps import Expr, For, Set, walk
from argsmith.render.python import layout
from argsmith.render.python.layout import Lines

# Python or argparse has loaded these anyway. Any other is imported where it is needed.
CHEAP_MODULES = frozenset(("argparse", "enum", "os", "re", "sys", "time"))


def import_line(source: HostImport) -> str:
    if source.attribute is None:
        alias = "" if source.module == source.name else f" as {source.name}"
        package, _, last = source.module.rpartition(".")
        if package and last == source.name:
            return f"from {package} import {last}"
        return f"import {source.module}{alias}"
    alias = "" if source.attribute == source.name else f" as {source.name}"
    return f"from {source.module} import {source.attribute}{alias}"


def sorted_imports(lines: Iterable[str]) -> Lines:
    return sorted(set(lines), key=lambda line: (line.startswith("from "), line.lower()))


class Context:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.modern = module.command.modern
        self.host = {source.name: source for source in module.imports}
        self.modules = {"argparse"}  # imported at the top
        self.type_imports: set[str] = set()  # lines for type checkers alone
        self.features: set[str] = set()  # what the parser class must be able to do
        self.helpers: dict[str, str] = {}  # by template: the name that it has here
        self.functions: list[Lines] = []  # made on the way: converters and predicates
        self._made: dict[tuple[str, ...], str] = {}
        self._taken = set(_names_of(module))
        self.builders = {c.name: self.name(f"_build_{c.name}_parser") for c in module.parsers}

    def local(self, wanted: str, beside: Iterable[str] = ()) -> str:
        """A name for a variable, as near as can be, that hides nothing."""
        wanted = re.sub(r"[^0-9A-Za-z_]+|^(?=[0-9])", "_", wanted)
        name, number, others = wanted, 1, set(beside)
        while name in self._taken or name in others or hasattr(builtins, name):
            number += 1
            name = f"{wanted}_{number}"
        return name

    def name(self, wanted: str) -> str:
        """A name for the top level of the module."""
        name = self.local(wanted)
        self._taken.add(name)
        return name

    def release(self, name: str) -> None:
        """Let a top-level function take the name of a host import, which is always local."""
        if name in self.host and name not in self._made.values():
            self._taken.discard(name)

    def helper(self, template: str) -> str:
        """The name of a helper from templates/python/helpers, which the module now includes."""
        if template not in self.helpers:
            self.helpers[template] = self.name(template)
        return self.helpers[template]

    def function(self, wanted: str, parameter: str, returns: str, body: Lines) -> str:
        """The name of a function with this body; an equal one is made only once."""
        key = (parameter, *body)
        if key not in self._made:
            self._made[key] = self.name(wanted)
            self.functions.append(layout.function(self._made[key], [parameter], returns, body))
        return self._made[key]

    def imports(
        self, expressions: Iterable[Expr | None], done: set[str], modules: Iterable[str] = ()
    ) -> Lines:
        """What must be imported right before these run. `done` is what the block has so far."""
        standard = {f"import {module}" for module in modules}
        host: set[str] = set()
        for expression in filter(None, expressions):
            self.modules |= CHEAP_MODULES.intersection(expression.modules)
            standard |= {f"import {m}" for m in expression.modules if m not in CHEAP_MODULES}
            host |= {import_line(self.host[n]) for n in expression.names if n in self.host}
        blocks = [sorted_imports(lines - done) for lines in (standard, host - standard)]
        done |= standard | host
        return [line for block in blocks if block for line in (*block, "")]

    def annotation(self, expression: Expr) -> str:
        self.type_imports |= {f"import {module}" for module in expression.modules}
        self.type_imports |= {import_line(self.host[n]) for n in expression.names if n in self.host}
        return expression.code


def _names_of(module: Module) -> Iterable[str]:
    """Every name that the schema binds, anywhere in the module."""
    commands = [path[-1] for path in module.walk()]
    yield from (function.name for function in module.functions)
    yield from (enum.name for enum in module.enums)
    yield from (source.name for source in module.imports)
    yield from (p.name for owner in module.functions for p in owner.parameters)
    yield from (p.name for command in commands for p in command.parameters)
    yield from (name for command in commands for name, _ in command.exports)
    for steps in (*(f.steps for f in module.functions), *(c.steps for c in commands)):
        yield from (n for s in walk(steps) if isinstance(s, Set | For) for n in s.target.names)
