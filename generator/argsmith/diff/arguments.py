"""Rules about an argument that both schemas have: its names, its default and who can give it."""

from collections.abc import Iterator
from itertools import chain

from argsmith.diff import probes
from argsmith.diff.change import Change, code, listing
from argsmith.diff.flags import flags_of
from argsmith.diff.pairing import ArgumentPair
from argsmith.model.arguments import Argument
from argsmith.model.secrets import WHOLE, Part
from argsmith.model.steps import Expr
from argsmith.model.values import Json


def kind_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = _kind(pair.old), _kind(pair.new)
    if old != new:
        gains_flag = pair.old.read_only and pair.new.stores and not pair.new.positional
        uses = probes.giving(pair.path, pair.old, refused=False)
        message = f"{old} became {new}"
        yield pair.change(not gains_flag, message, "x-positional readOnly x-action", old, new, uses)


def dest_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = f"args.{pair.old.dest}", f"args.{pair.new.dest}"
    if old != new:
        uses = chain(
            probes.giving(pair.path, pair.old, refused=False), probes.leaving_out(pair.path)
        )
        yield pair.change(True, "its value goes to another attribute", "x-dest", old, new, uses)


def property_renamed(pair: ArgumentPair) -> Iterator[Change]:
    if pair.old.name != pair.new.name:
        breaking = bool(pair.path[0].options.config) and pair.old.stores
        message = "its key in config files changed" if breaking else "its property was renamed"
        uses = probes.from_config(pair.path, pair.old)
        yield pair.change(breaking, message, "", pair.old.name, pair.new.name, uses)


def default_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = default_of(pair.old), default_of(pair.new)
    if old != new:
        unused = pair.old.required and not pair.commands.old.conditions(pair.old)
        message = "the default changed" + (", but a value was required" if unused else "")
        uses = probes.leaving_out(pair.path, pair.old.name)
        yield pair.change(not unused, message, "x-default default", old, new, uses)


def default_reread(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old, pair.new
    if (
        old.value_reader != new.value_reader
        and old.default == new.default
        and (misread(old) or misread(new, old))
    ):
        message = "its default is not a valid word, and is now read in another way"
        texts = default_of(old), default_of(new)
        uses = probes.leaving_out(pair.path, old.name, refused=True)
        yield pair.change(True, message, "default", *texts, uses)


def requirement_changed(pair: ArgumentPair) -> Iterator[Change]:
    if pair.old.required != pair.new.required:
        old, new = ("required" if a.required else "optional" for a in (pair.old, pair.new))
        uses = probes.leaving_out(pair.path, pair.old.name, refused=True)
        yield pair.change(pair.new.required, f"it is now {new}", "required", old, new, uses)


def condition_changed(pair: ArgumentPair) -> Iterator[Change]:
    old = [when.code for when in pair.commands.old.conditions(pair.old)]
    new = [when.code for when in pair.commands.new.conditions(pair.new)]
    if set(old) != set(new):
        # Where it now exists, it is like a new argument, and new flags have their own rules.
        safe = set(new) < set(old) and not (pair.new.required or pair.new.positional)
        message = f"it exists for {'more' if set(new) < set(old) else 'other'} parameter values"
        yield pair.change(not safe, message, "x-when", listing(old), listing(new))


def variable_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old.env, pair.new.env
    if old and old != new:
        message = f"its environment variable was {'renamed' if new else 'removed'}"
        uses = probes.from_environment(pair.path, pair.old)
        yield pair.change(True, message, "x-env", old, new, uses)
    elif new and not old:
        yield pair.change(False, "an environment variable can now give it", "x-env", old, new)


def flag_added(pair: ArgumentPair) -> Iterator[Change]:
    old, new = flags_of(pair.old), flags_of(pair.new)
    if old and set(old) < set(new):
        yield pair.change(False, "it has more flags", "x-flags", listing(old), listing(new))


def deprecation_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = pair.old.deprecated, pair.new.deprecated
    if old != new:
        message = "it is now deprecated, but still works" if new else "it is no longer deprecated"
        yield pair.change(False, message, "deprecated", code(old), code(new))


def secrecy_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = set(pair.old.secrets), set(pair.new.secrets)
    if old != new:
        exposed = [part for part in old if not any(part[: len(kept)] == kept for kept in new)]
        message = "a secret can now be printed" if exposed else "more of it is kept secret"
        yield pair.change(bool(exposed), message, "writeOnly", _secrecy(old), _secrecy(new))


def help_changed(pair: ArgumentPair) -> Iterator[Change]:
    old, new = _help(pair.old), _help(pair.new)
    for keyword in old:
        if old[keyword] != new[keyword]:
            yield pair.change(False, f"`{keyword}` changed", keyword, old[keyword], new[keyword])


def default_of(argument: Argument) -> str | None:
    """The default as text, which tells `30` from `30.0`. None: the attribute is not there."""
    if argument.default_expr:
        return f"x-default: {argument.default_expr.code}"
    if argument.default:
        return code(argument.default.value)
    return "null" if argument.stores else None


def misread(argument: Argument, *earlier: Argument) -> bool:
    """Whether stock argparse reads an invalid default as a word, which may fail every run."""
    word, default = argument.value_reader, argument.default
    if not (word and default and isinstance(default.value, str)):
        return False
    converts = word.named_words or word.converter or word.json or word.types != ("string",)
    return bool(converts) and any(each.default_problem for each in (argument, *earlier))


def shown(value: Json | Expr) -> str | None:
    """A keyword's value, or None if it is not set."""
    if isinstance(value, Expr):
        return value.code
    return code(value) if value else None


def _secrecy(parts: set[Part]) -> str:
    if WHOLE in parts:
        return "a secret"
    names = sorted(".".join("*" if key is None else key for key in part) for part in parts)
    return f"secret in {', '.join(names)}" if names else "no secret"


def _kind(argument: Argument) -> str:
    if argument.read_only:
        return "a read-only attribute"
    if not argument.stores:
        return f"a {argument.action} flag"
    return "a positional" if argument.positional else "an option"


def _help(argument: Argument) -> dict[str, str | None]:
    """All that changes help, docs, completions or types, and never a result."""
    values = {
        "description": argument.description,
        "x-description": argument.description_expr,
        "examples": argument.examples,
        "format": argument.format,
        "x-metavar": argument.metavar,
        "x-group": argument.group,
        "x-hidden": argument.hidden,
        "x-complete": argument.complete,
        "x-annotation": argument.annotation,
    }
    return {keyword: shown(value) for keyword, value in values.items()}


RULES = (
    kind_changed,
    dest_changed,
    property_renamed,
    default_changed,
    default_reread,
    requirement_changed,
    condition_changed,
    variable_changed,
    flag_added,
    deprecation_changed,
    secrecy_changed,
    help_changed,
)
