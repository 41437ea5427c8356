"""Write trees as `PythonCode`, giving a name to each value that they refer to."""

import ast
from collections.abc import Callable
from typing import Any

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.declarations import EnumDeclaration
from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import quote_value
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.evaluator.trees import rebuilt
from argsmith.importers.from_argparse.steps.replacements import replacement_for
from argsmith.importers.from_argparse.steps.shared_values import keeping_function
from argsmith.importers.from_argparse.steps.texts import text_source
from argsmith.importers.from_argparse.steps.translation import Carry, Translation
from argsmith.scripts import Script, syntax

_LITERALS = (*sym.SCALARS, type(...))


def code_of_value(translation: Translation, value: Value, carry: Carry = Carry.OWN) -> PythonCode:
    """Return the code that gives a value."""
    return code_of(translation, quote_value(translation.evaluation, value), carry)


def code_of(translation: Translation, tree: ast.expr, carry: Carry = Carry.OWN) -> PythonCode:
    """Return the code of a quoted expression."""
    named, uses = _with_names(translation, tree, carry)
    return PythonCode(_spelled(_expression_source, named), named, uses)


def text_of(translation: Translation, tree: ast.expr, carry: Carry = Carry.OWN) -> PythonCode:
    """Return the text with fields that gives the same as `str` of a quoted expression."""
    named, uses = _with_names(translation, tree, carry)
    return PythonCode(_spelled(text_source, named), named, uses, is_text=True)


def import_of(translation: Translation, value: sym.Function | sym.Class) -> sym.Imported:
    """Return where the generated module can import a function or a class from."""
    module = value.frame.module
    if not _can_import(translation.evaluation.script, value):
        raise CannotTranslate(f"`{value.name}` can be neither carried over nor imported")
    if module.is_script and isinstance(value, sym.Class) and _is_compared_by_identity(value):
        text = (
            f"`x-enums` holds only a plain `Enum`; move `{value.name}` to a module of its own, or "
            "the script, run as a program, has other members than the module imports from it"
        )
        translation.notes.leave(value.frame.origin(value.node), Reason(text))
    elif module.is_script:
        remark = f"the module imports `{value.name}` from the script, so it must stay there"
        translation.notes.change(value.frame.origin(value.node), remark)
    top_level = _top_level_definition(value)
    home = sym.Imported(module.name, top_level.name)
    return home if top_level is value else home.child(value.name)


def _is_compared_by_identity(kind: sym.Class) -> bool:
    """Return whether it is an enum whose members do not equal those of a second copy."""
    bases = set(map(sym.dotted_name, kind.lineage()))
    return "enum.Enum" in bases and bases.isdisjoint({"str", "int", "float"})


def _spelled(spell: Callable[[ast.expr], str], tree: ast.expr) -> str:
    try:
        return spell(tree)
    except ValueError as error:  # an f-string that this Python cannot write
        raise CannotTranslate(str(error)) from None


def _expression_source(tree: ast.expr) -> str:
    source = ast.unparse(tree)
    if isinstance(tree, ast.Tuple) and isinstance(tree.ctx, ast.Store) and len(tree.elts) > 1:
        return source.removeprefix("(").removesuffix(")")
    return source


def _with_names(
    translation: Translation, tree: ast.expr, carry: Carry
) -> tuple[ast.expr, frozenset[str]]:
    """Return the tree with a name in place of each reference, and the declarations among those."""
    uses: set[str] = set()

    def named(node: ast.AST) -> Any:
        if not isinstance(node, ast.Constant) or isinstance(node.value, _LITERALS):
            return rebuilt(node, named)
        name = _name(translation, node.value, carry)
        base = syntax.base_name(name.func if isinstance(name, ast.Call) else name)
        if base in translation.library.declarations:
            uses.add(base)
        return name

    return named(tree), frozenset(uses)


def _name(translation: Translation, value: Value, carry: Carry) -> ast.expr:
    library = translation.library
    match value:
        case sym.OpenParameter(name) | sym.Local(name) | sym.EarlyParse(name):
            return ast.Name(name, ast.Load())
        case sym.Drawn():
            name = keeping_function(translation, value, lambda tree: code_of(translation, tree))
            return ast.Call(ast.Name(name, ast.Load()), [], [])
        case sym.Imported():
            if replacement := replacement_for(value):
                return _name(translation, replacement, Carry.ALL)
            return library.imported(value)
        case sym.Class() if members := _members_of_plain_enum(value):
            origin = value.frame.origin(value.node)
            remark = f"the module defines `{value.name}`; import it from there"
            translation.notes.change(origin, remark)
            declaration = EnumDeclaration(origin, members)
            return ast.Name(library.declare(value.name, declaration), ast.Load())
        case sym.Function() if carried := _carried_name(translation, value, carry):
            return ast.Name(carried, ast.Load())
    return library.imported(import_of(translation, value))


def _carried_name(translation: Translation, function: sym.Function, carry: Carry) -> str | None:
    """Return the name of a function's declaration, or None if it is to be imported instead."""
    can_import = _can_import(translation.evaluation.script, function)
    is_wanted = carry is Carry.ALL or (carry is Carry.OWN and function.frame.module.is_script)
    if can_import and not is_wanted:
        return None
    try:
        return translation.declare_function(translation, function, {})
    except CannotTranslate:
        if can_import:
            return None
        raise


def _members_of_plain_enum(kind: sym.Class) -> dict[str, str | int | float]:
    """Return the members of an enum of the script that has nothing else; empty for any other."""
    is_enum = [sym.dotted_name(base) for base in kind.bases] == ["enum.Enum"]
    if not is_enum or not kind.frame.module.is_script or kind.node.decorator_list:
        return {}
    if all(map(_is_automatic, kind.members.values())):
        return {name: number for number, name in enumerate(kind.members, start=1)}
    only_members = all(isinstance(value, str | int | float) for value in kind.members.values())
    return dict(kind.members) if only_members else {}


def _is_automatic(member: Value) -> bool:
    match member:
        case sym.Residual(ast.Call(func=ast.Constant(value=callee))):
            return sym.dotted_name(callee) == "enum.auto"
    return False


def _top_level_definition(value: sym.Function | sym.Class) -> sym.Function | sym.Class:
    """Return the class of a method, and anything else as it is."""
    return value.owner if isinstance(value, sym.Function) and value.owner else value


def _can_import(script: Script, value: sym.Function | sym.Class) -> bool:
    module = value.frame.module
    if not all(map(str.isidentifier, module.name.split("."))):
        return False
    if module.is_script and _parses_on_import(script):
        return False
    wanted = _top_level_definition(value)
    for node in syntax.own_nodes(_run_on_import(module.tree)):
        if isinstance(node, syntax.Definition) and node.lineno == wanted.node.lineno:
            return node.name == wanted.name
    return False


def _parses_on_import(script: Script) -> bool:
    calls = syntax.calls(_run_on_import(script.tree))
    return any(
        syntax.is_parse_call(call) or syntax.last_name(call.func) == "main" for call in calls
    )


def _run_on_import(tree: ast.Module) -> list[ast.stmt]:
    return [statement for statement in tree.body if not syntax.is_main_guard(statement)]
