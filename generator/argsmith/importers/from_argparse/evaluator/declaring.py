"""The calls that build a parser, made on real parsers so that argparse applies its own rules.

Values that argparse only stores may be expressions. They are put in place after the call.
"""

import argparse
import ast
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

from argsmith.importers.description.notes import Origin, Reason, only_running_shows
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.alternatives import exclude_each_other
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.evaluator.failures import CannotTranslate
from argsmith.importers.from_argparse.evaluator.residuals import either
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.marks import (
    ACTIONS,
    CONDITIONS,
    CUSTOM_ACTION,
    FORMATTERS,
    ORIGIN,
    PRESET_ADDER,
    PROGRAM,
    UNNAMED,
)

_Made = TypeVar("_Made")

_TEXTS = ("prog", "usage", "description", "epilog")
PARSER_OPTIONS = (
    *_TEXTS,
    *("parents", "formatter_class", "prefix_chars", "fromfile_prefix_chars"),
    *("argument_default", "conflict_handler", "add_help", "allow_abbrev", "exit_on_error"),
)
_ONLY_STORED = ("type", "choices", "help", "metavar", "version", "deprecated")
_OF_ANY_ACTION = ("dest", "nargs", "const", "default", "required")
_SET_LATER_PLAINLY = ("title", "dest", "required", "allow_abbrev")
_SET_LATER = (*_TEXTS, *_ONLY_STORED, *_SET_LATER_PLAINLY, "default")
_CONSTANTS = ("SUPPRESS", "OPTIONAL", "ZERO_OR_MORE", "ONE_OR_MORE", "REMAINDER", "PARSER")


def new_parser(
    state: Evaluation, arguments: list[Value], keywords: dict[str, Value], origin: Origin
) -> argparse.ArgumentParser:
    """Return the result of `ArgumentParser(...)`."""

    def make(**options: Any) -> argparse.ArgumentParser:
        return argparse.ArgumentParser(PROGRAM, **options)

    given = dict(zip(PARSER_OPTIONS, arguments, strict=False)) | keywords
    parser = _construct(state, make, given, origin)
    if not state.mode.is_loading:
        state.parsers.append(parser)
    return parser


def add_parser(
    state: Evaluation, owner: Any, names: list[Value], keywords: dict[str, Value], origin: Origin
) -> argparse.ArgumentParser:
    """Add a subcommand, and return its parser."""
    if name := keywords.pop("name", None):
        names = [*names, name]
    is_first = not owner.choices
    if is_first and owner is state.given_subparsers and not sym.is_plain(names):
        names = [UNNAMED]
    require_plain(state, names, "its name")
    if state.mode.conditions:
        state.pin_conditions()
        state.leave(origin, Reason("the subcommand is there whatever the test around it gives"))
    return _construct(state, lambda **rest: owner.add_parser(*names, **rest), keywords, origin)


def add_argument(
    state: Evaluation, owner: Any, flags: list[Value], keywords: dict[str, Value], origin: Origin
) -> argparse.Action:
    """Add an argument, and return its action."""
    require_plain(state, flags, "its flags")
    for key in ("type", "action"):
        if isinstance(keywords.get(key), str):
            keywords[key] = state.registry.get((key, keywords[key]), keywords[key])
    stored = {key: keywords.pop(key) for key in _ONLY_STORED if key in keywords}
    kind, custom = keywords.get("action"), None
    standard_name = sym.dotted_name(kind).removeprefix("argparse.")
    if standard_name in ACTIONS:
        keywords["action"] = getattr(argparse, standard_name)
    elif not sym.is_plain(kind):
        state.pin(kind)
        custom = kind
        keywords = _standing_in_for(custom, keywords)
    if not sym.is_plain(keywords.get("required")):
        state.pin(keywords.pop("required"))
        state.leave(origin, only_running_shows("whether it is `required`"))
    for key in ("dest", "nargs"):
        require_plain(state, keywords.get(key), f"its `{key}`")
    for key in sorted(keywords.keys() - {"action", *_OF_ANY_ACTION}):
        del keywords[key]
        state.leave(origin, Reason(f"argparse has no `{key}`"))
    _free_flags(state, owner, flags)
    action: argparse.Action = call_argparse(state, owner.add_argument, *flags, **keywords)
    if action.nargs == 0:
        stored = {key: stored[key] for key in ("help", "version") if key in stored}
    vars(action).update(stored)
    setattr(action, CUSTOM_ACTION, custom)
    return _marked(state, action, origin)


