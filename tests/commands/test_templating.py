"""The set-up that every template shares, and the pin that keeps output the same."""

import importlib.metadata
import tomllib

import jinja2
import pytest

from argsmith.render.templating import environment
from support import needs


def test_shell_syntax_and_markup_pass_through():
    template = environment().from_string("${#words[@]} {{ text }} #} {## note ##}\n\n")
    assert template.render(text="<b>") == "${#words[@]} <b> #} \n"


@pytest.mark.parametrize("source", ["{{ misspelt }}", "{{ nothing }}"])
def test_a_template_cannot_print_what_is_not_there(source):
    with pytest.raises(jinja2.TemplateRuntimeError):
        environment().from_string(source).render(nothing=None)


def test_every_generated_file_ends_in_one_newline():
    endings = {path.name: path.read_bytes()[-2:] for path in needs.ROOT.glob("generated/*/*.*")}
    assert len(endings) > 40
    assert {name: end for name, end in endings.items() if end[1:] != b"\n" or end == b"\n\n"} == {}


def test_black_is_pinned_to_the_version_in_use():
    project = tomllib.loads((needs.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert f"black=={importlib.metadata.version('black')}" in project["dependencies"]
