"""Combine reading and running. Running says which arguments exist; reading keeps expressions."""

from dataclasses import replace

from argsmith.importers.description.notes import Cause, Origin, Reason
from argsmith.importers.from_argparse.entry_reading import Reading
from argsmith.importers.from_argparse.evaluator import symbols as sym
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.parser_records import (
    VALUE_KEYWORDS,
    ArgumentRecord,
    GroupRecord,
    ParserRecord,
)
from argsmith.importers.from_argparse.running import tracing
from argsmith.importers.from_argparse.running.messages import CallKey, Runs, SeenCall, Variation

Key = tuple[tuple[str, ...], str]  # the flags and the `dest` of an argument
Arguments = dict[Key, ArgumentRecord]

_CURED_BY_RUNNING = (Cause.NEEDS_RUNNING, Cause.UNREAD_CODE)


def merge(reading: Reading, runs: Runs) -> None:
    """Give a reading the parser that the runs showed, and bring its notes up to date."""
    assert runs.plain.parser is not None
    for origin in list(reading.notes.left):
        if _was_covered(reading, runs, origin):
            del reading.notes.left[origin]
    varied = {}
    for variation, answer in runs.varied.items():
        if answer.parser:
            varied[variation] = answer.parser
        else:
            doubt = f"could not check each value for this: {variation.value} ({answer.error})"
            reading.notes.change(reading.origin, f"a second run {doubt}")
    reading.parser = _Merger(reading, runs).parser(reading.parser, runs.plain.parser, varied)


def _was_covered(reading: Reading, runs: Runs, origin: Origin) -> bool:
    """Return whether reading gave up on a statement whose declarations the run has seen."""
    path = origin.path.resolve()
    lines = {Origin(path, line) for line in range(origin.line, origin.last_line + 1)}
    return (
        all(reason.cause in _CURED_BY_RUNNING for reason in reading.notes.left[origin])
        and origin not in reading.notes.uncarried
        and bool(lines & runs.plain.declaring)
        and not lines & runs.plain.stand_in_reads
    )


