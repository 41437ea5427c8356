"""What becomes of a parser, and of the steps so far, when another parser parses after it."""

import argparse

from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.notes import Reason
from argsmith.importers.description.steps import Statement, Step
from argsmith.importers.from_argparse.evaluator.evaluation import Parse
from argsmith.importers.from_argparse.evaluator.symbols import Value
from argsmith.importers.from_argparse.marks import PROGRAM
from argsmith.importers.from_argparse.steps.naming import code_of_value
from argsmith.importers.from_argparse.steps.translation import FirstParser, Translation


def supersede(translation: Translation, earlier: argparse.ArgumentParser, parse: Parse) -> None:
    """Keep the earlier parser as a stage of its own, or merge it into the later one."""
    state = translation.evaluation
    if parse.takes_leftovers and translation.is_main and not state.has_earlier_stage:
        before = translation.first.statements if translation.first else []
        translation.first = FirstParser(earlier, [*before, *translation.statements])
        translation.statements = []
        state.has_earlier_stage = True
    elif parse.ignores_unknown or parse.takes_leftovers or _flags(earlier) <= _flags(parse.parser):
        _merge(translation, earlier, parse)
    elif state.last_parse:
        reason = Reason("the schema has only the parser that parses after this one")
        state.leave(state.last_parse.origin, reason)


def run_steps_first(translation: Translation, parse: Parse) -> None:
    """Make the steps so far run before the parse, as those of a first parser that has no flags."""
    if not translation.statements:
        return
    if not translation.is_main:
        remark = "the steps above this parse now run after it"
        translation.notes.change(parse.origin, remark)
        return
    empty = argparse.ArgumentParser(PROGRAM, add_help=False)
    translation.first = FirstParser(empty, translation.statements)
    translation.statements = []


def _merge(translation: Translation, earlier: argparse.ArgumentParser, parse: Parse) -> None:
    """Let the steps so far, which read the earlier parser's result, read the later one's."""

    def as_statement(step: Step) -> Statement:
        return Statement(parse.origin, (step,))

    def setting_default(dest: str, value: Value) -> Statement:
        return as_statement(steps.SetDefaults(code_of_value(translation, {dest: value})))

    statements = translation.statements
    if statements:
        remark = (
            "the steps above this parse now run after it, so its own errors and help come first"
        )
        translation.notes.change(parse.origin, remark)
    later_flags = _flags(parse.parser)
    later_dests = {action.dest for action in parse.parser._actions}
    for action in earlier._actions:
        if action.default == argparse.SUPPRESS:
            continue
        if later_flags.isdisjoint(action.option_strings):
            translation.early_flags.append(action)
            translation.evaluation.has_earlier_stage = True
        attribute = PythonCode.attribute(action.dest)
        if action.dest not in later_dests:
            statements.append(as_statement(steps.Unset((attribute,))))
            continue
        later_default = parse.parser.get_default(action.dest)
        if action.default != later_default:
            statements.insert(0, setting_default(action.dest, action.default))
        if parse.takes_leftovers:  # the later parser never saw the flag
            reset = steps.Set(code_of_value(translation, later_default), attribute)
            statements.append(as_statement(reset))
        elif action.default != later_default:
            statements.append(setting_default(action.dest, later_default))


def _flags(parser: argparse.ArgumentParser) -> set[str]:
    return set(parser._option_string_actions)
