"""Read one entry point: evaluate the script, and call the entry point as a caller would."""

import argparse
import ast
from contextlib import suppress
from dataclasses import dataclass, field

from argsmith.importers.description.commands import Parameter
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.from_argparse.evaluator import declaring, expressions, functions, statements
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.attributes import attribute
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Finished, Returned
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.marks import PROGRAM
from argsmith.importers.from_argparse.parser_records import (
    ParserRecord,
    record_argument,
    record_parser,
)
from argsmith.importers.from_argparse.steps.carrying import declare_function
from argsmith.importers.from_argparse.steps.collector import StepCollector
from argsmith.importers.from_argparse.steps.library import Library
from argsmith.importers.from_argparse.steps.translation import Translation
from argsmith.model.values import JsonLiteral, type_of
from argsmith.scripts import Entry, Script, shortened, syntax


@dataclass
class Reading:
    """What the source shows of one entry point."""

    entry: Entry
    translation: Translation
    module: sym.SourceModule  # the script
    origin: Origin
    parser: ParserRecord | None = None  # None: only running shows it
    parameters: list[Parameter] = field(default_factory=list)

    @property
    def state(self) -> Evaluation:
        """The evaluation, in which further expressions of the script can be looked up."""
        return self.translation.evaluation

    @property
    def notes(self) -> Notes:
        """The notes on this entry point."""
        return self.translation.notes


def read(script: Script, entry: Entry, library: Library, pinned: set[str]) -> Reading:
    """Return the reading of an entry point, with the `pinned` parameters held at their defaults.

    Raises `ParametersPinned` to ask for more of those.
    """
    reading = _start(script, entry, library)
    state, module = reading.state, reading.module
    result = None
    with suppress(Finished, Returned):
        statements.run_block(state, module.tree.body, module.frame)
        if entry.definition:
            state.is_replaced = entry.kind != "program"
            result = _call_entry_point(reading, pinned)
    if entry.variable:
        result = module.frame.names.get(entry.variable)
    reading.parser = _record_parser(reading, result)
    if entry.kind == "parse" and not isinstance(result, sym.Namespace):
        reason = Reason(f"the module's `{entry.export}` returns only the namespace")
        reading.notes.leave(reading.origin, reason)
    _note_relative_imports(reading)
    if entry.cut:
        reason = Reason("it is bound up with the program's own work, so it stays there")
        for statement in entry.cut.staying:
            reading.notes.leave_statement(module.frame.origin(statement), reason)
    return reading


def _start(script: Script, entry: Entry, library: Library) -> Reading:
    """Return an empty reading. This is where the evaluator and the steps are tied together."""
    state = Evaluation(script, statements.run_block, expressions.evaluate)
    translation = Translation(state, library, entry is script.entries[0], declare_function)
    state.post_processing = StepCollector(translation)
    module = sym.SourceModule(script.module, script.path, shortened(script, entry), is_script=True)
    module.frame.names["__name__"] = script.module if entry.definition else "__main__"
    state.repository.modules[script.module] = module
    place = entry.definition or (entry.cut.statement if entry.cut else script.tree.body[0])
    return Reading(entry, translation, module, module.frame.origin(place))


def _record_parser(reading: Reading, result: Value) -> ParserRecord | None:
    """Return the parser that parsed; or else one that was returned; or else the last one made."""
    state = reading.state
    candidates = [state.parser, *map(sym.parser_of, sym.leaves(result)), *reversed(state.parsers)]
    parser = next((each for each in candidates if isinstance(each, argparse.ArgumentParser)), None)
    if parser is None:
        return None
    record = record_parser(parser, reading.origin)
    for action in reading.translation.early_flags:
        argument = record_argument(action, reading.origin)
        argument.values["help"] = argparse.SUPPRESS  # the help never showed it
        record.arguments.append(argument)
        remark = "this flag of a first parser is now a hidden flag of the only one"
        reading.notes.change(argument.origin, remark)
    return record


def _note_relative_imports(reading: Reading) -> None:
    script = reading.state.script
    if "." in script.module:
        return
    remark = "this is read as an absolute import; set --root to the folder above the package"
    for node in script.tree.body:
        if isinstance(node, ast.ImportFrom) and node.level:
            reading.notes.change(reading.module.frame.origin(node), remark)


