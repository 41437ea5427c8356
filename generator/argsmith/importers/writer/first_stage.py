"""The steps that join a first parser to the main one.

In a schema, all that passes between the two is the first parser's namespace, which becomes the
main parser's defaults. So its steps collect the defaults in a dict, and end by swapping that in.
Locals that the main parser's steps go on to read travel in the same way, as attributes.
"""

from collections.abc import Iterable
from dataclasses import replace

from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode, codes_in
from argsmith.importers.description.commands import Stage

_SWAP_COMMENT = "What the namespace holds in the end becomes the second parser's defaults."
_NO_ATTRIBUTE = "argparse.SUPPRESS"  # as a default


def locals_set(stage: Stage) -> set[str]:
    """Return the locals that a stage's statements set."""
    names: set[str] = set()
    for code in codes_in(stage.statements):
        names |= code.names_bound()
    return names


def shared_locals(first: Stage, main: Stage) -> list[str]:
    """Return the locals that the first stage sets and the main one only reads."""
    read: set[str] = set()
    for code in codes_in(main.statements):
        read |= code.names_read()
    return sorted((locals_set(first) - locals_set(main)) & read)


def sending(first: Stage, holder: str, attributes: dict[str, str]) -> list[steps.Statement]:
    """Return the first stage's statements, made to leave only defaults in the namespace.

    `holder` is a free name for the dict, and `attributes` gives one for each shared local.
    """
    opening = steps.Set(value=PythonCode.parse("{}"), target=PythonCode.target(holder))
    closing: list[steps.Step] = []
    for local, attribute in attributes.items():
        item = PythonCode.target(f"{holder}[{attribute!r}]")
        closing.append(steps.Set(value=PythonCode.parse(local), target=item))
    if own := _own_attributes(first):
        closing.append(_unset(own))
    closing.append(
        steps.Call(PythonCode.parse(f"vars(args).update({holder})"), comment=_SWAP_COMMENT)
    )
    origin = first.command.origin
    return [
        steps.Statement(origin, (opening,)),
        *(replace(each, steps=_collecting(each.steps, holder)) for each in first.statements),
        steps.Statement(origin, tuple(closing)),
    ]


def receiving(first: Stage, attributes: dict[str, str]) -> steps.Statement:
    """Return the statement with which the main stage turns those attributes into locals again."""
    taking: list[steps.Step] = []
    for local, attribute in attributes.items():
        taking.append(
            steps.Set(value=PythonCode.attribute(attribute), target=PythonCode.target(local))
        )
    if attributes:
        taking.append(_unset(attributes.values()))
    return steps.Statement(first.command.origin, tuple(taking))


def _own_attributes(first: Stage) -> list[str]:
    """Return the attributes that the first parser always gives."""
    dests = []
    for argument in first.command.arguments:
        is_suppressed = argument.default == PythonCode.parse(_NO_ATTRIBUTE)
        if not is_suppressed and argument.action not in ("help", "version"):
            dests.append(argument.dest)
    return list(dict.fromkeys([*dests, *first.command.constants]))


def _unset(attributes: Iterable[str]) -> steps.Unset:
    return steps.Unset(tuple(map(PythonCode.attribute, attributes)))


def _collecting(block: tuple[steps.Step, ...], holder: str) -> tuple[steps.Step, ...]:
    """Return the steps, with each one that sets defaults adding to the dict instead."""

    def changed(step: steps.Step) -> steps.Step:
        match step:
            case steps.SetDefaults(values):
                update = PythonCode.parse(f"{holder}.update({values.source})", values.uses)
                return steps.Call(update, when=step.when, comment=step.comment)
            case steps.If():
                then = _collecting(step.then, holder)
                return replace(step, then=then, otherwise=_collecting(step.otherwise, holder))
            case steps.For():
                return replace(step, body=_collecting(step.body, holder))
            case steps.Try():
                body = _collecting(step.body, holder)
                return replace(step, body=body, handler=_collecting(step.handler, holder))
        return step

    return tuple(map(changed, block))
