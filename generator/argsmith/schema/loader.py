"""From a schema file to the model, or to everything that is wrong with it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.files import real_path
from argsmith.model import names
from argsmith.model.commands import Command, ExportKind, Module, Parameter
from argsmith.model.source import Location
from argsmith.pysource import is_identifier
from argsmith.schema import limits, metaschema
from argsmith.schema.budget import check_argument_count
from argsmith.schema.commands import CommandLoader, all_attributes
from argsmith.schema.constraints import Constraints
from argsmith.schema.declarations import Declarations, read_body, read_signature
from argsmith.schema.documents import Documents
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.nodes import Node
from argsmith.schema.stack import Entry, SchemaStack


@dataclass(frozen=True)
class _TopCommand:
    """The schema's own command, or an entry of `x-parsers`."""

    parser: str | None  # its key in `x-parsers`
    stack: SchemaStack
    exports: tuple[tuple[str, ExportKind], ...]


def load(path: Path, provide: Callable[[Path], None] | None = None) -> Module:
    """Return the model of a schema. Raises BadInput with every error, in the order of the files.

    `provide` is called with each file before that is opened, and may write it.
    """
    documents = Documents(provide)
    stopped: tuple[Diagnostic, ...] = ()
    module = None
    try:
        root = documents.open(path)
        if root is not None:
            module = _read(documents, root, path)
            documents.finish()
    except BadInput as bad:
        stopped = bad.diagnostics
    if module is None or stopped or documents.diagnostics:
        errors = [*sorted(documents.diagnostics, key=_order), *stopped]
        if documents.has_secrets:
            errors = [replace(error, quotes_source=False) for error in errors]
        raise BadInput(*errors)
    return module


def load_all(paths: Iterable[Path]) -> list[Module]:
    """Return the models of schemas whose outputs go side by side, or raise the errors of all."""
    modules: dict[str, Module] = {}
    errors: dict[str, Diagnostic] = {}  # by text: a shared fragment's errors come once
    distinct = {real_path(path): path for path in paths}
    for path in distinct.values():
        try:
            module = load(path)
        except BadInput as bad:
            errors.update({diagnostic.as_text(): diagnostic for diagnostic in bad.diagnostics})
            continue
        other = modules.setdefault(module.name.casefold(), module)
        if other is not module:
            message = f"{other.command.location.source.path} is also called `{module.name}`"
            errors[message] = Diagnostic(message, module.command.location, "rename one file")
    if errors:
        raise BadInput(*errors.values())
    return list(modules.values())


def _order(diagnostic: Diagnostic) -> tuple[bool, str, tuple[int, int]]:
    place = diagnostic.location
    return (False, str(place.source.path), place.position) if place else (True, "", (0, 0))


def _read(documents: Documents, root: Node, path: Path) -> Module:
    name = path.name.partition(".")[0]
    if not name:
        documents.errors.add("the file's name must not start with a dot", root.location)
    _check_version(documents, root)
    own = SchemaStack(documents, [root])
    parsers = _named_parsers(own)

    declared = Declarations(documents, _with_subcommands(documents, [own, *parsers.values()]))
    imports = declared.imports()
    enums = declared.enums()
    definitions = declared.entries("x-functions")
    tops = [_TopCommand(None, own, declared.exports(own, None))]
    for parser, stack in parsers.items():
        tops.append(_TopCommand(parser, stack, declared.exports(stack, parser)))

    scope = _module_scope(declared, tops, definitions)
    commands = _read_commands(name, tops, declared, scope, int(root.data.get("x-argsmith", 1)))
    attributes: set[str] = set()
    for command in commands:
        attributes |= all_attributes(command)
    functions = tuple(
        read_body(scope, signature, definitions[signature.name].value, attributes)
        for signature in scope.signatures.values()
    )
    main, *others = commands
    return Module(name, path.name, main, tuple(others), functions, enums, imports)


def _check_version(documents: Documents, root: Node) -> None:
    was_dropped = any(name.startswith("x-args") for name in documents.errors.damage.names)
    if "x-argsmith" not in root.data and not was_dropped:
        hint = f'add `"x-argsmith": {metaschema.FORMAT_VERSION}`'
        documents.errors.add("the format version `x-argsmith` is missing", root.location, hint)
    root.used.add("x-argsmith")


