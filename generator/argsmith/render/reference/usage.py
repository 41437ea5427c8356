"""How things are typed: an argument's form, a command's synopsis, and whole command lines."""

import itertools
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace

from argsmith.analysis.samples import argument_samples
from argsmith.analysis.spelling import short_metavar, spell_argument, spell_command
from argsmith.analysis.tree import present_arguments
from argsmith.analysis.validation import accepts
from argsmith.model import readers as r
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.model.secrets import holds_a_secret
from argsmith.model.values import ANYTHING, Json
from argsmith.render.reference import programs
from argsmith.render.reference.document import UNPRINTABLE, Listing, Signature
from argsmith.render.reference.hidden import gives_hidden, is_hidden

_WIDTH = 72
_SPELLED_OUT = 4  # the most words of a fixed count that a form repeats


def shell_word(word: str) -> str:
    """Return one word, for pasting into a shell."""
    if UNPRINTABLE.search(word):
        quoted = UNPRINTABLE.sub(_escape, re.sub(r"['\\]", r"\\\g<0>", word))
        return f"$'{quoted}'"
    if word.startswith("=") and "'" not in word:  # zsh would look it up as a command
        return f"'{word}'"
    return shlex.quote(word)


def shell_words(words: Iterable[str]) -> str:
    """Return several words, for pasting into a shell."""
    return " ".join(map(shell_word, words))


def program(module: Module, path: tuple[Command, ...]) -> str:
    """Return what starts the command, for pasting into a shell."""
    return shell_words(programs.program(module, path[0]))


def expanded(text: str, module: Module, path: tuple[Command, ...]) -> str:
    """Return a usage line or an epilog, with the program's name filled in."""
    prog = " ".join([program(module, path), *(inner.name for inner in path[1:])])
    return text.replace("%(prog)s", prog)


def words_form(argument: Argument) -> str:
    """Return the words that one use takes, such as `N [N ...]`."""
    if argument.value_reader is None:
        return ""
    names = _metavars(argument)
    first, last = names[0], names[-1]
    match argument.nargs:
        case "?":
            return f"[{first}]"
        case "*" | "...":
            return f"[{first} [{last} ...]]" if len(names) > 1 else f"[{first} ...]"
        case "+":
            return f"{first} [{last} ...]"
        case int(count) if len(names) == 1:
            return " ".join(names * count) if count <= _SPELLED_OUT else f"{first} ..."
    return " ".join(names)


def signature(argument: Argument) -> Signature:
    """Return how the argument is written at the top of its entry."""
    if argument.read_only:
        return Signature("derived value", [f"args.{argument.dest}"])
    if argument.positional:
        return Signature("argument", [words_form(argument)])
    flags = argument.flags + argument.negative_flags
    return Signature("map" if argument.map else "option", flags, words_form(argument))


def synopsis(module: Module, path: tuple[Command, ...]) -> list[str]:
    """Return the lines of a synopsis. It has only what must be given, not a hundred flags."""
    command = path[-1]
    if command.options.usage:
        return expanded(command.options.usage, module, path).expandtabs().strip().splitlines()
    parts = [program(module, path)]
    for outer, inner in itertools.pairwise(path):
        parts += _flag_parts(outer, with_builtins=False)
        parts += _positional_parts(outer.arguments[: _subcommand_position(outer)])
        parts.append(inner.name)
    parts += _flag_parts(command, with_builtins=True)
    parts += _positional_parts(command.arguments)
    if command.subparsers and not all(map(is_hidden, command.subcommands)):
        name = f"{command.subparsers.metavar or 'COMMAND'} ..."
        parts.append(name if command.subparsers.required else f"[{name}]")
    return _wrapped(parts, "")


def examples(module: Module, path: tuple[Command, ...]) -> Iterator[Listing]:
    """Yield every example that can be typed."""
    command = path[-1]
    above: list[str] = []
    for outer, inner in itertools.pairwise(path):  # an example has no values for its parents
        above += [_sample_use(outer, argument) for argument in _required(outer)]
        above.append(shell_word(inner.name))
    for given in command.examples:
        if gives_hidden(command, given):
            continue
        words = spell_command(*_without_secrets(command, given))
        if words is not None:
            parts = [program(module, path), *above, *_paired(map(shell_word, words))]
            yield Listing(_wrapped(parts, " \\"), is_example=True)


