"""Combine reading and running. Running says which arguments exist; reading keeps expressions."""

from dataclasses import dataclass, field, replace
from itertools import count, takewhile

from argsmith.diagnostics import refusal
from argsmith.importers import values as v
from argsmith.importers.reading import Reading
from argsmith.importers.runner import process
from argsmith.importers.runner.messages import Answer, Request
from argsmith.importers.runner.origins import Origins
from argsmith.importers.snapshot import VALUES, Argument, Parser
from argsmith.importers.values import Site, Value
from argsmith.scripts import Entry, Script

_STAND_IN = "it came from a stand-in for a missing import"
_VARIES = "it depends on the clock, chance or the environment, and has no expression"
_EMPTY = {"boolean": False, "integer": 0, "number": 0.0, "string": ""}

Key = tuple[tuple[str, ...], str]


@dataclass
class Runner:
    """Runs each entry point once as it is and once for each thing that values may depend on."""

    script: Script
    answers: dict[Entry, tuple[Answer, dict[str, Answer]]] = field(default_factory=dict)

    @property
    def missing(self) -> list[str]:
        return sorted({name for answer, _ in self.answers.values() for name in answer.missing})

    def complete(self, reading: Reading) -> None:
        if reading.entry not in self.answers:
            self.answers[reading.entry] = self._run(reading)
        _Merger(reading, *self.answers[reading.entry]).merge()

    def _run(self, reading: Reading) -> tuple[Answer, dict[str, Answer]]:
        script = replace(
            self.script, path=self.script.path.resolve(), root=self.script.root.resolve()
        )
        needed = {n: p for n, p in reading.parameters.items() if "default" not in p}
        parameters = {name: _EMPTY.get(schema.get("type", "")) for name, schema in needed.items()}
        last = reading.machine.carrier.site
        request = Request(script, reading.entry, parameters, last and _resolved(last))
        answer = process.run(request)
        if answer.parser is None:
            hint = "install what it imports, set --root, or import without --run"
            raise refusal(f"running {self.script.path} failed: {answer.error}", help=hint)
        # Each gets a number of its own, so that a value can be traced to its variable.
        numbers = (
            str(number) for number in count(2) if str(number) not in answer.variables.values()
        )
        variables = dict(zip(answer.variables, numbers, strict=False))
        moved = process.run(replace(request, other_surroundings=variables))
        others = {
            _VARIES: moved if moved.parser else process.run(replace(request, other_surroundings={}))
        }
        if answer.stand_in_reads:
            others[_STAND_IN] = process.run(replace(request, other_stand_ins=True))
        return answer, others


