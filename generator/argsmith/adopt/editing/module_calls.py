"""The call of the module that takes the place of an entry point's parser code."""

import ast
from collections.abc import Mapping

from argsmith.adopt.editing.draft import Division, Draft
from argsmith.adopt.editing.import_line import free_name
from argsmith.importers.description.commands import Export
from argsmith.model.commands import ExportKind
from argsmith.scripts import Cut, syntax


class ModuleCall:
    """Writes `add_arguments(parser)`, `parse_args()` or `build_parser()` into the draft."""

    def __init__(self, draft: Draft, division: Division, given: Mapping[str, str]) -> None:
        """`given` has the script's variable for each parameter of the module."""
        self._draft, self._division, self._site = draft, division, division.site
        self._keywords = [f"{name}={variable}" for name, variable in given.items()]
        self._is_main = division.entry is draft.script.entries[0]
        going = division.building.going
        self._place = going[0] if going else division.site.parser
        draft.remains.keep(given.values(), self._place)

    def write(self) -> Export | None:
        """Write the call, and return what the schema must export for it; None: a standard name."""
        cut = self._site.cut
        if not self._division.building.starts_with_birth:
            return self._add_arguments()
        can_parse = cut is not None and self._can_do_without_parser(cut)
        export = self._parse_args(cut) if cut and can_parse else self._build_parser()
        return None if self._is_main else export

    def _add_arguments(self) -> Export:
        export, name = self._export("add_arguments", "build"), self._site.parser_name
        parser = f"parser={name}" if self._keywords else name
        self._draft.substitute(self._place, self._call(export, parser))
        self._draft.remains.keep([syntax.base_name(self._site.parser)], self._place)
        self._draft.still_set.add(name)
        return export

    def _parse_args(self, cut: Cut) -> Export:
        export = self._export("parse_args", "parse")
        self._draft.substitute(cut.call, self._call(export, *self._words(cut)))
        self._draft.remains.keep(syntax.names_read_by(self._first_parse(cut).args), cut.call)
        return export

    def _build_parser(self) -> Export:
        """Let the parser come from the module, and read the words that the first parse read."""
        draft, cut, birth = self._draft, self._site.cut, self._place
        export = self._export("build_parser", "build")
        if isinstance(birth, ast.Assign | ast.AnnAssign) and birth.value:
            draft.remains.removed.discard(birth)
            draft.still_set |= syntax.names_bound([birth])
            birth = birth.value
        draft.substitute(birth, self._call(export))
        if self._division.early and cut:
            words = ", ".join(self._words(cut))
            draft.substitute(cut.call, f"{ast.unparse(cut.call.func)}({words})")
            needed = syntax.names_read_by([self._site.parser, *self._first_parse(cut).args])
            draft.remains.keep(needed, cut.call)
        return export

    def _can_do_without_parser(self, cut: Cut) -> bool:
        """Return whether a plain `parse_args()` is all that is left to do with the parser."""
        parser, remains = self._site.parser, self._draft.remains
        if syntax.last_name(cut.call.func) != "parse_args" or not self._division.owns_parser:
            return False
        first = self._first_parse(cut)
        if first.keywords or len(first.args) > 1:
            return False
        if not isinstance(parser, ast.Name):
            return isinstance(parser, ast.Call)
        top_level = self._draft.script.tree.body
        if self._place in top_level and cut.statement not in top_level:
            return False  # other programs can import this parser
        return parser.id not in remains.reads(remains.owner(parser.id, parser), without=[cut.call])

    def _first_parse(self, cut: Cut) -> ast.Call:
        return next(filter(syntax.is_parse_call, syntax.calls(self._division.early)), cut.call)

    def _words(self, cut: Cut) -> list[str]:
        call = self._first_parse(cut)
        return [ast.unparse(each) for each in (*call.args, *call.keywords)]

    def _export(self, standard: str, kind: ExportKind) -> Export:
        """Return a function of the module. For a further entry point, its name says which."""
        entry = self._division.entry
        own = (entry.export or entry.name).replace(".", "_").strip("_")
        return Export(standard if self._is_main else f"{standard}_for_{own}", kind)

    def _call(self, export: Export, *arguments: str) -> str:
        name = self._draft.imported[export.name] = free_name(export.name, self._draft.script.tree)
        return f"{name}({', '.join([*arguments, *self._keywords])})"
