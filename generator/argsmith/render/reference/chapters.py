"""One command's part of the page: its headings, and what its sentences can link to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from argsmith.analysis.spelling import plain_word
from argsmith.model.arguments import Argument, Guard
from argsmith.model.commands import BuiltinFlag, Command, Module
from argsmith.render.reference.document import (
    Block,
    Code,
    Fact,
    Heading,
    Link,
    Listing,
    Paragraph,
    Span,
    merged,
    one_line,
)
from argsmith.render.reference.headings import Headings
from argsmith.render.reference.hidden import TOKEN, is_hidden, shown_paths


@dataclass(frozen=True)
class Entry:
    """An argument that is shown. Rules and steps add notes to it as they are described."""

    argument: Argument
    heading: Heading
    link: Link
    notes: list[Fact] = field(default_factory=list)


class Chapter:
    """The schema's own command, a subcommand or another parser, as the page presents it."""

    heading: Heading  # claimed after the arguments of every chapter have had theirs

    def __init__(
        self, path: tuple[Command, ...], parent: "Chapter | None", name: str, headings: Headings
    ) -> None:
        self.path = path
        self.command = path[-1]
        self.parent = parent
        self.name = name  # "remote add"; empty for the schema's own command
        self.children: list[Chapter] = []
        self.entries: list[Entry] = []
        self.builtins: dict[BuiltinFlag, Heading] = {}
        self.commands_heading: Heading | None = None  # of its list of subcommands
        self.parameters_heading: Heading | None = None  # of the page's build-time variants
        self.presets: dict[str, Heading] = {}  # its own, by name
        self.yielding_rules: list[Fact] = []  # noted as the rules are described
        self._headings = headings
        self._by_argument: dict[int, Entry] = {}  # by its id
        self._by_dest: dict[str, list[Entry]] = {}
        self._anchors: dict[str, str] = {}  # by flag; of several in variants, the first
        self._maps: dict[str, str] = {}  # the anchor of each, by flag
        for argument in self.command.arguments:
            if not is_hidden(argument):
                self._add_argument(argument)
        for builtin in self.command.builtin_flags:
            is_own_preset = builtin.kind == "preset" and bool(self.command.presets)
            if parent is None or builtin.kind == "version" or is_own_preset:
                self._add_builtin(builtin)

    @property
    def level(self) -> int:
        """Return the level of its sections. The schema's own command has the whole page."""
        return 2 if self.name else 1

    def lineage(self) -> Iterator["Chapter"]:
        """Yield itself, and then each chapter above it."""
        yield self
        if self.parent:
            yield from self.parent.lineage()

    def claim(self, title: str, otherwise: str | None = None) -> Heading:
        """Return a heading for a part of this command, with a second wording if it is taken."""
        return self._headings.claim(title, title, otherwise or title, command=self.name)

    def named(self, entry: Entry) -> list[Span]:
        """Return one of its arguments as another part of the page refers to it."""
        return [entry.link, " of ", Code(self.name)] if self.name else [entry.link]

    def entries_of(self, arguments: Iterable[Argument]) -> list[Entry]:
        """Return the entries of those of these arguments that are its own, and are shown."""
        return [self._by_argument[id(each)] for each in arguments if id(each) in self._by_argument]

    def entry_inside(self, name: str, guards: list[Guard]) -> Entry | None:
        """Return the entry of the argument that has this name under exactly these guards."""
        namesakes = self.command.namesakes[name]
        found = self.entries_of(each for each in namesakes if list(each.guards) == guards)
        return found[0] if found else None

    def config_key(self, name: str) -> str:
        """Return the dotted key under which a config file has one of its arguments."""
        return ".".join([*(command.name for command in self.path[1:]), name])

    def storing(self, dest: str) -> list[Entry]:
        """Return the arguments behind `args.DEST`: its own and its parents', else those below."""
        found = [entry for chapter in self.lineage() for entry in chapter._by_dest.get(dest, ())]
        return found or list(self._storing_below(dest))

    def sentence(self, text: str | None, names: Mapping[str, Link] | None = None) -> list[Span]:
        """Return the spans of a text that goes on one line."""
        return self.spans(one_line(text or ""), names)

    def spans(self, text: str, names: Mapping[str, Link] | None = None) -> list[Span]:
        """Return plain text with its flags as code, so that no tool makes a dash of `--`."""
        links = names or {}
        spans: list[Span] = []
        for index, part in enumerate(TOKEN.split(text)):
            is_token = index % 2 == 1
            if is_token:
                spans.append(links.get(part) or self._flag(part))
            else:
                spans.append(part)
        return merged(spans)

    def prose(self, text: str | None) -> list[Block]:
        """Return paragraphs. One that has an indented line was laid out by hand, and stays so."""
        blocks: list[Block] = []
        for part in re.split(r"\n\s*\n", text or ""):
            lines = [line.rstrip() for line in part.expandtabs().splitlines() if line.strip()]
            if self._is_laid_out(lines):
                blocks.append(Listing(lines))
            elif lines:
                blocks.append(Paragraph(self.sentence(part)))
        return blocks

    def _add_argument(self, argument: Argument) -> None:
        name = argument.label[2:] if argument.label.startswith("--") else argument.name
        variants = in_variants(argument)
        heading = self.claim(name + variants, argument.name + variants)
        label = f"args.{argument.dest}" if argument.read_only else argument.label
        entry = Entry(argument, heading, Link(Code(label), heading.anchor))
        self.entries.append(entry)
        self._by_argument[id(argument)] = entry
        self._by_dest.setdefault(argument.dest, []).append(entry)
        for flag in argument.flags + argument.negative_flags:
            if not variants or flag not in self._anchors:
                self._anchors[flag] = heading.anchor
            if argument.map:
                self._maps.setdefault(flag, heading.anchor)

    def _add_builtin(self, builtin: BuiltinFlag) -> None:
        heading = self.claim(max(builtin.flags, key=len).lstrip("-"))
        self.builtins[builtin] = heading
        self._anchors |= dict.fromkeys(builtin.flags, heading.anchor)

    def _is_laid_out(self, lines: list[str]) -> bool:
        raw = self.command.options.formatter in ("raw_description", "raw_text")
        return len(lines) > 1 and (raw or any(line.startswith(" ") for line in lines))

    def _flag(self, word: str) -> Span:
        for chapter in self.lineage():
            if word in chapter._anchors:
                return Link(Code(word), chapter._anchors[word])
            if anchor := chapter._maps.get(word.rpartition(".")[0]):
                return Link(Code(word), anchor)
        return Code(word) if word.startswith("--") else word

    def _storing_below(self, dest: str) -> Iterator[Entry]:
        for child in self.children:
            yield from child._by_dest.get(dest, ())
            yield from child._storing_below(dest)


