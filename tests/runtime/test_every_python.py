"""Lines that argparse itself reads differently from one Python to the next."""

import ast

import pytest

from support import needs
from support.interpreters import parse_each
from support.project import write_module

INTEGER = {"type": "integer"}
WORDS = {"type": "array", "items": {"type": "string"}}
REMAINDER = {**WORDS, "x-nargs": "..."}
SINGLE_DASHES = {
    "b": {**INTEGER, "x-flags": ["-b", "-bs"]},
    "lr": {**INTEGER, "x-flags": ["-l", "-lr"]},
    "wd": {**INTEGER, "x-flags": ["-wd", "-w"]},
    "n": {**INTEGER, "x-flags": ["-n", "-ne", "--epochs"]},
    "v": {"type": "boolean", "x-flags": ["-v", "-verbose"]},
}
SCHEMAS = {
    "stock": {"x-parser": {"style": "stock"}, "properties": SINGLE_DASHES},
    "modern": {"properties": SINGLE_DASHES},
    "remainder": {"properties": {"opts": REMAINDER}},
    "both": {"properties": {"opts": REMAINDER, "files": {**WORDS, "x-positional": True}}},
}


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("modules")
    return {name: write_module(folder, schema, name) for name, schema in SCHEMAS.items()}


def outcomes(version, path, lines):
    """Return for each line its values, or None if it is refused."""
    results = parse_each(version, path, [line.split() for line in lines])
    return {
        line: result["values"] and ast.literal_eval(result["values"])
        for line, result in zip(lines, results, strict=True)
    }


@pytest.mark.parametrize("version", needs.VERSIONS)
@pytest.mark.parametrize("style", ["stock", "modern"])
def test_the_attribute_is_the_property_whatever_its_flags(modules, version, style):
    expected = {"-bs 1 -lr 2 -wd 3 -ne 4 -verbose": {"b": 1, "lr": 2, "wd": 3, "n": 4, "v": True}}
    assert outcomes(version, modules[style], expected) == expected


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_two_dashes_end_the_remainder_of_a_flag(modules, version):
    expected = {
        "--opts a -- b": {"opts": ["a"], "files": ["b"]},
        "--opts -- b": {"opts": [], "files": ["b"]},
        "--opts a -- b -- c": {"opts": ["a"], "files": ["b", "--", "c"]},
        "--opts a b": {"opts": ["a", "b"], "files": None},
        "b --opts a --x": {"opts": ["a", "--x"], "files": ["b"]},
    }
    assert outcomes(version, modules["both"], expected) == expected


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_words_after_the_two_dashes_are_refused_if_nothing_takes_them(modules, version):
    expected = {"--opts a -- b": None, "--opts a --x": {"opts": ["a", "--x"]}}
    assert outcomes(version, modules["remainder"], expected) == expected
