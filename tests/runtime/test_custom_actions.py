"""An action of the caller's may keep what it finds on the parser, as with argparse."""

import argparse

import pytest

from support.project import module_of

COUNT = {"type": "integer", "minimum": 0}
SWITCH = {"type": "boolean"}
FIRST = {
    "x-parser": {"style": "stock", "first": "early"},
    "x-parsers": {"early": {"x-parser": {"add_help": False}, "properties": {"preset": {}}}},
}
STEPS = {"x-steps": [{"set": "args.n", "to": "1"}]}
SCHEMAS = {
    "modern": {"properties": {"n": COUNT, "amp": SWITCH}},
    "modern with requirements": {
        "x-parser": {"config": True},
        "x-groups": {"one": {"exclusive": True}},
        "properties": {"n": {**COUNT, "x-group": "one"}, "fit": {"x-command": {}}},
    },
    "stock with steps": {"x-parser": {"style": "stock"}, "properties": {"n": {}}, **STEPS},
    "stock with rules": {
        "x-parser": {"style": "stock"},
        "properties": {"n": COUNT, "amp": SWITCH},
        "dependentRequired": {"amp": ["n"]},
    },
    "first with steps": {**FIRST, "properties": {"n": {}}, **STEPS},
    "first with rules": {
        **FIRST,
        "properties": {"n": COUNT, "amp": SWITCH},
        "dependentRequired": {"amp": ["n"]},
    },
}


class Note(argparse.Action):
    def __call__(self, parser, args, word, flag=None):
        parser.uses = getattr(parser, "uses", 0) + 1
        parser.description = parser._last = word
        parser.words.append(word)


@pytest.mark.parametrize("name", SCHEMAS)
def test_what_an_action_sets_on_the_parser_stays(tmp_path, name):
    parser = module_of(tmp_path, SCHEMAS[name]).build_parser()
    parser.add_argument("--note", action=Note)
    parser.words = []
    parser.parse_args(["--note", "a"])
    with pytest.raises(SystemExit, match="2"):
        parser.parse_args(["--note", "b", "--n"])
    assert (parser.uses, parser.description, parser._last) == (2, "b", "b")
    assert parser.words == ["a", "b"]
