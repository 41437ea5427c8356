"""Rules about `x-formerly` and `x-removed`."""

from collections.abc import Iterator

from argsmith.analysis.samples import argument_samples
from argsmith.diff import doubts, probes
from argsmith.diff.change import Change, Probe, Side, listing, shown
from argsmith.diff.pairing import ArgumentPair, CommandPair, place, takes_null
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model.arguments import Argument, OldName
from argsmith.model.commands import Command


def argument_renamed(pair: ArgumentPair) -> Iterator[Change]:
    """Report a new path under which the old one still works. A section speaks for its members."""
    if not pair.is_renamed or pair.follows_its_section:
        return
    message = f"it is now `{pair.new.name}`, and its old name still works"
    if pair.old.dest != pair.new.dest:
        message += f"; the script must read `args.{pair.new.dest}`, not `args.{pair.old.dest}`"
    change = pair.change(Verdict.SAFE, message, "x-formerly", pair.old.name, pair.new.name)
    if pair.old.dest != pair.new.dest:
        change = change.unless(doubts.about_attribute(pair.commands, pair.old.dest))
        change = change.unless(doubts.about_attribute(pair.commands, pair.new.dest))
    yield change.unless(_doubt_about_section(pair))


def former_name_changed(pair: ArgumentPair) -> Iterator[Change]:
    """Report an entry of `x-formerly` that is new, or that has stopped working."""
    olds = {each.name: each for each in _own_names(pair.commands.old, pair.old)}
    news = {each.name: each for each in _own_names(pair.commands.new, pair.new)}
    before, after = listing(olds), listing(news)
    working = {each.name for each in pair.new.formerly} | {pair.new.name}
    variables = {each.env for each in pair.new.formerly} | {pair.new.env, None}
    for name, old in olds.items():
        if name not in working:
            message = f"its former name `{name}` no longer works"
            yield pair.change(
                Verdict.BREAKING, message, "x-formerly", before, after, _uses(pair, old)
            )
        elif old.env not in variables:
            message = f"its former variable `{old.env}` is no longer read"
            uses = probes.from_environment(pair.path, pair.old, old.env)
            yield pair.change(Verdict.BREAKING, message, "x-formerly", before, after, uses)
    known = {pair.old.name, *(each.name for each in pair.old.formerly)}
    if not known.issuperset(news):
        yield pair.change(Verdict.SAFE, "it has more former names", "x-formerly", before, after)


def removal_changed(pair: CommandPair) -> Iterator[Change]:
    """Report changes to `x-removed`, but for an entry whose argument has only now been removed."""
    olds = {each.old.name: each for each in pair.old.removals}
    news = {each.old.name: each for each in pair.new.removals}
    for name in olds | news:
        old, new = olds.get(name), news.get(name)
        before = Side(shown(old and old.reason), old.old.location if old else pair.old.location)
        after = Side(
            shown(new and new.reason), new.old.location if new else place(pair.new, "x-removed")
        )
        element = pair.element(f"removed {name}")
        if new is None:
            reads_config = bool(pair.old_path[0].options.config)
            is_in_use = name in pair.new.members or name in pair.new.renamed
            message = f"its key is {'in use again' if is_in_use else 'no longer set aside'}"
            breaking = reads_config or (is_in_use and pair.has_layers)
            uses = [Probe(pair.old_path, config={name: 1})] if reads_config else []
            yield Change(breaks_if(breaking), element, message, before, after, uses)
        elif old is None and name not in pair.old.members:
            yield Change(
                Verdict.SAFE, element, "its flag is now refused with a reason", before, after
            )
        elif old and old.reason != new.reason:
            yield Change(Verdict.SAFE, element, "the reason changed", before, after)


def _doubt_about_section(pair: ArgumentPair) -> str | None:
    """Return why the section that now has an argument's name may keep a value for itself."""
    old = pair.old
    if old.name not in pair.commands.new.moved_into_sections:
        return None
    if takes_null(old) and pair.path[0].options.config:
        return "a null in a config file now goes to the section"
    words = ("null", "None", "{}")
    is_text = old.value_reader and "string" in (old.schema.types or ("string",))
    if is_text and (old.choices is None or any(word in old.choices for word in words)):
        return "a word such as `null` or `{}` now goes to the section"
    return None


def _own_names(command: Command, argument: Argument) -> list[OldName]:
    """Return its former names, but for those that it has only because its section was renamed."""
    holder = command.holder_of(argument)
    inherited = {f"{each.name}.{argument.key}" for each in holder.formerly} if holder else set()
    return [each for each in argument.formerly if each.name not in inherited]


def _uses(pair: ArgumentPair, old: OldName) -> Iterator[Probe]:
    """Yield uses of an argument under a former name."""
    argument = pair.old
    for flag in old.flags[:1]:
        yield from probes.with_flag(pair.path, argument, argument.label, flag, refused=True)
    for value in argument_samples(argument) if pair.path[0].options.config else ():
        yield Probe(pair.path, {argument.name: value}, config={old.name: value})


ARGUMENT_RULES = (argument_renamed, former_name_changed)
RULES = (removal_changed,)
