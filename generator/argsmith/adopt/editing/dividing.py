"""Decide which statements of an entry point go into the schema."""

import ast

from argsmith.adopt.editing import narrowing
from argsmith.adopt.editing.building import Building, ParserCode, names_that_follow, parses
from argsmith.adopt.editing.draft import Division, Draft
from argsmith.adopt.editing.leftovers import covers_any
from argsmith.adopt.editing.post_processing import before_own_work, leading_steps
from argsmith.adopt.editing.sites import find_site
from argsmith.diagnostics import refusal
from argsmith.importers.description.commands import EntryPoint
from argsmith.scripts import Entry, syntax


class Divider:
    """Divides one function, method or top level."""

    def __init__(self, draft: Draft, entry: Entry, described: EntryPoint) -> None:
        self._draft, self._entry, self._described = draft, entry, described
        self._site = site = find_site(draft.script, entry)
        carried = {each.name for each in described.parameters if site.home is entry.definition}
        decided_by_caller = {*site.parameters} - carried - {site.parser_name}
        not_parsing = [each for each in site.before if not parses(each)]
        # Only the script knows the values of these names, so code that reads one stays.
        self._unavailable = names_that_follow(decided_by_caller, not_parsing)
        self._unavailable -= {site.parser_name, site.cut.namespace if site.cut else None}

    def divide(self) -> Division:
        """Return what goes, and note in the draft why the rest stays. Raises `BadInput`."""
        moves_steps = self._draft.moves_steps
        early = self._early_statements() if moves_steps else []
        building = self._building(early)
        owns_parser = self._owns_parser(building)
        if early and not owns_parser:
            raise refusal(f"line {early[0].lineno} parses before the parser is complete")
        steps = self._leading_steps() if owns_parser and moves_steps else []
        self._note_staying(building, steps)
        return Division(self._entry, self._site, building, early, steps, owns_parser)

    def _early_statements(self) -> list[ast.stmt]:
        leftovers = self._draft.leftovers
        stages = filter(None, [self._described.first, self._described.main])
        lines = leftovers.lines_of(each.origin for stage in stages for each in stage.statements)
        code = [each for each in self._site.before if not isinstance(each, syntax.Definition)]
        early = [each for each in code if parses(each) or covers_any(each, lines)]
        for statement in early:
            if leftovers.are_run_by(statement):
                raise refusal(f"line {statement.lineno} cannot be carried over")
        return early

    def _building(self, early: list[ast.stmt]) -> Building:
        """Divide the parser code. What follows from an earlier parse that stays has to stay too."""
        site, leftovers = self._site, self._draft.leftovers
        if site.cut and isinstance(site.parser, ast.Call):
            is_decided_by_caller = self._unavailable & syntax.names_read(site.parser)
            if is_decided_by_caller or leftovers.are_run_by(site.cut.statement):
                raise refusal(f"the parser of line {site.parser.lineno} cannot be carried over")
            return Building((), (), starts_with_birth=True)
        before = [each for each in site.before if each not in early]
        parsing = [each for each in before if parses(each)]
        results = names_that_follow(syntax.names_bound(parsing), before) - {site.parser_name}
        code = ParserCode(site.parser_name, [each for each in before if each not in parsing])
        building = code.divide(leftovers, self._unavailable | results)
        if not building.going:
            raise refusal("none of the code that builds its parser can be carried over")
        return building

    def _owns_parser(self, building: Building) -> bool:
        site, remains = self._site, self._draft.remains
        if site.cut is None or not syntax.is_parse_call(site.cut.call):
            return False
        if building.staying or not building.starts_with_birth:
            return False
        if isinstance(site.parser, ast.Call):
            return True
        name = syntax.last_name(site.parser)
        is_variable = isinstance(site.parser, ast.Name)
        scope = remains.owner(name, site.parser) if is_variable else self._draft.script.tree
        if remains.is_kept(name if is_variable else f".{name}", scope):
            return False
        own = syntax.calls([site.cut.statement, *site.before])
        methods = [f"{site.parser_name}.{method}" for method in syntax.PARSE_METHODS]
        calls = [node for node in ast.walk(scope) if isinstance(node, ast.Call)]
        return all(call in own for call in calls if ast.unparse(call.func) in methods)

    def _leading_steps(self) -> list[ast.stmt]:
        draft = self._draft
        statements = self._described.main.statements
        provable = [s for s in statements if not narrowing.has_unseen_effect(s, draft.description)]
        lines = draft.leftovers.lines_of(each.origin for each in provable)
        is_program = self._entry.kind == "program" and self._entry.whole is None
        site = before_own_work(self._site, draft.script.tree) if is_program else self._site
        return leading_steps(site, lines, draft.leftovers, self._unavailable)

    def _note_staying(self, building: Building, steps: list[ast.stmt]) -> None:
        after = [each for each in self._site.after if each not in steps]
        after = [each for each in after if not isinstance(each, ast.Return)]
        for statement in (*building.staying, *after):
            reason = "moving it would change the order, or could not be proved"
            if names := (self._unavailable & syntax.names_read(statement)) - {"self"}:
                reason = f"it reads `{min(names)}`, which is known only in the script"
            self._draft.staying[statement] = reason
