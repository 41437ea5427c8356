"""The manual builds with the reference, and the pages also build in a plain Sphinx project."""

import subprocess
import sys

import pytest

from argsmith.render import markdown
from argsmith.schema.loader import load
from reference.readers import SCHEMAS, parts, require_sphinx
from support import needs
from support.project import write_schema


def run_sphinx(*words):
    require_sphinx()
    command = [sys.executable, "-m", "sphinx", "-W", "--keep-going", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def sphinx(*words):
    done = run_sphinx(*words)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.thorough
def test_the_manual_and_the_reference_build_together_without_warnings(tmp_path):
    out = tmp_path / "site"
    sphinx("-c", needs.ROOT / "docs", "-d", tmp_path / "doctrees", needs.ROOT, out)
    assert "url=docs/index.html" in (out / "index.html").read_text(encoding="utf-8")
    front = (out / "docs/index.html").read_text(encoding="utf-8")
    for schema in SCHEMAS:
        assert f'href="../generated/docs/{schema.name.partition(".")[0]}.html"' in front
    assert '"id":"generate-check"' in (out / "_static/argsmith-search.js").read_text("utf-8")


def test_plain_sphinx_has_the_anchors_that_github_has(tmp_path):
    pages = {}
    for path in SCHEMAS:
        if path.name.startswith(("trainer.", "habana_ssd.", "finetune.")):
            pages |= markdown.render(load(path))
    index = "# Index\n\n```{toctree}\n:glob:\n\n*\n```\n"
    conf = 'extensions = ["myst_parser"]\nmyst_heading_anchors = 4\n'
    for name, text in {**pages, "index.md": index, "conf.py": conf}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    sphinx(tmp_path, tmp_path / "_build")
    for name, text in pages.items():
        html = (tmp_path / "_build" / name).with_suffix(".html").read_text(encoding="utf-8")
        assert [anchor for anchor in parts(text) if f'id="{anchor}"' not in html] == []
        assert "–" not in html  # what smart quotes make of `--`


def own_project(folder, schema_folder, settings=""):
    """Write a Sphinx project with the extension and one page, and return its source folder."""
    fit = {"x-command": {}, "properties": {"lr": {"type": "number"}}}
    schema = write_schema(folder / schema_folder, {"properties": {"fit": fit}}, "train")
    files = {
        "conf.py": f"from argsmith.render.site.settings import *\n{settings}\n",
        "index.md": "# Index\n\n[The rate](train.md#fit-lr)\n\n```{toctree}\ntrain\n```\n",
        **markdown.render(load(schema)),
    }
    (folder / "docs").mkdir()
    for name, text in files.items():
        (folder / "docs" / name).write_text(text, encoding="utf-8")
    return folder / "docs"


@pytest.mark.parametrize(
    ("schema_folder", "settings"),
    [("schemas", ""), ("cli", "argsmith_schemas = {'train': '../cli/train.schema.json'}")],
)
def test_the_extension_in_a_users_project(tmp_path, schema_folder, settings):
    out = tmp_path / "out"
    sphinx(own_project(tmp_path, schema_folder, settings), out)
    assert 'class="argsmith-entry" id="fit-lr"' in (out / "train.html").read_text(encoding="utf-8")
    assert 'href="train.html#fit-lr"' in (out / "index.html").read_text(encoding="utf-8")
    assert '"id":"fit-lr"' in (out / "_static/argsmith-search.js").read_text(encoding="utf-8")


def test_a_page_without_its_schema_stays_plain_and_says_so(tmp_path):
    done = run_sphinx(own_project(tmp_path, "cli"), tmp_path / "out")
    assert done.returncode == 0, done.stderr  # a build that makes warnings errors still passes
    assert "set `argsmith_schemas`" in done.stdout
    assert 'id="fit-lr"' in (tmp_path / "out" / "train.html").read_text(encoding="utf-8")
