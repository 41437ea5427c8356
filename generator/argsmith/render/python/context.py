"""What the parts of one module share while it is being described: names, helpers and imports."""

import builtins
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from argsmith.model import names
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr, For, Function, Set, walk
from argsmith.render.python import bundling, code
from argsmith.render.python.imports import Import, ImportSet, import_lines

# Python or argparse has loaded these anyway. Any other is imported where it is needed.
_CHEAP_MODULES = frozenset(("argparse", "enum", "os", "re", "sys", "time"))
_TYPE_NAMES = frozenset(
    ("Any", "Callable", "Iterable", "Literal", "Mapping", "NoReturn", "Sequence")
)


@dataclass(frozen=True)
class SharedRuntime:
    """Where a module finds the helpers that it shares with others."""

    path: str  # from the module's folder, with `/`
    dotted_name: str  # as a type checker knows the file


class ModuleContext:
    """Hands out names that hide nothing, and notes what the module has to import or include."""

    def __init__(self, module: Module, shared: SharedRuntime | None) -> None:
        self.module = module
        self.modern = module.command.modern
        self.host = {source.name: source for source in module.imports}
        self.imports = ImportSet()
        self.helpers: set[str] = set()  # the definitions of the run time that it names
        self.functions: list[code.Function] = []  # made on the way: converters and predicates
        self._function_names: dict[tuple[str, code.Block], str] = {}

        top_names = names.defined_by(module)
        schema_names = top_names | set(_local_names(module))
        self._taken = schema_names | set(bundling.definitions())
        hidden = (schema_names & bundling.definitions().keys()) | bundling.outside_names(top_names)
        # The names that the run time has here, where the schema has taken its own.
        self.renamed = {name: self.name(name) for name in sorted(hidden)}
        # The optional entry points whose names the schema has left free.
        wanted = [*names.OPTIONAL, *(names.resolve_function(c.name) for c in module.parsers)]
        self.free = set(wanted) - names.taken_by(module)
        self._taken |= self.free
        self._taken.update(["Args", *(names.args_type(each.name) for each in module.parsers)])
        self.runtime_name = self.name("_runtime") if shared else None
        self.parser_class = self.name("_Parser")
        self.builders = {c.name: self.name(f"_build_{c.name}_parser") for c in module.parsers}

    def local(self, wanted: str, beside: Iterable[str] = ()) -> str:
        """Return a name for a variable, as near to the wanted one as can be."""
        wanted = re.sub(r"[^0-9A-Za-z_]+|^(?=[0-9])", "_", wanted)
        others = set(beside)
        name, number = wanted, 1
        while name in self._taken or name in others or hasattr(builtins, name):
            number += 1
            name = f"{wanted}_{number}"
        return name

    def name(self, wanted: str, beside: Iterable[str] = ()) -> str:
        """Return a new name for the top level of the module."""
        name = self.local(wanted, beside)
        self._taken.add(name)
        return name

    def release(self, name: str) -> None:
        """Let a top-level function take the name of a host import, which is always local."""
        if name in self.host and name not in self._function_names.values():
            self._taken.discard(name)

    def helper(self, name: str) -> str:
        """Return the source for a definition of the run time, which the module now needs."""
        self.helpers.add(name)
        if self.runtime_name:
            return f"{self.runtime_name}.{name}"
        return self.renamed.get(name, name)

    def function(self, wanted: str, parameter: str, returns: str, body: code.Block) -> str:
        """Return the name of a function with this body. An equal one is made only once."""
        key = (parameter, body)
        if key not in self._function_names:
            name = self._function_names[key] = self.name(wanted)
            self.functions.append(code.Function(name, (parameter,), returns, body))
        return self._function_names[key]

    def use_modules(self, modules: Iterable[str]) -> None:
        """Import these standard modules at the top."""
        self.imports.modules.update(map(Import, modules))

    def local_imports(
        self,
        expressions: Iterable[Expr | None],
        done: set[Import] | None = None,
        also: Iterable[Import] = (),
    ) -> code.Block:
        """Return the imports that must come right before these expressions run.

        `done` holds what the block has imported so far, and gets the new ones.
        """
        standard = set(also)
        host: set[Import] = set()
        for expression in filter(None, expressions):
            self.use_modules(_CHEAP_MODULES.intersection(expression.modules))
            standard.update(Import(m) for m in expression.modules if m not in _CHEAP_MODULES)
            host.update(self._host_imports(expression))
        done = set() if done is None else done
        statements: list[code.Statement] = []
        for group in (standard, host):
            if group - done:
                statements += [*map(code.Line, import_lines(group - done)), code.BLANK]
            done |= group
        return tuple(statements)

    def annotation(self, expression: Expr) -> str:
        """Return the source of an annotation, whose names type checkers can now find."""
        self.imports.types.update(map(Import, expression.modules))
        self.imports.host_types.update(self._host_imports(expression))
        for name in _TYPE_NAMES.intersection(expression.names):
            self.imports.add_type(name)
        return expression.code

    def _host_imports(self, expression: Expr) -> list[Import]:
        return [Import.of(self.host[name]) for name in expression.names if name in self.host]


def _local_names(module: Module) -> Iterator[str]:
    """Yield the names that the schema binds inside functions."""
    yield from (source.name for source in module.imports)
    owners: list[Function | Command] = [*module.functions, *(path[-1] for path in module.walk())]
    for owner in owners:
        yield from (parameter.name for parameter in owner.parameters)
        for step in walk(owner.steps):
            if isinstance(step, Set | For):
                yield from step.target.names
