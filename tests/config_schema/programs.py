"""A generated module beside the schema of its config files."""

import json

import pytest
from jsonschema import Draft202012Validator

from argsmith.render import config_schema, python
from support.project import import_file, model_of

CONFIG = {"x-parser": {"config": True, "print_config": True}}


class Program:
    def __init__(self, folder, model):
        self.model = model
        self.file = folder / "run.json"
        (folder / "real.py").write_text(python.draft(model), encoding="utf-8")
        self.module = import_file(folder / "real.py")
        self.schema = json.loads(config_schema.render(model)[f"{model.name}.config.json"])
        Draft202012Validator.check_schema(self.schema)
        self.validator = Draft202012Validator(self.schema)

    def accepts(self, config, *words):
        self.file.write_text(json.dumps(config), encoding="utf-8")
        try:
            self.module.parse_args(["--config", str(self.file), *words])
        except SystemExit:
            return False
        return True

    def printed(self, capsys, words):
        with pytest.raises(SystemExit) as stop:
            self.module.parse_args(["--print-config", *words])
        assert not stop.value.code
        return json.loads(capsys.readouterr().out)


def program(folder, **schema):
    return Program(folder, model_of(folder, CONFIG | schema))