class _Merger:
    """Merges each part as it was `read`, as it `ran`, and as it was in the `varied` runs."""

    def __init__(self, reading: Reading, runs: Runs) -> None:
        self.reading = reading
        self.notes = reading.notes
        self.runs = runs

    def parser(
        self, read: ParserRecord | None, ran: ParserRecord, varied: dict[Variation, ParserRecord]
    ) -> ParserRecord:
        """Return a new record. Those of the runs are not changed, as they may be used again."""
        read = read or ParserRecord(ran.origin, settings={}, sections=[], defaults={}, problems=[])
        sections = _merge_sections(read.sections, ran.sections)
        arguments = self._arguments(read, ran, varied)
        for argument in arguments:
            if argument.section:
                argument.section = sections[argument.section]
        varied_settings = {variation: other.settings for variation, other in varied.items()}
        varied_defaults = {variation: other.defaults for variation, other in varied.items()}
        merged = replace(
            ran,
            origin=read.origin,
            arguments=arguments,
            sections=list(dict.fromkeys(sections.values())),
            settings=self._values(read.settings, ran.settings, varied_settings),
            defaults=self._values(read.defaults, ran.defaults, varied_defaults),
        )
        if ran.subcommands:
            parsers = {}
            for name, parser in ran.subcommands.parsers.items():
                others = {how: _subcommand(other, name) for how, other in varied.items()}
                present = {how: other for how, other in others.items() if other}
                parsers[name] = self.parser(_subcommand(read, name), parser, present)
            merged.subcommands = replace(ran.subcommands, parsers=parsers)
        return merged

    def _arguments(
        self, read: ParserRecord, ran: ParserRecord, varied: dict[Variation, ParserRecord]
    ) -> list[ArgumentRecord]:
        known = _by_key(read.arguments)
        again = {variation: _by_key(other.arguments) for variation, other in varied.items()}
        arguments = [self._argument(known.get(_key(each)), each, again) for each in ran.arguments]
        seen = _by_key(arguments)
        # What a parameter or a first parser adds is not in the run. It goes where reading had it.
        position = 0
        for key, argument in known.items():
            if key in seen:
                position = arguments.index(seen[key]) + 1
            elif argument.conditions or argument.origin in self.notes.changed:
                position += _count_ahead_of(argument, arguments[position:], known)
                arguments.insert(position, argument)
                position += 1
        arguments = _with_alternatives(arguments, read.arguments)
        for variation, others in again.items():
            for key in sorted(others.keys() - seen.keys() - known.keys()):
                stray = others[key]
                text = f"whether `{stray.dest}` exists is not known: {variation.value}"
                self.notes.leave(stray.origin, Reason(text))
        return arguments

    def _argument(
        self, read: ArgumentRecord | None, ran: ArgumentRecord, again: dict[Variation, Arguments]
    ) -> ArgumentRecord:
        varied = {}
        for variation, others in again.items():
            if _key(ran) in others:
                varied[variation] = others[_key(ran)]
            elif not (read and read.conditions):
                remark = f"`{ran.dest}` does not always exist: {variation.value}"
                self.notes.change(ran.origin, remark)
        call_key = CallKey(ran.origin, ran.flags[:1], ran.dest)
        call = self.runs.plain.calls.get(call_key)
        steady = self._steady_names(call, call_key) if call else set()
        values = {}
        for keyword in VALUE_KEYWORDS:
            source = read.values[keyword] if read else sym.unknown("it was not read")
            seen = ran.values[keyword]
            if sym.first_unknown(source) and call and seen is not None:
                source = tracing.trace_keyword(self.reading, ran.origin, call, steady, keyword)
            if keyword == "choices" and seen in ([], (), {}) and self.runs.plain.missing:
                seen = sym.unknown(Variation.STAND_INS.value)
            others_seen = {variation: other.values[keyword] for variation, other in varied.items()}
            values[keyword] = self._value(source, seen, others_seen)
        merged = replace(ran, values=values)
        if read:
            merged.origin, merged.conditions = read.origin, read.conditions
        if read and not sym.first_unknown(read.action):
            merged.action = read.action
        else:
            merged.action = tracing.trace_value(self.reading, ran.action)
        return merged

    def _steady_names(self, call: SeenCall, key: CallKey) -> set[str]:
        """Return the caller's variables that are known, and the same in every run."""
        repeats = [answer.calls[key] for answer in self.runs.varied.values() if key in answer.calls]
        steady = set()
        for name, value in call.names.items():
            is_same = all(_same(value, repeat.names.get(name)) for repeat in repeats)
            if is_same and not sym.first_unknown(value):
                steady.add(name)
        return steady

    def _values(
        self,
        read: dict[str, Value],
        ran: dict[str, Value],
        varied: dict[Variation, dict[str, Value]],
    ) -> dict[str, Value]:
        merged = {}
        for key, seen in ran.items():
            others = {variation: values.get(key) for variation, values in varied.items()}
            merged[key] = self._value(read.get(key), seen, others)
        return merged

    def _value(self, source: Value, seen: Value, varied: dict[Variation, Value]) -> Value:
        """Return the source's expression if it has one, or else what every run agrees on."""
        if not sym.first_unknown(source) and not sym.is_plain(source):
            return source
        depends_on = [variation for variation, other in varied.items() if not _same(seen, other)]
        if not depends_on:
            return tracing.trace_value(self.reading, seen)
        if depends_on == [Variation.SURROUNDINGS]:
            reads = self._environment_reads_giving(seen, varied[Variation.SURROUNDINGS])
            if len(reads) == 1:
                return tracing.trace_environment_reading(self.reading, reads[0])
        return sym.unknown(depends_on[0].value)

    def _environment_reads_giving(self, seen: Value, varied: Value) -> list[str]:
        """Return the source of each read of the environment that gave these two values."""
        again = self.runs.varied[Variation.SURROUNDINGS].readings
        return [
            source
            for source, value in self.runs.plain.readings.items()
            if _same(value, seen) and _same(again.get(source), varied)
        ]


def _merge_sections(
    read: list[GroupRecord], ran: list[GroupRecord]
) -> dict[GroupRecord, GroupRecord]:
    """Return the merged section for each section of either side. They match by their texts."""
    merged = {section: replace(section) for section in ran}
    by_text = {(section.title, section.description): section for section in merged.values()}
    for section in read:
        merged[section] = by_text.setdefault((section.title, section.description), section)
        merged[section].conditions = section.conditions
    return merged


def _with_alternatives(
    merged: list[ArgumentRecord], read: list[ArgumentRecord]
) -> list[ArgumentRecord]:
    """Return the arguments, with all of a flag's forms as they were read if tests choose one."""
    forms: dict[Key, list[ArgumentRecord]] = {}
    for argument in read:
        if argument.conditions:
            forms.setdefault(_key(argument), []).append(argument)
    arguments = []
    for argument in merged:
        alternatives = forms.get(_key(argument), [])
        arguments += alternatives if len(alternatives) > 1 else [argument]
    return arguments


def _count_ahead_of(argument: ArgumentRecord, rest: list[ArgumentRecord], known: Arguments) -> int:
    """Return how many of the next arguments that only running found stand above one in its file."""
    path = argument.origin.path.resolve()
    count = 0
    for other in rest:
        if _key(other) in known:
            break
        if other.origin.path == path and other.origin.line < argument.origin.line:
            count += 1
    return count


def _key(argument: ArgumentRecord) -> Key:
    return argument.flags, argument.dest


def _by_key(arguments: list[ArgumentRecord]) -> Arguments:
    return {_key(argument): argument for argument in arguments}


def _subcommand(parser: ParserRecord, name: str) -> ParserRecord | None:
    return parser.subcommands.parsers.get(name) if parser.subcommands else None


def _same(first: Value, second: Value) -> bool:
    """Return whether two values are the same, where `1` is not `True` and `nan` is `nan`."""
    return repr(first) == repr(second)
