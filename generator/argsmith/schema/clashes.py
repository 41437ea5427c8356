"""Arguments of one command that cannot stand together."""

from collections import ChainMap
from collections.abc import Iterator

from argsmith.analysis.rules import branches
from argsmith.analysis.wording import requirement
from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.schema.errors import ErrorLog

_RENAME_DEST = "set another `dest` in `x-parser.commands`"


def check_command(errors: ErrorLog, command: Command, outer_dests: frozenset[str]) -> None:
    """Report each clash. The parents note their subcommands in the attributes `outer_dests`."""
    _check_flags(errors, command)
    _check_attributes(errors, command, outer_dests)
    _check_subcommand_names(errors, command)
    _check_groups(errors, command)
    if command.modern:
        _check_shared_defaults(errors, command)
    _check_split_texts(errors, command)
    _check_settings(errors, command)


def check_variables(errors: ErrorLog, command: Command, outer: ChainMap[str, Argument]) -> None:
    """Refuse two readers of one environment variable. `outer` are those of the commands above."""
    readers = outer.new_child()
    for argument in command.arguments:
        places = {old.env: old.location for old in argument.formerly}
        places[argument.env] = argument.keywords.get("x-env", argument.location)
        for variable, place in places.items():
            if variable is None:
                continue
            other = readers.setdefault(variable, argument)
            inherited = variable in outer and other.dest == argument.dest
            if other is not argument and not inherited and not _share_a_name(argument, other):
                message = f"`{other.name}` already reads the variable `{variable}`"
                errors.add(message, place, "set another `x-env`")
    for subcommand in command.subcommands:
        check_variables(errors, subcommand, readers)


def _share_a_name(argument: Argument, other: Argument) -> bool:
    """Return whether they are two variants' options of one name."""
    return argument.path == other.path and argument.excludes(other)


def _check_settings(errors: ErrorLog, command: Command) -> None:
    if command.subparsers and command.options.formatter == "metavar_type":
        message = "argparse's `metavar_type` formatter cannot print subcommands"
        place = command.keywords.get("x-parser.formatter", command.location)
        errors.add(message, place, "use another `formatter`")
    for argument in command.arguments:
        if isinstance(argument.reader, r.ShowVersion) and command.options.version is None:
            hint = "set `version` in `x-parser`"
            errors.add("there is no version to print", argument.keywords["x-action"], hint)


def _check_shared_defaults(errors: ErrorLog, command: Command) -> None:
    stated: dict[object, tuple[Argument, object]] = {}
    for argument in command.arguments:
        place = argument.keywords.get("x-default") or argument.keywords.get("default")
        default = _comparable_default(argument)
        if place and default:
            key = argument.dest, command.conditions(argument), argument.variants
            other, its_default = stated.setdefault(key, (argument, default))
            if its_default != default:
                message = f"`{other.name}` gives `args.{argument.dest}` another default"
                errors.add(message, place, "state it on one of them only")


def _comparable_default(argument: Argument) -> object:
    if argument.default_expr:
        return argument.default_expr
    if argument.default and argument.default.value is not None:
        return v.identity(argument.default.value)
    return None


def _check_flags(errors: ErrorLog, command: Command) -> None:
    flags = _FlagTable(errors, command)
    for builtin in command.builtin_flags:
        setting = "add_help" if builtin.kind == "help" else builtin.kind
        owner = "x-presets" if builtin.kind == "preset" else f"x-parser.{setting}"
        place = command.keywords.get("x-parser", command.location)
        for flag in builtin.flags:
            flags.claim(flag, owner, place)
    for argument in command.arguments:
        place = argument.keywords.get("x-flags", argument.location)
        for flag in (*argument.flags, *argument.negative_flags):
            flags.claim(flag, argument, place)
    for argument in command.arguments:
        for old in argument.formerly:
            for flag in old.flags:
                flags.claim(flag, argument, old.location)
    for removal in command.removals:
        for flag in removal.old.flags:
            flags.claim(flag, "x-removed", removal.old.location)


class _FlagTable:
    """The owners of each flag of one command: arguments, or the names of parser settings."""

    def __init__(self, errors: ErrorLog, command: Command) -> None:
        self.errors = errors
        self.command = command
        self._owners: dict[str, list[Argument | str]] = {}

    def claim(self, flag: str, owner: Argument | str, place: Location) -> None:
        key = flag.replace("_", "-") if self.command.modern and flag.startswith("--") else flag
        others = self._owners.setdefault(key, [])
        for other in others:
            if isinstance(owner, Argument) and isinstance(other, Argument):
                is_respelling = other is owner and self.command.modern and flag != owner.label
                if is_respelling or _share_a_name(owner, other):
                    continue
                if self._may_never_meet(owner, other):
                    self._check_same_constraints(owner, other)
                    continue
            name = other if isinstance(other, str) else other.name
            hint = "rename one, or give it other `x-flags`"
            self.errors.add(f"the flag `{flag}` is already taken by `{name}`", place, hint)
        others.append(owner)

    def _may_never_meet(self, argument: Argument, other: Argument) -> bool:
        """Return whether each exists only under an `x-when`, and not under the same ones."""
        conditions = self.command.conditions(argument)
        other_conditions = self.command.conditions(other)
        return bool(conditions and other_conditions) and conditions != other_conditions

    def _check_same_constraints(self, argument: Argument, other: Argument) -> None:
        if other.label == argument.label and _late_checks(other) != _late_checks(argument):
            message = f"`{other.name}` is also `{argument.label}`, with other constraints"
            self.errors.add(message, argument.location, "check them with `require` steps")


