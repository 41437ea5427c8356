"""The sections of one command: what to type, its arguments, its rules and its steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from argsmith.model import readers as r
from argsmith.model.commands import Command, Group
from argsmith.render.reference import facts, presets, records, rules, tree, usage
from argsmith.render.reference.chapters import Chapter, Entry, in_variants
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
from argsmith.render.reference.variables import VariableUser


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
    if examples := list(usage.examples(state.module, chapter.path)):
        yield Section(level, chapter.claim("Examples", "Example command lines"), examples)
    if chapter.children:
        chapter.commands_heading = chapter.claim("Commands", "List of commands")
        yield Section(level, chapter.commands_heading, _subcommands(chapter))

    entries = _sorted_entries(state, chapter)
    if entries.positionals:
        yield Section(level, chapter.claim("Arguments", "General arguments"), [])
        yield from entries.positionals
    if entries.options:
        yield Section(level, chapter.claim("Options", "General options"), _conventions(chapter))
        yield from entries.options
    for group in chapter.command.groups:
        yield from _group(chapter, group, entries)
    for holder in chapter.entries_of(chapter.command.inside(None)):
        if holder.argument.section:
            for branch in tree.branches(chapter, holder):
                yield from _branch(chapter, branch, entries)
    if entries.derived:
        note = Paragraph(["These have no flag. The program finds them beside the arguments."])
        yield Section(level, chapter.claim("Derived values"), [note])
        yield from entries.derived
    yield from presets.sections(chapter)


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
    in_tree: dict[str, Section] = field(default_factory=dict)  # by anchor


def _group(chapter: Chapter, group: Group, entries: _SortedEntries) -> Iterator[Section]:
    if group.name in entries.by_group:
        title = group.title[:1].upper() + group.title[1:]
        heading = chapter.claim(title, f"{title} options")
        yield Section(chapter.level, heading, chapter.prose(group.description))
        yield from entries.by_group[group.name]


def _branch(chapter: Chapter, branch: tree.Branch, entries: _SortedEntries) -> Iterator[Section]:
    """Yield a section or a variant, and the entries in it that no group lists."""
    yield Section(chapter.level, branch.heading, branch.blocks)
    for entry in branch.entries:
        if entry.heading.anchor in entries.in_tree:
            yield entries.in_tree[entry.heading.anchor]


def _sorted_entries(state: PageState, chapter: Chapter) -> _SortedEntries:
    found = _SortedEntries()
    for entry in chapter.entries:
        section = _entry(state, chapter, entry)
        group = chapter.command.section_of(entry.argument)
        if entry.argument.read_only:
            found.derived.append(section)
        elif group and not group.is_heading and not entry.argument.section:
            found.by_group.setdefault(group.name, []).append(section)
        elif entry.argument.section or len(entry.argument.path) > 1:
            found.in_tree[entry.heading.anchor] = section
        elif entry.argument.positional:
            found.positionals.append(section)
        else:
            found.options.append(section)
    for builtin, heading in chapter.builtins.items():
        signature = Signature("option", builtin.flags, builtin.metavar)
        blocks = chapter.prose(builtin.description)
        if builtin.kind == "preset":
            blocks.append(Facts([Fact("Choices", listed(presets.choices(chapter), "or"))]))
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
        is_secret = role == "default" and argument.has_secret_default
        user = VariableUser(who, () if is_secret else expressions)
        state.variables.note(state.impacts.accesses_through_calls(expressions), user)
    items = facts.of_argument(chapter, argument)
    if functions:
        items.append(Fact("See", listed(dict.fromkeys(functions))))
    items += entry.notes
    # The description of a section stands under its heading.
    blocks = [] if argument.section else chapter.prose(argument.description)
    if items:
        blocks.append(Facts(items))
    blocks += records.fields(chapter, entry)
    signature = replace(usage.signature(argument), variants=in_variants(argument))
    return Section(chapter.level + 1, entry.heading, blocks, signature)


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
    said += _special_words(chapter.command)
    if options.ignore_unknown:
        said.append(["Unknown words are ignored."])
    if options.first:
        does = " reads the command line first, and sets the defaults."
        said.append(["The parser ", Code(options.first), does])
    return [Paragraph(separated(said, " "))] if said else []


def _special_words(command: Command) -> Iterator[Text]:
    """Yield how null and a whole list are written, if some argument takes them so."""
    arguments = [argument for path in command.walk() for argument in path[-1].arguments]
    readers = [each.reader for each in arguments if isinstance(each.reader, r.WordsReader)]
    if any(each.null_words or each.value_reader.null_words for each in readers):
        yield ["Where a value may be null, write ", Code("null"), " or ", Code("None"), "."]
    if any(each.takes_literal for each in readers):
        yield ["A list may also be one word, in JSON or Python: ", Code("'[1, 2]'"), "."]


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
