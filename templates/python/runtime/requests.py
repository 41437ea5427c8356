"""The actions of `--config`, `--print-config` and `--explain`."""

from __future__ import annotations

import argparse
from typing import Any


class _Request(argparse.Action):
    """A flag for the parser itself: a file to read, or in `const` a report to print."""

    def __init__(self, dry: bool = False, **options: Any) -> None:
        options.update(dest=argparse.SUPPRESS, default=argparse.SUPPRESS)
        super().__init__(**options)
        self.dry = dry  # it runs nothing, and so wins over another report

    def __call__(self, parser: Any, args: Any, word: Any, flag: Any = "") -> None:
        if not hasattr(parser, "_state") or parser._state.chain[0].command.name:
            parser.error(f"{flag} works only in the parser that build_parser() returns")
        requests = parser._state.chain[0].requests
        if self.const is None:
            requests.setdefault("files", []).append(word)
        elif not requests.get("dry"):
            requests.update(report=self.const, dry=self.dry)
