"""Rules about steps."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from argsmith.analysis.effects import (
    Effects,
    MissingRead,
    Space,
    UnguardedUse,
    Verb,
    expressions_in,
    unguarded_uses,
)
from argsmith.analysis.spelling import plain_word
from argsmith.analysis.wording import join
from argsmith.lint.rule import Finding, Subject, has_initial_value, is_selector, rule
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command
from argsmith.model.source import Location
from argsmith.model.steps import Expr, For, Return, Set, Step, Try, walk
from argsmith.schema.vocabulary import BUILT_INS


@rule("""
      "properties": {"resume": {"type": "string"}, "epoch": {"type": "integer", "default": 0}},
      "x-steps": [
    -   {"set": "args.epoch", "to": "0"}
    +   {"set": "args.epoch", "to": "0", "when": "args.resume is None"}
      ]
""")
def overwritten_value(subject: Subject) -> Iterator[Finding]:
    """The steps replace or unset the value on every path before anything reads it, so the flag is
    accepted and has no effect. The check follows calls, early returns, loops, `try` and
    subcommands. Handing `args` to any other code counts as reading all of it, and a `deprecated`
    argument may be ignored on purpose.
    """
    summaries = [subject.flow.summary(chain) for chain in _runs(subject.path)]
    overwrites: dict[str, dict[Location, None]] = {}
    for summary in summaries:
        for name, location in summary.overwrites:
            overwrites.setdefault(name, {})[location] = None
    for argument in subject.command.arguments:
        if argument.dest not in overwrites or not argument.stores or argument.deprecated:
            continue
        if is_selector(subject.command, argument):  # it has picked a variant before any step runs
            continue
        if all(summary.loses(argument.dest) for summary in summaries):
            places = [_place(place, argument.location) for place in overwrites[argument.dest]]
            yield Finding(
                f"`{argument.label}` has no effect: the steps overwrite `args.{argument.dest}` "
                "on every path before anything reads it",
                argument.location,
                f"put a `when` on the way to {join(places, 'or')}, or make the property `readOnly`",
                argument.nolint,
            )


@rule("""
      "properties": {"lr": {"type": "number", "default": 0.1}, "world": {"readOnly": true}},
      "x-steps": [
    +   {"set": "args.world", "to": "int(os.environ['WORLD_SIZE'])"},
        {"set": "args.lr", "to": "args.lr * args.world"},
    -   {"set": "args.world", "to": "int(os.environ['WORLD_SIZE'])"},
        {"print": "{args.lr}"}
      ]
""")
def read_before_set(subject: Subject) -> Iterator[Finding]:
    """A `readOnly` property with no default does not exist until a step sets it, and no attribute
    does after `unset`, so reading it raises `AttributeError`. A fragment's steps run after the
    command's own in format 1, and before them in format 2. A subcommand's run after its parent's.
    The rule does not warn if any path may have set the attribute, or after a test with `hasattr` or
    `getattr`.
    """
    if not subject.command.steps:
        return
    in_parents = set(subject.flow.summary(subject.path[:-1]).missing_reads)
    in_all = subject.flow.summary(subject.path).missing_reads
    reads = [read for read in in_all if read not in in_parents]
    declared = _declared(subject)
    reads = [read for read in reads if read.after_removal or _starts_missing(read.name, declared)]
    setters = _first_setters(subject) if reads else {}
    for read in reads:
        nolint = frozenset[str]().union(*(each.nolint for each in declared.get(read.name, [])))
        if read.after_removal:
            message = f"`args.{read.name}` is read after a step has removed it"
            yield Finding(message, read.location, "remove it after its last use", nolint)
        else:
            message = f"`args.{read.name}` is read before any step sets it"
            fix = _how_to_set(read, setters.get(read.name), subject.command)
            yield Finding(message, read.location, fix, nolint)


@rule("""
      "x-argsmith": 2,
      "properties": {"lora": {
        "type": ["object", "null"], "properties": {"r": {"type": "integer", "default": 8}}
      }},
      "x-steps": [
    -   {"print": "rank {args.lora.r}"}
    +   {"print": "rank {args.lora.r}", "when": "args.lora is not None"}
      ]
""")
def unguarded_attribute(subject: Subject) -> Iterator[Finding]:
    """An optional section may be `None`, and a variant's options exist only while it is chosen, so
    using one raises `AttributeError` on some command line. A guard is a `when`, an `if`, `and`,
    `or`, a conditional expression, or an earlier `require` or `return`. It may test `args.lora`,
    compare the selector with literals (`==`, `!=`, `in`), or call `hasattr`. The rule follows
    calls, and locals that are set once. An option that every variant has needs no guard.
    """
    for use in unguarded_uses(subject.effects, subject.path):
        if use.selector:
            variants = join([f"`{plain_word(value)}`" for value in use.lacking], "or")
            message = f"there is no `args.{use.attribute}` if `args.{use.selector}` is {variants}"
        else:
            message = f"`args.{use.attribute}` is used where `args.{use.section}` may be None"
        fix = f"guard it with `{_guard_for(use)}`, as in a `when`"
        yield Finding(message, use.expression.location, fix, use.nolint)


@rule("""
      "properties": {"reduction": {"type": "string", "readOnly": true}},
      "x-steps": [
    -   {"set": "args.reduction", "to": "sum"}
    +   {"set": "args.reduction", "to": "'sum'"}
      ]
