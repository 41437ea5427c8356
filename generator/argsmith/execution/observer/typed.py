"""What a subject calls to have tyro, draccus, pyrallis or `HfArgumentParser` read its words.

Each library can give an argparse parser for its options, so that is how they are described.
"""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import enum
import functools
import importlib
import inspect
import json
import traceback
import typing
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from .. import standins

POST_INIT = "__post_init__"
_OF_TYRO_PARSER = ("default", "use_underscores", "config", "registry")  # keywords of `get_parser`


class EnumMember:
    """Stands for a member of an enum, as each side has a class of its own for that."""

    def __init__(self, member: enum.Enum) -> None:
        self._text = f"{type(member).__name__}.{member.name}"

    def __repr__(self) -> str:
        return self._text


class Library:
    """One library, and the options that a script gives to it."""

    def __init__(self, package: str, roots: Sequence[str], describe: bool = False) -> None:
        """With `describe`, the result has only `parser`: JSON that says what the library takes."""
        self._package, self._roots, self._describe = package, roots, describe
        self._not_run: list[list[Any]] = []

    def transformers(self, parser: Any, keeps_unknown: bool) -> argparse.Namespace:
        """Return what an `HfArgumentParser` gives."""

        def parse() -> object:
            results = parser.parse_args_into_dataclasses(return_remaining_strings=keeps_unknown)
            objects = [each for each in results if not isinstance(each, list)]
            return _Arguments(
                {name: value for each in objects for name, value in _attributes(each)}
            )

        return self._result(parser.dataclass_types, lambda: parser, parse)

    def draccus(self, kind: type, **keywords: Any) -> argparse.Namespace:
        """Return what draccus or pyrallis gives."""
        library = importlib.import_module(f"{self._package}.argparsing")

        def parser() -> Any:
            made = library.ArgumentParser(config_class=kind)
            found = getattr(made, "parser", made)
            for action in found._actions:  # the library checks for these only after parsing
                action.required = _lacks_default(kind, action.dest.split("."))
            return found

        return self._result([kind], parser, lambda: library.parse(config_class=kind, **keywords))

    def tyro(self, function: str, target: Any, **keywords: Any) -> argparse.Namespace:
        """Return what one of tyro's functions gives. A function of the script is not called."""
        tyro = importlib.import_module("tyro")
        if function == "cli":
            parse, whole = tyro.cli, _uncalled(target)
            target = whole
        else:
            parse = getattr(tyro.extras, function)
            target = {name: _uncalled(each) for name, each in target.items()}
            whole = _union_of(tyro, target)
        passed = {name: keywords[name] for name in _OF_TYRO_PARSER if name in keywords}
        if function == "overridable_config_cli":
            passed["config"] = (tyro.conf.AvoidSubcommands, *(passed.get("config") or ()))
        tyro.cli(_warm_up, args=["--number", "1"])

        def result() -> object:
            found = parse(target, **keywords)
            return found[0] if keywords.get("return_unknown_args") else found

        return self._result([whole], lambda: tyro.extras.get_parser(whole, **passed), result)

    def _result(
        self, targets: Sequence[Any], parser: Callable[[], Any], parse: Callable[[], object]
    ) -> argparse.Namespace:
        warnings.simplefilter("ignore")
        classes = _classes_in(targets)
        for kind in classes:
            self._skip_installed_post_init(kind)
        described = {
            "parser": _described(parser(), self._package),
            "not_run": self._not_run,
            "stood_in": [
                vars(kind)["_stands_in_for"] for kind in classes if "_stands_in_for" in vars(kind)
            ],
        }
        argparse.ArgumentParser().parse_args([])  # the observer starts each case from here
        if self._describe:
            return argparse.Namespace(parser=json.dumps(described))
        try:
            return flattened(parse(), self._package)
        except BaseException as error:  # noqa: BLE001
            raise _from_post_init(error) from None

    def _skip_installed_post_init(self, kind: type) -> None:
        """Take out the `__post_init__` of a package's class, which may start devices and groups."""
        code = getattr(vars(kind).get(POST_INIT), "__code__", None)
        if code and not standins.is_own(code.co_filename, self._roots):
            self._not_run.append([code.co_filename, code.co_firstlineno, kind.__name__])
            setattr(kind, POST_INIT, lambda *given: None)


class _Arguments(argparse.Namespace):
    """The arguments of a function, or the fields of several objects."""

    def __init__(self, values: Mapping[str, object]) -> None:
        vars(self).update(values)


def flattened(result: object, package: str, without: Sequence[str] = ()) -> argparse.Namespace:
    """Return the values of either side by their dotted names."""
    values = {name: _comparable(value, package) for name, value in _leaves(result, "")}
    return _Arguments({name: value for name, value in values.items() if name not in without})


def _is_record(value: object) -> bool:
    is_object = dataclasses.is_dataclass(value) and not isinstance(value, type)
    return is_object or isinstance(value, argparse.Namespace)


def _attributes(record: Any) -> list[tuple[str, object]]:
    names = (
        [each.name for each in dataclasses.fields(record)]
        if dataclasses.is_dataclass(record)
        else []
    )
    names += getattr(record, "__dict__", ())
    return [(name, getattr(record, name)) for name in dict.fromkeys(names) if hasattr(record, name)]


