"""Clashes between layers, in which the lower gives way."""

from __future__ import annotations

from typing import Any

from .entries import _Entry
from .state import _Parse


def _give_way(merge: Any, layer: Any, entries: list[_Entry]) -> None:
    """Apply the entries of one layer, and set aside what they displace or break."""
    chain = merge.parse.chain
    before = {level: _values_by_path(level) for level in chain}
    merge.apply(entries)
    for level in chain:
        for group in level.parser._mutually_exclusive_groups:
            members = [level.given.get(action) for action in group._group_actions]
            _displace(merge, layer, [g for g in members if g and not g.is_off()])
        while _settle_a_rule(merge, entries, level, before[level]):
            pass


def _values_by_path(level: _Parse) -> dict[str, str]:
    return {path: repr(given.value) for path, given in level.reader._by_path().items()}


def _displace(merge: Any, layer: Any, rivals: list[Any]) -> bool:
    """Let one of this layer displace its rivals, and return whether any went."""
    own = [entry for entry in rivals if entry.layer == layer]
    for entry in own:
        entry.is_in_a_clash = entry.is_in_a_clash or len(own) > 1
    winners = [entry for entry in own if _can_displace(entry)]
    losers = [e for e in rivals if e.layer != layer and not e.is_in_a_clash]
    for loser in losers if winners else ():
        if loser.action in loser.scope.level.given:  # else it went with its section
            merge.set_aside(loser, f"it cannot be used with {winners[0].where()}")
    return bool(winners and losers)


def _can_displace(entry: _Entry) -> bool:
    if getattr(entry.argument, "key_means_given", False):
        return not entry.is_off()
    return entry.value is not None and entry.value is not False


def _settle_a_rule(
    merge: Any, entries: list[_Entry], level: _Parse, before: dict[str, str]
) -> bool:
    """Set aside a value for a rule that this layer has broken; return whether one went."""
    check, layer = level.command.check, entries[0].layer
    problems = (
        [p for p in check(level.reader._values()) if p.giving_way] if check else []
    )
    given, now = level.reader._by_path(), _values_by_path(level) if problems else {}
    for problem in problems:
        named = [given[path] for path in problem.giving_way if path in given]
        if len(named) == 2 and _displace(merge, layer, named):
            return True
        changed = [path for path in problem.paths if before.get(path) != now.get(path)]
        is_lower = (
            len(problem.giving_way) == len(named) == 1 and named[0].layer != layer
        )
        if is_lower and changed:
            causes = [entry for entry in entries if entry.argument.path in changed]
            cause = (causes or [e for e in entries if not e.is_implied] or entries)[0]
            how = f" turns {cause.argument.path} off" if cause.value is False else ""
            merge.set_aside(named[0], f"after {cause.where()}{how}, {problem.message}")
            return True
    return False
