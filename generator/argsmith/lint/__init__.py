"""Warnings about schemas that are valid, but probably not what their author meant."""

from collections.abc import Iterator

from argsmith.analysis.effects import Effects, Flow
from argsmith.diagnostics import Diagnostic, suggest
from argsmith.lint import defaults, help_text, reading, relations, steps
from argsmith.lint.rule import Finding, LintRule, Scope, rule
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module


@rule("""
    - "x-nolint": ["ignored-unknown-flag"]
    + "x-nolint": ["ignored-unknown-flags"]
""")
def unknown_nolint(scope: Scope) -> Iterator[Finding]:
    """A name in `x-nolint` that is no lint rule silences nothing."""
    command = scope.command
    owners: list[Command | Argument] = [command, *command.arguments]
    lists = [(owner.nolint, owner.keywords.get("x-nolint", owner.location)) for owner in owners]
    lists += [(relation.nolint - command.nolint, relation.location) for relation in command.rules]
    known = {each.name for each in RULES}
    for names, location in lists:
        for name in sorted(names - known):
            fix = suggest(name, known) or f"the rules are {', '.join(sorted(known))}"
            yield Finding(f"`{name}` is not a lint rule", location, fix, names)


RULES: tuple[LintRule, ...] = (
    *reading.RULES,
    *steps.RULES,
    *defaults.RULES,
    *relations.RULES,
    *help_text.RULES,
    unknown_nolint,
)


def lint(module: Module) -> list[Diagnostic]:
    """Every warning that is not silenced, once, in the order of the files."""
    flow = Flow(Effects(module))
    found: dict[Diagnostic, tuple[str, int]] = {}
    for path in module.walk():
        scope = Scope(module, path, flow)
        silenced = frozenset[str]().union(module.command.nolint, *(c.nolint for c in path))
        for each in (each for each in RULES if each.name not in silenced):
            for finding in each.check(scope):
                if each.name not in finding.nolint:
                    place = finding.location
                    warning = Diagnostic(finding.message, place, finding.fix, "warning", each.name)
                    found[warning] = str(place.source.path), place.source.offset(place.pointer)
    return sorted(found, key=found.__getitem__)
