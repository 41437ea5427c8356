"""Sections, variants, maps, lists of objects and old keys, held against the generated module."""

import itertools
import json

import pytest

from argsmith.analysis.spelling import spell_command
from argsmith.render import config_schema
from argsmith.schema.loader import load
from config_schema.programs import CONFIG, Program, program
from support.needs import ROOT
from support.project import model_of

INT = {"type": "integer"}
TEXT = {"type": "string"}
FORMAT_2 = {"x-argsmith": 2}


def section(keywords=None, /, **properties):
    return {"type": "object", "properties": properties, **(keywords or {})}


def variant(name, **properties):
    return {"properties": {"name": {"const": name}, **properties}}


def map_of(item, **keywords):
    return {"type": "object", "additionalProperties": item, **keywords}


def list_of(item):
    return {"type": "array", "items": item}


def nullable(schema):
    return {"anyOf": [schema, {"type": "null"}]}


OPEN = {"additionalProperties": True}
OPTIMIZER = {
    "type": "object",
    "default": {"name": "a"},
    "properties": {"lr": {**INT, "default": 1}},
    "oneOf": [
        variant("a", x=INT, both=INT, sub=section(p=INT), table=map_of(INT)),
        variant("b", y=INT, both=TEXT, sub=section(q=INT), lr={"minimum": 1}),
        variant("c"),
    ],
}
RECORD = section({"required": ["a"]}, a=INT, b={**TEXT, "default": "x"}, c=section(d=INT), e=INT)
LAYER = {"oneOf": [variant("a", x=INT), variant("b", x=TEXT, y=INT)]}
VALUES = [None, True, 0, 2, "a", "b", [], [1], {}, {"zz": 1}]
RECORDS = [{}, {"a": 1}, {"a": "x"}, {"a": None}, {"a": 1, "b": None}, {"a": 1, "e": None}]
RECORDS += [{"a": 1, "zz": 1}, {"a": 1, "c": {"d": 1}}, {"a": 1, "c": {"zz": 1}}, None, 1]
RECORDS += [{"a": 1, "c.d": 1}, {"name": "a", "x": 1}, {"name": "b", "x": 1}, {"name": "z"}]
RECORDS += [{"name": "a", "y": 1}, {"name": "b", "y": 1}, {"x": 1}]

# A schema, and the dotted paths to try in it.
TREES = {
    "sections": (
        section(a=section(b=section(c=INT, d={**TEXT, "default": "x"}), e={"type": "boolean"})),
        "a a.b a.b.c a.b.d a.e a.zz a.b.zz a.e.zz zz",
    ),
    "optional": (
        section(a=nullable(section(b=section({"type": ["object", "null"]}, c=INT)))),
        "a a.b a.b.c a.b.zz",
    ),
    "open root": (section(OPEN, a=section(b=INT), n=INT), "a a.b a.zz zz zz.y n n.zz"),
    "open section": (
        section(a=section(OPEN, b=section(c=INT), n=INT)),
        "a a.zz a.zz.y a.b.c a.b.zz a.n a.n.zz zz",
    ),
    "maps": (
        section(
            a=section(m=map_of({**INT, "minimum": 1}, default={})),
            free={"type": "object"},
            maybe=nullable(map_of(TEXT)),
        ),
        "a.m a.m.k free free.k maybe maybe.k",
    ),
    "odd names": (
        section(**{"a/b~": section(**{"c%d": INT}), "é": section(**{"x-y": INT})}),
        "a/b~.c%d é.x-y é.xy",
    ),
    "defaults": (
        section(
            a=section(
                low={**INT, "minimum": 1, "default": None},
                maybe={"type": ["boolean", "null"]},
                items=nullable(list_of(INT)),
                fixed={**INT, "readOnly": True, "default": 2},
                later={**INT, "readOnly": True},
            )
        ),
        "a.low a.maybe a.items a.fixed a.later",
    ),
    "constants": (
        section(
            pin={"type": "boolean", "default": True, "x-flags": ["--pin"]},
            no_pin={"type": "boolean", "x-action": "store_false", "x-dest": "pin"},
            mode={**TEXT, "default": "a"},
            fast={"x-action": "store_const", "x-const": "b", "x-dest": "mode"},
        ),
        "pin no_pin mode fast",
    ),
    "subcommands": (
        section(fit={"x-command": {}, **section(a=section(b=INT), m=map_of(INT))}),
        "fit fit.a fit.a.b fit.a.zz fit.m.k fit.zz",
    ),
    "old keys": (
        section(
            {"x-removed": {"gone": "no use", "new.left": "no use"}},
            new=section(
                {"x-formerly": ["old"]},
                lr={**INT, "x-formerly": ["rate", "new.step", "far.away"]},
                m=map_of(INT),
            ),
        ),
        "rate new.step far.away far.zz old old.lr old.m.k old.zz gone gone.k new.left",
    ),
    "moved into a section": (section(a=section(n={**INT, "x-formerly": ["a"]})), "a a.n"),
    "variants alone": (section(o=OPTIMIZER), "o o.name o.zz o.sub.zz"),
}


