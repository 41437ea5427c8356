"""The public names of a generated module."""

from argsmith.model.commands import ExportKind

STANDARD = ("parse_args", "build_parser", "finish", "from_config", "Args")
OPTIONAL = ("resolve", "UsageError", "to_dict")  # a schema may take these for its own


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