def _free_flags(state: Evaluation, owner: Any, flags: list[str]) -> None:
    """Let flags be added again if the arguments that have them never exist beside the new one."""
    for flag in flags:
        holders = [action for action in owner._actions if flag in action.option_strings]
        others = [getattr(action, CONDITIONS, ()) for action in holders]
        if all(exclude_each_other(state.mode.conditions, each) for each in others):
            owner._option_string_actions.pop(flag, None)


def add_argument_group(
    state: Evaluation, owner: Any, given: list[Value], keywords: dict[str, Value], origin: Origin
) -> Any:
    """Add a section of the help, and return it."""
    texts = {}
    for key, text in (dict(zip(("title", "description"), given, strict=False)) | keywords).items():
        if sym.is_plain(text):
            texts[key] = text
        else:
            state.leave(origin, only_running_shows(f"the group's `{key}`"))
    return _marked(state, call_argparse(state, owner.add_argument_group, **texts), origin)


def add_mutually_exclusive_group(
    state: Evaluation, owner: Any, given: list[Value], keywords: dict[str, Value], origin: Origin
) -> Any:
    """Add an exclusive group, and return it."""
    require_plain(state, [given, keywords], "whether the group is required")
    group = call_argparse(state, owner.add_mutually_exclusive_group, *given, **keywords)
    return _marked(state, group, origin)


def add_subparsers(
    state: Evaluation, owner: Any, given: list[Value], keywords: dict[str, Value], origin: Origin
) -> Any:
    """Add the choice of a subcommand, and return its action."""
    if keywords.pop("parser_class", None):
        state.leave(origin, Reason("subcommands get argparse's own `parser_class`"))
    require_plain(state, keywords, "how the subcommands are set up")
    keywords.setdefault("prog", PROGRAM)
    return _marked(state, call_argparse(state, owner.add_subparsers, *given, **keywords), origin)


def set_defaults(state: Evaluation, owner: Any, defaults: dict[str, Value], origin: Origin) -> None:
    """Set defaults. Under an open test, each becomes an expression that holds the test."""
    if not state.mode.conditions:
        call_argparse(state, owner.set_defaults, **defaults)
        return
    for dest, value in defaults.items():
        actions = [action for action in owner._actions if action.dest == dest]
        for action in actions:
            own = getattr(action, CONDITIONS, ())
            if not exclude_each_other(own, state.mode.conditions):
                action.default = _where_tests_hold(state, value, action.default, own)
        if not actions and dest not in owner._defaults:
            state.notes.change(origin, f"`{dest}` is `None` where nothing sets it, and not missing")
        owner._defaults[dest] = _where_tests_hold(state, value, owner._defaults.get(dest), ())


def _where_tests_hold(
    state: Evaluation, value: Value, otherwise: Value, granted: tuple[ast.expr, ...]
) -> Value:
    """Return a value that depends on the open tests, but for those that are `granted`."""
    for condition in reversed(state.mode.conditions):
        if condition not in granted:
            value = either(state, condition, value, otherwise)
    return value


def set_attribute(state: Evaluation, owner: Any, name: str, value: Value, origin: Origin) -> None:
    """Carry out `parser.description = ...`, `subparsers.required = True` and the like."""
    if name == "formatter_class":
        value = _formatter(state, value, origin)
    elif name == "add_argument" and isinstance(value, sym.Partial) and not state.mode.conditions:
        name = PRESET_ADDER
    elif name not in _SET_LATER or state.mode.conditions:
        state.leave(origin, Reason(f"a schema cannot set a parser's `{name}` like this"))
        return
    elif name in _SET_LATER_PLAINLY:
        require_plain(state, value, f"its `{name}`")
    setattr(owner, name, real_constant(value))