""")
def bare_built_in(subject: Subject) -> Iterator[Finding]:
    """The value of `to` or `return` is a Python expression, so `sum` is the built-in function and
    not a string. In YAML, `to: 'sum'` is the same mistake, as those quotes are YAML's own. Write
    `to: "'sum'"`.
    """
    module = subject.module
    declared = {function.name for function in module.functions}
    declared |= {enum.name for enum in module.enums}
    declared |= {imported.name for imported in module.imports}
    parameters = {each.name for command in subject.path for each in command.parameters}
    values = list(_bare_built_ins(subject.command.steps, declared | parameters))
    if subject.command is module.command:
        for function in module.functions:
            parameters = {each.name for each in function.parameters}
            values += _bare_built_ins(function.steps, declared | parameters)
    for value in values:
        message = f"`{value.code}` is Python's built-in here, not text"
        fix = f"text needs quotes of its own, as in \"'{value.code}'\""
        yield Finding(message, value.location, fix)


def _guard_for(use: UnguardedUse) -> str:
    if use.selector is None:
        return f"args.{use.section} is not None"
    if len(use.having) == 1:
        return f"args.{use.selector} == {use.having[0]!r}"
    return f"args.{use.selector} in {use.having!r}"


def _bare_built_ins(steps: tuple[Step, ...], declared: set[str]) -> Iterator[Expr]:
    """Yield each value that is only the name of a built-in, unless the schema gives that name."""
    built_ins = BUILT_INS - {"__file__"} - declared - set(_locals(steps))
    for step in walk(steps):
        if isinstance(step, Set | Return) and step.value and step.value.code in built_ins:
            yield step.value


def _locals(steps: tuple[Step, ...]) -> Iterator[str]:
    for step in walk(steps):
        if isinstance(step, Set | For):
            yield from _bound_names(step.target.tree)
        elif isinstance(step, Try) and step.name:
            yield step.name


def _bound_names(target: ast.expr) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, ast.Tuple | ast.List):
        for item in target.elts:
            yield from _bound_names(item)


@dataclass(frozen=True)
class _Setter:
    """The step of a command that sets an attribute, by itself or through a function."""

    command: Command
    step: Step


def _runs(path: tuple[Command, ...]) -> Iterator[tuple[Command, ...]]:
    """Yield each chain of commands that can run and goes through the last one of `path`."""
    for chain in path[-1].walk(*path[:-1]):
        subparsers = chain[-1].subparsers
        if subparsers is None or not subparsers.required:
            yield chain


def _declared(subject: Subject) -> dict[str, list[Argument]]:
    """Return, by attribute, the arguments that the command's steps can see.

    What the parser that reads the command line first may leave behind is not among them.
    """
    below = [chain[-1] for chain in subject.command.walk()]
    declared: dict[str, list[Argument]] = {}
    for command in (*subject.path[:-1], *below):
        for argument in command.arguments:
            declared.setdefault(argument.dest, []).append(argument)
    for parser in subject.module.parsers:
        if parser.name == subject.path[0].options.first:
            for argument in parser.arguments:
                declared.pop(argument.dest, None)
    return declared


def _starts_missing(name: str, declared: dict[str, list[Argument]]) -> bool:
    """Return whether only a step can supply the attribute."""
    arguments = declared.get(name, [])
    return bool(arguments) and all(a.read_only and not has_initial_value(a) for a in arguments)


def _first_setters(subject: Subject) -> dict[str, _Setter]:
    """Return, by attribute, the first step in the command or below it that sets it."""
    setters: dict[str, _Setter] = {}
    for *_, command in subject.command.walk():
        for step in command.steps:
            for name in _set_by(step, subject.effects):
                setters.setdefault(name, _Setter(command, step))
    return setters


def _set_by(step: Step, effects: Effects) -> Iterator[str]:
    expressions = list(expressions_in([step]))
    for name, gets_namespace in effects.reached(expressions).items():
        if gets_namespace:
            expressions += expressions_in(effects.functions[name].steps)
    for access in effects.accesses(expressions):
        if access.verb is Verb.SET and access.place.space is Space.ATTRIBUTE and access.place.name:
            yield access.place.name


def _how_to_set(read: MissingRead, setter: _Setter | None, reader: Command) -> str:
    if setter is None:
        return "set it in an earlier step, or give the property a default"
    place = _place(setter.step.location, read.location)
    if setter.command is not reader:
        reason = f", in `{setter.command.name}`, whose steps run after its parent's"
    elif _list_of(setter.step) == _list_of(reader.steps[0]):
        reason = ""
    elif reader.options.gives_way:  # the same format puts a fragment's steps first
        reason = ", and a fragment's steps run before those of what includes it"
    else:
        reason = ", in a fragment, whose steps run after those of what includes it"
    return f"it is first set at {place}{reason}; reorder the steps, or give the property a default"


def _list_of(step: Step) -> Location:
    """Return the place of the `x-steps` that a step of a command is in."""
    return Location(step.location.source, step.location.pointer[:-1])


def _place(location: Location, seen_from: Location) -> str:
    return f"line {location.position[0]}" if location.source is seen_from.source else str(location)


RULES = (overwritten_value, read_before_set, unguarded_attribute, bare_built_in)
