"""The table that tells the run time what an `add_argument` call does not."""

from collections import Counter
from collections.abc import Collection, Iterable

from argsmith.analysis.replays import unsaved_defaults
from argsmith.analysis.rules import argument_paths
from argsmith.analysis.types import enclosing_lists
from argsmith.analysis.validation import accepts
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument, ArgumentPath
from argsmith.model.commands import Command, secrets_of
from argsmith.pysource import literal, quote
from argsmith.render.python import code
from argsmith.render.python.config_readers import config_reader
from argsmith.render.python.converters import Converters


class ArgumentTable:
    """Describes the rows of the last command of `path`: one where there is more to say.

    `checked` are the names of those whose own values the command checks.
    """

    def __init__(
        self, converters: Converters, path: tuple[Command, ...], checked: Collection[str]
    ) -> None:
        self.converters = converters
        self.context = converters.context
        self.command = command = path[-1]
        self._has_keys = path[0].has_keys
        self._named = {*checked, *_names_in_rules(path, values_only=False)}
        self._inspected = _names_in_rules(path, values_only=True)
        self._unsaved = set(map(id, unsaved_defaults(path))) if command.options.config else set()
        self._secrets = secrets_of(path)
        self._shared = _repeated(argument.dest for argument in command.arguments)
        self._rivals = rival_arguments(command)

    def row(self, argument: Argument) -> code.Call | None:
        """Return the row of an argument that is no section; None if it needs none."""
        if not argument.stores:
            return self._fixed_row(argument)
        is_setting = bool(argument.env or self._has_keys)
        details = self.details(argument, is_setting=is_setting)
        is_rival = argument.path in self._rivals
        needs_row = argument.name in self._named and (
            is_rival or not _has_usual_flag(argument, self._shared)
        )
        if is_rival and (is_setting or details or needs_row):
            tests = [f"({condition.code})" for condition in self.command.conditions(argument)]
            details.append(f"exists=bool({' and '.join(tests)})")
        if argument.map:
            return self._map_row(argument, argument.map, details)
        if is_setting:
            return self._setting_row(argument, details)
        if not details and not needs_row:
            return None
        cells = (quote(argument.name), quote(argument.label), *details)
        is_plain = not is_rival and not _takes_literal(argument)
        return code.Call(self.context.helper("_Argument"), cells, ",", plain=is_plain)

    def details(self, argument: Argument, *, is_setting: bool) -> list[str]:
        """Return the keywords of a row."""
        details = []
        checks_words = _checks_words(argument, argument.name in self._inspected)
        has_own_kind = not isinstance(argument.reader, r.Store | r.Gather | r.Switch)
        if has_own_kind and (is_setting or checks_words or _takes_literal(argument)):
            details.append(f"kind={quote(argument.reader.action)}")
        if argument.deprecated:
            details.append("deprecated=True")
        if checks_words:
            details.append(f"checked_as={self.context.helper('_as_written')}")
        if self.context.modern and default_is_no_word(argument):
            details.append("converts_default=False")
        if argument.value_reader and self.converters.opens_file(argument.value_reader):
            details.append("opens_file=True")
        if isinstance(argument.reader, r.WordsReader) and argument.reader.takes_literal:
            details.append(f"whole={self._whole(argument.reader)}")
        if is_setting:
            details += self._setting_details(argument)
        return details

    def _setting_details(self, argument: Argument) -> list[str]:
        facts = {
            "refuses_default": self._has_keys and _refuses_its_default(argument),
            "key_means_given": self._has_keys and argument.key_means_given,
            "has_records": r.holds_records(argument.value_reader),
            "outlasts_variant": argument.outlasts_variant,
        }
        details = [f"{name}=True" for name, holds in facts.items() if holds]
        if id(argument) in self._unsaved:
            details.append("saves_default=False")
        if variant := variant_tag(self.command, argument):
            details.append(f"variant={quote(variant)}")
        return details

    def _whole(self, reader: r.WordsReader) -> str:
        arguments = [quote(word) for word in reader.null_words]
        if "array" in reader.value_reader.types and not isinstance(reader, r.Gather):
            arguments.append("of_lists=True")
        return f"{self.context.helper('_whole')}({', '.join(arguments)})"

    def _setting_row(self, argument: Argument, details: list[str]) -> code.Call:
        read = self._guarded(argument, config_reader(self.converters, argument))
        cells = (*names_of(argument, read), *details)
        is_scalar = isinstance(argument.value_reader, r.ScalarReader | None)
        is_plain = is_scalar and not details
        return code.Call(self.context.helper("_Setting"), cells, ",", plain=is_plain)

    def _map_row(self, argument: Argument, reader: r.MapReader, details: list[str]) -> code.Call:
        item = self._guarded(argument, self.converters.data.of(reader.item, argument.dest))
        cells = list(names_of(argument, item))
        if word := self.converters.of_word(reader.item, argument.dest):
            cells.append(f"word={self._guarded(argument, word)}")
        if "null" in reader.types:
            cells.append("is_nullable=True")
        return code.Call(self.context.helper("_Map"), (*cells, *details), ",")

    def _guarded(self, argument: Argument, read: str) -> str:
        """Return the source of a reader, whose errors show no value if that is a secret."""
        is_secret = argument.dest in self._secrets
        return f"{self.context.helper('_secret')}({read})" if is_secret else read

    def _fixed_row(self, argument: Argument) -> code.Call | None:
        """Return the row that gives a section the default of a read-only attribute."""
        if len(argument.path) == 1 or not argument.read_only or not argument.states_default:
            return None
        value = argument.default.value if argument.default else None
        default = argument.default_expr.code if argument.default_expr else literal(value)
        return code.Call(self.context.helper("_Fixed"), (quote(argument.dest), default), ",")


