"""What the code of one module can see: which names it uses, and which attributes it reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from argsmith.analysis.effects import Effects, Space, expressions_in
from argsmith.analysis.effects.sections import visible_commands
from argsmith.diff.harmless import Startup
from argsmith.model import steps as s
from argsmith.model.commands import Command, Module
from argsmith.model.readers import converters_of
from argsmith.model.steps import Expr


@dataclass
class AttributeUses:
    """The expressions that may use the attributes of one namespace."""

    whole: list[Expr] = field(default_factory=list)  # `vars(args)`, or `args` handed on
    named: dict[str, list[Expr]] = field(default_factory=dict)  # by dotted attribute
    written: set[str] = field(default_factory=set)  # those that a step may set or change


class ModuleCode:
    """The expressions of one module."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.startup = Startup(module)
        self._uses: dict[int, AttributeUses] = {}  # by the id of the command

    @cached_property
    def expressions(self) -> list[Expr]:
        """Return those that parsing, or a call of a public function, may run."""
        found: list[Expr] = []
        for path in self.module.walk():
            found += _command_expressions(path[-1])
        unvisited = {function.name: function for function in self.module.functions}
        for function in self.module.functions:  # these run when the module is imported
            found += [parameter.default for parameter in function.parameters if parameter.default]
        pending = names_in(found) | {name for name in unvisited if not name.startswith("_")}
        while pending:
            if called := unvisited.pop(pending.pop(), None):
                inside = list(expressions_in(called.steps))
                found += inside
                pending |= names_in(inside)
        return found

    @cached_property
    def names(self) -> set[str]:
        """Return the names that those expressions read."""
        return names_in(self.expressions)

    @cached_property
    def written_attributes(self) -> set[str]:
        """Return each PATH that they spell out as `args.PATH`."""
        return {name for expression in self.expressions for name in expression.attributes}

    @cached_property
    def variables(self) -> set[str | None]:
        """Return the environment variables that they use by name."""
        accesses = self._effects.accesses(self.expressions)
        return {access.place.name for access in accesses if access.place.space is Space.VARIABLE}

    @cached_property
    def catches_errors(self) -> bool:
        """Return whether a `try` step may catch what one of the module's own checks raises."""
        module = self.module
        own_names = {each.name for each in module.functions} | {each.name for each in module.enums}
        blocks = [path[-1].steps for path in module.walk()]
        blocks += [function.steps for function in module.functions]
        tries = [step for block in blocks for step in s.walk(block) if isinstance(step, s.Try)]
        tried = [step for each in tries for step in s.walk(each.body)]
        has_check = any(isinstance(step, s.Require) for step in tried)
        return has_check or not own_names.isdisjoint(names_in(expressions_in(tried)))

    def attribute_uses(self, path: Sequence[Command]) -> AttributeUses:
        """Return the uses of a namespace that has the attributes of the path's last command."""
        key = id(path[-1])
        if key not in self._uses:
            self._uses[key] = self._find_uses(path)
        return self._uses[key]

    @cached_property
    def _effects(self) -> Effects:
        return Effects(self.module)

    def _find_uses(self, path: Sequence[Command]) -> AttributeUses:
        effects = self._effects
        steps = [step for command in visible_commands(path) for step in command.steps]
        expressions = list(expressions_in(steps))
        for name, gets_namespace in effects.reached(expressions).items():
            if gets_namespace:
                expressions += expressions_in(effects.functions[name].steps)
        uses = AttributeUses(whole=self._callers_of(path[0]))
        for expression in expressions:
            for access in effects.accesses([expression]):
                if access.place.space is not Space.ATTRIBUTE:
                    continue
                if access.place.name:
                    uses.named.setdefault(access.place.name, []).append(expression)
                    if access.writes:
                        uses.written.add(access.place.name)
                else:
                    uses.whole.append(expression)
        return uses

    def _callers_of(self, root: Command) -> list[Expr]:
        """Return the expressions that call an entry point of the command. They get all of it."""
        entry_points = {name for name, _ in root.exports}
        if root is self.module.command:
            entry_points |= {"build_parser", "parse_args", "from_config", "resolve"}
        else:
            entry_points |= {f"{root.name}_from_config", f"{root.name}_resolve"}
        if entry_points.isdisjoint(self.names):
            return []
        return [each for each in self.expressions if not entry_points.isdisjoint(each.names)]


def names_in(expressions: Iterable[Expr]) -> set[str]:
    """Return the names that the expressions read."""
    return {name for expression in expressions for name in expression.names}


def _command_expressions(command: Command) -> list[Expr]:
    found = [command.description_expr, *expressions_in(command.steps)]
    for argument in command.arguments:
        found += [*converters_of(argument.value_reader), *command.conditions(argument)]
        found += [argument.default_expr, argument.choices_expr, argument.description_expr]
        if isinstance(argument.hidden, Expr):
            found.append(argument.hidden)
    return [expression for expression in found if expression]
