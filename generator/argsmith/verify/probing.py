"""Put probes into the functions of a file, so that each run says what it has tested."""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from argsmith import pysource
from argsmith.execution.observer.protocol import Rewritten
from argsmith.scripts import syntax
from argsmith.verify import statements
from argsmith.verify.conditions import ConditionProber, brief, probe_call
from argsmith.verify.endings import Endings
from argsmith.verify.goals import Goal, Place, ProbedFile, ProbeNumbers, Scope, Site, UnseenEffect

MARK = "_argsmith_mark"  # a call of this says, by a number, where the next statements come from


def rewritten(path: str, tree: ast.Module) -> Rewritten:
    """Return a tree as text, which another Python can take."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    # Python counts a function from its first decorator.
    lines = tuple([*getattr(node, "decorator_list", ()), node][0].lineno for node in nodes)
    return Rewritten(path, pysource.unparse_file(tree), lines)


def probed(
    path: str,
    tree: ast.Module,
    numbers: ProbeNumbers,
    *,
    top_level: bool = False,
    marks: Mapping[int, Place] | None = None,
) -> ProbedFile:
    """Return the file with probes in its functions, and with `top_level` outside them too.

    With `marks`, only what follows a call of `MARK` gets probes, and has the place of that mark.
    """
    prober = _FileProber(path, tree, numbers, marks)
    body = prober.body_of(tree) if top_level else prober.definitions_in(tree.body)
    return ProbedFile(rewritten(path, ast.Module(body, [])), prober.scopes)


@dataclass(frozen=True)
class _Context:
    """What leads to a block."""

    scope: Scope
    guards: tuple[Site, ...] = ()
    after: Goal | None = None  # of the statement around it
    fails_after: bool = False
    in_try: bool = False  # so a statement may be the last that runs, also on an accepted line


class _FileProber:
    """Probes one file. The given nodes stay as they are."""

    def __init__(
        self, path: str, tree: ast.Module, numbers: ProbeNumbers, marks: Mapping[int, Place] | None
    ) -> None:
        self.scopes: list[Scope] = []
        self._path, self._numbers, self._marks = path, numbers, marks
        self._endings = Endings(tree)
        self._constants = statements.module_constants(tree)
        self._imported = syntax.names_bound(
            [each for each in tree.body if statements.is_import(each)]
        )
        self._own_names: dict[Scope, set[str]] = {}
        self._marked: Place | None = None

    def definitions_in(self, block: Sequence[ast.stmt]) -> list[ast.stmt]:
        """Return statements that run on import, with probes only in the functions among them."""
        return [self._with_probed_functions(statement) for statement in block]

    def body_of(self, node: ast.Module | ast.FunctionDef) -> list[ast.stmt]:
        """Return the statements of a scope."""
        has_docstring = ast.get_docstring(node) is not None
        start = max([int(has_docstring), *statements.after_future_imports(node.body)])
        if self._marks is not None:
            starts = [index for index, each in enumerate(node.body) if _mark_of(each) is not None]
            start = starts[0] if starts else len(node.body)
        if start == len(node.body):
            return node.body
        scope = self._new_scope(node)
        entry = _statement(probe_call("hit", scope.entered), node.body[start])
        return [*node.body[:start], entry, *self._block(node.body[start:], _Context(scope))]

    def _new_scope(self, node: ast.Module | ast.FunctionDef | ast.Lambda) -> Scope:
        entered = self._numbers.take(self._path, node, "scope")
        self.scopes.append(Scope(self._path, node, entered, self._constants))
        return self.scopes[-1]

    def _with_probed_functions(self, statement: ast.stmt) -> ast.stmt:
        changed = copy.copy(statement)
        if isinstance(changed, ast.FunctionDef):
            assert isinstance(statement, ast.FunctionDef)
            changed.body = self.body_of(statement)
        elif syntax.is_compound(statement) and not isinstance(statement, ast.AsyncFunctionDef):
            for name in ("body", "orelse", "finalbody"):
                if hasattr(statement, name):
                    setattr(changed, name, self.definitions_in(getattr(statement, name)))
        elif self._marks is None and statements.has_lambda(statement):
            changed = _LambdaProber(self).visit(copy.deepcopy(statement))
        return changed

    def probe_lambda(self, node: ast.Lambda) -> ast.Lambda:
        """Return a lambda, which is a scope of its own."""
        scope = self._new_scope(node)
        site = Site(scope, node, [node.body], (), scope.entered, self._place(node, node))
        scope.sites.append(site)
        body = ConditionProber(site, None, self._numbers, self.probe_lambda).value(node.body)
        return ast.Lambda(node.args, ast.BoolOp(ast.Or(), [probe_call("hit", scope.entered), body]))

    def _block(self, block: Sequence[ast.stmt], context: _Context) -> list[ast.stmt]:
        failing = self._endings.failing_from(block, after=context.fails_after)
        result: list[ast.stmt] = []
        run, starts_run = context.after, True  # a run is statements that always go together
        for index, statement in enumerate(block):
            if (mark := _mark_of(statement)) is not None and self._marks is not None:
                self._marked = self._marks[mark]
                continue
            reached = self._numbers.take(self._path, statement, "run")
            reached = reached if starts_run or run is None else run.probe
            place = self._place(statement, statement)
            site = Site(
                context.scope,
                statement,
                statements.heads(statement),
                context.guards,
                reached,
                place,
            )
            context.scope.sites.append(site)
            if starts_run:
                run = self._add_run(site, block[index:], run, is_failing=failing[index])
                result.append(_statement(probe_call("hit", reached), statement))
            inner = replace(context, after=run, fails_after=failing[index + 1])
            result += self._statement(site, statement, inner, is_failing=failing[index])
            starts_run = context.in_try or syntax.is_compound(statement)
            if statements.stops_the_program(statement):
                return [*result, *block[index + 1 :]]
        return result

    def _add_run(
        self, site: Site, rest: Sequence[ast.stmt], after: Goal | None, *, is_failing: bool
    ) -> Goal:
        """Add the goal that the first of these statements runs."""
        goal = Goal(
            site.reached,
            "never refused a line" if is_failing else "never ran",
            brief(next((each for each in rest if not statements.is_import(each)), rest[0])),
            self._place(rest[0], rest[-1]),
            site.guards[0] if site.guards else site,
            rest[0].lineno,
            after,
            refusals=(site.reached,) if is_failing else (),
            declares=statements.declares(rest[0]),
        )
        site.scope.goals.append(goal)
        return goal

    def _statement(
        self, site: Site, statement: ast.stmt, context: _Context, *, is_failing: bool
    ) -> list[ast.stmt]:
        if isinstance(statement, syntax.Definition):
            return [self._with_probed_functions(statement)]
        prober = ConditionProber(site, context.after, self._numbers, self.probe_lambda)
        if syntax.is_compound(statement):
            return [self._compound(site, statement, prober, context)]
        if (
            is_failing
            or statements.is_plain_declaration(statement)
            or statements.stops_the_program(statement)
        ):
            return [statement]
        if isinstance(statement, ast.Assert):
            test = prober.decision(statement.test, (False, True), (False, False))
            return [ast.copy_location(ast.Assert(test, statement.msg), statement)]
        changed = prober.value(statement)
        if isinstance(changed, ast.Expr) and isinstance(changed.value, ast.Call):
            number = self._add_unseen(site, prober)
            changed.value.func = probe_call("calling", number, changed.value.func)
        before = [_statement(each, statement) for each in self._outside_changes(site, prober)]
        if target := statements.attribute_set_by(statement):
            number = prober.number(statement, "assignment")
            prober.add_goal(number, "never changed a value", statement)
            arguments = target.value, ast.Constant(target.attr)
            before.append(_statement(probe_call("before", number, *arguments), statement))
            after = _statement(probe_call("after", number, *arguments), statement)
            return [*before, changed, after]
        return [*before, changed]

    def _compound(
        self, site: Site, statement: ast.stmt, prober: ConditionProber, context: _Context
    ) -> ast.stmt:
        changed = copy.copy(statement)
        inner = replace(context, guards=(site, *context.guards))
        if isinstance(changed, ast.If):
            blocks = changed.body, changed.orelse
            failing = [self._endings.failing_from(b, after=inner.fails_after)[0] for b in blocks]
            changed.test = prober.decision(changed.test, failing, [bool(each) for each in blocks])
        elif isinstance(changed, ast.While):
            changed.test = prober.decision(changed.test, (False, False), (True, True))
        elif isinstance(changed, ast.For):
            changed.iter = prober.value(changed.iter)
        if isinstance(changed, ast.For | ast.While):
            inner = replace(inner, fails_after=False)
        for name in ("body", "orelse", "finalbody"):
            if block := getattr(statement, name, None):
                in_try = inner.in_try or (name == "body" and isinstance(statement, ast.Try))
                setattr(changed, name, self._block(block, replace(inner, in_try=in_try)))
        for name in ("handlers", "cases"):
            parts = [copy.copy(part) for part in getattr(statement, name, ())]
            for part in parts:
                part.body = self._block(part.body, inner)
            if parts:
                setattr(changed, name, parts)
        return changed

    def _outside_changes(self, site: Site, prober: ConditionProber) -> Iterator[ast.Call]:
        """Yield a probe for each change that a statement makes to what its scope does not own."""
        node = site.scope.node
        if site.scope not in self._own_names:
            own = syntax.names_bound(node.body if isinstance(node.body, list) else [])
            shared = self._imported if isinstance(node, ast.Module) else syntax.global_names(node)
            self._own_names[site.scope] = own - shared
        own = self._own_names[site.scope]
        parameters = {} if isinstance(node, ast.Module) else syntax.parameters(node)
        for part in syntax.changed_parts(syntax.own_nodes([site.node])):
            name = syntax.base_name(part)
            is_passed = name in parameters and not isinstance(part, ast.Attribute)
            if name and name not in own and not is_passed and "os.environ" not in ast.unparse(part):
                owner = ast.Name(name, ast.Load())
                yield probe_call("changing", self._add_unseen(site, prober), owner)
        for name in syntax.names_bound([site.node]) & syntax.global_names(node):
            if not isinstance(node, ast.Module) and name not in syntax.NAMESPACES:
                yield probe_call("hit", self._add_unseen(site, prober))

    def _add_unseen(self, site: Site, prober: ConditionProber) -> int:
        number = prober.number(site.node, "effect")
        effect = UnseenEffect(number, brief(site.node), site.place, site.node.lineno)
        site.scope.unseen.append(effect)
        return number

    def _place(self, first: ast.stmt | ast.expr, last: ast.stmt | ast.expr) -> Place:
        if self._marked:
            return self._marked
        end = last.end_lineno or last.lineno
        if first is last and isinstance(first, ast.stmt) and syntax.is_compound(first):
            end = max(first.lineno, next(syntax.blocks(first))[0].lineno - 1)
        return Place(self._path, first.lineno, end)


class _LambdaProber(ast.NodeTransformer):
    """Probes the lambdas in a statement that gets no probes itself."""

    def __init__(self, prober: _FileProber) -> None:
        self._prober = prober

    def visit_Lambda(self, node: ast.Lambda) -> ast.Lambda:
        return self._prober.probe_lambda(node)


def _statement(call: ast.Call, beside: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.Expr(call), beside)


def _mark_of(statement: ast.stmt) -> int | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name), [ast.Constant(int(number))])) if name == MARK:
            return number
    return None
