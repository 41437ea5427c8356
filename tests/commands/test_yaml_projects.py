"""The commands in a project whose schemas are in YAML."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest
import yaml

from argsmith.schema.file_names import usual_schemas
from argsmith.schema.loader import load
from support import needs
from support.project import argsmith, write_schema

SCHEMA = "x-argsmith: 2\nproperties:\n  lr: {type: number, default: 0.1}\n"
SCRIPT = """\
import argparse
parser = argparse.ArgumentParser(description="Train: fast # or slow")
parser.add_argument("--mode", choices=["no", "1e3", "a, b"], default="no", help="one\\n  two")
args = parser.parse_args()
if args.mode == "no":
    args.mode = "sum"
"""


def save(root, name, text=SCHEMA, encoding="utf-8"):
    path = root / "schemas" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding=encoding)
    return path


def test_the_default_skips_twins_and_other_tools_files(tmp_path):
    save(tmp_path, "a.schema.yaml")
    write_schema(tmp_path / "schemas", {}, "b")
    save(tmp_path, "b.schema.yaml")
    save(tmp_path, "c.schema.yml", '{"x-argsmith": 2}')
    save(tmp_path, "d.schema.yaml", "type: object\n")
    save(tmp_path, "e.schema.yaml", "# needs no x-argsmith\n{{ broken", "utf-8-sig")
    found = [path.name for path in usual_schemas(tmp_path)]
    assert found == ["a.schema.yaml", "b.schema.json", "c.schema.yml"]


@pytest.mark.parametrize(
    ("text", "encoding", "problem"),
    [
        (f"title: a: b\n{SCHEMA}", "utf-8", "a.schema.yaml:1:9: error: not valid YAML"),
        (SCHEMA, "utf-16", "a.schema.yaml is not UTF-8"),
    ],
)
def test_a_broken_schema_is_reported_and_not_skipped(tmp_path, text, encoding, problem):
    save(tmp_path, "a.schema.yaml", text, encoding)
    done = argsmith("generate", cwd=tmp_path)
    assert done.returncode == 2 and problem in done.stderr


def test_a_glob_of_the_projects_own_skips_nothing(tmp_path):
    save(tmp_path, "a.schema.yaml", "type: object\n")
    (tmp_path / "pyproject.toml").write_text("[tool.argsmith]\nschemas = ['schemas/*.yaml']\n")
    assert "`x-argsmith` is missing" in argsmith("check", cwd=tmp_path).stderr


def test_a_converted_schema_takes_over_its_outputs(tmp_path):
    old = write_schema(tmp_path / "schemas", yaml.safe_load(SCHEMA), "a")
    assert argsmith("generate", cwd=tmp_path).returncode == 0
    new = save(tmp_path, "a.schema.yaml")
    assert argsmith("diff", old, new).returncode == 0
    old.unlink()
    assert argsmith("generate", cwd=tmp_path).returncode == 0
    assert "from a.schema.yaml" in (tmp_path / "generated/parsers/a.py").read_text()
    new.rename(new.with_name("b.schema.yaml"))
    assert "removed generated/parsers/a.py" in argsmith("generate", cwd=tmp_path).stdout


def test_both_starters_are_the_same_schema(tmp_path):
    modules = []
    for suffix, flags, others in ("json", [], ["--yaml"]), ("yaml", ["--yaml"], []):
        folder = tmp_path / suffix
        folder.mkdir()
        assert argsmith("init", "null", *flags, cwd=folder).returncode == 0
        assert argsmith("check", "--strict", cwd=folder).returncode == 0
        assert f"schema.{suffix} already" in argsmith("init", "null", *others, cwd=folder).stderr
        path = folder / f"schemas/null.schema.{suffix}"
        assert yaml.safe_load(path.read_text())["x-argsmith"] == 2
        modules.append(replace(load(path), file_name=""))
    assert modules[0] == modules[1]
    assert path.read_text().startswith("# yaml-language-server: $schema=./meta/argsmith-2.json\n")


def test_import_writes_the_same_data_in_yaml(tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT)
    for name in "a.json", "a.yml":
        assert argsmith("import", "train.py", "--out", name, cwd=tmp_path).returncode == 0
    text = (tmp_path / "a.yml").read_text()
    assert "enum: ['no', '1e3', 'a, b']" in text
    assert yaml.safe_load(text) == json.loads((tmp_path / "a.json").read_text())


def test_sphinx_finds_the_yaml_schema_of_a_page(tmp_path):
    needs.package("sphinx")
    save(tmp_path, "a.schema.yaml")
    assert argsmith("generate", "--only", "docs", cwd=tmp_path).returncode == 0
    conf = 'extensions = ["myst_parser", "argsmith.render.site.extension"]\nroot_doc = "a"\n'
    (tmp_path / "generated/docs/conf.py").write_text(conf)
    command = [sys.executable, "-m", "sphinx", "-q", "generated/docs", "html"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert '"--lr"' in (tmp_path / "html/_static/argsmith-search.js").read_text()


def test_the_check_hook_runs_for_yaml_files():
    check, *_ = yaml.safe_load((needs.ROOT / ".pre-commit-hooks.yaml").read_text())
    assert all(re.search(check["files"], name) for name in ("a.yaml", "a.yml", "a.json"))


def test_a_project_in_json_never_imports_the_yaml_library(tmp_path):
    write_schema(tmp_path / "schemas", {})
    save(tmp_path, "other.schema.yaml", "type: object\n")
    code = (
        "import sys, argsmith.cli as c; print(c.main(['generate']), 'ruamel.yaml' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.endswith("0 False\n")
