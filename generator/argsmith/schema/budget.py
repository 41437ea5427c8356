"""Hold a schema to the limits, as if every `$ref` were replaced by its target."""

from argsmith.diagnostics import BadInput, refusal
from argsmith.model.source import Location
from argsmith.schema import limits


class Budget:
    """The running totals of one schema. Going past a limit raises BadInput."""

    def __init__(self) -> None:
        self._subschemas = 0
        self._characters = 0
        self._arguments = 0

    def count_argument(self, place: Location) -> None:
        self._arguments += 1
        check_argument_count(self._arguments, place)

    def count_subschemas(self, added: int, place: Location) -> None:
        self._subschemas += added
        if self._subschemas > limits.SUBSCHEMAS:
            raise _too_many_subschemas(limits.SUBSCHEMAS, place)

    def count_text(self, added: int, place: Location) -> None:
        self._characters += added
        if self._characters > limits.EXPANDED_TEXT:
            limit = limits.EXPANDED_TEXT // 2**20
            message = f"schema text is over the limit of {limit} MiB after `$ref`s are followed"
            raise refusal(message, place, "look for a large schema that many `$ref`s name")


def check_size(subschemas: int, place: Location) -> None:
    """Refuse too many subschemas in one argument, one rule or one command's fragments."""
    if subschemas > limits.SUBSCHEMAS_EACH:
        raise _too_many_subschemas(limits.SUBSCHEMAS_EACH, place)


def check_nesting(level: int, place: Location) -> None:
    if level >= limits.NESTING:
        message = f"nesting is deeper than the limit of {limits.NESTING} after `$ref`s are followed"
        raise refusal(message, place)


def check_argument_count(count: int, place: Location) -> None:
    if count > limits.ARGUMENTS:
        message = f"more than the limit of {limits.ARGUMENTS:,} arguments"
        raise refusal(f"{message} after `$ref`s are followed", place)


def _too_many_subschemas(limit: int, place: Location) -> BadInput:
    message = f"more than the limit of {limit:,} subschemas after `$ref`s are followed"
    return refusal(message, place, "look for `$ref`s that multiply at each level")
