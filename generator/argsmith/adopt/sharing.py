"""Say once what several schemas say alike, and let each refer to it.

Neighbouring arguments that come from the same lines of source, as through `parents=` or a helper,
become a fragment in `allOf`. Any other argument that is declared alike in several places becomes
an entry of `$defs` in one file. Either way, each command keeps the order of its arguments.
A function that several schemas have alike becomes a fragment too.
"""

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from argsmith.importers.description.notes import Origin
from argsmith.importers.writer.json_tree import Keywords, Traced, dumps, unique, without_empty
from argsmith.model.values import DIALECT


@dataclass(frozen=True)
class _Argument:
    """A property of a command. Two are equal if they are one declaration, with one meaning."""

    name: str
    origin: Origin
    is_required: bool
    text: str  # its keywords and those of its groups
    keywords: Keywords = field(compare=False)
    groups: Keywords = field(compare=False)


@dataclass(frozen=True)
class _PropertyList:
    """One `properties` object, and the file that it is in."""

    file: Path
    members: Keywords


_Run = tuple[_Argument, ...]


def share(
    documents: Mapping[Path, Traced], new_path: Callable[[str], Path]
) -> dict[Path, Keywords]:
    """Return the schemas with references, and the files that those lead to."""
    files: dict[Path, Keywords] = {path: _copy(each) for path, each in documents.items()}
    commands = [(path, command) for path in documents for command in _commands(files[path])]
    runs = _runs([_arguments(command) for _, command in commands])
    counts = Counter(run for of_command in runs for run in of_command)
    shared = [run for run in counts if counts[run] > 1 and _can_be_shared(run[0].keywords)]
    fragments = {run: new_path(run[0].origin.path.stem) for run in shared}
    lists = []
    for run, path in fragments.items():
        files[path] = {"$schema": DIALECT, **_part(run, with_groups=True)}
        lists.append(_PropertyList(path, files[path]["properties"]))
    for (path, command), of_command in zip(commands, runs, strict=True):
        lists += _refer_to_fragments(path, command, of_command, fragments)
    functions = _share_functions(files, new_path)
    return files | functions | _define_alike_arguments(lists, new_path)


def _copy(command: Traced) -> Traced:
    """Return a copy whose commands can be changed. Their arguments are not copied."""
    copy = Traced(command.origin, command)
    copy["properties"] = {
        name: _copy(member) if "x-command" in member else member
        for name, member in command["properties"].items()
    }
    if "x-functions" in command:
        copy["x-functions"] = dict(command["x-functions"])
    if "x-parsers" in command:
        copy["x-parsers"] = {name: _copy(each) for name, each in command["x-parsers"].items()}
    return copy


def _commands(command: Keywords) -> Iterator[Keywords]:
    yield command
    subcommands = [each for each in command["properties"].values() if "x-command" in each]
    for inner in (*subcommands, *command.get("x-parsers", {}).values()):
        yield from _commands(inner)


def _arguments(command: Keywords) -> list[_Argument]:
    found = []
    for name, member in command["properties"].items():
        groups: Keywords = {}
        group = member.get("x-group")
        while group:
            groups = {group: command["x-groups"][group]} | groups
            group = groups[group].get("parent")
        origin = Origin(member.origin.path.resolve(), member.origin.line)
        text = dumps({"argument": member, "groups": groups})
        is_required = name in command.get("required", ())
        found.append(_Argument(name, origin, is_required, text, member, groups))
    return found


def _can_be_shared(keywords: Keywords) -> bool:
    return "x-command" not in keywords and '"$ref"' not in dumps(keywords)


def _runs(commands: list[list[_Argument]]) -> list[list[_Run]]:
    """Cut the arguments of each command wherever the set of commands that have them changes."""
    owners: defaultdict[_Argument, set[int]] = defaultdict(set)
    for index, arguments in enumerate(commands):
        for argument in arguments:
            if _can_be_shared(argument.keywords):
                owners[argument].add(index)
    grouped = (itertools.groupby(arguments, owners.get) for arguments in commands)
    return [[tuple(run) for _, run in of_command] for of_command in grouped]


