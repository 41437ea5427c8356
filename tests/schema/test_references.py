"""`$ref`, fragments, and files as people save them."""

import json
import shutil

import pytest

from argsmith.diagnostics import BadInput
from argsmith.render import python
from argsmith.schema.loader import load, load_all
from constraints.running import drafted, run
from support import needs
from support.project import model_of, write_schema

PRECISION = {
    "x-groups": {"precision": {"description": "Mixed precision."}},
    "properties": {
        "amp": {"type": "boolean", "x-group": "precision"},
        "loss_scale": {"$ref": "numbers.json#positive", "default": 1, "x-group": "precision"},
    },
    "dependentRequired": {"loss_scale": ["amp"]},
    "x-functions": {"double": {"parameters": {"x": "float"}, "steps": [{"return": "2 * x"}]}},
    "x-enums": {"Kind": {"members": ["half"]}},
    "x-imports": {"tau": "math:tau"},
    "x-steps": [{"set": "args.loss_scale", "to": "double(args.loss_scale)", "when": "tau"}],
}
NUMBERS = {"$defs": {"any name": {"$anchor": "positive", "type": "number", "exclusiveMinimum": 0}}}
USER = {"allOf": [{"$ref": "my%20common/precision.json"}]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my common").mkdir()
    for name, schema in ("precision", PRECISION), ("numbers", NUMBERS):
        (tmp_path / "my common" / f"{name}.json").write_text(json.dumps(schema))
    return tmp_path


def test_a_fragment_brings_everything_along_after_the_commands_own(folder):
    own = {
        "properties": {"lr": {"type": "number"}},
        "x-steps": [{"set": "args.loss_scale", "to": "args.loss_scale + 1"}],
    }
    module = drafted(folder, USER | own)
    assert [*run(module, []).values.items()] == [("lr", None), ("amp", False), ("loss_scale", 4)]
    assert run(module, ["--loss-scale=2"]).error == "--loss-scale needs --amp"
    assert "must be greater than 0" in run(module, ["--amp", "--loss-scale=0"]).error
    assert "precision:\n  Mixed precision." in module.build_parser().format_help()
    assert module.Kind.HALF.value == "half"


def test_a_fragment_that_is_reached_twice_runs_its_steps_once(folder):
    module = drafted(folder, {"allOf": [USER, *USER["allOf"]]})
    assert module.parse_args([]).loss_scale == 2


def test_subcommands_share_a_fragment(folder):
    module = drafted(folder, {"properties": {n: {"x-command": {}, **USER} for n in "ab"}})
    assert [module.parse_args([name]).loss_scale for name in "ab"] == [2, 2]
    assert run(module, ["b", "--loss-scale=2"]).error == "--loss-scale needs --amp"


def test_beside_a_fragment_constraints_add_up_and_annotations_override(folder):
    own = {"properties": {"loss_scale": {"maximum": 9, "default": 4, "x-flags": ["-s"]}}}
    module = drafted(folder, USER | own)
    assert module.parse_args([]).loss_scale == 8
    assert [run(module, ["--amp", "-s", n]).error for n in ("0", "9", "10")] == [
        "argument -s: must be greater than 0 (got 0.0)",
        "",
        "argument -s: must be at most 9 (got 10.0)",
    ]


@pytest.mark.parametrize(
    "reference",
    [
        "inner.json",
        "https://example.invalid/inner.json#top",
        "#/$defs/a~1b",
        "my common/numbers.json#/$defs/any%20name",
    ],
)
def test_an_id_is_a_name_and_never_an_address(folder, reference):
    inner = {"$id": "inner.json", "$anchor": "top", "$ref": "#/$defs/n"}
    inner["$defs"] = {"n": {"type": "number", "exclusiveMinimum": 0}}
    schema = {
        "$id": "https://example.invalid/demo.json",
        "$defs": {"a/b": inner, "n": False},
        "properties": {"lr": {"$ref": reference}},
    }
    module = drafted(folder, schema)
    assert run(module, ["--lr=2"]).values == {"lr": 2}
    assert run(module, ["--lr=0"]).values is None


def test_a_file_url_is_refused_though_the_file_exists(folder):
    address = (folder / "my common/numbers.json").as_uri()
    with pytest.raises(BadInput, match="opens no URL"):
        model_of(folder, {"properties": {"lr": {"$ref": f"{address}#positive"}}})


def test_a_cycle_through_two_files_is_one_error(tmp_path):
    (tmp_path / "other.json").write_text('{"allOf": [{"$ref": "demo.schema.json"}]}')
    with pytest.raises(BadInput) as caught:
        model_of(tmp_path, {"$ref": "other.json"})
    assert [d.message for d in caught.value.diagnostics] == ["this `$ref` closes a cycle"]


def test_an_error_in_a_shared_fragment_comes_once(folder):
    (folder / "my common/numbers.json").write_text("{")
    with pytest.raises(BadInput) as caught:
        load_all([write_schema(folder, USER, name) for name in "ab"])
    assert [d.location.source.path.name for d in caught.value.diagnostics] == ["numbers.json"]


def test_a_bom_crlf_and_an_awkward_folder_change_nothing(tmp_path):
    clean, saved = needs.ROOT / "schemas", tmp_path / "mes schémas (50%)"
    shutil.copytree(clean, saved)
    for path in saved.rglob("*.json"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    for path in clean.glob("*.schema.json"):
        assert python.draft(load(saved / path.name)) == python.draft(load(path))


def test_a_bom_and_crlf_move_no_position(tmp_path):
    path = tmp_path / "demo.json"
    path.write_bytes(b'\xef\xbb\xbf{"titel": 1,\r\n\t"x-argsmith": 1,\r\n\t"title": 1}')
    with pytest.raises(BadInput) as caught:
        load(path)
    assert [d.location.position for d in caught.value.diagnostics] == [(1, 2), (3, 11)]
