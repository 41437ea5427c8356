"""What `tyro.conf` says of a field, a class or a whole command line."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from argsmith.importers.from_dataclasses.source import Source


@dataclass(frozen=True)
class Markers:
    """The markers on one annotation."""

    names: frozenset[str] = frozenset()  # such as `Positional`; they hold for all that is inside
    arg: dict[str, ast.expr] = field(default_factory=dict)  # the keywords of `tyro.conf.arg`
    subcommand: dict[str, ast.expr] = field(default_factory=dict)  # of `tyro.conf.subcommand`

    def __or__(self, other: "Markers") -> "Markers":
        return Markers(
            self.names | other.names, self.arg | other.arg, self.subcommand | other.subcommand
        )

    def __contains__(self, name: str) -> bool:
        return name in self.names


NO_MARKERS = Markers()


def marker_name(source: Source, tree: ast.expr) -> str:
    """Return `Fixed` for `tyro.conf.Fixed`; empty for what is not in `tyro.conf`."""
    name = source.name(source.followed(tree))
    return name.rpartition(".")[2] if name.startswith("tyro.conf.") else ""


def read_markers(source: Source, trees: Iterable[ast.expr]) -> Markers:
    """Return what the further items of an `Annotated` say. Those of other packages say nothing."""
    found = Markers()
    for tree in map(source.followed, trees):
        if not isinstance(tree, ast.Call):
            found |= Markers(frozenset(filter(None, [marker_name(source, tree)])))
            continue
        keywords = dict(zip(["name"], tree.args, strict=False))
        keywords |= {keyword.arg: keyword.value for keyword in tree.keywords if keyword.arg}
        match marker_name(source, tree.func):
            case "arg":
                found |= Markers(arg=keywords)
            case "subcommand":
                found |= Markers(subcommand=keywords)
            case "configure":
                found |= read_markers(source, tree.args)
            case other if other:
                found |= Markers(frozenset([other]))
    return found
