"""Patterns mean what they do in ECMA-262. Each verdict is what Node.js gives with the flag `u`."""

import json
import re
import subprocess

import pytest

from argsmith.schema.patterns import translate
from constraints.running import drafted, run
from support import needs

# A pattern, the texts that it matches, and some that it does not.
CASES = [
    ("b", ["abc"], ["ac"]),
    (r"^\d$", ["1"], ["٣", "1\n"]),
    (r"^\w+$", ["a_1"], ["é"]),
    (r"^[^\W]$", ["a"], ["é"]),
    (r"^\s$", ["\xa0", "\ufeff", "\u2003"], ["\x1c", "\x85"]),
    (r"^[\S]$", ["\x1c", "\x85", "😀"], ["\xa0", "\ufeff"]),
    (r"\bé", ["aé"], ["é"]),
    (r"\B", ["", "ab"], ["a"]),
    ("^.$", ["😀", "\x85"], ["\r", "\u2028"]),
    ("^[^]$", ["\n"], [""]),
    ("[]", [], ["", "a"]),
    (r"^[[a&&|~]$", ["[", "&"], ["b"]),
    (r"^[\b]$", ["\b"], ["b"]),
    (r"^\cJ\0$", ["\n\0"], ["cJ0"]),
    (r"^\u{1F600}\ud83d\ude00$", ["😀😀"], ["😀"]),
    (r"^(?<n>a|b)\k<n>$", ["aa"], ["ab"]),
    (r"^(?:(a)|b)\1$", ["aa", "b"], ["a"]),
    (r"(?<!a)b(?=c)", ["bc"], ["abc", "b"]),
    (r"""^\\["']\/$""", ['\\"/'], ['"/']),
]


@pytest.mark.parametrize(("pattern", "matching", "others"), CASES)
def test_generated_parser(tmp_path, pattern, matching, others):
    module = drafted(tmp_path, {"properties": {"v": {"pattern": pattern}}})
    assert [text for text in matching + others if run(module, [f"--v={text}"]).values] == matching


@pytest.mark.parametrize("version", ["3.8", "3.14"])
def test_the_oldest_and_newest_python_agree(version):
    cases = [(translate(pattern), matching + others) for pattern, matching, others in CASES]
    script = (
        "import json, re, sys;"
        "print(json.dumps([[t for t in ts if re.search(p, t)] for p, ts in json.load(sys.stdin)]))"
    )
    command = [needs.python(version), "-W", "error", "-c", script]
    found = subprocess.check_output(command, input=json.dumps(cases), text=True)
    assert json.loads(found) == [matching for _, matching, _ in CASES]


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        (r"\p{L}", r"`\p{L}` is not supported"),
        ("a++", "nothing to repeat"),
        ("a(?i)b", "`(?i` is not supported"),
        ("(?>a)", "`(?>` is not supported"),
        ("(?P<n>a)", "`(?P` is not supported"),
        (r"a\Z", r"`\Z` is not supported"),
        ("(?<=a+)b", "fixed-width"),
        (r"^(?:(a)|b)*\1$", "repeated group"),
        ("a\\", "ends in a backslash"),
        ("[a", "unterminated"),
        ("[[a", "unterminated"),
    ],
)
def test_refused(pattern, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        translate(pattern)
