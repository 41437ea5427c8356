"""The command lines of a file that start a script, and which file that script is."""

import enum
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from argsmith.execution.shell.reading import ShellCommand, read_commands
from argsmith.execution.shell.scopes import Items
from argsmith.execution.shell.text import MARK, OWN_FOLDER, Text
from argsmith.model.source import Location, Source
from argsmith.scan.findings import Skip
from argsmith.scan.launchers import Launch, launches, mentions_script, script_words
from argsmith.scan.repository import Repository, relative
from argsmith.scan.snippets.snippet import Snippet

_MOST_NAMESAKES = 20
_CLONE = re.compile(r"git clone [^\n;&]{0,300}?[/:]([\w.-]+?)(?:\.git)?/?(?=\s|;|\Z)")
_BROKEN_CALL = re.compile(r"(python[\d.]*|torchrun|deepspeed|launch)\s.*\.py\b", re.DOTALL)


class Doubt(enum.IntEnum):
    """How much of a line must be the script's own flags, for it to count as a call of it."""

    NONE = 0
    SOME = 1  # the repository has another script of the name: most must not be foreign
    MUCH = 2  # the launcher or the folder is not known: most must be its own


@dataclass(frozen=True)
class Target:
    """A script, and the folder that the line runs it from."""

    script: Path
    folder: Path


@dataclass(frozen=True)
class Call:
    """One run of a script."""

    place: Location  # of the script's name
    words: Items  # after that
    targets: tuple[Target, ...]  # what the name may stand for, the likeliest first
    doubt: Doubt = Doubt.NONE
    variables: Mapping[str, Text] = field(default_factory=dict)
    is_certain: bool = True  # else its words may never come together like this
    is_open: bool = False  # the script may get further values
    is_example: bool = False
    may_be_prose: bool = False
    is_sweep: bool = False


@dataclass(frozen=True)
class Line:
    """A command line as it is written. In a loop, it makes several calls."""

    source: Source
    start: int
    end: int
    calls: tuple[Call, ...] = ()
    skip: Skip | None = None

    @property
    def location(self) -> Location:
        """Return where it starts."""
        return Location(self.source, at=self.start)


class LineFinder:
    """Finds the lines of one file."""

    def __init__(self, repository: Repository, source: Source) -> None:
        self._repository = repository
        self._source = source
        self._bases = list(repository.folders_above(source.path))
        self._earlier_folder = "."  # where an earlier example of the page has left its reader

    def lines_in(self, snippets: Iterable[Snippet]) -> Iterator[Line]:
        """Yield each line that starts a Python script, or seems to."""
        for snippet in snippets:
            if not re.search(r"\.py\b|-m\b|--module|\bcd ", snippet.text.chars):
                continue
            reading = read_commands(snippet.text, _is_wanted)
            for command in reading.commands:
                yield from self.line_of(command, snippet)
            for text in reading.broken:
                if _BROKEN_CALL.search(text.chars[:2000]):
                    offsets = text.offsets
                    yield Line(self._source, offsets[0], offsets[-1], skip=Skip.BROKEN_SHELL)
            if snippet.is_example and reading.last_folder != ".":
                self._earlier_folder = reading.last_folder

    def line_of(self, command: ShellCommand, snippet: Snippet) -> Iterator[Line]:
        """Yield the line that a command is, if it starts a script."""
        found = [self._call(words, command, snippet) for words in command.variants]
        calls = [call for call in found if call]
        if not calls:
            return
        span = snippet.span or command.source.offsets
        start, end = span[0], span[-1]
        located = tuple(call for call in calls if call.targets)
        picks_script = not command.is_certain and len({call.targets for call in calls}) > 1
        skip = Skip.NO_SCRIPT if picks_script or not located else None
        yield Line(self._source, start, max(start, end), located or tuple(calls), skip)

    def _call(self, words: Items, command: ShellCommand, snippet: Snippet) -> Call | None:
        for launch in launches([word.chars for word in words]):
            targets, doubt = self._targets(launch, command)
            if not targets and (launch.is_module or not launch.is_sure):
                continue
            return Call(
                place=Location(self._source, at=words[launch.index].offsets[0]),
                words=script_words(words, launch.index),
                targets=tuple(dict.fromkeys(targets)),
                doubt=doubt if launch.is_sure else Doubt.MUCH,
                variables=command.variables,
                is_certain=command.is_certain,
                is_example=snippet.is_example,
                may_be_prose=snippet.may_be_prose,
            )
        return None

    def _targets(self, launch: Launch, command: ShellCommand) -> tuple[list[Target], Doubt]:
        """Return the scripts that a word may name. Nothing says where a file is run from."""
        folder = command.folder
        is_lost = launch.is_elsewhere or (launch.is_module and "PYTHONPATH" in command.variables)
        is_lost |= any(mark != OWN_FOLDER for mark in MARK.findall(folder + launch.paths[0]))
        paths = [_known_end(path) for path in launch.paths]
        folders = [_known_end(folder) or "."]
        if folder == ".":
            folders.append(_known_end(self._earlier_folder) or ".")
        targets = self._below_bases(folders, paths)
        namesakes = [
            Target(file, file.parents[path.count("/")])
            for path in paths
            for file in self._repository.ending_in(path)[:_MOST_NAMESAKES]
        ]
        if targets and not is_lost:
            has_others = folder == "." and len(namesakes) > len(set(targets))
            return targets, Doubt.SOME if has_others else Doubt.NONE
        if not targets and folders[0].partition("/")[0] in self._other_clones:
            return [], Doubt.MUCH
        targets = targets or self._below_bases(["."], paths)
        if targets or (len(namesakes) == 1 and not launch.is_module):
            targets += namesakes
        return targets, Doubt.MUCH

    @cached_property
    def _other_clones(self) -> set[str]:
        """Return the folders that the file clones another repository into."""
        names = set(_CLONE.findall(self._source.text))
        return {name for name in names if not self._repository.is_called(name)}

    def _below_bases(self, folders: Sequence[str], paths: Sequence[str]) -> list[Target]:
        starts = [base / folder for folder in dict.fromkeys(folders) for base in self._bases]
        return [
            Target(relative(start / path), relative(start))
            for start in starts
            for path in paths
            if os.path.isfile(start / path) and self._repository.holds(start / path)
        ]


def _is_wanted(words: Items) -> bool:
    return mentions_script([word.chars for word in words])


def _known_end(path: str) -> str:
    """Return the part of a path that follows its last folder of unknown name."""
    *unknown, end = MARK.split(path)
    known = end.partition("/")[2] if unknown else path
    if unknown:
        known = re.sub(r"^(\.\.?/)+", "", known)
    return os.path.normpath(known) if known else ""
