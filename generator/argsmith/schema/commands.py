"""A command with its arguments and subcommands, turned into the model's Command."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Options, Preset, Subparsers
from argsmith.model.source import Location
from argsmith.model.steps import Step
from argsmith.schema.arguments import ArgumentLoader, expression_of, text_of
from argsmith.schema.clashes import check_command, check_variables
from argsmith.schema.constraints import Constraints
from argsmith.schema.examples import check_presets, read_examples, read_presets
from argsmith.schema.expressions import ANY_MEMBER, OF_SECTION, ExpressionScope
from argsmith.schema.literals import LiteralLoader
from argsmith.schema.names import Naming, variable_name
from argsmith.schema.nodes import Node
from argsmith.schema.objects import says_open
from argsmith.schema.options import (
    builtin_flags,
    read_groups,
    read_options,
    read_removals,
    read_subparsers,
    under_headings,
)
from argsmith.schema.positions import Position
from argsmith.schema.rules import RuleReader
from argsmith.schema.sections import TreeLoader, required_places
from argsmith.schema.stack import SchemaStack, may_enter
from argsmith.schema.steps import StepReader
from argsmith.schema.tree_clashes import check_tree


@dataclass(frozen=True)
class Parent:
    """What a subcommand takes from the commands above it."""

    options: Options
    env_prefix: str | None
    path: tuple[Node, ...]  # the subcommands' schemas on the way down
    subcommand_dests: frozenset[str]


def own_attributes(command: Command) -> set[str]:
    """Return the attributes that this command adds to the namespace, and its sections' marks."""
    attributes = {each.dest for each in command.arguments if each.stores or each.read_only}
    for argument in command.arguments:
        if argument.section:
            attributes.add(argument.dest + (ANY_MEMBER if argument.section.is_open else OF_SECTION))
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

    def __init__(self, constraints: Constraints, version: int) -> None:
        self.constraints = constraints
        self.version = version  # of the format
        self.documents = constraints.documents
        self.errors = constraints.documents.errors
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
        presets = read_presets(stack)
        options = self._options(scope, stack, inherited, presets, nested=parent is not None)
        usual_dest = f"{name.replace('-', '_')}_command" if parent else "command"
        dest = read_subparsers(stack, usual_dest, 0).dest
        as_parent = _as_parent(name, options, dest, parent)
        naming = Naming(options.spelling, as_parent.env_prefix)
        tree = self._tree_loader(scope, stack, options, naming)
        members = list(self._members(stack, scope, as_parent, tree))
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
            builtin_flags=builtin_flags(options, arguments),
            groups=under_headings(tuple(tree.groups.values()), arguments),
            subparsers=subparsers,
            subcommands=tuple(member for member in members if isinstance(member, Command)),
            nolint=own.nolint,
            presets=presets,
            removals=read_removals(scope, stack, naming, arguments),
            is_open=says_open(stack),
        )
        stack.holders("x-nolint")  # that of a fragment is for the fragment's rules
        if parent:
            command = self._as_subcommand(command, stack, own)
        rules = RuleReader(self.constraints, command).rules(stack, tree.rule_holders)
        command = self._checked(replace(command, rules=tuple(rules)), own, parent)
        self._stacks[id(command)] = stack
        return command

    def _options(
        self,
        scope: ExpressionScope,
        stack: SchemaStack,
        inherited: Options | None,
        presets: tuple[Preset, ...],
        *,
        nested: bool,
    ) -> Options:
        options = read_options(scope, stack, inherited, nested=nested)
        by_name = {each.name: each for each in (*(options.presets if nested else ()), *presets)}
        return replace(
            options,
            presets=tuple(by_name.values()),
            gives_way=self.version > 1,
            raises_usage_error=self.version > 1,
            exact_types=self.version > 1,
        )

    def _tree_loader(
        self, scope: ExpressionScope, stack: SchemaStack, options: Options, naming: Naming
    ) -> TreeLoader:
        is_nested = self.version > 1 and options.style == "modern"
        literals = LiteralLoader(self.constraints) if is_nested else None
        arguments = ArgumentLoader(scope, options, naming, literals)
        return TreeLoader(arguments, self.constraints, read_groups(scope, stack))

    def with_steps(self, command: Command, scope: ExpressionScope, inherited: set[str]) -> Command:
        """Return the command with its steps. `inherited` are the attributes of those above it."""
        inner = scope.having("args", attributes=inherited | all_attributes(command))
        reader = StepReader(inner, in_function=False, read=set())
        steps: tuple[Step, ...] = ()
        stack = self._stacks[id(command)]
        for node in stack.bases_first("x-steps") if self.version > 1 else stack.holders("x-steps"):
            steps += reader.steps(node.data["x-steps"], node.at("x-steps"))
        if command.modern:
            reader.check_idle_locals(steps)
        known = inherited | own_attributes(command)
        subcommands = tuple(self.with_steps(sub, scope, known) for sub in command.subcommands)
        return replace(command, steps=steps, subcommands=subcommands)

    def _members(
        self, stack: SchemaStack, scope: ExpressionScope, parent: Parent, tree: TreeLoader
    ) -> Iterator[Argument | Command]:
        required = required_places(stack)
        for name, member in stack.named("properties"):
            if "x-command" not in member:
                yield from tree.read(Position(), name, member, required.get(name))
                continue
            self.documents.budget.count_argument(member.location)
            if may_enter(self.documents, member.tops[0], list(parent.path)):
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

    def _checked(self, command: Command, own: SchemaStack, parent: Parent | None) -> Command:
        """Report what is wrong with the command, and return it with its examples."""
        if parent:
            check_command(self.errors, command, parent.subcommand_dests)
        else:
            check_command(self.errors, command, frozenset())
            check_variables(self.errors, command, ChainMap())
        check_tree(self.errors, command)
        examples = own.get("examples", ())
        damage = self.errors.damage
        if damage.objects or damage.fragment or self.documents.has_cycle:
            return command
        check_presets(self.errors, command)
        flat = read_examples(self.errors, command, examples, own.at("examples"))
        return replace(command, examples=flat)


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
