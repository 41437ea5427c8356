"""Calls of argparse, made on real parsers so that argparse itself applies its rules.

Values that argparse only stores may be expressions. They are put in place after the call.
"""

import argparse
import ast
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from argsmith.importers import values as v
from argsmith.importers.evaluator.folding import NotFolded
from argsmith.importers.snapshot import ACTIONS, FORMATTERS, PROGRAM, SITE, WHEN
from argsmith.importers.values import Site, Stuck, Value
from argsmith.scripts import syntax

if TYPE_CHECKING:
    from argsmith.importers.evaluator.machine import Machine

_TEXTS = ("prog", "usage", "description", "epilog")
_STORED = ("type", "choices", "help", "metavar", "version", "deprecated")
_CONSTANTS = ("SUPPRESS", "OPTIONAL", "ZERO_OR_MORE", "ONE_OR_MORE", "REMAINDER", "PARSER")
WORDS = v.Unknown("the module's `parse_args` does not return the words that it does not know")


class Recorder:
    OPTIONS = (
        *_TEXTS,
        *("parents", "formatter_class", "prefix_chars", "fromfile_prefix_chars"),
        *("argument_default", "conflict_handler", "add_help", "allow_abbrev", "exit_on_error"),
    )

    def __init__(self, machine: "Machine") -> None:
        self.machine = machine
        self.made: list[argparse.ArgumentParser] = []
        self.registry: dict[tuple[Value, ...], Value] = {}  # of `parser.register`

    def construct(
        self,
        arguments: list[Value],
        keywords: dict[str, Value],
        site: Site,
        make: Callable[..., Any] | None = None,
    ) -> argparse.ArgumentParser:
        given = dict(zip(self.OPTIONS, arguments, strict=False)) | keywords
        texts = {key: _constant(given.pop(key)) for key in _TEXTS if key in given}
        options = {} if make else {"prog": PROGRAM}
        for key, value in given.items():
            try:
                options[key] = self._option(key, value, site)
            except Stuck as stuck:
                self.machine.leave(site, f"`{key}`: {stuck}")
        parser: argparse.ArgumentParser = self._real(make or argparse.ArgumentParser, **options)
        vars(parser).update({key: text for key, text in texts.items() if text is not None})
        setattr(parser, SITE, site)
        if not make and not self.machine.loading:
            self.made.append(parser)
        return parser

    def call(
        self, owner: Any, method: str, given: list[Value], keywords: dict[str, Value], site: Site
    ) -> Value:
        if self.machine.tentative:
            raise Stuck("it uses a parser")
        given = [_constant(value) for value in given]
        keywords = {key: _constant(value) for key, value in keywords.items()}
        match method:
            case "add_argument":
                return self._add_argument(owner, given, keywords, site)
            case "add_argument_group":
                texts = dict(zip(("title", "description"), given, strict=False)) | keywords
                for key, text in list(texts.items()):
                    if not v.is_plain(text):
                        self.machine.leave(site, f"only running shows the group's `{key}`")
                        del texts[key]
                return self._marked(self._real(owner.add_argument_group, **texts), site)
            case "add_mutually_exclusive_group":
                self._plain([given, keywords], "whether the group is required")
                return self._marked(self._real(getattr(owner, method), *given, **keywords), site)
            case "add_subparsers":
                if keywords.pop("parser_class", None):
                    self.machine.leave(site, "subcommands get argparse's own `parser_class`")
                self._plain(keywords, "how the subcommands are set up")
                action = self._real(owner.add_subparsers, *given, **{"prog": PROGRAM} | keywords)
                return self._marked(action, site)
            case "add_parser":
                return self._add_parser(owner, given, keywords, site)
            case "set_defaults":
                return self._set_defaults(owner, keywords)
            case "get_default":
                return self._real(owner.get_default, *self._plain(given, "which default it reads"))
            case _ if method in syntax.PARSE_METHODS:
                return self._parse(owner, method, given, keywords, site)
            case "register":
                self.registry[tuple(self._plain(given[:2], "its name"))] = given[-1]
                return None
        raise NotFolded

    def change(self, owner: Any, name: str, value: Value, site: Site) -> None:
        """`parser.description = ...`, `subparsers.required = True` and the like."""
        known = (*_TEXTS, *_STORED, "title", "default", "dest", "required", "allow_abbrev")
        if name == "formatter_class":
            value = self._option(name, value, site)
        elif name not in known or self.machine.conditions:
            self.machine.leave(site, f"a schema cannot set a parser's `{name}` like this")
            return
        elif name in ("title", "dest", "required", "allow_abbrev"):
            self._plain(value, f"its `{name}`")
        setattr(owner, name, _constant(value))

    def _option(self, key: str, value: Value, site: Site) -> Any:
        if key == "parents":
            parents = [v.parser_of(parent) for parent in v.leaves(value)]
            if None in parents:
                self.machine.leave(site, "only running shows one of its `parents`")
            return list(filter(None, parents))
        if key == "formatter_class":
            kinds = value.lineage() if isinstance(value, v.Class) else [value]
            names = [k.dotted.removeprefix("argparse.") for k in kinds if isinstance(k, v.Imported)]
            if not FORMATTERS.keys() & names:
                raise Stuck("a schema has only argparse's own formatters")
            name = next(name for name in names if name in FORMATTERS)
            if isinstance(value, v.Class):
                self.machine.leave(site, f"help is laid out by `{name}`, not by `{value.name}`")
            return getattr(argparse, name)
        if key not in (*self.OPTIONS, "help", "aliases"):
            raise Stuck("a schema has no such setting")
        return self._plain(_constant(value), "its value")

    def _add_argument(
        self, owner: Any, flags: list[Value], keywords: dict[str, Value], site: Site
    ) -> argparse.Action:
        self._plain(flags, "its flags")
        for key in ("type", "action"):
            if isinstance(keywords.get(key), str):
                keywords[key] = self.registry.get((key, keywords[key]), keywords[key])
        stored = {key: keywords.pop(key) for key in _STORED if key in keywords}
        kind, custom = keywords.get("action"), None
        if isinstance(kind, v.Imported) and kind.dotted.removeprefix("argparse.") in ACTIONS:
            keywords["action"] = getattr(argparse, kind.dotted.removeprefix("argparse."))
        elif not v.is_plain(kind):
            self.machine.pin(kind)
            custom = keywords.pop("action")
            known = ("dest", "nargs", "const", "default", "required")
            keywords = {key: value for key, value in keywords.items() if key in known}
            if keywords.get("nargs") == 0 or _takes_no_words(custom):
                keywords = {key: value for key, value in keywords.items() if key != "nargs"}
                keywords = {"const": True} | keywords | {"action": "store_const"}
        if not v.is_plain(keywords.get("required")):
            self.machine.pin(keywords.pop("required"))
            self.machine.leave(site, "only running shows whether it is `required`")
        for key in ("dest", "nargs"):
            self._plain(keywords.get(key), f"its `{key}`")
        action: argparse.Action = self._real(owner.add_argument, *flags, **keywords)
        if action.nargs == 0:
            stored = {key: stored[key] for key in ("help", "version") if key in stored}
        vars(action).update(stored, custom=custom)
        return self._marked(action, site)  # type: ignore[no-any-return]

    def _add_parser(
        self, owner: Any, given: list[Value], keywords: dict[str, Value], site: Site
    ) -> argparse.ArgumentParser:
        names = self._plain([*given, *filter(None, [keywords.pop("name", None)])], "its name")
        for condition in self.machine.conditions:
            self.machine.pin(v.Residual(condition))
            self.machine.leave(site, "the subcommand is there whatever the test around it gives")
        return self.construct([], keywords, site, lambda **rest: owner.add_parser(*names, **rest))

    def _set_defaults(self, owner: Any, defaults: dict[str, Value]) -> None:
        for condition in reversed(self.machine.conditions):
            either = self.machine.statements.either
            defaults = {k: either(condition, x, owner.get_default(k)) for k, x in defaults.items()}
        self._real(owner.set_defaults, **defaults)

    def _parse(
        self, parser: Any, method: str, given: list[Value], keywords: dict[str, Value], site: Site
    ) -> Value:
        named = dict(zip(("args", "namespace"), given, strict=False)) | keywords
        words = named.get("args")
        if words in ([], (), "") and "known" not in method:
            return _defaults(parser)
        if self.machine.loading or (words is not None and v.is_plain(words)):
            return v.Unknown("it parses words other than the command line's")
        if named.get("namespace") is not None:
            self.machine.pin(named["namespace"])
            self.machine.leave(site, "the module parses into a namespace of its own")
        self.machine.pin(words)
        for condition in self.machine.conditions:
            self.machine.pin(v.Residual(condition))
        if words is not None and words is not WORDS and not self._is_command_line(words):
            self.machine.leave(site, "the module parses the command line, not these words")
        if "intermixed" in method:
            self.machine.leave(site, f"`parse_args` is not intermixed; call `{method}` on a parser")
        known = "known" in method
        self.machine.carrier.parsed(parser, site, known=known, the_rest=words is WORDS)
        return (v.Namespace(parser), WORDS) if known else v.Namespace(parser)

    def _is_command_line(self, words: Value) -> bool:
        nodes = ast.walk(words.tree) if isinstance(words, v.Residual) else ()
        found = [node.value for node in nodes if isinstance(node, ast.Constant)]
        return any(isinstance(x, v.Imported) and x.dotted == "sys.argv" for x in found) and (
            isinstance(words.tree, ast.Subscript)
        )

    def _plain(self, value: Value, what: str) -> Any:
        if not v.is_plain(value):
            self.machine.pin(value)
            raise Stuck(f"only running shows {what}")
        return value

    def _marked(self, made: Any, site: Site) -> Any:
        setattr(made, SITE, site)
        setattr(made, WHEN, self.machine.conditions)
        return made

    def _real(self, function: Callable[..., Any], /, *given: Value, **keywords: Value) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                return function(*given, **keywords)
        except (argparse.ArgumentError, LookupError, TypeError, ValueError, SystemExit) as error:
            for condition in self.machine.conditions:
                self.machine.pin(v.Residual(condition))
            raise Stuck(f"argparse refuses it: {error}") from None


def _takes_no_words(action: Value) -> bool:
    """Whether an action class of the script is a switch."""
    if not isinstance(action, v.Class):
        return False
    classes = [kind.node for kind in action.lineage() if isinstance(kind, v.Class)]
    stated = any("nargs=0" in ast.unparse(node) for node in classes)
    return stated or action.derives_from("TrueAction", "FalseAction", "ConstAction")


def _defaults(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """What an empty command line gives."""
    found: dict[str, Value] = {}
    for action in parser._actions:
        if argparse.SUPPRESS not in (action.dest, action.default):
            converted = isinstance(action.default, str) and action.type is not None
            unknown = v.Unknown(f"only running shows the default of `{action.dest}`")
            found.setdefault(action.dest, unknown if converted else action.default)
    return argparse.Namespace(**parser._defaults | found)


def _constant(value: Value) -> Value:
    """argparse's own constants as themselves."""
    name = value.dotted.removeprefix("argparse.") if isinstance(value, v.Imported) else ""
    return getattr(argparse, name) if name in _CONSTANTS and value.module == "argparse" else value
