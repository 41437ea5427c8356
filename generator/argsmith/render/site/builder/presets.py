"""A preset's values, by the field that each is for."""

from collections.abc import Mapping
from dataclasses import replace

from argsmith.analysis.tree import candidates, flattened
from argsmith.analysis.validation import accepts
from argsmith.model import commands
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.secrets import holds_a_secret
from argsmith.model.values import Json
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.hidden import is_hidden
from argsmith.render.site.builder.data import Preset, Reading
from argsmith.render.site.builder.readers import reading

_UNKNOWN = Reading(None, "", "", is_unknown=True)


def describe(chapter: Chapter, preset: commands.Preset) -> Preset:
    """Return one of a command's own presets."""
    collector = _Collector()
    collector.add(chapter, flattened(chapter.command, preset.values))
    values = list(collector.values.items())
    return Preset(
        preset.name, values, collector.subcommands, collector.needs, collector.is_partly_hidden
    )


class _Collector:
    def __init__(self) -> None:
        self.values: dict[str, Reading] = {}
        self.subcommands: list[str] = []
        self.needs: list[list[str]] = []
        self.is_partly_hidden = False

    def add(self, chapter: Chapter, given: Mapping[str, Json]) -> None:
        """Add the flat values for one command."""
        children = [child for child in chapter.children if child.command.name in given]
        if len(children) == 1:
            self.subcommands.append(children[0].heading.anchor)
        for child in children:
            self.add(child, given[child.command.name])
        for name, value in given.items():
            arguments = candidates(chapter.command, name, given)
            if any(each.outlasts_variant for each in arguments):
                arguments = list(chapter.command.namesakes[name])
            for argument in arguments:
                self._add_value(chapter, argument, value)
                self.is_partly_hidden |= is_hidden(argument) and _may_clash(
                    chapter.command, argument
                )
            if any(guard.selector not in given for each in arguments for guard in each.variants):
                self.needs.append([each.heading.anchor for each in chapter.entries_of(arguments)])

    def _add_value(self, chapter: Chapter, argument: Argument, value: Json) -> None:
        found = _reading(argument, value)
        for entry in chapter.entries_of([argument]):
            if found:
                self.values[entry.heading.anchor] = found
        if holder := chapter.command.holder_of(argument):
            self._add_value(chapter, holder, {})


def _may_clash(command: commands.Command, argument: Argument) -> bool:
    group = command.group_of(argument)
    is_in_a_rule = any(argument.name in rule.names for rule in command.rules)
    return is_in_a_rule or bool(argument.variants) or (group is not None and group.exclusive)


def _reading(argument: Argument, value: Json) -> Reading | None:
    """Return what a key gives its argument; None if it gives nothing, as its own default may."""
    reader = argument.value_reader
    if holds_a_secret(value, argument.secrets):
        return _UNKNOWN
    if argument.key_means_given and argument.const:
        return reading(argument.const.value) if value else None
    if reader and isinstance(value, str) and value.lower() in reader.named_words:
        return reading(reader.named_words[value.lower()])
    if argument.map and isinstance(value, dict):
        entries = [(key, reading(item)) for key, item in value.items()]
        return replace(reading(value), entries=entries)
    if isinstance(reader, r.ConverterReader) and not reader.checks_text and isinstance(value, str):
        return replace(reading(value), is_unknown=True)
    return reading(value) if accepts(argument.schema, value) else None
