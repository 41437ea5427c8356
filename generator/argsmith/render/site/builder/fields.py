"""The builder's field for each argument that is shown."""

from collections import Counter
from collections.abc import Iterator

from argsmith.analysis.tree import present_arguments
from argsmith.analysis.wording import requirements
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import ValueSchema
from argsmith.render.python.converters import Converters
from argsmith.render.python.shapes import checks_early
from argsmith.render.reference.chapters import Chapter, Entry
from argsmith.render.site.builder import controls, messages
from argsmith.render.site.builder.data import Check, Field, Place, Reading, Variant
from argsmith.render.site.builder.readers import reading


class Fields:
    """Describes the fields of one command."""

    def __init__(self, converters: Converters, chapter: Chapter, *, sees_given: bool) -> None:
        """With `sees_given`, the module's code can tell a default from the same value given."""
        self._converters = converters
        self._chapter = chapter
        self._command = chapter.command
        self._sees_given = sees_given
        everyone = [each for command in chapter.path for each in command.arguments]
        self._sharing = Counter((each.dest, each.variants) for each in everyone)
        self._usual = set(map(id, present_arguments(self._command, {})))
        sections = [each.section for each in self._command.arguments if each.section]
        self._selectors = {section.selector for section in sections}

    def all(self) -> Iterator[Field]:
        """Yield the fields, but none that exists only by the choice of a hidden selector."""
        for entry in self._chapter.entries:
            variants = self._variants(entry.argument)
            is_reachable = len(variants) == len(entry.argument.variants)
            if entry.argument.stores and (is_reachable or id(entry.argument) in self._usual):
                yield self._field(entry, variants)

    def _field(self, entry: Entry, variants: list[Variant]) -> Field:
        argument = entry.argument
        is_shared = self._sharing[argument.dest, argument.variants] > 1
        return Field(
            id=entry.heading.anchor,
            name=argument.name,
            path=argument.path,
            label=argument.label,
            is_positional=argument.positional,
            place=_place(argument),
            is_section=argument.section is not None,
            is_selector=argument.name in self._selectors,
            is_secret=bool(argument.secrets),
            sections=[each.heading.anchor for each in self._sections_around(argument)],
            variants=variants,
            default=_default(argument),
            is_always_written=is_shared or self._sees_given or argument.positional,
            options=list(controls.options(self._command, argument)),
            typing=controls.typing(self._converters, self._chapter.path, argument),
            checks=list(_checks(argument)),
            doubt=self._doubt(argument),
        )

    def _sections_around(self, argument: Argument) -> list[Entry]:
        holder = self._command.holder_of(argument)
        if holder is None:
            return []
        return [*self._sections_around(holder), *self._chapter.entries_of([holder])]

    def _variants(self, argument: Argument) -> list[Variant]:
        found = []
        for guard in argument.variants:
            namesakes = self._command.namesakes[str(guard.selector)]
            selectors = [each for each in namesakes if not each.excludes(argument)]
            for entry in self._chapter.entries_of(selectors[:1]):
                found.append(Variant(entry.heading.anchor, guard.variant))
        return found

    def _doubt(self, argument: Argument) -> str | None:
        command, reader = self._command, argument.reader
        if conditions := command.conditions(argument):
            codes = " and ".join(condition.code for condition in conditions)
            return f"it exists only if the script builds its parser with {codes}"
        if argument.choices_expr:
            return "only the script knows its choices"
        if argument.nargs == "...":
            return "it takes all the words after it"
        if isinstance(reader, r.Append) and argument.takes_many:
            return "it is a list of lists"
        adds = isinstance(reader, r.Append | r.Extend | r.AppendConst)
        has_items = argument.default_expr or (argument.default and argument.default.value)
        if adds and has_items and not command.modern:
            return "it adds to its default"
        if isinstance(reader, r.Gather) and not command.modern:
            return "its words are read together"
        if isinstance(reader, r.Count) and argument.default_expr:
            return "it counts from a default that the script computes"
        if argument.positional and self._follows_a_list(argument):
            return "the list before it may take its words"
        above = self._chapter.path[:-1]
        if argument.flags and any(_is_ambiguous(argument.label, each) for each in above):
            return "a command above may refuse it as an ambiguous abbreviation"
        return None

    def _follows_a_list(self, argument: Argument) -> bool:
        positionals = [each for each in self._command.arguments if each.positional]
        earlier = positionals[: positionals.index(argument)]
        return any(each.nargs in ("*", "+", "...") for each in earlier)


def _place(argument: Argument) -> Place:
    if argument.nargs == "...":
        return "remainder"
    if argument.positional:
        return "positional"
    return "greedy" if argument.nargs in ("*", "+") else "plain"


def _is_ambiguous(flag: str, command: Command) -> bool:
    """Return whether the command would take the flag for the start of several of its own."""
    flags = [each for argument in command.arguments for each in argument.flags]
    longer = [each for each in flags if each.startswith(flag)]
    return command.options.allow_abbrev and flag not in flags and len(longer) > 1


def _default(argument: Argument) -> Reading | None:
    if argument.section:
        return reading({} if argument.is_on_by_default else None)
    if argument.default_expr or argument.has_secret_default:
        return None
    value = argument.default.value if argument.default else None
    named = argument.value_reader.named_words.values() if argument.value_reader else ()
    # The word for a default of true may give 1, which is the same to Python.
    return reading(next((each for each in named if each == value), value))


def _checks(argument: Argument) -> Iterator[Check]:
    """Yield the checks of the whole value, apart from those that its readers have made."""
    if argument.section:
        return
    reader = argument.value_reader
    is_a_list = argument.takes_many or isinstance(argument.reader, r.Append | r.Extend)
    has_checked = reader is not None and any(map(checks_early, r.nested_readers(reader)))
    if reader and checks_early(reader) and not is_a_list:
        return
    for test, requirement in requirements(argument.schema):
        if not (has_checked and _is_about_items(test)):
            yield Check(test, messages.bad_value(argument, requirement))


def _is_about_items(test: ValueSchema) -> bool:
    return isinstance(test.constraints[0], v.Item | v.Items)
