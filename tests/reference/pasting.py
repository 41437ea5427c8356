"""What happens to text that a reader copies from a page: the clipboard, a shell and a parser."""

import contextlib
import io
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

from argsmith.render import python
from support import needs
from support.project import import_source


def clipboard(page):
    """Paste into a text area, and return what arrives."""
    page.evaluate("document.body.append(Object.assign(document.createElement('textarea')))")
    page.focus("textarea")
    page.keyboard.press("Control+V")
    text = page.input_value("textarea")
    page.evaluate("document.querySelector('textarea').remove()")
    return text


def shell_words(lines, shell="bash"):
    """Return the words that a real shell makes of each line."""
    script = "".join(f"printf '%s\\0' {line}\nprintf '\\1'\n" for line in lines)
    command = [needs.program(shell), "-f", "-s"]
    done = subprocess.run(command, input=script.encode(), capture_output=True, check=True)
    return [part.split("\0")[:-1] for part in done.stdout.decode().split("\1")[:-1]]


def without_steps(module):
    """Return the generated module of a schema, but for its commands' steps."""

    def stripped(command):
        return replace(command, steps=(), subcommands=tuple(map(stripped, command.subcommands)))

    parsers = tuple(map(stripped, module.parsers))
    source = python.draft(replace(module, command=stripped(module.command), parsers=parsers))
    return import_source(source, Path(f"{module.name}.py"))


def entry_point(loaded, module, top):
    """Return the function from words to a namespace. A required build-time parameter is false."""
    name = "parse_args" if top is module.command else top.exports[0][0]
    parameters = {each.name: False for each in top.parameters if each.default is None}
    return lambda words: getattr(loaded, name)(argv=words, **parameters)


@dataclass(frozen=True)
class Answer:
    args: object = None
    error: str | None = None


def answer(parse, words):
    printed = io.StringIO()
    with contextlib.redirect_stderr(printed):
        try:
            return Answer(args=parse(words))
        except SystemExit:
            return Answer(error=printed.getvalue().partition(": error: ")[2])
