"""The rule about patterns that are valid ECMA-262, but were written for another dialect."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from argsmith.lint.rule import Finding, Subject, rule
from argsmith.lint.subschemas import subschemas
from argsmith.model import values as v
from argsmith.model.values import ValueSchema
from argsmith.schema.patterns import tokens_of

_POSIX_CLASS = re.compile(r"\[:\^?[a-z]+:\]|\[([.=])[^\]]+\1\]")
_LOOSE_COUNT = re.compile(r"\{[ ,]*(?:[0-9][0-9 ,.:-]*)?\}")
_RANGE = re.compile(r"\\(?:u\{\w+\}|u\w{4}|x\w\w|.)(?:-.)?|(?P<low>.)-(?P<high>[^\\])", re.DOTALL)
_KINDS = (str.isdigit, str.islower, str.isupper)


@dataclass(frozen=True)
class _Surprise:
    """What a part of a pattern really matches, and what to write instead."""

    message: str
    fix: str


@rule("""
      "properties": {"tag": {
        "type": "string",
    -   "pattern": "^[a-z]{,8}$"
    +   "pattern": "^[a-z]{0,8}$"
      }}
""")
def misread_pattern(subject: Subject) -> Iterator[Finding]:
    """Patterns are ECMA-262, which accepts much from other dialects and reads it another way.
    `{,8}` and `{1, 8}` are plain text, `[[:alpha:]]`, `[1-12]` and `[sgd|adam]` list single
    characters, `[]a]` starts with an empty class, `[A-z]` takes in punctuation, and each anchor of
    `^sgd|adam$` binds one alternative. The rule also covers `patternProperties` and the patterns in
    rules.
    """
    command = subject.command
    owners = [(argument.schema, argument.nolint) for argument in command.arguments]
    owners += [(relation.schema, relation.nolint) for relation in command.rules]
    for schema, nolint in owners:
        for pattern in _patterns(schema):
            surprise = _first_surprise(pattern.source)
            if surprise and pattern.location:
                yield Finding(surprise.message, pattern.location, surprise.fix, nolint)


def _patterns(schema: ValueSchema) -> Iterator[v.Pattern]:
    for inner in subschemas(schema):
        yield from inner.schema.all(v.Pattern)
        yield from (members.pattern for members in inner.schema.all(v.MatchingMembers))


def _first_surprise(source: str) -> _Surprise | None:
    tokens = tokens_of(source)
    for check in _CHECKS:
        if surprise := check(tokens):
            return surprise
    return None


def _classes(tokens: list[str]) -> list[str]:
    return [token for token in tokens if token.startswith("[")]


def _body(character_class: str) -> str:
    return character_class[1:-1].removeprefix("^")


def _loose_count(tokens: list[str]) -> _Surprise | None:
    """Find `a{,2}` or `a{1, 2}`. The braces of a proper count are not tokens by themselves."""
    text = "".join(token if len(token) == 1 else "_" for token in tokens)
    for found in _LOOSE_COUNT.finditer(text):
        if found[0].strip("{ }"):
            fix = "write a count as `{2}`, `{0,2}` or `{2,}`, with no spaces; or escape the brace"
            return _Surprise(f"`{found[0]}` matches that very text, and repeats nothing", fix)
    return None


def _posix_class(tokens: list[str]) -> _Surprise | None:
    for token in _classes(tokens):
        found = _POSIX_CLASS.search(token)
        if found and (found.start() > 0 or token.startswith("[:")):
            fix = "list the characters, as in `[A-Za-z]`"
            return _Surprise(f"`{found[0]}` is no class here: its characters match one by one", fix)
    return None


def _early_bracket(tokens: list[str]) -> _Surprise | None:
    """Find `[]a]` or `[a-z&&[^b]]`, whose class ends at the first `]`."""
    open_class = None
    for token in tokens:
        if token == "]" and open_class:
            fix = "classes do not nest, and a `]` inside one needs a backslash"
            return _Surprise(f"the class ends after `{open_class}`, and the next `]` is text", fix)
        if token.startswith("["):
            unescaped = re.sub(r"\\.", "_", _body(token))
            open_class = token if not unescaped or "[" in unescaped else None
        elif token == r"\[":
            open_class = None
    if "[]" in tokens:
        return _Surprise("`[]` is an empty class, which nothing matches", "escape the brackets")
    return None


def _words_in_class(tokens: list[str]) -> _Surprise | None:
    """Find `[1-12]` or `[sgd|adam]`."""
    for token in _classes(tokens):
        if re.fullmatch(r"(0|[1-9][0-9]*)-[1-9][0-9]+", _body(token)):
            fix = "write out the digits of each length, or use an integer with bounds"
            return _Surprise(f"`{token}` matches one digit, not a range of numbers", fix)
        if re.fullmatch(r"\w[\w-]*(\|\w[\w-]*)+", _body(token)):
            fix = "alternatives go in round brackets, and a class needs no `|`"
            return _Surprise(f"`{token}` matches one character, which may be `|`", fix)
    return None


def _wide_range(tokens: list[str]) -> _Surprise | None:
    """Find `[A-z]` or `[+-=]`. A range from a space or `!`, or up to `~`, is wide on purpose."""
    for token in _classes(tokens):
        for found in _RANGE.finditer(_body(token)):
            low, high = found["low"], found["high"]
            if low is None or low <= "!" or high >= "~":
                continue
            inside = [chr(point) for point in range(ord(low), ord(high) + 1)]
            if any(map(str.isalnum, inside)) and not any(all(map(k, inside)) for k in _KINDS):
                stray = next(character for character in inside[1:] if _is_stray(character, low))
                fix = "give letters and digits ranges of their own, and put a plain `-` last"
                return _Surprise(f"the range `{found[0]}` also matches `{stray}`", fix)
    return None


def _is_stray(character: str, start_of_range: str) -> bool:
    return character.isalnum() != start_of_range.isalnum()


def _foreign_boundary(tokens: list[str]) -> _Surprise | None:
    if "\b" in tokens:
        return _Surprise(
            r"in double quotes `\b` is a backspace, not a word boundary", r"write `\\b`"
        )
    if r"\<" in tokens and r"\>" in tokens:
        return _Surprise(r"`\<` and `\>` match `<` and `>`", r"a word boundary is `\b`")
    return None


def _slashes(tokens: list[str]) -> _Surprise | None:
    if tokens[:2] == ["/", "^"] or re.search(r"(?<!\\)\$/[a-z]*\Z", "".join(tokens)):
        return _Surprise("the slashes are part of the pattern, so nothing matches", "remove them")
    return None


def _half_anchored(tokens: list[str]) -> _Surprise | None:
    """Find `^a|b$`, but not `^a|a$`, which looks for one thing at either end."""
    depth = 0
    alternatives: list[list[str]] = [[]]
    for token in tokens:
        if token.startswith("("):
            depth += 1
        elif token == ")":
            depth -= 1
        if token == "|" and depth == 0:
            alternatives.append([])
        else:
            alternatives[-1].append(token)
    first, last = alternatives[0], alternatives[-1]
    anchors = [token for token in tokens if token in ("^", "$")]
    at_the_ends = anchors == ["^", "$"] and first[:1] == ["^"] and last[-1:] == ["$"]
    if len(alternatives) > 1 and at_the_ends and first[1:] != last[:-1]:
        message = "`^` binds only the first alternative, and `$` only the last"
        return _Surprise(message, "put the alternatives in brackets: `^(a|b)$`")
    return None


_CHECKS: tuple[Callable[[list[str]], _Surprise | None], ...] = (
    _loose_count,
    _posix_class,
    _early_bracket,
    _words_in_class,
    _wide_range,
    _foreign_boundary,
    _slashes,
    _half_anchored,
)

RULES = (misread_pattern,)
