"""Objects of values that a schema itself gives to a command: its examples and its presets."""

from collections.abc import Iterator, Sequence

from argsmith.analysis.tree import UnknownKey, candidates, flattened
from argsmith.analysis.validation import clash_in, given_problem
from argsmith.diagnostics import suggest
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Preset
from argsmith.model.source import Location
from argsmith.model.values import Json, same
from argsmith.schema.errors import ErrorLog
from argsmith.schema.plausibility import value_problem
from argsmith.schema.stack import SchemaStack


def read_examples(
    errors: ErrorLog, command: Command, examples: Sequence[Json], place: Location
) -> tuple[Json, ...]:
    """Return each example as a flat object, and report those that would be refused."""
    found = []
    for index, example in enumerate(examples):
        if not isinstance(example, dict):
            hint = 'write the given values, such as {"lr": 0.1}'
            errors.add("an example of a command must be an object", place.child(index), hint)
            continue
        try:
            given = flattened(command, example)
        except UnknownKey as unknown:
            problem: str | None = f"`{unknown.name}`: is not an argument that can be given"
        else:
            problem = given_problem(command, given)
            found.append(given)
        if problem:
            errors.add(f"this example would be refused: {problem}", place.child(index))
    return tuple(found)


def read_presets(stack: SchemaStack) -> tuple[Preset, ...]:
    presets = []
    for name, entry in stack.entries("x-presets").items():
        if name.split() != [name] or name.startswith("-"):
            stack.errors.add(f"`{name}` cannot name a preset", entry.place, "use one plain word")
        description = entry.value.get("description") or None
        presets.append(Preset(name, description, entry.value.get("values", {}), entry.place))
    return tuple(presets)


def check_presets(errors: ErrorLog, command: Command) -> None:
    """Refuse a preset that no further values could make acceptable."""
    for preset in command.presets:
        place = preset.location.child("values")
        refused = f"the preset `{preset.name}` would be refused"
        try:
            given = flattened(command, preset.values)
        except UnknownKey as unknown:
            message = f"{refused}: `{unknown.name}` is not an argument that can be given"
            hint = suggest(unknown.name, command.members)
            errors.add(message, place.child(*unknown.keys, key=True), hint)
            continue
        for problem in _preset_problems(command, given):
            errors.add(f"{refused}: {problem}", place)


def _preset_problems(command: Command, given: dict[str, Json]) -> Iterator[str]:
    for name, data in given.items():
        member = command.members.get(name)
        if isinstance(member, Command) and isinstance(data, dict):
            yield from _preset_problems(member, data)
        elif isinstance(member, Command):
            yield f"`{name}` must be an object"
        elif member is not None:
            possible = candidates(command, name, given)
            problems = [_key_problem(argument, data) for argument in possible]
            if not possible:
                yield f"`{name}` belongs to another variant"
            elif all(problems):
                yield f"`{name}` {problems[0]}"
    if found := clash_in(command, given):
        yield found


def _key_problem(argument: Argument, data: Json) -> str | None:
    """Return why a config file could not give the argument this value."""
    if argument.key_means_given:
        return None if isinstance(data, bool) else "must be true or false"
    default = argument.default.value if argument.default else None
    reader = argument.value_reader
    is_named = reader is not None and isinstance(data, str) and data.lower() in reader.named_words
    if is_named or same(data, default):
        return None
    if argument.map and isinstance(data, dict):  # null removes a key, and others may be added
        kept = {key: item for key, item in data.items() if item is not None}
        return value_problem(argument, kept) if kept else None
    return value_problem(argument, data)
