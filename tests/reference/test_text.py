"""Text stays text in Markdown and in man. test_site.py does the same for HTML."""

import shlex
import subprocess

import pytest
from hypothesis import given, settings

from argsmith.render import man, markdown
from argsmith.render.reference.table import summary
from argsmith.render.stamp import stamped_name
from reference import awkward
from reference.readers import DIALECTS, man_of, man_text, markdown_of, parts, plain, tokens
from support import needs
from support.project import model_of

PLAIN_BLOCKS = {"heading", "paragraph", "bullet_list", "ordered_list", "list_item", "fence"}
PLAIN_BLOCKS |= {"table", "thead", "tbody", "tr", "th", "td"}


def described(text):
    return {"properties": {"name": {"type": "string", "description": text}}}


@pytest.mark.parametrize(
    "text", [".pt files only", "'tis the default", r"C:\new\file", "café 学習 🙂", ".SH OOPS"]
)
def test_man_keeps_awkward_help(tmp_path, text):
    long = f"{'x' * 72} {text}"  # so that it also starts a line of the source after wrapping
    for description in text, long, f"First.\n{text}":
        shown = man_text(man_of(tmp_path, described(description)))
        assert " ".join(description.split()) in shown


def test_a_flag_in_man_can_be_pasted_at_any_width(tmp_path):
    page = man_of(tmp_path, described("Goes with --batch-size-per-device, " * 6))
    assert r"\-\-batch\-size\-per\-device" in page
    assert "batch-" not in page
    for width in range(58, 80, 3):
        assert man_text(page, width).count("--batch-size-per-device") == 6


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("text", ["saved in <run>", "see __init__", "a*b*c", "a | b", "`a|b`"])
def test_markdown_keeps_awkward_help(tmp_path, text, dialect):
    schema = {"properties": {"name": {"enum": [text, "x"], "description": text}}}
    entry = parts(markdown_of(tmp_path, schema), dialect)["name"]
    assert entry.lines[1] == text
    assert entry.facts("Choices") == [f"'{text}' or x"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_address_becomes_a_link_without_backslashes(tmp_path, dialect):
    text = f"See ({awkward.ADDRESS})."
    found = tokens(markdown_of(tmp_path, described(text)), dialect)
    cell, paragraph = [token for token in found if token.content.startswith("See")]
    for inline in cell, paragraph:
        assert plain(inline) == text
        assert inline.children[1].attrs["href"] == awkward.ADDRESS


@pytest.mark.thorough
@settings(max_examples=120)
@given(text=awkward.texts)
def test_any_text_stays_text(tmp_path_factory, text):
    module = model_of(tmp_path_factory.getbasetemp(), awkward.schema(text))
    page = markdown.render(module)["demo.md"]
    for dialect in DIALECTS:
        found = tokens(page, dialect)[1:]  # after the stamp
        kinds = {t.type.removesuffix("_open").removesuffix("_close") for t in found}
        assert kinds <= {*PLAIN_BLOCKS, "inline"}
        inner = [child for token in found for child in token.children or ()]
        kinds = {c.type.removesuffix("_open").removesuffix("_close") for c in inner}
        assert kinds <= {"text", "code_inline", "strong", "link"}
        read = parts(page, dialect)
        shown = "\n".join(f"{p.title}\n" + "\n".join(p.lines + p.listings) for p in read.values())
        assert awkward.missing(text, shown) == []
        rows = {row[0]: row[1:] for row in read["synopsis"].rows}
        assert rows["--tag"] == [shlex.quote(f"v{text}"), ""]
        assert rows["--name"] == ["none", summary(f"{text} (argument)")]
    assert awkward.missing(text, man_text(man.render(module)["demo.1"]), headings=False) == []


@pytest.mark.parametrize("value", ["a b", "it's", "$(id)", "a\nb\t'\\", "\x1b[0m", "", "-x", "=a"])
def test_a_shell_reads_a_default_back(tmp_path, value):
    schema = {"properties": {"name": {"type": "string", "default": value}}}
    (typed,) = parts(markdown_of(tmp_path, schema))["name"].facts("Default")
    assert f"Default: {typed}" in man_text(man_of(tmp_path, schema))
    command = [needs.program("bash"), "-c", f"printf '%s\\0' {typed}"]
    words = subprocess.run(command, capture_output=True, check=True).stdout.decode().split("\0")
    assert words[:-1] in (["--name", value], [f"--name={value}"])


def test_control_characters_are_shown_and_not_sent(tmp_path):
    schema = described("bell\a escape\x1b[31m nul\0")
    for shown in (
        parts(markdown_of(tmp_path, schema))["name"].lines[1],
        man_text(man_of(tmp_path, schema)),
    ):
        assert r"bell\x07 escape\x1b[31m nul\x00" in shown


def test_text_that_is_laid_out_by_hand_stays_so(tmp_path):
    schema = described("One\nsentence.\n\nModes:\n  fast   ```quick\n  .slow  careful")
    entry = parts(markdown_of(tmp_path, schema))["name"]
    assert entry.lines[1] == "One sentence."
    assert entry.listings == ["Modes:\n  fast   ```quick\n  .slow  careful\n"]
    assert "  .slow  careful\n" in man_text(man_of(tmp_path, schema))


@pytest.mark.parametrize("name", ["demo", "my run", "café", "a--b", "'x"])
def test_any_file_name_gives_stamped_pages(tmp_path, name):
    module = model_of(tmp_path, described("x"), name)
    pages = markdown.render(module) | man.render(module)
    assert list(pages) == [f"{name}.md", f"{name}.1"]
    assert all(map(stamped_name, pages.values()))
    assert f"{name} - " in man_text(pages[f"{name}.1"])


def test_the_date_of_a_man_page_comes_from_the_schema_alone(tmp_path, monkeypatch):
    first = man_of(tmp_path, described("x"))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    assert man_of(tmp_path, described("x")) == first
    assert '.TH "DEMO" 1 1970-01-01\n' in first
    for version, date in [("1.2 (2024-05-17)", "2024-05-17"), ("2024-13-45", "1970-01-01")]:
        assert date in man_text(man_of(tmp_path, {"x-parser": {"version": version}}))
