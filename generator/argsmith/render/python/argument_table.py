"""The table that tells the run time what an `add_argument` call does not."""

import ast
from collections import Counter
from collections.abc import Collection, Iterable

from argsmith.analysis.rules import argument_paths
from argsmith.analysis.types import enclosing_lists, stored_type
from argsmith.model import readers as r
from argsmith.model import values as v
from argsmith.model.arguments import Argument, ArgumentPath
from argsmith.model.commands import Command, secrets_of
from argsmith.model.readers import ValueReader
from argsmith.model.steps import Defaults, walk
from argsmith.pysource import literal, quote
from argsmith.render.python import code
from argsmith.render.python.converters import Converters


class ArgumentTable:
    """Describes a row for each argument of which there is more to say."""

    def __init__(self, converters: Converters) -> None:
        self.converters = converters
        self.context = converters.context

    def rows(
        self, path: tuple[Command, ...], checked: Collection[ArgumentPath]
    ) -> tuple[code.Call, ...]:
        """Return the rows of the last command of `path`, whose value checks name `checked`."""
        command = path[-1]
        named = {*checked, *_paths_in_rules(path, values_only=False)}
        inspected = _paths_in_rules(path, values_only=True)
        unsaved = _unsaved_defaults(path) if command.options.print_config else set()
        secrets = secrets_of(path)
        shared = _repeated(argument.dest for argument in command.arguments)
        rivals = rival_arguments(command)
        rows = []
        for argument in command.arguments:
            if not argument.stores:
                continue
            is_setting = bool(argument.env or command.options.config)
            details = self._details(argument, is_setting, argument.path in inspected)
            if argument.path in unsaved:
                details.append("saves_default=False")
            is_rival = argument.path in rivals
            needs_row = argument.path in named and (
                is_rival or not _has_usual_flag(argument, shared)
            )
            if is_rival and (is_setting or details or needs_row):
                tests = [f"({condition.code})" for condition in command.conditions(argument)]
                details.append(f"exists=bool({' and '.join(tests)})")
            if is_setting:
                rows.append(self._setting_row(argument, details, argument.dest in secrets))
            elif details or needs_row:
                cells = (quote(argument.name), quote(argument.label), *details)
                rows.append(
                    code.Call(self.context.helper("_Argument"), cells, ",", plain=not is_rival)
                )
        return tuple(rows)

    def _details(self, argument: Argument, is_setting: bool, is_inspected: bool) -> list[str]:
        details = []
        checks_words = _checks_words(argument, is_inspected)
        has_own_kind = not isinstance(argument.reader, r.Store | r.Gather | r.Switch)
        if has_own_kind and (is_setting or checks_words):
            details.append(f"kind={quote(argument.reader.action)}")
        if argument.deprecated:
            details.append("deprecated=True")
        if checks_words:
            details.append(f"checked_as={self.context.helper('_as_written')}")
        if self.context.modern and default_is_no_word(argument):
            details.append("converts_default=False")
        if argument.value_reader and self.converters.opens_file(argument.value_reader):
            details.append("opens_file=True")
        return details

    def _setting_row(self, argument: Argument, details: list[str], is_secret: bool) -> code.Call:
        read = self._config_reader(argument)
        if is_secret:
            read = f"{self.context.helper('_secret')}({read})"
        cells = [quote(argument.name), quote(argument.label), read]
        if argument.env:
            cells.append(quote(argument.env))
        is_plain = isinstance(argument.value_reader, r.ScalarReader | None) and not details
        return code.Call(self.context.helper("_Setting"), (*cells, *details), ",", plain=is_plain)

    def _config_reader(self, argument: Argument) -> str:
        """Return the source of a callable that reads the argument's value in a config file."""
        reader = argument.reader
        if not isinstance(reader, r.WordsReader):
            return self._typed(filter(None, [stored_type(reader)]))
        is_one_word = not isinstance(reader, r.Gather)
        read = self._of_value(reader.value_reader, argument.dest, is_one_word=is_one_word)
        if argument.may_stand_alone:
            const = reader.const.value if reader.const else None
            if not isinstance(const, str):  # a string is read as a word, as on the command line
                read = f"{self.context.helper('_const_or')}({literal(const)}, {read})"
        for schema in reversed(enclosing_lists(argument)):
            is_outermost = schema is argument.schema
            read = self._list_of([read], nullable=is_outermost and schema.is_nullable)
        return read

    def _of_value(self, reader: ValueReader, owner: str, *, is_one_word: bool = True) -> str:
        nullable = reader.schema.is_nullable
        if isinstance(reader, r.ListReader):
            parts = [self._of_value(part, owner) for part in reader.parts]
            read = self._list_of(parts, nullable=nullable)
        else:
            read = self._typed(reader.types)
        if not reader.checks_text and (check := self.converters.checker(reader, owner)):
            unless_null = "None if value is None else " if nullable else ""
            read = f"lambda value: {unless_null}{check}({read}(value))"
        is_converted = isinstance(reader, r.ConverterReader)
        if not is_one_word or not (reader.named_words or is_converted):
            return read
        arguments = [str(self.converters.of_word(reader, owner)), read]
        if is_converted and (not reader.types or "number" in reader.types):
            arguments.append("infinite=True")
        return f"{self.context.helper('_word_or')}({', '.join(arguments)})"

    def _typed(self, types: Iterable[str]) -> str:
        return f"{self.context.helper('_typed')}({', '.join(map(quote, types))})"

    def _list_of(self, readers: list[str], *, nullable: bool) -> str:
        arguments = [*readers, "null=True"] if nullable else readers
        return f"{self.context.helper('_list_of')}({', '.join(arguments)})"


