"""Run Sphinx on the reference pages, in a scratch folder."""

import importlib.util
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from argsmith import pysource
from argsmith.diagnostics import refusal
from argsmith.files import write_all
from argsmith.model.commands import Module
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.chapters import chapters_of
from argsmith.render.reference.document import Code, Span, Text, listed
from argsmith.render.reference.headings import Headings
from argsmith.render.reference.table import summary
from argsmith.render.reference.usage import program

_PACKAGES = {"sphinx": "sphinx", "myst_parser": "myst-parser", "furo": "furo"}
_RESERVED = ("index", "search", "genindex", "modindex", "self")  # Sphinx's own page names


@dataclass(frozen=True)
class _Card:
    """What the index says of one page."""

    name: str
    title: str
    lines: Sequence[Text]


def require_packages() -> None:
    """Refuse, with the command that installs them, unless Sphinx and its plug-ins are there."""
    if not all(map(importlib.util.find_spec, _PACKAGES)):
        command = f"pip install {' '.join(_PACKAGES.values())}"
        with_pipx = 'pipx install --force ".[site]"'
        raise refusal(f"`site` needs `{command}` (or in a clone of argsmith: `{with_pipx}`)")


def build(modules: Sequence[Module]) -> dict[PurePosixPath, bytes]:
    """Return every file of the site. Sphinx's warnings, if it has any, go to standard error."""
    with tempfile.TemporaryDirectory(prefix="argsmith-site-") as scratch:
        source, html = Path(scratch, "source"), Path(scratch, "html")
        write_all({source / name: text for name, text in _sources(modules).items()})
        command = [sys.executable, "-P", "-m", "sphinx", "--quiet", "--no-color"]
        command += ["--doctree-dir", str(Path(scratch, "doctrees")), str(source), str(html)]
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode:
            said = re.findall(r"^\s*([\w.]*(?:Error|Exception)\b.*)", done.stderr, re.MULTILINE)
            cause = said[-1] if said else f"exit status {done.returncode}"
            raise refusal(f"Sphinx could not build the site: {cause}", help="nothing was written")
        sys.stderr.write(done.stderr)
        files = sorted(path for path in html.rglob("*") if path.is_file())
        return {PurePosixPath(*path.relative_to(html).parts): path.read_bytes() for path in files}


def _sources(modules: Sequence[Module]) -> dict[str, str]:
    """Return the Sphinx project by file name. The extension fills in the empty pages."""
    pages = _by_page_name(modules)
    schemas = {name: str(_schema_path(module)) for name, module in pages.items()}
    cards = [_card(name, module) for name, module in pages.items()]
    template = templates().get_template
    sources = {f"{name}.md": "" for name in pages}
    sources["index.md"] = template("docs/site/index.md.j2").render(cards=cards)
    sources["conf.py"] = template("docs/site/conf.py.j2").render(schemas=pysource.literal(schemas))
    return sources


def _by_page_name(modules: Sequence[Module]) -> dict[str, Module]:
    taken = set(_RESERVED)
    pages = {}
    for module in sorted(modules, key=lambda module: module.name):
        name = re.sub(r"[^\w-]", "_", module.name)
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        pages[name] = module
    return pages


def _schema_path(module: Module) -> Path:
    return module.command.location.source.path.absolute()


def _card(name: str, module: Module) -> _Card:
    top, *others = chapters_of(module, Headings())
    use: list[Span] = [Code(program(module, top.path))]
    if others:
        use += [" with ", *listed((Code(chapter.name) for chapter in others), "or")]
    lines: list[Text] = [[summary(module.command.description)], use]
    return _Card(name, top.heading.title, [line for line in lines if any(line)])
