"""The keys that a config file may have, as a tree. Former and removed keys are in it too."""

from dataclasses import dataclass, replace

from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.values import JsonLiteral
from argsmith.render.config_schema import settings
from argsmith.render.config_schema.keywords import Keywords, any_of, present


@dataclass(frozen=True)
class Key:
    """One key, and what it holds."""

    schema: Keywords  # without its members
    argument: str | None = None  # the name of the one that it gives
    variant: JsonLiteral | None = None  # the only one of its section that has it

    # Of a command or a section. A name has several keys if several variants have it.
    members: dict[str, list["Key"]] | None = None
    selector: str | None = None  # the name of a member
    # A dotted key may go on into it, with a name that is no member's. Those of a map have a type.
    is_open: bool = False
    is_map: bool = False

    @property
    def has_keys(self) -> bool:
        """Return whether a dotted key may start with it."""
        return self.members is not None or self.is_open


def keys_of(command: Command, *, is_subcommand: bool = False) -> Key:
    """Return the key that holds all the values of a command."""
    members = _members(command, None)
    for subcommand in command.subcommands:
        members[subcommand.name] = [keys_of(subcommand, is_subcommand=True)]
    notes = present(
        title=command.title, description=command.description, deprecated=command.deprecated
    )
    # Null is how YAML writes an object with no keys.
    notes["type"] = ["object", "null"] if is_subcommand else "object"
    root = Key(notes, members=members, is_open=command.is_open)
    old = _old_keys(command)
    for path in sorted(old, key=len):  # a section comes before what was in it
        _place(root, path, old[path])
    return root


def _members(command: Command, section: Argument | None) -> dict[str, list[Key]]:
    members: dict[str, list[Key]] = {}
    for argument in command.inside(section):
        if argument.stores:
            name, key = argument.key, _key(command, argument)
        elif argument.read_only and argument.states_default:
            name, key = command.attribute_of(argument), Key(settings.of_derived_value(argument))
        else:
            continue
        if section and len(argument.variants) > len(section.variants):
            key = replace(key, variant=JsonLiteral(argument.variants[-1].variant))
        members.setdefault(name, []).append(key)
    return members


def _key(command: Command, argument: Argument) -> Key:
    section = argument.section
    if section is None:
        is_map = argument.map is not None
        schema = settings.of_argument(command, argument)
        return Key(schema, argument.name, is_open=is_map, is_map=is_map)
    members = _members(command, argument)
    selector = section.selector and section.selector.removeprefix(f"{argument.name}.")
    schema = present(description=argument.description, deprecated=argument.deprecated)
    whole = {"type": ["object", "null"] if argument.schema.is_nullable else "object"}
    if others := _other_forms(command, argument, members):
        schema["anyOf"] = [whole, *others]
    else:
        schema |= whole
    return Key(schema, argument.name, members=members, selector=selector, is_open=section.is_open)


def _other_forms(
    command: Command, argument: Argument, members: dict[str, list[Key]]
) -> list[Keywords]:
    """Return what stands for one member of a section: a variant, or a value that was once here."""
    section = argument.section
    moved = command.moved_into_sections.get(argument.name)
    if section and section.selector and moved in (None, section.selector):
        names = [each.value for each in section.variants if isinstance(each.value, str)]
        return [{"enum": names}] if names else []
    keys = members.get((moved or "").removeprefix(f"{argument.name}."), [])
    if not moved or not keys:
        return []
    value = any_of([key.schema for key in keys])
    return [{**_renamed_to(moved), "not": {"type": "null"}, "allOf": [value]}]


def _renamed_to(name: str) -> Keywords:
    return {"description": f"This is now {name}.", "deprecated": True}


def _old_keys(command: Command) -> dict[str, list[Key]]:
    """Return the keys that are no longer in use, by their dotted paths."""
    found = {}
    for old, new in command.renamed.items():
        keys = [_key(command, each) for each in command.namesakes[new] if each.stores]
        found[old] = [replace(key, schema=key.schema | _renamed_to(new)) for key in keys]
    for removal in command.removals:
        notes = {"description": f"This was removed: {removal.reason}", "deprecated": True}
        found[removal.old.name] = [Key(notes, is_open=True)]
    return found


def _place(holder: Key, path: str, keys: list[Key]) -> None:
    """Put old keys at a dotted path, and make the sections on the way that are gone."""
    assert holder.members is not None
    name = path
    while "." in name:
        name = name.rpartition(".")[0]
        if sections := [each for each in holder.members.get(name, ()) if each.members is not None]:
            for section in sections:
                _place(section, path.removeprefix(f"{name}."), keys)
            return
    if "." in path:
        gone = Key({"deprecated": True, "type": "object"}, members={}, is_open=holder.is_open)
        holder.members.setdefault(name, []).append(gone)
        _place(gone, path.removeprefix(f"{name}."), keys)
    elif not any(each.argument == keys[0].argument for each in holder.members.get(path, ())):
        holder.members[path] = list(keys)  # else it came along with its renamed section
