"""Find the first edit of a script that `verify` cannot tell from the script."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from argsmith.adopt.editing.attempts import attempts, entries_to_prove
from argsmith.adopt.editing.narrowing import is_program
from argsmith.adopt.editing.script_edit import ScriptEdit, edit_script
from argsmith.adopt.editing.surroundings import Surroundings
from argsmith.adopt.outcomes import Adopted, Outcome, Verdict, count_arguments, judged
from argsmith.adopt.places import can_share
from argsmith.adopt.workshop import Workshop
from argsmith.diagnostics import BadInput
from argsmith.importers.description.commands import Description
from argsmith.importers.description.notes import Cause
from argsmith.importers.from_argparse.running.runner import Runner
from argsmith.importers.from_argparse.whole_script import describe
from argsmith.model.commands import Module
from argsmith.project.settings import VendorTarget
from argsmith.project.vendor import target_files
from argsmith.render import python as renderer
from argsmith.schema.loader import load
from argsmith.scripts import Script, resolve
from argsmith.verify import EditedScript, Report, Verifier
from argsmith.verify.side_by_side import Tally


class Switch:
    """The work on one argparse script."""

    def __init__(self, path: Path, workshop: Workshop) -> None:
        self.path = path
        self.module_path = workshop.places.module(path)
        self._schema_path = workshop.places.schema(path)
        self._workshop = workshop
        self._failures: list[Outcome] = []
        self._edits = self._possible_edits()

    @cached_property
    def _first_edit(self) -> ScriptEdit | None:
        return next(self._edits, None)

    def needs_helpers(self) -> bool:
        """Return whether the module of its fullest edit uses the run time."""
        return self._first_edit is not None and renderer.has_helpers(self._load(self._first_edit))

    def prove(self, on_line: Callable[[Tally], None]) -> Outcome:
        """Return the first edit that is proved, or else the most telling reason why none is."""
        edit = self._first_edit
        while edit is not None:
            outcome = self._try(edit, on_line)
            if outcome.adopted or outcome.verdict is Verdict.NO_EVIDENCE:
                return outcome
            self._failures.append(outcome)
            edit = next(self._edits, None)
        differing = [each for each in self._failures if each.verdict is Verdict.DIFFERS]
        return (differing or self._failures)[0]

    @cached_property
    def _script(self) -> Script:
        script = resolve(str(self.path), self._workshop.sources.import_root(self.path))
        return replace(script, gets_module_beside_it=True)

    def _possible_edits(self) -> Iterator[ScriptEdit]:
        """Yield each different edit, and note why an attempt gives none."""
        workshop = self._workshop
        around = Surroundings(
            workshop.top,
            self.module_path.stem,
            workshop.sources.names_used_from(self.path),
            workshop.sources.ways_of_importing(self.path),
        )
        try:
            choices = list(attempts(self._script))
        except BadInput as bad:
            self._fail(Verdict.NOT_IMPORTED, bad)
            return
        descriptions: dict[object, Description] = {}
        seen = set()
        for attempt in choices:
            script = attempt.script
            verdict = Verdict.NOT_IMPORTED
            try:
                if script.entries not in descriptions:
                    descriptions[script.entries] = _describe(script)
                verdict = Verdict.NOT_EDITED
                description = descriptions[script.entries]
                edit = edit_script(script, description, around, moves_steps=attempt.moves_steps)
            except BadInput as bad:
                self._fail(verdict, bad)
                continue
            if (edit.content, edit.schema.text) not in seen:
                seen.add((edit.content, edit.schema.text))
                yield edit

    def _fail(self, verdict: Verdict, bad: BadInput) -> None:
        self._failures.append(Outcome(self.path, verdict, reason=bad.diagnostics[0].message))

    def _load(self, edit: ScriptEdit) -> Module:
        return load(self._workshop.stage.write(self._schema_path, edit.schema.text))

    def _try(self, edit: ScriptEdit, on_line: Callable[[Tally], None]) -> Outcome:
        workshop = self._workshop
        module = self._load(edit)
        runtime = workshop.runtime if renderer.has_helpers(module) else None
        if runtime and not (workshop.stage.holds(runtime) and can_share(self.module_path, runtime)):
            runtime = None
        target = VendorTarget(self._schema_path, self.module_path, self.path, runtime)
        for path, text in target_files(module, target).items():
            workshop.stage.write(path, text)
        try:
            edited = self._as_edited(edit)
            report = self._compare(module, edited, on_line)
        except BadInput as bad:
            reason = workshop.stage.without_own_paths(bad.diagnostics[0].message)
            return Outcome(self.path, Verdict.NO_EVIDENCE, reason=reason)
        arguments, runs = count_arguments(module), is_program(self._script)
        adopted = Adopted(target, edit.schema.document, arguments, edit.content, is_program=runs)
        if_same = Outcome(self.path, Verdict.SAME, adopted, left=edit.left, remarks=edit.remarks)
        outcome = judged(report, if_same, workshop.stage.without_own_paths)
        if outcome.adopted and workshop.sources.importers_of(self.path):
            workshop.imported_scripts[self.path] = edited
        return outcome

    def _as_edited(self, edit: ScriptEdit) -> EditedScript:
        """Return the new script, beside the new versions of the scripts that it may import."""
        stage, others = self._workshop.stage, self._workshop.imported_scripts
        entries = entries_to_prove(self._script, edit.script)
        package = self._script.module.rpartition(".")[0]
        names = [self.module_path.stem, f"{package}.{self.module_path.stem}"]
        return EditedScript(
            edit.tree,
            {new.lineno: old.lineno for old, new in edit.moved_nodes.items()},
            {entry: edit.entry_now(entry) for entry in entries},
            {stage.path_of(path): other for path, other in others.items()},
            vendored=tuple(names),
        )

    def _compare(
        self, module: Module, edited: EditedScript, on_line: Callable[[Tally], None]
    ) -> Report:
        workshop, script = self._workshop, self._script
        staged = replace(
            script,
            path=workshop.stage.path_of(script.path),
            root=workshop.stage.path_of(script.root),
            entries=tuple(edited.entries),
        )
        with Verifier(module, workshop.python) as verifier:
            return verifier.verify(staged, edited=edited, on_line=on_line)


def _describe(script: Script) -> Description:
    """Read a script, and run it too if only that shows some of its parser."""
    description = describe(script)
    notes = description.notes
    reasons = [
        each for origin in notes.left.keys() - notes.uncarried for each in notes.left[origin]
    ]
    if all(reason.cause is not Cause.NEEDS_RUNNING for reason in reasons):
        return description
    try:
        return describe(script, Runner(script))
    except BadInput:
        return description
