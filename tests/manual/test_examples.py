"""Run what the README and the manual show.

A fenced block after `<!-- file: PATH -->` is saved under that name, and `<!-- copy: PATH -->`
brings in a file of the repository. In a `console` block each `$ command` must print the lines after
it, where `...` stands for any lines. A page runs in one shell, in an empty folder.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import needs
from support.tiers import tiered

PAGES = [needs.ROOT / "README.md", *sorted((needs.ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
BREAK = "-- end of a command --"


def script_of(page, folder):
    """The shell script, and each command with the output that it must give."""
    script, expected = ["exec 2>&1"], []
    text = page.read_text(encoding="utf-8")
    for name in re.findall(r"<!-- copy: (\S+) -->", text):
        script.append(shlex.join(["cp", str(needs.ROOT / name), str(folder)]))
    for name, language, body in BLOCK.findall(text):
        if name:
            path = shlex.quote(str(folder / name))
            script.append(f'mkdir -p "$(dirname {path})"; printf %s {shlex.quote(body)} > {path}')
        elif language == "console":
            for part in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, output = part.partition("\n")
                script += [command, f"(status=$?; echo '{BREAK}'; exit $status)"]
                expected.append((command, output))
    return "\n".join(script), expected


def matches(shown, printed):
    lines = [
        "(?:.*\n)*" if line == "..." else re.escape(line) + " *\n" for line in shown.splitlines()
    ]
    return re.fullmatch("".join(lines), printed) is not None


WITH_SESSIONS = [page for page in PAGES if script_of(page, Path())[1]]
QUICK = [page for page in PAGES if page.stem in ("README", "tutorial", "configuration")]


@pytest.mark.parametrize("page", tiered(WITH_SESSIONS, quick=QUICK), ids=lambda page: page.name)
def test_the_sessions_of_a_page(page, tmp_path):
    script, expected = script_of(page, tmp_path)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {"PATH": path, "HOME": str(tmp_path), "COLUMNS": "80", "LANG": "C.UTF-8"}
    command = [needs.program("bash"), "-c", script]
    done = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
    )
    printed = done.stdout.split(f"{BREAK}\n")[:-1]
    for (line, shown), output in zip(expected, printed, strict=True):
        assert matches(shown, output), f"$ {line}\n{output}"


def test_a_session_that_shows_other_output_fails():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not matches("a\n...\nd\n", "a\nb\n") and not matches("", "error\n")


def test_the_readme_links_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [p.name for p in PAGES[1:] if f"(docs/{p.name})" not in readme] == ["index.md"]
