"""One Python statement as steps."""

import ast
from typing import TYPE_CHECKING, Any

from argsmith.importers import values as v
from argsmith.importers.evaluator.quoting import call_of, negated, reference
from argsmith.importers.steps import code
from argsmith.importers.steps.code import Code
from argsmith.importers.steps.writer import Carry
from argsmith.importers.values import Scope, Stuck, Value
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

Step = dict[str, Any]
_ORDERINGS: dict[type, type[ast.cmpop]] = {
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
}
_ENDINGS = ast.Raise, ast.Return, ast.Continue, ast.Break


class Translator:
    """Raises `Stuck` for a statement that steps cannot express."""

    def __init__(self, machine: "Machine", scope: Scope, carry: Carry = "own") -> None:
        self.machine = machine
        self.scope = scope
        self.carry = carry
        self.writer = machine.carrier.writer
        self.trying = 0

    def block(self, body: list[ast.stmt]) -> list[Step]:
        return [step for statement in body for step in self.statement(statement)]

    def statement(self, node: ast.stmt) -> list[Step]:
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return []
            case ast.Expr(value=ast.Call() as call):
                return self._call(call)
            case ast.Expr(value=ast.Tuple(elts=[ast.Call() as call])):  # a stray comma
                return self._call(call)
            case ast.Assign(targets=[first, *others], value=value):
                steps = self._assign(first, value)
                return steps + [s for other in others for s in self._assign(other, _loaded(first))]
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return self._assign(target, value)
            case ast.AugAssign(target=target, op=kind, value=value):
                return self._assign(target, ast.BinOp(_loaded(target), kind, value))
            case ast.Delete(targets=targets):
                return [step for target in targets for step in self._delete(target)]
            case ast.Assert(test=test, msg=message):
                step = {"require": self._code(test), "raise": "AssertionError"}
                return [step | ({"message": self._text(message)} if message else {})]
            case ast.Raise(exc=ast.Call(func=ast.Name(id="SystemExit"), args=[status])):
                leaving = call_of("sys:exit", self._tree(status))  # a number is no message
                return [{"call": self.writer.expression(leaving, self.carry)}]
            case ast.Raise(exc=ast.Call(func=kind, args=[message], keywords=[])):
                return [{"raise": self._code(kind), "message": self._text(message)}]
            case ast.Raise(exc=ast.Call(func=kind, args=[], keywords=[])):
                return [{"raise": self._code(kind)}]
            case ast.Raise(exc=ast.Name() | ast.Attribute() as kind):
                return [{"raise": self._code(kind)}]
            case ast.Raise():
                raise Stuck("a step raises an exception class with at most one message")
            case ast.If():
                return self._if(node)
            case ast.For(target=target, iter=source, body=body, orelse=[]):
                items = self._code(source)
                return [{"for": self._target(target), "in": items, "do": self.block(body)}]
            case ast.Continue():
                return [{"continue": True}]
            case ast.Break():
                return [{"break": True}]
            case ast.Try(finalbody=[]):
                return self._try(node)
            case ast.With(items=[ast.withitem(ast.Call() as call, ast.Name() as name)], body=body):
                return self._with_file(call, name, body)
            case ast.Return(value=value):
                return self._return(value)
            case ast.Import() | ast.ImportFrom():
                return self._import(node)
            case ast.FunctionDef(name=name):
                self.scope.names[name] = v.Function(node, self.scope)
                return []
        raise Stuck(f"steps have no `{ast.unparse(node).split()[0].rstrip(':')}` of this form")

    def _tree(self, node: ast.expr) -> ast.expr:
        return self.machine.quoter.expression(node, self.scope)

    def _code(self, node: ast.expr) -> Code:
        return self.writer.expression(self._tree(node), self.carry)

    def _text(self, node: ast.expr) -> Code:
        return self.writer.text(self._tree(node), self.carry)

    def _named(self, node: ast.expr) -> Value:
        return self.machine.calls.named(node, self.scope)

    def _call(self, call: ast.Call) -> list[Step]:
        callee = self._named(call.func)
        name = callee.dotted if isinstance(callee, v.Imported) else None
        method = callee.name if isinstance(callee, v.Method) and v.parser_of(callee.owner) else None
        given = call.args
        simple = not call.keywords and ast.Starred not in map(type, given)
        if method == "error" and (words := [*given, *(k.value for k in call.keywords)]):
            return [{"require": "False", "message": self._text(words[0])}]
        if method == "set_defaults":
            keys = [ast.Constant(k.arg) if k.arg else None for k in call.keywords]
            values = [keyword.value for keyword in call.keywords]
            return [{"defaults": self._code(ast.Dict(list(keys), values))}]
        if name == "print" and simple:
            parts = [part for word in given for part in (ast.Constant(" "), word)][1:]
            fields = [ast.FormattedValue(part, -1, None) for part in parts]
            return [{"print": self._text(ast.JoinedStr(list(fields)))}]
        if name in ("logging.warning", "logging.warn") and simple and len(given) == 1:
            return [{"warn": self._text(given[0])}]
        return [{"call": self._code(call)}]

    def _assign(self, target: ast.expr, value: ast.expr) -> list[Step]:
        if any(map(syntax.is_parse_call, syntax.calls([value]))):
            return self._parse_again(target, value)
        source = self._named(value)
        if isinstance(source, v.Namespace) or v.parser_of(source):  # another name for it
            self.machine.statements.assign(target, source, self.scope)
            return []
        if isinstance(target, ast.Name) and isinstance(self._named(target), v.Namespace):
            return self.replace_namespace(value)
        owner = self._named(target.value) if isinstance(target, ast.Attribute) else None
        by_text = isinstance(owner, v.Imported | v.Module)
        by_text = by_text or self.machine.quoter.is_private(target, self.scope)
        if isinstance(target, ast.Attribute) and by_text:
            parts = self._tree(target.value), ast.Constant(target.attr), self._tree(value)
            return [{"call": self.writer.expression(call_of("setattr", *parts), self.carry)}]
        tree = self._tree(value)
        has_fields = code.is_text(tree) and not isinstance(tree, ast.Constant)
        spell = self.writer.text if has_fields else self.writer.expression
        result = spell(tree, self.carry)
        return [{"set": self._target(target), "text" if has_fields else "to": result}]

    def replace_namespace(self, value: ast.expr) -> list[Step]:
        """`args = f(args)`. The module returns the namespace that it parsed, so refill that."""
        if isinstance(value, ast.Call) and self.machine.carrier.hands_back(value, self.scope):
            return [{"call": self._code(value)}]
        copied = call_of("dict", call_of("vars", self._tree(value)))
        name = self.machine.library.local("replacement")
        return [
            {"set": name, "to": self.writer.expression(copied, self.carry)},
            {"call": "vars(args).clear()"},
            {"call": f"vars(args).update({name})"},
        ]

    def _parse_again(self, target: ast.expr, value: ast.expr) -> list[Step]:
        """A second parse of the same words, whose only point is the new defaults."""
        first = target.elts[0] if isinstance(target, ast.Tuple) else target
        callee = self._named(value.func) if isinstance(value, ast.Call) else None
        before = self._named(first)
        if isinstance(before, v.Namespace) and getattr(callee, "owner", None) is before.parser:
            return []
        raise Stuck("steps cannot parse again")

    def _target(self, target: ast.expr) -> Code:
        for name in syntax.names_bound([target]):
            if self.scope.function and name in syntax.global_names(self.scope.function.node):
                raise Stuck(f"it sets the global `{name}`, which stays in the script")
            if not isinstance(self.scope.names.get(name), v.Local):
                self.scope.names[name] = v.Local(self.machine.library.local(name))
        written = self._code(target)
        if isinstance(target, ast.Subscript | ast.Attribute):
            owner = self._named(ast.Name(syntax.base_name(target)))
            if not isinstance(owner, v.Local | v.Namespace) and "os.environ[" not in written:
                raise Stuck(f"it changes `{syntax.base_name(target)}`, which stays in the script")
        return written

    def _delete(self, target: ast.expr) -> list[Step]:
        if isinstance(target, ast.Subscript):
            removal = ast.Call(ast.Attribute(target.value, "pop", ast.Load()), [target.slice], [])
            return [{"call": self._code(removal)}]
        return [{"unset": [self._code(target)]}] if isinstance(target, ast.Attribute) else []

    def _if(self, node: ast.If) -> list[Step]:
        if not syntax.calls([node.test]):
            known = self.machine.expressions.value(node.test, self.scope)
            if v.is_settled(known):
                return self.block(node.body if known else node.orelse)
        test = self._tree(node.test)
        condition = self.writer.expression(test, self.carry)
        then, otherwise = self.block(node.body), self.block(node.orelse)
        if otherwise or len(then) != 1 or then[0].keys() & {"when", "if", "for", "try"}:
            return [{"if": condition, "then": then} | ({"else": otherwise} if otherwise else {})]
        (step,) = then
        if step.get("require") == "False" or ("raise" in step and "require" not in step):
            holds = self.writer.expression(self._opposite(node.test, test), self.carry)
            return [{"require": holds} | {k: x for k, x in step.items() if k != "require"}]
        return [step | {"when": condition}]

    def _opposite(self, source: ast.expr, test: ast.expr) -> ast.expr:
        """`n >= 1` for `n < 1`, but only among integers: with `nan`, both are false."""
        if isinstance(source, ast.Compare) and isinstance(test, ast.Compare) and not test.ops[1:]:
            flipped = _ORDERINGS.get(type(test.ops[0]))
            if flipped and all(map(self._is_integer, (source.left, *source.comparators))):
                return ast.Compare(test.left, [flipped()], test.comparators)
        return negated(test)

    def _is_integer(self, node: ast.expr) -> bool:
        parser = self.machine.carrier.parser
        match node:
            case ast.Attribute(owner, name) if parser and isinstance(
                self._named(owner), v.Namespace
            ):
                kinds: list[Value] = [
                    action.type for action in parser._actions if action.dest == name
                ]
                return kinds == [v.Imported("builtins", "int")]
            case ast.Call(func=ast.Name(id="len")) | ast.Constant(value=int()):
                return True
        return False

    def _try(self, node: ast.Try) -> list[Step]:
        # Several handlers nest, which differs only if an earlier one raises what a later catches.
        earlier = [s for handler in node.handlers[:-1] for s in handler.body]
        if any(isinstance(inner, ast.Raise) for inner in syntax.own_nodes(earlier)):
            raise Stuck("a `try` step has one handler")
        if node.orelse and not all(isinstance(h.body[-1], _ENDINGS) for h in node.handlers):
            raise Stuck("a `try` step has no `else`")
        self.trying += 1
        steps = self.block(node.body)
        self.trying -= 1
        for handler in node.handlers:
            step = {
                "try": steps,
                "catch": self._code(handler.type) if handler.type else "Exception",
            }
            if handler.name:
                step["as"] = self._target(ast.Name(handler.name, ast.Store()))
            steps = [step | {"then": self.block(handler.body)}]
        return steps + self.block(node.orelse)

    def _with_file(self, call: ast.Call, name: ast.Name, body: list[ast.stmt]) -> list[Step]:
        if syntax.last_name(call.func) != "open":
            raise Stuck("steps have no `with`, except for a file")
        opening = self._assign(name, call)
        steps = self.block(body)
        closing = {"call": f"{opening[0]['set']}.close()"}
        return opening + steps + ([] if isinstance(body[-1], _ENDINGS) else [closing])

    def _return(self, value: ast.expr | None) -> list[Step]:
        if self.scope.is_carried:
            return [{"return": value and self._code(value)}]
        if not self.machine.carrier.is_outermost(self.scope):
            raise Stuck("it returns early to a caller that goes on with the namespace")
        if value is None or isinstance(self._named(value), v.Namespace):
            return [{"return": None}]
        return [*self.replace_namespace(value), {"return": None}]

    def _import(self, node: ast.Import | ast.ImportFrom) -> list[Step]:
        self.machine.repository.bind(node, self.scope)
        if not self.trying:
            return []
        # The import itself is what the `try` is about, so it has to happen here.
        name = node.names[0].name
        if isinstance(node, ast.ImportFrom):
            name = self.machine.repository.absolute(node, self.scope.module)
        load = ast.Call(
            reference(v.Imported("importlib", "import_module")), [ast.Constant(name)], []
        )
        return [{"call": self.writer.expression(load)}]


def _loaded(target: ast.expr) -> ast.expr:
    """The expression that reads what a target assigns."""
    return ast.parse(ast.unparse(target), mode="eval").body
