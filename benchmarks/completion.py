"""The time of one Tab in bash for a script with 60 flags: argsmith beside argcomplete.

One interactive bash has both loaded. The contenders take turns, and a turn is the time from
sending Tab to seeing the completed flag. Needs pexpect and argcomplete.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import argcomplete
import pexpect

from argsmith.render import completions
from argsmith.schema.loader import load

FLAGS = 60
ROUNDS = 41
PROMPT = "ready>"

# What each contender is asked: the same words, after its own way of starting the script.
PROGRAMS = {
    "argsmith, installed": "installed",
    "argsmith, hook": "python train.py",
    "argcomplete": "./peer.py",
}
TYPED = "--option-3-choice b --option-4-count 7 --option-41-c"
COMPLETED = "ount "


def measure() -> dict[str, float]:
    """The median seconds of a Tab, by contender."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _prepare(folder)
        environment = {**os.environ, "HOME": name, "TERM": "xterm", "INPUTRC": os.devnull}
        bash: pexpect.spawn[str] = pexpect.spawn(
            "bash",
            ["--rcfile", "bashrc"],
            cwd=name,
            env=environment,
            dimensions=(24, 200),
            encoding="utf-8",
        )
        bash.delaybeforesend = bash.delayafterread = None
        try:
            rounds = [
                {contender: _tab(bash, program) for contender, program in PROGRAMS.items()}
                for _ in range(ROUNDS)
            ]
        finally:
            bash.close(force=True)
    return {name: statistics.median(times[name] for times in rounds) for name in PROGRAMS}


def _tab(bash: "pexpect.spawn[str]", program: str) -> float:
    bash.expect_exact(PROMPT)
    bash.send(f"{program} {TYPED}")
    bash.expect_exact(TYPED)
    start = time.perf_counter()
    bash.send("\t")
    bash.expect_exact(COMPLETED)
    seconds = time.perf_counter() - start
    bash.send("\x15\r")  # clear the line, and get a new prompt
    return seconds


def _prepare(folder: Path) -> None:
    properties = {}
    schema: dict[str, object]
    peer = [f"#!{sys.executable}", "import argparse, argcomplete", "p = argparse.ArgumentParser()"]
    for number in range(FLAGS):
        text = f"What option number {number} does in a training run."
        if number % 3:
            name, schema, keyword = f"option_{number}_count", {"type": "integer"}, "type=int"
        else:
            name, schema, keyword = (
                f"option_{number}_choice",
                {"enum": [*"abc"]},
                "choices=[*'abc']",
            )
        properties[name] = {**schema, "description": text}
        peer.append(f"p.add_argument('--{name.replace('_', '-')}', {keyword}, help={text!r})")
    (folder / "peer.py").write_text("\n".join([*peer, "argcomplete.autocomplete(p)"]))
    (folder / "peer.py").chmod(0o755)

    path = folder / "installed.schema.json"
    path.write_text(json.dumps({"x-argsmith": 1, "type": "object", "properties": properties}))
    module = load(path)
    completions.table_path(folder / "train.py").write_text(completions.table(module))
    start_up = [
        f"PS1='{PROMPT} '",
        completions.render(module)["installed.bash"],
        completions.hook("bash"),
        argcomplete.shellcode(["peer.py"]),
    ]
    (folder / "bashrc").write_text("\n".join(start_up))


def main() -> None:
    medians = measure()
    for contender, seconds in medians.items():
        ratio = seconds / medians["argcomplete"]
        print(f"{contender:<20} {seconds * 1000:7.1f} ms {ratio:6.3f} x argcomplete")


if __name__ == "__main__":
    main()