def _part(run: _Run, *, with_groups: bool = False) -> Keywords:
    groups: Keywords = {}
    for argument in run if with_groups else ():
        groups |= argument.groups
    properties = {argument.name: argument.keywords for argument in run}
    required = [argument.name for argument in run if argument.is_required]
    return without_empty({"x-groups": groups, "properties": properties, "required": required})


def _refer_to_fragments(
    file: Path, command: Keywords, runs: list[_Run], fragments: Mapping[_Run, Path]
) -> list[_PropertyList]:
    """Give a command an `allOf` in the order of its arguments, and return its own lists of them."""
    if not any(run in fragments for run in runs):
        return [_PropertyList(file, command["properties"])]
    entries: list[Keywords] = []
    inherited: Keywords = {}
    for is_shared, neighbours in itertools.groupby(runs, fragments.__contains__):
        if not is_shared:
            entries.append(_part(tuple(itertools.chain(*neighbours))))
            continue
        for run in neighbours:
            entries.append({"$ref": _reference(file, fragments[run])})
            inherited |= _part(run, with_groups=True).get("x-groups", {})
    own = entries.pop(0) if "properties" in entries[0] else {}
    keywords: Keywords = {}
    for key, value in command.items():
        if key == "properties":
            keywords |= own | {"allOf": entries}
        elif key != "required" and not (key == "x-groups" and list(value) == list(inherited)):
            keywords[key] = value
    command.clear()
    command.update(keywords)
    parts = [each for each in (own, *entries) if "properties" in each]
    return [_PropertyList(file, each["properties"]) for each in parts]


def _share_functions(
    files: Mapping[Path, Keywords], new_path: Callable[[str], Path]
) -> dict[Path, Keywords]:
    """Move each function that several schemas have into a fragment, and return those."""
    holders: defaultdict[tuple[str, str], list[Path]] = defaultdict(list)
    for path, document in files.items():
        for name, function in document.get("x-functions", {}).items():
            holders[name, dumps(function)].append(path)
    fragments = {}
    for (name, _), paths in holders.items():
        if len(paths) > 1:
            fragment = new_path(name)
            function = files[paths[0]]["x-functions"][name]
            fragments[fragment] = {"$schema": DIALECT, "x-functions": {name: function}}
            for path in paths:
                _take_function_from(fragment, name, path, files[path])
    return fragments


def _take_function_from(fragment: Path, name: str, file: Path, document: Keywords) -> None:
    document["allOf"] = [*document.get("allOf", ()), {"$ref": _reference(file, fragment)}]
    del document["x-functions"][name]
    if not document["x-functions"]:
        del document["x-functions"]


def _define_alike_arguments(
    lists: list[_PropertyList], new_path: Callable[[str], Path]
) -> dict[Path, Keywords]:
    """Replace each argument that several files have by a reference, and return the new file."""
    holders: defaultdict[tuple[str, str], list[_PropertyList]] = defaultdict(list)
    for each in lists:
        for name, member in each.members.items():
            if _can_be_shared(member) and not member.get("readOnly"):
                holders[name, dumps(member)].append(each)
    shared = {key: each for key, each in holders.items() if len({one.file for one in each}) > 1}
    if not shared:
        return {}
    path = new_path("arguments")
    definitions: Keywords = {}
    for (name, _), users in shared.items():
        key = unique(name if name.isascii() and name.isidentifier() else "argument", definitions)
        definitions[key] = users[0].members[name]
        for user in users:
            user.members[name] = {"$ref": f"{_reference(user.file, path)}#/$defs/{key}"}
    return {path: {"$schema": DIALECT, "$defs": definitions}}


def _reference(source: Path, target: Path) -> str:
    return Path(os.path.relpath(target, source.parent)).as_posix()
