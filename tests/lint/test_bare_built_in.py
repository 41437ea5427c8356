"""Where `bare-built-in` speaks, and where the name is meant."""

import pytest

from argsmith.lint import lint
from support.project import model_of


def setting(value):
    return {"set": "args.out", "to": value}


def function(**more):
    return {"x-functions": {"pick": {"steps": [{"return": "max"}], **more}}}


@pytest.mark.parametrize(
    ("steps", "more", "pointers"),
    [
        ([{"if": "True", "then": [setting("min")]}], {}, ["/x-steps/0/then/0/to"]),
        ([setting("pick()")], function(), ["/x-functions/pick/steps/0/return"]),
        ([setting("pick(1)")], function(parameters={"max": "int"}), []),
        ([setting("sum([1])"), setting("__file__"), setting("None")], {}, []),
        ([{"set": "sum", "to": "1"}, setting("sum")], {}, []),
        ([{"for": "_, type", "in": "[(1, 2)]", "do": [setting("type")]}], {}, []),
        ([setting("dir")], {"x-parameters": {"dir": {"type": "string"}}}, []),
    ],
)
def test_only_a_built_in_draws_the_warning(tmp_path, steps, more, pointers):
    schema = {"properties": {"out": {"readOnly": True}}, "x-steps": steps, **more}
    warnings = [each for each in lint(model_of(tmp_path, schema)) if each.rule == "bare-built-in"]
    assert [warning.location.json_pointer for warning in warnings] == pointers
