"""What a source has written for one argument, and how it is read."""

from __future__ import annotations

import argparse
from typing import Any

from .defaults import _copy
from .errors import _invalid_choice, _UsageError
from .settings import _plain, _Unquoted
from .state import _Argument, _Given, _label

# The kinds of layer, from the lowest.
_PRESET, _FILE, _VARIABLE, _MAPPING, _FLAG = range(5)
_READ_ERRORS = (
    argparse.ArgumentError,
    argparse.ArgumentTypeError,
    TypeError,
    ValueError,
)


class _Setting(_Argument):
    """An argument that a config file or a variable can give."""

    saves_default = True  # its default may stand in a printed config
    refuses_default = False  # its checks would, if it were given
    key_means_given = False  # its key holds true for the flag, and not a value
    has_keys = False  # a dotted key may go on into it
    has_records = False  # the objects in its value become namespaces
    outlasts_variant = False  # each variant has its own version of it
    owner: Any = None  # the section that it is in
    followers: Any = ()  # the settings that are set aside when it is

    def __init__(
        self, path: str, label: str, read: Any, variable: str = "", **details: Any
    ) -> None:
        vars(self).update(details)
        self.path = self.key = path
        self.label = label
        self.read = read
        self.variable = variable

    def resolve(self, scope: Any, entries: list[_Entry]) -> None:
        """Read what each layer has written for it."""
        for entry in entries:
            scope.read(entry, self)

    def apply(self, merge: Any, entry: _Entry) -> None:
        """Lay one entry over what the lower layers gave."""
        merge.hold(entry)


def _settings(parser: Any) -> dict[argparse.Action, _Setting]:
    """Return the settings that the parser has, by their actions."""
    rows = parser._command.arguments
    found = {
        a: rows.get(_label(a) + getattr(a, "variant", "")) for a in _all_actions(parser)
    }
    return {a: setting for a, setting in found.items() if isinstance(setting, _Setting)}


def _all_actions(parser: Any) -> list[argparse.Action]:
    """Return the actions, with each variant's own in place of a flag that they share."""
    return [each for a in parser._actions for each in getattr(a, "namesakes", [a])]


