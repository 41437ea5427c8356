"""The keywords of a command that relate its arguments, turned into the model's rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.rules import Sentences, participants, split
from argsmith.analysis.wording import listing
from argsmith.diagnostics import suggest
from argsmith.model import values as v
from argsmith.model.commands import Command, Rule
from argsmith.model.source import Location
from argsmith.model.values import ValueSchema
from argsmith.schema.constraints import KEYWORDS, Constraints, stated_types
from argsmith.schema.nodes import Node
from argsmith.schema.plausibility import check_subjects
from argsmith.schema.stack import SchemaStack

_RULES = ("required", "dependentRequired", "dependentSchemas", "not", "anyOf", "oneOf", "if")
_CLOSING = ("additionalProperties", "unevaluatedProperties")
_NOT_FOR_COMMANDS = frozenset(KEYWORDS) - {*_RULES, "type", "properties"}


@dataclass(frozen=True)
class _Subrule:
    """A schema inside a rule, with the command whose arguments it names."""

    command: Command
    node: Node


class RuleReader:
    def __init__(self, constraints: Constraints) -> None:
        self.constraints = constraints
        self.documents = constraints.documents
        self._mistakes = 0

    def rules(self, command: Command, stack: SchemaStack) -> Iterator[Rule]:
        sentences = Sentences(command)
        for node in stack.nodes:
            if node.never:
                self._error("this command is `false`, so nothing could be given", node.location)
            self._check_keywords(command, node, in_rule=False)
            for keyword in node.data:
                if keyword not in _RULES:
                    continue
                constraints = self.constraints.of_keyword(node, keyword)
                if self.documents.has_cycle:
                    return
                mistakes_before = self._mistakes
                nolint = self._check_names(command, node, keyword)
                if self._mistakes > mistakes_before:
                    continue
                for part in _parts(command, constraints):
                    yield self._rule(part, sentences, node.at(keyword, key=True), nolint)

    def _rule(
        self, part: v.Constraint, sentences: Sentences, place: Location, nolint: frozenset[str]
    ) -> Rule:
        value = ValueSchema((part,))
        names = tuple(dict.fromkeys(participants(part)))
        text = sentences.rule(value)
        self.documents.budget.count_subschemas(len(names), place)  # each part repeats its `if`
        self.documents.budget.count_text(len(text), place)
        return Rule(value, text, names, place, nolint)

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self._mistakes += 1
        self.documents.errors.add(message, place, help)

    def _check_keywords(self, command: Command, node: Node, *, in_rule: bool) -> None:
        node.acts = True
        for keyword, data in node.data.items():
            place = node.at(keyword, key=True)
            if keyword == "type" and "object" not in stated_types(node):
                self._error("a command's `type` must be `object`", node.at(keyword))
            elif keyword in _CLOSING and data is False and not in_rule:
                self._check_closed(command, node, keyword)
            elif keyword in _NOT_FOR_COMMANDS:
                hint = f"a command's rules are {listing(_RULES, 'and')}"
                self._error(f"`{keyword}` is not supported on a command", place, hint)

    def _check_closed(self, command: Command, node: Node, keyword: str) -> None:
        """Refuse a keyword that forbids other keys, if it cannot see all the arguments."""
        nodes = [node]
        if keyword == "unevaluatedProperties":
            nodes = SchemaStack(self.documents, [node]).nodes
        seen: set[str] = set()
        for inner in nodes:
            seen.update(inner.data.get("properties", ()))
        if unseen := [name for name in command.members if name not in seen]:
            message = f"`{keyword}` here would refuse `{unseen[0]}`, which is declared elsewhere"
            self._error(message, node.at(keyword, key=True), "remove it: unknown keys never pass")

    def _check_names(self, command: Command, node: Node, keyword: str) -> frozenset[str]:
        """Check all that a rule keyword names, and return the lint rules that it silences."""
        subrules = self._check_own_names(command, node, keyword)
        nolint = frozenset(node.data.get("x-nolint", ()))
        for subrule in subrules:
            stack = SchemaStack(self.documents, [subrule.node])
            nolint |= stack.nolint
            for inner in stack.nodes:
                self._check_keywords(subrule.command, inner, in_rule=True)
                for inner_keyword in inner.data:
                    if inner_keyword in _RULES or inner_keyword == "properties":
                        nolint |= self._check_names(subrule.command, inner, inner_keyword)
        return nolint

    def _check_own_names(self, command: Command, node: Node, keyword: str) -> list[_Subrule]:
        """Check the names that stand directly in a keyword, and return the schemas inside it."""
        data = node.data[keyword]
        inner = []
        match keyword:
            case "required":
                for index, name in enumerate(data):
                    self._check_name(command, name, node.at(keyword, index))
            case "dependentRequired":
                for name, needed in data.items():
                    self._check_name(command, name, node.at(keyword, name, key=True))
                    for index, other in enumerate(needed):
                        self._check_name(command, other, node.at(keyword, name, index))
            case "dependentSchemas":
                for name in data:
                    self._check_name(command, name, node.at(keyword, name, key=True))
                    inner.append(self.documents.child(node, keyword, name))
            case "properties":
                return self._check_properties(command, node)
            case "anyOf" | "oneOf":
                inner = self.documents.children(node, keyword)
            case "if":
                parts = [part for part in ("if", "then", "else") if part in node.data]
                inner = [self.documents.child(node, part) for part in parts]
            case "not":
                inner = [self.documents.child(node, keyword)]
        return [_Subrule(command, schema) for schema in inner]

    def _check_properties(self, command: Command, node: Node) -> list[_Subrule]:
        """Check what a rule asks of arguments, and return what it asks of subcommands."""
        subrules = []
        for name in node.data["properties"]:
            self._check_name(command, name, node.at("properties", name, key=True))
            member = command.members.get(name)
            if member is None:
                continue
            schema = self.documents.child(node, "properties", name)
            if isinstance(member, Command):
                subrules.append(_Subrule(member, schema))
            else:
                schema.acts = True
                check_subjects(SchemaStack(self.documents, [schema]), member.schema)
        return subrules

    def _check_name(self, command: Command, name: str, place: Location) -> None:
        member = command.members.get(name)
        if member is None:
            hint = suggest(name, command.members) or "rules use the names in `properties`"
            self._mistakes += 1
            message = f"`{name}` is not an argument of this command"
            self.documents.errors.add_unknown(name, message, place, hint)
        elif not isinstance(member, Command) and not member.stores:
            hint = "rules see only what the user gave; use a `require` step"
            self._error(f"`{name}` can never be given", place, hint)


def _parts(command: Command, constraints: list[v.Constraint]) -> Iterator[v.Constraint]:
    """Yield the parts that each become a rule: all but an argument's plain `required`."""
    for constraint in constraints:
        for part in split(constraint):
            if not (isinstance(part, v.HasKey) and _is_required(command, part.name)):
                yield part


def _is_required(command: Command, name: str) -> bool:
    member = command.members[name]
    return not isinstance(member, Command) and member.required
