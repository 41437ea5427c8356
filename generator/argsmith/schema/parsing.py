"""From a JSON file to data, refusing what `json` would let through or choke on."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from argsmith.diagnostics import BadInput, Diagnostic, refusal
from argsmith.files import read_text
from argsmith.model.source import Location, Pointer, Source
from argsmith.model.values import Json
from argsmith.schema import limits

TOO_DEEP = f"nesting is deeper than the limit of {limits.NESTING}"
LONG_INTEGER = f"an integer is longer than the limit of {limits.DIGITS:,} digits"
HALF_A_PAIR = "text holds half of a surrogate pair, which is not a character"

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


@dataclass(frozen=True)
class ParsedFile:
    """The text of a schema file, and the data in it."""

    source: Source
    data: Json
    aliased: int = 0  # characters that the aliases of a YAML file stand for


@dataclass(frozen=True)
class _Fault:
    """Stands in the data where the text had something that we refuse."""

    message: str
    key: bool = False


def read_json(path: Path) -> ParsedFile:
    source = Source(path, read_text(path))
    _check_nesting(source)
    hooks = _Hooks()
    try:
        data = json.loads(
            source.text,
            object_pairs_hook=hooks.members,
            parse_constant=hooks.constant,
            parse_float=hooks.decimal,
            parse_int=hooks.integer,
        )
    except json.JSONDecodeError as error:
        raise refusal(
            f"not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}",
            Location(source, at=error.pos),
            "JSON takes double quotes, no comments and no comma after the last item",
        ) from None
    if hooks.faulty or _SURROGATE_ESCAPE.search(source.text):
        found = list(islice(_faults(source, data, ()), limits.DIAGNOSTICS))
        if found:
            raise BadInput(*found)
    return ParsedFile(source, data)


def _check_nesting(source: Source) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(source.text):
        if token[0] in "[{":
            depth += 1
        elif token[0] in "]}":
            depth -= 1
        if depth > limits.NESTING:
            raise refusal(TOO_DEEP, Location(source, at=token.start()))


class _Hooks:
    """The callbacks of `json.loads`, which put a `_Fault` in place of what is refused."""

    faulty = False

    def fault(self, message: str, *, key: bool = False) -> _Fault:
        self.faulty = True
        return _Fault(message, key)

    def members(self, pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        members = dict(pairs)
        if len(members) < len(pairs):
            for name, count in Counter(name for name, _ in pairs).items():
                if count > 1:
                    members[name] = self.fault(f"duplicate key `{name}`", key=True)
        return members

    def constant(self, text: str) -> _Fault:
        return self.fault(f"`{text}` is not a JSON number")

    def decimal(self, text: str) -> float | _Fault:
        value = float(text)
        return value if math.isfinite(value) else self.fault(f"`{text[:40]}` is out of range")

    def integer(self, text: str) -> int | _Fault:
        if len(text) > limits.DIGITS:
            return self.fault(LONG_INTEGER)
        return int(text)


def _faults(source: Source, data: Json, pointer: Pointer) -> Iterator[Diagnostic]:
    if isinstance(data, _Fault):
        yield Diagnostic(data.message, Location(source, pointer, data.key))
    elif isinstance(data, str) and _SURROGATE.search(data):
        yield Diagnostic(HALF_A_PAIR, Location(source, pointer))
    elif isinstance(data, dict | list):
        children = data.items() if isinstance(data, dict) else enumerate(data)
        for step, item in children:
            if isinstance(step, str) and _SURROGATE.search(step):
                yield Diagnostic(HALF_A_PAIR, Location(source, (*pointer, step), key=True))
            yield from _faults(source, item, (*pointer, step))
