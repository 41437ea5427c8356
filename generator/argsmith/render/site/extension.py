"""A Sphinx extension that makes each flag of a reference page a search result of its own."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains import Domain, ObjType
from sphinx.util.typing import ExtensionMetadata

from argsmith import __version__
from argsmith.files import write_all
from argsmith.render.site import layout
from argsmith.render.stamp import stamped_name
from argsmith.render.templating import environment

_ASSETS = ("argsmith.css", "argsmith-search.js")
_COLLECTORS = 500  # the priority at which Sphinx reads the headings for tables of contents


class Entries(Domain):
    """Sphinx's search lists the objects of every domain."""

    name = label = "argsmith"
    object_types: ClassVar = {kind: ObjType(kind) for kind in layout.KINDS}
    initial_data: ClassVar = {"pages": {}}

    def clear_doc(self, docname: str) -> None:
        self.data["pages"].pop(docname, None)

    def merge_domaindata(self, docnames: Collection[str], otherdata: dict[str, Any]) -> None:
        self.data["pages"] |= {
            d: otherdata["pages"][d] for d in otherdata["pages"] if d in docnames
        }

    def get_type_name(self, type: ObjType, primary: bool = False) -> str:
        return str(type.lname)

    def resolve_any_xref(self, *args: object) -> list[Any]:
        return []

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for docname, entries in self.data["pages"].items():
            for name, kind, anchor in entries:
                yield f"{docname}#{anchor}", name, kind, docname, anchor, 1


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_domain(Entries)
    app.connect("builder-inited", _write_assets)
    app.connect("doctree-read", _arrange, priority=_COLLECTORS - 1)
    app.connect("doctree-read", _finish, priority=_COLLECTORS + 1)
    app.connect("html-page-context", _add_search_script)
    app.add_css_file("argsmith.css", priority=700)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}


def _is_reference(document: nodes.document) -> bool:
    first = document.children[:1]
    return any(isinstance(node, nodes.raw) and stamped_name(node.astext()) for node in first)


def _arrange(app: Sphinx, document: nodes.document) -> None:
    if _is_reference(document):
        app.env.get_domain(Entries.name).data["pages"][app.env.docname] = layout.arrange(document)


def _finish(app: Sphinx, document: nodes.document) -> None:
    if _is_reference(document):
        layout.show_signatures(document)


def _write_assets(app: Sphinx) -> None:
    if app.builder.format == "html":
        load = environment().get_template
        static = Path(app.outdir, "_static")
        write_all({static / name: load(f"docs/site/{name}.j2").render() for name in _ASSETS})


def _add_search_script(app: Sphinx, page: str, *_: object) -> None:
    if page == "search":
        app.add_js_file("argsmith-search.js", loading_method="defer")
