"""Run each entry point once as it is, and once for each thing that its values may depend on."""

import itertools
import pickle
from dataclasses import replace

from argsmith.diagnostics import refusal
from argsmith.execution.child import Child
from argsmith.importers.description.notes import Origin
from argsmith.importers.from_argparse.entry_reading import Reading
from argsmith.importers.from_argparse.running.merging import merge
from argsmith.importers.from_argparse.running.messages import RunAnswer, RunRequest, Runs, Variation
from argsmith.scripts import Entry, Script

TIME_LIMIT = 60.0  # seconds
_EMPTY = {"boolean": False, "integer": 0, "number": 0.0, "string": ""}


class Runner:
    """Executes a script for `--run`, and remembers what each entry point showed."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self._runs: dict[tuple[Entry, Origin | None], Runs] = {}

    @property
    def missing(self) -> list[str]:
        """The modules that had stand-ins in any run so far."""
        names: set[str] = set()
        for runs in self._runs.values():
            names.update(runs.plain.missing)
        return sorted(names)

    def complete(self, reading: Reading) -> None:
        """Add to a reading what running its entry point shows."""
        request = self._request(reading)
        key = (reading.entry, request.last_parse)  # readings may differ on where parsing ends
        if key not in self._runs:
            self._runs[key] = self._run_all(request)
        merge(reading, self._runs[key])

    def _request(self, reading: Reading) -> RunRequest:
        """Return the plain request. Its paths are absolute, as the script runs elsewhere."""
        path, root = self.script.path.resolve(), self.script.root.resolve()
        required = [each for each in reading.parameters if each.default is None]
        parameters = {each.name: _EMPTY.get(each.json_type or "") for each in required}
        last_parse = None
        if parse := reading.state.last_parse:
            last_parse = replace(parse.origin, path=parse.origin.path.resolve())
        script = replace(self.script, path=path, root=root)
        return RunRequest(
            script, reading.entry, parameters, last_parse, reading.state.is_looking_ahead
        )

    def _run_all(self, request: RunRequest) -> Runs:
        plain = _run(request)
        if plain.parser is None:
            hint = "install what it imports, set --root, or import without --run"
            message = f"running {self.script.path} failed: {plain.error}"
            if plain.missing:
                message += f"; not installed: {', '.join(plain.missing)}"
            raise refusal(message, help=hint)
        elsewhere = replace(request, variation=Variation.SURROUNDINGS)
        answer = _run(replace(elsewhere, variables=_other_variables(plain.variables)))
        if answer.parser is None:  # it may not take numbers for its variables
            answer = _run(elsewhere)
        varied = {Variation.SURROUNDINGS: answer}
        if plain.stand_in_reads:
            varied[Variation.STAND_INS] = _run(replace(request, variation=Variation.STAND_INS))
        return Runs(plain, varied)


def _other_variables(variables: dict[str, str | None]) -> dict[str, str]:
    """Return a number of its own for each variable, so that a value can be traced to it."""
    numbers = map(str, itertools.count(2))
    unused = (number for number in numbers if number not in variables.values())
    return dict(zip(variables, unused, strict=False))


def _run(request: RunRequest) -> RunAnswer:
    with Child() as child:
        request_file, answer_file = child.folder / "request", child.folder / "answer"
        request_file.write_bytes(pickle.dumps(request))
        child.start(["-P", "-m", f"{__package__}.script_process", request_file, answer_file])
        try:
            status = child.wait(TIME_LIMIT)
        except TimeoutError:
            return RunAnswer(error=f"it did not parse within the limit of {TIME_LIMIT:g} s")
        if not answer_file.exists():
            return RunAnswer(error=f"it ended with status {status} before parsing")
        answer: RunAnswer = pickle.loads(answer_file.read_bytes())
        return answer
