"""Check what the Python expressions of a schema use. Nothing is ever evaluated."""

import ast
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from argsmith import pysource
from argsmith.diagnostics import BadInput, Diagnostic, suggest
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function
from argsmith.schema import vocabulary
from argsmith.schema.documents import Documents
from argsmith.schema.errors import ErrorLog
from argsmith.schema.syntax import check_compiles, check_depth, dotted_name, parse, parse_text

_FORBIDDEN = {
    ast.NamedExpr: "`:=`",
    ast.Await: "`await`",
    ast.Yield: "`yield`",
    ast.YieldFrom: "`yield`",
}
_DATA = ast.Constant | ast.JoinedStr | ast.List | ast.Tuple | ast.Set | ast.Dict
_VALUES = ("to", "return", "default", "x-default", "x-description")  # keys that often hold text
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_IMPORT_HINT = "declare anything else in `x-imports`"

# Among the attributes of `args`, these endings mark a section, and one that keeps unknown keys.
OF_SECTION = ". "
ANY_MEMBER = ". *"


@dataclass(frozen=True)
class ExpressionScope:
    """What an expression may name, besides the vocabulary."""

    documents: Documents
    declared: frozenset[str] = frozenset()  # functions, enums, imports and entry points
    variables: set[str] = field(default_factory=set)  # parameters, and the locals set so far
    attributes: Collection[str] | None = None  # of `args`; None if they are not checked
    signatures: dict[str, Function] = field(default_factory=dict)

    @property
    def errors(self) -> ErrorLog:
        return self.documents.errors

    def having(
        self, *variables: str, attributes: Collection[str] | None = None
    ) -> "ExpressionScope":
        return replace(self, variables={*self.variables, *variables}, attributes=attributes)

    def expression(self, text: str, place: Location) -> Expr:
        """Return the expression. If it is wrong, report that and return a harmless stand-in."""
        try:
            return self.checked(parse(text, place), text, place)
        except BadInput as bad:
            return self.failed(bad, place)

    def converter(self, text: str, place: Location) -> Expr:
        converter = self.expression(text, place)
        if converter.written and isinstance(converter.tree, _DATA):
            hint = "name a function, such as `pathlib.Path`"
            self.errors.add("`x-converter` must be something to call", place, hint)
        return converter

    def text(self, text: str, place: Location) -> Expr:
        """Return the f-string that has this body."""
        try:
            return self.checked(parse_text(text, place), text, place)
        except BadInput as bad:
            return self.failed(bad, place)

    def annotation(self, text: str, place: Location) -> Expr:
        return self.having(*vocabulary.TYPE_NAMES).expression(text, place)

    def checked(self, tree: ast.expr, written: str, place: Location) -> Expr:
        check_depth(tree, place)
        checker = _Checker(self, written, place)
        checker.visit(tree, frozenset())
        if checker.failed:
            raise BadInput(*checker.problems)
        code = pysource.unparse(tree)
        check_compiles(code, place)
        modules = tuple(sorted(checker.modules))
        return Expr(written, code, tree, tuple(checker.names), modules, place)

    def failed(self, bad: BadInput, place: Location) -> Expr:
        """Report the errors, and return a harmless stand-in that has no written text."""
        self.errors.extend(bad.diagnostics)
        return Expr("", "None", ast.Constant(None), (), (), place)