def _sample_use(command: Command, argument: Argument) -> str:
    """Return a use of a required argument that the parser takes, if one is known."""
    shown = [example[argument.name] for example in command.examples if argument.name in example]
    placeholder = [_placeholder(argument)] if argument.value_reader else []
    for value in [*shown, *argument.examples, *placeholder, *argument_samples(argument)]:
        words = spell_argument(argument, value, modern=command.modern)
        is_secret = holds_a_secret(value, argument.secrets)
        if words and not is_secret and accepts(argument.schema, value):
            return shell_words(words)
    return _use(argument)


def _without_secrets(command: Command, given: dict[str, Json]) -> tuple[Command, dict[str, Json]]:
    """Return the command and the example with a placeholder such as `TOKEN` for each secret."""
    values = dict(given)
    disguised: dict[int, Argument] = {}  # by the id of the original
    for argument in present_arguments(command, given):
        if not holds_a_secret(given.get(argument.name), argument.secrets):
            continue
        if argument.value_reader:
            as_text = r.ScalarReader(schema=ANYTHING, types=("string",))
            reader = r.Store(value_reader=as_text, nargs=argument.nargs)
            disguised[id(argument)] = replace(argument, reader=reader)
            values[argument.name] = _placeholder(argument)
        else:  # the flag alone would give it away
            del values[argument.name]
    subcommands = []
    for subcommand in command.subcommands:
        shown = subcommand
        if subcommand.name in given:
            shown, values[subcommand.name] = _without_secrets(subcommand, given[subcommand.name])
        subcommands.append(shown)
    arguments = tuple(disguised.get(id(each), each) for each in command.arguments)
    return replace(command, arguments=arguments, subcommands=tuple(subcommands)), values


def _placeholder(argument: Argument) -> Json:
    word = _metavars(argument)[0].upper()
    if isinstance(argument.nargs, int):
        return [word] * argument.nargs
    return [word] if argument.takes_many else word


def _metavars(argument: Argument) -> list[str]:
    if argument.metavar is None:
        return [_usual_metavar(argument)]
    return [argument.metavar] if isinstance(argument.metavar, str) else list(argument.metavar)


def _usual_metavar(argument: Argument) -> str:
    """Return the name that the help has for a value, where it does not list choices."""
    if argument.positional and not (argument.section and argument.section.selector):
        return argument.dest
    return short_metavar(argument) or argument.dest.upper()


def _required(command: Command) -> list[Argument]:
    """Return what is shown and must be given, unless a section or a variant is changed."""
    return [
        argument
        for argument in present_arguments(command, {})
        if (argument.required or argument.required_if_present) and not is_hidden(argument)
    ]


def _paired(words: Iterable[str]) -> list[str]:
    """Return the words with each flag joined to the next, so that they stay on one line."""
    parts: list[str] = []
    for word in words:
        if parts and parts[-1][0] == "-" and " " not in parts[-1] and word[0] != "-":
            parts[-1] += f" {word}"
        else:
            parts.append(word)
    return parts


def _flag_parts(command: Command, *, with_builtins: bool) -> list[str]:
    flags = [
        argument for argument in command.arguments if argument.flags and not is_hidden(argument)
    ]
    has_builtins = any(builtin.kind != "help" for builtin in command.builtin_flags)
    parts = []
    if any(not argument.required for argument in flags) or (with_builtins and has_builtins):
        parts.append("[OPTIONS]")
    parts += [_use(argument) for argument in _required(command) if argument.flags]
    usual = [each for each in present_arguments(command, {}) if each.flags and not is_hidden(each)]
    for group in command.groups:
        if group.required and (uses := [_use(a) for a in usual if a.group == group.name]):
            parts.append(f"({' | '.join(uses)})")
    return parts


def _positional_parts(arguments: Iterable[Argument]) -> list[str]:
    return [_use(each) for each in arguments if each.positional and not is_hidden(each)]


def _subcommand_position(command: Command) -> int:
    return command.subparsers.position if command.subparsers else len(command.arguments)


def _use(argument: Argument) -> str:
    form = words_form(argument)
    return form if argument.positional else f"{argument.label} {form}".rstrip()


def _wrapped(parts: list[str], continuation: str) -> list[str]:
    first, *others = parts
    lines = [first]
    for part in others:
        if len(lines[-1]) + len(part) < _WIDTH:
            lines[-1] += f" {part}"
        else:
            lines[-1] += continuation
            lines.append(f"    {part}")
    return lines


def _escape(found: re.Match[str]) -> str:
    named = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}.get(found[0])
    return named or "".join(f"\\{byte:03o}" for byte in found[0].encode(errors="replace"))
