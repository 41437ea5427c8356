"""Draw command lines: first one argument at a time, then the combinations that matter."""

import itertools
import json
import math
import os
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from argsmith.verify.cases import Case, clashes, is_inside
from argsmith.verify.comparing import Observation
from argsmith.verify.hints import Code
from argsmith.verify.inputs import VARIABLE_WORDS, Input, Route, Use

_COMBINATIONS = 36  # lines for one cluster of inputs
_PATIENCE = 120  # random lines in a row that may reach nothing new
_MOST = 2500  # lines for all clusters, and again for the random stage
_MOST_FILES = 6


@dataclass(frozen=True)
class Line:
    """A command line that is still in parts."""

    uses: tuple[Use, ...] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    stand_ins_true: bool = False

    def plus(self, *uses: Use) -> "Line":
        """With these in place of other uses of their attributes."""
        dests = {use.dest for use in uses} - {""}
        return replace(self, uses=(*(u for u in self.uses if u.dest not in dests), *uses))

    def without(self, *dests: str) -> "Line":
        return replace(self, uses=tuple(use for use in self.uses if use.dest not in dests))

    def case(self, start: Case) -> Case:
        ordered = sorted((use for use in self.uses if not use.variable), key=lambda use: use.place)
        return replace(
            start,
            argv=(*start.argv, *(word for use in ordered for word in use.words)),
            env={**start.env, **{use.dest: use.words[0] for use in self.uses if use.variable}},
            files={**start.files, **self.files},
            stand_ins_true=self.stand_ins_true,
        )


Trial = Callable[[Case], tuple[Observation, Observation]]


