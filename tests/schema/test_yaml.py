"""A schema in YAML means what the same schema means in JSON, and its errors are as exact."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argsmith.diagnostics import BadInput
from argsmith.importers.writer.yaml_text import dumps
from argsmith.render import python
from argsmith.schema import limits
from argsmith.schema.loader import load
from argsmith.schema.yaml_parsing import read_yaml
from support.needs import ROOT

HEAD = "x-argsmith: 2\n"
SCHEMAS = ROOT / "schemas"


def save(folder, text, name="demo.schema.yaml"):
    path = folder / name
    path.write_bytes(text.encode())
    return path


def data_of(folder, text):
    return read_yaml(save(folder, text), limits.TEXT_BYTES).data


def errors_of(path):
    with pytest.raises(BadInput) as caught:
        load(path)
    return caught.value.diagnostics


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[(word, word) for word in ("no", "on", "y", "None", "nan", "tRUE", "=", "<<", "٣")],
        *[(word, word) for word in ("2024-01-31", "1:30", "1_000", "0b1", "-0x1", "1e", ".")],
        *[(word, 30) for word in ("30", "030", "+30", "0o36", "0x1e", "!!int '30'")],
        *[(word, None) for word in ("", "~", "null", "NULL")],
        ("3e-4", 0.0003),
        ("1e3", 1000.0),
        ("1.", 1.0),
        ("-.5", -0.5),
        ("!!float 1", 1.0),
        ("True", True),
        ("FALSE", False),
        ("'1'", "1"),
        ("!!str 1", "1"),
        ("|-\n  1", "1"),
        (r'"\ud83d\ude00"', "😀"),
        ("{1: a, true: b, ~: c, .inf: d}", {"1": "a", "true": "b", "~": "c", ".inf": "d"}),
        ("[&n 010, {*n : a}]", [10, {"010": "a"}]),
        ("[&a [&a 1], *a]", [[1], 1]),
        ("{'<<': 1}", {"<<": 1}),
    ],
)
def test_values_follow_the_core_schema(tmp_path, written, meant):
    assert repr(data_of(tmp_path, f"value: {written}\n")["value"]) == repr(meant)


def test_own_keys_win_over_merged_ones_and_earlier_over_later(tmp_path):
    text = "a: &a {x: 1, y: 1, z: 1}\nb: &b {z: 2, w: 2}\nc: {x: 0, <<: [*a, *b], y: 0}\n"
    assert list(data_of(tmp_path, text)["c"].items()) == [("x", 0), ("y", 0), ("z", 1), ("w", 2)]


@pytest.mark.parametrize(
    ("text", "position", "problem"),
    [
        ("", (1, 1), "a schema must be an object"),
        ("# nothing\n- a\n", (2, 1), "a schema must be an object"),
        ("a: 1\nb: 2\na: 3\n", (3, 1), "duplicate key `a`"),
        ("1: a\n'1': b\n", (2, 1), "duplicate key `1`"),
        ("<<: {}\n<<: {}\n", (2, 1), "<<: [*a, *b]"),
        ("a:\n  <<: [1]\n", (2, 3), "merges an object"),
        ("a: .nan\n", (1, 4), "not a JSON number"),
        ("a: [1, -.inf]\n", (1, 8), "not a JSON number"),
        ("a: 1e999\n", (1, 4), "out of range"),
        ("a: " + "9" * 5000, (1, 4), "1,000 digits"),
        ("a: 0x" + "f" * 900, (1, 4), "1,000 digits"),
        (r'a: "\ud800"', (1, 4), "half of a surrogate pair"),
        (r'"\udc00": 1', (1, 1), "half of a surrogate pair"),
        (r'a: "\UFFFFFFFF"', (1, 7), "out of range"),
        (r'a: "\d"', (1, 6), "in single quotes"),
        ("a: !include b.yaml\n", (1, 4), "tag is not supported"),
        ("a: ! args.amp\n", (1, 4), "tag is not supported"),
        ("a: !!binary YQ==\n", (1, 4), "tag is not supported"),
        ("a: !!set {b}\n", (1, 4), "tag is not supported"),
        ("a: !!int b\n", (1, 4), "does not fit its tag"),
        ("a: 1\n---\nb: 2\n", (2, 1), "a second document"),
        ("%YAML 1.1\n---\na: no\n", (1, 1), "%YAML 1.2"),
        ("%YAML 1.3\n---\na: no\n", (1, 1), "%YAML 1.2"),
        ("[a]: 1\n", (1, 1), "a key cannot be"),
        ("a: &a [1]\n*a : 1\n", (2, 1), "a key cannot be"),
        ("a: &a\n  b: *a\n", (2, 6), "inside what it names"),
        ("a: *.json\n", (1, 4), "names no anchor"),
        ("a: lambda w: w\n", (1, 12), "quote text that holds `: `"),
        ("a:\n\tb: 1\n", (2, 1), "not tabs"),
        ("a: 'b\nc: 1\n", (1, 4), "close the quotes"),
        ("a: [b, c\n", (1, 4), "close the bracket"),
        ("a: 1\nb\nc: 1\n", (2, 1), "':'"),
        ("a:\n    b: 1\n  c: 1\n", (3, 3), "indentation"),
        ("a: é\x07\n", (1, 5), "U+0007"),
        ("# a\u2028b: 1\n", (1, 4), "U+2028"),
        ("[" * 5000, (1, 65), "nesting is deeper"),
        (f"a: &a {'[' * 63}{']' * 63}\nb: [*a]", (2, 5), "after aliases are followed"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_refused_and_where(tmp_path, text, position, problem):
    (error,) = errors_of(save(tmp_path, text))
    assert problem in f"{error.message} {error.help}"
    assert error.location.position == position


def test_all_bad_values_are_reported_up_to_the_limit(tmp_path):
    errors = errors_of(save(tmp_path, "- .nan\n" * 1000))
    assert len(errors) == limits.DIAGNOSTICS + 1 and "stopped" in errors[-1].message


@pytest.mark.parametrize("level", ["[*{0}, *{0}, *{0}]", "{{<<: *{0}, k{0}: [*{0}, *{0}]}}"])
def test_aliases_that_multiply_are_refused(tmp_path, level):
    lines = ["a0: &0 {}", *(f"a{n + 1}: &{n + 1} {level.format(n)}" for n in range(30))]
    (error,) = errors_of(save(tmp_path, "\n".join(lines)))
    assert "over the limit of 8 MiB after aliases" in error.message


def test_the_aliases_of_all_files_count_together(tmp_path):
    five_mib = f"enum: [[&a {'x' * 2**16}{', *a' * 80}]]\n"
    for name in "ab":
        save(tmp_path, five_mib, f"{name}.yaml")
    path = save(tmp_path, HEAD + "properties: {a: {$ref: a.yaml}, b: {$ref: b.yaml}}")
    (error,) = [error for error in errors_of(path) if "after aliases" in error.message]
    assert error.location.source.path.name == "b.yaml"


def test_each_copy_is_checked_by_itself(tmp_path):
    text = "properties:\n  a: &a {type: integer, minimun: 0}\n  b: *a\n  c: {<<: *a}\n"
    places = [error.location for error in errors_of(save(tmp_path, HEAD + text))]
    assert [(place.json_pointer, place.position) for place in places] == [
        (f"/properties/{name}/minimun", (3, 25)) for name in "abc"
    ]


@pytest.mark.parametrize("start", ["", "\ufeff"], ids=["plain", "bom"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"], ids=ascii)
def test_errors_point_at_the_value(tmp_path, start, newline):
    text = (
        "properties:  # 学习率 😀\n"
        "  a: {description: скорость 😀, minimum: low}\n"
        "  b:\n"
        "    title:\n"
        "      - block\n"
        "    description:\n"
        "x-steps:\n"
        "  - print: a\n"
        "    when: args.z\n"
    )
    errors = errors_of(save(tmp_path, (start + HEAD + text).replace("\n", newline)))
    assert [error.location.position for error in errors] == [(3, 41), (5, 5), (7, 5), (10, 11)]
    assert "  10 |     when: args.z\n     |           ^" in errors[-1].as_text()


@pytest.mark.parametrize(
    "default", ["hunter2\n    minimum: low", "hunter2: x", "*hunter2", "!hunter2", "!hunter2!x"]
)
def test_an_error_shows_no_secret(tmp_path, default):
    text = f"properties:\n  token:\n    writeOnly: true\n    default: {default}\n"
    errors = errors_of(save(tmp_path, HEAD + text))
    assert not any(error.quotes_source or "hunter2" in error.as_text() for error in errors)


def test_json_and_yaml_refer_to_each_other(tmp_path):
    save(tmp_path, "$defs:\n  rate: {type: number, default: 3e-4}\n", "rates.yml")
    save(tmp_path, '{"$ref": "rates.yml#/$defs/rate"}', "lr.json")
    module = load(save(tmp_path, HEAD + "properties:\n  lr: {$ref: lr.json}\n"))
    assert module.command.arguments[0].default.value == 0.0003
    (error,) = errors_of(save(tmp_path, HEAD + "properties:\n  lr: {$ref: rates.yaml}\n"))
    assert error.help == "did you mean `rates.yml`?"


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """A copy of `schemas/` with every file in YAML."""
    folder = tmp_path_factory.mktemp("schemas")
    for path in SCHEMAS.rglob("*.json"):
        text = re.sub(r'("\$ref": "[^"#]+)\.json', r"\1.yaml", path.read_text(encoding="utf-8"))
        copy = folder / path.relative_to(SCHEMAS).with_suffix(".yaml")
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(dumps(json.loads(text)), encoding="utf-8")
    return folder


@pytest.mark.parametrize("path", sorted(SCHEMAS.glob("*.schema.json")), ids=lambda path: path.name)
def test_our_schemas_give_the_same_model_in_yaml(converted, path):
    module = replace(load(converted / path.with_suffix(".yaml").name), file_name=path.name)
    original = load(path)
    assert module == original
    assert python.draft(module) == python.draft(original)


PIECES = [*"-?:,[]{}#&*!|>'\"%@`\\~=. \n\r\t\0\x7f\x85\xa0\u2028\ufeffaé😀1", "a b", ": ", "\n  "]
PIECES += ["<<", "---", "...", "null", "true", "no", "1e3", ".5e3", "0o7", "word " * 30]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text()
SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
)
DATA = st.recursive(SCALARS | TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner))


@settings(max_examples=200)
@given(text=TEXTS, data=DATA)
def test_what_is_written_is_read_back(tmp_path, text, data):
    whole = {"data": data, "inline": [text, text], "block": [text, {text: text}], text: text}
    assert repr(data_of(tmp_path, dumps(whole))) == repr(whole)


@settings(max_examples=300)
@given(pieces=st.lists(st.sampled_from([*PIECES, "&a ", "*a", "- ", "!!", "%TAG ", "%YAML "])))
def test_any_text_without_a_version_is_refused_with_a_place(tmp_path, pieces):
    errors = errors_of(save(tmp_path, "".join(pieces)))
    assert all(re.match(r".*yaml:\d+:\d+: error", error.as_text()) for error in errors)


def test_written_yaml_is_laid_out_for_people():
    data = {"b": {"enum": ["sgd", "no"], "x": {}}, "a": [{"to": "'sum'", "text": "one\ntwo"}]}
    assert dumps(data).splitlines() == [
        "b:",
        "  enum: [sgd, 'no']",
        "  x: {}",
        "a:",
        "  - to: \"'sum'\"",
        "    text: |-",
        "      one",
        "      two",
    ]
