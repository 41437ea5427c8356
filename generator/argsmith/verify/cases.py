"""A case: one command line and all else that a run depends on. And files of them."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from argsmith.diagnostics import refusal, suggest
from argsmith.files import read_text
from argsmith.model.values import Json

_VARIABLE = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)

# Key of a case in a JSON file -> the types that it may have, and what messages call them.
_KEYS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "name": (str, "a string"),
    "argv": (list, "a list of strings"),
    "env": (dict, "an object of strings"),
    "files": ((list, dict), "a list of names, or an object of texts"),
    "entry": (str, "a string"),
    "kwargs": (dict, "an object"),
    "then": (str, "a string"),
    "parser": (list, "a list of strings"),
    "namespace": (dict, "an object"),
}


@dataclass(frozen=True)
class Case:
    argv: tuple[str, ...] = ()  # without the program
    env: Mapping[str, str] = field(default_factory=dict)  # added to a fixed environment
    files: Mapping[str, str] = field(default_factory=dict)  # name -> text; a final "/": a folder
    entry: str | None = None  # what to call, if not the subject's own entry point
    kwargs: Mapping[str, Json] = field(default_factory=dict)  # of that call
    then: str | None = None  # a function of the module, to call with the namespace afterwards
    parser: tuple[str, ...] | None = None  # the flags of a caller's parser, which is passed in
    namespace: Mapping[str, Json] | None = None  # passed in, where `entry` does not parse
    stand_ins_true: bool = False  # what stand-ins count as in a condition
    name: str = field(default="", compare=False)

    def as_json(self) -> dict[str, Json]:
        return {k: v for k, v in vars(self).items() if v is not None and k != "name"}

    def command_line(self, program: str) -> str:
        variables = [f"{name}={shlex.quote(value)}" for name, value in self.env.items()]
        return " ".join([*variables, shlex.join([program, *self.argv])])


def is_inside(name: str) -> bool:
    """Whether a path stays in the working directory."""
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def clashes(files: Mapping[str, str]) -> bool:
    """Whether one name would have to be both a file and a folder."""
    plain = {PurePosixPath(name) for name in files if not name.endswith("/")}
    return any(
        plain.intersection(PurePosixPath(f"{n}x" if n[-1] == "/" else n).parents) for n in files
    )


def read_cases(path: Path, program: str = "") -> list[Case]:
    """A JSON list of cases, or shell command lines, one to a line."""
    text = read_text(path)
    if path.suffix != ".json" and not text.lstrip().startswith("["):
        return _read_lines(text, path, program)
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise refusal(f"{path} is not valid JSON: {error}") from None
    if not isinstance(items, list):
        raise refusal(f"{path} must hold a list of cases")
    return [_case(item, f"{path}: case {n}", program) for n, item in enumerate(items, 1)]


def _read_lines(text: str, path: Path, program: str) -> list[Case]:
    cases, pending = [], ""
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if line.endswith("\\"):
            pending += line[:-1]
            continue
        line, pending = pending + line, ""
        if line.strip() and not line.lstrip().startswith("#"):
            cases.append(_from_shell(line, f"{path}:{number}", program))
    return cases


def _from_shell(line: str, place: str, program: str) -> Case:
    """Leading `NAME=value` words are variables; a launcher up to the script's name is dropped."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise refusal(f"{place}: {str(error).lower()}") from None
    start = next((i for i, word in enumerate(words) if PurePosixPath(word).name == program), None)
    if start is None and not (words and words[0].startswith("-")):
        start = next((i for i, word in enumerate(words) if word.endswith(".py")), None)
    env = {}
    while words and (variable := _VARIABLE.fullmatch(words[0])):
        env[variable[1]] = variable[2]
        del words[0]
        start = start and start - 1
    return _checked(Case(tuple(words if start is None else words[start + 1 :]), env), place)


def _case(item: Json, place: str, program: str) -> Case:
    if isinstance(item, str):
        return _from_shell(item, place, program)
    given = dict(item) if isinstance(item, dict) else {"argv": item}
    for key, value in given.items():
        if key not in _KEYS:
            raise refusal(f"{place}: unknown key `{key}`", help=suggest(key, _KEYS))
        kinds, phrase = _KEYS[key]
        fits = isinstance(value, kinds)
        if fits and key in ("argv", "env", "files", "parser"):
            texts = value.values() if isinstance(value, dict) else value
            fits = all(isinstance(text, str) for text in texts)
        if not fits:
            raise refusal(f"{place}: `{key}` must be {phrase}")
    if isinstance(given.get("files"), list):
        given["files"] = dict.fromkeys(given["files"], "")
    given |= {key: tuple(given[key]) for key in ("argv", "parser") if key in given}
    return _checked(Case(**given), place)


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
