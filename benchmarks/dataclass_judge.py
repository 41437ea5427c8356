"""Judge a generated module by the real library, option by option. `dataclass_imports.py` runs it.

    python dataclass_judge.py EXECUTION ROOT SCRIPT MODULE

It shares no code with the importer or with `verify` but for the stand-ins, which are in the folder
EXECUTION. The script is run as a program until it calls its library. Neither `__post_init__` nor
steps run, so values are compared as JSON. The last line printed is JSON: the faults of each option.
"""

import argparse
import ast
import contextlib
import dataclasses
import enum
import functools
import importlib
import importlib.util
import io
import json
import runpy
import sys
import types
import typing
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath
from typing import Any

REFUSED = "refused"
# For each type, words that it takes and words that it should refuse.
WORDS: dict[object, list[str]] = {
    int: ["7", "0.25", "text"],
    float: ["0.25", "7", "text"],
    bool: ["True", "False", "text"],
    str: ["text", "7"],
    Path: ["a/b"],
}


@dataclasses.dataclass
class Library(BaseException):
    """What the script has handed to its library. Raising it ends the script."""

    name: str
    parser: argparse.ArgumentParser
    parse: Callable[[tuple[str, ...]], list[Any]]  # it gives the dataclasses


def catch_tyro(tyro: Any) -> None:
    """Have tyro raise what it is given."""
    real = tyro.cli

    def cli(target: Any, **keywords: Any) -> None:
        passed = {key: value for key, value in keywords.items() if key in ("config", "default")}
        parser = tyro.extras.get_parser(target, **passed)
        raise Library("tyro", parser, lambda words: [real(target, args=list(words), **passed)])

    tyro.cli = cli


def catch_draccus(package: Any) -> None:
    """Have draccus or pyrallis raise what it is given."""

    def parse(config_class: type, **keywords: Any) -> None:
        def new_parser() -> Any:
            return package.argparsing.ArgumentParser(config_class)

        parser = getattr(new_parser(), "parser", None) or new_parser()
        raise Library("draccus", parser, lambda words: [new_parser().parse_args(list(words))])

    package.parse = package.argparsing.parse = parse


def catch_transformers() -> None:
    """Have an `HfArgumentParser`, or a repository's copy of that class, raise itself."""
    importlib.import_module("transformers.training_args")  # before any stand-in exists
    real = argparse.ArgumentParser.parse_known_args

    def parse(parser: Any, *given: Any, **keywords: Any) -> Any:
        if not hasattr(parser, "dataclass_types"):
            return real(parser, *given, **keywords)
        setattr(argparse.ArgumentParser, "parse_known_args", real)  # noqa: B010
        into_dataclasses = parser.parse_args_into_dataclasses
        raise Library("transformers", parser, lambda words: list(into_dataclasses(list(words))))

    setattr(argparse.ArgumentParser, "parse_known_args", parse)  # noqa: B010


def library_of(execution: str, root: str, script: str) -> Library:
    """Run the script until it calls its library."""
    catch_tyro(importlib.import_module("tyro"))
    catch_transformers()
    for name in filter(importlib.util.find_spec, ("draccus", "pyrallis")):
        catch_draccus(importlib.import_module(name))
    package = sys.modules["_execution"] = types.ModuleType("_execution")
    package.__path__ = [execution]
    standins = importlib.import_module("_execution.standins")
    standins.install(script, root)
    sys.path[:1] = [str(Path(script).parent), root, f"{root}/src"]
    sys.argv = [script]
    program = sys.modules["__main__"] = types.ModuleType("__main__")
    program.__file__ = script
    try:
        code = standins.compile_lenient(ast.parse(Path(script).read_bytes()), script)
        exec(code, vars(program))  # noqa: S102
    except Library as library:
        for kind in object.__subclasses__():
            without_post_init(kind)
        return library
    raise SystemExit("the script never called its library")


def without_post_init(kind: type) -> None:
    """Empty the `__post_init__` of a dataclass and of its subclasses."""
    if "__post_init__" in vars(kind):
        setattr(kind, "__post_init__", lambda *given: None)  # noqa: B010
    subclasses: list[type] = type.__subclasses__(kind)
    for subclass in subclasses:
        without_post_init(subclass)


