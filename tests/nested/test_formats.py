"""Each row of what differs between format 1 and format 2."""

import pytest

from nested.example import number

TEXT_OR_NULL = {"type": ["string", "null"], "default": "x"}


def listed(item, **more):
    return {"type": "array", "items": {"type": item}, **more}


@pytest.fixture
def both(runner):
    """Return a function from a schema to its runners in the two formats."""
    return lambda schema: [runner({"x-argsmith": version, **schema}) for version in (1, 2)]


def test_an_object_is_one_word_or_a_section(both):
    keys = {"type": "object", "properties": {"a": number(0), "b": number(0)}}
    old, new = both({"properties": {"tree": keys, "word": keys | {"x-json": True}}})
    low, line = {"tree": {"a": 1}, "word": {"a": 1}}, """--tree '{"b": 2}' --word '{"b": 2}'"""
    assert old(line, low) == {"tree": {"b": 2}, "word": {"b": 2}}
    assert new(line, low) == {"tree": {"a": 1, "b": 2}, "word": {"b": 2}}


def test_the_stock_style_has_no_sections(runner):
    schema = {"properties": {"o": {"type": "object", "properties": {"a": {}}}, "s": TEXT_OR_NULL}}
    run = runner(schema | {"x-parser": {"style": "stock"}})
    assert run("""--o '{"a": 1}' --s None""") == {"o": {"a": 1}, "s": "None"}


def test_a_nullable_boolean(both):
    old, new = both({"properties": {"amp": {"anyOf": [{"type": "boolean"}, {"type": "null"}]}}})
    assert old("--amp true") == {"amp": True}
    lines = ("", "--amp", "--no-amp", "--amp=False", "--amp=None")
    assert [new(line)["amp"] for line in lines] == [None, True, False, False, None]
    assert new("", {"amp": True}, env={"T_AMP": "null"}) == {"amp": None}


def test_the_words_for_null(both):
    choice = {"enum": ["None", "a", None]}
    converted = TEXT_OR_NULL | {"x-converter": "str"}
    old, new = both({"properties": {"s": TEXT_OR_NULL, "c": choice, "k": converted, "t": {}}})
    assert old("--s null")["s"] == "null"
    assert new("--s null")["s"] is None
    assert new("--s None --c None --k None --t None") == {
        "s": None,
        "c": "None",
        "k": "None",
        "t": "None",
    }
    assert new("--c null")["c"] is None


@pytest.mark.parametrize(
    ("schema", "words", "wanted"),
    [
        (listed("string"), "['a','b']", ["a", "b"]),
        (listed("string"), "[a]", ["[a]"]),
        (listed("string"), "[1] [2]", ["[1]", "[2]"]),
        (listed("integer"), "[]", []),
        (listed("number", minItems=2, maxItems=2), "(1,2)", [1.0, 2.0]),
        (listed("integer", **{"x-action": "append"}), "[1,2]", [1, 2]),
        (listed("integer", **{"x-action": "extend"}), "[1,2]", [1, 2]),
        (listed("integer", **{"x-separator": ","}), "[1,2]", [1, 2]),
        (listed("integer", **{"x-separator": ","}), "1,2", [1, 2]),
        (listed("integer") | {"type": ["array", "null"], "default": [1]}, "None", None),
        (listed(["integer", "null"]), "None", [None]),
        (listed("array"), "[1,2]", [[1, 2]]),
        (listed("array"), "[[1],[2]]", [[1], [2]]),
        (listed("string", **{"x-converter": "str.upper"}), "['a']", ["['A']"]),
        (
            {"type": "array", "prefixItems": [{"type": "string"}, {"type": "integer"}]},
            "('a',1)",
            ["a", 1],
        ),
        ({"anyOf": [{"type": "string"}, listed("string")]}, "5", "5"),
        ({"anyOf": [{"type": "string"}, listed("string")]}, "['a']", ["a"]),
    ],
)
def test_a_lists_only_word_may_be_the_list(runner, schema, words, wanted):
    run = runner({"properties": {"x": schema}})
    assert run.module.parse_args(["--x", *words.split()]).x == wanted
    if " " not in words:
        assert run.module.parse_args([f"--x={words}"]).x == wanted
    if "x-converter" not in schema:
        assert run(env={"T_X": words})["x"] == wanted


def test_a_whole_list_is_checked_as_its_words_are(both):
    pair = listed("integer", minItems=2, maxItems=2) | {"items": {"enum": [1, 2]}}
    old, new = both({"properties": {"s": listed("string"), "p": pair}})
    assert old("--s [1]")["s"] == ["[1]"]
    assert "expected 2 arguments" in new.error("--p [1]")
    assert "expected 2 arguments" in new.error("--p 1")
    assert "invalid choice: 3" in new.error("--p [1,3]")


def test_the_steps_of_fragments(both):
    def adds(text, **more):
        return {"x-steps": [{"set": "args.log", "to": f"args.log + '{text}'"}], **more}

    fragments = [adds("a", allOf=[adds("b")]), adds("c")]
    old, new = both(adds("!", allOf=fragments, properties={"log": {"default": ""}}))
    assert (old()["log"], new()["log"]) == ("!abc", "bac!")


def test_the_key_of_a_flag_that_stores_under_another_name(both):
    half = {"x-action": "store_const", "x-const": "fp16", "x-dest": "dtype"}
    negative = {"type": "boolean", "x-action": "store_false", "x-dest": "pin_mem"}
    old, new = both(
        {"properties": {"no_pin_mem": negative, "dtype": {"default": "fp32"}, "half": half}}
    )
    assert old("", {"no_pin_mem": True, "half": "fp16"}) == {"pin_mem": True, "dtype": "fp16"}
    assert new("", {"no_pin_mem": True, "half": True}) == {"pin_mem": False, "dtype": "fp16"}
    assert (
        new("", {"no_pin_mem": True, "half": True}, {"no_pin_mem": False, "half": False}) == new()
    )
    assert new("", {"dtype": "int8", "half": False})["dtype"] == "int8"
    assert new.resolve("--no-pin-mem --half").config == {"no_pin_mem": True, "half": True}


def test_a_mistake_in_from_config(both, capsys):
    old, new = both({"properties": {"n": number(1)}})
    with pytest.raises(SystemExit) as stop:
        old.module.from_config({"n": "x"})
    assert not isinstance(stop.value, ValueError) and "t: error: " in capsys.readouterr().err
    with pytest.raises(new.module.UsageError, match="mapping, key n"):
        new.module.from_config({"n": "x"})
    assert capsys.readouterr().err == ""
