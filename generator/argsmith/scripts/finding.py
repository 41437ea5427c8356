"""Find a script's entry points by reading its syntax tree."""

import ast
from dataclasses import replace
from pathlib import Path

from argsmith.diagnostics import BadInput, refusal, suggest
from argsmith.scripts import syntax
from argsmith.scripts.call_graph import TOP_LEVEL, CallGraph
from argsmith.scripts.cuts import cut_at
from argsmith.scripts.entries import Cut, Entry, Script
from argsmith.scripts.results import Results


def split(given: str, root: Path | None = None) -> tuple[Path, str]:
    """Return the file and the entry of `SCRIPT[:ENTRY]`, once the file and the root are found."""
    file, _, name = given.rpartition(":")
    if not file or Path(given).is_file() or not all(map(str.isidentifier, name.split("."))):
        file, name = given, ""
    path = Path(file)
    if not path.is_file():
        raise refusal(f"there is no script `{path}`")
    if root is not None and not root.is_dir():
        raise refusal(f"--root `{root}` is not a folder")
    return path, name


def resolve(given: str, root: Path | None = None, tree: ast.Module | None = None) -> Script:
    """Return the script that `SCRIPT[:ENTRY]` names, or a `tree` in its place. Nothing is run."""
    path, name = split(given, root)
    tree = tree or syntax.read_tree(path)
    finder = _EntryFinder(tree)
    found = [finder.named(finder.graph.defined_as(name), path)] if name else finder.outermost()
    if not found:
        raise _no_entry_point(path, tree)
    entries = [entry for entry in found if entry.kind not in ("extend", "subcommand")] or found
    passed_over = tuple(entry for entry in found if entry not in entries)
    if len(entries) == 1:
        entries = [finder.keeping_other_results(entries[0])]
    if "." in name:  # the class may inherit the method
        entries = [replace(entries[0], name=name)]
    return Script(path, root or path.parent, tree, tuple(entries), bool(name), passed_over)


def _no_entry_point(path: Path, tree: ast.Module) -> BadInput:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    if lines := [call.lineno for call in calls if syntax.is_declaration(call)]:
        message = f"{path}:{min(lines)} declares arguments where no caller can reach them"
        hint = "move that code into a top-level function, and name it as SCRIPT:ENTRY"
        return refusal(message, help=hint)
    hint = "name the file that calls `add_argument`, and its function as SCRIPT:ENTRY"
    if "dataclass" in map(syntax.last_name, ast.walk(tree)):
        hint = "name its dataclass as SCRIPT:Class"
    return refusal(f"{path} neither builds nor runs an argparse parser", help=hint)


def _parser_depends_on_caller(entry: Entry, function: ast.FunctionDef, cut: Cut) -> bool:
    """Return whether a parameter is required, or is used before the parse is over."""
    names = set(syntax.parameters(function)) - {"self", "cls", entry.words_parameter or ""}
    parsing = cut.block[: cut.block.index(cut.statement) + 1]
    return any(map(entry.requires, names)) or bool(names & syntax.names_read_by(parsing))


