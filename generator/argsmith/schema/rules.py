"""The keywords of a command that relate its arguments, turned into the model's rules."""

from collections.abc import Iterator

from argsmith.analysis.rules import Sentences, participants, split
from argsmith.analysis.wording import join
from argsmith.diagnostics import suggest
from argsmith.model import values as v
from argsmith.model.commands import Command, Rule
from argsmith.model.source import Location
from argsmith.model.values import ValueSchema
from argsmith.schema.constraints import KEYWORDS, Constraints
from argsmith.schema.nodes import Node
from argsmith.schema.plausibility import check_subjects
from argsmith.schema.stack import SchemaStack

_RULES = ("required", "dependentRequired", "dependentSchemas", "not", "anyOf", "oneOf", "if")
_CLOSING = ("additionalProperties", "unevaluatedProperties")
_NOT_FOR_COMMANDS = frozenset(KEYWORDS) - {*_RULES, "type", "properties"}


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
            self._check_keywords(command, node, is_layer=True)
            for keyword in (k for k in node.data if k in _RULES):
                constraints = self.constraints.of_keyword(node, keyword)
                if self.documents.has_cycle:
                    return
                before = self._mistakes
                nolint = self._check_names(command, node, keyword)
                if self._mistakes > before:
                    continue
                for part in (part for whole in constraints for part in split(whole)):
                    if not (isinstance(part, v.HasKey) and _is_required(command, part.name)):
                        value, names = (
                            ValueSchema((part,)),
                            tuple(dict.fromkeys(participants(part))),
                        )
                        place, text = node.at(keyword, key=True), sentences.rule(value)
                        self.documents.budget.count_subschemas(
                            len(names), place
                        )  # each part repeats its `if`
                        self.documents.budget.count_text(len(text), place)
                        yield Rule(value, text, names, place, nolint)

    def _error(self, message: str, place: Location, help: str | None = None) -> None:
        self._mistakes += 1
        self.documents.errors.add(message, place, help)

    def _check_keywords(self, command: Command, node: Node, *, is_layer: bool) -> None:
        node.acts = True
        for keyword, data in node.data.items():
            place = node.at(keyword, key=True)
            if keyword == "type" and "object" not in ([data] if isinstance(data, str) else data):
                self._error("a command's `type` must be `object`", node.at(keyword))
            elif keyword in _CLOSING and data is False and is_layer:
                self._check_closed(command, node, keyword)
            elif keyword in _NOT_FOR_COMMANDS:
                hint = f"a command's rules are {join([f'`{k}`' for k in _RULES], 'and')}"
                self._error(f"`{keyword}` is not supported on a command", place, hint)

    def _check_closed(self, command: Command, node: Node, keyword: str) -> None:
        """Unknown keys are always refused; but the keyword would also refuse what it cannot see."""
        nodes = (
            [node]
            if keyword == "additionalProperties"
            else SchemaStack(self.documents, [node]).nodes
        )
        seen = {name for inner in nodes for name in inner.data.get("properties", ())}
        if unseen := [name for name in command.members if name not in seen]:
            message = f"`{keyword}` here would refuse `{unseen[0]}`, which is declared elsewhere"
            self._error(message, node.at(keyword, key=True), "remove it: unknown keys never pass")

    def _check_names(self, command: Command, node: Node, keyword: str) -> frozenset[str]:
        """Check all that a rule keyword names, and return the lint rules that it silences."""
        data = node.data[keyword]
        inner: list[tuple[Command, Node]] = []
        if keyword == "required":
            for index, name in enumerate(data):
                self._check_name(command, name, node.at(keyword, index))
        elif keyword in ("dependentRequired", "dependentSchemas", "properties"):
            for name, entry in data.items():
                self._check_name(command, name, node.at(keyword, name, key=True))
                member = command.members.get(name)
                if keyword == "dependentRequired":
                    for index, other in enumerate(entry):
                        self._check_name(command, other, node.at(keyword, name, index))
                elif keyword == "dependentSchemas":
                    inner.append((command, self.documents.child(node, keyword, name)))
                elif isinstance(member, Command):
                    inner.append((member, self.documents.child(node, keyword, name)))
                elif member:
                    about = SchemaStack(self.documents, [self.documents.child(node, keyword, name)])
                    about.nodes[0].acts = True
                    check_subjects(about, member.schema)
        elif keyword in ("anyOf", "oneOf"):
            inner += [(command, option) for option in self.documents.children(node, keyword)]
        else:
            parts = ("if", "then", "else") if keyword == "if" else (keyword,)
            inner += [(command, self.documents.child(node, p)) for p in parts if p in node.data]
        nolint = frozenset(node.data.get("x-nolint", ()))
        for owner, schema in inner:
            stack = SchemaStack(self.documents, [schema])
            nolint |= stack.nolint
            for layer in stack.nodes:
                self._check_keywords(owner, layer, is_layer=False)
                for other in (k for k in layer.data if k in (*_RULES, "properties")):
                    nolint |= self._check_names(owner, layer, other)
        return nolint

    def _check_name(self, command: Command, name: str, place: Location) -> None:
        member = command.members.get(name)
        if member is None:
            hint = suggest(name, command.members) or "rules use the names in `properties`"
            self._mistakes += 1
            self.documents.errors.add_unknown(
                name, f"`{name}` is not an argument of this command", place, hint
            )
        elif not isinstance(member, Command) and not member.stores:
            hint = "rules see only what the user gave; use a `require` step"
            self._error(f"`{name}` can never be given", place, hint)


def _is_required(command: Command, name: str) -> bool:
    member = command.members[name]
    return not isinstance(member, Command) and member.required
