"""The sections of one command: what to type, its arguments, its rules and its steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from argsmith.render.reference import facts, rules, usage
from argsmith.render.reference.chapters import Chapter, Entry
from argsmith.render.reference.document import (
    Block,
    Code,
    Fact,
    Facts,
    Link,
    Listing,
    Paragraph,
    Section,
    Signature,
    Span,
    Text,
    listed,
    separated,
)
from argsmith.render.reference.impacts import expressions_of
from argsmith.render.reference.page_state import PageState
from argsmith.render.reference.steps import Outliner


def rules_and_steps(state: PageState, chapter: Chapter) -> list[Section]:
    """Return these two sections. They leave notes for entries, so every command's come first."""
    sections = rules.sections(chapter, state.hidden)
    if chapter.command.steps:
        heading = chapter.claim("Steps", "Steps after parsing")
        note = "These run in order once the arguments are read and checked"
        if any(parent.steps for parent in chapter.path[:-1]):
            note += ", after those of the command above"
        outline = Outliner(state, chapter, heading.anchor).outline()
        sections.append(Section(chapter.level, heading, [Paragraph([f"{note}."]), outline]))
    return sections


def synopsis(state: PageState, chapter: Chapter) -> Listing:
    """Return the form of the command's line."""
    return Listing(usage.synopsis(state.module, chapter.path))


def opening(state: PageState, chapter: Chapter) -> list[Block]:
    """Return what stands right under the command's heading."""
    command = chapter.command
    if chapter.name:
        blocks = [*chapter.prose(command.description or command.title), synopsis(state, chapter)]
    else:
        blocks = chapter.prose(command.description)
    found = []
    if command.deprecated:
        found.append(facts.DEPRECATED)
    if command.aliases:
        found.append(Fact("Also called", listed(map(Code, command.aliases))))
    if found:
        blocks.append(Facts(found))
    return blocks


def sections(state: PageState, chapter: Chapter) -> Iterator[Section]:
    """Yield everything between a command's opening and its rules."""
    level = chapter.level
    if lines := usage.examples(state.module, chapter.path):
        yield Section(level, chapter.claim("Examples", "Example command lines"), [Listing(lines)])
    if chapter.children:
        yield Section(level, chapter.claim("Commands", "List of commands"), _subcommands(chapter))

    entries = _sorted_entries(state, chapter)
    if entries.positionals:
        yield Section(level, chapter.claim("Arguments", "General arguments"), [])
        yield from entries.positionals
    if entries.options:
        yield Section(level, chapter.claim("Options", "General options"), _conventions(chapter))
        yield from entries.options
    for group in chapter.command.groups:
        if group.name in entries.by_group:
            title = group.title[:1].upper() + group.title[1:]
            heading = chapter.claim(title, f"{title} options")
            yield Section(level, heading, chapter.prose(group.description))
            yield from entries.by_group[group.name]
    if entries.derived:
        note = Paragraph(["These have no flag. The program finds them beside the arguments."])
        yield Section(level, chapter.claim("Derived values"), [note])
        yield from entries.derived


def notes(state: PageState, chapter: Chapter) -> list[Section]:
    """Return the section for the epilog, unless there is none or it is only inherited."""
    epilog = chapter.command.options.epilog
    inherited = chapter.name and epilog == state.module.command.options.epilog
    blocks = chapter.prose(usage.expanded(epilog or "", state.module, chapter.path))
    if not blocks or inherited:
        return []
    return [Section(chapter.level, chapter.claim("Notes", "Further notes"), blocks)]


@dataclass
class _SortedEntries:
    """The entries of one command, by the section that lists them."""

    positionals: list[Section] = field(default_factory=list)
    options: list[Section] = field(default_factory=list)
    by_group: dict[str, list[Section]] = field(default_factory=dict)
    derived: list[Section] = field(default_factory=list)


def _sorted_entries(state: PageState, chapter: Chapter) -> _SortedEntries:
    found = _SortedEntries()
    for entry in chapter.entries.values():
        section = _entry(state, chapter, entry)
        if entry.argument.read_only:
            found.derived.append(section)
        elif group := chapter.command.section_of(entry.argument):
            found.by_group.setdefault(group.name, []).append(section)
        elif entry.argument.positional:
            found.positionals.append(section)
        else:
            found.options.append(section)
    for builtin, heading in chapter.builtins.items():
        signature = Signature("option", builtin.flags, builtin.metavar)
        blocks = chapter.prose(builtin.description)
        found.options.append(Section(chapter.level + 1, heading, blocks, signature))
    return found


def _entry(state: PageState, chapter: Chapter, entry: Entry) -> Section:
    argument = entry.argument
    functions: list[Span] = []
    for role, expressions in expressions_of(argument).items():
        if role == "default" and argument.has_secret_default:
            state.mention_imports(expressions)  # a function or an enum could spell the secret out
        else:
            functions += state.mention(expressions)
        who = [f"the {role} of ", *chapter.named(entry)]
        state.note_variables(state.impacts.accesses_through_calls(expressions), who)
    items = facts.of_argument(chapter, argument)
    if functions:
        items.append(Fact("See", listed(dict.fromkeys(functions))))
    items += entry.notes
    blocks = chapter.prose(argument.description)
    if items:
        blocks.append(Facts(items))
    return Section(chapter.level + 1, entry.heading, blocks, usage.signature(argument))


def _conventions(chapter: Chapter) -> list[Block]:
    """Return how the whole command line is read. It is said once, above the first options."""
    if chapter.parent:
        return []
    options = chapter.command.options
    said: list[Text] = []
    if options.allow_abbrev:
        said.append(["A long flag can be cut short, if no other starts the same way."])
    if chapter.command.modern:
        said.append(["In a long flag, ", Code("-"), " and ", Code("_"), " are the same."])
    if options.ignore_unknown:
        said.append(["Unknown words are ignored."])
    if options.first:
        does = " reads the command line first, and sets the defaults."
        said.append(["The parser ", Code(options.first), does])
    return [Paragraph(separated(said, " "))] if said else []


def _subcommands(chapter: Chapter) -> list[Block]:
    subparsers = chapter.command.subparsers
    items = []
    for child in chapter.children:
        link = Link(Code(child.command.name), child.heading.anchor)
        items.append(
            Fact(link, chapter.sentence(child.command.summary or child.command.description))
        )
    blocks = [*chapter.prose(subparsers.description if subparsers else None), Facts(items)]
    if subparsers and subparsers.dest:
        attribute = Code(f"args.{subparsers.dest}")
        blocks.append(Paragraph(["The chosen one is stored in ", attribute, "."]))
    return blocks
