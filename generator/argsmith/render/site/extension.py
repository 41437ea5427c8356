"""A Sphinx extension that lays out reference pages, with their builder, sidebar and search.

It describes each page anew from its schema. A page that `argsmith generate` wrote only tells it
which schema that is.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains import Domain
from sphinx.errors import ExtensionError
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from argsmith import __version__
from argsmith.diagnostics import BadInput
from argsmith.files import write_all
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.page import page_of
from argsmith.render.reference.page_state import PageState
from argsmith.render.site import assets, quoting
from argsmith.render.site.builder import commands as builder
from argsmith.render.site.builder.data import as_json
from argsmith.render.site.catalog import Catalog, catalog_of
from argsmith.render.site.doctree import PageTree
from argsmith.render.stamp import plain_name, stamp, stamped_name
from argsmith.schema.file_names import usual_schemas
from argsmith.schema.loader import load

_COLLECTORS = 500  # the priority at which Sphinx reads the headings for tables of contents
_THEME = 500  # the priority at which Furo makes its sidebar
_AFTER_THE_THEME = 700  # the priority of our styles
# Keys of what Sphinx keeps while it reads one document.
_STATE = "argsmith:state"
_PAGE = "argsmith:page"
_TREE = "argsmith:tree"

_logger = logging.getLogger(__name__)


class Catalogs(Domain):
    """Keeps the catalog of each reference page, from one build to the next."""

    name = label = "argsmith"
    initial_data: ClassVar = {"pages": {}}

    def clear_doc(self, docname: str) -> None:
        """Forget the catalog of a page."""
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: Collection[str], otherdata: dict[str, Any]) -> None:
        """Take over the catalogs of the pages that another process has read."""
        for docname, catalog in otherdata["pages"].items():
            if docname in docnames:
                self.data["pages"][docname] = catalog

    def resolve_any_xref(self, *args: object) -> list[Any]:
        """Return no targets: pages link to an entry by its anchor."""
        return []


def setup(app: Sphinx) -> ExtensionMetadata:
    """Register the extension, and return what Sphinx needs to know of it."""
    app.add_config_value("argsmith_schemas", {}, "env")
    app.add_config_value("argsmith_sidebar_everywhere", False, "html")
    app.add_domain(Catalogs)
    app.connect("source-read", _replace_with_headings)
    app.connect("doctree-read", _fill, priority=_COLLECTORS - 1)
    app.connect("doctree-read", _show_signatures, priority=_COLLECTORS + 1)
    app.connect("env-updated", _write_assets)
    app.connect("html-page-context", _extend_page, priority=_THEME + 1)
    app.add_css_file(assets.STYLES, priority=_AFTER_THE_THEME)
    return {
        "version": __version__,
        "env_version": 2,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }


def _replace_with_headings(app: Sphinx, docname: str, source: list[str]) -> None:
    path = _schema_of(app, docname, source[0])
    if path is None:
        return
    try:
        module = load(path)
    except BadInput as bad:
        raise ExtensionError(f"the schema of {docname} is refused:\n{bad}") from None
    app.env.note_dependency(str(path))
    state = app.env.temp_data[_STATE] = PageState(module)
    page = app.env.temp_data[_PAGE] = page_of(state)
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
    if _PAGE in app.env.temp_data:
        state, page = app.env.temp_data[_STATE], app.env.temp_data[_PAGE]
        tree = app.env.temp_data[_TREE] = PageTree(page, document)
        tree.fill()
        tree.attach("argsmith-commands", as_json(builder.describe(state)))
        _catalogs(app)[app.env.docname] = catalog_of(state, page, tree.id_of)


def _show_signatures(app: Sphinx, document: nodes.document) -> None:
    if tree := app.env.temp_data.get(_TREE):
        tree.show_signatures()


def _catalogs(app: Sphinx) -> dict[str, Catalog]:
    catalogs: dict[str, Catalog] = app.env.get_domain(Catalogs.name).data["pages"]
    return catalogs


def _write_assets(app: Sphinx, *_: object) -> None:
    if app.builder.format == "html":
        pages = sorted(_catalogs(app).items())
        by_address = {app.builder.get_target_uri(name): catalog for name, catalog in pages}
        static = Path(app.outdir, "_static")
        write_all({static / name: text for name, text in assets.assets(by_address).items()})


def _extend_page(app: Sphinx, name: str, _: str, context: dict[str, Any], *__: object) -> None:
    """Add the scripts that a page needs, and put the list of scripts into Furo's sidebar."""
    catalog = _catalogs(app).get(name)
    if catalog:
        app.add_js_file(assets.PAGE_SCRIPT, loading_method="defer")
    if name == "search":
        app.add_js_file(assets.SEARCH_SCRIPT, loading_method="defer")
    own_contents = context.get("furo_navigation_tree")
    if own_contents is not None and (catalog or app.config.argsmith_sidebar_everywhere):
        app.add_js_file(assets.SIDEBAR_SCRIPT, loading_method="defer")
        app.add_css_file(assets.WIDE_LAYOUT, priority=_AFTER_THE_THEME)
        context["furo_hide_toc"] = True
        template = quoting.templates().get_template("docs/site/sidebar.html.j2")
        home = context["pathto"](app.config.root_doc)
        context["furo_navigation_tree"] = template.render(catalog=catalog, home=home) + own_contents