class _Checker:
    """Walks one expression, and collects its names, its modules and its problems."""

    def __init__(self, scope: ExpressionScope, written: str, place: Location) -> None:
        self.scope = scope
        self.written = written
        self.place = place
        self.names: dict[str, None] = {}
        self.modules: set[str] = set()
        self.problems: list[Diagnostic] = []
        self.failed = False

    def problem(self, message: str, help: str | None = None, *, unknown: str = "") -> None:
        """Note a problem. `unknown` is the name that is not declared, if that is the problem."""
        self.failed = True
        if not (unknown and self.scope.errors.damage.hides(unknown)):
            self.problems.append(Diagnostic(message, self.place, help))

    def visit(self, node: ast.AST, bound: frozenset[str], dotted: str = "") -> None:
        """Check a node and all below it.

        `bound` are the names that the lambdas and comprehensions around it bind, and `dotted` the
        attributes that follow it.
        """
        match node:
            case ast.Name(id=name) if name not in bound:
                self.check_name(name, dotted)
            case ast.Attribute(value=owner, attr=name):
                self.check_attribute(node, name, bound)
                self.visit(owner, bound, f".{name}{dotted}")
                return
            case ast.Lambda():
                self.visit_lambda(node, bound)
                return
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self.visit_comprehension(node, bound)
                return
            case ast.Subscript(slice=ast.Tuple(elts=items)) if ast.Starred in map(type, items):
                self.problem("`*` in a subscript does not run on Python 3.8")
            case ast.Call(func=ast.Name(id=name)) if name not in bound:
                self.check_call(node, name)
            case _ if type(node) in _FORBIDDEN:
                self.problem(f"an expression cannot use {_FORBIDDEN[type(node)]}", "use a step")
                return
        for child in ast.iter_child_nodes(node):
            self.visit(child, bound)

    def visit_lambda(self, node: ast.Lambda, bound: frozenset[str]) -> None:
        signature = node.args
        self.visit(signature, bound)
        parameters = [*signature.posonlyargs, *signature.args, *signature.kwonlyargs]
        parameters += filter(None, (signature.vararg, signature.kwarg))
        self.visit(node.body, bound | {parameter.arg for parameter in parameters})

    def visit_comprehension(self, node: _Comprehension, bound: frozenset[str]) -> None:
        first_loop, *inner_loops = node.generators
        self.visit(first_loop.iter, bound)  # Python evaluates it before any target is bound
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        parts += [loop.iter for loop in inner_loops]
        for loop in node.generators:
            bound |= {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
            parts += loop.ifs
        for part in parts:
            self.visit(part, bound)
        if any(loop.is_async for loop in node.generators):
            self.problem("an expression cannot use `async`")

    def check_name(self, name: str, dotted: str) -> None:
        self.names[name] = None
        if any(name in table for table in self.known_names()):
            return
        if name in vocabulary.MODULES:
            self.check_standard_name(name, dotted)
        elif name in (self.scope.attributes or ()):
            self.problem(f"unknown name `{name}`", f"did you mean `args.{name}`?")
        elif name == "args":
            hint = "only steps see it, and functions that have a parameter `args`"
            self.problem("there is no `args` here", hint)
        else:
            self.problem(f"unknown name `{name}`", self.hint_for_unknown(name), unknown=name)

    def known_names(self) -> tuple[Collection[str], ...]:
        scope = self.scope
        return scope.variables, scope.declared, vocabulary.BUILT_INS, vocabulary.EXCEPTIONS

    def check_standard_name(self, module: str, dotted: str) -> None:
        parts = f"{module}{dotted}".split(".")
        short = ".".join(parts[:2])  # such as `os.environ`
        long = ".".join(parts[:3])  # such as `os.path.join`
        if short in vocabulary.STANDARD_NAMES or long in vocabulary.STANDARD_NAMES:
            self.modules.add(module)
            return
        near = suggest(long, vocabulary.STANDARD_NAMES)
        message = f"`{long}` is not one of the standard names that a schema may use"
        self.problem(message, f"{near} Or {_IMPORT_HINT}" if near else _IMPORT_HINT)

    def hint_for_unknown(self, name: str) -> str:
        qualified = [each for each in vocabulary.STANDARD_NAMES if each.endswith(f".{name}")]
        near: str | None
        if qualified:
            near = f"did you mean `{min(qualified)}`?"
        elif name == "null":
            near = "did you mean `None`?"
        else:
            near = suggest(name, {"True", "False", "None"}.union(*self.known_names()))
        if self.written.strip() == name and self.place.pointer[-1] in _VALUES:
            quotes = f"needs quotes of its own, as in \"'{name}'\""
            return f"{near} Text {quotes}" if near else f"text {quotes}"
        return near or _IMPORT_HINT

    def check_attribute(self, node: ast.expr, name: str, bound: frozenset[str]) -> None:
        path = None if "args" in bound else self.declared_path(node)
        if name.startswith("_") and name != "__version__":
            self.problem(f"the attribute `{name}` starts with `_`")
        elif name in vocabulary.NEWER_METHODS:
            self.problem(f"`{name}` does not exist on Python 3.8")
        elif path and path not in (self.scope.attributes or ()):
            hint = "declare it in `properties`, with `readOnly` if it has no flag"
            known = [each for each in self.scope.attributes or () if " " not in each]
            if near := suggest(path, known):
                hint = near.replace("`", "`args.", 1)
            self.problem(f"`args.{path}` is not an argument", hint, unknown=name)

    def declared_path(self, node: ast.expr) -> str | None:
        """Return what follows `args.`, if the node is an attribute that has to be declared."""
        known = self.scope.attributes
        first, _, path = (dotted_name(node) or "").partition(".")
        if known is None or first != "args":
            return None
        section = path.rpartition(".")[0]
        return path if not section or section + OF_SECTION in known else None

    def check_call(self, node: ast.Call, name: str) -> None:
        if name == "zip" and node.keywords:
            self.problem("`zip` takes no keywords on Python 3.8")
        function = None if name in self.scope.variables else self.scope.signatures.get(name)
        if function and not _may_fit(node, function):
            wanted = ", ".join(parameter.name for parameter in function.parameters)
            self.problem(f"this call does not fit `{name}({wanted})`")


def _may_fit(call: ast.Call, function: Function) -> bool:
    """Return whether the arguments suit the parameters. With a `*` or `**` they always may."""
    named = {keyword.arg for keyword in call.keywords}
    if None in named or any(isinstance(argument, ast.Starred) for argument in call.args):
        return True
    if len(call.args) > len(function.parameters):
        return False
    rest = function.parameters[len(call.args) :]
    needed = {parameter.name for parameter in rest if parameter.default is None}
    allowed = {parameter.name for parameter in rest}
    return needed <= named <= allowed
