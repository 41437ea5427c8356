"""What becomes of one entry point: which statements go, and what takes their place."""

import ast
from dataclasses import dataclass, field, replace

from argsmith.adopt.editing import narrowing
from argsmith.adopt.editing.building import Building, ParserCode, names_that_follow, parses
from argsmith.adopt.editing.import_line import free_name
from argsmith.adopt.editing.leftovers import Leftovers, covers_any
from argsmith.adopt.editing.post_processing import before_own_work, leading_steps
from argsmith.adopt.editing.remains import Remains
from argsmith.adopt.editing.sites import find_site
from argsmith.diagnostics import refusal
from argsmith.importers.description.code import codes_in
from argsmith.importers.description.commands import Description, EntryPoint, Export, Parameter
from argsmith.model.commands import ExportKind
from argsmith.scripts import Entry, Script, syntax


@dataclass
class Draft:
    """The edit of a script, while its entry points are worked on."""

    script: Script
    description: Description
    leftovers: Leftovers
    remains: Remains
    moves_steps: bool
    substitutes: dict[ast.stmt | ast.expr, str] = field(default_factory=dict)
    imported: dict[str, str] = field(default_factory=dict)  # the script's name for each
    still_set: set[str] = field(default_factory=set)  # variables for a parser or a namespace
    staying: dict[ast.stmt, str] = field(default_factory=dict)  # why, unless a note says so

    def replace_by_import(self, definition: ast.FunctionDef | ast.ClassDef, name: str) -> None:
        """Let the module's function or class of this name take the place of a definition."""
        self.remains.remove([definition])
        self.imported[name] = definition.name


def edit_entry(draft: Draft, entry: Entry, described: EntryPoint) -> EntryPoint:
    """Add the changes for an entry point to the draft, and return what the schema gets of it."""
    if not isinstance(entry.definition, ast.ClassDef):
        return _EntryEditor(draft, entry, described).edit()
    members = {getattr(each, "name", "") for each in entry.definition.body}
    if draft.leftovers.are_in(entry.definition) or members - {"", "__init__", "parse_args"}:
        raise refusal(f"the module cannot take the place of all of the class `{entry.name}`")
    draft.replace_by_import(entry.definition, entry.name)
    return described


