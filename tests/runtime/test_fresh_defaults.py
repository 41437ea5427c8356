"""Under the modern style, no parse adds to a default or changes it for the next."""

import argparse

import pytest

from support.project import module_of

LIST = {"type": "array", "items": {"type": "integer"}, "default": [1]}
APPEND = "args.g.append(9)"


def own_parser(module):
    return module.build_parser().parse_args


def through_parents(module):
    parser = argparse.ArgumentParser(parents=[module.build_parser()], add_help=False)
    return lambda words: module.finish(parser.parse_args(words))


def through_a_build_export(module):
    parser = module.add_flags(argparse.ArgumentParser())
    return lambda words: module.finish(parser.parse_args(words))


WAYS = (own_parser, through_parents, through_a_build_export)
EXPORTS = {"x-exports": {"add_flags": "build"}}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("action", "once", "twice"),
    [
        ({"x-action": "append"}, "--g 2", "--g 2 --g 2"),
        ({"x-action": "extend"}, "--g 2", "--g 2 --g 2"),
        ({"x-action": "append_const", "x-const": 2}, "--g", "--g --g"),
    ],
    ids=["append", "extend", "append_const"],
)
def test_given_items_replace_the_default(tmp_path, way, action, once, twice):
    parse = way(module_of(tmp_path, {**EXPORTS, "properties": {"g": {**LIST, **action}}}))
    assert [parse(line.split()).g for line in (once, twice, "", once)] == [[2], [2, 2], [1], [2]]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("argument", "call", "line", "expected"),
    [
        ({**LIST, "x-action": "append"}, APPEND, [], [1, 9]),
        ({**LIST, "x-positional": True}, APPEND, [], [1, 9]),
        ({**LIST, "readOnly": True}, APPEND, [], [1, 9]),
        ({"type": "object", "default": {"a": [1]}}, "args.g['a'].append(9)", [], {"a": [1, 9]}),
        ({"x-default": "{1}", "readOnly": True}, "args.g.add(len(args.g) + 1)", [], {1, 2}),
        ({**LIST, "x-action": "store_const", "x-const": [2]}, APPEND, ["--g"], [2, 9]),
    ],
    ids=["append", "positional", "readOnly", "nested", "set", "constant"],
)
def test_what_a_step_changes_is_fresh_for_each_parse(tmp_path, way, argument, call, line, expected):
    schema = {**EXPORTS, "properties": {"g": argument}, "x-steps": [{"call": call}]}
    parse = way(module_of(tmp_path, schema))
    assert [parse(line).g for _ in range(3)] == [expected] * 3


@pytest.mark.parametrize("way", WAYS)
def test_a_subcommands_default_is_fresh_too(tmp_path, way):
    fit = {"x-command": {}, "properties": {"g": LIST}, "x-steps": [{"call": APPEND}]}
    parse = way(module_of(tmp_path, {**EXPORTS, "properties": {"fit": fit}}))
    assert [parse(["fit"]).g for _ in range(3)] == [[1, 9]] * 3
