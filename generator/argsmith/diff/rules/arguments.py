"""Rules about an argument that both schemas have: its names, its default and who can give it."""

from collections.abc import Iterable, Iterator
from itertools import chain

from argsmith.diff import doubts, probes
from argsmith.diff.change import Change, Probe, code, listing, shown
from argsmith.diff.flag_table import flags_of
from argsmith.diff.harmless import keeps_text
from argsmith.diff.pairing import ArgumentPair, is_needed
from argsmith.diff.secrecy import SECRET, shown_value
from argsmith.diff.verdict import Verdict, breaks_if, may_break_if
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.secrets import WHOLE, Part
from argsmith.model.steps import Expr


def kind_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a change between option, positional, read-only attribute and help flag."""
    old, new = _kind(pair.old), _kind(pair.new)
    if old != new:
        gains_flag = pair.old.read_only and pair.new.stores and not pair.new.positional
        uses = chain(
            probes.giving(pair.path, pair.old, refused=False), probes.leaving_out(pair.path)
        )
        message, keywords = f"{old} became {new}", "x-positional readOnly x-action"
        change = pair.change(breaks_if(not gains_flag), message, keywords, old, new, uses)
        yield change.unless(_doubt_about_new_flag(pair) if gains_flag else None)


def dest_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a value that goes to another attribute."""
    commands = pair.commands
    old, new = _attribute(commands.old, pair.old), _attribute(commands.new, pair.new)
    is_declared = commands.moved_attributes.get(pair.old.dest) == pair.new.dest
    if old != new and not is_declared and not pair.follows_its_section:
        giving = probes.giving(pair.path, pair.old, refused=False)
        uses = chain(giving, probes.leaving_out(pair.path))
        yield pair.change(
            Verdict.BREAKING, "its value goes to another attribute", "x-dest", old, new, uses
        )


def property_renamed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a new property name, which is a key in config files and in a section's value."""
    if pair.old.name != pair.new.name and not pair.is_renamed and not pair.follows_its_section:
        verdict, message = Verdict.SAFE, "its property was renamed"
        if pair.old.stores and pair.path[0].options.config:
            verdict, message = Verdict.BREAKING, "its key in config files changed"
        elif pair.old.stores and len(pair.old.path) > 1:
            verdict, message = Verdict.BREAKING, "its key in the value of its section changed"
        uses = probes.from_config(pair.path, pair.old)
        yield pair.change(verdict, message, "", pair.old.name, pair.new.name, uses)


def default_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report another default, which is safe only if it was never used."""
    old, new = default_text(pair.old), default_text(pair.new)
    if old != new and not pair.has_section:
        message = "the default variant changed" if pair.are_selectors else "the default changed"
        uses: Iterable[Probe] = probes.leaving_out(pair.path, pair.old.name)
        if not is_needed(pair.old) or pair.commands.old.conditions(pair.old):
            is_computed = pair.old.default_expr or pair.new.default_expr
            steps = pair.commands.modules.new_code.attribute_uses(pair.commands.new_path)
            is_rewritten = pair.new.dest in steps.written
            verdict = Verdict.MAY_BREAK if is_computed or is_rewritten else Verdict.BREAKING
        elif _builds_on_default(pair.old):
            verdict, uses = Verdict.MAY_BREAK, probes.giving(pair.path, pair.old, refused=False)
            message += ", and the value that is required may build on it"
        else:
            verdict = Verdict.SAFE
            message += ", but a value was required"
        change = pair.change(verdict, message, "x-default default", *_shown_defaults(pair), uses)
        yield change.unless(_doubt_about(pair, pair.new.default_expr))


def default_reread(pair: ArgumentPair) -> Iterator[Change]:
    """Report an invalid default that stock argparse now hands to another reader."""
    old, new = pair.old, pair.new
    if old.value_reader == new.value_reader or old.default != new.default:
        return
    if misreads_default(old) or (_converts_default(new) and _either_default_is_invalid(pair)):
        message = "its default is not a valid word, and is now read in another way"
        uses = probes.leaving_out(pair.path, old.name, refused=True)
        yield pair.change(Verdict.MAY_BREAK, message, "default", *_shown_defaults(pair), uses)


def requirement_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report an argument that became required or optional."""
    is_required = is_needed(pair.new)
    if is_needed(pair.old) != is_required:
        old, new = ("optional", "required") if is_required else ("required", "optional")
        uses = probes.leaving_out(pair.path, pair.old.name, refused=True)
        yield pair.change(breaks_if(is_required), f"it is now {new}", "required", old, new, uses)


