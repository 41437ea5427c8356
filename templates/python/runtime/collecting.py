"""Flags whose words are read only once the layers are known."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from typing import Any

from .entries import _FLAG, _Entry
from .parser import _changed_copy
from .state import _Given, _label, _Parse


class _Use:
    """One use of such a flag."""

    def __init__(self, action: Any, flag: str, words: list[str], order: Any) -> None:
        self.action = action  # for a key of a map, a copy that has the key
        self.flag = flag
        self.words = words
        self.order = order


class _Uses(list):  # type: ignore[type-arg]
    """What such a flag leaves in the namespace until then."""


class _Collect(argparse.Action):
    """The flag of a section or a map, or one that several variants have."""

    key: str | None = None

    def __init__(self, has_keys: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.has_keys = has_keys  # `--mix.web` is a flag, if this is `--mix`

    def __call__(self, parser: Any, args: Any, words: Any, flag: Any = "") -> None:
        if not isinstance(words, list):
            words = [] if words is None else [words]
        order = parser._state.reading.order if hasattr(parser, "_state") else ()
        earlier = getattr(args, self.dest, None)
        uses = earlier if isinstance(earlier, _Uses) else []
        setattr(args, self.dest, _Uses([*uses, _Use(self, flag, words, order)]))

    def entries(self, scope: Any, given: _Given) -> Iterable[_Entry]:
        """Yield what was collected, and put the default back into the namespace."""
        actions = getattr(self, "namesakes", [self])
        path = scope.parser._command.argument(actions[0]).path
        if self.default is argparse.SUPPRESS:
            vars(scope.level.args).pop(self.dest, None)
        else:
            setattr(scope.level.args, self.dest, self.default)
        if not isinstance(given.value, _Uses):  # `finish` got a value that is ready
            yield _Entry(path, given.value, f"flag {_label(self)}", (_FLAG, 0))
        elif any(isinstance(action, _Collect) for action in actions):
            yield from (_CollectedEntry(path, [use]) for use in given.value)
        else:
            yield _CollectedEntry(path, given.value)


class _CollectedEntry(_Entry):
    """Uses of a flag, which the action of the chosen variant reads."""

    def __init__(self, path: str, uses: list[_Use]) -> None:
        last = uses[-1]
        rest = "" if last.action.key is None else f".{last.action.key}"
        origin = f"flag {_label(last.action)}{rest}"
        super().__init__(path + rest, [use.words for use in uses], origin, (_FLAG, 0))
        self.uses = uses
        self.source = ""
        self.word = "".join(last.words[:1])
        self.order = last.order

    def read(self) -> Any:
        action = self.action
        parse = _Parse(
            self.scope.parser, argparse.Namespace(**{action.dest: action.default})
        )
        for use in self.uses:
            flags = use.action.option_strings
            used = _changed_copy(action, original=action, option_strings=flags)
            values = parse.reader._get_values(used, use.words)
            if values is not argparse.SUPPRESS:
                used(parse.reader, parse.args, values, use.flag)
        return getattr(parse.args, action.dest)


def _withdraw(parser: Any, variant: str) -> argparse.Action:
    """Take the last action out of the parser, all but its help, and return it."""
    action: argparse.Action = parser._actions.pop()
    for flag in action.option_strings:
        del parser._option_string_actions[flag]
    vars(action).update(variant=variant)
    return action


def _add_shared(parser: Any, withdrawn: list[argparse.Action]) -> None:
    """Add one flag for each option that several variants have."""
    by_option: dict[tuple[str, bool], list[Any]] = {}
    for action in withdrawn:  # a flag that turns an attribute off is another option
        by_option.setdefault((action.dest, action.const is False), []).append(action)
    for (dest, _), actions in by_option.items():
        flags = dict.fromkeys(flag for each in actions for flag in each.option_strings)
        hidden = {"default": argparse.SUPPRESS, "help": argparse.SUPPRESS}
        shared = parser.add_argument(*flags, dest=dest, action=_Collect, **hidden)
        shared.nargs, shared.namesakes = actions[0].nargs, actions
        shared.has_keys = any(getattr(each, "has_keys", False) for each in actions)
        if hasattr(actions[0], "is_negative"):
            shared.is_negative = actions[0].is_negative  # so it takes `=false`
