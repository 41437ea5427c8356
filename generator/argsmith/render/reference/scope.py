"""One command's place on the page: its headings, and what its sentences can link to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from argsmith.model.arguments import Argument
from argsmith.model.commands import BuiltinFlag, Command, Module
from argsmith.render.reference.document import (
    Block,
    Code,
    Heading,
    Link,
    Listing,
    Paragraph,
    Span,
    Text,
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
    notes: list[tuple[Span, Text]] = field(default_factory=list)


class Scope:
    def __init__(self, path: tuple[Command, ...], parent: "Scope | None", name: str) -> None:
        self.path = path
        self.command = path[-1]
        self.parent = parent
        self.name = name  # "remote add"; empty for the schema's own command
        self.children: list[Scope] = []
        self.entries: dict[str, Entry] = {}  # by property
        self.builtins: list[tuple[BuiltinFlag, Heading]] = []
        self.heading = Heading("", "", "")
        self._by_dest: dict[str, list[Entry]] = {}
        self._by_flag: dict[str, str] = {}

    def claim(self, headings: Headings, title: str, otherwise: str | None = None) -> Heading:
        """A heading for a part of this command. Under a subcommand it says whose it is."""
        prefix = f"{self.name}: " if self.name else ""
        return headings.claim(title, prefix + title, prefix + (otherwise or title))

    def add_arguments(self, headings: Headings) -> None:
        for argument in self.command.arguments:
            if not is_hidden(argument):
                name = argument.label[2:] if argument.label.startswith("--") else argument.name
                heading = self.claim(headings, name, argument.name)
                label = f"args.{argument.dest}" if argument.read_only else argument.label
                entry = Entry(argument, heading, Link(Code(label), heading.anchor))
                self.entries[argument.name] = entry
                self._by_dest.setdefault(argument.dest, []).append(entry)
                flags = argument.flags + argument.negative_flags
                self._by_flag.update(dict.fromkeys(flags, heading.anchor))
        for builtin in self.command.builtin_flags:
            if self.parent is None or builtin.kind == "version":
                heading = self.claim(headings, max(builtin.flags, key=len).lstrip("-"))
                self.builtins.append((builtin, heading))
                self._by_flag.update(dict.fromkeys(builtin.flags, heading.anchor))

    def storing(self, dest: str) -> list[Entry]:
        """The arguments behind `args.DEST`: this command's and its parents', else those below."""
        found = [entry for scope in self._lineage() for entry in scope._by_dest.get(dest, ())]
        return found or self._below(dest)

    def sentence(self, text: str, names: dict[str, Link] | None = None) -> list[Span]:
        return self.spans(one_line(text), names)

    def spans(self, text: str, names: dict[str, Link] | None = None) -> list[Span]:
        """Plain text. Flags become code, so that no tool makes a dash of `--`."""
        spans: list[Span] = [""]
        for index, part in enumerate(TOKEN.split(text)):
            span = (names or {}).get(part) or self._flag(part) if index % 2 else part
            if isinstance(span, str) and isinstance(spans[-1], str):
                spans[-1] += span
            else:
                spans.append(span)
        return [span for span in spans if span]

    def prose(self, text: str | None) -> list[Block]:
        """Paragraphs. One that has an indented line was laid out by hand, and stays so."""
        blocks: list[Block] = []
        for part in re.split(r"\n\s*\n", text or ""):
            lines = [line.rstrip() for line in part.expandtabs().splitlines() if line.strip()]
            if self._laid_out(lines):
                blocks.append(Listing(lines))
            elif lines:
                blocks.append(Paragraph(self.sentence(part)))
        return blocks

    def _laid_out(self, lines: list[str]) -> bool:
        raw = self.command.options.formatter in ("raw_description", "raw_text")
        return len(lines) > 1 and (raw or any(line.startswith(" ") for line in lines))

    def _flag(self, word: str) -> Span:
        if word[0] != "-":
            return word
        anchor = next((s._by_flag[word] for s in self._lineage() if word in s._by_flag), None)
        return Link(Code(word), anchor) if anchor else Code(word) if word[1] == "-" else word

    def _lineage(self) -> Iterable["Scope"]:
        return (self, *self.parent._lineage()) if self.parent else (self,)

    def _below(self, dest: str) -> list[Entry]:
        return [e for c in self.children for e in (*c._by_dest.get(dest, ()), *c._below(dest))]


def scopes_of(module: Module, headings: Headings) -> list[Scope]:
    """Of the commands that are shown, in order. Arguments get the first pick of anchors."""
    scopes: dict[tuple[int, ...], Scope] = {}
    for path in shown_paths(module):
        key = tuple(map(id, path))
        names = [command.name for command in path if command is not module.command]
        parent = scopes.get(key[:-1])
        scope = scopes[key] = Scope(path, parent, " ".join(names))
        scope.add_arguments(headings)
        if parent:
            parent.children.append(scope)
    for scope in scopes.values():
        if scope.name:
            kind = "command" if scope.parent else "parser"
            title = f"{kind.capitalize()} {scope.name}"
            scope.heading = headings.claim(title, scope.name, f"{scope.name} {kind}")
        else:
            title = one_line(module.command.title or "") or module.name
            scope.heading = headings.claim(title, title, f"{title} reference")
    return list(scopes.values())
