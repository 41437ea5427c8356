"""Evaluate one entry point of a script."""

import argparse
import ast
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from argsmith.importers import values as v
from argsmith.importers.evaluator.calls import Finished, Returned
from argsmith.importers.evaluator.machine import Machine
from argsmith.importers.snapshot import PROGRAM, Parser, snapshot
from argsmith.importers.steps.library import Library
from argsmith.importers.values import Site, Stuck, Value
from argsmith.model.values import type_of
from argsmith.scripts import Entry, Script, shortened, syntax


@dataclass
class Reading:
    entry: Entry
    machine: Machine
    script: v.Module
    site: Site
    parser: Parser | None = None  # None: only running shows it
    parameters: dict[str, dict[str, Any]] = field(default_factory=dict)

    def printing_helpers(self) -> list[str]:
        """Carry the functions that print a namespace, as call sites import them with the parser."""
        scope = self.script.scope
        own = [f for f in scope.names.values() if isinstance(f, v.Function) and f.scope is scope]
        names = [self._helper(f) for f in own if syntax.is_printing_helper(f.node)]
        return list(filter(None, names))

    def _helper(self, function: v.Function) -> str | None:
        (parameter,) = syntax.parameters(function.node)
        try:
            return self.machine.carrier.functions.carry(function, {parameter: v.Namespace(None)})
        except Stuck as stuck:
            self.machine.notes.leave(function.scope.site(function.node), str(stuck))
            return None


def read(script: Script, entry: Entry, library: Library, pinned: set[str]) -> Reading:
    """`pinned` are the parameters to hold at their defaults. Raises `Pinned` to ask for more."""
    machine = Machine(script, library)
    machine.carrier.is_main = entry is script.entries[0]
    module = v.Module(script.module, script.path, shortened(script, entry), is_script=True)
    module.scope.names["__name__"] = script.module if entry.definition else "__main__"
    machine.repository.modules[script.module] = module
    place = entry.definition or (entry.cut.statement if entry.cut else script.tree.body[0])
    reading = Reading(entry, machine, module, module.scope.site(place))
    result = None
    with suppress(Finished, Returned):
        machine.statements.block(module.tree.body, module.scope)
        if entry.definition:
            machine.replacing = entry.kind != "program"
            result = _call(reading, pinned)
    if entry.variable:
        result = module.scope.names.get(entry.variable)
    carrier = machine.carrier
    returned = [v.parser_of(leaf) for leaf in v.leaves(result)]
    candidates = [carrier.parser, *returned, *machine.recorder.made[::-1]]
    real = next((p for p in candidates if isinstance(p, argparse.ArgumentParser)), None)
    if real:
        reading.parser = snapshot(real, reading.site)
        _add_early_flags(reading, reading.parser)
    if entry.kind == "parse" and not isinstance(result, v.Namespace):
        machine.notes.leave(
            reading.site, f"the module's `{entry.export}` returns only the namespace"
        )
    for node in script.tree.body if "." not in script.module else ():
        if isinstance(node, ast.ImportFrom) and node.level:
            remark = (
                "this is read as an absolute import; set --root to the folder above the package"
            )
            machine.notes.change(module.scope.site(node), remark)
    for statement in entry.cut.staying if entry.cut else ():
        site = module.scope.site(statement)
        machine.notes.leave(site, "it is bound up with the program's own work, so it stays there")
        machine.notes.uncarried.add(site)
    return reading


