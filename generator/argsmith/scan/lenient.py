"""The real parser of a command, made to take unknown values and to go on after a mistake."""

import argparse
import contextlib
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from argsmith.analysis.rules import argument_paths
from argsmith.execution.bare import StandIns, bare_command, expression, load_bare
from argsmith.execution.in_process import surroundings
from argsmith.execution.invocation import Invocation
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.scan.converters import stand_in_for
from argsmith.scan.listening import Hearing, Listener, Stopped, Word

_GIVEN_BY_LAUNCHERS = ("local_rank",)
_NEVER_SET = "ARGSMITH_NO_SUCH_VARIABLE"


@dataclass(frozen=True)
class Parsed:
    """How a lenient parse ended. The mistakes on the way are in its `Hearing`."""

    left_over: Sequence[str] = ()
    values: argparse.Namespace | None = None  # None: it did not get to the end
    error: str | None = None  # one that it could not get past


class LenientParser:
    """One independent command, without its steps and expressions."""

    def __init__(
        self, command: Command, further_flags: Iterable[str] = (), *, is_whole: bool = True
    ) -> None:
        """Each further flag may take a word. The script may have more, unless `is_whole`."""
        self.command = command
        self.is_whole = is_whole
        self._further_flags = sorted(further_flags)
        self._commands = [path[-1] for path in command.walk()]
        self._arguments = [argument for each in self._commands for argument in each.arguments]
        olds = [old for argument in self._arguments for old in argument.formerly]
        olds += [removal.old for each in self._commands for removal in each.removals]
        names = [each.env for each in self._arguments] + [old.env for old in olds]
        self.variables = frozenset(filter(None, names))
        self.has_secrets = any(argument.secrets for argument in self._arguments)

    @cached_property
    def unsettled_flags(self) -> frozenset[str]:
        """Return the flags that mean one of several arguments, depending on a condition."""
        return frozenset(flag for each in self._commands for flag in _contested_flags(each))

    @cached_property
    def given_from_outside(self) -> frozenset[str]:
        """Return the names of the arguments that a launcher or the environment may give."""
        return frozenset(each.name for each in self._arguments if _may_come_from_outside(each))

    @cached_property
    def values_read(self) -> Mapping[str, set[str]]:
        """Return, by the text of each rule, the arguments whose values matter to it."""
        found: dict[str, set[str]] = {}
        for command in self._commands:
            for rule in command.rules:
                paths = argument_paths(command, rule.schema, values_only=True)
                found.setdefault(rule.text, set()).update(".".join(path) for path in paths)
        return found

    def parse(
        self, words: Sequence[Word], variables: Mapping[str, str], hearing: Hearing
    ) -> Parsed:
        """Parse words, with these of its variables set and no others."""
        parser = self._parser
        self._listener.hearing = hearing
        own = {name: value for name, value in variables.items() if name in self.variables}
        with contextlib.ExitStack() as stack:
            stack.enter_context(surroundings(Invocation(env=own), self.variables))
            stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
            try:
                values, left_over = parser.parse_known_args(list(map(self._as_flag, words)))
            except Stopped as stopped:
                return Parsed(error=str(stopped))
            except SystemExit:  # such as after --help
                return Parsed(hearing.chain[0].unknown)
        return Parsed(left_over, values)

    def _as_flag(self, word: Word) -> Word:
        """Return a word such as tyro's `optimizer:sgd` as a flag, since it may stand anywhere."""
        for argument in self._arguments if ":" in word else ():
            section = argument.section
            if section and any(word == variant.value for variant in section.variants):
                selectors = [each for each in self._arguments if each.name == section.selector]
                if selectors[0].positional:
                    return Word(f"{argument.label}={word}", word.position)
        return word

    @cached_property
    def _listener(self) -> type[Listener]:
        return type("Listener", (Listener,), {})

    @cached_property
    def _parser(self) -> argparse.ArgumentParser:
        stand_ins = StandIns(
            choices=_AnyChoices(),
            converter=stand_in_for,
            default=lambda code: [f"computed by {code}"],  # a list is not converted, and can grow
            holds=lambda condition: condition == "True",
        )
        names = load_bare(_with_late_checks(self._lenient(self.command)), stand_ins=stand_ins)
        names["_warn"] = lambda parser, text: self._listener.hearing.warnings.append(text)
        if "_Merge" in names:
            names["_Merge"].refuse = lambda _, fault: self._listener.hearing.faults.append(fault)
        parser: argparse.ArgumentParser = names["build_parser"]()
        for flag in self._further_flags:
            with contextlib.suppress(argparse.ArgumentError):  # the script has it too
                parser.add_argument(flag, nargs="?", help=argparse.SUPPRESS)
        for each in set(_with_subparsers(parser)):
            each.__class__ = type("Parser", (self._listener, type(each)), {})
        return parser

    def _lenient(self, command: Command) -> Command:
        """Return the bare command, in which each argument that has a condition is optional."""
        contested = _contested_flags(command)
        arguments = []
        for argument in command.arguments:
            is_optional = bool(command.conditions(argument)) or _may_come_from_outside(argument)
            is_out = not contested.isdisjoint(argument.flags)
            when = expression("False", argument.location) if is_out else None
            required = argument.required and (argument.positional or not is_optional)
            arguments.append(replace(argument, when=when, required=required))
        groups = [replace(g, when=None, required=g.required and not g.when) for g in command.groups]
        # What looks like an abbreviation may be a flag that the schema lacks.
        abbreviates = self.is_whole and command.options.allow_abbrev
        changed = replace(
            command,
            arguments=tuple(arguments),
            groups=tuple(groups),
            options=replace(command.options, first=None, allow_abbrev=abbreviates),
            subcommands=tuple(map(self._lenient, command.subcommands)),
        )
        return bare_command(changed)


class _AnyChoices:
    """Stands in for computed choices."""

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __contains__(self, _: object) -> bool:
        return True


def _may_come_from_outside(argument: Argument) -> bool:
    return argument.dest in _GIVEN_BY_LAUNCHERS or bool(
        argument.env and "x-env" in argument.keywords
    )


def _contested_flags(command: Command) -> set[str]:
    """Return the flags of the arguments with conditions that share a flag."""
    conditional = [each for each in command.arguments if command.conditions(each)]
    counts = Counter(flag for each in command.arguments for flag in each.flags)
    sharing = [each for each in conditional if any(counts[flag] > 1 for flag in each.flags)]
    return {flag for argument in sharing for flag in argument.flags}


def _with_late_checks(command: Command) -> Command:
    """Return a command whose parser notes what is given, and asks for what is missing last.

    A stock parser does so only if it has another source than its flags, so it gets one.
    """
    if command.modern or command.has_other_sources:
        return command
    for index, argument in enumerate(command.arguments):
        if argument.stores:
            arguments = list(command.arguments)
            arguments[index] = replace(argument, env=_NEVER_SET)
            return replace(command, arguments=tuple(arguments))
    return replace(command, options=replace(command.options, config=(f"--{_NEVER_SET}",)))


def _with_subparsers(parser: Any) -> Iterator[Any]:
    yield parser
    for action in parser._actions:
        if action.nargs == argparse.PARSER:
            for subparser in action.choices.values():
                yield from _with_subparsers(subparser)
