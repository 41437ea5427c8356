"""The sections of one command: what to type, its arguments, its rules and its steps."""

from collections.abc import Iterator

from argsmith.render.reference import facts, rules, usage
from argsmith.render.reference.context import Context
from argsmith.render.reference.document import (
    Block,
    Code,
    Facts,
    Link,
    Listing,
    Paragraph,
    Section,
    Span,
    Text,
    listed,
    separated,
)
from argsmith.render.reference.impacts import expressions_of
from argsmith.render.reference.scope import Entry, Scope
from argsmith.render.reference.steps import Outliner


def level_of(scope: Scope) -> int:
    """Of a command's parts. The schema's own command has the whole page."""
    return 2 if scope.name else 1


def logic(context: Context, scope: Scope) -> list[Section]:
    """Rules and steps. They leave notes for the entries, so every command's come first."""
    level = level_of(scope)
    sections = rules.sections(scope, context.headings, context.hidden, level)
    if scope.command.steps:
        heading = scope.claim(context.headings, "Steps", "Steps after parsing")
        after = ", after those of the command above" * bool(
            scope.parent and _has_steps(scope.parent)
        )
        note = Paragraph([f"These run in order once the arguments are read and checked{after}."])
        sections.append(
            Section(level, heading, [note, Outliner(context, scope, heading.anchor).outline()])
        )
    return sections


def synopsis(context: Context, scope: Scope) -> Listing:
    return Listing(usage.synopsis(context.module, scope.path))


def opening(context: Context, scope: Scope) -> list[Block]:
    command = scope.command
    named = [command.title] if scope.name and not command.description else []
    blocks = scope.prose("\n\n".join(filter(None, [*named, command.description])))
    if scope.name:
        blocks.append(synopsis(context, scope))
    found: list[facts.Fact] = [
        ("Deprecated", ["it still works, with a warning"] * command.deprecated),
        ("Also called", listed(map(Code, command.aliases))),
    ]
    if any(text for _, text in found):
        blocks.append(Facts([fact for fact in found if fact[1]]))
    return blocks


def sections(context: Context, scope: Scope) -> Iterator[Section]:
    """Everything between a command's opening and its rules."""
    level, headings = level_of(scope), context.headings
    if lines := usage.examples(context.module, scope.path):
        heading = scope.claim(headings, "Examples", "Example command lines")
        yield Section(level, heading, [Listing(lines)])
    if scope.children:
        yield Section(level, scope.claim(headings, "Commands", "List of commands"), _list(scope))

    parts: dict[str | bool, list[Section]] = {}  # by group; else whether they are positional
    derived: list[Section] = []
    for entry in scope.entries.values():
        group = scope.command.section_of(entry.argument)
        key = group.name if group else entry.argument.positional
        part = derived if entry.argument.read_only else parts.setdefault(key, [])
        part.append(_entry(context, scope, entry))
    for builtin, heading in scope.builtins:
        signature = usage.flags_signature(builtin.flags, builtin.metavar)
        section = Section(level + 1, heading, scope.prose(builtin.description), signature)
        parts.setdefault(False, []).append(section)

    for key, title in (True, "Arguments"), (False, "Options"):
        if key in parts:
            yield Section(
                level,
                scope.claim(headings, title, f"General {title.lower()}"),
                _general(scope, key),
            )
            yield from parts[key]
    for group in scope.command.groups:
        if group.name in parts:
            title = group.title[:1].upper() + group.title[1:]
            heading = scope.claim(headings, title, f"{title} options")
            yield Section(level, heading, scope.prose(group.description))
            yield from parts[group.name]
    if derived:
        note = scope.prose("These have no flag. The program finds them beside the arguments.")
        yield Section(level, scope.claim(headings, "Derived values"), note)
        yield from derived


def notes(context: Context, scope: Scope) -> list[Section]:
    blocks = scope.prose(
        usage.expanded(scope.command.options.epilog or "", context.module, scope.path)
    )
    inherited = scope.name and scope.command.options.epilog == context.module.command.options.epilog
    if not blocks or inherited:
        return []
    return [
        Section(level_of(scope), scope.claim(context.headings, "Notes", "Further notes"), blocks)
    ]


def _has_steps(scope: Scope) -> bool:
    return any(command.steps for command in scope.path)


def _general(scope: Scope, positional: str | bool) -> list[Block]:
    """How the whole command line is read. It is said once, above the first options."""
    options = scope.command.options
    if positional or scope.parent:
        return []
    alike: Text = ["In a long flag, ", Code("-"), " and ", Code("_"), " are the same."]
    said: list[Text] = [
        ["A long flag can be cut short, if no other starts the same way."] * options.allow_abbrev,
        alike if scope.command.modern else [],
        ["Unknown words are ignored."] * options.ignore_unknown,
        [
            "The parser ",
            Code(options.first),
            " reads the command line first, and sets the defaults.",
        ]
        if options.first
        else [],
    ]
    return [Paragraph(separated(said, " "))] if any(said) else []


def _list(scope: Scope) -> list[Block]:
    subparsers = scope.command.subparsers
    items: list[facts.Fact] = [
        (
            Link(Code(child.command.name), child.heading.anchor),
            scope.sentence(child.command.summary or child.command.description or ""),
        )
        for child in scope.children
    ]
    blocks = [*scope.prose(subparsers.description if subparsers else None), Facts(items)]
    if subparsers and subparsers.dest:
        blocks.append(
            Paragraph(["The chosen one is stored in ", Code(f"args.{subparsers.dest}"), "."])
        )
    return blocks


def _entry(context: Context, scope: Scope, entry: Entry) -> Section:
    argument = entry.argument
    functions: list[Span] = []
    for role, found in expressions_of(argument).items():
        functions += context.mention(found)
        who: list[Span] = [f"the {role} of ", *named(scope, entry)]
        context.note_variables(context.impacts.accesses_through_calls(found), who)
    items = facts.of_argument(scope, argument)
    items += [("See", listed(dict.fromkeys(functions)))] if functions else []
    items += entry.notes
    blocks = scope.prose(argument.description) + ([Facts(items)] if items else [])
    return Section(level_of(scope) + 1, entry.heading, blocks, usage.signature(argument))


def named(scope: Scope, entry: Entry) -> list[Span]:
    """An argument as another part of the page refers to it."""
    return [entry.link, " of ", Code(scope.name)] if scope.name else [entry.link]
