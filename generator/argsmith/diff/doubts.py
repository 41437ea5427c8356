"""Reasons why a change that is safe for the parser may not be safe for the schema's own code.

Each function returns the reason as a clause, or None if it has proved that there is none. A reason
gives the place of an expression and never its code, which may hold a secret.
"""

import ast
from collections.abc import Iterable, Iterator

from argsmith.analysis.effects import expressions_in
from argsmith.analysis.samples import is_opaque
from argsmith.diff.pairing import CommandPair, ModulePair
from argsmith.model import steps as s
from argsmith.model.arguments import Argument
from argsmith.model.steps import Expr, attribute_path


def about_new_arguments(pair: CommandPair, arguments: Iterable[Argument]) -> str | None:
    """Return why a run that gives none of these new arguments may end in another way."""
    for argument in arguments:
        doubt = about_own_code(pair, argument)
        if pair.reaches(argument):
            doubt = doubt or about_variable(pair, argument.env)
            if argument.stores or argument.states_default:
                doubt = doubt or about_attribute(pair, argument.dest)
        if doubt:
            return doubt
    return None


def about_own_code(pair: CommandPair, argument: Argument) -> str | None:
    """Return why the expressions of a new argument may fail, though nobody gives it."""
    startup = pair.modules.new_code.startup
    if risk := startup.risk_in_arguments(pair.new, [argument]):
        return about_expression(risk)
    if _has_default_checked(pair, argument):
        return "stock argparse may check the default of a positional against its choices"
    is_converted = pair.reaches(argument) and startup.converts_default(argument)
    return "its `x-converter` reads its default, and may refuse it" if is_converted else None


def about_expression(risk: Expr | None) -> str | None:
    """Return the reason for an expression that is evaluated whatever the command line is."""
    if risk is None:
        return None
    return f"the `{risk.location.pointer[-1]}` at {risk.location} may fail on any run"


def about_attribute(pair: CommandPair, dest: str) -> str | None:
    """Return why a step may notice that this attribute has come or gone."""
    for expression in pair.modules.new_code.attribute_uses(pair.new_path).named.get(dest, ()):
        # A step that newly spells out `args.NAME` has a finding of its own, or follows a rename.
        is_old = dest in pair.modules.old_code.written_attributes
        if is_old or dest not in expression.attributes:
            return f"the step at {expression.location} may use `args.{dest}`"
    return about_whole_namespace(pair)


def about_whole_namespace(pair: CommandPair) -> str | None:
    """Return why a step may notice any change to the attributes, even to their order."""
    for expression in pair.modules.new_code.attribute_uses(pair.new_path).whole:
        return f"the step at {expression.location} may use any attribute"
    return None


def about_defaults_step(pair: CommandPair, dest: str) -> str | None:
    """Return why a `defaults` step may hand a text to an argument that now reads it as a word."""
    uses = pair.modules.new_code.attribute_uses(pair.new_path)
    for expression in (*uses.named.get(dest, ()), *uses.whole):
        if expression.location.pointer[-1] == "defaults":
            return f"what the step at {expression.location} gives it is now read as a word"
    return None


def about_order(pair: CommandPair, moved: Iterable[Argument]) -> str | None:
    """Return why a step may notice that these arguments are in another order."""
    named = pair.modules.new_code.attribute_uses(pair.new_path).named
    for argument in moved:
        for expression in named.get(argument.dest, ()):
            if "." in argument.dest and argument.dest not in expression.attributes:
                return f"the step at {expression.location} uses their section as a whole"
    return about_whole_namespace(pair)


def about_name(modules: ModulePair, name: str) -> str | None:
    """Return why a new function, enum, export or parameter may hide another meaning of its name."""
    return f"an expression already used `{name}`" if name in modules.old_code.names else None


def about_variable(pair: CommandPair, variable: str | None) -> str | None:
    """Return why a variable that an argument now reads may be set for another purpose."""
    if variable and variable in pair.modules.old_code.variables:
        return f"an expression already used `{variable}`"
    return None


def about_record_key(pair: CommandPair, argument: Argument, key: str | None) -> str | None:
    """Return why a step may notice a new attribute of the objects in a list or a map.

    `key` is that attribute if the objects are the items of a list, and None otherwise.
    """
    code = pair.modules.new_code
    steps = [step for path in code.module.walk() for step in s.walk(path[-1].steps)]
    loops = {id(step.iterable): step for step in steps if isinstance(step, s.For)}
    for expression in code.attribute_uses(pair.new_path).named.get(argument.dest, ()):
        loop = loops.get(id(expression))
        # The name of a `for` step outlasts the loop, so any step may use it.
        later = [each for each in expressions_in(steps) if loop and each is not loop.target]
        if key is None or not _reads_other_keys(expression, argument.dest, key, loop, later):
            return f"the step at {expression.location} may see it"
    return about_whole_namespace(pair)


def runs_own_code(*arguments: Argument) -> bool:
    """Return whether only the schema's code knows what one of the arguments makes of a word."""
    return any(map(is_opaque, arguments))


def _has_default_checked(pair: CommandPair, argument: Argument) -> bool:
    """Return whether a positional that is left out may be refused as an invalid choice."""
    if pair.new.modern or not argument.positional:
        return False
    may_be_no_choice = argument.default_problem or argument.default_expr or argument.takes_many
    return bool(argument.choices_expr or (argument.choices and may_be_no_choice))


def _reads_other_keys(
    expression: Expr, dest: str, key: str, loop: s.For | None, later: list[Expr]
) -> bool:
    """Return whether it only counts a list, or goes through it for other keys of its items."""
    tree = expression.tree
    if attribute_path(tree) == dest:
        trees = [each.tree for each in later]
        return loop is not None and _only_picks(loop.target.tree, key, trees)
    uses = [node for node in ast.walk(tree) if attribute_path(node) == dest]
    harmless = list(_harmless_uses(tree, key))
    # It may also reach the list without naming it: through its section, or by `getattr`.
    spelled = {id(part) for use in uses for part in ast.walk(use)}
    others = [node for node in ast.walk(tree) if id(node) not in spelled]
    has_other_route = any(_may_hold(node, dest, others) for node in others)
    return bool(uses) and all(use in harmless for use in uses) and not has_other_route


def _may_hold(node: ast.AST, dest: str, nodes: list[ast.AST]) -> bool:
    """Return whether the node is `args`, or a section around the attribute, used as a whole."""
    is_args = isinstance(node, ast.Name) and node.id == "args"
    is_holder = is_args or dest.startswith(f"{attribute_path(node)}.")
    return is_holder and not any(
        isinstance(each, ast.Attribute) and each.value is node for each in nodes
    )


def _harmless_uses(tree: ast.expr, key: str) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("len"), [counted]) | ast.UnaryOp(ast.Not(), counted):
                yield counted
            case ast.comprehension(target, source) if _only_picks(target, key, [tree]):
                yield source


def _only_picks(target: ast.expr, key: str, trees: list[ast.expr]) -> bool:
    """Return whether each use of a loop's name is `name.other`, for another key than this one."""
    if not isinstance(target, ast.Name):
        return False
    nodes = [node for tree in trees for node in ast.walk(tree)]
    picked = [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr != key]
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == target.id]
    return all(use is target or use in picked for use in uses)