def _call(reading: Reading, pinned: set[str]) -> Value:
    """Call the entry point as a caller would."""
    machine, entry, site = reading.machine, reading.entry, reading.site
    owner, _, name = entry.name.rpartition(".")
    callee = machine.repository.lookup(owner or name, reading.script.scope)
    first: list[Value] = []
    if isinstance(callee, v.Class):
        kind, made_by = callee, v.Unknown("it uses an object of the script")
        instance = v.Instance(kind, made_by)
        needs_object = owner and not getattr(kind.find(name), "decorators", None)
        if needs_object and isinstance(start := kind.find("__init__"), v.Function):
            machine.calls.enter(start, [instance], {})
        method = machine.expressions.attribute(instance, name if owner else "__init__", kind.scope)
        callee, first = (
            (method.callee, [*method.arguments]) if isinstance(method, v.Partial) else (method, [])
        )
    if not isinstance(callee, v.Function):
        return None
    machine.carrier.outermost = callee.node
    if entry.kind != "program" and callee.decorators - {"staticmethod", "classmethod"}:
        machine.notes.leave(site, "the module's entry point has no decorator")
    given = _arguments(reading, callee, len(first), pinned)
    result = machine.calls.enter(callee, first, given)
    if entry.kind == "class":
        parse = first[0].of.find("parse_args")
        if isinstance(parse, v.Function):
            machine.carrier.outermost = parse.node
            machine.calls.enter(parse, first, {})
        return first[0]
    if owner and entry.kind != "program":
        machine.notes.change(site, f"the module's `{entry.export}` is a function, not a method")
    passed = given.get(entry.parser_parameter or "")
    return passed if entry.kind == "extend" else result


def _arguments(
    reading: Reading, function: v.Function, skipped: int, pinned: set[str]
) -> dict[str, Value]:
    """What to call it with. A parameter stays open if a schema can vary all that it decides."""
    machine, site, spec = reading.machine, reading.site, function.node.args
    given: dict[str, Value] = {}
    words = reading.entry.words_parameter
    read = {name for statement in function.body for name in syntax.names_read(statement)}
    for name, node in list(syntax.parameters(function.node).items())[skipped:]:
        default = machine.expressions.value(node, function.scope) if node else None
        is_words = name == reading.entry.words_parameter
        if name == reading.entry.parser_parameter:
            given |= {} if node else {name: machine.recorder.construct([PROGRAM], {}, site)}
            if reading.entry.kind == "parse":
                machine.notes.leave(site, f"the module's `{function.name}` takes no `{name}`")
        elif is_words or (reading.entry.kind == "program" and not node):
            given[name] = None if is_words else v.Unknown(f"`{name}` comes from the caller")
        elif name in pinned or not v.is_json(default) or reading.entry.kind == "program":
            if reading.entry.kind != "program" and node:
                held = f"`{name}` is held at `{ast.unparse(node)}`"
                machine.notes.leave(
                    site, f"the parameter {held}: a schema cannot vary what it decides"
                )
        else:
            given[name] = v.Parameter(name)
            machine.library.variables.add(name)
            machine.pinnable |= {name} if node else set()
            reading.parameters[name] = _parameter(function, name, default, has_default=bool(node))
    if words and reading.entry.kind == "parse" and (words != "argv" or reading.parameters):
        machine.notes.change(site, f"callers must pass `{words}` to the module as `argv=`")
    for spread in filter(None, (spec.vararg, spec.kwarg)):
        if spread.arg in read and reading.entry.kind != "program":
            machine.notes.leave(site, f"the module's entry point takes no `{spread.arg}`")
    return given


def _parameter(
    function: v.Function, name: str, default: Value, has_default: bool
) -> dict[str, Any]:
    schema: dict[str, Any] = {}
    nodes = list(syntax.own_nodes(function.body))
    tests = [n.test for n in nodes if isinstance(n, ast.If | ast.IfExp)]
    tests += [n.operand for n in nodes if isinstance(n, ast.UnaryOp) and isinstance(n.op, ast.Not)]
    uses = [n for n in nodes if isinstance(n, ast.Name) and n.id == name]
    if default is not None:
        schema["type"] = type_of(default)
    elif not has_default and uses and all(use in tests for use in uses):
        schema["type"] = "boolean"
    return schema | ({"default": default} if has_default else {})


def _add_early_flags(reading: Reading, parser: Parser) -> None:
    """The flags that a first parser takes out of the command line. Help never showed them."""
    holder = argparse.ArgumentParser(PROGRAM, add_help=False)
    holder._actions += reading.machine.carrier.early
    for argument in snapshot(holder, reading.site).arguments:
        argument.values["help"] = argparse.SUPPRESS
        parser.arguments.append(argument)
        remark = "this flag of a first parser is now a hidden flag of the only one"
        reading.machine.notes.change(argument.site, remark)
