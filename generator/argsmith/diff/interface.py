"""Rules about what Python callers see: parsers, exports and parameters."""

from collections.abc import Iterator

from argsmith.analysis.wording import predicate
from argsmith.diff.change import Change, Side, code, listing
from argsmith.diff.implication import implies
from argsmith.diff.pairing import CommandPair, place
from argsmith.model.commands import Command, Module, Parameter

_STANDARD = {"parse_args": "parse", "build_parser": "build"}


def parser_changed(old: Module, new: Module) -> Iterator[Change]:
    before, after = ({parser.name: parser for parser in m.parsers} for m in (old, new))
    for name in before | after:
        if (name in before) != (name in after):
            sides = [
                Side(name, side[name].location) if name in side else Side(None, m.command.location)
                for side, m in ((before, old), (after, new))
            ]
            message = "it was removed" if name in before else "it is new"
            yield Change(name in before, f"parser {name}", message, sides[0], sides[1])


def export_changed(old: Module, new: Module) -> Iterator[Change]:
    before, after = _exports(old), _exports(new)
    for name in before | after:
        sides = [
            side.get(name, Side(None, place(m.command, "x-exports")))
            for side, m in ((before, old), (after, new))
        ]
        if sides[0].text != sides[1].text:
            message = "it changed" if name in after else "it was removed"
            message = message if name in before else "it is new"
            yield Change(name in before, f"export {name}", message, sides[0], sides[1])


def parameter_changed(pair: CommandPair) -> Iterator[Change]:
    before, after = ({p.name: p for p in c.parameters} for c in (pair.old, pair.new))
    for name in () if pair.parent else before | after:
        old, new = before.get(name), after.get(name)
        if _signature(old) == _signature(new):
            continue
        if old and new:
            same_default = not old.default or _default(old) == _default(new)
            breaking, message = not (same_default and implies(old.schema, new.schema)), "it changed"
        elif new:
            breaking, message = not new.default, "it is new" + " and required" * (not new.default)
        else:
            breaking, message = True, "it was removed"
        sides = [
            Side(_signature(parameter), place(command, "x-parameters").child(name))
            for parameter, command in ((old, pair.old), (new, pair.new))
        ]
        yield Change(breaking, pair.element(f"parameter {name}"), message, sides[0], sides[1])


def parameters_moved(pair: CommandPair) -> Iterator[Change]:
    """Exports take parameters by position too."""
    for kind in () if pair.parent else dict.fromkeys(kind for _, kind in pair.old.exports):
        old, new = _by_position(pair.old, kind), _by_position(pair.new, kind)
        if set(old) <= set(new) and new[: len(old)] != old:
            message = f"its `{kind}` exports take their parameters in another order"
            yield pair.change(True, message, "x-parameters", listing(old), listing(new))


def _exports(module: Module) -> dict[str, Side]:
    """What each name does. An export that replaces a standard name takes its words by keyword."""
    root = module.command
    found = {name: Side(f"standard {kind}", root.location) for name, kind in _STANDARD.items()}
    for command in module.commands:
        owner = "" if command is root else f" of {command.name}"
        for name, kind in command.exports:
            if not (command is root and _STANDARD.get(name) == kind and not root.parameters):
                found[name] = Side(kind + owner, place(command, "x-exports").child(name))
    return found


def _default(parameter: Parameter) -> str | None:
    return code(parameter.default.value) if parameter.default else None


def _signature(parameter: Parameter | None) -> str | None:
    if parameter is None:
        return None
    default = f"default {_default(parameter)}" if parameter.default else "required"
    return f"must {predicate(parameter.schema)}; {default}"


def _by_position(command: Command, kind: str) -> list[str]:
    required = [p.name for p in command.parameters if not p.default]
    optional = [p.name for p in command.parameters if p.default]
    if kind == "build":
        return [*required, "parser", *optional]
    return [parameter.name for parameter in command.parameters]


MODULE_RULES = (parser_changed, export_changed)
RULES = (parameter_changed, parameters_moved)
