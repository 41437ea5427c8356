"""The names and values of a script, read by the evaluator or asked of the installed packages.

An expression is passed around as a *tree*: syntax in which a `Constant` stands for what a name is.
"""

import ast
import copy
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from argsmith.execution.environment import Environment, Installed
from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.notes import Cause, Notes, Origin, Reason
from argsmith.importers.from_argparse.evaluator import expressions, folding, functions, statements
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Hindsight
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.residuals import quote_expression, quote_value
from argsmith.importers.from_argparse.evaluator.symbols import Frame, Value
from argsmith.importers.from_argparse.evaluator.trees import reference, referenced
from argsmith.importers.from_argparse.steps.carrying import declare_function
from argsmith.importers.from_argparse.steps.collector import StepCollector
from argsmith.importers.from_argparse.steps.library import Library
from argsmith.importers.from_argparse.steps.naming import code_of
from argsmith.importers.from_argparse.steps.shared_values import written_out
from argsmith.importers.from_argparse.steps.translation import Translation
from argsmith.importers.from_dataclasses.installed import as_class
from argsmith.scripts import TypedScript, syntax

# What these packages offer is known, so they are never asked and need not be installed.
_KNOWN_PACKAGES = ("tyro", "draccus", "pyrallis", "typing_extensions")
_MOST_ALIASES = 20  # names that only stand for another


@dataclass(frozen=True)
class Member:
    """A member of an enum."""

    name: str
    value: Value