def actions(
    parser: argparse.ArgumentParser, above: list[str]
) -> Iterator[tuple[list[str], argparse.Action]]:
    """Yield each argument of the library, with the words that must come before it."""
    required = [
        each.option_strings[0] for each in parser._actions if each.required and each.option_strings
    ]
    before = [*above, *(word for flag in required for word in (flag, "1"))]
    for action in parser._actions:
        if action.nargs == argparse.PARSER:
            commands: Any = action.choices
            for name, below in commands.items():
                yield from actions(below, [*before, name])
        elif not {"--help", "--config_path"} & set(action.option_strings):
            yield before, action


def words_for(hint: Any, library: str) -> list[list[str]]:
    """Return the words to try for an annotation."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if hint is type(None):
        return {"tyro": [["None"]], "draccus": [["null"]]}.get(library, [])
    if origin is typing.Literal:
        return [[str(part)] for part in (*parts, "text")]
    if isinstance(hint, enum.EnumMeta):
        members: list[enum.Enum] = list(hint)
        return [
            [str(each.value if library == "transformers" else each.name)] for each in members
        ] + [["text"]]
    if origin in (typing.Union, types.UnionType):
        return [words for part in parts for words in words_for(part, library)]
    if (origin or hint) in (list, tuple):
        items = [part for part in parts if part is not ...] or [str]
        words = [words_for(item, library)[0][0] for item in items * (2 if len(items) == 1 else 1)]
        return [[f"[{', '.join(words)}]"]] if library == "draccus" else [words]
    return [[word] for word in WORDS.get(hint, ["text"])]


def as_json(value: Any, library: str) -> Any:
    """Return a value without the classes that only steps give it."""
    if isinstance(value, enum.Enum):
        return value.value if library == "transformers" else value.name
    if isinstance(value, list | tuple):
        return [as_json(item, library) for item in value]
    return f"path {value}" if isinstance(value, PurePath) else value


def owner_of(results: list[Any], path: list[str]) -> Any:
    """Return the object that has the field at a dotted path."""
    owner = next(each for each in results if hasattr(each, path[0]))
    for name in path[:-1]:
        owner = getattr(owner, name)
    return owner


def faults(
    library: Library, module: dict[str, Any], before: list[str], action: argparse.Action
) -> list[str]:
    """Return the lines on which the module gives one option another value than the library does."""
    name = action.option_strings[0][2:] if library.name == "tyro" else action.dest
    path = name.replace("-", "_").split(".")

    def value(parse: Callable[[tuple[str, ...]], list[Any]], *words: str) -> str:
        try:
            return repr(as_json(getattr(owner_of(parse(words), path), path[-1]), library.name))
        except (Exception, SystemExit):  # noqa: BLE001
            return REFUSED

    hint = typing.get_type_hints(type(owner_of(library.parse(tuple(before)), path)))[path[-1]]
    tried = [[]] if action.nargs == 0 else words_for(hint, library.name)
    tried += [[str(choice)] for choice in action.choices or ()] + [[]]
    lines = [[], *([flag, *words] for flag in action.option_strings for words in tried)]
    found = []
    for line in lines:
        expected = value(library.parse, *before, *line)
        actual = value(lambda words: [module["parse_args"](list(words))], *before, *line)
        if expected != actual:
            found.append(f"`{' '.join(line) or 'default'}` is {expected}, not {actual}")
    return found


def main() -> None:
    """Print the faults of each option, and the flags that only the module has."""
    execution, root, script, path = sys.argv[1:]
    warnings.simplefilter("ignore")
    module = runpy.run_path(path)
    verdicts: dict[str, list[str]] = {}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        library = library_of(execution, root, script)
        library.parse = functools.cache(library.parse)
        known: set[str] = set()
        for before, action in actions(library.parser, []):
            known.update(action.option_strings)
            commands = [word for word in before if not word.startswith("-") and word != "1"]
            option = " ".join([*commands, action.dest])
            verdicts.setdefault(option, []).extend(faults(library, module, before, action))
    for _, action in actions(module["build_parser"](), []):
        is_section = action.metavar in ("JSON", "VARIANT")
        for flag in set() if is_section else set(action.option_strings) - known:
            verdicts[flag] = ["the library has no such flag"]
    print(json.dumps(verdicts))


if __name__ == "__main__":
    main()
