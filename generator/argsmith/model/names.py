"""The public names of a generated module."""

from argsmith.model.commands import ExportKind, Module

STANDARD = ("parse_args", "build_parser", "finish", "from_config", "Args")
OPTIONAL = ("resolve", "UsageError", "to_dict")  # a schema may take these for its own


def defined_by(module: Module) -> set[str]:
    """Return the names that the schema binds at the top of its module."""
    defined = {name for command in module.commands for name, _ in command.exports}
    defined.update(function.name for function in module.functions)
    return defined | {enum.name for enum in module.enums}


def taken_by(module: Module) -> set[str]:
    """Return the schema's own names. Its module has no optional entry point of such a name."""
    return defined_by(module) | {each.name for each in module.imports}


def args_type(parser: str) -> str:
    """Return the name of the `Args` of an entry of `x-parsers`: `CnnArgs` for `cnn`."""
    return "".join(part[:1].upper() + part[1:] for part in parser.split("_")) + "Args"


def default_exports(parser: str) -> tuple[tuple[str, ExportKind], ...]:
    """Return the exports of an entry of `x-parsers` that lists none."""
    return ((f"parse_{parser}_args", "parse"),)


def finish_function(parser: str) -> str:
    """Return the name of `finish` for an entry of `x-parsers` that has a `build` export."""
    return f"finish_{parser}"


def config_function(parser: str) -> str:
    """Return the name of `from_config` for an entry of `x-parsers` that reads config files."""
    return f"{parser}_from_config"


def resolve_function(parser: str) -> str:
    """Return the name of `resolve` for an entry of `x-parsers` that reads config files."""
    return f"{parser}_resolve"
