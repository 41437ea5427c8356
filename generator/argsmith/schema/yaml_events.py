"""The events that ruamel.yaml parses from a text, and its syntax errors in our words."""

import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import Event
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.scanner import Scanner, ScannerError

from argsmith.diagnostics import BadInput, refusal
from argsmith.model.source import Location, Source

# These end a line in YAML 1.1 and for ruamel.yaml, but not in YAML 1.2 or in an editor.
_OLD_LINE_BREAK = re.compile("[\x85\u2028\u2029]")
_USUAL_HINT = "check the indentation, and quote text that holds `: ` or starts with punctuation"
# A hint for each part of ruamel.yaml's wording that has a likelier cause.
_HINTS = {
    r"character '\t'": "use spaces, not tabs",
    "escape": "in double quotes `\\` starts an escape; in single quotes it is plain text",
    "quoted scalar": "close the quotes",
    "a flow": "close the bracket, and quote text that holds `,`, `: ` or brackets",
    "directive": "write `%YAML 1.2`, or leave the line out",
}


def parse(source: Source) -> Iterator[Event]:
    """Yield the events of a file, as far as they are asked for. Raises BadInput."""
    if found := _OLD_LINE_BREAK.search(source.text):
        raise _bad_character(source, found.start())
    yaml = YAML(typ="safe", pure=True)  # the parser in C, if it is installed, reads YAML 1.1
    yaml.Scanner = _Scanner
    try:
        yield from yaml.parse(source.text)
    except ReaderError as error:
        raise _bad_character(source, error.position) from None
    except MarkedYAMLError as error:
        raise _bad_syntax(source, error) from None


class _Scanner(Scanner):
    """Raises an error with a position where ruamel.yaml's own scanner leads to one without."""

    def fetch_more_tokens(self) -> Any:
        try:
            return super().fetch_more_tokens()
        except (ValueError, OverflowError):  # such as "\UFFFFFFFF"
            problem = "found an escape or a version that is out of range"
            raise ScannerError(None, None, problem, self.reader.get_mark()) from None

    def scan_yaml_directive_value(self, start_mark: Any) -> Any:
        version = super().scan_yaml_directive_value(start_mark)
        if version != (1, 2):
            raise ScannerError(None, None, "the directive names another version", start_mark)
        return version


def _bad_character(source: Source, at: int) -> BadInput:
    code = ord(source.text[at])
    hint = f"remove it, or write `\\u{code:04x}` in double quotes"
    return refusal(
        f"a YAML schema cannot hold U+{code:04X} as it is", Location(source, at=at), hint
    )


def _bad_syntax(source: Source, error: MarkedYAMLError) -> BadInput:
    said = " ".join(filter(None, [error.problem, error.context]))
    at = error.problem_mark.index
    is_unfinished = at >= len(source.text) or "simple key" in said
    if is_unfinished and error.context_mark:  # the cause is where it began
        at = error.context_mark.index
    at = min(at, len(source.text.rstrip()))
    hint = next((hint for part, hint in _HINTS.items() if part in said), _USUAL_HINT)
    said = re.sub("(?<=tag handle) '.*'", "", said)  # it may be the start of a secret
    return refusal(f"not valid YAML: {said}", Location(source, at=at), hint)
