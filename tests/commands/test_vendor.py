"""A platform team's schemas and two training repositories, from the first commit on."""

import sys

from support.interpreters import run_code
from support.project import argsmith, write_schema
from support.repositories import commit_all, git, run

SCHEMA = {"properties": {"lr": {"type": "number", "default": 0.1}}}
CHANGED = {"properties": {"lr": {"type": "number", "default": 0.2}}}
SETTINGS = """
[tool.argsmith]
only = []

[[tool.argsmith.vendor]]
schema = "schemas/demo.schema.json"
file = "../vision/options.py"
script = "../vision/train.py"

[[tool.argsmith.vendor]]
schema = "schemas/demo.schema.json"
file = "../speech/cli/options.py"
"""


def vendor(folder, *words):
    done = argsmith("vendor", "demo.schema.json", "options.py", *words, cwd=folder)
    return done.returncode, (done.stdout + done.stderr).splitlines()[0]


def test_check_tells_the_states_apart_and_edits_are_kept(tmp_path):
    module = tmp_path / "options.py"
    write_schema(tmp_path, SCHEMA)
    assert vendor(tmp_path, "--check") == (1, "options.py: missing")
    assert vendor(tmp_path) == (0, "wrote options.py")
    assert vendor(tmp_path, "--check") == (0, "options.py: current")
    write_schema(tmp_path, CHANGED)
    assert vendor(tmp_path, "--check") == (1, "options.py: stale")
    edited = module.read_text().replace("0.1,", "0.3,")
    module.write_text(edited)
    assert vendor(tmp_path, "--check") == (1, "options.py: edited by hand")
    assert vendor(tmp_path) == (2, "argsmith: error: options.py was edited by hand")
    assert module.read_text() == edited
    assert vendor(tmp_path, "--force") == (0, "wrote options.py")
    done = run_code("3.8", tmp_path, "import options; print(options.parse_args([]))")
    assert done.stdout == "Namespace(lr=0.2)\n"


def test_a_foreign_file_needs_force_and_the_script_is_never_the_module(tmp_path):
    write_schema(tmp_path, SCHEMA)
    (tmp_path / "options.py").write_text("mine = 1\n")
    assert vendor(tmp_path, "--check") == (1, "options.py: not written by argsmith")
    assert vendor(tmp_path)[0] == vendor(tmp_path, "--force", "--script", "options.py")[0] == 2
    assert (tmp_path / "options.py").read_text() == "mine = 1\n"
    assert vendor(tmp_path, "--force")[0] == 0


def test_a_crlf_checkout_is_not_an_edit(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"
    write_schema(origin, SCHEMA)
    (origin / "train.py").write_text("import options\n")
    vendor(origin, "--script", "train.py")
    commit_all(origin)
    git(tmp_path, "clone", "--quiet", "--config=core.autocrlf=true", origin, clone)
    assert b"\r\n" in (clone / "options.py").read_bytes()
    assert vendor(clone, "--script", "train.py", "--check") == (0, "options.py: current")
    write_schema(clone, CHANGED)
    assert vendor(clone, "--check") == (1, "options.py: stale")


def test_a_bare_generate_refreshes_and_guards_every_target(tmp_path):
    platform, vision, speech = (tmp_path / name for name in ("platform", "vision", "speech"))
    write_schema(platform / "schemas", SCHEMA)
    (platform / "pyproject.toml").write_text(SETTINGS)
    vision.mkdir()
    (vision / "train.py").write_text("import options\nprint(options.parse_args().lr)\n")
    assert argsmith("generate", cwd=platform).returncode == 0
    assert not (platform / "generated").exists()
    commit_all(vision), commit_all(speech)
    assert git(vision, "ls-files").split() == [".train.py.completions", "options.py", "train.py"]

    write_schema(platform / "schemas", CHANGED)
    assert argsmith("generate", "--check", cwd=platform).stdout.count("options.py: stale") == 2
    with (speech / "cli/options.py").open("a") as file:
        file.write("patched = True\n")
    refused = argsmith("generate", cwd=platform)
    assert refused.returncode == 2 and "options.py was edited by hand" in refused.stderr
    assert git(vision, "status", "--porcelain") == ""

    git(speech, "checkout", ".")
    assert argsmith("generate", cwd=platform).returncode == 0
    assert run(sys.executable, "-B", "train.py", cwd=vision) == "0.2\n"
    assert argsmith("generate", "--check", cwd=platform).returncode == 0
