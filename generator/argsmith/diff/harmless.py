"""Which of the expressions that building a parser evaluates are sure not to fail.

Only the syntax is looked at. An expression that has none of the forms here may do anything.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from argsmith.analysis.samples import is_opaque
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr
from argsmith.model.values import Types


class Kind(Enum):
    """What is known of the value of a harmless expression."""

    TEXT = auto()
    NO_TEXT = auto()
    UNKNOWN = auto()


_CONSTANTS = ("argparse.SUPPRESS", "math.e", "math.inf", "math.nan", "math.pi", "sys.maxsize")
_STREAMS = ("sys.stderr", "sys.stdin", "sys.stdout")
# Standard functions that never fail without arguments.
_QUERIES = {
    "datetime.date.today": Kind.NO_TEXT,
    "datetime.datetime.now": Kind.NO_TEXT,
    "dict": Kind.NO_TEXT,
    "list": Kind.NO_TEXT,
    "os.cpu_count": Kind.NO_TEXT,
    "os.getpid": Kind.NO_TEXT,
    "platform.node": Kind.TEXT,
    "set": Kind.NO_TEXT,
    "socket.gethostname": Kind.TEXT,
    "time.time": Kind.NO_TEXT,
    "uuid.uuid4": Kind.NO_TEXT,
}
# Those that never fail on one piece of printable text.
_ON_TEXT = {
    "datetime.datetime.now().strftime": Kind.TEXT,
    "os.environ.get": Kind.UNKNOWN,
    "os.getenv": Kind.UNKNOWN,
    "os.path.expanduser": Kind.TEXT,
    "pathlib.Path": Kind.NO_TEXT,
    "time.strftime": Kind.TEXT,
}
_TEXT_CONVERTERS = ("bool", "pathlib.Path", "str", "str.lower", "str.upper")  # take any word
_HELP_FIELDS = re.compile(r"%%|%\((default|prog)\)[rs]")


class Startup:
    """The code that one module runs to build a parser, whatever the command line is."""

    def __init__(self, module: Module) -> None:
        self._own_names = {function.name for function in module.functions}
        self._own_names |= {enum.name for enum in module.enums}
        self._imports = {each.name for each in module.imports}
        self._parameters = {each.name for command in module.commands for each in command.parameters}

    def kind_of(self, expression: Expr) -> Kind | None:
        """Return what the expression gives; None if it may fail, or may have an effect."""
        names = set(expression.names)
        if names & self._imports or names & self._own_names:
            return None
        return self._kind(expression.tree)

    def risk_in_command(self, root: Command) -> Expr | None:
        """Return an expression of a command, or of one below it, that may fail."""
        for path in root.walk():
            command = path[-1]
            risk = self.risk_in_help(command.description_expr)
            risk = risk or self.risk_in_arguments(command, command.arguments)
            if risk:
                return risk
        return None

    def risk_in_arguments(self, command: Command, arguments: Iterable[Argument]) -> Expr | None:
        """Return an expression of one of these arguments that may fail."""
        for argument in arguments:
            if risk := next(self._risks(command, argument), None):
                return risk
        return None

    def risk_in_help(self, text: Expr | None) -> Expr | None:
        """Return an `x-description` if it may fail, or may have a `%` that argparse refuses."""
        if text is None:
            return None
        constants = [node.value for node in ast.walk(text.tree) if isinstance(node, ast.Constant)]
        has_stray_sign = any("%" in _HELP_FIELDS.sub("", str(each)) for each in constants)
        is_text = self.kind_of(text) is Kind.TEXT
        return None if is_text and not has_stray_sign else text

    def default_may_be_text(self, argument: Argument) -> bool:
        """Return whether its default may be a string, which argparse reads as a word."""
        if argument.default_expr:
            return self.kind_of(argument.default_expr) is not Kind.NO_TEXT
        return argument.default is not None and isinstance(argument.default.value, str)

    def converts_default(self, argument: Argument) -> bool:
        """Return whether a converter that may fail gets its default as a word."""
        converters = r.converters_of(argument.value_reader)
        may_fail = any(converter.code not in _TEXT_CONVERTERS for converter in converters)
        if not may_fail or not self.default_may_be_text(argument):
            return False
        return is_opaque(argument) or not _is_number_for(converters[0].code, argument)

    def _risks(self, command: Command, argument: Argument) -> Iterator[Expr]:
        values = [argument.default_expr, argument.choices_expr, argument.hidden]
        for value in (*values, *command.conditions(argument)):
            if isinstance(value, Expr) and self.kind_of(value) is None:
                yield value
        if risk := self.risk_in_help(argument.description_expr):
            yield risk
        for converter in r.converters_of(argument.value_reader):
            if not self._only_names_a_callable(converter):
                yield converter
        is_read = argument.value_reader and self.default_may_be_text(argument)
        if argument.default_expr and is_read and not takes_any_text(argument):
            yield argument.default_expr

    def _only_names_a_callable(self, converter: Expr) -> bool:
        if self._imports.intersection(converter.names):
            return True  # the module evaluates it only when a word is read
        match converter.tree:
            case ast.Name() | ast.Lambda(ast.arguments(defaults=[], kw_defaults=[])):
                return True
            case ast.Attribute(ast.Name(owner)):
                return owner not in self._own_names
            case ast.Call(ast.Attribute(ast.Name("argparse"), "FileType"), given, []):
                return self._are_harmless(given)
        return False

    def _are_harmless(self, nodes: Iterable[ast.expr | None]) -> bool:
        return all(node is not None and self._kind(node) for node in nodes)

    def _kind(self, node: ast.expr) -> Kind | None:
        match node:
            case ast.Constant(value):
                return Kind.TEXT if isinstance(value, str) else Kind.NO_TEXT
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                return Kind.NO_TEXT
            case ast.Name(name) if name in self._parameters:
                return Kind.UNKNOWN
            case ast.Attribute() if ast.unparse(node) in (*_CONSTANTS, *_STREAMS):
                return Kind.NO_TEXT
            case ast.Tuple(items) | ast.List(items) if self._are_harmless(items):
                return Kind.NO_TEXT
            case ast.Set(items) if _are_constants(items):
                return Kind.NO_TEXT
            case ast.Dict(keys, values) if _are_constants(keys) and self._are_harmless(values):
                return Kind.NO_TEXT
            case ast.UnaryOp(ast.Not(), operand) if self._kind(operand):
                return Kind.NO_TEXT
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
                return Kind.NO_TEXT if self._are_harmless([left, right]) else None
            case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.Tuple(items) | ast.List(items)]):
                return Kind.NO_TEXT if self._are_harmless([left, *items]) else None
            case ast.BoolOp(_, alternatives):
                return self._one_of(alternatives)
            case ast.IfExp(test, first, second) if self._kind(test):
                return self._one_of([first, second])
            case ast.BinOp(left, ast.Add(), right) if self._one_of([left, right]) is Kind.TEXT:
                return Kind.TEXT
            case ast.JoinedStr(parts) if self._are_harmless(parts):
                return Kind.TEXT
            case ast.FormattedValue(shown, _, None) if self._kind(shown):
                return Kind.TEXT
            case ast.Call(callee, given, []):
                return self._call(callee, given)
        return None

    def _one_of(self, alternatives: list[ast.expr]) -> Kind | None:
        kinds = {self._kind(each) for each in alternatives}
        if None in kinds:
            return None
        return kinds.pop() if len(kinds) == 1 else Kind.UNKNOWN

    def _call(self, callee: ast.expr, given: list[ast.expr]) -> Kind | None:
        match ast.unparse(callee), given:
            case name, [] if name in _QUERIES:
                return _QUERIES[name]
            case name, [ast.Constant(str(text))] if name in _ON_TEXT and text.isprintable():
                return _ON_TEXT[name]
            case "os.environ.get" | "os.getenv", [ast.Constant(str()) as variable, fallback]:
                return self._one_of([variable, fallback])
            case "float", [ast.Constant("inf" | "-inf" | "nan")]:
                return Kind.NO_TEXT
            case "range", [ast.Constant(int())] | [ast.Constant(int()), ast.Constant(int())]:
                return Kind.NO_TEXT
            case "str", [value] if self._kind(value):
                return Kind.TEXT
        match callee, given:
            case ast.Attribute(owner, "replace"), [_, _]:
                return Kind.TEXT if self._one_of([owner, *given]) is Kind.TEXT else None
        return None


def takes_any_text(argument: Argument) -> bool:
    """Return whether reading a word for it cannot fail, and runs none of the schema's code."""
    reader = argument.value_reader
    if reader is None or argument.choices_expr:
        return False
    if isinstance(reader, r.ConverterReader):
        never_fails = reader.converter.code in _TEXT_CONVERTERS
    else:
        never_fails = isinstance(reader, r.ScalarReader) and "string" in reader.types
    return never_fails and all(isinstance(each, Types) for each in reader.schema.constraints)


def keeps_text(argument: Argument) -> bool:
    """Return whether each word that it reads stays the text that it is."""
    reader = argument.value_reader
    is_plain = isinstance(reader, r.ScalarReader) and reader.types == ("string",)
    return is_plain and takes_any_text(argument) and not (reader and reader.named_words)


def _is_number_for(converter: str, argument: Argument) -> bool:
    """Return whether `int` or `float` takes the text that is written as the default."""
    text = argument.default.value if argument.default and not argument.default_expr else ""
    pattern = r"-?[0-9]+" if converter == "int" else r"-?[0-9]+(\.[0-9]*)?(e-?[0-9]+)?|-?inf"
    return re.fullmatch(pattern, text) is not None


def _are_constants(nodes: Iterable[ast.expr | None]) -> bool:
    return all(isinstance(node, ast.Constant) for node in nodes)