class Source:
    """One script, with its top level evaluated."""

    def __init__(self, typed: TypedScript, environment: Environment, hindsight: Hindsight) -> None:
        self.typed, self.environment = typed, environment
        script = typed.script
        self.state = state = Evaluation(script, statements.run_block, expressions.evaluate)
        state.hindsight = hindsight
        self.translation = Translation(state, Library(()), True, declare_function)
        state.post_processing = StepCollector(self.translation)
        tree = ast.Module(typed.preparation(), [])
        module = sym.SourceModule(script.module, script.path, tree, is_script=True)
        self.frame = module.frame
        self.frame.names["__name__"] = script.module
        state.repository.modules[script.module] = module
        statements.run_block(state, tree.body, self.frame)
        state.notes = Notes()  # the top level stays in the script, so nothing of it is missed
        self._lineages: dict[str, sym.Class] = {}

    @property
    def notes(self) -> Notes:
        """What was left behind or changed so far."""
        return self.state.notes

    @property
    def origin(self) -> Origin:
        """Where the script hands its options to the library."""
        return self.frame.origin(self.typed.call.node)

    def tree(self, node: ast.expr, frame: Frame) -> ast.expr:
        """Return an expression, worked out as far as it can be. What is unknown is a `Constant`."""
        try:
            if "__file__" in syntax.names_read(node):
                with suppress(NotFolded):
                    return self._from_file_name(node, frame)
            return self.quoted(expressions.evaluate(self.state, node, frame))
        except CannotTranslate as error:
            return reference(sym.Unknown(error.reason))

    def written(self, node: ast.expr, frame: Frame) -> ast.expr:
        """Return an expression as it is written, with only its names looked up."""
        try:
            return quote_expression(self.state, node, frame)
        except CannotTranslate as error:
            return reference(sym.Unknown(error.reason))

    def quoted(self, value: Value) -> ast.expr:
        """Return the tree of a value. One from another module is spelled out, and not imported."""
        if isinstance(value, sym.Instance):
            value = value.made_by
        elif isinstance(value, tuple | list | dict | set):
            value = (*value,) if isinstance(value, tuple) else copy.copy(value)
        return quote_value(self.state, value)

    def result(self, function: Value) -> ast.expr:
        """Return what a function gives when it is called with nothing."""
        try:
            if isinstance(function, sym.Function) and isinstance(function.node, ast.Lambda):
                return self.tree(function.node.body, function.frame)
            if isinstance(function, sym.Function):
                with suppress(CannotTranslate), self.state.trying():
                    return self.quoted(functions.enter(self.state, function, [], {}))
            if isinstance(function, sym.Partial) and isinstance(function.callee, sym.Class):
                keywords = [ast.keyword(k, self.quoted(v)) for k, v in function.keywords.items()]
                given = list(map(self.quoted, function.arguments))
                return ast.Call(reference(function.callee), given, keywords)
            return ast.Call(quote_value(self.state, function), [], [])
        except CannotTranslate as error:
            return reference(sym.Unknown(error.reason))

    def followed(self, tree: ast.expr) -> ast.expr:
        """Return what a name of another module stands for there, or an entry of a known dict."""
        if isinstance(tree, ast.Subscript) and isinstance(tree.slice, ast.Constant):
            table = self.followed(tree.value)
            pairs = (
                zip(table.keys, table.values, strict=True) if isinstance(table, ast.Dict) else ()
            )
            entries = [entry for key, entry in pairs if key and self.value(key) == tree.slice.value]
            return self.followed(entries[-1]) if entries else tree
        repository = self.state.repository
        for _ in range(_MOST_ALIASES):
            name = self.value(tree)
            if not isinstance(name, sym.Imported) or not name.attribute or name.path:
                break
            module = repository.module(name.module)
            if module is None or name.attribute not in module.frame.names:
                break
            try:
                tree = self.quoted(repository.lookup(name.attribute, module.frame))
            except CannotTranslate:
                break
        return tree

    @staticmethod
    def value(tree: ast.expr) -> Value:
        """Return what a tree stands for if it is one name or constant, and else `Unknown`."""
        return tree.value if isinstance(tree, ast.Constant) else sym.unknown("it is computed")

    def name(self, tree: ast.expr) -> str:
        """Return the full name of what a tree stands for, if that is imported."""
        return sym.dotted_name(self.value(tree))

    def data(self, tree: ast.expr) -> Value:
        """Return plain data, which may hold paths and `Member`s. Raises `NotFolded` if not."""
        match tree := self.followed(tree):
            case ast.Constant(value=value) if isinstance(value, sym.SCALARS):
                return value
            case ast.List(elts=parts):
                return list(map(self.data, parts))
            case ast.Tuple(elts=parts):
                return tuple(map(self.data, parts))
            case ast.Set(elts=parts):
                return folding.call(
                    sym.Imported("builtins", "set"), [list(map(self.data, parts))], {}
                )
            case ast.Dict(keys=keys, values=parts) if all(keys):
                names = [self.data(key) for key in keys if key]
                if all(isinstance(name, (*sym.SCALARS, Member)) for name in names):
                    return dict(zip(names, map(self.data, parts), strict=True))
            case ast.UnaryOp(op=kind, operand=operand):
                return folding.operate(kind, self.data(operand))
            case ast.BinOp(left=left, op=kind, right=right):
                first, second = self.data(left), self.data(right)
                if isinstance(first, PurePosixPath) and isinstance(second, str):
                    return first / second
                return folding.operate(kind, first, second)
            case ast.Call(ast.Constant(sym.Imported() as callee), given, []):
                values = list(map(self.data, given))
                if callee.dotted == "pathlib.Path" and all(
                    isinstance(each, str) for each in values
                ):
                    return PurePosixPath(*values)
                return folding.call(callee, values, {})
            case ast.Attribute() | ast.Constant():
                return self._of_enum(tree)
        raise NotFolded

    def data_or(self, tree: ast.expr | None, otherwise: Value = None) -> Value:
        """Return the data of a tree, if there is one and it has any."""
        try:
            return self.data(tree) if tree else otherwise
        except NotFolded:
            return otherwise

    def code(self, tree: ast.expr) -> PythonCode:
        """Return a tree as an expression of the schema. Raises `CannotTranslate` if it is none."""
        if unknown := sym.first_unknown(referenced(tree)):
            raise CannotTranslate(unknown.reason)
        if self.value(tree) is ...:
            raise CannotTranslate("no expression gives it")
        return code_of(self.translation, written_out(self.translation, tree))

    def class_of(self, tree: ast.expr) -> sym.Class | None:
        """Return the class of the repository, or the installed dataclass, that a tree names."""
        value = self.value(tree := self.followed(tree))
        if isinstance(value, sym.Class):
            return value
        if lineage := self.installed(tree).lineage:
            if value.dotted not in self._lineages:
                self._lineages[value.dotted] = as_class(lineage, self.origin)
            return self._lineages[value.dotted]
        return None

    def installed(self, tree: ast.expr) -> Installed:
        """Return what the environment says of the name of an installed package."""
        value = self.value(tree)
        if not isinstance(value, sym.Imported) or value.is_standard or "." not in value.dotted:
            return Installed()
        package = value.dotted.partition(".")[0]
        if package in _KNOWN_PACKAGES or self.state.repository.locate(package):
            return Installed()
        return self.environment.look_up(value.dotted)

    def why_unread(self, tree: ast.expr) -> Reason | None:
        """Return why a name that may be a dataclass cannot be looked at; None if it can."""
        value, found = self.value(tree), self.installed(tree)
        python, name = self.environment.python, self.name(tree)
        if found.missing:
            text = f"`{name}` is missing: {python} has no `{found.missing}`; name one with --python"
            return Reason(text, Cause.UNREAD_CODE)
        if found.error:
            return Reason(f"{python} cannot import `{name}` ({found.error})", Cause.UNREAD_CODE)
        if isinstance(value, sym.Imported) and self.state.repository.locate(value.module):
            return Reason(f"`{name}` cannot be read without running it", Cause.UNREAD_CODE)
        return (
            value.reason
            if isinstance(tree, ast.Constant) and isinstance(value, sym.Unknown)
            else None
        )

    def enum_members(self, tree: ast.expr) -> dict[str, Value]:
        """Return the names and values of the enum that a tree names; empty if it names none."""
        kind = self.value(tree := self.followed(tree))
        if not isinstance(kind, sym.Class):
            members = self.installed(tree).members
            trees = {name: ast.parse(text, mode="eval").body for name, text in members.items()}
            return {name: self.data_or(each, name) for name, each in trees.items()}
        found: dict[str, Value] = {}
        for name, value in kind.members.items() if kind.derives_from("Enum", "Flag") else ():
            if name.startswith("_") or isinstance(value, sym.Function):
                continue
            if not sym.is_plain(value):  # `auto()`, or an object that no word gives
                value = name.lower() if kind.derives_from("StrEnum") else len(found) + 1
            found[name] = value
        return found

    def _of_enum(self, tree: ast.expr) -> Value:
        """Return a member of an enum, or the name or the value of one."""
        imported = self.value(tree)
        if isinstance(tree, ast.Attribute):
            owner, name = tree.value, tree.attr
        elif isinstance(imported, sym.Imported) and imported.path:
            *path, name = imported.path
            owner = reference(sym.Imported(imported.module, imported.attribute, tuple(path)))
        else:
            raise NotFolded
        if name in ("name", "value"):
            return getattr(self._of_enum(owner), name, None)
        members = self.enum_members(owner)
        if name not in members:
            raise NotFolded
        return Member(name, members[name])

    def _from_file_name(self, node: ast.expr, frame: Frame) -> ast.expr:
        """Return a value that depends on the name of its file, and not on where that lies."""
        results = []
        for folder in ("/here", "/some/where"):
            inner = Frame(
                frame.module, frame, names={"__file__": f"{folder}/{frame.module.path.name}"}
            )
            results.append(expressions.evaluate(self.state, node, inner))
        if not sym.is_plain(results) or results[0] != results[1]:
            raise NotFolded
        return self.quoted(results[0])
