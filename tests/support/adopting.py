"""Small repositories to adopt, and runs of their scripts."""

import re
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from support import repositories, scanning

TRAIN = """\
import argparse


def get_args():
    parser = argparse.ArgumentParser()
    parser.add_argument("--lr", type=float, default=0.1)
    return parser.parse_args()


if __name__ == "__main__":
    print(get_args())
"""


@dataclass(frozen=True)
class Adopted:
    """A repository before and after `adopt --write`, and what that printed."""

    before: Path
    after: Path
    printed: str

    def text(self, name):
        return (self.after / name).read_text(encoding="utf-8")

    def row(self, script):
        """The cells of a script's row in the table, after its name."""
        (line,) = re.findall(rf"^{re.escape(script)}  +(.*)$", self.printed, re.MULTILINE)
        return re.split(r"  +", line)

    def same_run(self, *words):
        """Run Python in both, check that they end alike, and return what it printed."""
        old, new = (python(folder, *words) for folder in (self.before, self.after))
        assert (new.returncode, new.stdout) == (old.returncode, old.stdout), new.stderr
        assert new.stderr.splitlines()[-1:] == old.stderr.splitlines()[-1:]
        assert "Error: " not in new.stderr or old.returncode
        return new.stdout + new.stderr


def python(folder, *words):
    command = [sys.executable, "-B", *words]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    done.stdout = done.stdout.replace(str(folder), "")
    return done


def repository(folder, files):
    """Write the files, without the indentation of their texts, and commit them."""
    plain = {n: textwrap.dedent(c) if isinstance(c, str) else c for n, c in files.items()}
    scanning.write(folder, plain)
    repositories.commit_all(folder)
    return folder


def adopt(folder, files, *words):
    before = repository(folder / "before", files)
    after = shutil.copytree(before, folder / "after")
    status, printed = scanning.run(after, "adopt", "--write", *words)
    assert status == 0
    return Adopted(before, after, printed)


def snapshot(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
