"""Keywords that stand where they can have no effect. Nothing in a schema is ignored."""

from collections.abc import Iterator

from argsmith.diagnostics import Diagnostic
from argsmith.schema.nodes import Node

# A keyword -> those of which it needs one beside it.
_PARTNERS = {
    "if": ("then", "else"),
    "then": ("if",),
    "else": ("if",),
    "minContains": ("contains",),
    "maxContains": ("contains",),
}
# Annotations to JSON Schema; but on an argument they act, so one expects that elsewhere too.
_OF_ARGUMENTS = {
    "default": "put it on the argument; for a default that depends on others, use a step",
    "readOnly": "put it on the argument",
    "writeOnly": "put it on the argument",
    "deprecated": "put it on a subcommand, or on an argument that can be given",
}
_HINTS = {
    "x-argsmith": "it belongs at the top of the file",
    **dict.fromkeys(("x-presets", "x-removed"), "it belongs on a command"),
    "x-const": 'it needs `"x-nargs": "?"`, or the `x-action` `store_const` or `append_const`',
    "x-metavar": "it belongs on an argument that takes a word",
    "x-complete": "it belongs on an argument that takes a word",
    **dict.fromkeys(
        ("x-parser", "x-groups", "x-steps", "x-functions", "x-enums", "x-imports"),
        "it belongs on a command; a subcommand needs `x-command`",
    ),
    **dict.fromkeys(("x-parameters", "x-exports", "x-parsers"), "it belongs on the top command"),
}


def unused_keywords(node: Node) -> Iterator[Diagnostic]:
    is_root = not node.location.pointer
    for keyword in node.data:
        where = node.at(keyword, key=True)
        if keyword in _PARTNERS and not node.data.keys() & _PARTNERS[keyword]:
            partners = " or ".join(f"`{name}`" for name in _PARTNERS[keyword])
            yield Diagnostic(f"`{keyword}` has no {partners} beside it", where)
        elif keyword in node.used or (keyword == "x-argsmith" and is_root):
            continue
        elif keyword.startswith("x-") or (node.acts and keyword in _OF_ARGUMENTS):
            usual = "remove it, or move it to the argument or command that it is meant for"
            hint = _OF_ARGUMENTS.get(keyword) or _HINTS.get(keyword, usual)
            yield Diagnostic(f"`{keyword}` has no effect here", where, hint)
