"""The styles and scripts that reference pages share."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.resources import files

from argsmith.render.site.catalog import Catalog
from argsmith.render.site.quoting import script_data

STYLES = "argsmith.css"
WIDE_LAYOUT = "argsmith-layout.css"
PAGE_SCRIPT = "argsmith.js"
SIDEBAR_SCRIPT = "argsmith-sidebar.js"
SEARCH_SCRIPT = "argsmith-search.js"

_STYLE_FILES = ("entries", "table", "builder", "navigation")
_PAGE_FILES = (
    "dom",
    "copy",
    "filter",
    "builder/python",
    "builder/constraints",
    "builder/words",
    "builder/fields",
    "builder/layers",
    "builder/verdict",
    "builder/output",
    "builder/state",
    "builder/view",
)


def assets(catalogs: Mapping[str, Catalog]) -> dict[str, str]:
    """Return each file by name, for the pages at these addresses.

    The list of all scripts is a file of its own: inside each page, it would make the size of a
    site grow with the square of its pages.
    """
    scripts = [{"url": url, **asdict(each.script)} for url, each in catalogs.items()]
    pages = [
        {**script, "targets": [asdict(target) for target in catalog.targets]}
        for script, catalog in zip(scripts, catalogs.values(), strict=True)
    ]
    return {
        STYLES: "\n".join(_read(f"styles/{name}.css") for name in _STYLE_FILES),
        WIDE_LAYOUT: _read("styles/layout.css"),
        PAGE_SCRIPT: _bundle(_PAGE_FILES),
        SIDEBAR_SCRIPT: _bundle(["dom", "sidebar"], f"const SCRIPTS = {script_data(scripts)};"),
        SEARCH_SCRIPT: _bundle(
            ["dom", "ranking", "search"], f"const PAGES = {script_data(pages)};"
        ),
    }


def _bundle(names: tuple[str, ...] | list[str], data: str = "") -> str:
    """Return the scripts in one scope. A page that is opened as a file cannot load modules."""
    sources = [_read(f"scripts/{name}.js") for name in names]
    return "\n".join(['"use strict";', "{", data, *sources, "}", ""])


def _read(name: str) -> str:
    return files("argsmith.templates").joinpath("docs/site", name).read_text(encoding="utf-8")