def spellings(path, value):
    """Yield each way to write a value at a path, with any mix of nested and dotted keys."""
    keys = path.split(".")
    for end in range(1, len(keys)):
        for inner in spellings(".".join(keys[end:]), value):
            yield {".".join(keys[:end]): inner}
    yield {path: value}


def assert_agreement(demo, configs, *words):
    verdicts = {json.dumps(config): demo.accepts(config, *words) for config in configs}
    wrong = {
        text: is_accepted
        for text, is_accepted in verdicts.items()
        if demo.validator.is_valid(json.loads(text)) != is_accepted
    }
    assert wrong == {}
    assert set(verdicts.values()) == {True, False}


@pytest.mark.parametrize("name", TREES)
def test_each_key_in_each_spelling(tmp_path, name):
    schema, paths = TREES[name]
    pairs = itertools.product(paths.split(), VALUES)
    configs = [config for path, value in pairs for config in spellings(path, value)]
    assert_agreement(program(tmp_path, **schema, **FORMAT_2), configs)


def test_only_the_module_takes_a_default_under_the_name_of_its_attribute(tmp_path):
    demo = program(tmp_path, **section(a=section(**{"x-y": INT})), **FORMAT_2)
    dumped, given = {"a": {"x_y": None}}, {"a": {"x_y": 1}}
    assert (demo.accepts(dumped), demo.validator.is_valid(dumped)) == (True, False)
    assert (demo.accepts(given), demo.validator.is_valid(given)) == (False, False)


OPTIONS = ["lr", "x", "y", "both", "sub", "sub.p", "sub.q", "table", "table.k", "zz"]


@pytest.mark.thorough
@pytest.mark.parametrize("keywords", [{}, OPEN], ids=["closed", "open"])
def test_a_file_that_picks_a_variant_may_have_only_its_options(tmp_path, keywords):
    demo = program(tmp_path, **section(top=section(o=OPTIMIZER | keywords)), **FORMAT_2)
    configs = []
    for name, option, value in itertools.product("abc", OPTIONS, [0, "a", {}]):
        for own in spellings(option, value):
            dotted = {f"o.{key}": item for key, item in own.items()}
            forms = [{"o": {"name": name, **own}}, {"o.name": name, "o": own}]
            forms += [{"o.name": name, **dotted}, {"o": name, **dotted}]
            configs += [{"top": form} for form in forms]
            configs += [{f"top.{key}": item for key, item in form.items()} for form in forms]
    assert_agreement(demo, configs)


def test_a_file_that_picks_no_variant_may_have_the_options_of_any(tmp_path):
    demo = program(tmp_path, **section(o=OPTIMIZER), **FORMAT_2)
    for option, value in itertools.product(OPTIONS, VALUES):
        for config in spellings(f"o.{option}", value):
            fits_one = any(demo.accepts(config, "--o", name) for name in "abc")
            assert demo.validator.is_valid(config) == fits_one, config


