"""Describe a script whose options a library reads."""

import sys
from dataclasses import replace

from argsmith.diagnostics import refusal
from argsmith.execution.environment import Environment
from argsmith.importers.description.commands import Description, EntryPoint
from argsmith.importers.description.declarations import EnumDeclaration
from argsmith.importers.description.notes import Reason
from argsmith.importers.from_argparse.evaluator.evaluation import Hindsight
from argsmith.importers.from_argparse.evaluator.failures import ValueShared
from argsmith.importers.from_dataclasses.draccus_layout import DraccusLayout
from argsmith.importers.from_dataclasses.hf_layout import HfLayout
from argsmith.importers.from_dataclasses.layout import Layout
from argsmith.importers.from_dataclasses.source import Source
from argsmith.importers.from_dataclasses.tyro_layout import TyroLayout
from argsmith.scripts import TypedScript
from argsmith.scripts.library_calls import Package

_LAYOUTS: dict[Package, type[Layout]] = {
    "transformers": HfLayout,
    "tyro": TyroLayout,
    "draccus": DraccusLayout,
    "pyrallis": DraccusLayout,
}


def describe(typed: TypedScript, python: str = sys.executable) -> Description:
    """Return the description of a script that `scripts.find_typed` has found, or raise `BadInput`.

    None of the script is run. An installed package that has one of its classes is imported in a
    child process on `python`. If the schema lacks flags, `notes.missing` is not empty.
    """
    hindsight = Hindsight()
    with Environment(python) as environment:
        while True:
            try:
                return _describe(Source(typed, environment, hindsight))
            except ValueShared as value:
                hindsight = replace(hindsight, shared=hindsight.shared | {value.origin})
            except RecursionError:
                raise refusal(f"{typed.path} and its imports are nested too deeply") from None


def _describe(source: Source) -> Description:
    typed = source.typed
    stage = _LAYOUTS[typed.library](source).stage()
    for call in () if typed.name else typed.passed_over:
        reason = Reason("only the first call is read; name another's class as SCRIPT:Class")
        source.notes.leave(source.frame.origin(call.node), reason)
    entry_point = EntryPoint(origin=source.origin, name=typed.path.stem, main=stage)
    declarations = source.translation.library.declarations
    for declaration in declarations.values():
        if isinstance(declaration, EnumDeclaration):  # the script keeps its own
            source.notes.changed.pop(declaration.origin, None)
    return Description(str(typed.path), (entry_point,), declarations, notes=source.notes)
