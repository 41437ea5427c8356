"""The actions of `--config`, `--preset`, `--print-config` and `--explain`."""

from __future__ import annotations

import argparse
from typing import Any


class _Request(argparse.Action):
    """A flag for the parser itself: a file, a preset of `choices`, or a report in `const`."""

    def __init__(self, dry: bool = False, **options: Any) -> None:
        options.update(dest=argparse.SUPPRESS, default=argparse.SUPPRESS)
        super().__init__(**options)
        self.dry = dry  # it runs nothing, and so wins over another report

    def __call__(self, parser: Any, args: Any, word: Any, flag: Any = "") -> None:
        if not hasattr(parser, "_state") or parser._state.chain[0].command.name:
            parser.error(f"{flag} works only in the parser that build_parser() returns")
        chain = parser._state.chain
        requests = chain[0].requests
        if self.choices:
            owners = [level for level in chain if word in level.command.presets]
            requests.setdefault("presets", []).append((owners[-1], word))
        elif self.const is None:
            requests.setdefault("files", []).append(word)
        elif not requests.get("dry"):
            requests.update(report=self.const, dry=self.dry)
