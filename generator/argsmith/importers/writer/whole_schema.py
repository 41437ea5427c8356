"""The whole schema of a description, as JSON that has not been checked yet."""

from collections import deque
from collections.abc import Iterable

from argsmith.importers.description.code import codes_in, declarations_used
from argsmith.importers.description.commands import Description, EntryPoint, Parameter, Stage
from argsmith.importers.description.declarations import (
    Declaration,
    EnumDeclaration,
    FunctionDeclaration,
    ImportDeclaration,
)
from argsmith.importers.description.notes import Notes, Origin, Reason
from argsmith.importers.writer import first_stage
from argsmith.importers.writer.commands import write_command
from argsmith.importers.writer.json_tree import Keywords, Traced, unique, without_empty
from argsmith.importers.writer.steps import write_function, write_statements
from argsmith.model.values import DIALECT
from argsmith.schema.metaschema import FORMAT_VERSION

_FIRST = "first"  # the entry of `x-parsers` that parses before the command
# What an entry of `x-parsers` must say so as not to inherit it.
_USUAL_SETTINGS = {
    "formatter": "default",
    "add_help": True,
    "allow_abbrev": True,
    "spelling": "dash",
    "unknown": "error",
}

Entries = dict[str, Traced | str]  # the declarations as JSON, by name


def write_document(description: Description, notes: Notes) -> Traced:
    """Return the schema. What it cannot hold is added to the notes."""
    entries = {name: _entry(each) for name, each in description.declarations.items()}
    own, *others = description.entry_points
    main = _command(own, own.main, entries, notes)
    parsers: dict[str, Traced] = {}
    if own.first:
        parsers[_FIRST] = _command(own, own.first, entries, notes)
        _join_stages(own, own.first, parsers[_FIRST], main, entries)
    for other in others:
        parser = parsers[unique(other.name, parsers)] = _command(other, other.main, entries, notes)
        if other.looks_ahead:
            _refer_to_same_properties(main, parser)
    for name, parser in parsers.items():
        _stop_inheriting(main, parser, notes)
        parsers[name] = Traced(parser.origin, without_empty(parser))
    main["x-parser"] = {"style": "stock"} | main["x-parser"]
    if own.first:
        main["x-parser"]["first"] = _FIRST
    data = {"$schema": DIALECT, "x-argsmith": FORMAT_VERSION, **main, "x-parsers": parsers}
    used = _reached([*declarations_used(data), *description.helpers], entries)
    for keyword, kind in (
        ("x-functions", FunctionDeclaration),
        ("x-enums", EnumDeclaration),
        ("x-imports", ImportDeclaration),
    ):
        names = [name for name in used if isinstance(description.declarations[name], kind)]
        data[keyword] = {name: entries[name] for name in names}
    data["$defs"] = _share_named_words(data)
    _uncount_unused_functions(description, used, notes)
    return Traced(main.origin, without_empty(data))


def _share_named_words(data: Keywords) -> Keywords:
    """Replace the long `x-words` of truth values by a reference, and return what that names."""
    shared: Keywords = {}
    waiting = deque([data])
    while waiting:
        keywords = waiting.popleft()
        waiting += [*keywords.get("properties", {}).values(), *keywords.get("oneOf", ())]
        words = keywords.get("x-words", {})
        is_truth = keywords.get("type") == "boolean" and len(words) > 2
        if is_truth and shared.setdefault("truth", {"x-words": words}) == {"x-words": words}:
            del keywords["x-words"]
            keywords["$ref"] = "#/$defs/truth"
    return shared


def _uncount_unused_functions(description: Description, used: list[str], notes: Notes) -> None:
    """Stop counting the statements of a function as carried if all its callers were left behind."""
    written: set[Origin] = set()
    unwritten: set[Origin] = set()
    for name, declaration in description.declarations.items():
        if isinstance(declaration, FunctionDeclaration):
            origins = written if name in used else unwritten
            origins.update(statement.origin for statement in declaration.body)
    notes.carried -= unwritten - written


def _entry(declaration: Declaration) -> Traced | str:
    match declaration:
        case FunctionDeclaration():
            return write_function(declaration)
        case EnumDeclaration(origin, members):
            return Traced(origin, {"members": dict(members)})
        case ImportDeclaration(module, attribute):
            return f"{module}:{attribute}" if attribute else module


