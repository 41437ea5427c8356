"""A command with its arguments and subcommands, turned into the model's Command."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Options, Subparsers
from argsmith.model.source import Location
from argsmith.model.steps import Step
from argsmith.schema.arguments import ArgumentLoader, expression_of, text_of, variable_name
from argsmith.schema.budget import check_argument_count
from argsmith.schema.clashes import check_command, check_examples, check_variables
from argsmith.schema.constraints import Constraints
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.nodes import Node
from argsmith.schema.options import builtin_flags, read_groups, read_options, read_subparsers
from argsmith.schema.rules import RuleReader
from argsmith.schema.stack import SchemaStack, may_enter
from argsmith.schema.steps import StepReader


@dataclass(frozen=True)
class Parent:
    """What a subcommand takes from the commands above it."""

    options: Options
    env_prefix: str | None
    path: tuple[Node, ...]  # the subcommands' schemas on the way down
    subcommand_dests: frozenset[str]


def own_attributes(command: Command) -> set[str]:
    """Return the attributes that this command itself adds to the namespace."""
    attributes = {each.dest for each in command.arguments if each.stores or each.read_only}
    if command.subparsers and command.subparsers.dest:
        attributes.add(command.subparsers.dest)
    return attributes


def all_attributes(command: Command) -> set[str]:
    """Return the attributes that this command and those below it add to the namespace."""
    attributes = own_attributes(command)
    for subcommand in command.subcommands:
        attributes |= all_attributes(subcommand)
    return attributes


class CommandLoader:
    """Reads commands in two rounds, as steps can be checked only when all arguments are known."""

    def __init__(self, constraints: Constraints) -> None:
        self.constraints = constraints
        self.documents = constraints.documents
        self.errors = constraints.documents.errors
        self._member_count = 0
        self._stacks: dict[int, SchemaStack] = {}  # by the id of each command

    def read(
        self,
        name: str,
        stack: SchemaStack,
        scope: ExpressionScope,
        inherited: Options | None,
        parent: Parent | None = None,
    ) -> Command:
        """Return the command without its steps. Only a subcommand has a `parent`."""
        self.documents.budget.count_subschemas(stack.size, stack.location)
        self.documents.budget.count_text(sum(node.weight for node in stack.nodes), stack.location)
        options = read_options(scope, stack, inherited, nested=parent is not None)
        usual_dest = f"{name.replace('-', '_')}_command" if parent else "command"
        dest = read_subparsers(stack, usual_dest, 0).dest
        members = list(self._members(stack, scope, _as_parent(name, options, dest, parent)))
        arguments = tuple(member for member in members if isinstance(member, Argument))
        subparsers = self._subparsers(stack, usual_dest, members)
        own = stack.without_fragments()
        command = Command(
            name=name,
            options=options,
            arguments=arguments,
            location=stack.location,
            keywords=_keyword_places(stack),
            title=own.get("title"),
            description=text_of(own),
            description_expr=expression_of(scope, stack, "x-description"),
            examples=tuple(own.get("examples", ())),
            builtin_flags=builtin_flags(options, arguments),
            groups=read_groups(scope, stack),
            subparsers=subparsers,
            subcommands=tuple(member for member in members if isinstance(member, Command)),
            nolint=own.nolint,
        )
        stack.holders("x-nolint")  # that of a fragment is for the fragment's rules
        if parent:
            command = self._as_subcommand(command, stack, own)
        rules = tuple(RuleReader(self.constraints).rules(command, stack))
        command = replace(command, rules=rules)
        self._check(command, own, parent)
        self._stacks[id(command)] = stack
        return command

    def with_steps(self, command: Command, scope: ExpressionScope, inherited: set[str]) -> Command:
        """Return the command with its steps. `inherited` are the attributes of those above it."""
        inner = scope.having("args", attributes=inherited | all_attributes(command))
        reader = StepReader(inner, in_function=False, read=set())
        steps: tuple[Step, ...] = ()
        for node in self._stacks[id(command)].holders("x-steps"):
            steps += reader.steps(node.data["x-steps"], node.at("x-steps"))
        if command.modern:
            reader.check_idle_locals(steps)
        known = inherited | own_attributes(command)
        subcommands = tuple(self.with_steps(sub, scope, known) for sub in command.subcommands)
        return replace(command, steps=steps, subcommands=subcommands)

    def _members(
        self, stack: SchemaStack, scope: ExpressionScope, parent: Parent
    ) -> Iterator[Argument | Command]:
        required = _required_places(stack)
        loader = ArgumentLoader(scope, parent.options, parent.env_prefix)
        for name, member in stack.named("properties"):
            self._member_count += 1
            check_argument_count(self._member_count, member.location)
            if "x-command" not in member:
                yield loader.read(name, member, self.constraints.of(member), required.get(name))
            elif may_enter(self.documents, member.tops[0], list(parent.path)):
                path = (*parent.path, member.tops[0])
                yield self.read(name, member, scope, parent.options, replace(parent, path=path))

    def _subparsers(
        self, stack: SchemaStack, usual_dest: str, members: list[Argument | Command]
    ) -> Subparsers | None:
        """Return where the subcommands stand among the arguments; None if there are none."""
        for position, member in enumerate(members):
            if isinstance(member, Command):
                return read_subparsers(stack, usual_dest, position)
        setting = stack.entries("x-parser").get("commands")
        if setting and not self.errors.damage.objects:
            self.errors.add("`commands` is set, but no property has `x-command`", setting.place)
        return None

    def _as_subcommand(self, command: Command, stack: SchemaStack, own: SchemaStack) -> Command:
        hidden = stack.get("x-hidden", False)
        if isinstance(hidden, str):
            message = "a subcommand's `x-hidden` must be true or false"
            self.errors.add(message, stack.at("x-hidden"))
        aliases = tuple(stack.get("x-command").get("aliases", ()))
        deprecated = own.get("deprecated", False)
        return replace(command, aliases=aliases, deprecated=deprecated, hidden=hidden is True)

    def _check(self, command: Command, own: SchemaStack, parent: Parent | None) -> None:
        if parent:
            check_command(self.errors, command, parent.subcommand_dests)
        else:
            check_command(self.errors, command, frozenset())
            check_variables(self.errors, command, ChainMap())
        damage = self.errors.damage
        if not damage.objects and not damage.fragment:
            check_examples(self.errors, command, own.at("examples"))


def _as_parent(name: str, options: Options, dest: str | None, above: Parent | None) -> Parent:
    """Return what a command passes down. It notes its subcommand in the attribute `dest`."""
    dests = frozenset([dest]) if dest else frozenset()
    if above is None:
        return Parent(options, options.env_prefix, (), dests)
    env_prefix = options.env_prefix
    if above.env_prefix:
        env_prefix = f"{above.env_prefix}{variable_name(name)}_"
    return Parent(options, env_prefix, above.path, above.subcommand_dests | dests)


def _keyword_places(stack: SchemaStack) -> dict[str, Location]:
    places = stack.locations
    for key, setting in stack.entries("x-parser").items():
        places[f"x-parser.{key}"] = setting.place
    return places


def _required_places(stack: SchemaStack) -> dict[str, Location]:
    places = {}
    for node in stack.holders("required"):
        for index, name in enumerate(node.data["required"]):
            places[name] = node.at("required", index)
    return places
