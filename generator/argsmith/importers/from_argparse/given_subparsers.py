"""An entry point that adds subcommands to the subparsers which its caller made.

If it adds one, the schema describes that subcommand's parser. If it adds several, the schema
describes a parser that has just those. `scripts/programs.py` chooses in the same way.
"""

import argparse
from typing import Any

from argsmith.importers.description.notes import Origin, Reason
from argsmith.importers.from_argparse.evaluator import declaring
from argsmith.importers.from_argparse.evaluator.evaluation import Evaluation
from argsmith.importers.from_argparse.marks import PROGRAM, UNNAMED
from argsmith.importers.from_argparse.parser_records import ParserRecord, record_parser


def new_subparsers(state: Evaluation, origin: Origin) -> Any:
    """Return subparsers to call the entry point with."""
    parser = declaring.new_parser(state, [PROGRAM], {}, origin)
    state.given_subparsers = declaring.add_subparsers(state, parser, [], {}, origin)
    return state.given_subparsers


def record_subcommands(state: Evaluation, origin: Origin) -> ParserRecord | None:
    """Return the parser that the schema describes, or None if no subcommand was added."""
    owner = next(each for each in state.parsers if _has_given_subparsers(state, each))
    whole = record_parser(owner, origin)
    added = whole.subcommands.parsers if whole.subcommands else {}
    if not added:
        return None
    if len(added) == 1:
        (only,) = added.values()
        remark = "the caller now makes this call, and passes its result to the module as `parser`"
        state.notes.change(only.origin, remark)
        return only
    if UNNAMED in added:
        state.notes.leave(added.pop(UNNAMED).origin, Reason("a schema holds a fixed name for it"))
    remark = "the module takes the parser itself, and makes its subparsers, which can be done once"
    state.notes.change(origin, remark)
    return whole


def _has_given_subparsers(state: Evaluation, parser: argparse.ArgumentParser) -> bool:
    return state.given_subparsers in parser._actions
