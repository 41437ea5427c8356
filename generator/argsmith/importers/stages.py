"""A first parser, which takes its flags out of the command line and gives the second defaults."""

import ast
from collections.abc import Iterator
from typing import Any

from argsmith.importers.steps.code import Code, Sourced, codes
from argsmith.importers.values import Site
from argsmith.scripts import syntax

_BLOCKS = ("then", "else", "do", "try")


def handed_over(first: list[Sourced], second: list[Sourced]) -> list[str]:
    """The locals that the first parser's steps set and the second's go on to read."""
    read = {name for code in codes(second) for name in code.names}
    return sorted((_bound(first) - _bound(second)) & read)


def first_steps(
    steps: list[Sourced], site: Site, dests: list[str], holder: str, handed: dict[str, str]
) -> list[Sourced]:
    """Steps that leave the namespace holding just the defaults. `handed`: local -> attribute."""
    before = [{"set": holder, "to": "{}"}]
    after: list[dict[str, Any]] = [{"set": f"{holder}[{a!r}]", "to": n} for n, a in handed.items()]
    after += [{"unset": [f"args.{dest}" for dest in dests]}] if dests else []
    note = "What the namespace holds in the end becomes the second parser's defaults."
    after.append({"description": note, "call": f"vars(args).update({holder})"})
    middle = [Sourced(step.site, _collecting(step, holder)) for step in steps]
    return [*(Sourced(site, s) for s in before), *middle, *(Sourced(site, s) for s in after)]


def second_steps(steps: list[Sourced], site: Site, handed: dict[str, str]) -> list[Sourced]:
    taking: list[dict[str, Any]] = [{"set": n, "to": f"args.{a}"} for n, a in handed.items()]
    taking += [{"unset": [f"args.{name}" for name in handed.values()]}] if handed else []
    return [*(Sourced(site, step) for step in taking), *steps]


def _collecting(step: dict[str, Any], holder: str) -> dict[str, Any]:
    """The step, with each `defaults` in it adding to a dict instead."""
    result: dict[str, Any] = {}
    for key, value in step.items():
        if key == "defaults":
            result["call"] = call = Code(f"{holder}.update({value})")
            vars(call).update(vars(value))
        else:
            result[key] = [_collecting(s, holder) for s in value] if key in _BLOCKS else value
    return result


def _bound(steps: list[Any]) -> set[str]:
    targets = (step[key] for step in _all(steps) for key in ("set", "for", "as") if key in step)
    return syntax.names_bound(ast.parse(f"{target} = 0") for target in targets)


def _all(steps: list[Any]) -> Iterator[dict[str, Any]]:
    for step in steps:
        yield step
        for key in _BLOCKS:
            yield from _all(step.get(key, []))
