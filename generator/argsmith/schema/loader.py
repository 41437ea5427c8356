"""From a schema file to the model, or to everything that is wrong with it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from argsmith.diagnostics import BadInput, Diagnostic
from argsmith.files import real_path
from argsmith.model import names
from argsmith.model.commands import Command, Module, Parameter
from argsmith.pysource import is_identifier
from argsmith.schema import limits, metaschema
from argsmith.schema.commands import CommandLoader, attributes_of, check_argument_count
from argsmith.schema.constraints import Constraints
from argsmith.schema.declarations import Declarations, read_body, read_signature
from argsmith.schema.documents import Documents, Node
from argsmith.schema.expressions import ExpressionScope
from argsmith.schema.stack import SchemaStack


def load(path: Path) -> Module:
    """Raises BadInput with every error, in the order of the files."""
    documents = Documents()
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
    """Schemas whose outputs go side by side. Raises BadInput with the errors of all."""
    modules: dict[str, Module] = {}
    errors: dict[str, Diagnostic] = {}  # by text: a shared fragment's errors come once
    for path in {real_path(path): path for path in paths}.values():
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
        documents.error("the file's name must not start with a dot", root.location)
    if "x-argsmith" not in root.data and not _lost_its_version(documents):
        hint = f'add `"x-argsmith": {metaschema.FORMAT_VERSION}`'
        documents.error("the format version `x-argsmith` is missing", root.location, hint)
    root.used.add("x-argsmith")
    own = SchemaStack(documents, [root])
    parsers = dict(own.named("x-parsers"))
    for parser, stack in parsers.items():
        if not is_identifier(parser) or parser.startswith("_"):
            documents.error(f"`{parser}` is not a Python name", replace(stack.at(""), key=True))

    declared = Declarations(documents, list(_with_subcommands([own, *parsers.values()])))
    imports, enums = declared.imports(), declared.enums()
    bodies = declared.entries("x-functions")
    tops: list[tuple[str | None, SchemaStack]] = [(None, own), *parsers.items()]
    exports = [declared.exports(stack, parser) for parser, stack in tops]
    absent = {name for key, stack in tops for name in _absent_names(key, stack, own)}
    scope = ExpressionScope(documents, frozenset(declared.names).union(names.STANDARD) - absent)
    scope.signatures.update({n: read_signature(scope, n, *entry) for n, entry in bodies.items()})

    constraints = Constraints(documents)
    reader = CommandLoader(constraints)
    commands: list[Command] = []
    for (key, stack), exported in zip(tops, exports, strict=True):
        parameters = declared.parameters(stack, constraints)
        inner = scope.having(*(parameter.name for parameter in parameters))
        command = reader.read(key or name, stack, inner, commands[0].options if commands else None)
        command = reader.with_steps(command, inner, set())
        inherited = commands[0].keywords if commands else {}
        keywords = {k: place for k, place in inherited.items() if k.startswith("x-parser.")}
        keywords |= command.keywords
        if commands and commands[0].options.first == key:
            _check_first(documents, commands[0], parameters)
        commands.append(
            replace(command, parameters=parameters, exports=exported, keywords=keywords)
        )

    attributes = {
        a for command in commands for way in command.walk() for a in attributes_of(way[-1])
    }
    functions = [read_body(scope, f, bodies[n][0], attributes) for n, f in scope.signatures.items()]
    return Module(
        name, path.name, commands[0], tuple(commands[1:]), tuple(functions), enums, imports
    )


def _check_first(documents: Documents, main: Command, parameters: tuple[Parameter, ...]) -> None:
    """The first parser gets the values of the command's parameters that it also declares."""
    known = {parameter.name for parameter in main.parameters}
    for parameter in parameters:
        if parameter.default is None and parameter.name not in known:
            message = f"the first parser needs `{parameter.name}`, which this command lacks"
            documents.error(message, main.keywords["x-parser.first"], "give it a default")


def _lost_its_version(documents: Documents) -> bool:
    return any(name.startswith("x-args") for name in documents.damage.names)


def _absent_names(parser: str | None, stack: SchemaStack, first: SchemaStack) -> Iterator[str]:
    """The entry points that this command could have, but does not."""
    settings = first.entries("x-parser") | stack.entries("x-parser")
    if not settings.get("config", (False,))[0]:
        yield "from_config" if parser is None else names.config_function(parser)
    if parser and all(kind != "build" for kind, _ in stack.entries("x-exports").values()):
        yield names.finish_function(parser)


def _with_subcommands(commands: list[SchemaStack]) -> Iterator[SchemaStack]:
    """Each command's schema once, however often it is used."""
    seen: set[tuple[Node, ...]] = set()
    members = subschemas = 0
    for stack in commands:  # grows on the way
        yield stack
        documents = stack.documents
        documents.damage.fragment |= any(map(documents.has_bad_ref, stack.nodes))
        for _, member in stack.named("properties"):
            members, subschemas = members + 1, subschemas + member.size
            check_argument_count(members, member)
            if subschemas > limits.SUBSCHEMAS:  # reading the commands would count all of these
                documents.count(0, subschemas, member.nodes[0].location)
            if "x-command" in member and tuple(member.tops) not in seen:
                seen.add(tuple(member.tops))
                commands.append(member)
