"""What a module's parser class and helpers must be able to do."""

from collections.abc import Iterator

from argsmith.model.arguments import Argument
from argsmith.model.commands import Module
from argsmith.render.python.context import Context

_HOOKS = {
    "first",
    "ignore_unknown",
    "check",
    "steps",
    "settings",
    "deprecated",
    "texts",
    "verbatim",
}


def needs_subclass(context: Context) -> bool:
    options = [command.options for command in context.module.commands]
    asked = any(o.config or o.explain for o in options) or "_Parser" in context.helpers
    return context.modern or asked or bool(context.features & _HOOKS)


def features(context: Context) -> frozenset[str]:
    """The names that the templates of the helpers look for in `uses`."""
    module, modern = context.module, context.modern
    levels = [path[-1] for path in module.walk()]
    arguments = [argument for level in levels for argument in level.arguments]
    words = [argument.value_reader for argument in arguments if argument.value_reader]
    options = [command.options for command in module.commands]
    uses = set(context.features)
    found = {
        "modern": modern,
        "subcommands": any(level.subparsers for level in levels),
        "config": any(o.config for o in options),
        "print_config": any(o.print_config for o in options),
        "explain": any(o.explain for o in options),
        "env": any(argument.env for argument in arguments),
        "switches": "_Switch" in context.helpers,
        "negatives": any(argument.negative_flags for argument in arguments),
        "groups": any(group.exclusive for level in levels for group in level.groups),
        "choices": any(a.choices or a.choices_expr for a in arguments),
        "positionals": any(argument.positional for argument in arguments),
        "shared": any(len({a.dest for a in c.arguments}) < len(c.arguments) for c in levels),
        "inherited": any(
            not below.default_owners.keys().isdisjoint(above.default_owners)
            for *parents, below in module.walk()
            for above in parents
        ),
        "constants": any(a.action == "store_const" for a in arguments),
        "wordless": any(a.action in ("count", "append_const") for a in arguments),
        "appends": any(a.action in ("append", "append_const", "extend") for a in arguments),
        "unicode": modern and not _is_ascii(module),
    }
    uses |= {name for name, used in found.items() if used}
    required = any(a.required for a in arguments) or any(
        c.subparsers and c.subparsers.required for c in levels
    )
    settings = bool(uses & {"config", "env"})
    greedy = any(a.flags and a.nargs in ("?", "*", "+") for a in arguments)
    derived = {
        "loads": settings,
        "requests": bool(uses & {"config", "explain"}),
        "records": modern
        or settings
        or bool(uses & {"check", "deprecated", "explain", "late_defaults", "subcommands"}),
        # argparse's own tests of these come too early, and differ between versions.
        "defers": (modern or settings) and (required or "groups" in uses),
        "spells": "texts" in uses
        or ("print_config" in uses and any(w.converter or w.named_words or w.parts for w in words)),
        "swallows": modern and greedy and bool(uses & {"positionals", "subcommands"}),
        "copies": modern and any(map(_has_mutable_default, arguments)),
    }
    uses |= {name for name, used in derived.items() if used}
    validates = uses & {"check", "defers", "loads"}
    return frozenset(uses | ({"validates"} if validates else set()))


def _has_mutable_default(argument: Argument) -> bool:
    return bool(argument.default_expr) or bool(
        argument.default and isinstance(argument.default.value, list | dict)
    )


def _is_ascii(module: Module) -> bool:
    return all(text.isascii() for text in _help_texts(module))


def _help_texts(module: Module) -> Iterator[str]:
    for *_, command in module.walk():
        options = command.options
        yield str(
            (command.name, command.title, command.description, command.aliases, command.subparsers)
        )
        yield str((options.prog, options.usage, options.epilog, options.version, command.groups))
        for a in command.arguments:
            yield str((a.dest, a.flags, a.description, a.metavar, a.default, a.choices))
            yield a.description_expr.code if a.description_expr else ""
