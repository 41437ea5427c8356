"""`argsmith generate` and `[tool.argsmith]`."""

import os
import sys

import pytest

from argsmith import __version__
from argsmith.project.changes import UNREADABLE
from support import needs
from support.project import argsmith, argsmith_process, write_schema
from support.repositories import commit_all, git, run

SCHEMA = {"properties": {"lr": {"type": "number", "default": 0.1}}}
CHANGED = {"properties": {"lr": {"type": "number", "default": 0.2}}}


def snapshot(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in files
    }


@pytest.fixture
def project(tmp_path):
    write_schema(tmp_path / "schemas", SCHEMA, "a")
    write_schema(tmp_path / "schemas", SCHEMA, "b")
    assert argsmith("generate", cwd=tmp_path).returncode == 0
    return tmp_path


def test_the_committed_output_is_current():
    done = argsmith("generate", "--check", cwd=needs.ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_kind_is_written_and_only_what_changed_is_written_again(project):
    before = snapshot(project / "generated")
    shells = [f"completions/a.{shell}" for shell in ("bash", "fish", "zsh")]
    assert sorted(name for name in before if "/a." in name) == [
        *shells,
        "docs/a.md",
        "man/a.1",
        "parsers/a.py",
    ]
    write_schema(project / "schemas", CHANGED, "a")
    assert argsmith("generate", cwd=project).returncode == 0
    after = snapshot(project / "generated")
    assert {name for name in after if after[name] != before[name]} == {
        "docs/a.md",
        "man/a.1",
        "parsers/a.py",
    }


def test_check_shows_stale_missing_and_left_over_files_and_writes_nothing(project):
    write_schema(project / "schemas", CHANGED, "a")
    (project / "schemas/b.schema.json").unlink()
    (project / "generated/man/a.1").unlink()
    before = snapshot(project)
    done = argsmith("generate", "--check", cwd=project)
    assert done.returncode == 1 and snapshot(project) == before
    assert "default=0.1" in done.stdout and "default=0.2" in done.stdout
    for line in ("parsers/a.py: stale", "man/a.1: missing", "parsers/b.py: left over"):
        assert line in done.stdout
    assert "removed generated/parsers/b.py" in argsmith("generate", cwd=project).stdout
    assert argsmith("generate", "--check", cwd=project).returncode == 0


def test_naming_one_schema_or_kind_leaves_the_others_alone(project):
    write_schema(project / "schemas", CHANGED, "a")
    before = snapshot(project)
    argsmith("generate", "schemas/a.schema.json", "--only", "docs", cwd=project)
    after = snapshot(project)
    assert [name for name in before if after.get(name) != before[name]] == ["generated/docs/a.md"]


def test_a_bad_schema_leaves_all_output_untouched(project):
    write_schema(project / "schemas", CHANGED, "a")
    write_schema(project / "schemas", {"properties": {"lr": {"minimun": 0}}}, "b")
    before = snapshot(project)
    done = argsmith("generate", cwd=project)
    assert done.returncode == 2 and "schemas/b.schema.json:6:7: error" in done.stderr
    assert snapshot(project) == before


def test_files_that_argsmith_did_not_write_are_safe(project):
    parsers = project / "generated/parsers"
    (parsers / "notes.bin").write_bytes(b"\xff\x00")
    (parsers / "a_copy.py").write_bytes((parsers / "a.py").read_bytes())
    assert argsmith("generate", "--check", cwd=project).returncode == 0
    (parsers / "b.py").write_text("mine = 1\n")
    write_schema(project / "schemas", CHANGED, "a")
    before = snapshot(project)
    done = argsmith("generate", cwd=project)
    assert done.returncode == 2 and "b.py was not written by argsmith" in done.stderr
    assert snapshot(project) == before


@pytest.mark.parametrize("edit", ["", "\nmine\n"])
def test_a_copy_under_another_name_is_never_removed(project, edit):
    write_schema(project / "schemas", {**SCHEMA, "x-parser": {"config": True}}, "a")
    argsmith("generate", cwd=project)
    out = project / "generated"
    copies = {
        "docs/a.zh.md": "docs/a.md",
        "parsers/a.py.bak": "parsers/a.py",
        "parsers/a.md": "docs/a.md",
        "completions/a.old.bash": "completions/a.bash",
        "configs/a.zh.config.json": "configs/a.config.json",
    }
    for copy, original in copies.items():
        (out / copy).write_text((out / original).read_text() + edit)
    assert argsmith("generate", "--check", cwd=project).returncode == 0
    (project / "schemas/a.schema.json").unlink()
    assert argsmith("generate", cwd=project).returncode == 0
    assert {name for name in snapshot(out) if "/a." in name} == set(copies)


@pytest.mark.parametrize("edited", [False, True])
def test_a_left_over_of_any_kind_is_removed_unless_it_was_edited(project, edited):
    schema = {**SCHEMA, "x-parser": {"config": True}, "x-parsers": {"extra": SCHEMA}}
    path = write_schema(project / "schemas", schema, "gone")
    argsmith("generate", cwd=project)
    path.unlink()
    files = list((project / "generated").glob("*/gone.*"))
    assert len(files) == 8
    for file in files if edited else []:
        file.write_text(file.read_text() + "\nmine\n")
    done = argsmith("generate", cwd=project)
    assert done.returncode == 0
    assert [file.exists() for file in files] == [edited] * 8
    assert done.stdout.count("kept " if edited else "removed ") == 8
    assert argsmith("generate", "--check", cwd=project).returncode == int(edited)


def test_an_edited_vendored_module_in_the_output_folder_is_kept(project):
    schema = write_schema(project / "elsewhere", SCHEMA, "c")
    module = project / "generated/parsers/c.py"
    argsmith("vendor", schema, module, cwd=project)
    module.write_text(module.read_text() + "MINE = 1\n")
    assert "kept generated/parsers/c.py" in argsmith("generate", cwd=project).stdout
    assert module.read_text().endswith("MINE = 1\n")


def test_a_failed_write_leaves_nothing_half_done(project):
    write_schema(project / "schemas", CHANGED, "a")
    (project / "out").mkdir()
    (project / "out/man").write_text("a file where a folder must go")
    done = argsmith("generate", "--out", "out", cwd=project)
    assert done.returncode == 2 and "out/man" in done.stderr
    assert list(snapshot(project / "out")) == ["man"]


@pytest.mark.parametrize(
    "save", [lambda data: data.replace(b"\n", b"\r\n"), lambda data: b"\xef\xbb\xbf" + data]
)
def test_crlf_and_a_bom_are_current_unless_a_shell_cannot_read_them(project, save):
    for path in (project / "generated").rglob("*.*"):
        path.write_bytes(save(path.read_bytes()))
    names = [f"generated/completions/{name}.{shell}" for name in "ab" for shell in ("bash", "zsh")]
    done = argsmith("generate", "--check", cwd=project)
    *states, advice = done.stdout.splitlines()
    assert done.returncode == 1 and "`*.bash eol=lf`" in advice
    assert states == [f"{name}: {UNREADABLE}" for name in names]
    assert argsmith("generate", cwd=project).stdout.split()[1::2] == names
    assert argsmith("generate", "--check", cwd=project).returncode == 0


@pytest.mark.parametrize("ours", [True, False], ids=["our attributes", "the advised attributes"])
def test_a_clone_with_autocrlf_has_files_that_the_shells_read(project, tmp_path_factory, ours):
    advised = "*.bash eol=lf\n*.zsh eol=lf\n"
    attributes = (needs.ROOT / ".gitattributes").read_text() if ours else advised
    (project / ".gitattributes").write_text(attributes)
    commit_all(project)
    clone = tmp_path_factory.mktemp("clone")
    git(project, "clone", "--quiet", "--config=core.autocrlf=true", project, clone)
    assert argsmith("generate", "--check", cwd=clone).returncode == 0
    run(needs.program("bash"), "-e", clone / "generated/completions/a.bash")
    run(needs.program("zsh"), "-n", clone / "generated/completions/a.zsh")
    ask = "source generated/completions/a.fish; complete -C 'a --l'"
    assert run(needs.program("fish"), "--no-config", "-c", ask, cwd=clone).split() == ["--lr"]


def test_pyproject_says_what_goes_where_from_any_subfolder(tmp_path):
    write_schema(tmp_path / "my specs", SCHEMA, "a")
    settings = (
        '[tool.argsmith]\r\nschemas = ["my specs/*.json"]\r\nout = "out"\r\nonly = ["docs"]\r\n'
    )
    (tmp_path / "pyproject.toml").write_bytes(settings.encode("utf-8-sig"))
    assert argsmith("generate", cwd=tmp_path / "my specs").returncode == 0
    assert list(snapshot(tmp_path / "out")) == ["docs/a.md"]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("", "no schema matches schemas/*.schema.json"),
        ("[tool.argsmith]\nshemas = []", "did you mean `schemas`?"),
        ("[tool.argsmith]\nschemas = 'a'", "`tool.argsmith.schemas` must be a list"),
        ("[tool.argsmith]\nschemas = ['a/*']", "`a/*`, which matches no file"),
        ("[tool.argsmith]\nonly = ['html']", "cannot list `html`"),
        ("[[tool.argsmith.vendor]]\nschema = 'a'", "`tool.argsmith.vendor[0]` needs `file`"),
        ("[tool.argsmith", "pyproject.toml: Expected"),
    ],
)
def test_bad_settings_are_named(settings, problem, tmp_path):
    (tmp_path / "pyproject.toml").write_text(settings)
    done = argsmith("generate", cwd=tmp_path)
    assert done.returncode == 2 and problem in done.stderr


