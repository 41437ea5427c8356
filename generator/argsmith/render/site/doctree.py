"""A reference page as Sphinx's nodes, with what HTML can show better than portable Markdown.

Facts become tables, each rule and step has an anchor, and an entry's heading is its signature.
MyST has made the empty sections, so that anchors and links from other pages work as usual.
"""

from collections.abc import Iterator, Sequence

from docutils import nodes

from argsmith.model.values import Json
from argsmith.render.reference.document import (
    ADDRESS,
    Block,
    Code,
    Fact,
    Facts,
    Link,
    Listing,
    Outline,
    Page,
    Paragraph,
    Section,
    Signature,
    Span,
    Table,
    Text,
    merged,
    visible,
)
from argsmith.render.site.quoting import script_data, templates

_EXAMPLE = "argsmith-example"  # the class of what gets a copy button
_DEEPEST = 6  # levels of an outline that are indented; the numbers show the rest


class PageTree:
    """One page, and the section node of each of its headings."""

    def __init__(self, page: Page, document: nodes.document) -> None:
        self._page = page
        self._top, *others = document.findall(nodes.section)
        self._sections = list(zip([page.synopsis, *page.sections], others, strict=True))
        self._ids = {page.heading.anchor: _prefer_markdown_anchor(self._top)}
        for section, node in self._sections:
            self._ids[section.heading.anchor] = _prefer_markdown_anchor(node)

    def id_of(self, anchor: str, item: str | None = None) -> str:
        """Return the id of the section with this anchor, or of an item in it."""
        return f"{self._ids[anchor]}.{item}" if item else self._ids[anchor]

    def attach(self, name: str, data: Json) -> None:
        """Put data for the page's scripts into an element with this class."""
        element = f'<script type="application/json" class="{name}">{script_data(data)}</script>'
        self._top.append(nodes.raw("", element, format="html"))

    def fill(self) -> None:
        """Put the blocks into the sections, under short titles for the table of contents."""
        self._top[1:1] = [self._block(block, None) for block in self._page.introduction]
        for section, node in self._sections:
            title = section.heading.local
            if section.signature:
                title = visible(_usual_name(section.signature))
                node["classes"].append("argsmith-entry")
            node.replace(node[0], nodes.title("", title))
            node[1:1] = [self._block(block, section) for block in section.blocks]

    def show_signatures(self) -> None:
        """Make the whole signature each entry's heading, once the table of contents is made."""
        for section, node in self._sections:
            if section.signature:
                title = nodes.title(classes=["no-search"])
                if section.heading.command:
                    owner = f"{section.heading.command} "
                    title += nodes.inline("", owner, classes=["argsmith-owner"])
                title += self._inline(section.signature.text)
                node.replace(node[0], title)

    def _block(self, block: Block, section: Section | None) -> nodes.Element:
        anchor = (section or self._page).heading.anchor
        match block:
            case Paragraph(text):
                return self._paragraph(text)
            case Listing(lines, is_example):
                text = "".join(f"{visible(line)}\n" for line in lines)
                classes = [_EXAMPLE] if is_example else []
                return nodes.literal_block(text, text, language="text", classes=classes)
            case Table():
                template = templates().get_template("docs/site/table.html.j2")
                return nodes.raw("", template.render(table=block, ids=self._ids), format="html")
            case Facts(items) if section and section.signature and not _lists_names(items):
                return nodes.field_list("", *map(self._field, items))
            case Facts(items):
                return nodes.bullet_list("", *(self._bullet(fact, anchor) for fact in items))
            case Outline():
                return self._outline(block, anchor)

    def _paragraph(self, text: Text) -> nodes.paragraph:
        return nodes.paragraph("", "", *self._inline(text))

    def _field(self, fact: Fact) -> nodes.field:
        name = nodes.field_name("", "", *self._inline([fact.label]))
        return nodes.field("", name, nodes.field_body("", self._paragraph(fact.text)))

    def _bullet(self, fact: Fact, anchor: str) -> nodes.list_item:
        text = [fact.label, ": ", *fact.text] if fact.text else [fact.label]
        ids = [self.id_of(anchor, fact.variable)] if fact.variable else []
        return nodes.list_item("", self._paragraph(text), ids=ids)

    def _outline(self, outline: Outline, anchor: str) -> nodes.enumerated_list:
        """Return nested lists, in which an inner item starts with its whole number."""
        top = nodes.enumerated_list(enumtype="arabic", classes=["argsmith-outline"])
        latest: dict[int, nodes.list_item] = {}  # by depth
        for item in outline.items:
            depth = min(len(item.path), _DEEPEST)
            paragraph = self._paragraph(item.text)
            latest[depth] = nodes.list_item("", paragraph, ids=[self.id_of(anchor, item.number)])
            if depth == 1:
                top.append(latest[depth])
            else:
                paragraph[0:0] = [nodes.strong("", item.number), nodes.Text(" ")]
                _inner_list(latest[depth - 1]).append(latest[depth])
        return top

    def _inline(self, text: Text) -> Sequence[nodes.Node]:
        return [node for span in merged(text) for node in self._span(span)]

    def _span(self, span: Span) -> Iterator[nodes.Node]:
        if isinstance(span, Link):
            target = self.id_of(span.anchor, span.item)
            yield nodes.reference("", "", *self._span(span.label), refid=target)
        elif isinstance(span, Code):
            classes = [_EXAMPLE] if span.is_example else []
            literal = nodes.literal("", visible(span.text) or " ", classes=classes)
            yield nodes.strong("", "", literal) if span.strong else literal
        else:
            for index, part in enumerate(ADDRESS.split(span)):
                if index % 2:
                    yield nodes.reference("", part, refuri=part)
                elif part:
                    yield nodes.Text(visible(part))


def _prefer_markdown_anchor(section: nodes.section) -> str:
    """Put GitHub's anchor first, so that an address means the same there, and return the first."""
    section["ids"].sort(key=lambda anchor: anchor != section.get("slug"))
    return str(section["ids"][0])


def _lists_names(facts: Sequence[Fact]) -> bool:
    """Return whether the labels are code, such as keys, which a narrow column cannot hold."""
    labels = [fact.label.label if isinstance(fact.label, Link) else fact.label for fact in facts]
    return any(isinstance(label, Code) for label in labels)


def _usual_name(signature: Signature) -> str:
    return next((name for name in signature.names if name.startswith("--")), signature.names[0])


def _inner_list(item: nodes.list_item) -> nodes.Element:
    """Return the list of the items under this one, which is added if there is none yet."""
    last = item[-1]
    if not isinstance(last, nodes.bullet_list):
        last = nodes.bullet_list()
        item.append(last)
    return last
