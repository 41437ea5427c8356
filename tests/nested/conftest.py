"""A schema with every kind of node, and a way to run it on files and variables."""

import json
import shlex

import pytest

from nested.example import SCHEMA
from support.project import module_of


class Runner:
    """Runs one module in a folder of its own, and keeps what it wrote on standard error."""

    def __init__(self, module, folder, monkeypatch, capsys):
        self.module = module
        self.folder = folder
        self.monkeypatch = monkeypatch
        self.capsys = capsys
        self.warnings = []

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content)
            path.write_text(text, encoding="utf-8")

    def resolve(self, line="", *configs, env=None, values=None):
        """Each of `configs` becomes a file: a.json, b.json and so on, or a.yaml if it is text."""
        names = [
            letter + (".yaml" if isinstance(config, str) else ".json")
            for letter, config in zip("abcdef", configs, strict=False)
        ]
        self.write(dict(zip(names, configs, strict=True)))
        with self.monkeypatch.context() as patch:
            for name, text in (env or {}).items():
                patch.setenv(name, text)
            try:
                return self.module.resolve(shlex.split(line), files=names, values=values)
            finally:
                self.warnings = self.capsys.readouterr().err.splitlines()

    def __call__(self, *given, **more):
        """Return the values as plain dicts, once their config has replayed to the same."""
        result = self.resolve(*given, **more)
        assert self.module.from_config(result.config) == result.args
        assert self.capsys.readouterr().err == ""
        to_dict = getattr(self.module, "to_dict", vars)
        return to_dict(result.args)

    def error(self, *given, **more):
        with pytest.raises(self.module.UsageError) as caught:
            self.resolve(*given, **more)
        return str(caught.value)


@pytest.fixture
def runner(tmp_path, monkeypatch, capsys):
    """Return a function from a schema to its Runner. Format 2 and config files are the default."""
    monkeypatch.chdir(tmp_path)

    def make(schema):
        settings = {"prog": "t", "config": True, "env_prefix": "T", **schema.get("x-parser", {})}
        module = module_of(tmp_path, {"x-argsmith": 2, **schema, "x-parser": settings})
        return Runner(module, tmp_path, monkeypatch, capsys)

    return make


@pytest.fixture(scope="session")
def example_module(tmp_path_factory):
    return module_of(tmp_path_factory.mktemp("example"), SCHEMA)


@pytest.fixture
def run(example_module, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Runner(example_module, tmp_path, monkeypatch, capsys)
