"""Rules about defaults."""

from collections.abc import Iterator

from argsmith.analysis.samples import facets, literal_items
from argsmith.lint.rule import Finding, Subject, at, quoted_default, rule
from argsmith.lint.subschemas import subschemas
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument
from argsmith.model.source import Location


@rule("""
      "x-parser": {"style": "stock"},
      "properties": {"mode": {
        "enum": ["train", "eval"],
    -   "default": "test"
    +   "default": "eval"
      }}
""")
def invalid_default(subject: Subject) -> Iterator[Finding]:
    """Stock argparse does not check a default, so the program gets a value that no user could
    give. A string that argparse converts to a valid value is fine.
    """
    for argument in subject.command.arguments:
        problem = argument.default_problem or _choice_problem(argument)
        if problem and argument.default:
            yield at(
                argument,
                "default",
                f"the default of `{argument.label}` is {quoted_default(argument)}, "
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
def append_to_default(subject: Subject) -> Iterator[Finding]:
    """Stock argparse adds to the default and does not replace it: `--gpu 2` gives `[0, 2]`."""
    if subject.command.modern:
        return
    for argument in subject.command.arguments:
        adds = isinstance(argument.reader, r.Append | r.Extend)
        if adds and argument.default and argument.default.value:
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
def required_with_default(subject: Subject) -> Iterator[Finding]:
    """The default of a required argument is never used, and misleads whoever reads it."""
    command = subject.command
    for argument in command.arguments:
        written = argument.keywords.get("x-default") or argument.keywords.get("default")
        stated = argument.default_expr or (argument.default and argument.default.value is not None)
        # A default beside the variants may serve another one, and a fragment's other commands.
        is_required = argument.required or argument.required_if_present
        is_own = is_required and not argument.outlasts_variant
        if is_own and stated and written and written.source is command.location.source:
            yield Finding(
                f"`{argument.label}` is required, so its default is never used",
                written,
                "remove the default, or take the name out of `required`",
                argument.nolint,
            )


@rule("""
      "properties": {"optimizer": {
        "type": "object",
    -   "properties": {"lr": {"type": "number", "default": 0.1}}
    +   "properties": {"lr": {"type": "number"}}, "default": {"lr": 0.1}
      }}
""")
def nested_default(subject: Subject) -> Iterator[Finding]:
    """A `default` on an item or in an alternative is never filled in, nor is one on a member of an
    object that is one JSON value: `--optimizer '{}'` gives an object with no `lr`. Format 2 does
    fill in the members of sections, and of objects in lists and maps.
    """
    for argument in subject.command.arguments:
        filled = set(_filled_defaults(argument))
        for inner in subschemas(argument.schema):
            place = inner.schema.default_at
            if place in filled:
                continue
            if place and inner.depth > 0:
                yield _unfilled(place, f"`{argument.label}`", argument.nolint)
            elif place and inner.schema is not argument.schema and not argument.states_default:
                message = f"this default is never used: `{argument.label}` has none of its own"
                yield Finding(message, place, "move it up to the argument", argument.nolint)
    for relation in subject.command.rules:
        for inner in subschemas(relation.schema):
            if inner.schema.default_at and inner.depth > 1:
                yield _unfilled(inner.schema.default_at, "the value", relation.nolint)


def _filled_defaults(argument: Argument) -> Iterator[Location]:
    """Yield the places of the defaults on members of the objects that become namespaces."""
    for reader in r.nested_readers(argument.value_reader) if argument.value_reader else ():
        if not isinstance(reader, r.RecordReader):
            continue
        fields = [*reader.fields, *(each for form in reader.variants for each in form.fields)]
        # A default on the selector only repeats its constant.
        keys = {each.key for each in fields if each.default or each.key == reader.selector}
        for part in facets(reader.schema):
            for member in part.all(v.Member):
                if member.name in keys and member.schema.default_at:
                    yield member.schema.default_at


def _unfilled(place: Location, whole: str, nolint: frozenset[str]) -> Finding:
    return Finding(
        f"this default is never used: a member or item that is left out of {whole} stays out",
        place,
        "give the argument a whole default, or fill the gap in a step; "
        "format 2 fills in the members of sections, and of objects in lists and maps",
        nolint,
    )


def _choice_problem(argument: Argument) -> str | None:
    """Return what `x-choices` has against the default. The loader checks only `enum`."""
    choices = literal_items(argument.choices_expr) if argument.choices_expr else None
    default = argument.default.value if argument.default and not argument.default_expr else None
    reader = argument.value_reader
    if choices is None or reader is None or default is None or isinstance(default, list | dict):
        return None
    has_converter = isinstance(reader, r.ConverterReader)
    converted = has_converter or reader.named_words or reader.types != ("string",)
    if default in choices or (isinstance(default, str) and converted):
        return None
    return "must be one of `x-choices`"


RULES = (invalid_default, append_to_default, required_with_default, nested_default)