def _leaves(record: object, prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in _attributes(record):
        if _is_record(value):
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _comparable(value: Any, package: str) -> Any:
    if isinstance(value, enum.Enum):  # `HfArgumentParser` gives a member only as a default
        return value.value if package == "transformers" else EnumMember(value)
    if _is_record(value):
        return vars(flattened(value, package))
    if type(value) in (list, tuple):
        return type(value)(_comparable(item, package) for item in value)
    if type(value) in (set, frozenset):
        return type(value)(sorted(repr(_comparable(item, package)) for item in value))
    if isinstance(value, dict):
        return {key: _comparable(item, package) for key, item in value.items()}
    return value


def _warm_up(number: int) -> None:
    """Have tyro load once the modules that each case would load again."""


def _uncalled(target: Any) -> Any:
    """Return a function with the same signature that only gives its arguments; else the target."""
    if not inspect.isfunction(target):
        return target

    @functools.wraps(target)
    def arguments(*args: object, **kwargs: object) -> _Arguments:
        bound = inspect.signature(target).bind(*args, **kwargs)
        bound.apply_defaults()
        return _Arguments(bound.arguments)

    return arguments


def _union_of(tyro: Any, table: Mapping[str, Any]) -> Any:
    """Return the type that tyro makes of a table of functions, or of described objects."""
    annotated = importlib.import_module("typing_extensions").Annotated
    options = []
    for name, entry in table.items():
        if isinstance(entry, tuple):
            options.append(annotated[type(entry[1]), tyro.conf.subcommand(name, default=entry[1])])
        else:
            options.append(annotated[Any, tyro.conf.subcommand(name, constructor=entry)])
    unused = annotated[None, tyro.conf.Suppress]  # a union needs two options
    union: Any = typing.Union
    return union[(*options, *([unused] if len(options) == 1 else []))]


def _classes_in(targets: Sequence[Any]) -> list[type]:
    """Return the dataclasses that the targets lead to, and all of their bases."""
    found: list[type] = []
    waiting = list(targets)
    while waiting:
        target = waiting.pop()
        waiting += typing.get_args(target)
        is_new = (
            isinstance(target, type) and dataclasses.is_dataclass(target) and target not in found
        )
        if is_new:
            found += [base for base in target.__mro__ if base not in found]
        if is_new or inspect.isfunction(target):
            with contextlib.suppress(NameError, TypeError):  # the library will say so
                waiting += typing.get_type_hints(target).values()
    return found


def _lacks_default(kind: Any, path: Sequence[str]) -> bool:
    """Return whether the field at a dotted path must be given, as must each around it."""
    name, *rest = path
    field = getattr(kind, "__dataclass_fields__", {}).get(name)
    if field is None:
        return rest == [] and name == "type"
    if field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING:
        return False
    inner = typing.get_type_hints(kind)[name]
    return _lacks_default(inner, rest) if rest else not dataclasses.is_dataclass(inner)


def _described(parser: argparse.ArgumentParser, package: str) -> dict[str, Any]:
    arguments, commands, needs_command = [], {}, False
    for action in parser._actions:
        if action.nargs == argparse.PARSER:
            choices: Any = action.choices
            commands = {name: _described(below, package) for name, below in choices.items()}
            needs_command = action.required
        elif "--help" not in action.option_strings:
            arguments.append(
                {
                    "flags": action.option_strings,
                    "dest": action.dest,
                    "nargs": action.nargs,
                    "required": action.required,
                    "choices": [str(getattr(each, "value", each)) for each in action.choices or ()],
                    "kind": _kind(action, package),
                    "help": str(action.help or ""),
                }
            )
    return {"arguments": arguments, "commands": commands, "needs_command": needs_command}


def _kind(action: argparse.Action, package: str) -> str:
    """Return text that names the type. tyro has that in the metavar, and draccus may wrap it."""
    if action.type is None:
        return str(action.metavar or "")
    parts = [action.type]
    for part in parts:
        parts += () if typing.get_origin(part) is typing.Literal else typing.get_args(part)
    names = [str(getattr(part, "__name__", part)) for part in parts if not typing.get_args(part)]
    origins = [str(typing.get_origin(part)) for part in parts if typing.get_args(part)]
    words: list[str] = []
    for part in parts:
        if isinstance(part, enum.EnumMeta):
            members: Mapping[str, enum.Enum] = part.__members__
            words += members if package != "transformers" else ()
            words += [str(each.value) for each in members.values()] if package != "pyrallis" else ()
        elif typing.get_origin(part) is typing.Literal:
            words += map(str, typing.get_args(part))
    return " ".join([*origins, *names]) + ("{" + ",".join(words) + "}" if words else "")


def _from_post_init(error: BaseException) -> BaseException:
    """Return the error of a `__post_init__` that the library has wrapped, or else this one."""
    inner: BaseException | None = error
    while inner is not None:
        frames = [frame for frame, _ in traceback.walk_tb(inner.__traceback__)]
        if any(frame.f_code.co_name == POST_INIT for frame in frames):
            return inner
        inner = inner.__cause__ or inner.__context__
    return error
