"""Read a file of cases, and check that the files of a case can be made."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from argsmith.diagnostics import refusal, suggest
from argsmith.execution.observer.protocol import Case
from argsmith.files import read_text
from argsmith.model.values import Json

__all__ = ["Case", "clashes", "is_inside", "read_cases"]

_VARIABLE = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class _Form:
    """What one key of a case in a JSON file may hold."""

    types: tuple[type, ...]
    phrase: str  # for messages
    of_strings: bool = False

    def fits(self, value: Json) -> bool:
        """Return whether the value has this form."""
        if not isinstance(value, self.types):
            return False
        items: Json = value.values() if isinstance(value, dict) else value
        return not self.of_strings or all(isinstance(item, str) for item in items)


_STRING = _Form((str,), "a string")
_OBJECT = _Form((dict,), "an object")
_STRINGS = _Form((list,), "a list of strings", of_strings=True)
_KEYS = {
    "name": _STRING,
    "argv": _STRINGS,
    "env": _Form((dict,), "an object of strings", of_strings=True),
    "files": _Form((list, dict), "a list of names, or an object of texts", of_strings=True),
    "entry": _STRING,
    "kwargs": _OBJECT,
    "then": _STRING,
    "parser": _STRINGS,
    "namespace": _OBJECT,
}


def read_cases(path: Path, program: str = "") -> list[Case]:
    """Return the cases in a JSON list, or in a file of shell command lines."""
    text = read_text(path)
    if path.suffix != ".json" and not text.lstrip().startswith("["):
        return _read_lines(text, path, program)
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise refusal(f"{path} is not valid JSON: {error}") from None
    if not isinstance(items, list):
        raise refusal(f"{path} must hold a list of cases")
    return [_from_json(item, f"{path}: case {n}", program) for n, item in enumerate(items, 1)]


def is_inside(name: str) -> bool:
    """Return whether a path stays in the working directory."""
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def clashes(files: Mapping[str, str]) -> bool:
    """Return whether one name would have to be both a file and a folder."""
    folders = {PurePosixPath(name) for name in files if name.endswith("/")}
    for name in files:
        folders.update(PurePosixPath(name).parents)
    return any(PurePosixPath(name) in folders for name in files if not name.endswith("/"))


def _read_lines(text: str, path: Path, program: str) -> list[Case]:
    cases, continued = [], ""
    for number, part in enumerate([*text.split("\n"), ""], 1):
        if part.endswith("\\"):
            continued += part.removesuffix("\\")
            continue
        line, continued = continued + part, ""
        if line.strip() and not line.lstrip().startswith("#"):
            cases.append(_from_shell(line, f"{path}:{number}", program))
    return cases


def _from_shell(line: str, place: str, program: str) -> Case:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise refusal(f"{place}: {str(error).lower()}") from None
    env = {}
    while words and (variable := _VARIABLE.fullmatch(words[0])):
        env[variable[1]] = variable[2]
        del words[0]
    return _checked(Case(tuple(_without_launcher(words, program)), env), place)


def _without_launcher(words: list[str], program: str) -> list[str]:
    """Return the words after the script's name, or all of them if it is not there."""
    scripts = [index for index, word in enumerate(words) if PurePosixPath(word).name == program]
    if words and not words[0].startswith("-"):
        scripts += [index for index, word in enumerate(words) if word.endswith(".py")]
    return words[scripts[0] + 1 :] if scripts else words


def _from_json(item: Json, place: str, program: str) -> Case:
    if isinstance(item, str):
        return _from_shell(item, place, program)
    fields = dict(item) if isinstance(item, dict) else {"argv": item}
    for key, value in fields.items():
        if key not in _KEYS:
            raise refusal(f"{place}: unknown key `{key}`", help=suggest(key, _KEYS))
        if not _KEYS[key].fits(value):
            raise refusal(f"{place}: `{key}` must be {_KEYS[key].phrase}")
    if isinstance(fields.get("files"), list):
        fields["files"] = dict.fromkeys(fields["files"], "")
    fields |= {key: tuple(fields[key]) for key in ("argv", "parser") if key in fields}
    return _checked(Case(**fields), place)


def _checked(case: Case, place: str) -> Case:
    for name in case.files:
        if not is_inside(name):
            raise refusal(f"{place}: `{name}` is outside the working directory")
    if clashes(case.files):
        raise refusal(f"{place}: one of `files` is both a file and a folder")
    if any("=" in name or not name for name in case.env):
        raise refusal(f"{place}: a variable's name is empty or has `=` in it")
    if any("\0" in text for text in (*case.files, *case.env, *case.env.values())):
        raise refusal(f"{place}: a file name or variable has a null character in it")
    return case
