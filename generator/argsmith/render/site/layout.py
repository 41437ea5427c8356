"""What HTML can show better than portable Markdown: tables of facts, and links to single steps."""

import re

from docutils import nodes

KINDS = ("option", "argument", "derived value", "function")

_NUMBERED = re.compile(r"(?:step|Rule) ([\d.]+)")


def arrange(document: nodes.document) -> list[tuple[str, str, str]]:
    """Rework a reference page, and return the name, kind and anchor of each entry."""
    sections = list(document.findall(nodes.section))
    anchors = {section["ids"][0]: _prefer_markdown_anchor(section) for section in sections}
    for link in document.findall(nodes.reference):
        if link.get("refid") in anchors:
            numbered = _NUMBERED.fullmatch(link.astext())
            link["refid"] = anchors[link["refid"]] + (f".{numbered[1]}" if numbered else "")
    tops = {section[0].astext() for section in sections if section.parent is sections[0]}
    entries = []
    for section in sections[1:]:
        anchor = section["ids"][0]
        for child in section.children:
            if isinstance(child, nodes.enumerated_list):
                _number(child, anchor)
        owner, title = _split_title(section[0].astext(), tops)
        if names := _names(section):
            entries.append((f"{owner} {', '.join(names)}".lstrip(), _kind(names[0]), anchor))
            title = next((name for name in names if name.startswith("--")), names[0])
            _make_entry(section, owner)
        section.replace(section[0], nodes.title("", title))
    return entries


def show_signatures(document: nodes.document) -> None:
    """Once the table of contents has each entry's short name, the heading shows all of it."""
    for section in document.findall(nodes.section):
        if "argsmith-entry" in section["classes"]:
            signature = section.pop(1)
            title = nodes.title("", "", *signature.children, classes=["no-search"])
            section.replace(section[0], title)


def _prefer_markdown_anchor(section: nodes.section) -> str:
    """So that an address means the same on the site and on GitHub."""
    section["ids"].sort(key=lambda anchor: anchor != section.get("slug"))
    return str(section["ids"][0])


def _split_title(title: str, tops: set[str]) -> tuple[str, str]:
    """`train: lr` is a part of the command `train`, if that has a section."""
    owner, _, rest = title.partition(": ")
    known = {owner, f"{owner} command", f"{owner} parser"} & tops
    return (owner, rest) if rest and known and title not in tops else ("", title)


def _names(section: nodes.section) -> list[str]:
    """Of an entry. Nothing else has strong text in the paragraph after its heading."""
    signature = [node for node in section.children[1:2] if isinstance(node, nodes.paragraph)]
    return [name.astext() for node in signature for name in node.findall(nodes.strong)]


def _kind(name: str) -> str:
    if name.startswith("-"):
        return "option"
    if name.startswith("args."):
        return "derived value"
    return "function" if name.endswith(")") else "argument"


def _make_entry(section: nodes.section, owner: str) -> None:
    section["classes"].append("argsmith-entry")
    signature = section.children[1]
    if owner and isinstance(signature, nodes.paragraph):
        signature.insert(0, nodes.inline("", f"{owner} ", classes=["argsmith-owner"]))
    for child in list(section.children):
        if isinstance(child, nodes.bullet_list):
            fields = [_field(paragraph) for paragraph in child.findall(nodes.paragraph)]
            section.replace(child, nodes.field_list("", *fields))


def _field(paragraph: nodes.paragraph) -> nodes.field:
    """`Label: text`."""
    parts = list(paragraph.children)
    at = next(i for i, p in enumerate(parts) if isinstance(p, nodes.Text) and ": " in p.astext())
    label, _, text = parts[at].astext().partition(": ")
    name = nodes.field_name("", "", *parts[:at], nodes.Text(label))
    body = nodes.paragraph("", "", nodes.Text(text), *parts[at + 1 :])
    return nodes.field("", name, nodes.field_body("", body))


def _number(outline: nodes.enumerated_list, anchor: str) -> None:
    """Give each item an anchor. Inner ones start with their whole number."""
    outline["classes"].append("argsmith-outline")
    count = 0
    for item in outline.findall(nodes.list_item):
        count += item.parent is outline
        number = count if item.parent is outline else next(item.findall(nodes.strong)).astext()
        item["ids"].append(f"{anchor}.{number}")