def _late_checks(argument: Argument) -> list[v.Constraint]:
    """Return the constraints left for after parsing, when only the flag tells what was given."""
    value = argument.value_reader.schema if argument.value_reader else argument.schema
    checks: list[v.Constraint] = [
        each for each in value.constraints if not isinstance(each, v.Types | v.Choices)
    ]
    if value is not argument.schema:
        for constraint in argument.schema.constraints:
            counted_by_nargs = argument.takes_many and isinstance(constraint, v.Size)
            if not counted_by_nargs and not isinstance(constraint, v.Types | v.Items):
                checks.append(constraint)
    return checks


def _check_attributes(errors: ErrorLog, command: Command, outer_dests: frozenset[str]) -> None:
    own_dest = command.subparsers.dest if command.subparsers else None
    if own_dest in outer_dests:
        message = f"a parent command already notes its subcommand in `{own_dest}`"
        errors.add(message, command.location, _RENAME_DEST)
    implied: dict[str, str] = {}  # by attribute: the first argument that has it with no `x-dest`
    positionals = {subcommand.name: subcommand.name for subcommand in command.subcommands}
    for argument in command.arguments:
        name, dest, place = argument.name, argument.dest, argument.location
        if dest == own_dest or dest in outer_dests:
            errors.add(f"`{dest}` already holds the subcommand", place, _RENAME_DEST)
        if "x-dest" not in argument.keywords:
            first = implied.setdefault(dest, name)
            if first != name:
                message = f"`{name}` and `{first}` both become `args.{dest}`"
                errors.add(message, place, "rename one; to share an attribute, use `x-dest`")
        if argument.positional:
            first = positionals.setdefault(dest, name)
            if first != name:
                message = f"the positional `{name}` would be mistaken for `{first}`"
                errors.add(message, place, "give it an attribute of its own")


def _check_subcommand_names(errors: ErrorLog, command: Command) -> None:
    words: set[str] = set()
    for subcommand in command.subcommands:
        for word in (subcommand.name, *subcommand.aliases):
            if word.split() != [word] or word.startswith("-"):
                errors.add(f"`{word}` cannot name a subcommand", subcommand.location)
            elif word in words:
                errors.add(f"`{word}` already names a subcommand", subcommand.location)
            words.add(word)


def _check_split_texts(errors: ErrorLog, command: Command) -> None:
    """Refuse a constraint that needs texts which are gone.

    Where one word is split and its parts are converted, their texts are checked one by one.
    """
    for argument in command.arguments:
        for constraint in argument.schema.constraints:
            if _converts_parts(argument) and v.looks_at_items(constraint, jointly=True):
                _report_lost_texts(errors, argument, constraint, argument.location)
    for rule in command.rules:
        for argument, constraint in _value_tests(command, rule.schema):
            if _converts_parts(argument) and v.looks_at_items(constraint, jointly=False):
                _report_lost_texts(errors, argument, constraint, rule.location)


def _converts_parts(argument: Argument) -> bool:
    reader = argument.value_reader
    return isinstance(reader, r.ListReader) and any(part.checks_text for part in reader.parts)


def _report_lost_texts(
    errors: ErrorLog, argument: Argument, constraint: v.Constraint, place: Location
) -> None:
    message = f'"{requirement(constraint)}" needs the texts of `{argument.name}`'
    hint = "use a `require` step, or give the items as words of their own"
    errors.add(f"{message}, which its `x-converter` replaces", place, hint)


def _value_tests(command: Command, value: v.ValueSchema) -> Iterator[tuple[Argument, v.Constraint]]:
    """Yield what a rule asks about the values of arguments."""
    for constraint in value.constraints:
        for branch in branches(constraint):
            yield from _value_tests(command, branch)
        if isinstance(constraint, v.Member):
            member = command.members[constraint.name]
            if isinstance(member, Command):
                yield from _value_tests(member, constraint.schema)
            else:
                yield from ((member, inner) for inner in constraint.schema.constraints)


def _is_bare_list(argument: Argument) -> bool:
    has_default = argument.default or argument.default_expr
    return argument.positional and argument.nargs == "*" and not has_default


def _check_groups(errors: ErrorLog, command: Command) -> None:
    groups = {group.name: group for group in command.groups}
    for argument in command.arguments:
        if "x-group" not in argument.keywords or argument.group is None:
            continue
        place = argument.keywords["x-group"]
        if argument.group not in groups:
            hint = suggest(argument.group, groups) or "declare it in `x-groups`"
            errors.add_unknown(argument.group, f"there is no group `{argument.group}`", place, hint)
        elif groups[argument.group].exclusive and (argument.required or argument.nargs == "..."):
            hint = "make the group `required` instead"
            errors.add("an argument of an exclusive group must be optional", place, hint)
        elif groups[argument.group].exclusive and _is_bare_list(argument):
            hint = 'argparse counts it as required without one; add `"default": []`'
            errors.add("a positional list in an exclusive group needs a default", place, hint)
    used = {argument.group for argument in command.arguments}
    for group in command.groups:
        cannot_be_met = group.exclusive and group.required and group.name not in used
        if cannot_be_met and not errors.diagnostics:
            errors.add(f"the required group `{group.name}` has no arguments", group.location)
