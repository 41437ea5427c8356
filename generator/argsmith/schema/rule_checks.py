"""What a rule may say of a command or a section, and whether the names in it exist."""

from dataclasses import dataclass

from argsmith.analysis.wording import listing
from argsmith.diagnostics import suggest
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.schema.constraints import KEYWORDS, stated_types
from argsmith.schema.documents import Documents
from argsmith.schema.nodes import Node
from argsmith.schema.plausibility import check_subjects
from argsmith.schema.sections import RuleHolder
from argsmith.schema.stack import SchemaStack

RULE_KEYWORDS = ("required", "dependentRequired", "dependentSchemas", "not", "anyOf", "oneOf", "if")
_CLOSING = ("additionalProperties", "unevaluatedProperties")
_NOT_FOR_COMMANDS = frozenset(KEYWORDS) - {*RULE_KEYWORDS, "type", "properties"}


@dataclass(frozen=True)
class Subject:
    """The object whose keys a rule names: a command or, with a `prefix`, one of its sections."""

    command: Command
    prefix: str = ""  # ends in a dot

    @property
    def noun(self) -> str:
        return "section" if self.prefix else "command"

    def member(self, key: str) -> Argument | Command | None:
        found = self.command.members.get(self.prefix + key)
        return None if isinstance(found, Argument) and found.key != key else found

    def keys(self) -> list[str]:
        names = [name for name in self.command.members if name.startswith(self.prefix)]
        keys = [name.removeprefix(self.prefix) for name in names]
        return [key for key in keys if self.member(key)]


@dataclass(frozen=True)
class _Subrule:
    """A schema inside a rule, with the object whose keys it names."""

    subject: Subject
    node: Node


