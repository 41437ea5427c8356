"""Rules about `x-presets`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from argsmith.analysis.tree import flattened
from argsmith.diff.change import Change, Probe, Side, listing, shown
from argsmith.diff.pairing import CommandPair, place
from argsmith.diff.renaming import renamed_values
from argsmith.diff.secrecy import SECRET, is_secret
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model.commands import Command, Preset
from argsmith.model.values import Json


@dataclass(frozen=True)
class _Value:
    """One value of a preset."""

    text: str
    is_secret: bool


def preset_removed(pair: CommandPair) -> Iterator[Change]:
    """Report each preset that only the old command has."""
    news = {preset.name for preset in pair.new.presets}
    for old in pair.old.presets:
        if old.name not in news:
            before, after = Side(old.name, old.location), Side(None, place(pair.new, "x-presets"))
            uses = _uses(pair, old)
            yield Change(
                Verdict.BREAKING, _element(pair, old), "it was removed", before, after, uses
            )


def preset_added(pair: CommandPair) -> Iterator[Change]:
    """Report each preset that only the new command has."""
    olds = {preset.name for preset in pair.old.presets}
    inherited = {preset.name for preset in pair.old.options.presets}
    for new in pair.new.presets:
        if new.name not in olds:
            before, after = Side(None, place(pair.old, "x-presets")), Side(new.name, new.location)
            hides = new.name in inherited
            message = "it has the name of a parent's preset" if hides else "it is new"
            yield Change(breaks_if(hides), _element(pair, new), message, before, after)


def preset_changed(pair: CommandPair) -> Iterator[Change]:
    """Report a preset that gives other values, or has another description."""
    news = {preset.name: preset for preset in pair.new.presets}
    for old in pair.old.presets:
        if new := news.get(old.name):
            yield from _other_values(pair, old, new)
            if old.description != new.description:
                before = Side(shown(old.description), old.location)
                after = Side(shown(new.description), new.location)
                yield Change(
                    Verdict.SAFE, _element(pair, old), "`description` changed", before, after
                )


def _other_values(pair: CommandPair, old: Preset, new: Preset) -> Iterator[Change]:
    if _text(old.values) == _text(new.values):
        return
    old_flat = flattened(pair.old, old.values)
    olds = dict(_values(pair.old, old_flat))
    moved = dict(_values(pair.new, renamed_values(pair, old_flat)))
    news = dict(_values(pair.new, flattened(pair.new, new.values)))
    texts = {name: value.text for name, value in news.items()}
    changed = {name for name in moved if moved[name].text != texts.get(name)} | (
        news.keys() - moved
    )
    if not changed and (pair.renames or not _keeps_unknown_keys(pair.old)):
        return
    # A value that is a secret on one side may be the same secret on the other.
    secrets = {
        name for name, old_value in zip(moved, olds.values(), strict=False) if old_value.is_secret
    }
    secrets |= {name for name, value in (*moved.items(), *news.items()) if value.is_secret}
    before = Side(_listed(moved, changed, secrets), old.location.child("values"))
    after = Side(_listed(news, changed, secrets), new.location.child("values"))
    names = [pair.old_names.get(name, name) for name in moved | news if name in changed]
    dests = tuple(each.dest for name in names for each in pair.old.namesakes.get(name, ()))
    verdict, message = Verdict.BREAKING, "it gives other values"
    if changed and all(_is_default(pair, name, moved, news) for name in changed):
        verdict = Verdict.MAY_BREAK
        message += ", which are the defaults, but count as given and override an earlier preset"
    yield Change(verdict, _element(pair, old), message, before, after, _uses(pair, old), dests)


def _keeps_unknown_keys(root: Command) -> bool:
    commands = [path[-1] for path in root.walk()]
    sections = [each.section for command in commands for each in command.arguments if each.section]
    return any(each.is_open for each in commands) or any(each.is_open for each in sections)


def _is_default(
    pair: CommandPair, name: str, olds: Mapping[str, _Value], news: Mapping[str, _Value]
) -> bool:
    """Return whether only one version of a preset has this value, and that is the default."""
    if name in olds and name in news:
        return False
    text = (olds.get(name) or news[name]).text
    defaults = [each.default for each in pair.new.namesakes.get(name, ())]
    return bool(defaults) and all(each and _text(each.value) == text for each in defaults)


def _values(command: Command, given: Mapping[str, Json]) -> Iterator[tuple[str, _Value]]:
    """Yield each flat value by name, with those of a subcommand under its name."""
    for name, value in given.items():
        member = command.members.get(name)
        if isinstance(member, Command) and value:
            yield from ((f"{name}.{key}", inner) for key, inner in _values(member, value))
        else:
            yield name, _Value(_text(value), is_secret(command, name, value))


def _text(value: Json) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def _listed(values: Mapping[str, _Value], names: set[str], secrets: set[str]) -> str | None:
    texts = {name: SECRET if name in secrets else value.text for name, value in values.items()}
    return listing(f"{name}: {text}" for name, text in texts.items() if name in names)


def _element(pair: CommandPair, preset: Preset) -> str:
    return pair.element(f"preset {preset.name}")


def _uses(pair: CommandPair, preset: Preset) -> list[Probe]:
    """Return a use of the preset in place of the flags that it gives, and one beside them."""
    flags = [each.flags[0] for each in pair.old.builtin_flags if each.kind == "preset"]
    words = (*flags, preset.name)
    flat = flattened(pair.old, preset.values)
    given = {name: value for name, value in flat.items() if name in pair.old.namesakes}
    return [Probe(pair.old_path, given, words=words), Probe(pair.old_path, words=words)]


RULES = (preset_removed, preset_added, preset_changed)
