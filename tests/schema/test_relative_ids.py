"""A relative `$id` moves the base that a `$ref` is resolved against."""

import json

import pytest

from argsmith.diagnostics import BadInput
from support.project import module_of

PLACES = ("x.json", "sub/x.json", "sub/deep/x.json")


@pytest.fixture
def folder(tmp_path):
    """Each file gives its own place as the default."""
    (tmp_path / "sub" / "deep").mkdir(parents=True)
    for place in PLACES:
        (tmp_path / place).write_text(json.dumps({"type": "string", "default": place}))
    return tmp_path


@pytest.mark.parametrize(
    ("root", "argument", "place"),
    [
        ({}, {"$id": "sub/n.json", "$ref": "x.json"}, "sub/x.json"),
        ({}, {"$id": "sub/", "$ref": "x.json"}, "sub/x.json"),
        ({}, {"$id": "n.json", "$ref": "x.json"}, "x.json"),
        ({}, {"$id": "sub/n.json", "$ref": "../x.json"}, "x.json"),
        ({"$id": "sub/root.json"}, {"$ref": "x.json"}, "sub/x.json"),
        ({"$id": "sub/root.json"}, {"$id": "deep/n.json", "$ref": "x.json"}, "sub/deep/x.json"),
    ],
)
def test_a_reference_is_read_from_the_folder_of_the_id(folder, root, argument, place):
    module = module_of(folder, {**root, "properties": {"n": argument}})
    assert module.parse_args([]).n == place


def test_an_id_does_not_move_the_base_of_its_neighbours(folder):
    properties = {"n": {"$id": "sub/n.json", "$ref": "x.json"}, "m": {"$ref": "x.json"}}
    args = module_of(folder, {"properties": properties}).parse_args([])
    assert (args.n, args.m) == ("sub/x.json", "x.json")


def test_a_schema_that_ignores_its_own_id_still_finds_the_file_beside_it(folder):
    module = module_of(folder, {"properties": {"n": {"$id": "other/n.json", "$ref": "x.json"}}})
    assert module.parse_args([]).n == "x.json"


def test_a_file_that_is_in_neither_place_is_named_where_the_id_puts_it(folder):
    with pytest.raises(BadInput, match=r"other/y\.json"):
        module_of(folder, {"properties": {"n": {"$id": "other/n.json", "$ref": "y.json"}}})
