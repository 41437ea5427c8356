"""What a script takes: by the schema of its vendor table, or else by importing it."""

import ast
import enum
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from argsmith.diagnostics import BadInput
from argsmith.execution.in_process import commands_run
from argsmith.files import real_path
from argsmith.model.commands import Command, Module
from argsmith.project.settings import VendorTarget
from argsmith.scan.findings import Skip, Skipped
from argsmith.scan.importing import import_script
from argsmith.scan.lenient import LenientParser
from argsmith.scan.parser_use import ParserUse, SpecialWords, local_imports, parser_use
from argsmith.scan.repository import Repository
from argsmith.scripts import syntax


class UnknownFlags(enum.Enum):
    """What becomes of a flag that the schema does not have."""

    REFUSED = enum.auto()
    DROPPED = enum.auto()
    MAY_BE_USED = enum.auto()


@dataclass(frozen=True)
class Program:
    """One way in which a script reads its command line."""

    parsers: tuple[LenientParser, ...]  # each gets the words that the one before has left
    unknown_flags: UnknownFlags
    special: SpecialWords = field(default_factory=SpecialWords)
    schema: Path | None = None  # of its vendor table


class Programs:
    """Finds the programs of each script once."""

    def __init__(
        self,
        repository: Repository,
        vendor: Sequence[VendorTarget],
        load: Callable[[Path], Module | None],
        *,
        imports: bool = True,
    ) -> None:
        """`load` gives a schema's module. Without `imports`, only vendor tables count."""
        self._repository = repository
        self._vendor = vendor
        self._load = load
        self._imports = imports
        self._by_script: dict[Path, tuple[Program, ...] | Skip] = {}
        self._by_schema: dict[Path, tuple[Program, ...]] = {}

    def of_script(self, script: Path) -> tuple[Program, ...]:
        """Return the ways in which a script may read its command line. Raises `Skipped`."""
        if script not in self._by_script:
            try:
                self._by_script[script] = self._find(script)
            except Skipped as skipped:
                self._by_script[script] = skipped.reason
        found = self._by_script[script]
        if isinstance(found, Skip):
            raise Skipped(found)
        return found

    def of_schema(self, schema: Path) -> tuple[Program, ...]:
        """Return each independent command of a schema, the schema's own first."""
        if schema not in self._by_schema:
            module = self._load(schema)
            if module is None:
                raise Skipped(Skip.NO_PARSER)
            commands = [each for each in module.commands if not _is_first(module, each)]
            self._by_schema[schema] = tuple(
                Program(_parsers(module, each), _unknown_flags(each), schema=schema)
                for each in commands
            )
        return self._by_schema[schema]

    def _find(self, script: Path) -> tuple[Program, ...]:
        own = real_path(script)
        targets = [each for each in self._vendor if each.script and real_path(each.script) == own]
        try:
            tree = syntax.read_tree(script)
        except (BadInput, OSError):
            if not targets:
                raise Skipped(Skip.NO_PARSER) from None
            tree = ast.Module([], [])
        folders = list(self._repository.folders_above(script))
        if not targets and self._vendor:
            files = {own}
            if _parses_with_an_import(tree):
                files.update(real_path(each.file) for each in local_imports(tree, folders))
            targets = [each for each in self._vendor if each.file and real_path(each.file) in files]
        if targets:
            return tuple(each for target in targets for each in self._vendored(target, tree))
        if not self._imports:
            raise Skipped(Skip.NO_PARSER)
        imported = import_script(script, tree, self._import_folders(tree, folders))
        module, is_whole = imported.module, imported.is_whole
        parsers = _parsers(module, module.command, imported.further_flags, is_whole=is_whole)
        unknown_flags = _unknown_flags(module.command, imported.use, is_whole=is_whole)
        return (Program(parsers, unknown_flags, imported.use.special),)

    def _import_folders(self, tree: ast.Module, folders: list[Path]) -> list[Path]:
        """Add each folder below the script's that alone has a module which it imports.

        Scripts put such a folder, `lib` for one, on their path as they start.
        """
        below = []
        for node in tree.body:
            if isinstance(node, ast.ImportFrom) and node.module and "." not in node.module:
                files = self._repository.ending_in(f"{node.module}.py")
                if len(files) == 1 and files[0].parent.parent == folders[0]:
                    below.append(files[0].parent)
        return [folders[0], *dict.fromkeys(below), *folders]

    def _vendored(self, target: VendorTarget, tree: ast.Module) -> list[Program]:
        """Return the commands of a schema that the script names, or else the schema's own."""
        use = parser_use([tree])
        if use.has_own_words:
            raise Skipped(Skip.OWN_WORDS)
        nodes = list(ast.walk(tree))
        names = {syntax.last_name(node) for node in nodes}
        names |= {node.name for node in nodes if isinstance(node, ast.alias)}
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        is_extended = any(syntax.adds_arguments(c) or syntax.passes_parser(c) for c in calls)
        own, *others = self.of_schema(target.schema)
        is_extended |= any(_fills_own_parser(call, own) for call in calls)
        named = [each for each in others if _is_named(each.parsers[-1].command, names)]
        is_own_named = not named or {"parse_args", "build_parser"} & names
        return [
            Program(
                each.parsers,
                _unknown_flags(each.parsers[-1].command, use, is_whole=not is_extended),
                use.special,
                target.schema,
            )
            for each in ([own, *named] if is_own_named else named)
        ]


def _parses_with_an_import(tree: ast.Module) -> bool:
    """Return whether a script makes no parser itself, and takes more than `from_config`."""
    names = {syntax.last_name(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    has_own_parser = any(name.endswith(syntax.PARSER_MAKERS) for name in names)
    is_by_mapping = "from_config" in names and "parse_args" not in names
    return not has_own_parser and not is_by_mapping


def _fills_own_parser(call: ast.Call, program: Program) -> bool:
    """Return whether a script has the module add to a parser, which may have further flags."""
    command = program.parsers[-1].command
    kind = dict(command.exports).get(syntax.last_name(call.func))
    required = [each for each in command.parameters if each.default is None]
    by_keyword = any(each.arg == "parser" for each in call.keywords)
    return kind == "build" and (by_keyword or len(call.args) > len(required))


def _is_first(module: Module, command: Command) -> bool:
    return command is not module.command and command.name == module.command.options.first


def _is_named(command: Command, names: set[str]) -> bool:
    """Return whether one of the names is an entry point of this entry of `x-parsers`."""
    return not names.isdisjoint(dict(command.exports))


def _parsers(
    module: Module, command: Command, further_flags: Iterable[str] = (), *, is_whole: bool = True
) -> tuple[LenientParser, ...]:
    firsts = [LenientParser(each) for each in commands_run(module, command)[1:]]
    return *firsts, LenientParser(command, further_flags, is_whole=is_whole)


def _unknown_flags(
    command: Command, use: ParserUse | None = None, *, is_whole: bool = True
) -> UnknownFlags:
    if not is_whole:
        return UnknownFlags.MAY_BE_USED
    if use and use.keeps_unknown:
        is_refused_later = command.options.first and not command.options.ignore_unknown
        if is_refused_later:
            return UnknownFlags.REFUSED
        return UnknownFlags.MAY_BE_USED if use.may_use_unknown else UnknownFlags.DROPPED
    return UnknownFlags.DROPPED if command.options.ignore_unknown else UnknownFlags.REFUSED