class _EntryEditor:
    """Decides on one function, method or top level."""

    def __init__(self, draft: Draft, entry: Entry, described: EntryPoint) -> None:
        self._draft, self._entry, self._described = draft, entry, described
        self._site = site = find_site(draft.script, entry)
        self._is_main = entry is draft.script.entries[0]
        carried = {each.name for each in described.parameters if site.home is entry.definition}
        decided_by_caller = {*site.parameters} - carried - {site.parser_name}
        not_parsing = [each for each in site.before if not parses(each)]
        self._unavailable = names_that_follow(decided_by_caller, not_parsing) - {site.parser_name}
        self._unavailable.discard(site.cut.namespace if site.cut else None)

    def edit(self) -> EntryPoint:
        """Change the draft, and return the entry point with only what goes."""
        early = self._early_statements() if self._draft.moves_steps else []
        building = self._building(early)
        may_have_steps = not building.staying and self._owns_parser(building)
        if early and not may_have_steps:
            raise refusal(f"line {early[0].lineno} parses before the parser is complete")
        steps = self._leading_steps() if may_have_steps and self._draft.moves_steps else []
        described = self._with_steps_of([*early, *steps])
        if building.leaves_helpers_to_script:
            described = self._with_own_arguments(described)
        passed = narrowing.passed_in(self._draft.script, self._draft.description, described)
        going = [*building.going, *early, *steps]
        if not passed and self._can_be_replaced(going, building):
            assert isinstance(self._entry.definition, ast.FunctionDef)
            self._draft.replace_by_import(self._entry.definition, self._entry.name)
            return described
        self._draft.remains.remove(going)
        if (cut := self._site.cut) and cut.namespace:
            self._draft.remains.keep([cut.namespace], cut.statement)
            self._draft.still_set.add(cut.namespace)
        self._note_staying(building, steps)
        return self._edit_in_place(described, building, early, passed)

    def _early_statements(self) -> list[ast.stmt]:
        """Return the earlier parses, such as for `--config`, and what is done with the results."""
        described, leftovers = self._described, self._draft.leftovers
        statements = [
            *described.main.statements,
            *(described.first.statements if described.first else ()),
        ]
        lines = leftovers.lines_of(each.origin for each in statements)
        early = [each for each in self._site.before if parses(each) or covers_any(each, lines)]
        early = [each for each in early if not isinstance(each, syntax.Definition)]
        for statement in early:
            if leftovers.are_run_by(statement):
                raise refusal(f"line {statement.lineno} cannot be carried over")
        return early

    def _building(self, early: list[ast.stmt]) -> Building:
        """Divide the parser code. What follows an earlier parse that stays has to stay too."""
        site = self._site
        if isinstance(site.parser, ast.Call):
            if site.cut and self._draft.leftovers.are_run_by(site.cut.statement):
                raise refusal(f"the parser of line {site.parser.lineno} cannot be carried over")
            return Building((), (), starts_with_birth=True)
        before = [each for each in site.before if each not in early]
        parsing = [each for each in before if parses(each)]
        results = syntax.names_bound(parsing)
        unavailable = self._unavailable | names_that_follow(results, before) - {site.parser_name}
        code = ParserCode(site.parser_name, [each for each in before if each not in parsing])
        building = code.divide(self._draft.leftovers, unavailable)
        if not building.going:
            raise refusal("none of the code that builds its parser can be carried over")
        return building

    def _owns_parser(self, building: Building) -> bool:
        """Return whether the parser is made for this one parse call, which may then run steps."""
        site, remains = self._site, self._draft.remains
        if site.cut is None or not syntax.is_parse_call(site.cut.call):
            return False
        if not building.starts_with_birth:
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
        leftovers = self._draft.leftovers
        description, statements = self._draft.description, self._described.main.statements
        provable = [s for s in statements if not narrowing.has_unseen_effect(s, description)]
        lines = leftovers.lines_of(each.origin for each in provable)
        is_program = self._entry.kind == "program" and self._entry.whole is None
        site = before_own_work(self._site, self._draft.script.tree) if is_program else self._site
        return leading_steps(site, lines, leftovers, self._unavailable)

    def _with_steps_of(self, going: list[ast.stmt]) -> EntryPoint:
        """Return the entry point with only the steps that these statements became."""
        described, leftovers = self._described, self._draft.leftovers
        statements = []
        for statement in described.main.statements:
            lines = leftovers.lines_of([statement.origin])
            if any(covers_any(each, lines) for each in going):
                statements.append(statement)
        main = replace(described.main, statements=tuple(statements))
        return replace(described, main=main, first=described.first if going else None)

    def _with_own_arguments(self, described: EntryPoint) -> EntryPoint:
        """Return the entry point without the arguments that other files declare."""
        lines_of = self._draft.leftovers.lines_of
        command = narrowing.with_arguments(described.main.command, lambda o: bool(lines_of([o])))
        return replace(described, main=replace(described.main, command=command))

    def _can_be_replaced(self, going: list[ast.stmt], building: Building) -> bool:
        """Return whether the module's function does all that this one does, for any caller."""
        site, function = self._site, self._entry.definition
        if function is not site.home or function not in self._draft.script.tree.body:
            return False
        if not isinstance(function, ast.FunctionDef) or function.decorator_list:
            return False
        if self._entry.kind == "build" and not building.starts_with_birth:
            return False
        if any(each not in function.body for each in going) or not self._has_signature(function):
            return False
        trial = Remains(self._draft.script.tree, ())
        trial.remove(going)
        trial.remove_unused_helpers(self._draft.leftovers)
        body = function.body[1:] if ast.get_docstring(function) is not None else function.body
        return self._only_parses_and_returns([each for each in body if not trial.is_gone(each)])

    def _has_signature(self, function: ast.FunctionDef) -> bool:
        """Return whether each call of the function is also a call of the module's."""
        parameters = self._described.parameters
        required = [each.name for each in parameters if each.default is None]
        optional = [each.name for each in parameters if each.default is not None]
        if self._entry.kind == "parse":
            offered = [*required, *optional, "argv"]
        elif self._entry.kind in ("build", "extend"):
            offered = [*required, "parser", *optional]
        else:
            return False
        own = self._site.parameters
        is_plain = not (function.args.vararg or function.args.kwarg)
        is_noted = function.lineno in self._draft.leftovers.lines
        return is_plain and not is_noted and own == offered[: len(own)]

    def _only_parses_and_returns(self, statements: list[ast.stmt]) -> bool:
        site = self._site
        texts = [ast.unparse(each) for each in statements]
        if site.cut is None:
            is_given = site.parser_name in site.parameters
            return texts == [f"return {site.parser_name}"] or (is_given and not texts)
        call, namespace = ast.unparse(site.cut.call), site.cut.namespace
        if site.cut.keeps_unknown:
            forms = [[f"return {call}[0]"], [f"{namespace}, _ = {call}", f"return {namespace}"]]
        else:
            forms = [[f"return {call}"], [f"{namespace} = {call}", f"return {namespace}"]]
        return texts in forms

    def _note_staying(self, building: Building, steps: list[ast.stmt]) -> None:
        after = [each for each in self._site.after if each not in steps]
        after = [each for each in after if not isinstance(each, ast.Return)]
        for statement in (*building.staying, *after):
            reason = "moving it would change the order, or could not be proved"
            if names := (self._unavailable & syntax.names_read(statement)) - {"self"}:
                reason = f"it reads `{min(names)}`, which is known only in the script"
            self._draft.staying[statement] = reason

    def _edit_in_place(
        self,
        described: EntryPoint,
        building: Building,
        early: list[ast.stmt],
        passed: dict[str, str],
    ) -> EntryPoint:
        """Put a call of the module in the place of the parser code."""
        site, draft = self._site, self._draft
        read = set().union(*(code.names_read() for code in codes_in(described)))
        parameters = [each for each in described.parameters if each.name in read]
        given = {each.name: each.name for each in parameters} | passed
        keywords = [f"{name}={value}" for name, value in given.items()]
        place = building.going[0] if building.going else site.parser
        draft.remains.keep(given.values(), place)

        if not building.starts_with_birth:
            export = self._export("add_arguments", "build")
            parser = site.parser_name if not given else f"parser={site.parser_name}"
            draft.substitutes[place] = self._call(export, [parser, *keywords])
            draft.remains.keep([syntax.base_name(site.parser)], place)
            draft.still_set.add(site.parser_name)
        elif site.cut and self._can_do_without_parser(building, early):
            export = self._export("parse_args", "parse")
            call = self._call(export, [*self._words(early), *keywords])
            self._substitute(site.cut.call, call)
            draft.remains.keep(syntax.names_read_by(self._first_parse(early).args), site.cut.call)
        else:
            export = self._export("build_parser", "build")
            self._substitute_birth(place, self._call(export, keywords), early)
        parameters += map(Parameter, passed)
        is_standard = self._is_main and export.name != "add_arguments"
        return replace(
            described, parameters=tuple(parameters), export=None if is_standard else export
        )

    def _can_do_without_parser(self, building: Building, early: list[ast.stmt]) -> bool:
        """Return whether a plain `parse_args()` is all that is left to do with the parser."""
        site, remains = self._site, self._draft.remains
        assert site.cut is not None
        if syntax.last_name(site.cut.call.func) != "parse_args" or not self._owns_parser(building):
            return False
        first = self._first_parse(early)
        if first.keywords or len(first.args) > 1 or building.staying:
            return False
        if not isinstance(site.parser, ast.Name):
            return isinstance(site.parser, ast.Call)
        scope = remains.owner(site.parser.id, site.parser)
        can_be_imported = building.going[0] in self._draft.script.tree.body
        if can_be_imported and site.cut.statement not in self._draft.script.tree.body:
            return False
        return site.parser.id not in remains.reads(scope, without=[site.cut.call])

    def _substitute_birth(
        self, birth: ast.stmt | ast.expr, call: str, early: list[ast.stmt]
    ) -> None:
        """Let the parser come from the module, and read the words that the first parse read."""
        site, draft = self._site, self._draft
        if isinstance(birth, ast.Assign | ast.AnnAssign):
            assert birth.value is not None
            draft.remains.removed.discard(birth)
            draft.still_set |= syntax.names_bound([birth])
            birth = birth.value
        self._substitute(birth, call)
        if early and site.cut:
            words = ", ".join(self._words(early))
            self._substitute(site.cut.call, f"{ast.unparse(site.cut.call.func)}({words})")
            needed = syntax.names_read_by([site.parser, *self._first_parse(early).args])
            draft.remains.keep(needed, site.cut.call)

    def _substitute(self, node: ast.stmt | ast.expr, text: str) -> None:
        self._draft.remains.remove([node])
        self._draft.substitutes[node] = text

    def _first_parse(self, early: list[ast.stmt]) -> ast.Call:
        assert self._site.cut is not None
        return next(filter(syntax.is_parse_call, syntax.calls(early)), self._site.cut.call)

    def _words(self, early: list[ast.stmt]) -> list[str]:
        call = self._first_parse(early)
        return [ast.unparse(each) for each in (*call.args, *call.keywords)]

    def _export(self, standard: str, kind: ExportKind) -> Export:
        """Return a function of the module. For a further entry point, its name says which."""
        verb, _, noun = standard.partition("_")
        own = (self._entry.export or self._entry.name).replace(".", "_").strip("_")
        return Export(standard if self._is_main else f"{verb}_{noun}_for_{own}", kind)

    def _call(self, export: Export, arguments: list[str]) -> str:
        name = self._draft.imported[export.name] = free_name(export.name, self._draft.script.tree)
        return f"{name}({', '.join(arguments)})"