def names_of(argument: Argument, reader: str) -> tuple[str, ...]:
    """Return the first cells of a setting's row."""
    variable = [quote(argument.env)] if argument.env else []
    return quote(argument.name), quote(argument.label), reader, *variable


def variant_tag(command: Command, argument: Argument) -> str | None:
    """Return what tells an argument from those of its name in other variants, if there are any."""
    if len(command.namesakes[argument.name]) == 1 or not argument.stores:
        return None
    return " ".join(str(guard.variant) for guard in argument.variants) or "''"


def rival_arguments(command: Command) -> dict[ArgumentPath, Argument]:
    """Return the arguments that have the same flag, each under its own `x-when`."""
    flagged = [each for each in command.arguments if each.flags and command.conditions(each)]
    labels = _repeated(label for label, _ in {(each.label, each.path) for each in flagged})
    return {argument.path: argument for argument in flagged if argument.label in labels}


def _repeated(names: Iterable[str]) -> set[str]:
    return {name for name, count in Counter(names).items() if count > 1}


def _takes_literal(argument: Argument) -> bool:
    return isinstance(argument.reader, r.WordsReader) and argument.reader.takes_literal


def _has_usual_flag(argument: Argument, shared_attributes: set[str]) -> bool:
    """Return whether the run time can tell its path from its action, with no row."""
    if argument.name != argument.dest or argument.dest in shared_attributes:
        return False
    return argument.label.replace("-", "_") in (f"__{argument.dest}", argument.dest)


def _names_in_rules(path: tuple[Command, ...], *, values_only: bool) -> set[str]:
    """Return the arguments of the last command that its rules, or those above it, name."""
    found = set()
    for depth, owner in enumerate(path, start=1):
        way_down = tuple(command.name for command in path[depth:])
        for rule in owner.rules:
            for *commands, name in argument_paths(owner, rule.schema, values_only=values_only):
                if tuple(commands) == way_down:
                    found.add(name)
    return found


def _checks_words(argument: Argument, is_inspected: bool) -> bool:
    """Return whether checks need the words, because a converter has replaced the value."""
    if not (argument.value_reader and argument.value_reader.checks_text):
        return False
    if is_inspected:
        return True
    constraints = argument.schema.constraints
    is_list = bool(enclosing_lists(argument))
    return is_list and any(v.looks_at_items(each, jointly=True) for each in constraints)


def _refuses_its_default(argument: Argument) -> bool:
    """Return whether the checks would fail on its default, though the type is right."""
    if argument.default is None or argument.default.value is None or argument.default_expr:
        return False
    value = argument.default.value
    return bool(argument.default_problem) or not accepts(argument.word_count_schema, value)


def default_is_no_word(argument: Argument) -> bool:
    """Return whether argparse would change a string default by reading it as a word."""
    reader, default = argument.value_reader, argument.default
    if argument.default_expr or default is None or not isinstance(default.value, str):
        return False
    if reader is None or isinstance(reader, r.ConverterReader):
        return False
    is_plain_text = isinstance(reader, r.ScalarReader) and reader.types == ("string",)
    return not is_plain_text or bool(reader.named_words)
