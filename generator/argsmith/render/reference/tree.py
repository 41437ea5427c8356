"""A command's sections and variants: a heading for each, and the facts of a section's own flag."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from argsmith.analysis.spelling import plain_word, spell_argument, spell_use
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.readers import Variant
from argsmith.model.values import Json, identity, same
from argsmith.render.reference.chapters import Chapter, Entry, in_variants
from argsmith.render.reference.document import (
    Block,
    Code,
    Heading,
    Link,
    Paragraph,
    Text,
    listed,
)
from argsmith.render.reference.hidden import is_hidden
from argsmith.render.reference.usage import shell_words


@dataclass
class Branch:
    """A section or one of its variants, and the entries that are directly inside it."""

    heading: Heading
    blocks: list[Block]
    entries: list[Entry] = field(default_factory=list)


def branches(chapter: Chapter, holder: Entry) -> Iterator[Branch]:
    """Yield a section, the sections inside it, and then each variant with those inside that."""
    argument = holder.argument
    assert argument.section is not None
    title = f"Section {argument.name}{in_variants(argument)}"
    own = Branch(chapter.claim(title), chapter.prose(argument.description), [holder])
    variants = {
        identity(variant.value): _variant(chapter, argument, variant)
        for variant in argument.section.variants
    }
    if variants:
        own.blocks.append(_list_of_variants(chapter, argument, variants))
    for entry in chapter.entries_of(chapter.command.inside(argument)):
        guards = entry.argument.variants[len(argument.variants) :]
        (variants[identity(guards[0].variant)] if guards else own).entries.append(entry)
    for branch in own, *variants.values():
        inner = [each for each in branch.entries if each.argument.section and each is not holder]
        branch.entries = [e for e in branch.entries if not e.argument.section or e is holder]
        yield branch
        for section in inner:
            yield from branches(chapter, section)


def section_facts(argument: Argument) -> dict[str, Text]:
    """Return what is said of a section's own flag in place of a type and a default."""
    section = argument.section
    assert section is not None
    takes = "several of its options at once, as a JSON or Python object"
    facts: dict[str, Text] = {
        "Takes": [f"the name of a variant, or {takes}" if section.selector else takes]
    }
    if argument.schema.is_nullable:
        facts["Default"] = ["on" if argument.is_on_by_default else "off"]
        facts["Turned on by"] = ["any of its options, or ", _use(argument, "{}")]
        result: Text = [Code(f"args.{argument.dest}"), " is then ", Code("None")]
        facts["Turned off by"] = [_use(argument, "null"), "; ", *result]
    if section.is_open:
        facts["Unknown keys"] = ["are kept as attributes"]
    return facts


def choosing(command: Command, argument: Argument) -> list[str]:
    """Return the words that choose the variants that an argument is in."""
    words = []
    for guard in argument.variants:
        section, selector = (
            next(each for each in command.namesakes[name] if not each.excludes(argument))
            for name in (guard.section, str(guard.selector))
        )
        words += _choice(section, selector, guard.variant)
    return words


def _choice(section: Argument, selector: Argument, variant: Json) -> list[str]:
    words = None if is_hidden(selector) else spell_argument(selector, variant, modern=True)
    return words or spell_use(section.label, [plain_word(variant)])


def _variant(chapter: Chapter, section: Argument, variant: Variant) -> Branch:
    name = plain_word(variant.value)
    heading = chapter.claim(f"Variant {name} of {section.name}{in_variants(section)}")
    words = _choice(section, _selector(chapter, section), variant.value)
    text: Text = ["Choose it with ", Code(shell_words(words)), "."]
    if _is_default(chapter, section, variant):
        text = ["This is the default variant. ", *text]
    return Branch(heading, [*chapter.prose(variant.description), Paragraph(text)])


def _list_of_variants(
    chapter: Chapter, section: Argument, variants: dict[Hashable, Branch]
) -> Paragraph:
    assert section.section is not None
    links = []
    default: Text = [", and one must be chosen"] if _is_open_choice(chapter, section) else []
    for variant in section.section.variants:
        anchor = variants[identity(variant.value)].heading.anchor
        links.append(Link(Code(plain_word(variant.value)), anchor))
        if _is_default(chapter, section, variant):
            default = ["; the default is ", links[-1]]
    shared = ". The options under this heading apply to all of them."
    return Paragraph(["Its variants are ", *listed(links), *default, shared])


def _is_open_choice(chapter: Chapter, section: Argument) -> bool:
    selector = _selector(chapter, section)
    return selector.required or selector.required_if_present


def _selector(chapter: Chapter, section: Argument) -> Argument:
    assert section.section is not None
    namesakes = chapter.command.namesakes[str(section.section.selector)]
    return next(each for each in namesakes if section.holds(each))


def _is_default(chapter: Chapter, section: Argument, variant: Variant) -> bool:
    selector = _selector(chapter, section)
    if selector.default is None or selector.default_expr or selector.has_secret_default:
        return False
    return same(selector.default.value, variant.value)


def _use(argument: Argument, word: str) -> Code:
    return Code(shell_words(spell_use(argument.label, [word])))