def rival_arguments(command: Command) -> dict[ArgumentPath, Argument]:
    """Return the arguments that have the same flag, each under its own `x-when`."""
    flagged = [argument for argument in command.arguments if argument.flags]
    labels = _repeated(argument.label for argument in flagged)
    return {argument.path: argument for argument in flagged if argument.label in labels}


def _repeated(names: Iterable[str]) -> set[str]:
    return {name for name, count in Counter(names).items() if count > 1}


def _has_usual_flag(argument: Argument, shared_attributes: set[str]) -> bool:
    """Return whether the run time can tell its path from its action, with no row."""
    if argument.name != argument.dest or argument.dest in shared_attributes:
        return False
    return argument.label.replace("-", "_") in (f"__{argument.dest}", argument.dest)


def _paths_in_rules(path: tuple[Command, ...], *, values_only: bool) -> set[ArgumentPath]:
    """Return the arguments of the last command that its rules, or those above it, name."""
    found = set()
    for depth, owner in enumerate(path, start=1):
        way_down = tuple(command.name for command in path[depth:])
        for rule in owner.rules:
            for named in argument_paths(owner, rule.schema, values_only=values_only):
                if named[: len(way_down)] == way_down:
                    found.add(named[len(way_down) :])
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


def default_is_no_word(argument: Argument) -> bool:
    """Return whether argparse would change a string default by reading it as a word."""
    reader, default = argument.value_reader, argument.default
    if argument.default_expr or default is None or not isinstance(default.value, str):
        return False
    if reader is None or isinstance(reader, r.ConverterReader):
        return False
    is_plain_text = isinstance(reader, r.ScalarReader) and reader.types == ("string",)
    return not is_plain_text or bool(reader.named_words)


def _unsaved_defaults(path: tuple[Command, ...]) -> set[ArgumentPath]:
    """Return the arguments whose default does harm in a config file, where it counts as given."""
    command = path[-1]
    late = _late_default_keys([*path, *(way[-1] for way in command.walk())])
    unsaved = set()
    for argument in command.arguments:
        group = command.group_of(argument)
        may_be_in_the_way = None in late or (group is not None and group.exclusive)
        # A computed default is worth more than that risk: it may never come again.
        is_in_the_way = may_be_in_the_way and not argument.default_expr
        if (
            argument.deprecated
            or argument.dest in late
            or is_in_the_way
            or _null_means_the_bare_flag(argument)
        ):
            unsaved.add(argument.path)
    return unsaved


def _null_means_the_bare_flag(argument: Argument) -> bool:
    """Return whether its default of None would be read as its flag with no word."""
    if not argument.may_stand_alone or argument.schema.is_nullable:
        return False
    return argument.const is None and not argument.states_default


def _late_default_keys(commands: list[Command]) -> set[object]:
    """Return the attributes that `defaults` steps set; None among them stands for any."""
    keys: set[object] = set()
    for command in commands:
        for step in walk(command.steps):
            if isinstance(step, Defaults):
                tree = step.values.tree
                for key in tree.keys if isinstance(tree, ast.Dict) else [None]:
                    keys.add(key.value if isinstance(key, ast.Constant) else None)
    return keys
