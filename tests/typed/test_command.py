"""`import` and `verify` on a dataclass script, as commands."""

import venv

import pytest

from support import needs
from support.project import argsmith
from typed.importing import save

SCRIPT = """
    import tyro

    @dataclass
    class Args{bases}:
        lr: float = 0.1

    tyro.cli(Args)
"""


@pytest.fixture
def folder(tmp_path):
    save(tmp_path, SCRIPT.format(bases=""))
    assert argsmith("import", "train.py", "--out", "s.json", cwd=tmp_path).returncode == 0
    return tmp_path


def test_verify_names_a_library_that_is_missing(folder):
    venv.create(folder / "env", symlinks=True)
    words = ["verify", "s.json", "train.py", "--values", "--python", "env/bin/python"]
    done = argsmith(*words, cwd=folder)
    assert done.returncode == 2
    assert "needs the package `tyro`" in done.stderr


def test_verify_names_a_base_class_that_is_missing(folder):
    needs.installed("tyro")
    save(folder, "    import absent_kit" + SCRIPT.format(bases="(absent_kit.Base)"))
    done = argsmith("verify", "s.json", "train.py", "--values", cwd=folder)
    assert done.returncode == 2
    assert "needs the base class `absent_kit.Base`" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("import train.py --out t.json --run", "--run is for argparse scripts"),
        ("import train.py --out t.json --python nowhere", "`nowhere` is not a program"),
        ("import train.py:Arg --out t.json", "did you mean `Args`"),
        ("verify s.json train.py --exact", "--exact is for argparse scripts"),
    ],
)
def test_bad_input_is_refused(folder, words, message):
    done = argsmith(*words.split(), cwd=folder)
    assert done.returncode == 2
    assert message in done.stderr
    assert not (folder / "t.json").exists()
