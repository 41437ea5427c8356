"""Shell code: an engine with a table inside for an installed command, or with the hook."""

import functools
import re
import shlex
import textwrap
from collections.abc import Iterable

import jinja2

from argsmith import __version__
from argsmith.model.commands import Module
from argsmith.render.completions import launchers
from argsmith.render.completions.records import MOST_BYTES, SUFFIX, VERSION, records
from argsmith.render.stamp import stamp
from argsmith.render.templating import environment

SHELLS = ("bash", "zsh", "fish")


def render(module: Module) -> dict[str, str]:
    """Return the files that complete an installed command."""
    command = command_name(module)
    context = {
        "stamp": stamp(module),
        "command": command,
        "function": _function_name(command),
        "table": "\n".join(["", *records(module), ""]),
    }
    return {
        f"{module.name}.{shell}": _template(shell, "command").render(context) for shell in SHELLS
    }


def hook(shell: str) -> str:
    """Return the code that completes any script with a table beside it, however it is launched."""
    return _template(shell, "hook").render(
        release=__version__,
        version=VERSION,
        suffix=SUFFIX,
        most_bytes=MOST_BYTES,
        names=launchers,
    )


def command_name(module: Module) -> str:
    """Return `prog` if it is a plain command name, else the module's name made into one."""
    prog = module.command.options.prog or ""
    if re.fullmatch(r"\w[\w.+-]*", prog):
        return prog
    return re.sub(r"^\W|[^\w.+-]", "_", module.name)


def _function_name(command: str) -> str:
    """Return a name that every shell accepts for a function, and that no other command gets."""
    escaped = re.sub(r"[^A-Za-z0-9]", lambda found: f"_{ord(found[0]):x}", command)
    return f"_argsmith_for_{escaped}"


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _sh_patterns(patterns: Iterable[str]) -> str:
    """Return the patterns of one branch of a `case` in bash or zsh."""
    return _continued(" | ".join(pattern.replace("$", r"\$") for pattern in patterns))


def _fish_patterns(patterns: Iterable[str]) -> str:
    """Return the patterns of one `case` in fish."""
    words = [_fish_quote(word) if re.search(r"[$*]", word) else word for word in patterns]
    return _continued(" ".join(words))


def _continued(words: str) -> str:
    """Return a long line of words as several, which backslashes join."""
    return " \\\n        ".join(textwrap.wrap(words, 88, break_on_hyphens=False))


def _template(shell: str, kind: str) -> jinja2.Template:
    return _templates().get_template(f"completions/{shell}/{kind}.j2")


@functools.cache
def _templates() -> jinja2.Environment:
    return environment(
        sh=shlex.quote, fish=_fish_quote, sh_patterns=_sh_patterns, fish_patterns=_fish_patterns
    )