class RuleChecker:
    """Reports the mistakes in the rules of one command, and counts them."""

    def __init__(self, documents: Documents, command: Command) -> None:
        self.documents = documents
        self.command = command
        self.mistakes = 0

    def error(self, message: str, place: Location, help: str | None = None) -> None:
        self.mistakes += 1
        self.documents.errors.add(message, place, help)

    def check_keywords(self, subject: Subject, node: Node, holder: RuleHolder | None) -> None:
        """Refuse what cannot be said of the subject. Inside a rule there is no `holder`."""
        is_definition = holder is not None and bool(subject.prefix)
        node.acts = node.acts or not is_definition
        for keyword, data in node.data.items():
            place = node.at(keyword, key=True)
            is_about_null = keyword == "type" or (keyword == "const" and data is None)
            if subject.prefix and is_about_null:
                continue
            if keyword == "type" and "object" not in stated_types(node):
                self.error("a command's `type` must be `object`", node.at(keyword))
            elif keyword in _CLOSING and holder and data is False:
                self._check_closed(subject, node, keyword, holder)
            elif keyword in _NOT_FOR_COMMANDS and not (keyword in _CLOSING and data in (True, {})):
                hint = f"a {subject.noun}'s rules are {listing(RULE_KEYWORDS, 'and')}"
                if subject.prefix:
                    hint += "; with `x-json` an object is one value"
                self.error(f"`{keyword}` is not supported on a {subject.noun}", place, hint)

    def _check_closed(self, subject: Subject, node: Node, keyword: str, holder: RuleHolder) -> None:
        """Refuse a keyword that forbids other keys, if it cannot see all the arguments."""
        nodes = [node]
        if keyword == "unevaluatedProperties":
            nodes = SchemaStack(self.documents, [node]).nodes
        seen: set[str] = set()
        for inner in nodes:
            seen.update(inner.data.get("properties", ()))
        unseen = [key for key in self._keys_beside(subject, holder, keyword) if key not in seen]
        if unseen:
            message = f"`{keyword}` here would refuse `{unseen[0]}`, which is declared elsewhere"
            self.error(message, node.at(keyword, key=True), "remove it: unknown keys never pass")

    def _keys_beside(self, subject: Subject, holder: RuleHolder, keyword: str) -> list[str]:
        """Return the keys that the object may have, but for those that its variants evaluate."""
        if not subject.prefix:
            return subject.keys()
        position = holder.position
        depth = len(position.guards)
        keys = []
        for section in self.command.namesakes[subject.prefix[:-1]]:
            for member in self.command.inside(section):
                is_there = member.guards == position.guards[: len(member.guards)]
                is_in_a_variant = member.guards[:depth] == position.guards and not is_there
                is_selector = section.section and section.section.selector == member.name
                is_evaluated = keyword == "unevaluatedProperties" and (
                    is_in_a_variant or is_selector
                )
                if (is_there or is_in_a_variant) and not is_evaluated:
                    keys.append(member.key)
        return keys

    def check_names(self, subject: Subject, node: Node, keyword: str) -> frozenset[str]:
        """Check all that a rule keyword names, and return the lint rules that it silences."""
        subrules = self._check_own_names(subject, node, keyword)
        nolint = frozenset(node.data.get("x-nolint", ()))
        for subrule in subrules:
            stack = SchemaStack(self.documents, [subrule.node])
            nolint |= stack.nolint
            for inner in stack.nodes:
                self.check_keywords(subrule.subject, inner, None)
                for inner_keyword in inner.data:
                    if inner_keyword in RULE_KEYWORDS or inner_keyword == "properties":
                        nolint |= self.check_names(subrule.subject, inner, inner_keyword)
        return nolint

    def _check_own_names(self, subject: Subject, node: Node, keyword: str) -> list[_Subrule]:
        """Check the names that stand directly in a keyword, and return the schemas inside it."""
        data = node.data[keyword]
        inner = []
        match keyword:
            case "required":
                for index, name in enumerate(data):
                    self._check_name(subject, name, node.at(keyword, index))
            case "dependentRequired":
                for name, needed in data.items():
                    self._check_name(subject, name, node.at(keyword, name, key=True))
                    for index, other in enumerate(needed):
                        self._check_name(subject, other, node.at(keyword, name, index))
            case "dependentSchemas":
                for name in data:
                    self._check_name(subject, name, node.at(keyword, name, key=True))
                    inner.append(self.documents.child(node, keyword, name))
            case "properties":
                return self._check_properties(subject, node)
            case "anyOf" | "oneOf":
                inner = self.documents.children(node, keyword)
            case "if":
                parts = [part for part in ("if", "then", "else") if part in node.data]
                inner = [self.documents.child(node, part) for part in parts]
            case "not":
                inner = [self.documents.child(node, keyword)]
        return [_Subrule(subject, schema) for schema in inner]

    def _check_properties(self, subject: Subject, node: Node) -> list[_Subrule]:
        """Check what a rule asks of arguments, and return what it asks of the objects inside."""
        subrules = []
        for key in node.data["properties"]:
            self._check_name(subject, key, node.at("properties", key, key=True))
            member = subject.member(key)
            if member is None:
                continue
            schema = self.documents.child(node, "properties", key)
            if isinstance(member, Command):
                subrules.append(_Subrule(Subject(member), schema))
            elif member.section:
                subrules.append(_Subrule(Subject(subject.command, f"{member.name}."), schema))
            else:
                schema.acts = True
                if len(subject.command.namesakes[member.name]) == 1:
                    check_subjects(SchemaStack(self.documents, [schema]), member.schema)
        return subrules

    def _check_name(self, subject: Subject, key: str, place: Location) -> None:
        member = subject.member(key)
        if member is None:
            hint = suggest(key, subject.keys()) or "rules use the names in `properties`"
            if subject.prefix + key in subject.command.members:
                hint = "reach into a section with `properties`, as any JSON Schema does"
            self.mistakes += 1
            message = f"`{key}` is not an argument of this {subject.noun}"
            self.documents.errors.add_unknown(key, message, place, hint)
        elif not isinstance(member, Command) and not member.stores:
            hint = "rules see only what the user gave; use a `require` step"
            self.error(f"`{key}` can never be given", place, hint)