class Explorer:
    """Puts lines for one subcommand to `trial`, and follows up those that reach new code."""

    def __init__(
        self, route: Route, start: Case, trial: Trial, code: Code, done: set[object]
    ) -> None:
        self.route, self.start, self.trial, self.code = route, start, trial, code
        self.done = done  # the arguments and clusters that have had their lines, here or before
        self.inputs = list(route.inputs)
        self.random = random.Random(0)
        self.features: set[tuple[object, ...]] = set()
        self.lines_run: set[tuple[str, int]] = set()
        self.corpus: list[Line] = []  # each reached something new
        self.accepted: list[Line] = []
        self.failures: dict[tuple[str, str | None], Line] = {}  # by outcome and place
        self.pending: list[Line] = []
        self.base = Line()  # what other lines add to
        self.stand_ins = False

    def run(self, line: Line) -> Observation:
        script, module = self.trial(line.case(self.start))
        both = (script, module)
        # What a statement did shows only on a line that is accepted, so that counts as new too.
        features = {(script.accepted, *arc) for seen in both for arc in seen.arcs}
        # Files are told apart by their endings, since the rest of a name is often ours.
        reads = {**script.file_reads, **module.file_reads}
        present = {os.path.normpath(name) for name in line.files}
        features |= {
            (use, _ending(name), os.path.normpath(name) in present, is_inside(name))
            for name, use in reads.items()
        }
        self.stand_ins |= bool(script.missing)
        for name in (name for seen in both for name in seen.env_reads):
            if not any(i.variable and i.dest == name for i in self.inputs):
                self.inputs.append(Input(name, variable=True, words=dict.fromkeys(VARIABLE_WORDS)))
                self.pending += map(line.plus, self.inputs[-1].uses())
        if not features <= self.features:
            self.features |= features
            self.lines_run |= {(file, n) for seen in both for file, _, n in seen.arcs if n}
            self.corpus.append(line)
            self.pending += self._with_files(line, reads)
            self.pending += [replace(line, stand_ins_true=True)] * self.stand_ins
        if script.accepted:
            self.accepted.append(line)
        elif script.help is None:
            self.failures.setdefault((script.outcome, script.raised_at), line)
        return script

    def run_all(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self.run(line)
            self._follow_up()

    def skim(self) -> None:
        """The few lines that show most differences: defaults, help, and every flag once."""
        named = Line(self.route.names)
        self.run_all([named, named.plus(Use("", ("--help",), (len(self.route.names), 0)))])
        self.base = self._find_base(named)
        if self.accepted:
            self.run_all(self._all_at_once(self.base))

    def search(self) -> None:
        base = self.base
        self.run_all(self._structure(base))
        if not self.accepted:
            return
        new = [item for item in self.inputs if self._is_new(item)]
        self._combine(base)
        self.run_all(self._on_other_bases(base))
        self.run_all(base.plus(use) for use in self._each_value(new))
        self.run_all(line for item in new for line in self._misuses(base, item))
        self._wander(self._combine(base))
        self._combine(base)
        self.run_all(self._two_faults(base))

    def call_afterwards(self, function: str) -> None:
        for line in (*self.accepted[:1], *self.accepted[-3:]):
            self.trial(replace(line.case(self.start), then=function))

    def _is_new(self, *items: Input, stage: str = "alone") -> bool:
        key = stage, *((i.dest, i.flags, self.route.names[: i.place[0]]) for i in items)
        new = key not in self.done
        self.done.add(key)
        return new

    def _follow_up(self) -> None:
        for _ in range(_MOST):
            if not self.pending:
                return
            self.run(self.pending.pop(0))

    def _find_base(self, named: Line) -> Line:
        """A line that the script accepts, to add to. Failing that, the one that got furthest."""
        needed = [item for item in self.inputs if item.required]
        line = named.plus(*(item.uses()[0] for item in needed))
        best = self._progress(line)
        candidates = [line.plus(*example) for example in self.route.examples]
        for _ in range(len(needed) + 4):
            if self.accepted:
                break
            hot = {name for cluster in self._hints() for name in cluster}
            likely = [i for i in self.inputs if i.required or i.rivals or i.dest in hot]
            candidates += [line.plus(use) for item in likely for use in item.uses()]
            before = best
            for candidate in candidates:
                if self.accepted:
                    break
                if (progress := self._progress(candidate)) > best:
                    best, line = progress, candidate
            candidates = []
            if best == before:
                break
        return self.accepted[0] if self.accepted else line

    def _progress(self, line: Line) -> tuple[bool, int, int]:
        """How far the script got: past argparse, else through the words, then through its code."""
        seen = self.run(line)
        self._follow_up()
        error, argv = seen.error or "", line.case(self.start).argv
        own = error.startswith(("argument ", "the following arg", "one of the arg", "unrecognized"))
        blamed = error.partition(":")[0].removeprefix("argument ").split("/")
        position = next((i for i, word in enumerate(argv) if word in blamed), len(argv))
        return not own, 0 if not own else position - len(argv), len(seen.arcs)

    def _structure(self, base: Line) -> Iterator[Line]:
        """Missing and surplus words, and arguments that share an attribute or exclude another."""
        end = (len(self.route.names), 1900)
        yield from (base.without(use.dest) for use in base.uses if use.dest)
        for words in (["stray"], ["--no-such-flag"], ["-Z"], ["--"], ["--", "-x"], ["-h"], ["-5"]):
            yield base.plus(Use("", tuple(words), end))
        yield from (base.plus(*example) for example in self.route.examples)
        related = [i for i in self.inputs if i.flags]
        by_dest: dict[str, list[Input]] = {}
        for item in related:
            by_dest.setdefault(item.dest, []).append(item)
        for item in related:
            for other in (
                o
                for dest in dict.fromkeys((item.dest, *item.rivals))
                for o in by_dest.get(dest, ())
            ):
                if other is not item:
                    yield base.plus(item.uses()[0], other.uses()[0])

    def _all_at_once(self, base: Line) -> Iterator[Line]:
        flags = [
            item for item in self.inputs if item.flags and item.dest not in ("help", "version")
        ]
        for start in range(0, len(flags), 8):
            yield base.plus(*(item.uses()[0] for item in flags[start : start + 8]))

    def _each_value(self, items: list[Input]) -> Iterator[Use]:
        """A converter that several arguments share gets all of its words only once."""
        tried: set[tuple[object, ...]] = set()
        for item in items:
            for index, use in enumerate(item.uses()):
                key = (item.converters, item.nargs, use.words[1:] or use.words[0].partition("=")[2])
                if len(item.converters) < 2 or index < 3 or key not in tried:
                    tried.add(key)
                    yield use

    def _misuses(self, base: Line, item: Input) -> Iterator[Line]:
        """Other flags and spellings, abbreviations, and too few or too many words."""
        words = item.fill(next(iter(item.words), "")) if item.nargs != 0 else []
        if item.variable:
            return
        yield base.plus(item.use(["true"] if item.nargs == 0 else []))
        if not item.flags:
            return
        yield from (base.plus(item.use(words, flag)) for flag in item.flags[1:])
        if item.kind not in ("int", "float", "str") or item.nargs is not None:
            yield base.plus(item.uses()[0], item.uses()[-1])
        flag = max(item.flags, key=len)
        others = [f for other in self.inputs if other is not item for f in other.flags]
        sizes = range(len(flag), 2, -1)
        shared = next((n for n in sizes if any(f.startswith(flag[:n]) for f in others)), 2)
        respelled = flag[:2] + flag[2:].translate(str.maketrans("-_", "_-"))
        variants = [flag[: shared + 1]]
        variants.append(self.random.choice([flag[: max(shared, 3)], respelled, f"--no-{flag[2:]}"]))
        yield from (base.plus(item.use(words, variant)) for variant in variants)
        if len(words) == 1 and self.random.random() < 0.2:
            yield base.plus(Use(item.dest, (f"{flag}={words[0]}",), item.place))
            yield base.plus(Use(item.dest, (flag, "-1e-3"), item.place))

    def _hints(self) -> list[tuple[str, ...]]:
        """Teach the inputs the constants that the code compares them with; return the clusters."""
        hints = self.code.hints(self.lines_run, {item.dest for item in self.inputs})
        clusters = [*self.route.rules, *hints.clusters]
        hot = {name for cluster in clusters for name in cluster}
        for item in self.inputs:
            if item.dest in hot and item.nargs != 0:
                item.add_for_conditions(hints.words[item.dest])
        return clusters

    def _combine(self, base: Line) -> list[Input]:
        """Try the values of inputs that meet in one condition together. Return all such inputs."""
        clusters = self._hints()
        hot = [item for item in self.inputs if any(item.dest in c for c in clusters)]
        fresh = [c for c in clusters if self._is_new(*(i for i in hot if i.dest in c), stage="mix")]
        touched = [item for item in hot if any(item.dest in cluster for cluster in fresh)]
        self.run_all(base.plus(use) for item in touched for use in item.uses())
        most = min(_COMBINATIONS, _MOST // (len(fresh) or 1) + 1)
        for cluster in fresh:
            options = [[None, *self._readable(base, i)] for i in hot if i.dest in cluster]
            if len(options) < 2:
                continue
            picks: Iterable[Sequence[Use | None]] = itertools.product(*options)
            if math.prod(map(len, options)) > most:
                picks = [[self.random.choice(uses) for uses in options] for _ in range(most)]
            required = {item.dest for item in hot if item.required}
            rest = base.without(*(set(cluster) - required))
            self.run_all(rest.plus(*filter(None, pick)) for pick in picks)
        return hot

    def _on_other_bases(self, base: Line) -> list[Line]:
        """Refused lines that reached new code, in case the base was what got them refused."""
        others = [line for line in self.accepted if not set(base.uses) <= set(line.uses)]
        others.sort(key=lambda line: len(line.uses))
        refused = [line for line in self.corpus if line not in self.accepted]
        return [
            replace(line, uses=other.uses).plus(*(use for use in line.uses if use not in base.uses))
            for line in refused
            for other in others[:3]
        ]

    def _two_faults(self, base: Line) -> list[Line]:
        """Lines that fail in two places, which show the order of the checks."""
        lines = [
            first.plus(*(use for use in second.uses if use not in base.uses))
            for first, second in itertools.combinations(self.failures.values(), 2)
        ]
        return self.random.sample(lines, min(len(lines), _PATIENCE))

    def _readable(self, base: Line, item: Input) -> list[Use]:
        """Its uses that argparse lets through, one for each value that they give."""
        found: dict[object, Use] = {}
        for use in item.uses():
            seen = self.trial(base.plus(use).case(self.start))[0]
            if not (seen.error or "").startswith(("argument ", "unrecognized")):
                values = [text for name, _, text in seen.namespace or () if name == item.dest]
                plain = item.kind in ("int", "float", "str") or not values
                found.setdefault(use if plain else values[0], use)
        return list(found.values())

    def _wander(self, hot: list[Input]) -> None:
        """Change lines that reached something new at random, for as long as that pays."""
        base = self.accepted[0]
        hot = hot if self._is_new(*hot, stage="wander") else []
        uses = [found for item in hot if (found := self._readable(base, item))]
        every = [item.uses()[:1] for item in self.inputs if item.dest not in ("help", "version")]
        waited = 0
        for _ in range(_MOST):
            if waited > (_PATIENCE if hot else _PATIENCE // 8) or not (uses or every):
                return
            line = self.random.choice(self.random.choice([self.corpus or [base], self.accepted]))
            if line.uses and self.random.random() < 0.3:
                line = line.without(self.random.choice(line.uses).dest or "?")
            for _ in range(self.random.randint(1, 5)):
                pool = uses if uses and (not every or self.random.random() < 0.85) else every
                line = line.plus(self.random.choice(self.random.choice(pool)))
            size = len(self.corpus)
            self.run_all([line])
            waited = 0 if len(self.corpus) > size else waited + 1

    def _with_files(self, line: Line, reads: Mapping[str, str]) -> Iterator[Line]:
        """The line again, with the files and folders that it looked for in vain."""
        present = {os.path.normpath(name) for name in line.files}
        options: list[dict[str, str]] = []
        for asked, use in reads.items():
            name = os.path.normpath(asked.removeprefix("/scratch/"))
            if not is_inside(name) or name in present or len(name) > 200 or "\0" in name:
                continue
            if use == "list":
                options += [{f"{name}/": ""}, {f"{name}/{n}/": "" for n in ("0", "9", "10", "a")}]
            elif use == "open":
                options += [{name: text} for text in self._contents()]
            else:
                options += [{name: ""}, {f"{name}/": ""}]
        for option in options if len(line.files) < _MOST_FILES else ():
            if not clashes({**line.files, **option}):
                yield replace(line, files={**line.files, **option})

    def _contents(self) -> Iterator[str]:
        """For a file that is read: nothing, and settings in a form that is both JSON and YAML."""
        yield from ("", "{}")
        for kind, value in (("int", 5), ("float", "0.5"), ("str", "text")):
            plain = [i for i in self.inputs if i.kind == kind and i.flags and i.nargs is None]
            yield json.dumps({item.dest: value for item in plain[-3:]})


def _ending(name: str) -> str:
    """`.pt`, but nothing for a folder that is named after a run, such as `lr_0.05_seed_1`."""
    suffix = os.path.splitext(name)[1]
    return suffix if suffix[1:].isalpha() else ""