def _reached(names: Iterable[str], entries: Entries) -> list[str]:
    """Return these declarations, and then those that they use, directly or not."""
    reached: dict[str, None] = {}
    queue = deque(names)
    while queue:
        name = queue.popleft()
        if name in entries and name not in reached:
            reached[name] = None
            queue.extend(declarations_used(entries[name]))
    return list(reached)


def _command(entry_point: EntryPoint, stage: Stage, entries: Entries, notes: Notes) -> Traced:
    """Return one stage of an entry point as a top-level command."""
    command = write_command(stage.command, notes)
    if stage.ignores_unknown:
        command["x-parser"]["unknown"] = "ignore"
    command["x-steps"] = write_statements(stage.statements)
    _declare_attributes(command, entries)
    command["x-parameters"] = {
        parameter.name: Traced(entry_point.origin, _parameter(parameter))
        for parameter in entry_point.parameters
    }
    if entry_point.export and stage is entry_point.main:
        command["x-exports"] = {entry_point.export.name: entry_point.export.kind}
    return command


def _parameter(parameter: Parameter) -> Keywords:
    keywords: Keywords = {}
    if parameter.json_type:
        keywords["type"] = parameter.json_type
    if parameter.default is not None:
        keywords["default"] = parameter.default.value
    return keywords


def _join_stages(
    entry_point: EntryPoint, stage: Stage, first: Traced, main: Traced, entries: Entries
) -> None:
    """Give both commands the steps that pass defaults and locals from the first to the main."""
    attributes = {}
    for local in first_stage.shared_locals(stage, entry_point.main):
        attributes[local] = unique(local, {*_dests(main), *main["properties"]})
        main["properties"][attributes[local]] = Traced(first.origin, {"readOnly": True})
    taken = {*entries, *first["x-parameters"], *first_stage.locals_set(stage)}
    holder = unique("defaults", taken)
    first["x-steps"] = write_statements(first_stage.sending(stage, holder, attributes))
    receiving = write_statements([first_stage.receiving(stage, attributes)])
    main["x-steps"] = receiving + main["x-steps"]


def _declare_attributes(command: Traced, entries: Entries) -> None:
    """Add a read-only property for each attribute that only the steps give."""
    called = _reached(declarations_used(command["x-steps"]), entries)
    codes = list(codes_in([command["x-steps"], [entries[name] for name in called]]))
    attributes: list[str] = []
    for code in codes:
        attributes += sorted(code.attributes_set())
    # Code outside the schema that gets the namespace may add attributes of its own.
    if any(code.passes_namespace() for code in codes):
        for code in codes:
            attributes += sorted(code.attributes_read())
    known = _dests(command)
    for attribute in dict.fromkeys(attributes):
        if attribute in known:
            continue
        name = unique(attribute, command["properties"])
        keywords: Keywords = {"readOnly": True}
        if name != attribute:
            keywords["x-dest"] = attribute
        command["properties"][name] = Traced(command.origin, keywords)


def _dests(command: Keywords) -> set[str]:
    """Return the attributes that a command and those below it declare."""
    dests = set()
    if selector := command.get("x-parser", {}).get("commands", {}).get("dest"):
        dests.add(selector)
    for name, member in command["properties"].items():
        if "x-command" in member:
            dests |= _dests(member)
        else:
            dests.add(member.get("x-dest", name))
    return dests


def _refer_to_same_properties(main: Traced, parser: Traced) -> None:
    """Let a parser refer to the arguments that it shares with the command, so each is said once."""
    for name, member in parser["properties"].items():
        is_plain = name.isidentifier() and "x-command" not in member
        if is_plain and main["properties"].get(name) == member:
            parser["properties"][name] = Traced(member.origin, {"$ref": f"#/properties/{name}"})


def _stop_inheriting(main: Traced, parser: Traced, notes: Notes) -> None:
    """Make an entry of `x-parsers` state just the settings in which it differs from the command."""
    own = parser["x-parser"]
    for key, value in main["x-parser"].items():
        if key == "commands":
            continue
        if own.get(key) == value:
            del own[key]
        elif key in _USUAL_SETTINGS:
            own.setdefault(key, _USUAL_SETTINGS[key])
        elif key not in own:
            notes.leave(parser.origin, Reason(f"this parser inherits the first one's `{key}`"))
