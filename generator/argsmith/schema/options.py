"""`x-parser` and `x-groups`: the settings of a command's parser, and its help sections."""

from dataclasses import replace
from typing import Any

from argsmith.diagnostics import suggest
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Group, Options, Subparsers
from argsmith.schema.arguments import check_flag, condition
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.stack import SchemaStack

_AS_WRITTEN = ("style", "prog", "usage", "epilog", "version", "add_help", "spelling")
_WHOLE_COMMAND_LINE = ("style", "unknown", "env_prefix", "config", "print_config", "explain")


def read_options(
    scope: ExpressionScope, stack: SchemaStack, outer: Options | None, *, nested: bool
) -> Options:
    """`outer` is what a subcommand or an entry of `x-parsers` inherits from."""
    options = replace(outer, first=None) if outer else Options()
    if nested:  # argparse passes nothing on to a subparser; modern keeps the formatter
        formatter = options.formatter if options.style == "modern" else None
        options = replace(options, prog=None, usage=None, epilog=None, version=None)
        options = replace(options, add_help=True, formatter=formatter)
    changes: dict[str, Any] = {}
    entries = stack.entries("x-parser")
    stock = entries.get("style", (options.style,))[0] == "stock"
    if outer is None or nested:
        changes["allow_abbrev"] = stock
    for key, (data, place) in entries.items():
        fixed = _WHOLE_COMMAND_LINE if nested else ("style",) if outer else ()
        if (key in fixed or (key == "first" and outer)) and not (
            key == "style" and data == options.style
        ):
            scope.documents.error(f"`{key}` belongs in the top-level `x-parser`", place)
        elif key in _AS_WRITTEN:
            changes[key] = data
        elif key == "allow_abbrev":
            if data and not stock:
                scope.documents.error("only the stock style has abbreviations", place)
            changes[key] = data
        elif key == "first":
            parsers = stack.entries("x-parsers")
            if not stock:
                hint = "the modern style reads config files with `config`"
                scope.documents.error("only the stock style has `first`", place, hint)
            elif data not in parsers:
                message = f"`{data}` is not an entry of `x-parsers`"
                scope.documents.error(message, place, suggest(data, parsers))
            changes[key] = data
        elif key == "formatter":
            changes[key] = None if data == "default" else data
        elif key == "unknown":
            changes["ignore_unknown"] = data == "ignore"
        elif key == "env_prefix":
            changes[key] = data.removesuffix("_") + "_"
        elif key != "commands":
            usual = [f"--{key.replace('_', '-')}"] if data else []
            flags = usual if isinstance(data, bool) else [data] if isinstance(data, str) else data
            for flag in flags:
                check_flag(scope, flag, place)
            changes[key] = tuple(flags)
    options = replace(options, **changes)
    if options.print_config and not options.config and "print_config" in entries:
        message = "`print_config` needs `config`, which reads what it prints"
        scope.documents.error(message, entries["print_config"][1], 'add `"config": true`')
    return options


def builtin_flags(options: Options, arguments: tuple[Argument, ...]) -> tuple[BuiltinFlag, ...]:
    version = options.version is not None and not any(
        isinstance(a.reader, r.ShowVersion) for a in arguments
    )
    config = (
        "Read values from a JSON, TOML or YAML file. A later file wins, and flags win over all."
    )
    flags = (
        BuiltinFlag("help", ("-h", "--help") * options.add_help, "Show the help and exit."),
        BuiltinFlag("version", ("--version",) * version, "Show the version and exit."),
        BuiltinFlag("config", options.config, config, "FILE"),
        BuiltinFlag(
            "print_config", options.print_config, "Print JSON that replays this run, and exit."
        ),
        BuiltinFlag(
            "explain", options.explain, "Print each value and where it came from, and exit."
        ),
    )
    return tuple(flag for flag in flags if flag.flags)


def read_subparsers(stack: SchemaStack, dest: str, position: int) -> Subparsers:
    settings: dict[str, Any] = stack.entries("x-parser").get("commands", ({},))[0]
    return Subparsers(**{"dest": dest, **settings}, position=position)


def read_groups(scope: ExpressionScope, stack: SchemaStack) -> tuple[Group, ...]:
    entries = stack.entries("x-groups")
    sections = [name for name, (data, _) in entries.items() if not data.get("exclusive")]
    groups = []
    for name, (data, place) in entries.items():
        exclusive, parent = data.get("exclusive", False), data.get("parent")
        for key in ("required", "parent"):
            if data.get(key) and not exclusive:
                message = f"only an exclusive group takes `{key}`"
                scope.documents.error(
                    message, place.child(key, key=True), 'add `"exclusive": true`'
                )
        if parent is not None and parent not in sections:
            message = f"`{parent}` is not a help section in `x-groups`"
            hint = suggest(parent, sections)
            scope.documents.unknown(parent, message, place.child("parent"), hint)
        group = Group(
            name=name,
            title=data.get("title", name),
            description=data.get("description") or None,
            exclusive=exclusive,
            required=data.get("required", False),
            parent=parent,
            when=condition(scope, data.get("x-when"), place.child("x-when")),
            location=place,
        )
        groups.append(group)
    return tuple(groups)
