"""A real interactive shell to type into. Every wait is for a marker or a prompt."""

import os
import re
import shlex

from support import needs

PROMPT = "ready>"
CURSOR = "X"  # typed after Tab, to show whether the word was finished
CLEAR, HOME = "\x15", "\x01"

# Stand-ins for programs. Each leaves a trace if anything starts it.
PROGRAMS = ("python", "python3", "python3.11", "torchrun", "srun", "demo")

# `show` prints its arguments between markers.
SHOW = r"""show() { printf '\002'; printf '%s\037' "$@"; printf '\003'; }"""
START_UP = {
    "bash": f"""
        PS1='{PROMPT} '
        {SHOW}
        bind 'set page-completions off'
        bind 'set completion-query-items 0'
    """,
    "zsh": f"""
        PS1='{PROMPT} '
        {SHOW}
        bindkey -e
        unsetopt list_ambiguous
    """,
    "fish": rf"""
        set -g fish_greeting
        set -g fish_autosuggestion_enabled 0
        function fish_prompt; echo -n '{PROMPT} '; end
        function fish_title; end
        function show; printf '\002'; printf '%s\037' $argv; printf '\003'; end
    """,
}
START_UP_FILE = {"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}
OPTIONS = {"bash": ["--rcfile", "~/.bashrc"], "zsh": ["--no-global-rcs"], "fish": []}
ESCAPE = re.compile(r"\x1b(\[[0-9;?>=]*[A-Za-z]|\(B|\].*?(\x07|\x1b\\)|[=>])|[\x07\x0f]")

COMPLAINT = re.compile(r"bash: |zsh: |fish: |_argsmith|\(eval\)|\w:\d+: ")


class Terminal:
    def __init__(self, shell, home, start_up=""):
        self.shell = shell
        self.home = home
        self.trace = home / "started"
        for name in PROGRAMS:
            stand_in = write(home / "bin" / name, f'#!/bin/sh\necho "$0" >>"{self.trace}"\n')
            stand_in.chmod(0o755)
        write(home / START_UP_FILE[shell], START_UP[shell] + start_up + "\n")
        for folder in (".local/share", ".cache"):  # or fish starts Python to read man pages
            (home / folder / "fish/generated_completions").mkdir(parents=True, exist_ok=True)
        environment = {
            "HOME": str(home),
            "PATH": f"{home / 'bin'}:{os.defpath}",
            "TERM": "xterm",
            "LANG": "C.UTF-8",
            "INPUTRC": os.devnull,
            "fish_features": "no-query-term",  # fish 4 would wait for the terminal to answer
        }
        self.pexpect = needs.package("pexpect")
        self.process = self.pexpect.spawn(
            needs.program(shell),
            OPTIONS[shell],
            cwd=home,
            env=environment,
            dimensions=(200, 400),
            encoding="utf-8",
            timeout=60,
        )
        self.process.delaybeforesend = None
        self.process.expect_exact(PROMPT)
        assert not COMPLAINT.search(self.process.before), self.process.before

    def close(self):
        self.process.close(force=True)

    def run(self, command):
        self._type(f"{command}; show\r")

    def cd(self, folder):
        self.run(f"cd {shlex.quote(str(folder))}")

    def words(self, line):
        """Type a line and Tab, and return the words that the command would get."""
        return self._type(f"{line}\t{CURSOR}{HOME}show \r")

    def tab(self, line):
        """The last word after Tab, with a space if the shell has ended it."""
        *_, before, last = "", *self.words(line)
        return f"{before} " if last == CURSOR else last.removesuffix(CURSOR)

    def listing(self, line):
        """What the shell prints below the line when several things fit."""
        tabs = "\t\t" if self.shell == "bash" else "\t"
        self._type(f"{line}{tabs}{CLEAR}show\r")
        below = self.screen.partition(line[-1])[2].partition("\n")[2]
        return ESCAPE.sub("", re.split(rf"\x1b\[\d*A|{PROMPT}", below)[0])

    def listed(self, line):
        """The words of the listing, without their descriptions."""
        return set(re.sub(r" -- .*|  \(.*?\)(?=\s|$)", "", self.listing(line)).split())

    def _type(self, keys):
        self.process.send(keys)
        if self.process.expect(["\x02(.*?)\x03", self.pexpect.TIMEOUT]):
            self.close()  # or every later test would wait as long
            raise TimeoutError(f"{self.shell} did not answer {keys!r}: {self.process.before!r}")
        self.screen, shown = self.process.before, self.process.match[1]
        self.process.expect_exact(PROMPT)
        assert not COMPLAINT.search(self.screen), self.screen
        return shown.split("\x1f")[:-1]


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path
