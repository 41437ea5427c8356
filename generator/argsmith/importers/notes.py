"""What the report has to say about places in the script."""

from dataclasses import dataclass, field

from argsmith.importers.values import Site


@dataclass
class Notes:
    left: dict[Site, list[str]] = field(default_factory=dict)  # not in the schema, and why
    changed: dict[Site, list[str]] = field(default_factory=dict)  # in it, but not exactly
    carried: set[Site] = field(default_factory=set)  # post-processing that became steps
    uncarried: set[Site] = field(default_factory=set)  # post-processing that did not

    def leave(self, site: Site, reason: str) -> None:
        _add(self.left, site, reason)

    def change(self, site: Site, remark: str) -> None:
        _add(self.changed, site, remark)

    def absorb(self, other: "Notes") -> None:
        for ours, theirs in ((self.left, other.left), (self.changed, other.changed)):
            for site, texts in theirs.items():
                for text in texts:
                    _add(ours, site, text)
        self.carried |= other.carried
        self.uncarried |= other.uncarried


def _add(notes: dict[Site, list[str]], site: Site, text: str) -> None:
    if text not in notes.setdefault(site, []):
        notes[site].append(text)