def condition_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report an argument that exists for other values of the parameters."""
    old = [when.code for when in pair.commands.old.conditions(pair.old)]
    new = [when.code for when in pair.commands.new.conditions(pair.new)]
    if set(old) != set(new):
        looser = set(new) < set(old)
        # Where it now exists, it is like a new argument, and new flags have their own rules.
        safe = looser and not (is_needed(pair.new) or pair.new.positional)
        message = f"it exists for {'more' if looser else 'other'} parameter values"
        change = pair.change(may_break_if(not safe), message, "x-when", listing(old), listing(new))
        yield change.unless(doubts.about_new_arguments(pair.commands, [pair.new]))


def variable_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report an environment variable that is new, renamed or gone."""
    old, new = pair.old.env, pair.new.env
    still_read = [each.env for each in pair.new.formerly]
    if pair.is_given_through_section:
        still_read += [each.env for each in pair.commands.new.namesakes[pair.old.name]]
    if old and old != new and old not in still_read:
        message = f"its environment variable was {'renamed' if new else 'removed'}"
        uses = probes.from_environment(pair.path, pair.old, old)
        yield pair.change(Verdict.BREAKING, message, "x-env", old, new, uses)
    elif new and not old:
        message = "an environment variable can now give it"
        change = pair.change(Verdict.SAFE, message, "x-env", old, new)
        yield change.unless(doubts.about_variable(pair.commands, new))


def flag_added(pair: ArgumentPair) -> Iterator[Change]:
    """Report an argument that keeps its flags and gains more."""
    old, new = flags_of(pair.old), flags_of(pair.new)
    if old and set(old) < set(new) and not pair.is_renamed:
        yield pair.change(Verdict.SAFE, "it has more flags", "x-flags", listing(old), listing(new))


def deprecation_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report an argument that became deprecated, or no longer is."""
    old, new = pair.old.deprecated, pair.new.deprecated
    if old != new:
        message = "it is now deprecated, but still works" if new else "it is no longer deprecated"
        yield pair.change(Verdict.SAFE, message, "deprecated", code(old), code(new))


def secrecy_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a change in which parts of the value are never printed."""
    old, new = set(pair.old.secrets), set(pair.new.secrets)
    if old != new:
        exposed = not all(_is_secret(part, new) for part in old)
        message = "a secret can now be printed" if exposed else "more of it is kept secret"
        yield pair.change(breaks_if(exposed), message, "writeOnly", _secrecy(old), _secrecy(new))


