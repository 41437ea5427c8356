"""Rules about what Python callers see: parsers, exports and parameters."""

from collections.abc import Iterator

from argsmith.analysis.wording import predicate
from argsmith.diff import doubts
from argsmith.diff.change import Change, Side, code, listing
from argsmith.diff.implication import implies
from argsmith.diff.pairing import CommandPair, ModulePair, place
from argsmith.diff.verdict import Verdict, breaks_if
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module, Parameter
from argsmith.model.readers import converters_of, nested_readers

_STANDARD_EXPORTS = {"parse_args": "parse", "build_parser": "build"}


def parser_changed(modules: ModulePair) -> Iterator[Change]:
    """Report an entry of `x-parsers` that is gone or new."""
    old, new = modules.old, modules.new
    olds = {parser.name: parser for parser in old.parsers}
    news = {parser.name: parser for parser in new.parsers}
    for name in olds | news:
        if name not in news:
            before, after = Side(name, olds[name].location), Side(None, new.command.location)
            yield Change(Verdict.BREAKING, f"parser {name}", "it was removed", before, after)
        elif name not in olds:
            before, after = Side(None, old.command.location), Side(name, news[name].location)
            yield Change(Verdict.SAFE, f"parser {name}", "it is new", before, after)


def export_changed(modules: ModulePair) -> Iterator[Change]:
    """Report an exported name that is new, is gone, or does something else."""
    old, new = modules.old, modules.new
    olds, news = _exports(old), _exports(new)
    for name in olds | news:
        before = olds.get(name, Side(None, place(old.command, "x-exports")))
        after = news.get(name, Side(None, place(new.command, "x-exports")))
        if name not in olds:
            change = Change(Verdict.SAFE, f"export {name}", "it is new", before, after)
            yield change.unless(doubts.about_name(modules, name))
        elif before.text != after.text:
            message = "it changed" if name in news else "it was removed"
            yield Change(Verdict.BREAKING, f"export {name}", message, before, after)


def parameter_changed(pair: CommandPair) -> Iterator[Change]:
    """Report an entry of `x-parameters` that is new, gone or different."""
    if pair.parent:
        return
    olds = {parameter.name: parameter for parameter in pair.old.parameters}
    news = {parameter.name: parameter for parameter in pair.new.parameters}
    for name in olds | news:
        old, new = olds.get(name), news.get(name)
        before = Side(_signature(old), place(pair.old, "x-parameters").child(name))
        after = Side(_signature(new), place(pair.new, "x-parameters").child(name))
        if before.text == after.text:
            continue
        if new is None:
            breaking, message = True, "it was removed"
        elif old is not None:
            breaking, message = not _takes_old_calls(old, new), "it changed"
        elif new.default:
            breaking, message = False, "it is new"
        else:
            breaking, message = True, "it is new and required"
        element = pair.element(f"parameter {name}")
        change = Change(breaks_if(breaking), element, message, before, after)
        yield change.unless(None if old else doubts.about_name(pair.modules, name))


def parameters_moved(pair: CommandPair) -> Iterator[Change]:
    """Report a new order of the parameters, which exports take by position too."""
    if pair.parent:
        return
    for kind in dict.fromkeys(kind for _, kind in pair.old.exports):
        old, new = _by_position(pair.old, kind), _by_position(pair.new, kind)
        if set(old) <= set(new) and new[: len(old)] != old:
            message = f"its `{kind}` exports take their parameters in another order"
            yield pair.change(Verdict.BREAKING, message, "x-parameters", listing(old), listing(new))


def errors_changed(pair: CommandPair) -> Iterator[Change]:
    """Report another way in which `from_config` tells of a mistake."""
    old, new = pair.old.options, pair.new.options
    has_function = pair.parent is None and old.config and new.config
    if has_function and old.raises_usage_error != new.raises_usage_error:
        ways = {False: "prints, and raises SystemExit", True: "raises UsageError"}
        before, after = ways[old.raises_usage_error], ways[new.raises_usage_error]
        if new.raises_usage_error:
            message = "`from_config` now raises `UsageError`, a `SystemExit`, and prints nothing"
        else:
            message = "`from_config` no longer raises `UsageError`"
        yield pair.change(breaks_if(old.raises_usage_error), message, "x-argsmith", before, after)


def types_changed(pair: CommandPair) -> Iterator[Change]:
    """Report an `Args` that has become more or less exact, which only a type checker sees."""
    old, new = pair.old.options.exact_types, pair.new.options.exact_types
    if pair.parent or old == new:
        return
    if exact := listing(_exact_parts(pair.new if new else pair.old)):
        message = f"for type checkers, `Args` is now {'more' if new else 'less'} exact"
        before, after = (None, exact) if new else (exact, None)
        yield pair.change(Verdict.SAFE, message, "x-argsmith", before, after)


def _exact_parts(command: Command) -> Iterator[str]:
    """Yield what exact types say of the command that the others do not."""
    arguments = [argument for path in command.walk() for argument in path[-1].arguments]
    if any(map(_has_literal_type, arguments)):
        yield "a Literal for choices"
    if command.subcommands:
        yield "a union for subcommands"


def _has_literal_type(argument: Argument) -> bool:
    reader = argument.value_reader
    if reader is None or argument.annotation or converters_of(reader):
        return False
    listed = [each.schema.choices or () for each in nested_readers(reader)]
    return any(
        choices and all(isinstance(c, str | int | None) for c in choices) for choices in listed
    )


def _exports(module: Module) -> dict[str, Side]:
    """Return what each exported name does."""
    root = module.command
    found = {n: Side(f"standard {kind}", root.location) for n, kind in _STANDARD_EXPORTS.items()}
    for command in module.commands:
        owner = "" if command is root else f" of {command.name}"
        for name, kind in command.exports:
            # With parameters, an export under a standard name has another signature.
            standard = command is root and _STANDARD_EXPORTS.get(name) == kind
            if not standard or root.parameters:
                found[name] = Side(kind + owner, place(command, "x-exports").child(name))
    return found


def _takes_old_calls(old: Parameter, new: Parameter) -> bool:
    same_default = not old.default or _default(old) == _default(new)
    return same_default and implies(old.schema, new.schema)


def _default(parameter: Parameter) -> str | None:
    return code(parameter.default.value) if parameter.default else None


def _signature(parameter: Parameter | None) -> str | None:
    if parameter is None:
        return None
    default = f"default {_default(parameter)}" if parameter.default else "required"
    return f"must {predicate(parameter.schema)}; {default}"


def _by_position(command: Command, kind: str) -> list[str]:
    if kind != "build":
        return [parameter.name for parameter in command.parameters]
    required = [parameter.name for parameter in command.parameters if not parameter.default]
    optional = [parameter.name for parameter in command.parameters if parameter.default]
    return [*required, "parser", *optional]


MODULE_RULES = (parser_changed, export_changed)
RULES = (parameter_changed, parameters_moved, errors_changed, types_changed)
