"""Read pages back as their readers get them: through a real Markdown parser, and through mandoc."""

import re
import subprocess
from dataclasses import dataclass, field
from urllib.parse import unquote

from argsmith.render import man, markdown
from support import needs
from support.project import model_of

SCHEMAS = sorted((needs.ROOT / "schemas").glob("*.schema.*"))
DIALECTS = ("myst", "github")

# MyST's optional syntax, which a user's own Sphinx project may have switched on.
_EXTENSIONS = {"attrs_block", "attrs_inline", "colon_fence", "deflist", "dollarmath", "fieldlist"}
_EXTENSIONS |= {"amsmath", "strikethrough", "substitution", "tasklist"}


def require_sphinx():
    for name in "sphinx", "myst_parser", "furo":
        needs.package(name)


def markdown_of(folder, schema):
    return markdown.render(model_of(folder, schema))["demo.md"]


def man_of(folder, schema):
    return man.render(model_of(folder, schema))["demo.1"]


def tokens(text, dialect="myst"):
    config = needs.package("myst_parser.config.main").MdParserConfig
    settings = config(enable_extensions=_EXTENSIONS) if dialect == "myst" else config(gfm_only=True)
    renderer = needs.package("markdown_it.renderer").RendererHTML
    return (
        needs.package("myst_parser.parsers.mdit").create_md_parser(settings, renderer).parse(text)
    )


def plain(inline):
    return "".join(c.content for c in inline.children if c.type in ("text", "code_inline"))


@dataclass
class Part:
    """What stands under one heading."""

    title: str
    lines: list = field(default_factory=list)  # of paragraphs and list items
    listings: list = field(default_factory=list)
    links: list = field(default_factory=list)
    rows: list = field(default_factory=list)  # of its table, each a list of cells
    table_links: list = field(default_factory=list)

    def facts(self, label):
        return [x.removeprefix(f"{label}: ") for x in self.lines if x.startswith(f"{label}: ")]


def parts(text, dialect="myst"):
    """By the anchor that GitHub gives each heading."""
    slugs = needs.package("myst_parser.slugs")
    found, previous = {}, None
    for token in tokens(text, dialect):
        if token.type == "inline" and previous.type == "heading_open":
            anchor = slugs.github_slugify(plain(token))
            assert anchor not in found
            part = found[anchor] = Part(plain(token))
        elif token.type == "tr_open":
            part.rows.append([])
        elif token.type == "inline" and previous.type in ("th_open", "td_open"):
            part.rows[-1].append(plain(token))
            part.table_links += _anchors(token)
        elif token.type == "inline":
            part.lines.append(plain(token))
            part.links += _anchors(token)
        elif token.type == "fence":
            part.listings.append(token.content)
        previous = token
    return found


def _anchors(inline):
    return [unquote(c.attrs["href"][1:]) for c in inline.children if c.type == "link_open"]


def page_of(folder, schema):
    """Its parts. Every link must lead somewhere, and the man page must pass the lint."""
    man_text(man_of(folder, schema))
    page = parts(markdown_of(folder, schema))
    assert {link for part in page.values() for link in part.links + part.table_links} <= page.keys()
    return page


def mandoc(text, *options):
    command = [needs.program("mandoc"), *options]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    return (done.stdout + done.stderr).decode()


def man_text(text, width=1000):
    """As a terminal shows it, without bold. The page must pass the lint."""
    assert mandoc(text, "-Tlint") == ""
    assert text.partition("\n")[2].isascii()  # the first line is the stamp, a comment
    shown = mandoc(text, "-Tutf8", f"-Owidth={width}")
    return re.sub(r"(?s).\x08", "", shown).replace("\xa0", " ")
