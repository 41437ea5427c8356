"""`from_config` takes the numbers and sequences of a sweep, and gives plain values."""

import array
import collections

import pytest

from support import needs
from support.project import module_of

INTEGERS = {"type": "array", "items": {"type": "integer"}}
SCHEMA = {
    "x-parser": {"config": True},
    "properties": {
        "lr": {"type": "number", "default": 0.5, "minimum": 0},
        "n": {"type": "integer"},
        "amp": {"type": "boolean"},
        "mode": {"enum": ["a", "b"]},
        "sizes": {**INTEGERS, "default": [1, 2]},
        "grid": {"type": "array", "items": {**INTEGERS, "x-nargs": 2}, "x-action": "append"},
        "extra": {"type": "object"},
    },
}


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return module_of(tmp_path_factory.mktemp("module"), SCHEMA)


@pytest.mark.parametrize(
    ("key", "make", "plain"),
    [
        ("lr", lambda np: np.float32(0.5), 0.5),
        ("lr", lambda np: np.float64(0.25), 0.25),
        ("lr", lambda np: np.int64(2), 2.0),
        ("lr", lambda np: np.array(0.25), 0.25),
        ("n", lambda np: np.uint8(3), 3),
        ("n", lambda np: np.float32(3), 3),
        ("amp", lambda np: np.bool_(True), True),
        ("mode", lambda np: np.str_("a"), "a"),
        ("sizes", lambda np: np.arange(1, 3), [1, 2]),
        ("sizes", lambda np: [np.int32(3), 4], [3, 4]),
        ("grid", lambda np: np.eye(2, dtype=int), [[1, 0], [0, 1]]),
        ("extra", lambda np: {"a": np.ones(1), "b": np.int8(1)}, {"a": [1.0], "b": 1}),
    ],
)
def test_numpy_values_become_plain(module, key, make, plain):
    value = getattr(module.from_config({key: make(needs.package("numpy"))}), key)
    assert (type(value), repr(value)) == (type(plain), repr(plain))


@pytest.mark.parametrize(
    ("key", "make", "problem"),
    [
        ("lr", lambda np: np.float32(-0.5), "must be at least 0 (got -0.5)"),
        ("lr", lambda np: np.float32("nan"), "expected a value that JSON can hold"),
        ("lr", lambda np: np.ones(2), "expected the type number"),
        ("n", lambda np: np.bool_(True), "expected the type integer"),
    ],
)
def test_numpy_values_pass_the_usual_checks(module, capsys, key, make, problem):
    with pytest.raises(SystemExit, match="2"):
        module.from_config({key: make(needs.package("numpy"))})
    assert problem in capsys.readouterr().err


@pytest.mark.parametrize(
    "items",
    [
        (3, 4),
        range(3, 5),
        collections.UserList([3, 4]),
        collections.deque([3, 4]),
        array.array("i", [3, 4]),
    ],
    ids=lambda items: type(items).__name__,
)
def test_any_sequence_becomes_a_list(module, items):
    args = module.from_config({"sizes": items, "grid": [items], "extra": {"a": items}})
    assert (args.sizes, args.grid, args.extra) == ([3, 4], [[3, 4]], {"a": [3, 4]})
    assert type(args.sizes) is type(args.grid[0]) is type(args.extra["a"]) is list


@pytest.mark.parametrize("value", ["34", b"34", {3, 4}, {3: 4}], ids=repr)
def test_text_and_unordered_collections_are_no_lists(module, capsys, value):
    with pytest.raises(SystemExit, match="2"):
        module.from_config({"sizes": value})
    assert "mapping, key sizes: expected a list" in capsys.readouterr().err
