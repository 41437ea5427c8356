"""Write trees as the schema's expressions, giving a name to each value that they refer to."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from argsmith.importers import values as v
from argsmith.importers.evaluator.quoting import rebuilt
from argsmith.importers.steps import code
from argsmith.importers.steps.code import Code, Sourced
from argsmith.importers.values import Stuck, Value
from argsmith.model.steps import attribute_name
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

# Which functions become `x-functions`: the script's, also other modules', or none that can be
# imported. Converters are followed into other modules; a function as a default is the real one.
Carry = Literal["own", "all", "none"]


class Writer:
    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.library = machine.library

    def value(self, value: Value, carry: Carry = "own") -> Code:
        return self.expression(self.machine.quoter.value(value), carry)

    def expression(self, tree: ast.expr, carry: Carry = "own") -> Code:
        return self._code(tree, carry, _unparse)

    def text(self, tree: ast.expr, carry: Carry = "own") -> Code:
        return self._code(tree, carry, lambda named: code.text_of(code.text_parts(named)))

    def _code(self, tree: ast.expr, carry: Carry, spell: Callable[[ast.expr], str]) -> Code:
        uses: set[str] = set()

        def named(node: ast.AST) -> ast.AST:
            if isinstance(node, ast.Constant) and not isinstance(
                node.value, (*v.SCALARS, type(...))
            ):
                result = self._name(node.value, carry)
                uses.update({syntax.base_name(result)} & self.library.declared.keys())
                return result
            return rebuilt(node, named)  # type: ignore[no-any-return]

        result = named(tree)
        assert isinstance(result, ast.expr)
        try:
            written = Code(spell(result))
        except ValueError as error:  # an f-string that this Python cannot write
            raise Stuck(str(error)) from None
        attributes = [(node, name) for node in ast.walk(result) if (name := attribute_name(node))]
        stored = {
            name for node, name in attributes if isinstance(getattr(node, "ctx", 0), ast.Store)
        }
        written.uses, written.writes = frozenset(uses), frozenset(stored)
        written.names = frozenset(syntax.names_read(result))
        written.reads = frozenset(name for _, name in attributes) - stored
        return written

    def _name(self, value: Value, carry: Carry) -> ast.expr:
        functions = self.machine.carrier.functions
        match value:
            case v.Parameter(name) | v.Local(name):
                return ast.Name(name, ast.Load())
            case v.Imported():
                replacement = functions.replacement(value)
                return (
                    self._name(replacement, "all") if replacement else self.library.imported(value)
                )
            case v.Class() if value.scope.module.is_script and (entry := self._enum(value)):
                return ast.Name(self.library.declare("x-enums", value.name, entry), ast.Load())
            case v.Function():
                is_own = value.scope.module.is_script
                if carry == "all" or (carry == "own" and is_own) or not self._can_import(value):
                    try:
                        return ast.Name(functions.carry(value), ast.Load())
                    except Stuck:
                        if not self._can_import(value):
                            raise
        return self.library.imported(self.home(value))

    def home(self, value: v.Function | v.Class) -> v.Imported:
        """Where the generated module can import a function or a class from."""
        module = value.scope.module
        if not self._can_import(value):
            raise Stuck(f"`{value.name}` can be neither carried over nor imported")
        if module.is_script:
            remark = f"the module imports `{value.name}` from the script, so it must stay there"
            self.machine.notes.change(value.scope.site(value.node), remark)
        owner = value.owner if isinstance(value, v.Function) else None
        home = v.Imported(module.name, (owner or value).name)
        return home.child(value.name) if owner else home

    def _can_import(self, value: v.Function | v.Class) -> bool:
        module = value.scope.module
        top = [s for s in module.tree.body if not syntax.is_main_guard(s)]
        owner = value.owner if isinstance(value, v.Function) else None
        defined = {
            (n.lineno, n.name) for n in syntax.own_nodes(top) if isinstance(n, syntax.Definition)
        }
        return (
            ((owner or value).node.lineno, (owner or value).name) in defined
            and all(map(str.isidentifier, module.name.split(".")))
            and not (module.is_script and self._parses_on_import())
        )

    def _parses_on_import(self) -> bool:
        top = [s for s in self.machine.script.tree.body if not syntax.is_main_guard(s)]
        return any(
            syntax.is_parse_call(call) or syntax.last_name(call.func) == "main"
            for call in syntax.calls(top)
        )

    def _enum(self, kind: v.Class) -> Sourced | None:
        """The entry of `x-enums` for an enum that has nothing but members."""
        members = kind.members
        if kind.bases != (v.Imported("enum", "Enum"),) and kind.bases != (
            v.Imported("enum", path=("Enum",)),
        ):
            return None
        if not all(isinstance(value, str | int | float) for value in members.values()):
            return None
        site = kind.scope.site(kind.node)
        self.machine.notes.change(site, f"the module defines `{kind.name}`; import it from there")
        return Sourced(site, {"members": dict(members)})


def _unparse(tree: ast.expr) -> str:
    text = ast.unparse(tree)
    is_target = isinstance(tree, ast.Tuple) and isinstance(tree.ctx, ast.Store) and tree.elts[1:]
    return text[1:-1] if is_target else text