class _EntryFinder:
    """Tells which definitions of a script are entry points, and of which kind."""

    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.graph = CallGraph(tree)

    def named(self, name: str, path: Path) -> Entry:
        """Return the entry point of this name, or raise `BadInput`."""
        if name == "__main__" and name not in self.graph.definitions:
            name = TOP_LEVEL
        if name not in self.graph.bodies:
            hint = suggest(name, self.graph.definitions)
            raise refusal(f"{path} has no function or class `{name}`", help=hint)
        if entry := self._entry(name):
            return entry
        known = ", ".join(f"`{entry.name}`" for entry in self.outermost())
        hint = f"its entry points are {known}" if known else None
        raise refusal(f"`{name}` in {path} neither builds nor runs a parser", help=hint)

    def outermost(self) -> list[Entry]:
        """Return the entry points that no other one uses, and that add something of their own."""
        candidates = filter(None, map(self._entry, self.graph.bodies))
        entries = [entry for entry in candidates if self._adds_something(entry)]
        used: set[str] = set()
        for entry in entries:
            used.update(self.graph.called_by(entry.name))
            owner, _, method = entry.name.partition(".")
            for_object = self.graph.reached_from(f"{owner}.__init__") if method else []
            if entry.name not in for_object:
                used.update(for_object)
        entries = [entry for entry in entries if entry.name not in used]
        exports = [entry.export for entry in entries]
        return [replace(entry, qualified=exports.count(entry.export) > 1) for entry in entries]

    def keeping_other_results(self, entry: Entry) -> Entry:
        """Return a function that gives more than the namespace as a program, if it can be one.

        No module can take the place of such a function. So it stays, and only its parsing goes.
        """
        node = entry.definition
        if entry.kind != "parse" or not isinstance(node, ast.FunctionDef):
            return entry
        if self._results(entry.name, node).are_only_the_namespace():
            return entry
        call = self.graph.namespace_calls(entry.name)[-1]
        cut = cut_at(call, node, self.tree)
        if cut.block is not node.body or not self.graph.parses(entry.name):
            return entry
        if _parser_depends_on_caller(entry, node, cut):
            return entry
        return Entry(entry.name, "program", node, cut, whole=entry)

    def _results(self, name: str, node: ast.FunctionDef) -> Results:
        return Results(node, self.graph.namespace_calls(name), self.graph.definitions)

    def _adds_something(self, entry: Entry) -> bool:
        graph = self.graph
        if entry.variable:
            return not any(map(graph.parses, graph.bodies))
        if entry.cut:
            return self._program_adds_something(entry.name, entry.cut)
        if entry.kind == "parse" and graph.parses(entry.name):
            return True
        if entry.kind == "build" and self._helps_build_global_parser(entry.name):
            return False
        return any(map(graph.declares, [*graph.reached_from(entry.name), TOP_LEVEL]))

    def _helps_build_global_parser(self, name: str) -> bool:
        """Return whether the top level calls a function, which only adds to a global parser."""
        graph = self.graph
        if name not in graph.called_by(TOP_LEVEL) or not self._global_parser():
            return False
        calls: list[ast.Call] = []
        for reached in graph.reached_from(name):
            calls += syntax.calls(graph.bodies[reached])
        return not any(syntax.last_name(each.func).endswith(syntax.PARSER_MAKERS) for each in calls)

    def _program_adds_something(self, name: str, cut: Cut) -> bool:
        """Return whether a program does more for its command line than use another entry point."""
        graph = self.graph
        called = list(filter(None, map(self._entry, graph.called_by(name))))
        if any(entry.kind == "parse" for entry in called):
            return False
        builders = [entry for entry in called if entry.kind in ("build", "class")]
        if not builders or cut.moved:
            return True
        own = set(graph.reached_from(name))
        for builder in builders:
            own.difference_update(graph.reached_from(builder.name))
        return any(map(graph.declares, own))

    def _entry(self, name: str) -> Entry | None:
        """Return a definition as an entry point, or None if it is none."""
        graph = self.graph
        node = graph.definitions.get(name)
        if node and self._is_under_main_guard(node):
            return None  # importing the script does not define it
        if isinstance(node, ast.ClassDef):
            return Entry(name, "class", node) if self._is_parser_class(node) else None
        if "." in name and self._is_parser_class(graph.definitions[name.partition(".")[0]]):
            return None
        reached = graph.reached_from(name)
        if any(map(graph.parses, reached)):
            if isinstance(node, ast.FunctionDef) and graph.returns_namespace(name):
                return Entry(name, "parse", node, position=self._results(name, node).position())
            cut = next(filter(None, map(self._cut, reached)), None)
            return Entry(name, "program", node, cut) if cut else None
        if not any(map(graph.declares, reached)):
            return None
        if node is None:
            variable = self._global_parser()
            return Entry(name, "build", None, variable=variable) if variable else None
        for_object = graph.reached_from(f"{name.partition('.')[0]}.__init__")
        entry = Entry(name, "build", node, skips_init=any(map(graph.parses, for_object)))
        if entry.requires(entry.subparsers_parameter):
            return replace(entry, kind="subcommand")
        return replace(entry, kind="extend") if entry.requires(entry.parser_parameter) else entry

    def _cut(self, name: str) -> Cut | None:
        """Return where a definition gets the namespace, unless it only returns that."""
        calls = self.graph.namespace_calls(name)
        if not calls or (name != TOP_LEVEL and self.graph.returns_namespace(name)):
            return None
        return cut_at(calls[-1], self.graph.definitions.get(name, self.tree), self.tree)

    def _is_under_main_guard(self, node: ast.stmt) -> bool:
        guards = filter(syntax.is_main_guard, self.tree.body)
        return any(syntax.covers(guard, node.lineno) for guard in guards)

    def _global_parser(self) -> str | None:
        """Return the last global that is assigned a new parser."""
        for statement in reversed(self.tree.body):
            match statement:
                case ast.Assign(targets=targets, value=ast.Call(func=function)):
                    names = [target.id for target in targets if isinstance(target, ast.Name)]
                    if names and syntax.last_name(function).endswith(syntax.PARSER_MAKERS):
                        return names[-1]
        return None

    def _is_parser_class(self, node: ast.FunctionDef | ast.ClassDef) -> bool:
        if not isinstance(node, ast.ClassDef):
            return False
        for name in map(syntax.last_name, node.bases):
            if name.endswith("ArgumentParser"):
                return True
            base = self.graph.definitions.get(name)
            if base and base.lineno < node.lineno and self._is_parser_class(base):
                return True
        return False
