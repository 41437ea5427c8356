"""A call of any method of a parser. A parse is only noted, as there are no words to parse."""

import argparse
import ast
from typing import Any

from argsmith.importers.description.notes import Origin, Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import declaring
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation, Parse
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate, NotFolded
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.scripts import syntax

_LEFTOVERS = sym.unknown(
    "the module's `parse_args` does not return the words that it does not know"
)
_ADDERS = {
    "add_argument": declaring.add_argument,
    "add_argument_group": declaring.add_argument_group,
    "add_mutually_exclusive_group": declaring.add_mutually_exclusive_group,
    "add_subparsers": declaring.add_subparsers,
    "add_parser": declaring.add_parser,
}


def call_parser_method(
    state: Evaluation,
    method: sym.Method,
    given: list[Value],
    keywords: dict[str, Value],
    origin: Origin,
) -> Value:
    """Return the result of a method of a parser, a group or a set of subcommands."""
    if state.mode.is_tentative:
        raise CannotTranslate("it uses a parser")
    owner, name = method.owner, method.name
    given = [declaring.real_constant(value) for value in given]
    keywords = {key: declaring.real_constant(value) for key, value in keywords.items()}
    if name in _ADDERS:
        return _ADDERS[name](state, owner, given, keywords, origin)
    if name in syntax.PARSE_METHODS:
        named = dict(zip(("args", "namespace"), given, strict=False)) | keywords
        return _parse(state, method, named.get("args"), named.get("namespace"), origin)
    if name == "get_default":
        declaring.require_plain(state, given, "which default it reads")
        return declaring.call_argparse(state, owner.get_default, *given)
    if name == "set_defaults":
        declaring.set_defaults(state, owner, keywords, origin)
        return None
    if name == "register":
        declaring.require_plain(state, given[:2], "its name")
        state.registry[tuple(given[:2])] = given[-1]
        return None
    raise NotFolded


def _parse(
    state: Evaluation, method: sym.Method, words: Value, namespace: Value, origin: Origin
) -> Value:
    parser, ignores_unknown = method.owner, "known" in method.name
    has_fixed_words = words is not None and sym.is_plain(words)
    if has_fixed_words and not state.mode.is_loading:
        state.fixed_parses.append(origin)
    if words in ([], (), "") and not ignores_unknown:
        return _defaults(parser)
    if state.mode.is_loading or has_fixed_words:
        return sym.unknown("it parses words other than the command line's")
    if namespace is not None:
        state.pin(namespace)
        state.leave(origin, Reason("the module parses into a namespace of its own"))
    state.pin(words)
    state.pin_conditions()
    if words is not None and words is not _LEFTOVERS and not _is_command_line(words):
        state.leave(origin, Reason("the module parses the command line, not these words"))
    if "intermixed" in method.name:
        reason = Reason(f"`parse_args` is not intermixed; call `{method.name}` on a parser")
        state.leave(origin, reason)
    parse = Parse(parser, origin, ignores_unknown, words is _LEFTOVERS, len(parser._actions))
    result: Value = sym.Namespace(parser)
    if origin in state.hindsight.lookaheads:
        state.early_results[origin] = state.post_processing.looked_ahead(parse)
        result = sym.Residual(state.early_results[origin])
    else:
        _note_extension(state, parse)
        state.post_processing.parsed(parse)
        state.last_parse = parse
    return (result, _LEFTOVERS) if ignores_unknown else result


def _note_extension(state: Evaluation, parse: Parse) -> None:
    """Take note if arguments were added since the parse before, which then only looked ahead."""
    before = state.last_parse
    has_grown = before is not None and before.parser is parse.parser and before.size < parse.size
    if before and has_grown:
        remark = "the module does not stop here for --help or a mistake, but reads all flags first"
        state.notes.change(before.origin, remark)
    if before and (has_grown or state.lost_a_declaration):
        state.extended_after.add(before.origin)
    state.lost_a_declaration = False


def _is_command_line(words: Value) -> bool:
    """Return whether the words are `sys.argv[1:]`."""
    match words:
        case sym.Residual(ast.Subscript(ast.Constant(owner), ast.Slice() as part)):
            return sym.dotted_name(owner) == "sys.argv" and ast.unparse(part) == "1:"
    return False


def _defaults(parser: Any) -> argparse.Namespace:
    """Return what an empty command line gives."""
    found: dict[str, Value] = {}
    for action in parser._actions:
        if argparse.SUPPRESS in (action.dest, action.default):
            continue
        default = action.default
        if isinstance(default, str) and action.type is not None:  # argparse would convert it
            default = sym.Unknown(only_running_shows(f"the default of `{action.dest}`"))
        found.setdefault(action.dest, default)
    return argparse.Namespace(**parser._defaults | found)
