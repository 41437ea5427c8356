"""Parse and check the Python expressions of a schema. Nothing is ever evaluated."""

import ast
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from argsmith import pysource
from argsmith.diagnostics import BadInput, Diagnostic, refusal, suggest
from argsmith.model.source import Location
from argsmith.model.steps import Expr, Function, attribute_name
from argsmith.schema import limits, vocabulary
from argsmith.schema.documents import Documents
from argsmith.schema.errors import ErrorLog

_FORBIDDEN = {
    ast.NamedExpr: "`:=`",
    ast.Await: "`await`",
    ast.Yield: "`yield`",
    ast.YieldFrom: "`yield`",
}
_DATA = ast.Constant | ast.JoinedStr | ast.List | ast.Tuple | ast.Set | ast.Dict
_VALUES = ("to", "return", "default", "x-default", "x-description")  # keys that often hold text
_END_OF_FIELD = re.compile(r"(?P<echo>=\s*)?(?:!(?P<conversion>[rsa]))?(?P<end>[:}])")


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
        """If it is wrong, that is reported and the result is a harmless stand-in."""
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
        """The body of an f-string."""
        try:
            return self.checked(_parse_text(text, 0, place, depth=0)[0], text, place)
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
        _compile(code, place, ast_only=False)  # the parser lets `f(a=1, a=2)` through
        names, modules = tuple(checker.names), tuple(sorted(checker.modules))
        return Expr(written, code, tree, names, modules, place)

    def failed(self, bad: BadInput, place: Location) -> Expr:
        """Report the errors, and return a harmless stand-in that has no written text."""
        self.errors.extend(bad.diagnostics)
        return Expr("", "None", ast.Constant(None), (), (), place)


def parse(text: str, place: Location) -> ast.expr:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise _too_long("an expression is", place)
    tree: ast.expr = _compile(text.strip(), place, ast_only=True).body
    return tree


def _too_long(subject: str, place: Location) -> BadInput:
    message = f"{subject} over the limit of {limits.EXPRESSION_LENGTH:,} characters"
    return refusal(message, place, "split it into several steps")


