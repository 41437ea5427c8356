"""Find a script's entry points by reading its syntax tree."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from argsmith.diagnostics import refusal, suggest
from argsmith.scripts import ending, syntax

# parse: returns the namespace. build: returns a parser. extend: adds to the parser that it is
# given. class: an ArgumentParser subclass. program: parses, and goes on with the script's work.
Kind = Literal["parse", "build", "extend", "class", "program"]

TOP_LEVEL = ("module", "__main__")  # both name the script itself, run as a program
_WORDS = ("args", "argv", "arguments", "args_list", "arg_list", "input_args", "raw_args")
_WORK = ("main", "run", "train")  # a function that calls one of these does more than parse


@dataclass(frozen=True, eq=False)
class Cut:
    """The place where a program parses, and what it does to the namespace afterwards."""

    block: list[ast.stmt]
    statement: ast.stmt  # the one in `block` that parses
    call: ast.Call
    namespace: str | None  # the name that gets the namespace, if one does
    moved: tuple[ast.stmt, ...]  # the post-processing
    staying: tuple[ast.stmt, ...]  # these also touch the namespace or the parser, but cannot move

    @property
    def keeps_unknown(self) -> bool:
        """Whether the parse call returns the words that it does not know."""
        return "known" in syntax.last_name(self.call.func)


@dataclass(frozen=True)
class Entry:
    name: str  # a function, a class, `Class.method`, or `module`
    kind: Kind
    definition: ast.FunctionDef | ast.ClassDef | None  # None for `module`
    cut: Cut | None = None  # of a program
    variable: str | None = None  # the global that holds the parser, if the script never parses
    qualified: bool = False  # whether another entry point has a method of the same name

    @property
    def export(self) -> str | None:
        """The name under which the generated module offers it; None: plain `parse_args`."""
        if self.kind == "program" or self.definition is None:
            return None
        return self.name.replace(".", "_") if self.qualified else self.name.rpartition(".")[2]

    @property
    def words_parameter(self) -> str | None:
        """The parameter through which a caller passes the command line."""
        if not isinstance(self.definition, ast.FunctionDef) or self.kind in ("build", "extend"):
            return None
        return next((name for name in syntax.parameters(self.definition) if name in _WORDS), None)

    @property
    def parser_parameter(self) -> str | None:
        """The parameter through which a caller passes a parser."""
        if not isinstance(self.definition, ast.FunctionDef):
            return None
        calls = filter(syntax.is_declaration, syntax.calls(self.definition.body))
        owners = {syntax.base_name(call.func) for call in calls} - {"self", "cls"}
        names = syntax.parameters(self.definition)
        return next((n for n in names if n in owners or n.lower().endswith("parser")), None)


@dataclass(frozen=True)
class Script:
    path: Path
    root: Path
    tree: ast.Module
    entries: tuple[Entry, ...]  # the one that was named, or else every one
    named: bool
    passed_over: tuple[Entry, ...] = ()  # these add to a parser, but no entry point calls them

    @property
    def module(self) -> str:
        """Its dotted name as seen from the root; its bare name if it lies elsewhere."""
        path, root = self.path.resolve(), self.root.resolve()
        parts = path.relative_to(root).with_suffix("").parts if root in path.parents else ()
        return ".".join(parts) if parts and all(map(str.isidentifier, parts)) else path.stem

    @property
    def search_path(self) -> tuple[Path, ...]:
        """The folders that its imports are looked for in."""
        return tuple(dict.fromkeys([self.root.resolve(), self.path.resolve().parent]))


def resolve(given: str, root: Path | None = None) -> Script:
    """Read `SCRIPT[:ENTRY]`. Nothing is run."""
    file, _, name = given.rpartition(":")
    if not file or Path(given).is_file() or not all(map(str.isidentifier, name.split("."))):
        file, name = given, ""
    path = Path(file)
    if not path.is_file():
        raise refusal(f"there is no script `{path}`")
    if root is not None and not root.is_dir():
        raise refusal(f"--root `{root}` is not a folder")
    tree = syntax.read_tree(path)
    finder = _Finder(tree)
    found = [finder.named(name, path)] if name else finder.outermost()
    entries = [entry for entry in found if entry.kind != "extend"] or found
    passed_over = tuple(entry for entry in found if entry not in entries)
    if not entries and (inner := [n for n in ast.walk(tree) if syntax.is_declaration(n)]):
        place = f"{path}:{min(getattr(node, 'lineno', 0) for node in inner)}"
        hint = "move that code into a top-level function, and name it as SCRIPT:ENTRY"
        raise refusal(f"{place} declares arguments where no caller can reach them", help=hint)
    if not entries:
        hint = "name the file that calls `add_argument`, and its function as SCRIPT:ENTRY"
        raise refusal(f"{path} neither builds nor runs an argparse parser", help=hint)
    return Script(path, root or path.parent, tree, tuple(entries), bool(name), passed_over)


class _Finder:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.definitions: dict[str, ast.FunctionDef | ast.ClassDef] = {}
        for node in syntax.own_nodes(tree.body):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.definitions[node.name] = node
            if isinstance(node, ast.ClassDef):
                methods = [m for m in node.body if isinstance(m, ast.FunctionDef)]
                self.definitions |= {f"{node.name}.{m.name}": m for m in methods}
        bodies = {name: node.body for name, node in self.definitions.items()}
        self.bodies = bodies | {"module": tree.body}
        self.calls = {name: syntax.calls(body) for name, body in self.bodies.items()}

    def named(self, name: str, path: Path) -> Entry:
        name = "module" if name in TOP_LEVEL and name not in self.definitions else name
        if name not in self.bodies:
            hint = suggest(name, self.definitions)
            raise refusal(f"{path} has no function or class `{name}`", help=hint)
        if entry := self._entry(name):
            return entry
        known = ", ".join(f"`{entry.name}`" for entry in self.outermost())
        hint = f"its entry points are {known}" if known else None
        raise refusal(f"`{name}` in {path} neither builds nor runs a parser", help=hint)

    def outermost(self) -> list[Entry]:
        """The entry points that no other one uses. A program that adds nothing is not one."""
        found = [e for name in self.bodies if (e := self._entry(name)) and self._adds(e)]
        used = {name for entry in found for name in self._reach(entry.name)[1:]}
        found = [entry for entry in found if entry.name not in used]
        exports = [entry.export for entry in found]
        return [replace(entry, qualified=exports.count(entry.export) > 1) for entry in found]

    def _adds(self, entry: Entry) -> bool:
        if entry.variable:
            return not any(map(self._parses, self.bodies))
        if entry.cut is None:
            return any(map(self._declares, (*self._reach(entry.name), "module"))) or (
                entry.kind == "parse" and self._parses(entry.name)
            )
        others = [e for name in self._reach(entry.name)[1:] if (e := self._entry(name))]
        others = [e for e in others if e.kind in ("parse", "build", "class")]
        if not any(entry.cut.call in calls for calls in self._parse_calls.values()):
            return False
        if any(other.kind == "parse" for other in others):
            return False
        covered = {name for other in others for name in self._reach(other.name)}
        own = [name for name in self._reach(entry.name) if name not in covered]
        return not others or bool(entry.cut.moved) or any(map(self._declares, own))

    def _entry(self, name: str) -> Entry | None:
        node = self.definitions.get(name)
        reach = self._reach(name)
        guards = [statement for statement in self.tree.body if syntax.is_main_guard(statement)]
        if node and any(g.lineno <= node.lineno <= (g.end_lineno or 0) for g in guards):
            return None  # importing the script does not define it
        if isinstance(node, ast.ClassDef):
            return Entry(name, "class", node) if self._is_parser_class(node) else None
        if "." in name and self._is_parser_class(self.definitions[name.partition(".")[0]]):
            return None
        if any(map(self._parses, reach)):
            if node and self._returns_namespace(name):
                return Entry(name, "parse", node)
            cut = next(filter(None, map(self._cut, reach)), None)
            return Entry(name, "program", node, cut) if cut else None
        if not any(map(self._declares, reach)):
            return None
        if node is None:
            variable = self._global_parser()
            return Entry(name, "build", None, variable=variable) if variable else None
        parameter = Entry(name, "build", node).parser_parameter
        needs_parser = parameter and syntax.parameters(node)[parameter] is None
        return Entry(name, "extend" if needs_parser else "build", node)

    def _global_parser(self) -> str | None:
        made = [
            target.id
            for node in self.tree.body
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
            if syntax.last_name(node.value.func).endswith("ArgumentParser")
            for target in node.targets
            if isinstance(target, ast.Name)
        ]
        return made[-1] if made else None

    def _is_parser_class(self, node: ast.AST) -> bool:
        for base in map(syntax.last_name, getattr(node, "bases", ())):
            parent = self.definitions.get(base)
            earlier = parent and parent.lineno < getattr(node, "lineno", 0)
            if base.endswith("ArgumentParser") or (
                parent and earlier and self._is_parser_class(parent)
            ):
                return True
        return False

    def _declares(self, name: str) -> bool:
        return any(map(syntax.is_declaration, self.calls[name]))

    def _parses(self, name: str) -> bool:
        return bool(self._parse_calls[name])

    @cached_property
    def _parse_calls(self) -> dict[str, list[ast.Call]]:
        """By definition: its own, or else a call such as `args = helpers.parse(parser)`."""
        return {
            name: [call for call in self.calls[name] if syntax.is_parse_call(call)]
            or [call for call in _delegations(body) if not self._callees(call)]
            for name, body in self.bodies.items()
        }

    def _callees(self, call: ast.Call) -> list[str]:
        name = syntax.last_name(call.func)
        if isinstance(call.func, ast.Attribute):
            return [] if name in syntax.PARSE_METHODS else self._methods.get(name, [])
        return [n for n in (name, f"{name}.__init__") if n in self.definitions]

    @cached_property
    def _methods(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.definitions:
            if "." in name and not name.endswith("__"):
                found.setdefault(name.partition(".")[2], []).append(name)
        return found

    def _reach(self, name: str) -> list[str]:
        """The definition, and then those that it calls, directly or not."""
        found = [name, *{f"{name}.__init__"} & self.definitions.keys()]
        for caller in found:
            callees = (callee for call in self.calls[caller] for callee in self._callees(call))
            found += [callee for callee in dict.fromkeys(callees) if callee not in found]
        return found

    def _namespace_calls(self, name: str, callers: tuple[str, ...] = ()) -> list[ast.Call]:
        """The calls in a definition that give the namespace."""
        seen = (*callers, name)
        return [
            call
            for call in self.calls[name]
            if call in self._parse_calls[name]
            or any(c not in seen and self._returns_namespace(c, seen) for c in self._callees(call))
        ]

    def _returns_namespace(self, name: str, callers: tuple[str, ...] = ()) -> bool:
        if not any(map(self._parses, self._reach(name))):
            return False
        if any(getattr(call.func, "id", "") in _WORK for call in self.calls[name]):
            return False
        calls = self._namespace_calls(name, callers)
        nodes = list(syntax.own_nodes(self.bodies[name]))
        holders = {
            ast.unparse(target.elts[0] if isinstance(target, ast.Tuple) else target)
            for node in nodes
            if isinstance(node, ast.Assign | ast.AnnAssign) and _gives(node.value, calls, set())
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
        }
        for node in nodes:
            if isinstance(node, ast.Assign) and ast.unparse(node.value) in holders:
                holders |= set(map(ast.unparse, node.targets))
        return any(isinstance(n, ast.Return) and _gives(n.value, calls, holders) for n in nodes)

    def _cut(self, name: str) -> Cut | None:
        calls = self._namespace_calls(name)
        if not calls or (name != "module" and self._returns_namespace(name)):
            return None
        call, block = calls[-1], self.bodies[name]
        before: list[ast.stmt] = []
        while True:
            statement = next(s for s in block if call in syntax.calls([s]))
            before += block[: block.index(statement)]
            inner = [b for b in syntax.blocks(statement) if call in syntax.calls(b)]
            if not inner:
                break
            block = inner[0]
        namespace = _receiver(statement, call)
        rest = block[block.index(statement) + 1 :] if namespace else []
        # What the program computed before parsing is not there for the steps.
        computed = [s for s in before if isinstance(s, ast.Assign) and syntax.calls([s])]
        local = {n for n in syntax.names_bound(computed) if "parser" not in n.lower()}
        local |= syntax.names_bound([statement]) - {namespace}
        around = ending.Surroundings.of(self.tree, local)
        moved = ending.post_processing(rest, namespace or "", around)
        staying = [s for s in rest if ending.concerns(s, namespace or "", around) or _extends(s)]
        staying = [s for s in staying if s not in moved]
        return Cut(block, statement, call, namespace, tuple(moved), tuple(staying))


def _extends(statement: ast.stmt) -> bool:
    """Whether it adds to a parser, or passes one on."""
    return any(
        syntax.is_declaration(call)
        or any(syntax.last_name(a).endswith("parser") for a in call.args)
        for call in syntax.calls([statement])
    )


def _delegations(body: list[ast.stmt]) -> Iterator[ast.Call]:
    for node in syntax.own_nodes(body):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as call) if name in syntax.NAMESPACES:
                if any(syntax.last_name(given).endswith("parser") for given in call.args):
                    yield call


def _gives(value: ast.expr | None, calls: list[ast.Call], holders: set[str]) -> bool:
    """Whether a value is the namespace, its `vars`, or a tuple that holds it."""
    match value:
        case None:
            return False
        case _ if value in calls or ast.unparse(value) in holders:
            return True
        case ast.Tuple(elts=parts):
            return any(_gives(part, calls, holders) for part in parts)
        case ast.IfExp(body=inner) | ast.Subscript(value=inner):
            return _gives(inner, calls, holders)
        case ast.Call(args=[inner, *_]):  # `vars(args)`, `checked(args)`
            return syntax.last_name(value.func) not in _WORK and _gives(inner, calls, holders)
    return False


def _receiver(statement: ast.stmt, call: ast.Call) -> str | None:
    """The name that `statement` gives to the namespace."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return None
    target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
    value = statement.value
    if isinstance(value, ast.Subscript):
        value = value.value
    elif isinstance(target, ast.Tuple):
        target = target.elts[0]
    elif "known" in syntax.last_name(call.func):
        return None
    return target.id if value is call and isinstance(target, ast.Name) else None
