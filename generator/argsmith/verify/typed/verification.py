"""Search for a command line on which the library and the schema's module disagree."""

import ast
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from argsmith.diagnostics import refusal
from argsmith.execution.environment import Environment
from argsmith.execution.observer.protocol import Case, Request
from argsmith.model.commands import Module
from argsmith.model.values import Json
from argsmith.scripts import TypedScript
from argsmith.verify.coverage import Gap
from argsmith.verify.goals import Place
from argsmith.verify.helpers import Helpers
from argsmith.verify.probing import probed
from argsmith.verify.report import Report
from argsmith.verify.side_by_side import Bench, Difference, SideBySide, Tally
from argsmith.verify.typed import branches, claims
from argsmith.verify.typed.flags import CONFIG_FLAG, Flag, Route, Words, routes
from argsmith.verify.typed.lines import Line, Runner
from argsmith.verify.typed.subjects import script_tree, with_flat_result
from argsmith.verify.untested import NEVER_GIVEN, Untested
from argsmith.verify.verification import Verifier, generated_subject

_PACK = 40  # flags on one line
_OTHER_PYTHON = "name an interpreter that has it with --python"


def verify_typed(
    module: Module,
    typed: TypedScript,
    python: str = sys.executable,
    *,
    cases: Sequence[Case] = (),
    on_line: Callable[[Tally], None] = lambda tally: None,
) -> Report:
    """Compare a schema's values with those of the real library on `python`. This runs the script.

    Raises `BadInput` if the library or a base class is not installed, or no line is accepted.
    """
    with Environment(python) as environment:
        version = environment.look_up(typed.library).version
    if version is None:
        message = f"{typed.path} needs the package `{typed.library}`, which {python} does not have"
        raise refusal(message, help=_OTHER_PYTHON)
    with Verifier(module, python) as verifier:
        bench = Bench(verifier.pool, Helpers(verifier.numbers), "values", on_line)
        sides = _sides(verifier, typed, bench)
        notes = [f"the words were read by {typed.library} {version}"]
        report = Report(typed.path.name, [sides.entry], bench.tally, "values", notes=notes)
        described = _described(sides, python)
        ways = routes(typed.library, described["parser"])
        runner = Runner(sides)
        try:
            _search(runner, module, ways, cases)
        except Difference as difference:
            return replace(report, difference=difference)
        return replace(report, untested=_untested(runner, typed, ways, described["not_run"]))


def _sides(verifier: Verifier, typed: TypedScript, bench: Bench) -> SideBySide:
    generated = generated_subject(verifier, typed.script)
    path = str(typed.path.resolve())
    file = probed(path, script_tree(typed), verifier.numbers)
    bench.coverage.add(file)
    bench.coverage.add(verifier.generated)
    original = replace(
        generated,
        source=file.rewritten.source,
        lines=file.rewritten.lines,
        late_imports=(),
        path=path,
        name=typed.script.module,
        lenient=True,
    )
    label = f"{typed.path.name}:{typed.name}" if typed.name else typed.path.name
    return SideBySide(label, original, with_flat_result(generated, verifier.module, typed), bench)


def _described(sides: SideBySide, python: str) -> Json:
    """Return what the library takes, or refuse a script whose classes are not all there."""
    request = Request(Case(kwargs={"describe": True}))
    seen = sides.bench.pool.submit(sides.script, request).result()
    if not seen.accepted:
        causes = [f"{python} lacks {', '.join(seen.missing)}"] if seen.missing else []
        causes += [f"{file}:{line} failed with {error}" for file, line, error in seen.skipped[-1:]]
        message = f"before it reads its words, {sides.entry} {seen.summary}"
        raise refusal(message, help="; ".join(causes) or None)
    described = json.loads(ast.literal_eval(seen.texts["parser"]))
    for name in described["stood_in"]:
        message = f"{sides.entry} needs the base class `{name}`, which {python} does not have"
        raise refusal(message, help=_OTHER_PYTHON)
    return described


def _search(runner: Runner, module: Module, ways: list[Route], cases: Sequence[Case]) -> None:
    working = [case for case in cases if runner.check(case).script.accepted]
    least = [
        Line(way, {flag: flag.uses()[0] for flag in way.flags if flag.required}) for way in ways
    ]
    bases = list(filter(None, (branches.repaired(runner, line) for line in least)))
    if not bases and working:
        bases = [Line(replace(ways[0], commands=()), start=working[0])]
    if not bases:
        raise refusal(
            f"{runner.sides.entry} accepted none of the command lines that were tried; "
            f"it {runner.run(least[0]).summary}",
            help="give one that works with --cases FILE",
        )
    for base in bases:
        _sweep(runner, base)
    claims.check_commands(runner, module.command, ways)
    for base in bases:
        claims.check_claims(runner, module.command, base, ways)
    _try_config_file(runner, bases[0])
    branches.cover(runner, bases)


def _sweep(runner: Runner, base: Line) -> None:
    """Give each flag each of its uses, many flags to a line."""
    uses = {flag: flag.uses() for flag in base.route.own}
    for index in range(max(map(len, uses.values()), default=0)):
        chosen = [(flag, own[index]) for flag, own in uses.items() if index < len(own)]
        for start in range(0, len(chosen), _PACK):
            _run_pack(runner, base, dict(chosen[start : start + _PACK]))
    for flag, own in uses.items():
        if base.route.label(flag) not in runner.given:
            branches.repaired(runner, base.plus({flag: own[0]}))


def _run_pack(runner: Runner, base: Line, uses: Mapping[Flag, Words]) -> None:
    """Run some uses on one line. A refused line shows no values, so it is halved."""
    if not runner.run(base.plus(uses)).accepted and len(uses) > 1:
        pairs = list(uses.items())
        _run_pack(runner, base, dict(pairs[: len(pairs) // 2]))
        _run_pack(runner, base, dict(pairs[len(pairs) // 2 :]))


def _try_config_file(runner: Runner, base: Line) -> None:
    """Give draccus or pyrallis a file with one number in it."""
    for flag in base.route.flags:
        if flag.package in ("draccus", "pyrallis") and flag.kind == "int" and "." not in flag.dest:
            start = replace(base.start, files={**base.start.files, "run.yaml": f"{flag.dest}: 3\n"})
            runner.check(replace(base, start=start).case(CONFIG_FLAG, "run.yaml"))
            return


def _untested(runner: Runner, typed: TypedScript, ways: list[Route], not_run: Json) -> Untested:
    coverage, line = runner.sides.bench.coverage, typed.call.node.lineno
    place = Place(str(typed.path.resolve()), line, line)
    labels = {way.label(flag) for way in ways for flag in way.own}
    never_given = [Gap(place, NEVER_GIVEN, label) for label in sorted(labels - runner.given)]
    code = coverage.gaps()
    for path, first_line, name in not_run:
        lack = "not run, as it belongs to an installed package"
        code.append(Gap(Place(path, first_line, first_line), lack, f"{name}.__post_init__"))
    for name in runner.sides.bench.tally.unsteady:
        code.append(Gap(place, "differs from run to run, so its value is not compared", name))
    goals = [goal for goal in coverage.goals() if not (goal.is_implied or goal.place.in_schema)]
    return Untested(len(labels), len(goals), never_given, code)