@pytest.mark.parametrize(
    ("argument", "around"),
    [
        (list_of(RECORD), lambda record: [record]),
        (list_of(LAYER), lambda record: [record]),
        (nullable(list_of(nullable(RECORD))), lambda record: [record]),
        (list_of(RECORD | OPEN), lambda record: [record]),
        (list_of(list_of(RECORD)), lambda record: [[record]]),
        ({**list_of(RECORD), "x-action": "append"}, lambda record: [record]),
        (map_of(RECORD), lambda record: {"k": record}),
        (map_of(list_of(LAYER)), lambda record: {"k": [record]}),
        (list_of(map_of(RECORD)), lambda record: [{"k": record}]),
    ],
)
def test_objects_inside_a_value(tmp_path, argument, around):
    demo = program(tmp_path, **section(v=argument), **FORMAT_2)
    assert_agreement(demo, [{"v": value} for value in [*map(around, RECORDS), *VALUES]])


def test_a_map_may_get_its_other_keys_elsewhere(tmp_path):
    mix = map_of(INT, required=["a"], minProperties=2, propertyNames={"maxLength": 1})
    sized = {"type": "object", "patternProperties": {"^n": INT}, "additionalProperties": TEXT}
    demo = program(tmp_path, **section(mix=mix, sized=sized), **FORMAT_2)
    configs = [{"mix": value} for value in ({}, {"c": 1}, {"c": None}, {"cc": 1})]
    configs += [{"sized": {key: value}} for key in "nk" for value in (1, "a", None)]
    assert_agreement(demo, configs, "--mix.a", "1", "--mix.b", "1")


@pytest.mark.parametrize("own", [{}, {"extends": INT}], ids=["free", "taken"])
def test_extends(tmp_path, own):
    (tmp_path / "base.json").write_text("{}", encoding="utf-8")
    demo = program(tmp_path, **section(a=section(b=INT), **own), **FORMAT_2)
    values = ["base.json", ["base.json"], [], None, 1, [1], {}]
    configs = [{"extends": value} for value in values]
    assert_agreement(demo, [*configs, {"a": {"extends": "base.json"}}])


def test_old_keys_are_deprecated_and_say_what_became_of_them(tmp_path):
    properties = program(tmp_path, **TREES["old keys"][0], **FORMAT_2).schema["properties"]
    said = {
        name: each.get("description") for name, each in properties.items() if "deprecated" in each
    }
    assert said == {
        "old": "This is now new.",
        "rate": "This is now new.lr.",
        "gone": "This was removed: no use",
        "far": None,
    }


def test_no_secret_is_in_the_schema(tmp_path):
    secret = {**TEXT, "writeOnly": True, "default": "hunter2", "examples": ["hunter2"]}
    schema = section(
        token={**secret, "x-formerly": ["key"]},
        fixed={**secret, "readOnly": True},
        login=section({"writeOnly": True}, word={**TEXT, "default": "hunter2"}),
        hosts=list_of(section(token=secret, port={**INT, "default": 8080})),
        vault={**map_of(section(word={**TEXT, "default": "hunter2"})), "writeOnly": True},
    )
    text = json.dumps(program(tmp_path, **schema, **FORMAT_2).schema)
    assert "hunter2" not in text
    assert '"default": 8080' in text


def test_the_example_of_fine_tuning(tmp_path, capsys):
    demo = Program(tmp_path, load(ROOT / "schemas" / "finetune.schema.yaml"))
    command = demo.model.command
    lines = [spell_command(command, example) for example in command.examples]
    lines += [["--preset", preset.name, "--model.name", "m"] for preset in command.presets]
    files = [demo.printed(capsys, line) for line in lines]
    files += [preset.values for preset in command.presets]
    files += [{"optimizer": "sgd", "optimizer.eps": 1}, {"learning_rate": 1, "fp16": True}]
    assert_agreement(demo, files, "--model.name", "m")


@pytest.mark.parametrize(
    "tree",
    [
        lambda n: section(**{f"s{i}": section(OPEN, a=INT, b=section(c=INT)) for i in range(n)}),
        lambda n: section(
            o={"oneOf": [variant(f"v{i}", both=INT, **{f"own{i}": INT}) for i in range(n)]}
        ),
    ],
    ids=["sections", "variants"],
)
def test_the_size_grows_linearly(tmp_path, tree):
    def size(count):
        (text,) = config_schema.render(model_of(tmp_path, tree(count) | CONFIG | FORMAT_2)).values()
        return len(text)

    assert size(80) < 4.2 * size(20)