class _Merger:
    def __init__(self, reading: Reading, answer: Answer, others: dict[str, Answer]) -> None:
        self.reading = reading
        self.notes = reading.machine.notes
        self.origins = Origins(reading)
        self.answer = answer
        self.others = others

    def merge(self) -> None:
        assert self.answer.parser is not None
        for site in [site for site in self.notes.left if self._was_covered(site)]:
            del self.notes.left[site]
        for reason, other in self.others.items():
            if other.parser is None:
                doubt = f"could not check each value for this: {reason} ({other.error})"
                self.notes.change(self.reading.site, f"a second run {doubt}")
        others = {reason: other.parser for reason, other in self.others.items() if other.parser}
        self.reading.parser = self._parser(self.reading.parser, self.answer.parser, others)

    def _was_covered(self, site: Site) -> bool:
        """Whether reading gave up on a statement whose declarations the run has seen."""
        full = _resolved(site)
        lines = {Site(full.path, line) for line in range(site.line, site.last + 1)}
        reasons = self.notes.left[site]
        return (
            all("only running shows" in r or "cannot be read" in r for r in reasons)
            and site not in self.notes.uncarried
            and bool(lines & self.answer.declaring)
            and not lines & self.answer.stand_in_reads.keys()
        )

    def _parser(self, read: Parser | None, ran: Parser, others: dict[str, Parser]) -> Parser:
        known = {_key(argument): argument for argument in read.arguments} if read else {}
        again = {why: {_key(a): a for a in other.arguments} for why, other in others.items()}
        sections = {old: replace(old) for old in ran.sections}
        titled = {(s.title, s.description): s for s in sections.values()}
        for section in read.sections if read else ():
            titled.setdefault((section.title, section.description), section).when = section.when
        arguments = [self._argument(known.get(_key(a)), a, again) for a in ran.arguments]
        for argument in arguments:
            argument.section = argument.section and sections[argument.section]
        # What a parameter or a first parser adds is not in this run.
        position = 0
        places = {_key(argument): argument for argument in arguments}
        for key, argument in known.items():
            if key in places:
                position = arguments.index(places[key]) + 1
            elif argument.when or argument.site in self.notes.changed:
                old = argument.section
                argument.section = old and titled[old.title, old.description]
                here = _resolved(argument.site)
                position += sum(
                    other.site.path == here.path and other.site < here
                    for other in takewhile(lambda a: _key(a) not in known, arguments[position:])
                )
                arguments.insert(position, argument)
                position += 1
        for why, seen in again.items():
            for key in sorted(seen.keys() - places.keys() - known.keys()):
                self.notes.leave(seen[key].site, f"whether `{key[1]}` exists is not known: {why}")

        def settled(name: str) -> dict[str, Value]:
            return {
                key: self._choose(
                    getattr(read, name, {}).get(key),
                    value,
                    {why: getattr(other, name).get(key) for why, other in others.items()},
                )
                for key, value in getattr(ran, name).items()
            }

        merged = replace(
            ran, arguments=arguments, options=settled("options"), defaults=settled("defaults")
        )
        merged.sections = [
            *sections.values(),
            *(s for s in titled.values() if s not in sections.values()),
        ]
        merged.site = read.site if read else ran.site
        if ran.subcommands:
            inner = {
                name: self._parser(
                    _subcommand(read, name),
                    parser,
                    {
                        why: sub
                        for why, other in others.items()
                        if (sub := _subcommand(other, name))
                    },
                )
                for name, parser in ran.subcommands.parsers.items()
            }
            merged.subcommands = replace(ran.subcommands, parsers=inner)
        return merged

    def _argument(
        self, read: Argument | None, ran: Argument, again: dict[str, dict[Key, Argument]]
    ) -> Argument:
        others = {why: seen[_key(ran)] for why, seen in again.items() if _key(ran) in seen}
        for why in again.keys() - others.keys() if not (read and read.when) else ():
            self.notes.change(ran.site, f"`{ran.dest}` does not always exist: {why}")
        call_key = (ran.site, ran.flags[:1], ran.dest)
        call = self.answer.calls.get(call_key)
        repeats = [
            other.calls[call_key] for other in self.others.values() if call_key in other.calls
        ]
        steady = {
            name
            for name, value in (call.names.items() if call else ())
            if not _has_unknown(value)
            if all(_same(value, repeat.names.get(name)) for repeat in repeats)
        }
        values = {}
        for key in VALUES:
            source = read.values[key] if read else v.Unknown("")
            seen = ran.values[key]
            if _has_unknown(source) and call and seen is not None:
                source = self.origins.keyword(ran.site, call, steady, key)
            if key == "choices" and seen in ([], (), {}) and self.answer.missing:
                seen = v.Unknown(_STAND_IN)
            values[key] = self._choose(source, seen, {w: a.values[key] for w, a in others.items()})
        action = (
            read.action
            if read and not _has_unknown(read.action)
            else self.origins.value(ran.action)
        )
        site, when = (read.site, read.when) if read else (ran.site, ())
        return replace(ran, values=values, action=action, site=site, when=when)

    def _choose(self, source: Value, seen: Value, others: dict[str, Value]) -> Value:
        if not _has_unknown(source) and not v.is_plain(source):
            return source
        varies = [why for why, other in others.items() if not _same(seen, other)]
        if varies == [_VARIES]:
            # It was made far from the call: find the read that gave both values.
            again = self.others[_VARIES].readings
            fitting = [
                text
                for text, value in self.answer.readings.items()
                if _same([value, again.get(text)], [seen, others[_VARIES]])
            ]
            if len(fitting) == 1:
                return self.origins.reading_of_environment(fitting[0])
        return v.Unknown(varies[0]) if varies else self.origins.value(seen)


def _key(argument: Argument) -> Key:
    return argument.flags, argument.dest


def _subcommand(parser: Parser | None, name: str) -> Parser | None:
    return parser.subcommands.parsers.get(name) if parser and parser.subcommands else None


def _resolved(site: Site) -> Site:
    return replace(site, path=site.path.resolve())


def _same(first: Value, second: Value) -> bool:
    return repr(first) == repr(second)


def _has_unknown(value: Value) -> bool:
    return any(isinstance(leaf, v.Unknown) for leaf in v.leaves(value))
