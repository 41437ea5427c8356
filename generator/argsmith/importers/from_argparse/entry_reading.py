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
from argsmith.importers.from_argparse.evaluator.evaluation import (
    Evaluation,
    Finished,
    Hindsight,
    Returned,
)
from argsmith.importers.from_argparse.evaluator.skipping import note_lost_arguments
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.given_subparsers import new_subparsers, record_subcommands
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

_STAYS = Reason("it is bound up with the program's own work, so it stays there")
_USES_PARSER = Reason("it uses the parser; the module's `build_parser()` gives one")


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


def read(script: Script, entry: Entry, library: Library, hindsight: Hindsight) -> Reading:
    """Return the reading of an entry point.

    Raises `ParametersPinned` or `ValueShared` to ask for another one, with more hindsight.
    """
    reading = _start(script, entry, library)
    state, module = reading.state, reading.module
    state.hindsight = hindsight
    result = None
    with suppress(Finished, Returned):
        statements.run_block(state, module.tree.body, module.frame)
        if entry.definition:
            state.is_replaced = entry.kind != "program"
            result = _call_entry_point(reading)
    if entry.variable:
        result = module.frame.names.get(entry.variable)
    if state.last_parse and entry.kind not in ("parse", "program", "class"):
        state.extended_after.add(state.last_parse.origin)
    reading.parser = _record_parser(reading, result)
    _note_result(reading, result)
    _note_words(reading)
    _note_relative_imports(reading)
    if entry.cut:
        for statement in entry.cut.staying:
            reason = _USES_PARSER if isinstance(statement, ast.FunctionDef) else _STAYS
            reading.notes.leave_statement(module.frame.origin(statement), reason)
            note_lost_arguments(state, statement, module.frame)
    return reading


def _note_result(reading: Reading, result: Value) -> None:
    """Report it if the entry point returns something other than the module's will."""
    entry = reading.entry
    if entry.kind == "parse" and not isinstance(result, sym.Namespace):
        reason = Reason(f"the module's `{entry.export}` returns only the namespace")
        reading.notes.leave(reading.origin, reason)
    is_parser = isinstance(sym.parser_of(result), argparse.ArgumentParser)
    if entry.kind == "build" and entry.export and not is_parser:
        reason = Reason(f"the module's `{entry.export}` returns the parser, and nothing else")
        reading.notes.leave(reading.origin, reason)


def _note_words(reading: Reading) -> None:
    """Report it if the module will read other words than the script does."""
    state, words = reading.state, reading.entry.words_parameter
    if state.last_parse is None:
        for origin in state.fixed_parses:
            reason = Reason("it parses these words and not the command line; the module does not")
            reading.notes.leave(origin, reason)
    if words and isinstance(reading.entry.definition, ast.FunctionDef):
        default = syntax.parameters(reading.entry.definition)[words]
        if isinstance(default, ast.List | ast.Tuple) and reading.entry.kind == "parse":
            reason = Reason(f"without `{words}`, the module parses the command line")
            reading.notes.leave(reading.origin, reason)
        for origin in state.early_results:
            reason = Reason(f"here the module looks at `sys.argv`, even if it is given `{words}`")
            reading.notes.leave(origin, reason)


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
    if state.given_subparsers:
        return record_subcommands(state, reading.origin)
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


def _call_entry_point(reading: Reading) -> Value:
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
    given = _choose_arguments(reading, callee, len(bound))
    result = functions.enter(state, callee, bound, given)
    if entry.kind == "class":
        (instance,) = bound
        parse_args = instance.of.find("parse_args")
        if isinstance(parse_args, sym.Function):
            reading.translation.outermost = parse_args.node
            functions.enter(state, parse_args, [instance], {})
        return instance
    if "." in entry.name and entry.export:
        remark = f"the module's `{entry.export}` is a function, not a method"
        reading.notes.change(reading.origin, remark)
    if entry.kind != "extend":
        return result
    extended = given.get(entry.parser_parameter or "")
    if isinstance(result, argparse.ArgumentParser) and result is not extended:
        remark = f"the module's `{entry.export}` adds to the parser that it gets, and makes none"
        reading.notes.change(reading.origin, remark)
        return result
    return extended


def _find_entry_point(reading: Reading) -> Value:
    """Return the function to call. For a method or a class, it is bound to a new object."""
    state = reading.state
    name, _, method = reading.entry.name.partition(".")
    found = state.repository.lookup(name, reading.module.frame)
    if not isinstance(found, sym.Class):
        return found
    instance = sym.Instance(found, made_by=sym.unknown("it uses an object of the script"))
    needs_object = method not in ("", "__init__") and not getattr(
        found.find(method), "decorators", None
    )
    initialiser = found.find("__init__")
    if needs_object and not reading.entry.skips_init and isinstance(initialiser, sym.Function):
        functions.enter(state, initialiser, [instance], {})
    return attribute(state, instance, method or "__init__", found.frame)


def _choose_arguments(reading: Reading, function: sym.Function, bound: int) -> dict[str, Value]:
    """Return what to call the entry point with. A parameter that is left out has its default."""
    entry, origin = reading.entry, reading.origin
    given: dict[str, Value] = {}
    for name, default in list(syntax.parameters(function.node).items())[bound:]:
        if name in entry.parent_parameters:
            parent = argparse.ArgumentParser(PROGRAM, add_help=False)
            given[name] = [] if entry.parent_parameters[name] else parent
            reading.notes.change(origin, f"the module's `{entry.export}` takes no `{name}`")
        elif name == entry.parser_parameter:
            if name == entry.subparsers_parameter and default is None:
                given[name] = new_subparsers(reading.state, origin)
            elif name == entry.subparsers_parameter:
                remark = f"in place of `{name}`, the module takes the subcommand's own `parser`"
                reading.notes.change(origin, remark)
            elif default is None:
                given[name] = declaring.new_parser(reading.state, [PROGRAM], {}, origin)
            if entry.kind == "parse":
                reason = Reason(f"the module's `{function.name}` takes no `{name}`")
                reading.notes.leave(origin, reason)
        elif name == entry.words_parameter:
            given[name] = None
        elif entry.kind != "program" and _keep_open(reading, function, name, default):
            given[name] = sym.OpenParameter(name)
        elif entry.kind == "program" and _declarations_read(name, function):
            reason = Reason(f"the parameter `{name}` is not one of the module's")
            reading.notes.leave(origin, reason)
    if entry.kind != "program":
        _note_signature_changes(reading, function)
    return given


def _declarations_read(name: str, function: sym.Function) -> bool:
    """Return whether the statements of a function that build a parser use a name."""
    for statement in function.body:
        declares = any(map(syntax.is_declaration, syntax.calls([statement])))
        if declares and name in syntax.names_read(statement):
            return True
    return False


def _keep_open(reading: Reading, function: sym.Function, name: str, node: ast.expr | None) -> bool:
    """Make a parameter one of the schema's, if that can vary all that it decides. Say if so."""
    if node is None:
        parameter = Parameter(name, "boolean" if _is_only_tested(name, function) else None)
    else:
        default = expressions.evaluate(reading.state, node, function.frame)
        if name in reading.state.hindsight.pinned or not sym.is_json(default):
            held = f"the parameter `{name}` is held at `{ast.unparse(node)}`"
            reason = Reason("a schema cannot vary what it decides").within(held)
            reading.notes.leave(reading.origin, reason)
            return False
        reading.state.pinnable.add(name)
        json_type = None if default is None else type_of(default)
        parameter = Parameter(name, json_type, JsonLiteral(default))
    reading.translation.library.reserved.add(name)
    reading.translation.parameters.append(name)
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