def help_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report each keyword that changes help, docs, completions or types, and never a result."""
    old, new = _help(pair.commands.old, pair.old), _help(pair.commands.new, pair.new)
    for keyword in old:
        if old[keyword] != new[keyword]:
            message = f"`{keyword}` changed"
            change = pair.change(Verdict.SAFE, message, keyword, old[keyword], new[keyword])
            yield change.unless(_doubt_about_help(pair, keyword))


def default_text(argument: Argument) -> str | None:
    """Return the default as text, which tells `30` from `30.0`; None if there is no attribute."""
    if argument.default_expr:
        return f"x-default: {argument.default_expr.code}"
    if argument.default:
        return code(argument.default.value)
    return "null" if argument.stores else None


def misreads_default(argument: Argument) -> bool:
    """Return whether argparse reads an invalid default as a word, which may fail every run."""
    return bool(argument.default_problem) and _converts_default(argument)


def _builds_on_default(argument: Argument) -> bool:
    """Return whether a use of the argument may add to its default, or may have no word."""
    adds = isinstance(argument.reader, r.Append | r.AppendConst | r.Extend | r.Count)
    may_be_empty = argument.positional and argument.nargs in ("?", "*", "...")
    return adds or may_be_empty or argument.map is not None


def _doubt_about(pair: ArgumentPair, expression: Expr | None) -> str | None:
    """Return why an expression of the new argument may fail when the parser is built."""
    is_risky = expression and pair.commands.modules.new_code.startup.kind_of(expression) is None
    return doubts.about_expression(expression) if is_risky else None


def _doubt_about_help(pair: ArgumentPair, keyword: str) -> str | None:
    if keyword == "x-description":
        startup = pair.commands.modules.new_code.startup
        return doubts.about_expression(startup.risk_in_help(pair.new.description_expr))
    if keyword == "x-hidden" and isinstance(pair.new.hidden, Expr):
        return _doubt_about(pair, pair.new.hidden)
    return None


def _doubt_about_new_flag(pair: ArgumentPair) -> str | None:
    """Return why an attribute that was read-only may get another value, though nobody gives it."""
    commands, new = pair.commands, pair.new
    if new.value_reader and not keeps_text(new):
        startup = commands.modules.new_code.startup
        is_read = new.default_expr or _converts_default(new)
        if is_read and startup.default_may_be_text(new):
            return "its default is now read as a word"
        if doubt := doubts.about_defaults_step(commands, new.dest):
            return doubt
    return doubts.about_own_code(commands, new)


def _shown_defaults(pair: ArgumentPair) -> tuple[str | None, str | None]:
    """Return both defaults. If either is a secret, the other may be one that it has replaced."""
    if pair.old.has_secret_default or pair.new.has_secret_default:
        return (
            SECRET if pair.old.states_default else None,
            SECRET if pair.new.states_default else None,
        )
    return default_text(pair.old), default_text(pair.new)


def _attribute(command: Command, argument: Argument) -> str:
    """Return the code that reads its attribute."""
    name = command.attribute_of(argument)
    owner = f"args.{argument.dest}".removesuffix(f".{name}")
    return f"getattr({owner}, {name!r})" if "." in name else f"{owner}.{name}"


def _converts_default(argument: Argument) -> bool:
    reader, default = argument.value_reader, argument.default
    if not (reader and default and isinstance(default.value, str)):
        return False
    if reader.named_words or isinstance(reader, r.ConverterReader | r.JsonReader):
        return True
    return reader.types != ("string",)


def _either_default_is_invalid(pair: ArgumentPair) -> bool:
    return bool(pair.old.default_problem or pair.new.default_problem)


def _is_secret(part: Part, secrets: set[Part]) -> bool:
    return any(part[: len(secret)] == secret for secret in secrets)


def _secrecy(parts: set[Part]) -> str:
    if WHOLE in parts:
        return "a secret"
    names = sorted(".".join("*" if key is None else key for key in part) for part in parts)
    return f"secret in {', '.join(names)}" if names else "no secret"


def _kind(argument: Argument) -> str:
    if argument.read_only:
        return "a read-only attribute"
    if not argument.stores:
        return f"a {argument.reader.action} flag"
    return "a positional" if argument.positional else "an option"


def _help(command: Command, argument: Argument) -> dict[str, str | None]:
    group = command.group_of(argument)
    # A section gives its members a heading, its groups a prefix and its selector a description.
    group_name = argument.group if len(argument.path) == 1 else group and group.title
    is_described = "description" in argument.keywords or "title" in argument.keywords
    values = {
        "description": argument.description if is_described else None,
        "x-description": argument.description_expr,
        "examples": [shown_value(argument, each) for each in argument.examples],
        "format": argument.format,
        "x-metavar": argument.metavar,
        "x-group": None if group and group.is_heading else group_name,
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
