"""Run drafts on both sides, remember what they reached, and follow up what is new."""

import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from argsmith.analysis.samples import WORDS_FOR_VARIABLES
from argsmith.execution.observer.protocol import SCRATCH
from argsmith.verify.cases import Case, clashes, is_inside
from argsmith.verify.comparing import Observation
from argsmith.verify.inputs import Draft, Input
from argsmith.verify.side_by_side import Observations, SideBySide

_MOST_FOLLOW_UPS = 2500  # at a time
_MOST_FILES = 6
_LONGEST_FILE_NAME = 200


class Explorer:
    """What the drafts for one subcommand have shown. Each is added to the case `start`."""

    def __init__(self, sides: SideBySide, start: Case, inputs: Iterable[Input]) -> None:
        self.sides, self.start = sides, start
        self.inputs = list(inputs)  # variables are added as they are seen to be read
        self.novel: list[Draft] = []  # each reached something new
        self.accepted: list[Draft] = []
        self.failures: dict[tuple[str, str | None], Draft] = {}  # by outcome and place
        self.lines_run: set[tuple[str, int]] = set()  # of the user's files
        self.marks: set[int] = set()  # that the schema's steps reported
        self._features: set[tuple[object, ...]] = set()
        self._follow_ups: deque[Draft] = deque()
        self._has_stand_ins = False

    def run(self, draft: Draft) -> Observation:
        """Run a draft and all that it leads to, and return what the script did on the draft."""
        script = self._run_one(draft)
        for _ in range(_MOST_FOLLOW_UPS):
            if not self._follow_ups:
                break
            self._run_one(self._follow_ups.popleft())
        return script

    def run_all(self, drafts: Iterable[Draft]) -> None:
        """Run each of the drafts."""
        for draft in drafts:
            self.run(draft)

    def peek(self, draft: Draft) -> Observation:
        """Return what the script does on a draft, and follow nothing up."""
        return self.sides.check(draft.case(self.start)).script

    def _run_one(self, draft: Draft) -> Observation:
        seen = self.sides.check(draft.case(self.start))
        script = seen.script
        self._has_stand_ins |= bool(script.missing)
        for name in (*script.env_reads, *seen.module.env_reads):
            self._add_variable(name, draft)
        features = _features(draft, seen)
        if not features <= self._features:
            self._features |= features
            self._remember_novel(draft, seen)
        if script.accepted:
            self.accepted.append(draft)
        elif script.help is None:
            self.failures.setdefault((script.outcome, script.raised_at), draft)
        return script

    def _add_variable(self, name: str, draft: Draft) -> None:
        if not any(each.variable and each.dest == name for each in self.inputs):
            variable = Input(name, variable=True, words=list(WORDS_FOR_VARIABLES))
            self.inputs.append(variable)
            self._follow_ups += map(draft.plus, variable.uses())

    def _remember_novel(self, draft: Draft, seen: Observations) -> None:
        self.novel.append(draft)
        self.marks.update(seen.module.marks)
        for file, _, line in (*seen.script.arcs, *seen.module.arcs):
            if line and file != self.sides.module.path:
                self.lines_run.add((file, line))
        self._follow_ups += self._with_files(draft, seen.file_reads)
        if self._has_stand_ins:
            self._follow_ups.append(replace(draft, stand_ins_true=True))

    def _with_files(self, draft: Draft, reads: Mapping[str, str]) -> Iterator[Draft]:
        """Yield the draft again, with the files and folders that it looked for in vain."""
        if len(draft.files) >= _MOST_FILES:
            return
        present = {os.path.normpath(name) for name in draft.files}
        for asked, use in reads.items():
            name = os.path.normpath(asked.removeprefix(f"{SCRATCH}/"))
            if name in present or not _can_be_made(name):
                continue
            for added in self._files_for(name, use):
                files = {**draft.files, **added}
                if not clashes(files):
                    yield replace(draft, files=files)

    def _files_for(self, name: str, use: str) -> list[dict[str, str]]:
        """Return some ways to satisfy one read."""
        if use == "list":
            return [{f"{name}/": ""}, {f"{name}/{inner}/": "" for inner in ("0", "9", "10", "a")}]
        if use == "open":
            return [{name: text} for text in ("", "{}", *self._settings_files())]
        return [{name: ""}, {f"{name}/": ""}]

    def _settings_files(self) -> Iterator[str]:
        """Yield a few settings of each type, in a form that is both JSON and YAML."""
        single = [each for each in self.inputs if each.flags and each.nargs is None]
        for type_name, value in (("int", 5), ("float", "0.5"), ("str", "text")):
            dests = [each.dest for each in single if each.type_name == type_name]
            yield json.dumps(dict.fromkeys(dests[-3:], value))


def _features(draft: Draft, seen: Observations) -> set[tuple[object, ...]]:
    """Return what the run reached, in a form that tells whether any of it is new."""
    # What a statement did shows only on a line that is accepted, so that counts as new too.
    arcs = (*seen.script.arcs, *seen.module.arcs)
    features: set[tuple[object, ...]] = {(seen.script.accepted, *arc) for arc in arcs}
    present = {os.path.normpath(name) for name in draft.files}
    for name, use in seen.file_reads.items():
        # Files are told apart by their endings, since the rest of a name is often ours.
        features.add((use, _ending(name), os.path.normpath(name) in present, is_inside(name)))
    return features


def _ending(name: str) -> str:
    """Return `.pt`, but nothing for a folder that is named after a run, such as `lr_0.05`."""
    suffix = os.path.splitext(name)[1]
    return suffix if suffix.removeprefix(".").isalpha() else ""


def _can_be_made(name: str) -> bool:
    return is_inside(name) and len(name) <= _LONGEST_FILE_NAME and "\0" not in name