def _named_parsers(own: SchemaStack) -> dict[str, SchemaStack]:
    parsers = dict(own.named("x-parsers"))
    for parser, stack in parsers.items():
        if not is_identifier(parser) or parser.startswith("_"):
            own.errors.add(f"`{parser}` is not a Python name", replace(stack.at(""), key=True))
    return parsers


def _with_subcommands(documents: Documents, tops: list[SchemaStack]) -> list[SchemaStack]:
    """Return the schema of each command once, however often it is used."""
    commands = []
    queue = deque(tops)
    seen: set[tuple[Node, ...]] = set()
    members = 0
    subschemas = 0
    while queue:
        stack = queue.popleft()
        commands.append(stack)
        if any(map(documents.has_bad_ref, stack.nodes)):
            documents.errors.damage.fragment = True
        for _, member in stack.named("properties"):
            members += 1
            subschemas += member.size
            check_argument_count(members, member.location)
            if subschemas > limits.SUBSCHEMAS:  # reading the commands would count all of these
                documents.budget.count_subschemas(subschemas, member.location)
            if "x-command" in member and tuple(member.tops) not in seen:
                seen.add(tuple(member.tops))
                queue.append(member)
    return commands


def _module_scope(
    declared: Declarations, tops: list[_TopCommand], functions: dict[str, Entry]
) -> ExpressionScope:
    """Return the scope that every expression of the module starts from."""
    visible = declared.names.union(names.STANDARD)
    for top in tops:
        visible.difference_update(_absent_names(top, tops[0]))
    scope = ExpressionScope(declared.documents, frozenset(visible))
    signatures = {
        name: read_signature(scope, name, entry.value, entry.place)
        for name, entry in functions.items()
    }
    return replace(scope, signatures=signatures)


def _absent_names(top: _TopCommand, main: _TopCommand) -> Iterator[str]:
    """Yield the entry points that this command could have, but does not."""
    settings = main.stack.entries("x-parser") | top.stack.entries("x-parser")
    has_config = "config" in settings and settings["config"].value
    if not has_config:
        yield "from_config" if top.parser is None else names.config_function(top.parser)
    if top.parser:
        kinds = [export.value for export in top.stack.entries("x-exports").values()]
        if "build" not in kinds:
            yield names.finish_function(top.parser)


def _read_commands(
    name: str, tops: list[_TopCommand], declared: Declarations, scope: ExpressionScope, version: int
) -> list[Command]:
    """Return the schema's own command, and then the entries of `x-parsers`."""
    constraints = Constraints(scope.documents)
    loader = CommandLoader(constraints, version)
    commands: list[Command] = []
    for top in tops:
        main = commands[0] if commands else None
        parameters = declared.parameters(top.stack, constraints)
        inner = scope.having(*(parameter.name for parameter in parameters))
        inherited = main.options if main else None
        if main and main.options.first == top.parser and version > 1:
            # It would take these flags, and so keep them from the command that they are meant for.
            inherited = replace(main.options, config=(), print_config=(), explain=())
        command = loader.read(top.parser or name, top.stack, inner, inherited)
        command = loader.with_steps(command, inner, set())
        if main:
            command = replace(command, keywords=_setting_places(main) | dict(command.keywords))
            if main.options.first == top.parser:
                _check_first(scope.documents, main, parameters)
                if version > 1:
                    _check_first_flags(scope.documents, main, command)
        commands.append(replace(command, parameters=parameters, exports=top.exports))
    return commands


def _setting_places(command: Command) -> dict[str, Location]:
    return {key: place for key, place in command.keywords.items() if key.startswith("x-parser.")}


def _check_first(documents: Documents, main: Command, parameters: tuple[Parameter, ...]) -> None:
    """Refuse a parameter of the first parser that has no default and no value from the command."""
    known = {parameter.name for parameter in main.parameters}
    for parameter in parameters:
        if parameter.default is None and parameter.name not in known:
            message = f"the first parser needs `{parameter.name}`, which this command lacks"
            documents.errors.add(message, main.keywords["x-parser.first"], "give it a default")


def _check_first_flags(documents: Documents, main: Command, first: Command) -> None:
    """Refuse an argument of the first parser that would take a flag such as `--config`."""
    options = main.options
    requests = (*options.config, *options.print_config, *options.explain)
    for argument in first.arguments:
        for flag in [flag for flag in argument.flags if flag in requests]:
            message = f"the first parser would take `{flag}`, which `x-parser` gives to the command"
            hint = 'name another flag there, as in `"config": "--settings"`'
            documents.errors.add(message, argument.location, hint)
