"""A section with variants, and the variant to which each of its keys belongs."""

from __future__ import annotations

from typing import Any

from .entries import _Entry
from .errors import _as_word, _invalid_choice
from .keys import _member_named, _route
from .sections import _hand_out, _Section


class _Variants(_Section):
    """A section whose first member, the selector, picks which further ones it has."""

    def __init__(
        self, *row: Any, variants: dict[Any, list[Any]], **details: Any
    ) -> None:
        super().__init__(*row, **details)
        self.variants = variants
        self.selector = self.members[0]
        self.named = {}  # each variant's options, by key
        self.going = {}  # what is set aside with each variant
        for variant, rows in variants.items():
            self.inside = self.followers = [*self.inside, *self.adopt(rows)]
            self.named[variant] = {row.key: row for row in rows if hasattr(row, "read")}
            options = self.named[variant].values()
            self.going[variant] = self.adopt(
                [o for o in options if not o.outlasts_variant]
            )
        self.selector.followers = [row for rows in self.going.values() for row in rows]

    def present(self, value_of: Any) -> list[Any]:
        return [*self.members, *self.variants.get(value_of(self.selector), ())]

    def resolve_members(self, scope: Any, runs: list[Any], states: Any) -> None:
        action = scope.actions[self.selector]
        default = getattr(scope.level and scope.level.args, action.dest, action.default)
        options = []
        for run in runs:
            picks = {}  # the variant, by layer
            routed, others = _route(run, {self.selector.key: self.selector})
            for entry in routed.get(self.selector.key, ()):
                if not self.read_selector(scope, entry):
                    return
                picks[entry.layer] = default if entry.undoes else entry.value
                states[entry.layer].pick = (picks[entry.layer], entry.where())
            options.append((_hand_out(scope, others, self.members[1:]), picks))
        final = [default, *picks.values()][-1]
        for entries, picks in options:
            self.resolve_options(scope, entries, picks, final)

    def read_selector(self, scope: Any, entry: _Entry) -> bool:
        """Read an entry of the selector, and return whether it names a variant."""
        if not scope.read(entry, self.selector):
            return False
        if entry.undoes or entry.value in self.variants:
            return True
        entry.undoes = "key"
        problem = _invalid_choice(entry.value, self.variants)
        scope.merge.refuse(f"{entry.where()}: {problem}")
        return False

    def resolve_options(
        self, scope: Any, entries: list[_Entry], picks: dict[Any, Any], final: Any
    ) -> None:
        """Give each entry to the variant last picked at or below it, or else the final."""
        variant = final
        stretch: list[_Entry] = []
        lasting: list[_Entry] = []
        for layer in sorted({*picks, *(entry.layer for entry in entries)}):
            if picks.get(layer, variant) != variant:
                self.resolve_variant(scope, stretch, variant)
                variant, stretch = picks[layer], []
            for entry in entries:
                if entry.layer == layer:
                    outlasts = any(
                        o.outlasts_variant for o in self.homes(entry).values()
                    )
                    (lasting if outlasts else stretch).append(entry)
        self.resolve_variant(scope, stretch, variant)
        self.resolve_variant(scope, lasting, final)

    def resolve_variant(self, scope: Any, entries: list[_Entry], variant: Any) -> None:
        if variant not in self.variants:  # the checks will ask for the selector
            for entry in entries:
                first, *_ = self.homes(entry) or self.variants
                self.resolve_variant(scope, [entry], first)
            return
        for entry in _hand_out(scope, entries, self.variants[variant]):
            homes = " or ".join(_as_word(v) for v in self.homes(entry) if v != variant)
            if homes:
                owner = f"{self.selector.path} {homes}, not {_as_word(variant)}"
                scope.merge.refuse(f"{entry.where()}: it belongs to {owner}")
            else:
                known = scope.named([*self.members, *self.variants[variant]])
                scope.unknown(entry, known, self)

    def homes(self, entry: _Entry) -> dict[Any, Any]:
        """Return the option that the entry's key names, in each variant that has one."""
        found = {}
        for variant, options in self.named.items():
            name = _member_named(entry.key, options)
            if name is not None:
                found[variant] = options[name]
        return found

    def apply(self, merge: Any, entry: _Entry) -> None:
        super().apply(merge, entry)
        if entry.pick:
            picked, source = entry.pick
            for variant, options in self.going.items():
                if variant != picked:
                    reason = f"{source} picks {_as_word(picked)}"
                    merge.set_aside_all(entry.scope, options, reason)
