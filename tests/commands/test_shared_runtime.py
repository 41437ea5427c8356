"""Several vendored modules that share one file of helpers."""

import json
import shlex
import shutil
import sys

import pytest

from argsmith.render import python
from runtime.test_module_quality import PARSE_AND_FINISH, expected_outcomes, samples
from support import needs
from support.interpreters import run_code
from support.project import argsmith, model_of, write_schema
from support.repositories import run

TRAIN = {
    "x-parser": {"config": True},
    "properties": {"lr": {"type": "number", "default": 0.1, "exclusiveMinimum": 0}},
}
SCORE = {
    "x-exports": {"Options": "class"},
    "properties": {"top": {"type": "array", "items": {"type": "integer"}, "x-action": "append"}},
}
SETTINGS = """
[tool.argsmith]
only = []

[[tool.argsmith.vendor]]
schema = "schemas/train.schema.json"
file = "scripts/train_args.py"
runtime = "pkg/_cli_runtime.py"

[[tool.argsmith.vendor]]
schema = "schemas/score.schema.json"
file = "pkg/score_args.py"
runtime = "pkg/_cli_runtime.py"
"""
TRAIN_SCRIPT = "import train_args; print(train_args.parse_args(['--lr', '2']))"


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    write_schema(folder / "schemas", TRAIN, "train")
    write_schema(folder / "schemas", SCORE, "score")
    (folder / "pyproject.toml").write_text(SETTINGS)
    (folder / "scripts").mkdir()
    (folder / "pkg").mkdir()
    (folder / "pkg/__init__.py").touch()
    done = argsmith("generate", cwd=folder)
    assert (done.stdout.count("wrote"), done.stderr) == (3, "")
    return folder


@pytest.fixture
def repository(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "moved")


def test_the_helpers_stand_once(generated):
    holders = [p.name for p in generated.glob("*/*.py") if "class _BaseParser" in p.read_text()]
    assert holders == ["_cli_runtime.py"]


@pytest.mark.parametrize("version", needs.VERSIONS)
def test_a_module_finds_them_as_a_script_and_in_a_package(version, repository):
    assert run_code(version, repository / "scripts", TRAIN_SCRIPT).stdout == "Namespace(lr=2.0)\n"
    code = "from pkg.score_args import Options; print(Options().parse_args(['--top', '5']))"
    assert run_code(version, repository, code).stdout == "Namespace(top=[5])\n"


def test_a_module_finds_them_in_a_zip_file(repository, tmp_path):
    shutil.make_archive(tmp_path / "job", "zip", repository)
    code = "from pkg import score_args; print(score_args.parse_args([]))"
    done = run_code("3.11", tmp_path, code, env={"PYTHONPATH": "job.zip"})
    assert done.stdout == "Namespace(top=None)\n"


def test_a_run_time_of_another_version_is_refused(repository):
    runtime = repository / "pkg/_cli_runtime.py"
    runtime.write_text(runtime.read_text() + 'VERSION = "9.9+abc"\n')
    message = run_code("3.8", repository / "scripts", TRAIN_SCRIPT).stderr.splitlines()[-1]
    assert message.startswith("ImportError: ") and "train_args.py needs argsmith's" in message
    assert "_cli_runtime.py is 9.9+abc; run `argsmith generate`" in message


def test_a_missing_run_time_is_named(repository):
    (repository / "pkg/_cli_runtime.py").unlink()
    assert (
        "_cli_runtime.py is missing" in run_code("3.8", repository / "scripts", TRAIN_SCRIPT).stderr
    )
    assert argsmith("generate", cwd=repository).stdout == "wrote pkg/_cli_runtime.py\n"


def test_an_edit_of_the_run_time_is_seen_and_kept(repository):
    runtime = repository / "pkg/_cli_runtime.py"
    runtime.write_text(runtime.read_text() + "MINE = 1\n")
    assert (
        "_cli_runtime.py: edited by hand" in argsmith("generate", "--check", cwd=repository).stdout
    )
    assert argsmith("generate", cwd=repository).returncode == 2
    assert runtime.read_text().endswith("MINE = 1\n")
    words = ["schemas/train.schema.json", "scripts/train_args.py", "--runtime", runtime, "--force"]
    assert argsmith("vendor", *words, cwd=repository).stdout == f"wrote {runtime}\n"
    assert argsmith("generate", "--check", cwd=repository).returncode == 0


@pytest.mark.parametrize(
    ("runtime", "problem"),
    [
        ("options.py", "is the module itself"),
        ("train.py", "is the script itself"),
        ("helpers.txt", "is not a Python file"),
        ("my.helpers.py", "is not the name of a module"),
    ],
)
def test_a_run_time_needs_a_module_name_of_its_own(runtime, problem, tmp_path):
    schema = write_schema(tmp_path, TRAIN)
    (tmp_path / "train.py").write_text("import options\n")
    words = [schema, "options.py", "--script", "train.py", "--runtime", runtime, "--force"]
    done = argsmith("vendor", *words, cwd=tmp_path)
    assert done.returncode == 2 and problem in done.stderr
    assert not (tmp_path / "options.py").exists()


@pytest.mark.thorough
def test_black_ruff_and_mypy_find_nothing(repository):
    needs.package("ruff"), needs.package("mypy")
    for tool in (["black", "--check"], ["ruff", "check", "--isolated"], ["mypy", "--strict"]):
        run(sys.executable, "-m", *tool, ".", cwd=repository)


@pytest.mark.thorough
def test_every_kind_of_module_parses_as_it_does_alone(tmp_path):
    shared = python.SharedRuntime("_helpers.py", "_helpers")
    (tmp_path / "_helpers.py").write_text(python.runtime_source())
    jobs, expected = [], []
    for name, sample in samples().items():
        source = python.source(model_of(tmp_path, sample.schema, name), shared)
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        for line, outcome in expected_outcomes(sample).items():
            jobs.append({"module": name, "words": shlex.split(line), "names": [*sample.attributes]})
            expected.append(outcome)
    done = run_code("3.8", tmp_path, PARSE_AND_FINISH, stdin=json.dumps(jobs))
    assert json.loads(done.stdout or "null") == expected, done.stderr[-2000:]
