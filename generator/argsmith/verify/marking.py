"""The schema's module with probes in its steps, whose goals have their places in the schema."""

import ast
from collections.abc import Iterable
from dataclasses import replace

from argsmith.model import steps as s
from argsmith.model.commands import Command, Module
from argsmith.model.steps import Expr, Step
from argsmith.render import python as renderer
from argsmith.verify.goals import Place, ProbedFile, ProbeNumbers
from argsmith.verify.probing import MARK, probed

GENERATED = "<generated module>"  # its path


def probed_module(module: Module, numbers: ProbeNumbers) -> ProbedFile:
    """Return the source of the module, with the same probes that a script gets."""
    marker = _Marker()
    functions = [replace(each, steps=marker.steps(each.steps)) for each in module.functions]
    marked = replace(
        module,
        command=marker.command(module.command),
        parsers=tuple(map(marker.command, module.parsers)),
        functions=tuple(functions),
    )
    return probed(GENERATED, ast.parse(renderer.draft(marked)), numbers, marks=marker.places)


class _Marker:
    """Puts a numbered call of `MARK` before each step."""

    def __init__(self) -> None:
        self.places: dict[int, Place] = {}

    def command(self, command: Command) -> Command:
        subcommands = tuple(map(self.command, command.subcommands))
        return replace(command, steps=self.steps(command.steps), subcommands=subcommands)

    def steps(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        marked: list[Step] = []
        for step in steps:
            marked += [self._mark(step), self._with_marked_blocks(step)]
        return tuple(marked)

    def _with_marked_blocks(self, step: Step) -> Step:
        match step:
            case s.If(then=then, otherwise=otherwise):
                return replace(step, then=self.steps(then), otherwise=self.steps(otherwise))
            case s.For(body=body):
                return replace(step, body=self.steps(body))
            case s.Try(body=body, handler=handler):
                return replace(step, body=self.steps(body), handler=self.steps(handler))
        return step

    def _mark(self, step: Step) -> Step:
        number, location = len(self.places), step.location
        line, _ = location.position
        self.places[number] = Place(str(location.source.path), line, line, in_schema=True)
        code = f"{MARK}({number})"
        call = Expr(code, code, ast.parse(code, mode="eval").body, (), (), location)
        return s.Call(call=call, location=location)
