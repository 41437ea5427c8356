"""The keywords of a command that relate its arguments, turned into the model's rules."""

from collections.abc import Iterator
from dataclasses import replace

from argsmith.analysis.rules import Sentences, participants, split
from argsmith.analysis.tree import guard_test
from argsmith.analysis.validation import holds
from argsmith.model import values as v
from argsmith.model.arguments import Guard
from argsmith.model.commands import Command, Rule
from argsmith.model.source import Location
from argsmith.model.values import ANYTHING, ValueSchema
from argsmith.schema.constraints import Constraints
from argsmith.schema.flattening import Flattener
from argsmith.schema.objects import Union
from argsmith.schema.positions import Position
from argsmith.schema.rule_checks import RULE_KEYWORDS, RuleChecker, Subject
from argsmith.schema.sections import RuleHolder
from argsmith.schema.stack import SchemaStack


class RuleReader:
    """Reads the rules of one command, and of its sections and variants."""

    def __init__(self, constraints: Constraints, command: Command) -> None:
        self.constraints = constraints
        self.documents = constraints.documents
        self.command = command
        self.sentences = Sentences(command)
        self.checker = RuleChecker(self.documents, command)

    def rules(self, stack: SchemaStack, sections: list[RuleHolder]) -> Iterator[Rule]:
        """Yield the command's own rules, and then those inside its sections."""
        for holder in (RuleHolder(stack, Position()), *sections):
            yield from self._rules_of(holder)
        for argument in self.command.arguments:
            if argument.required_if_present:
                needed = ValueSchema((v.HasKey(argument.name),))
                rule = v.Conditional(guard_test(argument.guards), needed, ANYTHING)
                yield self._rule(rule, argument.keywords["required"], frozenset())

    def _rules_of(self, holder: RuleHolder) -> Iterator[Rule]:
        path = holder.position.path
        subject = Subject(self.command, "".join(f"{key}." for key in path))
        flattener = Flattener(self.command, subject.prefix)
        for node in holder.stack.nodes:
            if node.never:
                message = f"this {subject.noun} is `false`, so nothing could be given"
                self.checker.error(message, node.location)
            self.checker.check_keywords(subject, node, holder)
            for keyword in node.data:
                if keyword not in RULE_KEYWORDS or Union(node, keyword) in holder.unions:
                    continue
                constraints = self.constraints.of_keyword(node, keyword)
                if self.documents.has_cycle:
                    return
                mistakes_before = self.checker.mistakes
                nolint = self.checker.check_names(subject, node, keyword)
                if self.checker.mistakes > mistakes_before:
                    continue
                if keyword == "required":
                    constraints = [c for c in constraints if not self._is_plain(holder, subject, c)]
                for part in _parts(flattener, constraints):
                    guarded = _guarded(part, holder.position.guards)
                    rule = self._rule(guarded, node.at(keyword, key=True), nolint)
                    yield replace(rule, giving_way=self._giving_way(keyword, part))

    def _is_plain(self, holder: RuleHolder, subject: Subject, key: v.Constraint) -> bool:
        """Return whether an entry of `required` needs no rule: the argument or a default has it."""
        assert isinstance(key, v.HasKey)
        if holder.position.defaults_of(key.name):
            return True
        guards = holder.position.guards
        for argument in self.command.namesakes.get(subject.prefix + key.name, ()):
            is_its_own = argument.guards[: len(guards)] == guards
            is_required = argument.required or argument.required_if_present
            is_selector = any(guard.selector == argument.name for guard in guards)
            if is_selector or (is_its_own and (is_required or argument.is_on_by_default)):
                return True
        return False

    def _giving_way(self, keyword: str, part: v.Constraint) -> tuple[str, ...]:
        if not self.command.options.gives_way:
            return ()
        names: tuple[str, ...] = ()
        match keyword, part:
            case "dependentSchemas", v.Dependent(name):
                names = (name,)
            case "not", v.Not(ValueSchema((v.HasKey(first), v.HasKey(second)))):
                names = (first, second)
        return names if all(name in self.command.namesakes for name in names) else ()

    def _rule(self, part: v.Constraint, place: Location, nolint: frozenset[str]) -> Rule:
        value = ValueSchema((part,))
        names = tuple(dict.fromkeys(participants(part)))
        text = self.sentences.rule(value)
        self.documents.budget.count_subschemas(len(names), place)  # each part repeats its `if`
        self.documents.budget.count_text(len(text), place)
        return Rule(value, text, names, place, nolint)


def _parts(flattener: Flattener, constraints: list[v.Constraint]) -> Iterator[v.Constraint]:
    """Yield the parts that each become a rule."""
    for constraint in flattener.schema(ValueSchema(tuple(constraints))).constraints:
        for part in split(constraint):
            if not (isinstance(part, v.HasKey) and _is_required(flattener.command, part.name)):
                yield part


def _is_required(command: Command, name: str) -> bool:
    member = command.members[name]
    return not isinstance(member, Command) and member.required


def _guarded(part: v.Constraint, guards: tuple[Guard, ...]) -> v.Constraint:
    """Return a rule that holds only where the section or the variant that has it is in use."""
    if holds(part, {}):  # and so wherever an optional section is off
        guards = tuple(guard for guard in guards if guard.selector)
    return v.Conditional(guard_test(guards), ValueSchema((part,)), ANYTHING) if guards else part