def check_depth(tree: ast.AST, place: Location) -> None:
    level = [tree]
    for _ in range(limits.EXPRESSION_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if any(isinstance(node, ast.expr) for node in level):
        message = f"an expression is deeper than the limit of {limits.EXPRESSION_DEPTH}"
        raise refusal(message, place, "split it into several steps")


def _compile(text: str, place: Location, *, ast_only: bool) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            if ast_only:
                return ast.parse(text, mode="eval", feature_version=(3, 8))
            return compile(text, "<schema>", "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
        is_prose = re.fullmatch(r"[\w\s./-]*", text)
        hint = "text needs quotes of its own, as in \"'two words'\"" if is_prose else None
        raise refusal(f"not a Python 3.8 expression: {reason}", place, hint) from None


def _parse_text(text: str, at: int, place: Location, depth: int) -> tuple[ast.JoinedStr, int]:
    """Text from `at` on, and where it ended: a format spec ends at its closing brace."""
    hint = "write `{{` and `}}` for braces that are plain text"
    parts: list[ast.expr] = []
    plain, room = "", limits.EXPRESSION_LENGTH
    while at < len(text) and not (depth and text[at] == "}"):
        if text[at] not in "{}" or (not depth and text[at : at + 2] in ("{{", "}}")):
            plain += text[at]
            at += 2 if text[at] in "{}" else 1
            continue
        found = _parse_field(text, at + 1, place) if text[at] == "{" and depth < 2 else None
        if found is None:
            raise refusal(f"`{text[at : at + 30]}` is not a valid `{{expression}}`", place, hint)
        value, end = found
        spec, start, at = None, at + 1, end.end()
        if end["end"] == ":":
            spec, at = _parse_text(text, at, place, depth + 1)
            if at == len(text):
                raise refusal("a `{` in this text is never closed", place, hint)
            at += 1
        room -= end.start() - start
        if room < 0:
            raise _too_long("the fields of this text are", place)
        conversion = end["conversion"] or ("r" if end["echo"] and not spec else None)
        plain += text[start : end.end("echo")] if end["echo"] else ""
        parts += [ast.Constant(plain)] if plain else []
        parts.append(ast.FormattedValue(value, ord(conversion) if conversion else -1, spec))
        plain = ""
    return ast.JoinedStr([*parts, ast.Constant(plain)] if plain else parts), at


def _parse_field(text: str, start: int, place: Location) -> tuple[ast.expr, re.Match[str]] | None:
    """The shortest expression from `start` that a field can end after."""
    for end in _END_OF_FIELD.finditer(text, start, start + limits.EXPRESSION_LENGTH):
        try:
            return parse(text[start : end.start()], place), end
        except BadInput:
            continue
    return None


def dotted_name(node: ast.expr) -> str | None:
    """`os.path.join`, if that is all the node is."""
    if isinstance(node, ast.Attribute):
        owner = dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


class _Checker:
    def __init__(self, scope: ExpressionScope, written: str, place: Location) -> None:
        self.scope = scope
        self.written = written
        self.place = place
        self.names: dict[str, None] = {}
        self.modules: set[str] = set()
        self.problems: list[Diagnostic] = []
        self.failed = False

    def problem(self, message: str, help: str | None = None, *, unknown: str = "") -> None:
        """`unknown` is the name that is not declared, if that is the problem."""
        self.failed = True
        if not (unknown and self.scope.errors.damage.hides(unknown)):
            self.problems.append(Diagnostic(message, self.place, help))

    def visit(self, node: ast.AST, bound: frozenset[str], dotted: str = "") -> None:
        """`bound` are the names of enclosing comprehensions; `dotted` the attributes after."""
        match node:
            case ast.Name(id=name) if name not in bound:
                self.name(name, dotted)
            case ast.Attribute(value=owner, attr=name):
                self.attribute(node, name, bound)
                self.visit(owner, bound, f".{name}{dotted}")
                return
            case ast.Lambda(args=parameters):
                self.visit(parameters, bound)
                own = (*parameters.posonlyargs, *parameters.args, *parameters.kwonlyargs)
                bound |= {p.arg for p in (*own, parameters.vararg, parameters.kwarg) if p}
                self.visit(node.body, bound)
                return
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self.visit(node.generators[0].iter, bound)
                targets = [n for loop in node.generators for n in ast.walk(loop.target)]
                bound |= {n.id for n in targets if isinstance(n, ast.Name)}
                inner = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                inner += [loop.iter for loop in node.generators[1:]]
                for part in inner + [test for loop in node.generators for test in loop.ifs]:
                    self.visit(part, bound)
                if any(loop.is_async for loop in node.generators):
                    self.problem("an expression cannot use `async`")
                return
            case ast.Subscript(slice=ast.Tuple(elts=items)) if ast.Starred in map(type, items):
                self.problem("`*` in a subscript does not run on Python 3.8")
            case ast.Call(func=ast.Name(id=name)) if name not in bound:
                self.call(node, name)
            case _ if type(node) in _FORBIDDEN:
                self.problem(f"an expression cannot use {_FORBIDDEN[type(node)]}", "use a step")
                return
        for child in ast.iter_child_nodes(node):
            self.visit(child, bound)

    def name(self, name: str, attributes: str) -> None:
        self.names[name] = None
        tables = (
            self.scope.variables,
            self.scope.declared,
            vocabulary.BUILT_INS,
            vocabulary.EXCEPTIONS,
        )
        if any(name in table for table in tables):
            return
        hint = "declare anything else in `x-imports`"
        if name in vocabulary.MODULES:
            steps = f"{name}{attributes}".split(".")
            if any(".".join(steps[:n]) in vocabulary.STANDARD_NAMES for n in (2, 3)):
                self.modules.add(name)
            else:
                whole = ".".join(steps[:3])
                near = suggest(whole, vocabulary.STANDARD_NAMES)
                message = f"`{whole}` is not one of the standard names that a schema may use"
                self.problem(message, f"{near} Or {hint}" if near else hint)
        elif name in (self.scope.attributes or ()):
            self.problem(f"unknown name `{name}`", f"did you mean `args.{name}`?")
        elif name == "args":
            hint = "only steps see it, and functions that have a parameter `args`"
            self.problem("there is no `args` here", hint)
        else:
            known = {"True", "False", "None"}.union(*tables)
            near = "did you mean `None`?" if name == "null" else suggest(name, known)
            if homes := sorted(n for n in vocabulary.STANDARD_NAMES if n.endswith(f".{name}")):
                near = f"did you mean `{homes[0]}`?"
            if self.written.strip() == name and self.place.pointer[-1] in _VALUES:
                quotes = f"needs quotes of its own, as in \"'{name}'\""
                near = f"{near} Text {quotes}" if near else f"text {quotes}"
            self.problem(f"unknown name `{name}`", near or hint, unknown=name)

    def attribute(self, node: ast.AST, name: str, bound: frozenset[str]) -> None:
        known = self.scope.attributes
        if name.startswith("_"):
            self.problem(f"the attribute `{name}` starts with `_`")
        elif name in vocabulary.NEWER_METHODS:
            self.problem(f"`{name}` does not exist on Python 3.8")
        elif (
            attribute_name(node) and "args" not in bound and known is not None and name not in known
        ):
            near = suggest(name, known)
            hint = "declare it in `properties`, with `readOnly` if it has no flag"
            hint = near.replace("`", "`args.", 1) if near else hint
            self.problem(f"`args.{name}` is not an argument", hint, unknown=name)

    def call(self, node: ast.Call, name: str) -> None:
        if name == "zip" and node.keywords:
            self.problem("`zip` takes no keywords on Python 3.8")
        function = None if name in self.scope.variables else self.scope.signatures.get(name)
        named = [keyword.arg for keyword in node.keywords]
        if function is None or None in named or ast.Starred in map(type, node.args):
            return
        rest = function.parameters[len(node.args) :]
        missing = any(p.default is None and p.name not in named for p in rest)
        if (
            missing
            or len(node.args) > len(function.parameters)
            or {*named} - {p.name for p in rest}
        ):
            wanted = ", ".join(parameter.name for parameter in function.parameters)
            self.problem(f"this call does not fit `{name}({wanted})`")
