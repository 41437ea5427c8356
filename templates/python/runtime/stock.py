"""The parser of a stock module that has steps, but need not know what was given."""

from __future__ import annotations

import argparse
import threading
from typing import Any


class _StockParser(argparse.ArgumentParser):
    """Runs the steps once, whichever parse method is called."""

    _copy_back: Any

    def __init__(self, *args: Any, **options: Any) -> None:
        self._first = options.pop("first", None)
        self._steps = options.pop("steps", None)
        self._ignore_unknown = options.pop("ignore_unknown", False)
        self._busy_threads: set[int] = set()
        super().__init__(*args, **options)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, strict=True)[0]

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self._parse(args, namespace, strict=True, intermixed=True)[0]

    def parse_known_intermixed_args(
        self, args: Any = None, namespace: Any = None
    ) -> Any:
        return self._parse(args, namespace, intermixed=True)

    def _parse(
        self, words: Any, args: Any, strict: bool = False, intermixed: bool = False
    ) -> Any:
        base = argparse.ArgumentParser
        read = base.parse_known_intermixed_args if intermixed else base.parse_known_args
        thread = threading.get_ident()
        if thread in self._busy_threads:  # an intermixed parse calls parse_known_args
            return read(self, words, args)
        parser, words = self._first(self, words) if self._first else (self, words)
        parser._busy_threads.add(thread)
        try:
            args, unknown = read(parser, words, args)
        finally:
            parser._busy_threads.remove(thread)
            if self._first:  # which has made a copy
                parser._copy_back()
        if unknown and strict and not self._ignore_unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return self.finish(args), unknown

    def finish(self, args: Any) -> Any:
        if self._steps:
            self._steps(self, args)
        return args
