"""The calls that hand a dataclass or a function to a library, which reads the command line."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from argsmith.scripts import syntax
from argsmith.scripts.imported_names import ImportedNames

Package = Literal["transformers", "tyro", "draccus", "pyrallis"]

HF_PARSER = "HfArgumentParser"
TRL_PARSER = "TrlParser"  # a subclass from the package `trl`
# The functions of tyro that parse, each with the name of its first parameter.
_TYRO_FUNCTIONS = {
    "cli": "f",
    "overridable_config_cli": "configs",
    "subcommand_cli_from_dict": "subcommands",
}
# These methods of `HfArgumentParser` read values from somewhere else than the command line.
FILE_METHODS = frozenset({"parse_json_file", "parse_yaml_file"})
_VALUE_METHODS = FILE_METHODS | {"parse_dict"}
_OTHER_METHODS = _VALUE_METHODS | {"print_help", *syntax.DECLARING_METHODS}
_OWN_PARSE_METHODS = ("parse_args_into_dataclasses", "parse_args_and_config")
_YAML_PACKAGES: dict[str, Package] = {"draccus": "draccus", "pyrallis": "pyrallis"}


@dataclass(frozen=True, kw_only=True)
class LibraryCall:
    """One place where a library is given the options."""

    package: Package
    function: str  # the library's name for what is called; a decorator counts as `parse`
    node: ast.expr | ast.stmt
    target: ast.expr  # the class, the classes, the function, or a table of those
    keywords: dict[str, ast.expr] = field(default_factory=dict)  # the rest, but for `args`
    wrapped: ast.FunctionDef | None = None  # the function that it decorates
    is_indirect: bool = False  # the decorator is the repository's own, and builds on the library's
    # Of an `HfArgumentParser`: its class as the script writes it, and the methods called on it.
    parser_class: ast.expr | None = None
    methods: tuple[ast.Call, ...] = ()

    @property
    def keeps_unknown(self) -> bool:
        """Whether the words that the library does not know are handed to the script."""
        keywords = dict(self.keywords)
        for call in self.methods:
            keywords |= _keywords(call)
            if syntax.last_name(call.func) == "parse_known_args":
                return True
        asked = [keywords.get(name) for name in ("return_remaining_strings", "return_unknown_args")]
        return any(getattr(node, "value", None) is True for node in asked)


def library_calls(tree: ast.Module, names: ImportedNames) -> list[LibraryCall]:
    """Return the calls of a file that read the command line, in the order written."""
    found: list[LibraryCall] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            found += _decorating(node, names)
        elif isinstance(node, ast.Call) and (call := _plain_call(node, tree, names)):
            found.append(call)
    return sorted(found, key=lambda call: call.node.lineno)


def _decorating(function: ast.FunctionDef, names: ImportedNames) -> Iterator[LibraryCall]:
    for decorator in function.decorator_list:
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        package, name = _ends(names.full_name(callee))
        home = names.home_of(callee) if name == "wrap" else None
        if home:
            package = min(home[0].packages & _YAML_PACKAGES.keys(), default=package)
        if (package, name) == ("tyro", "cli"):
            itself = ast.copy_location(ast.Name(function.name, ast.Load()), decorator)
            yield LibraryCall(
                package="tyro", function="cli", node=decorator, target=itself, wrapped=function
            )
        elif package in _YAML_PACKAGES and name == "wrap" and isinstance(decorator, ast.Call):
            parameters = function.args.args
            if parameters and (target := parameters[0].annotation):
                yield LibraryCall(
                    package=_YAML_PACKAGES[package],
                    function="parse",
                    node=decorator,
                    target=target,
                    keywords=_keywords(decorator, "config_path"),
                    is_indirect=home is not None,
                    wrapped=function,
                )


def _plain_call(node: ast.Call, tree: ast.Module, names: ImportedNames) -> LibraryCall | None:
    package, name = _ends(names.full_name(node.func))
    if package == "tyro" and name in _TYRO_FUNCTIONS:
        return _parsing("tyro", name, node, _TYRO_FUNCTIONS[name])
    if package in _YAML_PACKAGES and name in ("parse", "ArgumentParser"):
        return _parsing(
            _YAML_PACKAGES[package], "parse", node, "config_class", "config_path", "args"
        )
    if "Parser" not in syntax.last_name(node.func):
        return None
    classes = {each.rpartition(".")[2] for each in names.ancestry(node.func)}
    keywords = _keywords(node, "dataclass_types")
    if classes.isdisjoint([HF_PARSER, TRL_PARSER]) or "dataclass_types" not in keywords:
        return None
    methods = _methods_called_on(node, tree)
    parsing = [call for call in methods if syntax.last_name(call.func) not in _OTHER_METHODS]
    reading = [call for call in methods if syntax.last_name(call.func) in _VALUE_METHODS]
    if (reading or parsing) and all(_has_own_words(_keywords(call, "args")) for call in parsing):
        return None
    return LibraryCall(
        package="transformers",
        function=TRL_PARSER if TRL_PARSER in classes else HF_PARSER,
        node=node,
        target=keywords.pop("dataclass_types"),
        keywords=keywords,
        parser_class=node.func,
        methods=tuple(methods),
    )


def _ends(full_name: str) -> tuple[str, str]:
    """Return `tyro` and `cli` of `tyro._cli.cli`."""
    return full_name.partition(".")[0], full_name.rpartition(".")[2]


def _parsing(package: Package, function: str, node: ast.Call, *places: str) -> LibraryCall | None:
    """Return a call whose first parameters have these names, if it reads the command line."""
    keywords = _keywords(node, *places)
    if places[0] not in keywords or _has_own_words(keywords):
        return None
    keywords.pop("args", None)
    target = keywords.pop(places[0])
    return LibraryCall(
        package=package, function=function, node=node, target=target, keywords=keywords
    )


def _keywords(call: ast.Call, *places: str) -> dict[str, ast.expr]:
    """Return what a call passes by name, where its first parameters have these names."""
    named = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    return dict(zip(places, call.args, strict=False)) | named


def _has_own_words(keywords: dict[str, ast.expr]) -> bool:
    """Return whether a call parses words that are written out in the script."""
    words = keywords.get("args")
    if not isinstance(words, ast.List | ast.Tuple):
        return False
    return not any(isinstance(word, ast.Starred) for word in words.elts)


def _methods_called_on(made: ast.Call, tree: ast.Module) -> list[ast.Call]:
    """Return the calls of methods of what a call makes, in the scope that has it."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    around = [function for function in functions if syntax.covers(function, made.lineno)]
    nodes = list(ast.walk(around[-1] if around else tree))
    holders: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is made:
            holders.update(map(ast.unparse, syntax.targets_of(node)))
    methods = []
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(owner)) if owner is made or ast.unparse(owner) in holders:
                methods.append(node)
    if not methods:  # the parser is returned, and its caller parses
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        methods = [call for call in calls if syntax.last_name(call.func) in _OWN_PARSE_METHODS]
    return sorted(methods, key=lambda call: call.lineno)
