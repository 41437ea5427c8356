"""A Sphinx extension that lays out reference pages, and makes each flag a search result.

It describes each page anew from its schema. A page that `argsmith generate` wrote only tells it
which schema that is.
"""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, ClassVar, get_args

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains import Domain, ObjType
from sphinx.errors import ExtensionError
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from argsmith import __version__
from argsmith.diagnostics import BadInput
from argsmith.files import write_all
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.document import EntryKind
from argsmith.render.reference.page import describe
from argsmith.render.site.doctree import PageTree
from argsmith.render.stamp import plain_name, stamp, stamped_name
from argsmith.render.templating import environment
from argsmith.schema.file_names import usual_schemas
from argsmith.schema.loader import load

_ASSETS = ("argsmith.css", "argsmith-search.js")
_COLLECTORS = 500  # the priority at which Sphinx reads the headings for tables of contents
# Keys of what Sphinx keeps while it reads one document.
_PAGE = "argsmith:page"
_TREE = "argsmith:tree"

_logger = logging.getLogger(__name__)


class Entries(Domain):
    """The arguments and functions of all pages. Sphinx's search lists every domain's objects."""

    name = label = "argsmith"
    object_types: ClassVar = {kind: ObjType(kind) for kind in get_args(EntryKind)}
    initial_data: ClassVar = {"pages": {}}

    def clear_doc(self, docname: str) -> None:
        """Forget the entries of a page."""
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: Collection[str], otherdata: dict[str, Any]) -> None:
        """Take over the entries of the pages that another process has read."""
        for docname, entries in otherdata["pages"].items():
            if docname in docnames:
                self.data["pages"][docname] = entries

    def get_type_name(self, type: ObjType, primary: bool = False) -> str:
        """Return the kind of an entry, without the domain's name before it."""
        return str(type.lname)

    def resolve_any_xref(self, *args: object) -> list[Any]:
        """Return no targets: pages link to an entry by its anchor."""
        return []

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        """Yield each entry as Sphinx describes an object."""
        for docname, entries in self.data["pages"].items():
            for name, kind, anchor in entries:
                yield f"{docname}#{anchor}", name, kind, docname, anchor, 1


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the extension, and return what Sphinx needs to know of it."""
    app.add_config_value("argsmith_schemas", {}, "env")
    app.add_domain(Entries)
    app.connect("builder-inited", _write_assets)
    app.connect("source-read", _replace_with_headings)
    app.connect("doctree-read", _fill, priority=_COLLECTORS - 1)
    app.connect("doctree-read", _show_signatures, priority=_COLLECTORS + 1)
    app.connect("html-page-context", _add_search_script)
    app.add_css_file("argsmith.css", priority=700)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}


def _replace_with_headings(app: Sphinx, docname: str, source: list[str]) -> None:
    path = _schema_of(app, docname, source[0])
    if path is None:
        return
    try:
        module = load(path)
    except BadInput as bad:
        raise ExtensionError(f"the schema of {docname} is refused:\n{bad}") from None
    app.env.note_dependency(str(path))
    page = app.env.temp_data[_PAGE] = describe(module)
    template = templates().get_template("docs/site/headings.md.j2")
    source[0] = template.render(page=page, stamp=stamp(module))


def _schema_of(app: Sphinx, docname: str, text: str) -> Path | None:
    """Return the schema that `argsmith_schemas` names, or else the nearest in a `schemas/`."""
    if docname in app.config.argsmith_schemas:
        return Path(app.confdir, app.config.argsmith_schemas[docname])
    name = stamped_name(text) if text.startswith("<!--") else None
    if name is None:
        return None
    for folder in Path(app.srcdir, docname).parents:
        for path in usual_schemas(folder):
            if plain_name(path.name).partition(".")[0] == name:
                return path
    message = "the page stays plain, as its schema is not in `schemas/`; set `argsmith_schemas`"
    _logger.info(message, location=docname)
    return None


def _fill(app: Sphinx, document: nodes.document) -> None:
    if page := app.env.temp_data.get(_PAGE):
        tree = app.env.temp_data[_TREE] = PageTree(page, document)
        tree.fill()
        app.env.get_domain(Entries.name).data["pages"][app.env.docname] = list(tree.entries())


def _show_signatures(app: Sphinx, document: nodes.document) -> None:
    if tree := app.env.temp_data.get(_TREE):
        tree.show_signatures()


def _write_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        template = environment().get_template
        static = Path(app.outdir, "_static")
        write_all({static / name: template(f"docs/site/{name}.j2").render() for name in _ASSETS})


def _add_search_script(app: Sphinx, page: str, *_: object) -> None:
    if page == "search":
        app.add_js_file("argsmith-search.js", loading_method="defer")
