"""Each rule's own example, the page that lists them, and the bugs of the five scripts."""

import json
import re
import shutil

import pytest

from argsmith.lint import RULES, lint
from argsmith.schema.loader import load
from support.needs import ROOT
from support.project import argsmith, model_of

PAGE = ROOT / "docs" / "lint.md"
EACH_RULE = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
REAL_BUGS = {
    "graphcore_unet": [],
    "habana_ssd": [("bool-converter", "/properties/kubernetes_run/x-converter")],
    "oneflow_cnn": [("bare-flag-false", "/properties/channel_last/x-const")],
    "nvidia_rn50": [("overwritten-value", "/properties/last_epoch_of_checkpoint")],
    "hbfp": [("ignored-unknown-flags", "/x-parser/unknown")],
    "trainer": [],
    "argsmith": [],
}


def side(diff, sign):
    return "\n".join(line[1:] for line in diff.splitlines() if line[0] in (" ", sign))


def members(rule, sign):
    return json.loads("{" + side(rule.example, sign) + "}")


@EACH_RULE
def test_example_draws_its_warning_and_no_other(tmp_path, rule):
    (warning,) = lint(model_of(tmp_path, members(rule, "-")))
    assert (warning.rule, warning.severity) == (rule.name, "warning")
    assert warning.help
    assert warning.location.pointer


@EACH_RULE
def test_fixed_example_is_clean(tmp_path, rule):
    assert lint(model_of(tmp_path, members(rule, "+"))) == []


@EACH_RULE
def test_the_command_can_silence_it(tmp_path, rule):
    schema = members(rule, "-")
    schema["x-nolint"] = [*schema.get("x-nolint", []), rule.name]
    assert lint(model_of(tmp_path, schema)) == []


def test_page_lists_every_rule_with_its_reason_and_example():
    text = PAGE.read_text(encoding="utf-8")
    found = re.findall(
        r"^### `(.+?)`\n\n(.+?)\n\n```diff\n(.+?)\n```", text, re.MULTILINE | re.DOTALL
    )
    listed = [(name, reason.split(), example) for name, reason, example in found]
    assert listed == [(rule.name, rule.reason.split(), rule.example) for rule in RULES]


@pytest.mark.parametrize("name", REAL_BUGS)
def test_our_schemas_have_only_the_real_bugs(name):
    warnings = lint(load(ROOT / "schemas" / f"{name}.schema.json"))
    assert [(w.rule, w.location.json_pointer) for w in warnings] == REAL_BUGS[name]


@pytest.mark.parametrize("name", [name for name, bugs in REAL_BUGS.items() if bugs])
def test_the_fix_on_the_page_removes_the_warning(tmp_path, name):
    pattern = rf"```diff\n--- schemas/{name}.schema.json\n(.+?)\n```"
    (diff,) = re.findall(pattern, PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert sum(line.startswith("+") for line in diff.splitlines()) == 1
    path = shutil.copytree(ROOT / "schemas", tmp_path / "schemas") / f"{name}.schema.json"
    text = path.read_text(encoding="utf-8")
    assert text.count(side(diff, "-")) == 1
    path.write_text(text.replace(side(diff, "-"), side(diff, "+")), encoding="utf-8")
    assert lint(load(path)) == []


def test_check_prints_warnings_and_fails_only_when_strict():
    schema = "schemas/habana_ssd.schema.json"
    plain, strict = (argsmith("check", schema, *flags, cwd=ROOT) for flags in ([], ["--strict"]))
    assert (plain.returncode, strict.returncode) == (0, 1)
    assert re.search(rf"{schema}:\d+:\d+: warning\[bool-converter\]", plain.stdout + plain.stderr)
