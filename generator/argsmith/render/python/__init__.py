"""The parser module: one file that needs only the standard library."""

import re

from argsmith.model.commands import Enum, Module
from argsmith.pysource import literal, quote
from argsmith.render.checksum import seal
from argsmith.render.python import annotations, layout, runtime, statements
from argsmith.render.python.context import Context, import_line, sorted_imports
from argsmith.render.python.entry_points import EntryWriter
from argsmith.render.python.features import needs_subclass
from argsmith.render.python.formatting import format_source, settle, unmarked
from argsmith.render.python.layout import Lines, indent
from argsmith.render.python.parsers import ParserWriter
from argsmith.render.stamp import stamp

_TYPE_NAMES = {
    "collections.abc": ("Callable", "Iterable", "Mapping", "Sequence"),
    "typing": ("Any", "Literal", "NoReturn", "TypeGuard"),
}
_TEXT = re.compile(
    r'"""(?:[^\\]|\\.)*?"""|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|#.*', re.ASCII
)


def render(module: Module) -> dict[str, str]:
    return {f"{module.name}.py": format_source(_marked_draft(module))}


def source(module: Module) -> str:
    return seal(format_source(_marked_draft(module)))


def draft(module: Module) -> str:
    """The module before black has seen it. It behaves the same."""
    return unmarked(_marked_draft(module))


def _marked_draft(module: Module) -> str:
    context = Context(module)
    parsers = [
        ParserWriter(context, c).parser((c,), "" if c is module.command else f"_{c.name}")
        for c in module.commands
    ]
    functions = [statements.function(context, function) for function in module.functions]
    base = context.helper("_Parser") if needs_subclass(context) else "argparse.ArgumentParser"
    pairs = list(zip(module.commands, parsers, strict=True))
    entries = [EntryWriter(context, command, parser, base).write() for command, parser in pairs]
    commands = [
        f for e, p in zip(entries, parsers, strict=True) for f in (*e.functions, *p.functions)
    ]
    types = {
        entry.args_type: annotations.attributes(context, command)
        for entry, command in zip(entries, module.commands, strict=True)
    }
    enums = [_enum(context, enum) for enum in module.enums]
    helpers = [text.split("\n") for text in runtime.helpers(context)]
    helpers = [settle(lines, 0) if lines[1:] else lines for lines in helpers]  # not constants
    parts = {
        "enums": _blocks(enums),
        "commands": _blocks(commands + functions + context.functions),
        "helpers": _blocks(helpers + [lines for entry in entries for lines in entry.classes]),
    }
    public = [name for entry in entries for name in entry.names]
    own = [enum.name for enum in module.enums] + [function.name for function in module.functions]
    public += [name for name in own if not name.startswith("_")]
    code = "\n".join([*parts["commands"], *parts["helpers"], *map("\n".join, types.values())])
    return (
        runtime.templates()
        .get_template("python/module.py.j2")
        .render(
            stamp=stamp(module),
            unchecked=_unchecked(context),
            docstring="\n".join(_docstring(module)),
            imports=sorted_imports(f"import {name}" for name in context.modules),
            type_imports=_type_imports(context, _TEXT.sub("", code)),
            public=[quote(name) for name in sorted(public, key=_export_order)],
            types=types,
            **parts,
        )
    )


def _blocks(functions: list[Lines]) -> list[str]:
    return ["\n".join(lines) for lines in functions]


def _export_order(name: str) -> tuple[int, list[str]]:
    """Constants, classes, then functions, with numbers in their natural order: as ruff wants."""
    kind = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    return kind, [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _docstring(module: Module) -> Lines:
    command = module.command
    sources = [*module.imports, *(enum.origin for enum in module.enums if enum.origin)]
    hosts = dict.fromkeys(source.module for source in sources)
    note = f"Imports from the host repository: {', '.join(hosts)}." if hosts else None
    summary = command.title or command.description or f"The command line of {module.name}."
    return layout.docstring(summary, note, depth=0)


def _unchecked(context: Context) -> list[str]:
    """The mypy errors that only the host repository's own types could settle."""
    module = context.module
    codes = ["no-any-return"] * ("untyped_results" in context.features)
    if module.imports or any(enum.origin for enum in module.enums):
        codes += ["import-not-found", "import-untyped", "no-redef", "no-untyped-call"]
    return sorted(codes)


def _enum(context: Context, enum: Enum) -> Lines:
    context.modules.add("enum")
    doc = layout.docstring(enum.description, depth=2)
    members = [f"{name} = {literal(value)}" for name, value in enum.members]
    lines = [f"class {enum.name}(enum.Enum):", *indent(doc + [""] * bool(doc) + members)]
    if enum.origin is None:
        return lines
    return [
        "try:",
        *indent([import_line(enum.origin)]),
        "except ModuleNotFoundError:",
        "",
        *indent(lines),
    ]


def _type_imports(context: Context, code: str) -> Lines:
    """What annotations name. They are never evaluated, so running the module imports none."""
    words = set(re.findall(r"\b[A-Z]\w+", code))
    lines = context.type_imports - {f"import {name}" for name in context.modules}
    hosts = lines & {import_line(source) for source in context.module.imports}
    lines -= hosts
    for package, names in _TYPE_NAMES.items():
        if used := [name for name in names if name in words]:
            lines.add(f"from {package} import {', '.join(used)}")
    return sorted_imports(lines) + [""] * bool(hosts) + sorted_imports(hosts)
