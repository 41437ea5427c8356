"""Rules about defaults."""

from collections.abc import Iterator

from argsmith.analysis.samples import literal_items
from argsmith.analysis.wording import show
from argsmith.lint.rule import Finding, Scope, at, rule
from argsmith.model.arguments import Argument


@rule("""
      "x-parser": {"style": "stock"},
      "properties": {"mode": {
        "enum": ["train", "eval"],
    -   "default": "test"
    +   "default": "eval"
      }}
""")
def invalid_default(scope: Scope) -> Iterator[Finding]:
    """Stock argparse does not check a default, so the program gets a value that no user could
    give. A string that argparse converts to a valid value is fine.
    """
    for argument in scope.command.arguments:
        problem = argument.default_problem or _choice_problem(argument)
        if problem and argument.default:
            yield at(
                argument,
                "default",
                f"the default of `{argument.label}` is `{show(argument.default.value)}`, "
                f"but a value {problem}",
                "change the default, or allow it",
            )


@rule("""
      "x-parser": {"style": "stock"},
      "properties": {"gpu": {
        "type": "array", "items": {"type": "integer"}, "x-action": "append",
    -   "default": [0]
    +   "default": []
      }}
""")
def append_to_default(scope: Scope) -> Iterator[Finding]:
    """Stock argparse adds to the default and does not replace it: `--gpu 2` gives `[0, 2]`."""
    for argument in () if scope.command.modern else scope.command.arguments:
        if argument.action in ("append", "extend") and argument.default and argument.default.value:
            yield at(
                argument,
                "default",
                f"`{argument.label}` adds to its default, whose items can never be left out",
                "start from an empty list, and fill it in a step if it stays empty",
            )


@rule("""
      "required": ["data"],
      "properties": {"data": {
    -   "default": "./data",
        "type": "string"
      }}
""")
def required_with_default(scope: Scope) -> Iterator[Finding]:
    """The default of a required argument is never used, and misleads whoever reads it."""
    command = scope.command
    for argument in command.arguments:
        written = argument.keywords.get("x-default") or argument.keywords.get("default")
        stated = argument.default_expr or (argument.default and argument.default.value is not None)
        # A fragment's default may serve other commands.
        if argument.required and stated and written and written.source is command.location.source:
            yield Finding(
                f"`{argument.label}` is required, so its default is never used",
                written,
                "remove the default, or take the name out of `required`",
                argument.nolint,
            )


def _choice_problem(argument: Argument) -> str | None:
    """The loader checks a default against `enum`, but does not look into `x-choices`."""
    choices = literal_items(argument.choices_expr) if argument.choices_expr else None
    default = argument.default.value if argument.default and not argument.default_expr else None
    word = argument.value_reader
    if choices is None or word is None or default is None or isinstance(default, list | dict):
        return None
    converted = word.converter or word.named_words or word.types != ("string",)
    if default in choices or (isinstance(default, str) and converted):
        return None
    return "must be one of `x-choices`"


RULES = (invalid_default, append_to_default, required_with_default)
