"""The place that a message of the run time is about: a word, a variable or a key of a file."""

import argparse
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from argsmith.execution.shell.text import Text
from argsmith.model.source import Location
from argsmith.scan.calls import Call
from argsmith.scan.config_keys import ConfigKeys
from argsmith.scan.findings import Edit, Finding
from argsmith.scan.repository import relative

# The run time starts a message with the source of the value: see `_Entry.where`.
_FILE = re.compile(r"file (?P<path>.+?)(?:, key (?P<key>.+?))?(?:: | (?=is (?:now|set aside))|\Z)")
_VARIABLE = re.compile(r"variable (?P<name>\w+)")
_UNKNOWN_KEY = re.compile(r"unknown key (['\"])(?P<key>.*)\1")
_RENAMED = re.compile(r" is now (?P<new>\S+)\Z")
_REMOVED = re.compile(r" is set aside: (?P<text>\S+ was removed: .*)", re.DOTALL)
_LINE = re.compile(r"\bline (\d+)")
_FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w.-]*")


class Places:
    """Makes the findings of one call, each at its place."""

    def __init__(self, call: Call, keys_of: Callable[[Path], ConfigKeys], *, quotes: bool) -> None:
        self._call = call
        self._keys_of = keys_of
        self._quotes = quotes  # whether a finding may show its line

    def finding(
        self, rule: str, text: str, location: Location, fix: Edit | None = None, names: str = ""
    ) -> Finding:
        """Return a finding. Further lines of the text are its help."""
        message, _, hint = text.partition("\n")
        at_fault = frozenset([*_FLAG.findall(message), *names.split()])
        hint = re.sub(r"^did you mean (\S+)\?", r"did you mean `\1`?", hint.replace("`", ""))
        return Finding(rule, message, location, hint or None, fix, at_fault, self._quotes)

    def of_word(self, position: int | None) -> Location:
        """Return where a word starts; with no position, where the script's name does."""
        word = None if position is None else self._call.words[position]
        if word is None or not word.offsets:
            return self._call.place
        return Location(self._call.place.source, at=word.offsets[0])

    def of_given(self, source: str, action: object, flags: Mapping[int, object]) -> Location:
        """Return where a value was given: in its source, or else by the last use of its flag."""
        if source:
            return self._of_source(source) or self._call.place
        uses = [at for at, each in flags.items() if getattr(each, "original", each) is action]
        return self.of_word(uses[-1] if uses else None)

    def of_flag_in(self, message: str) -> Location:
        """Return the first flag of the line that a message names."""
        written = [_plain(word.chars.partition("=")[0]) for word in self._call.words]
        named = [flag for flag in map(_plain, _FLAG.findall(message)) if flag in written]
        return self.of_word(written.index(named[0]) if named else None)

    def is_alone_on_its_line(self, position: int) -> bool:
        """Return whether a word is all that its line of the file holds."""
        text, start = self._call.place.source.text, self.of_word(position).at or 0
        line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
        return line.strip(" \t\\") == self._call.words[position].chars

    def fault(self, text: str) -> Finding:
        """Return the finding for what the merge of the layers has refused."""
        file, unknown = _FILE.match(text), _UNKNOWN_KEY.search(text)
        if not file:
            return self.finding("bad-value", text, self._of_source(text) or self.of_flag_in(text))
        keys, rest = self._keys_in(file), text[file.end() :]
        if unknown and not file["key"]:
            location = keys.location(unknown["key"])
            return self.finding("unknown-key", rest, location, names=unknown["key"])
        if file["key"]:
            rule = "bad-file" if file["key"] == "extends" else "bad-value"
            text = f"key {file['key']}: {rest}"
            return self.finding(rule, text, keys.location(file["key"]), names=file["key"])
        line = _LINE.search(rest)
        lines_before = keys.source.text.split("\n")[: int(line[1]) - 1] if line else []
        offset = min(sum(len(each) + 1 for each in lines_before), len(keys.source.text))
        return self.finding("bad-file", rest, Location(keys.source, at=offset))

    def warning(self, text: str) -> Finding | None:
        """Return the finding for a key or a variable that was renamed or removed."""
        file, location = _FILE.match(text), self._of_source(text)
        if location is None:
            return None
        name = (file["key"] or "") if file else text.split()[1]
        if removed := _REMOVED.search(text):
            return self.finding("removed", removed["text"], location, names=name)
        if not (renamed := _RENAMED.search(text)):
            return None
        fix = self._keys_in(file).renaming(name, renamed["new"]) if file else None
        message = f"{'key' if file else 'variable'} {name}{renamed[0]}"
        return self.finding("renamed", message, location, fix, name)

    def flag_edit(self, position: int | None, new: str) -> Edit | None:
        """Return the edit that replaces a flag, if that stands in the file in one piece."""
        if position is None:
            return None
        word: Text = self._call.words[position]
        flag = word[: len(word.chars.partition("=")[0])]
        if self._call.is_sweep and flag.offsets[0] == flag.offsets[1]:  # its dashes are implied
            flag, new = flag[2:], new.lstrip("-")
        source = self._call.place.source
        is_whole = flag.chars.startswith("--") or len(flag.chars) == 2 or self._call.is_sweep
        # Another program that the file starts may need an exported variable as it is.
        is_exported = any(flag.offsets[0] in v.offsets for v in self._call.variables.values())
        if is_exported or not is_whole or not source.text.startswith(flag.chars, flag.offsets[0]):
            return None
        return Edit(Location(source, at=flag.offsets[0]), flag.chars, new)

    def _of_source(self, text: str) -> Location | None:
        if file := _FILE.match(text):
            return self._keys_in(file).location(file["key"] or "")
        variable = _VARIABLE.match(text)
        if variable and (value := self._call.variables.get(variable["name"])):
            return Location(self._call.place.source, at=value.offsets[0])
        return None

    def _keys_in(self, file: re.Match[str]) -> ConfigKeys:
        return self._keys_of(relative(Path(file["path"])))


def label_of(action: argparse.Action) -> str:
    """Return an action's first long flag, or else its first flag, or else its name."""
    long = [flag for flag in action.option_strings if flag.startswith("--")]
    return [*long, *action.option_strings, action.dest][0]


def _plain(flag: str) -> str:
    return flag.replace("_", "-").rstrip(".")
