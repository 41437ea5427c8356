"""The description of a whole module."""

from argsmith.model.commands import Enum, Module
from argsmith.pysource import literal, quote
from argsmith.render.python import bundling, code, statements
from argsmith.render.python.args_types import ArgsTypeWriter
from argsmith.render.python.commands import simplest_class
from argsmith.render.python.context import ModuleContext, SharedRuntime
from argsmith.render.python.entry_points import EntryWriter
from argsmith.render.python.imports import Import, import_lines, name_order
from argsmith.render.python.parser_class import joined_classes
from argsmith.render.python.parsers import ParserWriter
from argsmith.render.stamp import stamp

_HOST_ERROR_CODES = ("import-not-found", "import-untyped", "no-redef", "no-untyped-call")


def describe_module(module: Module, shared: SharedRuntime | None = None) -> code.ModuleFile:
    """Return the module: the commands first, then the schema's functions, then the helpers."""
    context = ModuleContext(module, shared)
    context.imports.add_type("Any")
    parsers = [ParserWriter(context, command).write() for command in module.commands]
    base = simplest_class(context, [parser.parts for parser in parsers])
    usage_error = "UsageError" if "UsageError" in context.free else context.name("_Refused")
    entries = [EntryWriter(context, parser, base, usage_error).write() for parser in parsers]
    public = [name for entry in entries for name in entry.names]

    definitions = [_enum(context, enum) for enum in module.enums]
    if "to_dict" in context.free and any(command.has_tree for command in module.commands):
        entries[0].definitions.append(_to_dict(context))
        public.append("to_dict")
    for parser, entry in zip(parsers, entries, strict=True):
        definitions += [*entry.definitions, *parser.functions]
    definitions += [statements.function(context, function) for function in module.functions]
    definitions += context.functions
    type_writer = ArgsTypeWriter(context)
    for parser, entry in zip(parsers, entries, strict=True):
        public += type_writer.add(parser.command, entry.args_type)
    args_types = type_writer.finish([result for entry in entries for result in entry.result_types])

    declared = [enum.name for enum in module.enums] + [each.name for each in module.functions]
    public += [name for name in declared if not name.startswith("_")]

    subclasses = joined_classes(context)
    subclasses += [subclass for entry in entries for subclass in entry.subclasses]
    if any(command.options.config for command in module.commands):
        doc = "A mistake in what was given: a ValueError that, uncaught, exits with 2."
        subclasses.append(code.Class(usage_error, context.helper("_Mistake"), (), doc))
        public += context.free & {"UsageError"}
    runtime_import = _runtime_import(context, shared) if shared and context.helpers else None
    included = ["_import_runtime"] if runtime_import else context.helpers
    helpers = bundling.bundle(included, context.renamed, context.imports)
    return code.ModuleFile(
        stamp=stamp(module),
        unchecked=_unchecked(module),
        doc=_doc(module),
        imports=context.imports.sorted(),
        public=tuple(sorted(public, key=name_order)),
        definitions=tuple(definitions),
        args_types=args_types,
        helpers=helpers,
        runtime_import=runtime_import,
        subclasses=tuple(subclasses),
    )


def _to_dict(context: ModuleContext) -> code.Function:
    call = code.Line(f"result: dict[str, Any] = {context.helper('_to_dict')}(args)")
    doc = "Return a namespace, or one of its sections, as nested plain dicts."
    body = (call, code.Line("return result"))
    return code.Function("to_dict", ("args: object",), "dict[str, Any]", body, doc)


def _runtime_import(context: ModuleContext, shared: SharedRuntime) -> code.Call:
    name = str(context.runtime_name)
    package, _, last = shared.dotted_name.rpartition(".")
    typed = Import(package, last, name) if package else Import(last, alias=name)
    context.imports.host_types.add(typed)
    loader = context.renamed.get("_import_runtime", "_import_runtime")
    arguments = (quote(shared.path), f"version={quote(bundling.version())}")
    return code.Call(f"{name} = {loader}", arguments)


def _doc(module: Module) -> tuple[str, ...]:
    command = module.command
    summary = command.title or command.description or f"The command line of {module.name}."
    sources = [*module.imports, *(enum.origin for enum in module.enums if enum.origin)]
    hosts = dict.fromkeys(source.module for source in sources)
    if not hosts:
        return (summary,)
    return summary, f"Imports from the host repository: {', '.join(hosts)}."


def _unchecked(module: Module) -> tuple[str, ...]:
    """Return the errors of mypy that only the host repository's own types could settle."""
    codes: list[str] = []
    if any(map(statements.returns_untyped_value, module.functions)):
        codes.append("no-any-return")
    if module.imports or any(enum.origin for enum in module.enums):
        codes += _HOST_ERROR_CODES
    return tuple(sorted(codes))


def _enum(context: ModuleContext, enum: Enum) -> code.Statement:
    context.use_modules(["enum"])
    members = tuple(code.Line(f"{name} = {literal(value)}") for name, value in enum.members)
    definition = code.Class(enum.name, "enum.Enum", members, enum.description)
    if enum.origin is None:
        return definition
    (host_import,) = import_lines([Import.of(enum.origin)])
    return code.Try((code.Line(host_import),), "ModuleNotFoundError", (code.BLANK, definition))
