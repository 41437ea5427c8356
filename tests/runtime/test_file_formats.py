"""YAML and TOML as people and their tools write them."""

import math
import shutil
from pathlib import Path

import pytest

from support import needs
from support.interpreters import run_code
from support.project import module_of, write_module

FLOAT = {"type": "number", "x-converter": "float"}
SCHEMA = {
    "x-parser": {"prog": "t", "config": True},
    "properties": {
        "bias": {"type": "number"},
        "n": {"type": "integer"},
        "id": {"type": "string"},
        "amp": {"type": "boolean"},
        "clip": FLOAT,
        "clips": {"type": "array", "items": FLOAT},
        "sizes": {"type": "array", "items": {"type": "integer"}},
        "extra": {"type": "object"},
    },
}


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    return module_of(tmp_path_factory.mktemp("module"), SCHEMA)


@pytest.fixture
def read_yaml(module, tmp_path, monkeypatch):
    needs.package("yaml")
    monkeypatch.chdir(tmp_path)

    def read(key, text):
        Path("run.yaml").write_text(f"{key}: {text}\n")
        return getattr(module.parse_args(["--config", "run.yaml"]), key)

    return read


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("bias", "-.5", -0.5),
        ("bias", "+.5", 0.5),
        ("bias", "-.5e-1", -0.05),
        ("bias", "1_000e-3", 1.0),
        ("extra", "{bias: -.5}", {"bias": -0.5}),
        ("n", "010_000", 10000),
        ("n", "-010_000", -10000),
        ("n", "08_000", 8000),
        ("n", "!!int '010'", 10),
        ("n", "0x10", 16),
        ("sizes", "[010_000, 08_000]", [10000, 8000]),
        ("id", "!!str 007", "007"),
        ("id", "!!str 1e3", "1e3"),
        ("id", "!!str no", "no"),
        ("id", "09_15", "09_15"),
        ("extra", "{day: 09_15}", {"day": "09_15"}),
        ("clip", ".inf", math.inf),
        ("clip", ".nan", math.nan),
        ("clips", "[-.inf, -.5, 1]", [-math.inf, -0.5, 1.0]),
        ("sizes", "!!python/tuple [1, 2]", [1, 2]),
        ("sizes", "!!python/tuple\n- 1\n- 2", [1, 2]),
        ("extra", "{betas: !!python/tuple [1, !!python/tuple [2]]}", {"betas": [1, [2]]}),
    ],
)
def test_a_yaml_value_is_what_it_looks_like(read_yaml, key, text, value):
    found = read_yaml(key, text)
    assert (type(found), repr(found)) == (type(value), repr(value))


@pytest.mark.parametrize(
    ("key", "text", "problem"),
    [
        ("amp", "!!bool x", "line 1 has no valid bool"),
        ("n", "!!int x", "line 1 has no valid int"),
        ("bias", "!!float ''", "line 1 has no valid float"),
        ("sizes", "[1, !!int x]", "line 1 has no valid int"),
        ("extra", "{amp: !!bool x}", "line 1 has no valid bool"),
        ("id", "!!python/name:os.getcwd ''", "line 1 has a tag that is not supported"),
        ("bias", ".inf", "expected a value that JSON can hold"),
        ("n", "-.5", "expected the type integer"),
    ],
)
def test_a_bad_yaml_value_is_an_error_with_its_key(read_yaml, capsys, key, text, problem):
    with pytest.raises(SystemExit, match="2"):
        read_yaml(key, text)
    place = "sizes[1]" if key == "sizes" else key
    assert capsys.readouterr().err.startswith(f"t: error: file run.yaml, key {place}: {problem}")


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("n = 1_000\nsizes = [1, 2]\n[extra]\na = true", "1000 [1, 2] {'a': True}"),
        ("n = ", "t: error: file run.toml: Invalid value"),
        ("n = 'a'", "t: error: file run.toml, key n: expected the type integer"),
    ],
    ids=["good", "bad syntax", "bad type"],
)
def test_python_3_10_reads_toml_with_tomli(tmp_path, text, output):
    (tmp_path / "tomli").mkdir()
    # Its compiled files are for the Python that runs the tests.
    for source in Path(needs.package("tomli").__file__).parent.glob("*.py"):
        shutil.copy(source, tmp_path / "tomli")
    write_module(tmp_path, SCHEMA)
    (tmp_path / "run.toml").write_text(text)
    code = "import demo; args = demo.parse_args(); print(args.n, args.sizes, args.extra)"
    done = run_code("3.10", tmp_path, code, "--config", "run.toml")
    assert (done.stdout + done.stderr).startswith(output)