def test_two_schemas_cannot_share_a_name(tmp_path):
    paths = [write_schema(tmp_path / folder, SCHEMA) for folder in "xy"]
    done = argsmith("generate", *paths, cwd=tmp_path)
    assert done.returncode == 2 and "is also called `demo`" in done.stderr


def test_the_bytes_do_not_depend_on_the_machine_or_the_day(project):
    other = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "JST-9", "LC_ALL": "C", "COLUMNS": "20"}
    assert argsmith_process("generate", "--check", cwd=project, env=other).returncode == 0


def test_init_writes_a_starter_that_works_and_never_overwrites(tmp_path):
    assert argsmith("init", "train", cwd=tmp_path).returncode == 0
    assert argsmith("check", "--strict", cwd=tmp_path).returncode == 0
    assert argsmith("generate", cwd=tmp_path).returncode == 0
    code = "import train; print(train.parse_args(['--lr', '1']).lr)"
    assert (
        run(sys.executable, "-c", code, cwd=tmp_path / "generated/parsers", env={"WORLD_SIZE": "2"})
        == "2.0\n"
    )
    meta = "schemas/meta/argsmith-2.json"
    assert (tmp_path / meta).read_bytes() == (needs.ROOT / meta).read_bytes()
    assert (
        '"$schema": "./meta/argsmith-2.json"'
        in (tmp_path / "schemas/train.schema.json").read_text()
    )
    before = snapshot(tmp_path)
    assert argsmith("init", "train", cwd=tmp_path).returncode == 2 and snapshot(tmp_path) == before


def test_help_imports_none_of_the_heavy_libraries():
    imports = run(sys.executable, "-P", "-X", "importtime", "-m", "argsmith", "--help")
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "argsmith.command_line" in modules and not modules & {"black", "jinja2", "jsonschema"}


def test_the_version_is_that_of_the_package():
    assert argsmith("--version").stdout == f"argsmith {__version__}\n"
