"""The manual and the generated reference as one site: `sphinx-build -c docs . site`.

The source folder is the repository, so links between the two work here as they do on GitHub.
"""

from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from argsmith import __version__
from argsmith.render.site.settings import *  # noqa: F403

project = html_title = "argsmith"
release = __version__

root_doc = "docs/index"
include_patterns = ["docs/*.md", "generated/docs/*.md"]
exclude_patterns = [".*", "build", "dist", "site"]

FRONT_DOOR = """<!doctype html>
<html lang="en">
<title>argsmith</title>
<meta http-equiv="refresh" content="0; url=docs/index.html">
<a href="docs/index.html">The argsmith manual</a>
</html>
"""


def unlink_what_only_the_repository_has(app: Sphinx, document: nodes.document) -> None:
    """A link to a folder, or to a page outside the manual, becomes its text."""
    folder = Path(app.srcdir, app.env.docname).parent
    for link in list(document.findall(addnodes.pending_xref)):
        target = link["reftarget"]
        other_page = link["refdomain"] == "doc" and target not in app.env.found_docs
        if other_page or (folder / target).is_dir():
            link.replace_self(link.children[0].children)


def write_front_door(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        Path(app.outdir, "index.html").write_text(FRONT_DOOR, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", unlink_what_only_the_repository_has)
    app.connect("build-finished", write_front_door)
