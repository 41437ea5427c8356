"""The helpers at the foot of a module: only those that it uses, doing only what it needs."""

import functools
import re
from collections.abc import Iterator

import jinja2

from argsmith.model.arguments import Argument
from argsmith.model.commands import Module
from argsmith.render.python.context import Context
from argsmith.render.templating import environment

_FOLDER = "python/helpers/"
_PRIVATE_NAME = re.compile(r"(?<![\w.])(?<!    def )_\w+")
_HOOKS = {"ignore_unknown", "check", "steps", "settings", "deprecated", "texts", "verbatim"}


@functools.cache
def templates() -> jinja2.Environment:
    return environment()


@functools.cache
def _helper_names() -> list[str]:
    found = templates().list_templates(filter_func=lambda name: name.startswith(_FOLDER))
    return [name.removeprefix(_FOLDER).partition(".")[0] for name in found]


def needs_subclass(context: Context) -> bool:
    options = [command.options for command in context.module.commands]
    asked = any(o.config or o.explain for o in options) or "_Parser" in context.helpers
    return context.modern or asked or bool(context.features & _HOOKS)


def helpers(context: Context) -> list[str]:
    """The source of each helper that is used, and of each that those use."""
    uses = _features(context)
    chain = "self._chain()" if "subcommands" in uses else "[self]"
    known = _helper_names()
    texts: dict[str, str] = {}

    def rename(found: re.Match[str]) -> str:
        return context.helper(found[0]) if found[0] in known else found[0]

    while pending := [name for name in context.helpers if name not in texts]:
        for name in pending:
            text = templates().get_template(f"{_FOLDER}{name}.py.j2").render(uses=uses, chain=chain)
            context.modules.update(re.findall(r"\b(os|re|sys)\.\w", text))
            texts[name] = _PRIVATE_NAME.sub(rename, text).rstrip()
    return [texts[name] for name in sorted(texts, key=lambda name: (name != "_Parser", name))]


def _features(context: Context) -> frozenset[str]:
    module, modern = context.module, context.modern
    levels = [path[-1] for path in module.walk()]
    arguments = [argument for level in levels for argument in level.arguments]
    words = [argument.word for argument in arguments if argument.word]
    options = [command.options for command in module.commands]
    uses = set(context.features)
    found = {
        "modern": modern,
        "subcommands": any(level.chooser for level in levels),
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
        "wordless": any(a.action in ("count", "store_const", "append_const") for a in arguments),
        "appends": any(a.action in ("append", "append_const", "extend") for a in arguments),
        "unicode": modern and not _is_ascii(module),
    }
    uses |= {name for name, used in found.items() if used}
    required = any(a.required for a in arguments) or any(
        c.chooser and c.chooser.required for c in levels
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
        or ("print_config" in uses and any(w.converter or w.words or w.parts for w in words)),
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
            (command.name, command.title, command.description, command.aliases, command.chooser)
        )
        yield str((options.prog, options.usage, options.epilog, options.version, command.groups))
        for a in command.arguments:
            yield str((a.dest, a.flags, a.description, a.metavar, a.default, a.choices))
            yield a.description_expr.code if a.description_expr else ""
