"""Arguments of one command that cannot stand together."""

from collections import ChainMap
from collections.abc import Iterator

from argsmith.analysis.rules import branches
from argsmith.analysis.validation import given_problem
from argsmith.analysis.wording import requirement
from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.schema.errors import ErrorLog


def check_command(errors: ErrorLog, command: Command, outer_dests: frozenset[str]) -> None:
    """`outer_dests` are the attributes in which the parents note their subcommand."""
    _check_flags(errors, command)
    _check_names(errors, command, outer_dests)
    _check_groups(errors, command)
    if command.modern:
        _check_shared_defaults(errors, command)
    _check_split_texts(errors, command)
    if command.subparsers and command.options.formatter == "metavar_type":
        message = "argparse's `metavar_type` formatter cannot print subcommands"
        place = command.keywords.get("x-parser.formatter", command.location)
        errors.add(message, place, "use another `formatter`")
    for argument in command.arguments:
        if isinstance(argument.reader, r.ShowVersion) and command.options.version is None:
            hint = "set `version` in `x-parser`"
            errors.add("there is no version to print", argument.keywords["x-action"], hint)


def check_examples(errors: ErrorLog, command: Command, place: Location) -> None:
    for index, example in enumerate(command.examples):
        if not isinstance(example, dict):
            hint = 'write the given values, such as {"lr": 0.1}'
            errors.add("an example of a command must be an object", place.child(index), hint)
        elif found := given_problem(command, example):
            errors.add(f"this example would be refused: {found}", place.child(index))


def check_variables(errors: ErrorLog, command: Command, outer: ChainMap[str, Argument]) -> None:
    """`outer` are the readers of each environment variable in the commands above."""
    readers = outer.new_child()
    for argument in command.arguments:
        other = readers.setdefault(argument.env, argument) if argument.env else argument
        inherited = argument.env in outer and other.dest == argument.dest
        if other is not argument and not inherited:
            message = f"`{other.name}` already reads the variable `{argument.env}`"
            place = argument.keywords.get("x-env", argument.location)
            errors.add(message, place, "set another `x-env`")
    for subcommand in command.subcommands:
        check_variables(errors, subcommand, readers)


def _check_shared_defaults(errors: ErrorLog, command: Command) -> None:
    stated: dict[object, tuple[Argument, object]] = {}
    for argument in command.arguments:
        place = argument.keywords.get("x-default") or argument.keywords.get("default")
        value = argument.default.value if argument.default else None
        default = argument.default_expr or (None if value is None else v.identity(value))
        if place and default:
            key = argument.dest, command.conditions(argument)
            other, its_default = stated.setdefault(key, (argument, default))
            if its_default != default:
                message = f"`{other.name}` gives `args.{argument.dest}` another default"
                errors.add(message, place, "state it on one of them only")


def _check_flags(errors: ErrorLog, command: Command) -> None:
    owners: dict[str, list[Argument | str]] = {}

    def claim(flag: str, owner: Argument | str, place: Location) -> None:
        same = flag.replace("_", "-") if command.modern and flag.startswith("--") else flag
        for other in owners.setdefault(same, []):
            if isinstance(owner, Argument) and isinstance(other, Argument):
                conditions = command.conditions(owner), command.conditions(other)
                respelled = other is owner and command.modern and flag != owner.label
                if respelled:
                    continue
                if all(conditions) and conditions[0] != conditions[1]:  # they need not meet
                    if other.label == owner.label and _checks(other) != _checks(owner):
                        message = f"`{other.name}` is also `{owner.label}`, with other constraints"
                        errors.add(message, owner.location, "check them with `require` steps")
                    continue
            name = other if isinstance(other, str) else other.name
            hint = "rename one, or give it other `x-flags`"
            errors.add(f"the flag `{flag}` is already taken by `{name}`", place, hint)
        owners[same].append(owner)

    for builtin in command.builtin_flags:
        for flag in builtin.flags:
            setting = "add_help" if builtin.kind == "help" else builtin.kind
            claim(flag, f"x-parser.{setting}", command.keywords.get("x-parser", command.location))
    for argument in command.arguments:
        for flag in (*argument.flags, *argument.negative_flags):
            claim(flag, argument, argument.keywords.get("x-flags", argument.location))


def _checks(argument: Argument) -> list[v.Constraint]:
    """The constraints that are left for after parsing, when only the flag tells what was given."""
    value = argument.value_reader.schema if argument.value_reader else argument.schema
    own = [c for c in value.constraints if not isinstance(c, v.Types | v.Choices)]
    whole = argument.schema.constraints if value is not argument.schema else ()
    counted = v.Size if argument.takes_many else v.Types  # `nargs` sees to the size
    return [*own, *(c for c in whole if not isinstance(c, v.Types | v.Items | counted))]


def _check_names(errors: ErrorLog, command: Command, outer_dests: frozenset[str]) -> None:
    own_dest = command.subparsers.dest if command.subparsers else None
    rename = "set another `dest` in `x-parser.commands`"
    if own_dest in outer_dests:
        message = f"a parent command already notes its subcommand in `{own_dest}`"
        errors.add(message, command.location, rename)
    implied: dict[str, str] = {}
    labels = {subcommand.name: subcommand.name for subcommand in command.subcommands}
    for argument in command.arguments:
        name, place = argument.name, argument.location
        if argument.dest == own_dest or argument.dest in outer_dests:
            errors.add(f"`{argument.dest}` already holds the subcommand", place, rename)
        if "x-dest" not in argument.keywords and implied.setdefault(argument.dest, name) != name:
            message = f"`{name}` and `{implied[argument.dest]}` both become `args.{argument.dest}`"
            errors.add(message, place, "rename one; to share an attribute, use `x-dest`")
        if argument.positional and labels.setdefault(argument.dest, name) != name:
            message = f"the positional `{name}` would be mistaken for `{labels[argument.dest]}`"
            errors.add(message, place, "give it an attribute of its own")
    words: set[str] = set()
    for subcommand in command.subcommands:
        for word in (subcommand.name, *subcommand.aliases):
            if word.split() != [word] or word.startswith("-"):
                errors.add(f"`{word}` cannot name a subcommand", subcommand.location)
            elif word in words:
                errors.add(f"`{word}` already names a subcommand", subcommand.location)
            words.add(word)


def _check_split_texts(errors: ErrorLog, command: Command) -> None:
    """Where one word is split and its parts are converted, their texts are checked one by one."""
    checks = [(a, c, a.location) for a in command.arguments for c in a.schema.constraints]
    for rule in command.rules:
        checks += [(a, c, rule.location) for a, c in _value_tests(command, rule.schema)]
    for argument, constraint, place in checks:
        reader = argument.value_reader
        converts = isinstance(reader, r.ListReader) and any(p.checks_text for p in reader.parts)
        is_own = place is argument.location
        if converts and v.looks_at_items(constraint, jointly=is_own):
            message = f'"{requirement(constraint)}" needs the texts of `{argument.name}`'
            hint = "use a `require` step, or give the items as words of their own"
            errors.add(f"{message}, which its `x-converter` replaces", place, hint)


def _value_tests(command: Command, value: v.ValueSchema) -> Iterator[tuple[Argument, v.Constraint]]:
    """What a rule asks about the values of arguments."""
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
        if argument.group is None:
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
        if group.exclusive and group.required and group.name not in used and not errors.diagnostics:
            errors.add(f"the required group `{group.name}` has no arguments", group.location)
