"""Read recordings, generate their modules, and have an interpreter play their cases.

A recording is a file of JSON lines. The first names a schema under format1/ and the settings that
are laid over its `x-parser`. Each further line is a case, as `player.Case` reads it, with its
`result`. A case with `portable` has that result on every Python, and any other on Python 3.11.
"""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support import needs
from support.interpreters import run_code

HERE = Path(__file__).parent
RECORDED = HERE / "recorded"
RECORDED_ON = "3.11"


@dataclass
class Recording:
    name: str
    fixture: str
    settings: dict
    cases: list[dict]

    def schema(self):
        schema = json.loads((HERE / "format1" / self.fixture).read_text(encoding="utf-8"))
        schema["x-parser"] = {**schema.get("x-parser", {}), **self.settings}
        return schema

    def save(self):
        rows = [{"fixture": self.fixture, "settings": self.settings}, *self.cases]
        text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        (RECORDED / f"{self.name}.jsonl").write_text(text, encoding="utf-8")


def read_all():
    recordings = []
    for path in sorted(RECORDED.glob("*.jsonl")):
        header, *cases = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        recordings.append(Recording(path.stem, header["fixture"], header["settings"], cases))
    return recordings


def generate(python, recordings, folder):
    """Have the argsmith of this interpreter write the modules, and return their folder."""
    schemas = shutil.copytree(HERE / "format1", folder / "schemas")
    paths = []
    for recording in recordings:
        path = (schemas / recording.fixture).with_name(f"{recording.name}.schema.json")
        path.write_text(json.dumps(recording.schema()), encoding="utf-8")
        paths.append(path)
    command = [python, "-P", "-m", "argsmith", "generate", *paths, "--only=parsers", "--out=."]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder / "parsers"


def play(version, modules, jobs):
    """Return the player's answer to each job, which is a `module` name and a `case`."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "library")
        shutil.copytree(modules, library)
        shutil.copy(HERE / "player.py", library)
        shutil.copy(HERE / "callers.py", library)
        (library / "yaml").symlink_to(Path(needs.package("yaml").__file__).parent)
        empty = Path(folder, "empty")
        empty.mkdir()
        code = "import player; player.main()"
        env = {"PYTHONPATH": str(library)}
        done = run_code(version, empty, code, stdin=json.dumps(jobs), env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
