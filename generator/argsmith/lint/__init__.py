"""Warnings about schemas that are valid, but probably not what their author meant."""

from collections.abc import Iterator

from argsmith.analysis.effects import Effects, Flow
from argsmith.diagnostics import Diagnostic, suggest
from argsmith.lint import defaults, help_text, names, patterns, relations, steps, words
from argsmith.lint.rule import Finding, LintRule, Subject, rule
from argsmith.model.commands import Module


@rule("""
    - "x-nolint": ["ignored-unknown-flag"]
    + "x-nolint": ["ignored-unknown-flags"]
""")
def unknown_nolint(subject: Subject) -> Iterator[Finding]:
    """A name in `x-nolint` that is not a lint rule silences nothing."""
    command = subject.command
    lists = [(command.nolint, command.keywords.get("x-nolint", command.location))]
    for argument in command.arguments:
        holder = command.holder_of(argument)
        own = argument.nolint - holder.nolint if holder else argument.nolint
        lists.append((own, argument.keywords.get("x-nolint", argument.location)))
    around = command.nolint.union(*(each.nolint for each in command.arguments if each.section))
    lists += [(relation.nolint - around, relation.location) for relation in command.rules]
    known = {each.name for each in RULES}
    for listed, location in lists:
        for name in sorted(listed - known):
            fix = suggest(name, known) or f"the rules are {', '.join(sorted(known))}"
            yield Finding(f"`{name}` is not a lint rule", location, fix, listed)


RULES: tuple[LintRule, ...] = (
    *words.RULES,
    *names.RULES,
    *steps.RULES,
    *defaults.RULES,
    *patterns.RULES,
    *relations.RULES,
    *help_text.RULES,
    unknown_nolint,
)


def lint(module: Module) -> list[Diagnostic]:
    """Return every warning that is not silenced, once, in the order of the files."""
    effects = Effects(module)
    flow = Flow(effects)
    quotes_source = not _has_secrets(module)
    positions: dict[Diagnostic, tuple[str, int]] = {}
    for path in module.walk():
        for name, finding in _findings(Subject(module, path, effects, flow)):
            place = finding.location
            warning = Diagnostic(
                finding.message, place, finding.fix, "warning", name, quotes_source=quotes_source
            )
            positions[warning] = str(place.source.path), place.source.offset(place.pointer)
    return sorted(positions, key=lambda warning: positions[warning])


def _findings(subject: Subject) -> Iterator[tuple[str, Finding]]:
    """Yield each finding about one command that is not silenced, after its rule's name."""
    silenced = subject.module.command.nolint.union(*(command.nolint for command in subject.path))
    for each in RULES:
        if each.name in silenced:
            continue
        for finding in each.check(subject):
            if each.name not in finding.nolint:
                yield each.name, finding


def _has_secrets(module: Module) -> bool:
    return any(argument.secrets for path in module.walk() for argument in path[-1].arguments)
