"""An error in a schema shows no value of a secret."""

import pytest

from argsmith.diagnostics import BadInput
from argsmith.schema.loader import load
from support.project import model_of

SECRET = {"type": "string", "writeOnly": True, "maxLength": 3}
LOGIN = {"type": "object", "properties": {"password": SECRET}}


@pytest.mark.parametrize(
    ("argument", "problem"),
    [
        ({**SECRET, "default": "hunter2"}, "the default does not fit"),
        ({**SECRET, "examples": ["hunter2"]}, "the example does not fit"),
        ({**SECRET, "x-nargs": "?", "x-const": "hunter2"}, "the `x-const` does not fit"),
        ({"type": "array", "items": SECRET, "default": ["hunter2"]}, "the default does not fit"),
        ({**LOGIN, "default": {"password": "hunter2"}}, "the default does not fit"),
    ],
)
def test_a_value_that_does_not_fit_is_not_shown(tmp_path, argument, problem):
    with pytest.raises(BadInput, match=problem) as raised:
        model_of(tmp_path, {"properties": {"token": argument}})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("fault", ['"typo": 1', "not JSON"])
def test_the_line_of_another_fault_is_not_quoted(tmp_path, fault):
    file = tmp_path / "demo.schema.json"
    token = f'{{"writeOnly": true, "default": "hunter2", {fault}}}'
    file.write_text(f'{{"x-argsmith": 1, "properties": {{"token": {token}}}}}')
    with pytest.raises(BadInput, match=r"demo\.schema\.json:1:\d+") as raised:
        load(file)
    assert "hunter2" not in str(raised.value)