def require_plain(state: Evaluation, value: Value, what: str) -> None:
    """Raise `CannotTranslate` unless a value that argparse has to act on is plain data."""
    if not sym.is_plain(value):
        state.pin(value)
        raise CannotTranslate(only_running_shows(what))


def call_argparse(
    state: Evaluation, function: Callable[..., Any], /, *given: Value, **keywords: Value
) -> Any:
    """Return what a real function of argparse returns. Its errors become `CannotTranslate`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(*given, **keywords)
    except (argparse.ArgumentError, LookupError, TypeError, ValueError, SystemExit) as error:
        state.pin_conditions()
        raise CannotTranslate(f"argparse refuses it: {error}") from None


def real_constant(value: Value) -> Value:
    """Return one of argparse's own constants as itself, and any other value as it is."""
    name = sym.dotted_name(value).removeprefix("argparse.")
    if name in _CONSTANTS and value.module == "argparse":
        return getattr(argparse, name)
    return value


def _construct(
    state: Evaluation, make: Callable[..., Any], given: dict[str, Value], origin: Origin
) -> argparse.ArgumentParser:
    texts = {key: real_constant(given.pop(key)) for key in _TEXTS if key in given}
    options = {}
    for key, value in given.items():
        try:
            options[key] = _option(state, key, value, origin)
        except CannotTranslate as error:
            state.leave(origin, error.reason.within(f"`{key}`"))
    parser: argparse.ArgumentParser = call_argparse(state, make, **options)
    vars(parser).update({key: text for key, text in texts.items() if text is not None})
    setattr(parser, ORIGIN, origin)
    return parser


def _option(state: Evaluation, key: str, value: Value, origin: Origin) -> Any:
    """Return what a real parser is given for one of its settings."""
    if key == "parents":
        parents = [sym.parser_of(parent) for parent in sym.leaves(value)]
        if None in parents:
            state.leave(origin, only_running_shows("one of its `parents`"))
        return list(filter(None, parents))
    if key == "formatter_class":
        return _formatter(state, value, origin)
    if key not in (*PARSER_OPTIONS, "help", "aliases"):
        raise CannotTranslate("a schema has no such setting")
    value = real_constant(value)
    require_plain(state, value, "its value")
    return value


def _formatter(state: Evaluation, value: Value, origin: Origin) -> Any:
    """Return the formatter of argparse that a value is, or the nearest that it derives from."""
    for kind in value.lineage() if isinstance(value, sym.Class) else [value]:
        name = sym.dotted_name(kind).removeprefix("argparse.")
        if name in FORMATTERS:
            if isinstance(value, sym.Class):
                state.leave(origin, Reason(f"help is laid out by `{name}`, not by `{value.name}`"))
            return getattr(argparse, name)
    raise CannotTranslate("a schema has only argparse's own formatters")


def _standing_in_for(action: Value, keywords: dict[str, Value]) -> dict[str, Value]:
    """Return the keywords of a standard action that takes the same words as a custom one."""
    kept = {key: value for key, value in keywords.items() if key in _OF_ANY_ACTION}
    if kept.get("nargs") == 0 or _takes_no_words(action):
        kept.pop("nargs", None)
        kept.setdefault("const", True)
        kept["action"] = "store_const"
    return kept


def _takes_no_words(action: Value) -> bool:
    """Return whether an action class of the script is a switch."""
    if not isinstance(action, sym.Class):
        return False
    stated = any("nargs=0" in ast.unparse(kind.node) for kind in action.readable_lineage())
    return stated or action.derives_from("TrueAction", "FalseAction", "ConstAction")


def _marked(state: Evaluation, made: _Made, origin: Origin) -> _Made:
    setattr(made, ORIGIN, origin)
    setattr(made, CONDITIONS, state.mode.conditions)
    return made