def in_variants(argument: Argument) -> str:
    """Return the variants that an argument is in, for after its name: ` (sgd)`.

    It is there even if no other variant has that name, so that a new variant moves no anchor.
    """
    names = [plain_word(guard.variant) for guard in argument.variants]
    return f" ({', '.join(names)})" if names else ""


def chapters_of(module: Module, headings: Headings) -> list[Chapter]:
    """Return one for each command that is shown. Arguments get the first pick of anchors."""
    chapters: dict[int, Chapter] = {}  # by the id of the command
    for path in shown_paths(module):
        name = " ".join(command.name for command in path if command is not module.command)
        parent = chapters[id(path[-2])] if len(path) > 1 else None
        chapter = chapters[id(path[-1])] = Chapter(path, parent, name, headings)
        if parent:
            parent.children.append(chapter)
    for chapter in chapters.values():
        if chapter.name:
            kind = "command" if chapter.parent else "parser"
            title = f"{kind.capitalize()} {chapter.name}"
            chapter.heading = headings.claim(title, chapter.name, f"{chapter.name} {kind}")
        else:
            title = one_line(module.command.title or "") or module.name
            chapter.heading = headings.claim(title, title, f"{title} reference")
        for preset in chapter.command.presets:
            chapter.presets[preset.name] = chapter.claim(f"Preset {preset.name}")
    if any(chapter.command.parameters for chapter in chapters.values()):
        heading = headings.claim("Build-time variants")
        for chapter in chapters.values():
            chapter.parameters_heading = heading
    return list(chapters.values())