def _call_entry_point(reading: Reading, pinned: set[str]) -> Value:
    """Return what the entry point gives its caller, or the parser or object that it fills."""
    state, entry = reading.state, reading.entry
    callee, bound = _find_entry_point(reading), []
    if isinstance(callee, sym.Partial):
        callee, bound = callee.callee, list(callee.arguments)
    if not isinstance(callee, sym.Function):
        return None
    reading.translation.outermost = callee.node
    if entry.kind != "program" and callee.decorators - {"staticmethod", "classmethod"}:
        reading.notes.leave(reading.origin, Reason("the module's entry point has no decorator"))
    given = _choose_arguments(reading, callee, len(bound), pinned)
    result = functions.enter(state, callee, bound, given)
    if entry.kind == "class":
        (instance,) = bound
        parse_args = instance.of.find("parse_args")
        if isinstance(parse_args, sym.Function):
            reading.translation.outermost = parse_args.node
            functions.enter(state, parse_args, [instance], {})
        return instance
    if "." in entry.name and entry.kind != "program":
        remark = f"the module's `{entry.export}` is a function, not a method"
        reading.notes.change(reading.origin, remark)
    return given.get(entry.parser_parameter or "") if entry.kind == "extend" else result


def _find_entry_point(reading: Reading) -> Value:
    """Return the function to call. For a method or a class, it is bound to a new object."""
    state = reading.state
    name, _, method = reading.entry.name.partition(".")
    found = state.repository.lookup(name, reading.module.frame)
    if not isinstance(found, sym.Class):
        return found
    instance = sym.Instance(found, made_by=sym.unknown("it uses an object of the script"))
    needs_object = method and not getattr(found.find(method), "decorators", None)
    if needs_object and isinstance(initialiser := found.find("__init__"), sym.Function):
        functions.enter(state, initialiser, [instance], {})
    return attribute(state, instance, method or "__init__", found.frame)


def _choose_arguments(
    reading: Reading, function: sym.Function, bound: int, pinned: set[str]
) -> dict[str, Value]:
    """Return what to call the entry point with. A parameter that is left out has its default."""
    entry, origin = reading.entry, reading.origin
    given: dict[str, Value] = {}
    for name, default in list(syntax.parameters(function.node).items())[bound:]:
        if name == entry.parser_parameter:
            if default is None:
                given[name] = declaring.new_parser(reading.state, [PROGRAM], {}, origin)
            if entry.kind == "parse":
                reason = Reason(f"the module's `{function.name}` takes no `{name}`")
                reading.notes.leave(origin, reason)
        elif name == entry.words_parameter:
            given[name] = None
        elif entry.kind != "program" and _keep_open(reading, function, name, default, pinned):
            given[name] = sym.OpenParameter(name)
    if entry.kind != "program":
        _note_signature_changes(reading, function)
    return given


def _keep_open(
    reading: Reading, function: sym.Function, name: str, node: ast.expr | None, pinned: set[str]
) -> bool:
    """Make a parameter one of the schema's, if that can vary all that it decides. Say if so."""
    if node is None:
        parameter = Parameter(name, "boolean" if _is_only_tested(name, function) else None)
    else:
        default = expressions.evaluate(reading.state, node, function.frame)
        if name in pinned or not sym.is_json(default):
            held = f"the parameter `{name}` is held at `{ast.unparse(node)}`"
            reason = Reason("a schema cannot vary what it decides").within(held)
            reading.notes.leave(reading.origin, reason)
            return False
        reading.state.pinnable.add(name)
        json_type = None if default is None else type_of(default)
        parameter = Parameter(name, json_type, JsonLiteral(default))
    reading.translation.library.reserved.add(name)
    reading.parameters.append(parameter)
    return True


def _is_only_tested(name: str, function: sym.Function) -> bool:
    """Return whether a function uses a name, and only for its truth."""
    uses, tests = set(), set()
    for node in syntax.own_nodes(function.body):
        match node:
            case ast.If(test=test) | ast.IfExp(test=test) | ast.UnaryOp(ast.Not(), test):
                tests.add(test)
            case ast.Name() if node.id == name:
                uses.add(node)
    return bool(uses) and uses <= tests


def _note_signature_changes(reading: Reading, function: sym.Function) -> None:
    words = reading.entry.words_parameter
    if words and reading.entry.kind == "parse" and (words != "argv" or reading.parameters):
        reading.notes.change(
            reading.origin, f"callers must pass `{words}` to the module as `argv=`"
        )
    for spread in filter(None, (function.node.args.vararg, function.node.args.kwarg)):
        if any(spread.arg in syntax.names_read(statement) for statement in function.body):
            reason = Reason(f"the module's entry point takes no `{spread.arg}`")
            reading.notes.leave(reading.origin, reason)
