"""The meta-schema, the vocabulary and the pages that describe them stay in step."""

import json
import re
import subprocess

import pytest
from jsonschema import Draft202012Validator

from argsmith.schema import limits, metaschema, vocabulary
from constraints.running import drafted, run
from support import needs

META = json.loads(metaschema.text())
IN_STEPS_PAGE = ("x-steps", "x-functions", "x-enums", "x-imports")


def page(name):
    return (needs.ROOT / "docs" / name).read_text(encoding="utf-8")


def quoted(text):
    return set(re.findall(r"`([^`\n]+)`", text))


def declared(schema):
    """Each key that the meta-schema declares at or below `schema`, with its definition."""
    for name, inner in schema.get("properties", {}).items():
        yield name, inner
        yield from declared(inner)
    if isinstance(schema.get("additionalProperties"), dict):
        yield from declared(schema["additionalProperties"])


def test_the_meta_schema_is_valid_and_describes_every_keyword():
    Draft202012Validator.check_schema(META)
    keys = [pair for schema in META["$defs"].values() for pair in declared(schema)]
    assert len(keys) > 100
    assert [name for name, schema in keys if not schema.get("description")] == []


def test_the_format_page_names_every_keyword_and_setting():
    own = {k: v for k, v in metaschema.keywords().items() if k not in IN_STEPS_PAGE}
    keys = list(declared({"properties": own}))
    choices = {choice for _, schema in keys for choice in schema.get("enum", ())}
    assert {*IN_STEPS_PAGE, *dict(keys), *choices} - quoted(page("format.md")) == set()


def test_the_steps_page_names_every_key():
    own = {name: metaschema.keywords()[name] for name in IN_STEPS_PAGE}
    keys = {**dict(declared({"properties": own})), **dict(declared(META["$defs"]["step"]))}
    assert keys.keys() - quoted(page("steps.md")) == set()


def test_the_steps_page_lists_the_vocabulary_and_no_more():
    before, _, section = page("steps.md").partition("**Built-ins:**")
    plain, _, table = section.partition("**Standard library**")
    rows = re.findall(r"^\| `(\w+)` \| (.*)", table, re.MULTILINE)
    assert quoted(plain) == vocabulary.BUILT_INS | vocabulary.EXCEPTIONS
    assert {f"{m}.{name}" for m, row in rows for name in quoted(row)} == vocabulary.STANDARD_NAMES
    assert quoted(before) >= vocabulary.TYPE_NAMES | vocabulary.NEWER_METHODS


@pytest.mark.parametrize("version", ["3.8", "3.14"])
def test_every_name_of_the_vocabulary_exists(version):
    names = vocabulary.BUILT_INS | vocabulary.EXCEPTIONS | vocabulary.STANDARD_NAMES
    lines = [f"import {', '.join(vocabulary.MODULES)}", *names]
    subprocess.run([needs.python(version), "-"], input="\n".join(lines), text=True, check=True)


def test_the_format_page_gives_every_limit():
    table = page("format.md").partition("## Limits")[2]
    stated = [int(n.replace(",", "")) for n in re.findall(r"\| ([\d,]+) \|$", table, re.MULTILINE)]
    assert sorted(stated) == sorted(v for name, v in vars(limits).items() if name.isupper())


def test_the_rules_of_the_format_page_give_the_errors_that_it_shows(tmp_path):
    table = page("format.md").partition("### Rules")[2].partition("###")[0]
    rows = re.findall(r"^\| `(.*)` \| (.*) \|$", table, re.MULTILINE)
    switch = {"type": "boolean"}
    arguments = {"data": {}, "amp": switch, "cpu": switch, "scale": {"type": "number"}}
    assert len(rows) > 5
    for rule, error in rows:
        module = drafted(tmp_path, {"properties": arguments, **json.loads(f"{{{rule}}}")})
        lines = ("", "--amp --cpu", "--cpu --scale 2")
        assert error in [run(module, line.split()).error for line in lines]


def test_an_editor_can_offer_the_choices_that_hold_under_a_condition():
    """VS Code offers the values of `enum` and `examples`, but does not look into `then`."""
    conditional = {
        name: schema
        for definition in META["$defs"].values()
        for name, schema in declared(definition)
        if "enum" in schema.get("then", {})
    }
    assert {"type", "x-nargs"} <= conditional.keys()
    for name, schema in conditional.items():
        assert schema.get("examples") == schema["then"]["enum"], name
