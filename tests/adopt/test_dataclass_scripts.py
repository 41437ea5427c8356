"""Scripts that keep their library: each gets a schema and a table, and no edit."""

import tomllib

import pytest

from support import adopting, needs, scanning

OPTIONS = """\
from dataclasses import dataclass
{imports}


@dataclass
class Options{bases}:
    learning_rate: float = 0.1
    epochs: int = 3


if __name__ == "__main__":
    print({call})
"""
HF_CALL = "transformers.HfArgumentParser(Options).parse_args_into_dataclasses()"
FILES = {
    "with_tyro.py": OPTIONS.format(imports="import tyro", bases="", call="tyro.cli(Options)"),
    "with_draccus.py": OPTIONS.format(
        imports="import draccus", bases="", call="draccus.parse(Options)"
    ),
    "with_hf.py": OPTIONS.format(imports="import transformers", bases="", call=HF_CALL),
    "inheriting.py": OPTIONS.format(
        imports="import absent_trainer, transformers", bases="(absent_trainer.Base)", call=HF_CALL
    ),
    "jobs.sh": """\
        python with_tyro.py --learning-rate 1
        python with_tyro.py --lr 1
        python with_draccus.py --learning_rate 1
        python with_draccus.py --learning-rate 1
        python with_hf.py --learning_rate 1 --epochs 2
        python with_hf.py --epochs many
        python inheriting.py --of_the_base 1
        """,
}


@pytest.fixture(scope="module")
def adopted(tmp_path_factory):
    for name in "tyro", "draccus", "transformers":
        needs.package(name)
    return adopting.adopt(tmp_path_factory.mktemp("dataclasses"), FILES)


@pytest.mark.parametrize("name", ["with_tyro", "with_draccus", "with_hf"])
def test_a_script_gets_its_schema_and_table_and_is_not_edited(adopted, name):
    assert adopted.text(f"{name}.py") == FILES[f"{name}.py"]
    assert adopted.row(f"{name}.py")[2].startswith("same values on")
    assert "--epochs" in adopted.text(f".{name}.py.completions")
    tables = tomllib.loads(adopted.text("pyproject.toml"))["tool"]["argsmith"]["vendor"]
    assert {"schema": f"schemas/{name}.schema.json", "script": f"{name}.py"} in tables
    assert not (adopted.after / f"{name}_cli.py").exists()


def test_a_missing_base_class_is_named(adopted):
    assert adopted.row("inheriting.py")[2] == "left alone: not imported"
    assert "absent_trainer" in adopted.printed.partition("inheriting.py is left alone")[2]


def test_scan_then_judges_lines_as_each_library_does(adopted):
    assert scanning.run(adopted.after, "generate", "--check")[0] == 0
    assert [each["line"] for each in scanning.scan(adopted.after, {})["findings"]] == [2, 4, 6]


def test_without_the_library_the_schema_is_not_compared(tmp_path):
    files = {"train.py": FILES["with_tyro.py"]}
    adopted = adopting.adopt(tmp_path, files, "--python", needs.python("3.8"))
    assert adopted.row("train.py") == ["2", "0", "not compared", "all"]
    assert "tyro" in adopted.printed.partition("\ntrain.py:")[2]
