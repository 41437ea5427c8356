"""Translate an ECMA-262 pattern into one that means the same to `re` on Python 3.8 and up."""

import re
import warnings

_SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACE = (
    r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e"
    r"\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff"
)
_ESCAPE = (
    r"\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u\{[0-9a-fA-F]+\}"
    r"|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|c[A-Za-z]|k<\w+>|[pP]\{[^}]*\}|[0-9]+|.)"
)
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*\]|\(\?(?:<\w+>|<[=!]|.)|(?P<times>[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})\??|.",
    re.DOTALL,
)
_CLASS_ATOM = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_OUTSIDE_A_CLASS = {
    ".": r"[^\n\r\u2028\u2029]",
    "$": r"\Z",
    "{": r"\{",
    r"\s": f"[{_SPACE}]",
    r"\S": f"[^{_SPACE}]",
    r"\b": r"\b",
    r"\B": r"(?!\b)",
    "[]": "(?!)",
    "[^]": r"[\s\S]",
}
_INSIDE_A_CLASS = {r"\s": _SPACE, r"\S": _NOT_SPACE, r"\b": r"\x08"}


def tokens_of(pattern: str) -> list[str]:
    """Return the escapes, classes, quantifiers, group openings and characters of a pattern."""
    return [token[0] for token in _TOKEN.finditer(pattern)]


def translate(pattern: str) -> str:
    """Return the pattern for `re`. Raises ValueError if it is invalid or has no equivalent."""
    parts = []
    repeated = False
    for token in _TOKEN.finditer(pattern):
        if token["times"] and repeated:
            raise ValueError(f"`{token[0]}` has nothing to repeat")
        repeated = bool(token["times"])
        parts.append(_translate(token[0]))
    _check_references(tokens_of(pattern))
    python = "".join(parts)
    if re.search(r"\\[dDwWb]", python):
        python = f"(?a){python}"
    try:
        with warnings.catch_warnings(action="ignore"):  # `re` warns of a `[[` that is never closed
            re.compile(python)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from None
    return python


def _check_references(tokens: list[str]) -> None:
    """Refuse a back reference in a pattern that has a group inside a repeated group.

    ECMA-262 forgets what a group took when a group around it repeats, and `re` does not.
    """
    reference = next((token for token in tokens if re.match(r"\\[1-9k]", token)), None)
    captures = [0]  # how many groups capture inside each open one
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token.startswith("("):
            if token == "(" or token.endswith(">"):
                captures[-1] += 1
            captures.append(0)
        elif token == ")" and len(captures) > 1:
            inner = captures.pop()
            captures[-1] += inner
            if reference and inner and following.startswith(("*", "+", "{")):
                raise ValueError(f"`{reference}` is not supported with a group in a repeated group")


def _translate(token: str) -> str:
    if token in _OUTSIDE_A_CLASS:
        return _OUTSIDE_A_CLASS[token]
    if token.startswith("[") and len(token) > 1:
        return _character_class(token[1:-1])
    if token.startswith("(?") and token not in ("(?:", "(?=", "(?!", "(?<=", "(?<!"):
        if len(token) == 3:
            raise ValueError(f"`{token}` is not supported")
        return f"(?P{token[2:]}"
    # In ECMA-262 a reference to a group that took no part matches the empty string.
    if re.fullmatch(r"\\k<\w+>", token):
        return f"(?({token[3:-1]})(?P={token[3:-1]}))"
    if re.fullmatch(r"\\[1-9][0-9]?", token):
        return f"(?({token[1:]}){token})"
    return _escape(token) if token.startswith("\\") else token


def _character_class(body: str) -> str:
    opening = "[^" if body.startswith("^") else "["
    atoms = _CLASS_ATOM.findall(body.removeprefix("^"))
    parts = []
    while atoms:
        if len(atoms) > 2 and atoms[1] == "-":
            parts.append(_class_range(atoms[0], atoms[2]))
            del atoms[:3]
        else:
            parts.append(_class_atom(atoms.pop(0)))
    return f"{opening}{''.join(parts)}]"


def _class_range(low: str, high: str) -> str:
    r"""Return a range; but beside a set such as `\d`, the dash stands for itself."""
    has_set = any(re.fullmatch(r"\\[dDsSwW]", end) for end in (low, high))
    dash = r"\-" if has_set else "-"
    return f"{_class_atom(low)}{dash}{_class_atom(high)}"


def _class_atom(atom: str) -> str:
    if atom.startswith("\\"):
        return _INSIDE_A_CLASS.get(atom) or _escape(atom)
    return f"\\{atom}" if atom in "[-&|~^" else atom


def _escape(token: str) -> str:
    kind, rest = token[1:2], token[2:]
    if not kind:
        raise ValueError("it ends in a backslash")
    if kind == "u" and rest.startswith("{"):
        return f"\\U{int(rest[1:-1], 16):08x}"
    if kind == "u" and len(rest) == 10:
        surrogate_pair = bytes.fromhex(rest[:4] + rest[6:])
        return f"\\U{ord(surrogate_pair.decode('utf-16-be')):08x}"
    if kind == "c" and rest:
        return f"\\x{ord(rest) % 32:02x}"
    if token == r"\0":
        return r"\x00"
    if (kind in "ux" and rest) or kind in "dDwWfnrtv" or not (kind.isascii() and kind.isalnum()):
        return token
    raise ValueError(f"`{token}` is not supported")
