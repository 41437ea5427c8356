"""`x-parser` and `x-groups`: the settings of a command's parser, and its help sections."""

from dataclasses import replace
from typing import Any

from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Group, Options, Removal, Subparsers
from argsmith.schema.arguments import check_flag, condition
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.names import Naming
from argsmith.schema.stack import Entry, SchemaStack

_AS_WRITTEN = ("style", "prog", "script", "usage", "epilog", "version", "add_help", "spelling")
_WHOLE_COMMAND_LINE = ("script", "unknown", "env_prefix", "config", "print_config", "explain")


def read_options(
    scope: ExpressionScope, stack: SchemaStack, outer: Options | None, *, nested: bool
) -> Options:
    """Return a command's settings. A subcommand or an entry of `x-parsers` inherits `outer`."""
    options = _inherited(outer, nested=nested)
    entries = stack.entries("x-parser")
    style = entries["style"].value if "style" in entries else options.style
    stock = style == "stock"
    changes: dict[str, Any] = {}
    if outer is None or nested:
        changes["allow_abbrev"] = stock
    for key, entry in entries.items():
        if outer and _is_top_level_only(key, entry, outer, nested=nested):
            scope.errors.add(f"`{key}` belongs in the top-level `x-parser`", entry.place)
        elif key in _AS_WRITTEN:
            changes[key] = entry.value
        elif key == "allow_abbrev":
            if entry.value and not stock:
                scope.errors.add("only the stock style has abbreviations", entry.place)
            changes[key] = entry.value
        elif key == "first":
            _check_first(stack, entry, stock=stock)
            changes[key] = entry.value
        elif key == "formatter":
            changes[key] = None if entry.value == "default" else entry.value
        elif key == "unknown":
            changes["ignore_unknown"] = entry.value == "ignore"
        elif key == "env_prefix":
            changes[key] = entry.value.removesuffix("_") + "_"
        elif key != "commands":
            changes[key] = _flags(scope, key, entry)
    options = replace(options, **changes)
    if options.print_config and not options.config and "print_config" in entries:
        message = "`print_config` needs `config`, which reads what it prints"
        scope.errors.add(message, entries["print_config"].place, 'add `"config": true`')
    return options


def _inherited(outer: Options | None, *, nested: bool) -> Options:
    """Return the settings that a command has before its own `x-parser` is read."""
    options = replace(outer, first=None) if outer else Options()
    if nested:  # argparse passes nothing on to a subparser; modern keeps the formatter
        formatter = options.formatter if options.style == "modern" else None
        options = replace(options, prog=None, usage=None, epilog=None, version=None)
        options = replace(options, add_help=True, formatter=formatter)
    return options


def _is_top_level_only(key: str, entry: Entry, outer: Options, *, nested: bool) -> bool:
    """Return whether a command that inherits `outer` may not have this setting."""
    if key == "style":
        return bool(entry.value != outer.style)
    return key == "first" or (nested and key in _WHOLE_COMMAND_LINE)


def _check_first(stack: SchemaStack, first: Entry, *, stock: bool) -> None:
    parsers = stack.entries("x-parsers")
    if not stock:
        hint = "the modern style reads config files with `config`"
        stack.errors.add("only the stock style has `first`", first.place, hint)
    elif first.value not in parsers:
        message = f"`{first.value}` is not an entry of `x-parsers`"
        stack.errors.add(message, first.place, suggest(first.value, parsers))


def _flags(scope: ExpressionScope, key: str, entry: Entry) -> tuple[str, ...]:
    """Return the flags of a setting such as `config`: true, false, a flag or a list of flags."""
    if entry.value is False:
        return ()
    if entry.value is True:
        flags = [f"--{key.replace('_', '-')}"]
    elif isinstance(entry.value, str):
        flags = [entry.value]
    else:
        flags = entry.value
    for flag in flags:
        check_flag(scope, flag, entry.place)
    return tuple(flags)


