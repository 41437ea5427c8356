"""In words: when an argument inside an optional section or a variant exists."""

from collections.abc import Iterable

from argsmith.analysis.spelling import plain_word
from argsmith.model.arguments import Guard
from argsmith.render.reference.chapters import Chapter
from argsmith.render.reference.document import Code, Link, Span, Text, separated


def condition(chapter: Chapter, guards: Iterable[Guard]) -> Text:
    """Return a clause that follows "if": `lora is on and optimizer is sgd`."""
    clauses: list[Text] = []
    above: list[Guard] = []
    for guard in guards:
        if guard.selector and above and above[-1] == Guard(guard.section):
            clauses.pop()  # a section that has a variant is on
        entry = chapter.entry_inside(guard.section, above)
        section: Span = Code(guard.section)
        if entry:
            section = Link(Code(guard.section), entry.link.anchor)
        state = Code(plain_word(guard.variant)) if guard.selector else "on"
        clauses.append([section, " is ", state])
        above.append(guard)
    return separated(clauses, " and ")
