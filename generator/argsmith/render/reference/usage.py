"""How things are typed: an argument's form, a command's synopsis, and whole command lines."""

import itertools
import re
import shlex
from collections.abc import Iterable

from argsmith.analysis.spelling import spell_command
from argsmith.model.arguments import Argument
from argsmith.model.commands import Command, Module
from argsmith.render.reference.document import UNPRINTABLE, Code, Span, separated
from argsmith.render.reference.hidden import gives_hidden, is_hidden

_WIDTH = 72
_SPELLED_OUT = 4  # the most words of a fixed count that a form repeats


def shell_word(word: str) -> str:
    """One word, for pasting into a shell."""
    if not UNPRINTABLE.search(word):
        return f"'{word}'" if word[:1] == "=" and "'" not in word else shlex.quote(word)  # zsh
    quoted = UNPRINTABLE.sub(_escape, re.sub(r"['\\]", r"\\\g<0>", word))
    return f"$'{quoted}'"


def shell_words(words: Iterable[str]) -> str:
    return " ".join(map(shell_word, words))


def program(module: Module, path: tuple[Command, ...]) -> str:
    """What starts the command. A `prog` that is a phrase, not a command, gives way to NAME."""
    prog = path[0].options.prog or ""
    first, *rest = prog.split() or [""]
    if not first or (rest and first != module.name and not re.search(r"\.| -", prog)):
        return shell_word(module.name)
    return shell_words(["python"] * first.endswith(".py") + [first, *rest])


def expanded(text: str, module: Module, path: tuple[Command, ...]) -> str:
    """A usage line or an epilog, with the program's name filled in."""
    prog = " ".join([program(module, path), *(inner.name for inner in path[1:])])
    return text.replace("%(prog)s", prog)


def words_form(argument: Argument) -> str:
    """`N [N ...]`: the words that one use takes."""
    if argument.value_reader is None:
        return ""
    usual = argument.dest if argument.positional else argument.dest.upper()
    metavar = argument.metavar or usual
    names = [metavar] if isinstance(metavar, str) else list(metavar)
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


def signature(argument: Argument) -> list[Span]:
    if argument.read_only:
        return [Code(f"args.{argument.dest}", strong=True)]
    if argument.positional:
        return [Code(words_form(argument), strong=True)]
    return flags_signature(argument.flags + argument.negative_flags, words_form(argument))


def flags_signature(flags: Iterable[str], words: str | None) -> list[Span]:
    names = separated(([Code(flag, strong=True)] for flag in flags), ", ")
    return [*names, " ", Code(words)] if words else names


def synopsis(module: Module, path: tuple[Command, ...]) -> list[str]:
    """Only what must be given is spelled out: a list of a hundred flags helps nobody."""
    command = path[-1]
    if command.options.usage:
        return expanded(command.options.usage, module, path).expandtabs().strip().splitlines()
    parts = [program(module, path)]
    for outer, inner in zip(path, [*path[1:], None], strict=True):
        parts += _level(outer, inner)
    return _wrapped(parts, "")


def examples(module: Module, path: tuple[Command, ...]) -> list[str]:
    """The lines of every example that can be typed."""
    start = [program(module, path)]
    for outer, inner in itertools.pairwise(path):  # an example has no values for its parents
        start += [_use(a) for a in outer.arguments if a.required and not is_hidden(a)]
        start.append(shell_word(inner.name))
    lines: list[str] = []
    for given in path[-1].examples:
        words = None if gives_hidden(path[-1], given) else spell_command(path[-1], given)
        if words is not None:
            lines += ["", *_wrapped([*start, *_paired(map(shell_word, words))], " \\")]
    return lines[1:]


def _paired(words: Iterable[str]) -> list[str]:
    """A flag stays on one line with the word after it."""
    parts: list[str] = []
    for word in words:
        if parts and parts[-1][0] == "-" and " " not in parts[-1] and word[0] != "-":
            parts[-1] += f" {word}"
        else:
            parts.append(word)
    return parts


def _level(command: Command, chosen: Command | None) -> list[str]:
    shown = [a for a in command.arguments if not is_hidden(a) and not a.read_only]
    flags = [argument for argument in shown if argument.flags]
    others = any(not argument.required for argument in flags)
    others |= any(builtin.kind != "help" for builtin in command.builtin_flags) and not chosen
    parts = ["[OPTIONS]"] * others + [_use(argument) for argument in flags if argument.required]
    for group in command.groups:
        if group.required and (uses := [_use(a) for a in flags if a.group == group.name]):
            parts.append(f"({' | '.join(uses)})")
    position = command.subparsers.position if command.subparsers else len(command.arguments)
    for part in command.arguments[:position], command.arguments[position:]:
        parts += [_use(a) for a in part if a.positional and not is_hidden(a)]
        if chosen:
            return [*parts, chosen.name]
    if command.subparsers and not all(map(is_hidden, command.subcommands)):
        name = f"{command.subparsers.metavar or 'COMMAND'} ..."
        parts.append(name if command.subparsers.required else f"[{name}]")
    return parts


def _use(argument: Argument) -> str:
    form = words_form(argument)
    return form if argument.positional else f"{argument.label} {form}".rstrip()


def _wrapped(parts: list[str], continuation: str) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) < _WIDTH:
            lines[-1] += f" {part}"
        else:
            lines[-1] += continuation
            lines.append(f"    {part}")
    return lines


def _escape(found: re.Match[str]) -> str:
    named = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}.get(found[0])
    return named or "".join(f"\\{byte:03o}" for byte in found[0].encode(errors="replace"))
