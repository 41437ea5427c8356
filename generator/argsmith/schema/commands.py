"""A command with its arguments and subcommands, turned into the model's Command."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from argsmith.diagnostics import refusal
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Options
from argsmith.schema import limits
from argsmith.schema.arguments import ArgumentLoader, expression_of, text_of, variable_name
from argsmith.schema.clashes import check_command, check_examples, check_variables
from argsmith.schema.constraints import Constraints
from argsmith.schema.documents import Node
from argsmith.schema.expressions import ExpressionScope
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


def attributes_of(command: Command) -> set[str]:
    """The attributes that this command itself adds to the namespace."""
    chosen = {command.subparsers.dest} if command.subparsers and command.subparsers.dest else set()
    return chosen | {a.dest for a in command.arguments if a.stores or a.read_only}


def check_argument_count(count: int, last: SchemaStack) -> None:
    if count > limits.ARGUMENTS:
        message = f"more than the limit of {limits.ARGUMENTS:,} arguments"
        raise refusal(f"{message} after `$ref`s are followed", last.nodes[0].location)


class CommandLoader:
    """Reads commands in two rounds, as steps can be checked only when all arguments are known."""

    def __init__(self, constraints: Constraints) -> None:
        self.constraints = constraints
        self.documents = constraints.documents
        self._count = 0
        self._layers: dict[int, SchemaStack] = {}  # by the id of each command

    def read(
        self,
        name: str,
        stack: SchemaStack,
        scope: ExpressionScope,
        outer: Options | Parent | None = None,
    ) -> Command:
        self.documents.count(0, stack.size, stack.nodes[0].location)
        self.documents.count_text(sum(n.weight for n in stack.nodes), stack.nodes[0].location)
        parent = outer if isinstance(outer, Parent) else None
        inherited = outer.options if isinstance(outer, Parent) else outer
        options = read_options(scope, stack, inherited, nested=parent is not None)
        prefix = options.env_prefix
        if parent and parent.env_prefix:
            prefix = f"{parent.env_prefix}{variable_name(name)}_"
        usual_dest = f"{name.replace('-', '_')}_command" if parent else "command"
        dests = parent.subcommand_dests if parent else frozenset()
        own_dest = read_subparsers(stack, usual_dest, 0).dest
        path = parent.path if parent else ()
        below = Parent(options, prefix, path, dests | {own_dest} if own_dest else dests)
        members = list(self._members(stack, scope, below))
        arguments = tuple(member for member in members if isinstance(member, Argument))
        position = next((i for i, m in enumerate(members) if isinstance(m, Command)), None)
        setting = stack.entries("x-parser").get("commands")
        if setting and position is None and not self.documents.damage.objects:
            self.documents.error("`commands` is set, but no property has `x-command`", setting[1])
        own = stack.without_fragments()
        settings = {key: place for key, (_, place) in stack.entries("x-parser").items()}
        command = Command(
            name=name,
            options=options,
            arguments=arguments,
            location=stack.nodes[0].location,
            keywords=stack.locations
            | {f"x-parser.{key}": place for key, place in settings.items()},
            title=own.get("title"),
            description=text_of(own),
            description_expr=expression_of(scope, stack, "x-description"),
            examples=tuple(own.get("examples", ())),
            builtin_flags=builtin_flags(options, arguments),
            groups=read_groups(scope, stack),
            subparsers=None if position is None else read_subparsers(stack, usual_dest, position),
            subcommands=tuple(member for member in members if isinstance(member, Command)),
            nolint=own.nolint,
        )
        stack.holders("x-nolint")  # that of a fragment is for the fragment's rules
        if parent:
            command = self._as_subcommand(command, stack, own)
        rules = tuple(RuleReader(self.constraints).rules(command, stack))
        command = replace(command, rules=rules)
        check_command(self.documents, command, set(dests))
        if parent is None:
            check_variables(self.documents, command, ChainMap())
        if not self.documents.damage.objects and not self.documents.damage.fragment:
            check_examples(self.documents, command, own.at("examples"))
        self._layers[id(command)] = stack
        return command

    def _as_subcommand(self, command: Command, stack: SchemaStack, own: SchemaStack) -> Command:
        hidden = stack.get("x-hidden", False)
        if isinstance(hidden, str):
            message = "a subcommand's `x-hidden` must be true or false"
            self.documents.error(message, stack.at("x-hidden"))
        aliases = tuple(stack.get("x-command").get("aliases", ()))
        deprecated = own.get("deprecated", False)
        return replace(command, aliases=aliases, deprecated=deprecated, hidden=hidden is True)

    def _members(
        self, stack: SchemaStack, scope: ExpressionScope, parent: Parent
    ) -> Iterator[Argument | Command]:
        required = {
            name: node.at("required", index)
            for node in stack.holders("required")
            for index, name in enumerate(node.data["required"])
        }
        reader = ArgumentLoader(scope, parent.options, parent.env_prefix)
        for name, member in stack.named("properties"):
            self._count += 1
            check_argument_count(self._count, member)
            if "x-command" not in member:
                yield reader.read(name, member, self.constraints.of(member), required.get(name))
            elif may_enter(self.documents, member.tops[0], list(parent.path)):
                path = (*parent.path, member.tops[0])
                yield self.read(name, member, scope, replace(parent, path=path))

    def with_steps(self, command: Command, scope: ExpressionScope, inherited: set[str]) -> Command:
        known = inherited | attributes_of(command)
        below = {name for path in command.walk() for name in attributes_of(path[-1])}
        reader = StepReader(scope.having("args", attributes=known | below), False, set())
        steps = tuple(
            step
            for node in self._layers[id(command)].holders("x-steps")
            for step in reader.steps(node.data["x-steps"], node.at("x-steps"))
        )
        if command.modern:
            reader.check_idle_locals(steps)
        subcommands = tuple(self.with_steps(sub, scope, known) for sub in command.subcommands)
        return replace(command, steps=steps, subcommands=subcommands)