class _Entry(_Given):
    """What a source has written under one key.

    It is handed down to its argument. On the way, `key` is what is left of its dotted
    path: None once it has arrived. There it gets its `scope`, action and argument.
    """

    argument: _Setting
    scope: Any
    word: str | None = None  # if it is written as on a command line
    is_stored = False  # argparse has put its value into the namespace
    is_implied = False  # it turns a section on, as a member of that is given
    is_in_a_clash = False  # with another entry of its own layer
    pick: Any = None  # of a section: the variant that its layer picks, and the source
    undoes = ""  # "attribute" or "key": it gives nothing, but takes that back

    def __init__(
        self, key: Any, written: Any, origin: str, layer: Any, place: str = ""
    ) -> None:
        self.key = key
        self.written = written
        self.origin = origin  # such as `file base.yaml`
        self.layer = layer  # its kind, and a number among those of the kind
        self.place = place  # the dotted key, as the source has it
        self.source = f"{origin}, key {place}" if place else origin
        self.value = None
        self.order = ()

    def where(self) -> str:
        return self.source or self.origin

    def members(self, mapping: Any) -> list[_Entry]:
        """Return an entry for each key of the mapping that it holds."""
        prefix = f"{self.place}." if self.place else ""
        members = []
        for index, (key, written) in enumerate(mapping.items()):
            name = str(key)
            member = _Entry(name, written, self.origin, self.layer, prefix + name)
            member.order = (*self.order, index)
            members.append(member)
        return members

    def read(self) -> Any:
        """Read it as a config file's value. A replayed default of 30 is not 30.0."""
        try:
            value = self.argument.read(self.written)
        except _READ_ERRORS as error:
            value = self.read_again(error)
        default = self.action.default
        is_default = repr(self.written) == repr(default) and value == default
        is_kept = (
            is_default
            and not isinstance(default, str)
            and not self.argument.has_records
        )
        return _copy(default) if is_kept else value

    def read_again(self, error: Exception) -> Any:
        """Read a plain YAML scalar as the flag's word, or else raise the error."""
        if not isinstance(self.written, _Unquoted) or self.action.nargs == 0:
            raise error
        words = ["".join(self.written)]
        try:
            value = _read_words(self, words)
        except _READ_ERRORS:
            raise error from None
        if value == words and ("," in words[0] or " " in words[0]):
            raise error  # several items were meant
        self.written = words if _takes_list(self) else words[0]
        return value

    def unconverted(self) -> Any:
        return self.written

    def load(self, convert: bool = True) -> None:
        """Find its value. The argument's own default is never a mistake."""
        try:
            self.value = self.read() if convert else self.unconverted()
        except _READ_ERRORS as error:
            if not self.is_own_default():
                faults = [self.describe(f) for f in getattr(error, "faults", [error])]
                refusal = _UsageError(faults[0])
                vars(refusal).update(faults=faults)
                raise refusal from None
            self.undoes = "attribute"
        except (OverflowError, RecursionError):
            problem = "too large, or nested too deeply"
            raise _UsageError(f"{self.where()}: {problem}") from None
        if self.argument.key_means_given and self.value is argparse.SUPPRESS:
            self.undoes = "key"
        elif self.argument.refuses_default or _wrong_choices(self, self.value):
            self.undoes = "attribute" if self.is_own_default() else self.undoes

    def describe(self, fault: Exception) -> str:
        place = getattr(fault, "place", "") if self.place else ""
        return f"{self.where()}{place}: {getattr(fault, 'message', fault)}"

    def is_own_default(self) -> bool:
        default = self.action.default
        if default is argparse.SUPPRESS:  # another argument has it, here or above
            levels = [self.scope, *self.scope.merge.parse.chain]
            actions = [a for level in levels for a in level.parser._actions]
            defaults = [a.default for a in actions if a.dest == self.action.dest]
            default = next((each for each in defaults if each is not default), None)
        return self.word is None and _is_same_data(self.written, default)


class _FlagEntry(_Entry):
    """A flag that argparse has read."""

    is_stored = True

    def __init__(self, given: _Given) -> None:
        origin = f"flag {given.argument.label}"
        super().__init__(given.argument.path, given.written, origin, (_FLAG, 0))
        vars(self).update(vars(given))

    def load(self, convert: bool = True) -> None:
        pass


def _is_same_data(written: Any, default: Any) -> bool:
    try:
        data, wanted = _plain(written), _plain(default)
    except (*_READ_ERRORS, RecursionError):
        return False
    return bool(data == wanted) and isinstance(data, bool) == isinstance(wanted, bool)


def _read_words(entry: _Entry, words: list[str]) -> Any:
    """Return what the entry's flag would store, with these words after it."""
    action, parser, whole = entry.action, entry.scope.parser, entry.argument.whole
    items = whole(words) if whole else words
    if items is None:
        return None
    values = [parser._get_value(action, word) for word in items]
    scratch = argparse.Namespace(**{action.dest: []})
    for use in values if action.nargs in (None, "?") else [values]:
        action(parser, scratch, use)
    return getattr(scratch, action.dest)


def _wrong_choices(given: _Given, value: Any) -> list[Any]:
    """Return the value, or those of its items, that argparse's `choices` refuses."""
    action = given.action
    if action.choices is None or (action.nargs == "?" and value is action.const):
        return []
    if isinstance(value, list):
        return [wrong for item in value for wrong in _wrong_choices(given, item)]
    is_null_list = given.value is None and _takes_list(given)
    return [] if is_null_list or value in action.choices else [value]


def _check_choices(given: _Given, is_secret: bool) -> None:
    """Test a value that no flag gave as argparse tests a flag's."""
    for value in _wrong_choices(given, given.value):
        problem = _invalid_choice(value, given.action.choices or (), given.note())
        if is_secret:
            problem = f"invalid choice{given.note()}"
        raise _UsageError(str(argparse.ArgumentError(given.action, problem)))


def _takes_list(given: _Given) -> bool:
    return given.action.nargs not in (None, "?") or given.argument.kind != "store"
