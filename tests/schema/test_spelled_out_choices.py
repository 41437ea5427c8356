"""An `anyOf` or a `oneOf` of plain values is as good as the `enum` that it spells out."""

import pytest

from support.project import module_of

A, B, NULL = {"const": "a"}, {"const": "b"}, {"type": "null"}


def behaviour(folder, capsys, style, argument):
    """Return the help, and for each of some words its value or its error."""
    schema = {"x-parser": {"prog": "t", "style": style}, "properties": {"mode": argument}}
    parser = module_of(folder, schema).build_parser()
    seen = {"help": parser.format_help()}
    for word in ("a", "b", "c", "1", "3", "null"):
        try:
            seen[word] = parser.parse_args(["--mode", word]).mode
        except SystemExit:
            seen[word] = capsys.readouterr().err
    return seen


@pytest.mark.parametrize("style", ["stock", "modern"])
@pytest.mark.parametrize(
    ("argument", "choices"),
    [
        ({"anyOf": [{"enum": ["a", "b"]}, NULL]}, ["a", "b", None]),
        ({"anyOf": [{"type": "string", "enum": ["a", "b"]}, NULL]}, ["a", "b", None]),
        ({"anyOf": [{"enum": [1, 2]}, NULL]}, [1, 2, None]),
        ({"anyOf": [A, B]}, ["a", "b"]),
        ({"oneOf": [A, B]}, ["a", "b"]),
        ({"oneOf": [{**A, "title": "First"}, {**B, "title": "Second"}, NULL]}, ["a", "b", None]),
    ],
)
def test_help_values_and_errors_are_those_of_the_enum(tmp_path, capsys, style, argument, choices):
    seen = behaviour(tmp_path, capsys, style, argument)
    assert seen == behaviour(tmp_path, capsys, style, {"enum": choices})
    assert f"--mode {{{choices[0]},{choices[1]}" in seen["help"]
    assert "invalid choice" in seen["3"]


def test_a_value_in_two_branches_of_a_one_of_is_refused(tmp_path, capsys):
    seen = behaviour(tmp_path, capsys, "modern", {"oneOf": [{"enum": ["a", "b"]}, B]})
    assert seen["a"] == "a" and "error: argument --mode" in seen["b"]
