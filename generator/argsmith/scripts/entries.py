"""A script and its entry points, as data."""

import ast
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from argsmith.scripts import syntax

Kind = Literal[
    "parse",  # returns the namespace
    "build",  # returns a parser
    "extend",  # adds to the parser that it is given
    "subcommand",  # adds parsers to the subparsers that it is given
    "class",  # derives from ArgumentParser
    "program",  # parses, and goes on with the script's work
]

_WORDS = ("args", "argv", "arguments", "args_list", "arg_list", "input_args", "raw_args")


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

    @property
    def words(self) -> str:
        """The name of the command line that the parse call is passed; empty if it has none."""
        given = [*self.call.args[:1], *(each.value for each in self.call.keywords)]
        return next((name for name in map(ast.unparse, given) if name in _WORDS), "")


@dataclass(frozen=True)
class Entry:
    """A part of a script that builds a parser or parses, and that a caller can reach."""

    name: str  # a function, a class, `Class.method`, or `module`
    kind: Kind
    definition: ast.FunctionDef | ast.ClassDef | None  # None for `module`
    cut: Cut | None = None  # of a program
    variable: str | None = None  # the global that holds the parser, if the script never parses
    qualified: bool = False  # whether another entry point has a method of the same name
    skips_init: bool = False  # a method of a class whose `__init__` would parse
    position: int | None = None  # of the namespace, in a tuple that it returns
    whole: "Entry | None" = None  # a function that is read as a program, as its callers see it

    @property
    def export(self) -> str | None:
        """The name under which the generated module offers it; None: plain `parse_args`."""
        if self.kind == "program" or self.definition is None:
            return None
        if self.name.endswith(".__init__"):
            return None
        return self.name.replace(".", "_") if self.qualified else self.name.rpartition(".")[2]

    @property
    def words_parameter(self) -> str | None:
        """The parameter through which a caller passes the command line."""
        if not isinstance(self.definition, ast.FunctionDef):
            return None
        if self.kind in ("build", "extend", "subcommand"):
            return None
        return next((name for name in syntax.parameters(self.definition) if name in _WORDS), None)

    @property
    def parser_parameter(self) -> str | None:
        """The parameter through which a caller passes a parser, or the subparsers of one."""
        if not isinstance(self.definition, ast.FunctionDef):
            return None
        if self.subparsers_parameter:
            return self.subparsers_parameter
        calls = filter(syntax.is_declaration, syntax.calls(self.definition.body))
        owners = {syntax.base_name(call.func) for call in calls} - {"self", "cls"}
        for name in syntax.parameters(self.definition):
            if name in owners or name.lower().endswith("parser"):
                return name
        return None

    @property
    def subparsers_parameter(self) -> str | None:
        """The parameter through which a caller passes the result of `add_subparsers`."""
        if not isinstance(self.definition, ast.FunctionDef):
            return None
        calls = syntax.calls(self.definition.body)
        adding = [call.func for call in calls if syntax.last_name(call.func) == "add_parser"]
        owners = set(map(syntax.base_name, adding)) - {"self", "cls"}
        for name in syntax.parameters(self.definition):
            if name in owners or name.lower().replace("_", "").endswith("subparsers"):
                return name
        return None

    @property
    def parent_parameters(self) -> dict[str, bool]:
        """The required parameters that give a subcommand its `parents`: true for a list of them."""
        if self.kind != "subcommand" or not isinstance(self.definition, ast.FunctionDef):
            return {}
        found = {}
        for node in syntax.own_nodes(self.definition.body):
            if isinstance(node, ast.keyword) and node.arg == "parents":
                for name in syntax.names_read(node.value):
                    if name in syntax.parameters(self.definition) and self.requires(name):
                        found[name] = isinstance(node.value, ast.Name)
        return found

    def requires(self, parameter: str | None) -> bool:
        """Return whether the entry point has this parameter, and no default for it."""
        if parameter is None or not isinstance(self.definition, ast.FunctionDef):
            return False
        return syntax.parameters(self.definition)[parameter] is None


@dataclass(frozen=True)
class Script:
    """A script and its entry points."""

    path: Path
    root: Path
    tree: ast.Module
    entries: tuple[Entry, ...]  # the one that was named, or else every one
    named: bool
    passed_over: tuple[Entry, ...] = ()  # these add to a parser, but no entry point calls them
    gets_module_beside_it: bool = False  # so the module can find files from its own `__file__`
    further_folders: tuple[Path, ...] = ()  # its imports may start from these too

    @property
    def module(self) -> str:
        """Its dotted name as seen from the root; its bare name if it lies elsewhere."""
        path, root = self.path.resolve(), self.root.resolve()
        if root not in path.parents:
            return path.stem
        parts = path.relative_to(root).with_suffix("").parts
        return ".".join(parts) if all(map(str.isidentifier, parts)) else path.stem

    @property
    def search_path(self) -> tuple[Path, ...]:
        """The folders that its imports are looked for in."""
        folders = [self.root.resolve(), self.path.resolve().parent, *self.further_folders]
        return tuple(dict.fromkeys(folders))
