"""Run Sphinx on the Markdown pages, in a scratch folder."""

import importlib.util
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from argsmith.diagnostics import refusal
from argsmith.files import write_all
from argsmith.model.commands import Module
from argsmith.render import markdown
from argsmith.render.markdown.quoting import templates
from argsmith.render.reference.document import Code, Link, Page, Paragraph, Text
from argsmith.render.reference.page import describe
from argsmith.render.reference.usage import program

_PACKAGES = {"sphinx": "sphinx", "myst_parser": "myst-parser", "furo": "furo"}
_RESERVED = ("index", "search", "genindex", "modindex", "self")  # Sphinx's own page names


def require_packages() -> None:
    if not all(map(importlib.util.find_spec, _PACKAGES)):
        command = f"pip install {' '.join(_PACKAGES.values())}"
        raise refusal(f'`site` needs `{command}` (in a clone of argsmith: `pip install ".[site]"`)')


def build(modules: Sequence[Module]) -> dict[PurePosixPath, bytes]:
    """Every file of the site. Sphinx's warnings, if it has any, go to standard error."""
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
    taken = set(_RESERVED)
    sources, cards = {}, []
    for module in sorted(modules, key=lambda module: module.name):
        name = re.sub(r"[^\w-]", "_", module.name)
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        page = describe(module)
        sources[f"{name}.md"] = markdown.source(module, page)
        cards.append({"name": name, "title": page.heading.title, "lines": _blurb(module, page)})
    sources["index.md"] = templates().get_template("docs/site/index.md.j2").render(cards=cards)
    sources["conf.py"] = templates().get_template("docs/site/conf.py.j2").render()
    return sources


def _blurb(module: Module, page: Page) -> list[Text]:
    """What the index says of a page. Its links would lead nowhere from there."""
    first = [block.text for block in page.introduction[:1] if isinstance(block, Paragraph)]
    texts: list[Text] = [[s.label if isinstance(s, Link) else s for s in text] for text in first]
    return [*texts, [Code(program(module, (module.command,)))]]
