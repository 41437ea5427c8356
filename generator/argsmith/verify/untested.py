"""All that a search which found no difference has left untested."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from argsmith.model.commands import Module
from argsmith.scripts import Script, syntax
from argsmith.verify.conditions import brief
from argsmith.verify.coverage import Gap
from argsmith.verify.goals import Place
from argsmith.verify.matching import Match
from argsmith.verify.search import Search
from argsmith.verify.side_by_side import Bench

NEVER_GIVEN = "never given on a line that was accepted"


@dataclass(frozen=True)
class Untested:
    """The gaps, and how much there was to test."""

    arguments: int = 0
    goals: int = 0
    of_arguments: Sequence[Gap] = ()
    of_code: Sequence[Gap] = ()

    @property
    def gaps(self) -> list[Gap]:
        """Return the gaps of the script in the order of its lines, and then those of the schema."""
        gaps = {*self.of_arguments, *self.of_code}
        return sorted(gaps, key=lambda gap: (gap.place.in_schema, gap))


def untested(
    script: Script,
    module: Module,
    matches: Sequence[Match],
    searches: Sequence[Search],
    bench: Bench,
) -> Untested:
    """Return what these searches have not shown."""
    given = _arguments(searches)
    coverage = bench.coverage
    code = [*coverage.gaps(), *_subcommands(searches)]
    for path in bench.helpers.unreadable:
        code.append(Gap(Place(path, 1, 1), "not measured, as argsmith's Python cannot read it", ""))
    code += _compared_by_type(script, searches, bench)
    code += _without_result(script, module, matches)
    code += _hidden_defaults(searches)
    code += _unvaried_parameters(script, matches)
    if bench.strictness != "values":
        code += [*coverage.unseen_effects(), *_staying(script, matches)]
    goals = [goal for goal in coverage.goals() if not (goal.is_implied or goal.place.in_schema)]
    return Untested(len(given), len(goals), [gap for gap in given if not given[gap]], code)


def _arguments(searches: Sequence[Search]) -> dict[Gap, bool]:
    """Return the gap that each argument of the script would be, and whether it was given."""
    given: dict[Gap, bool] = {}
    for explorer in (search.explorer for search in searches):
        for each in explorer.inputs:
            if each.place and not each.exits:
                above = [use.words[0] for use in explorer.route.names[: each.position.depth]]
                gap = Gap(each.place, NEVER_GIVEN, " ".join([*above, each.label]))
                given[gap] = given.get(gap, False) or explorer.has_given(each)
    return given


def _subcommands(searches: Sequence[Search]) -> Iterator[Gap]:
    working = {search.explorer.route.names for search in searches if search.has_accepted}
    for route in (search.explorer.route for search in searches):
        if route.place and not any(names[: route.depth] == route.names for names in working):
            yield Gap(route.place, NEVER_GIVEN, " ".join(use.words[0] for use in route.names))


def _compared_by_type(script: Script, searches: Sequence[Search], bench: Bench) -> Iterator[Gap]:
    """Yield the values that change from run to run, at the argument or the statement of each."""
    places = {each.dest: each.place for search in searches for each in search.explorer.inputs}
    path = str(script.path.resolve())
    for node in ast.walk(script.tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            places[node.attr] = Place(path, node.lineno, node.lineno)
    for name in bench.tally.unsteady:
        place = places.get(name) or Place(path, 1, 1)
        yield Gap(place, "differs from run to run, so its value is not compared", name)


def _staying(script: Script, matches: Sequence[Match]) -> Iterator[Gap]:
    """Yield the statements of a program that touch the namespace once its own work has begun."""
    for cut in filter(None, (match.entry.cut for match in matches)):
        for statement in cut.staying:
            last_line = statement.end_lineno or statement.lineno
            place = Place(str(script.path.resolve()), statement.lineno, last_line)
            yield Gap(place, "not run, as it is part of the program's work", brief(statement))


def _without_result(script: Script, module: Module, matches: Sequence[Match]) -> Iterator[Gap]:
    """Yield the functions that return no namespace, though the module's namesakes do."""
    parsing = {name for each in module.commands for name, kind in each.exports if kind == "parse"}
    parsing.add("parse_args")
    compared = {match.entry.name for match in matches if not match.entry.cut}
    functions = [match.entry.definition for match in matches] if script.named else script.tree.body
    for function in functions:
        if isinstance(function, ast.FunctionDef) and function.name in parsing - compared:
            last_line = function.end_lineno or function.lineno
            place = Place(str(script.path.resolve()), function.lineno, last_line)
            yield Gap(place, "its result is not compared with the module's", function.name)


def _unvaried_parameters(script: Script, matches: Sequence[Match]) -> Iterator[Gap]:
    """Yield the conditions on a parameter of an entry point that the schema does not have."""
    for match in matches:
        entry, function = match.entry, match.entry.definition
        if not isinstance(function, ast.FunctionDef):
            continue
        passed = {entry.words_parameter, entry.parser_parameter, "self", "cls"}
        passed.update(parameter.name for parameter in match.command.parameters)
        fixed = syntax.parameters(function).keys() - passed - syntax.NAMESPACES
        for node in syntax.own_nodes(function.body):
            if isinstance(node, ast.If | ast.IfExp):
                place = Place(str(script.path.resolve()), node.lineno, node.end_lineno or 0)
                for name in sorted(fixed & syntax.names_read(node.test)):
                    yield Gap(place, "tried with one value only, as the schema lacks it", name)


def _hidden_defaults(searches: Sequence[Search]) -> Iterator[Gap]:
    """Yield the arguments whose declared defaults differ, though no line has shown that."""
    for each in (each for search in searches for each in search.explorer.inputs):
        if each.hides_other_default and each.place:
            yield Gap(each.place, "the schema has another default, which no line used", each.label)