def builtin_flags(options: Options, arguments: tuple[Argument, ...]) -> tuple[BuiltinFlag, ...]:
    flags = []
    if options.add_help:
        flags.append(BuiltinFlag("help", ("-h", "--help"), "Show the help and exit."))
    has_own_version = any(isinstance(argument.reader, r.ShowVersion) for argument in arguments)
    if options.version is not None and not has_own_version:
        flags.append(BuiltinFlag("version", ("--version",), "Show the version and exit."))
    if options.config:
        text = (
            "Read values from a JSON, TOML or YAML file. A later file wins, and flags win over all."
        )
        flags.append(BuiltinFlag("config", options.config, text, "FILE"))
    if options.print_config:
        text = "Print JSON that replays this run, and exit."
        flags.append(BuiltinFlag("print_config", options.print_config, text))
    if options.explain:
        text = "Print each value and where it came from, and exit."
        flags.append(BuiltinFlag("explain", options.explain, text))
    if options.presets:
        text = "Start from a named set of values. Files and flags win over it."
        flags.append(BuiltinFlag("preset", ("--preset",), text, "NAME"))
    return tuple(flags)


def read_removals(
    scope: ExpressionScope, stack: SchemaStack, naming: Naming, arguments: tuple[Argument, ...]
) -> tuple[Removal, ...]:
    """Return the entries of `x-removed`, without a flag that another argument now has."""
    in_use = {flag for each in arguments for flag in (*each.flags, *each.negative_flags)}
    removals = []
    for name, entry in stack.entries("x-removed").items():
        old = naming.old_name(name, replace(entry.place, key=True))
        check_flag(scope, old.flags[0], old.location)
        flags = tuple(flag for flag in old.flags if flag not in in_use)
        removals.append(Removal(replace(old, flags=flags), entry.value))
    return tuple(removals)


def under_headings(groups: tuple[Group, ...], arguments: tuple[Argument, ...]) -> tuple[Group, ...]:
    """Return the groups, with an exclusive one that lies inside one section under its heading."""
    headings = {each.path: each.group for each in arguments if each.section and not each.variants}
    homes: dict[str | None, set[str | None]] = {}
    for argument in arguments:
        homes.setdefault(argument.group, set()).add(headings.get(argument.path[:-1]))
    allowed = {group.name for group in groups if group.is_heading}
    placed = []
    for group in groups:
        home = homes.get(group.name, set())
        if group.exclusive and group.parent is None and len(home) == 1 and home <= allowed:
            group = replace(group, parent=home.pop())
        placed.append(group)
    return tuple(placed)


def read_subparsers(stack: SchemaStack, dest: str, position: int) -> Subparsers:
    settings: dict[str, Any] = {"dest": dest}
    if commands := stack.entries("x-parser").get("commands"):
        settings.update(commands.value)
    return Subparsers(**settings, position=position)


def read_groups(scope: ExpressionScope, stack: SchemaStack) -> tuple[Group, ...]:
    entries = stack.entries("x-groups")
    sections = [name for name, entry in entries.items() if not entry.value.get("exclusive")]
    return tuple(_group(scope, name, entry, sections) for name, entry in entries.items())


def _group(scope: ExpressionScope, name: str, entry: Entry, sections: list[str]) -> Group:
    data, place = entry.value, entry.place
    exclusive = data.get("exclusive", False)
    for key in ("required", "parent"):
        if data.get(key) and not exclusive:
            message = f"only an exclusive group takes `{key}`"
            scope.errors.add(message, place.child(key, key=True), 'add `"exclusive": true`')
    parent = data.get("parent")
    if parent is not None and parent not in sections:
        message = f"`{parent}` is not a help section in `x-groups`"
        scope.errors.add_unknown(parent, message, place.child("parent"), suggest(parent, sections))
    return Group(
        name=name,
        title=data.get("title", name),
        description=data.get("description") or None,
        exclusive=exclusive,
        required=data.get("required", False),
        parent=parent,
        when=condition(scope, data.get("x-when"), place.child("x-when")),
        location=place,
    )
