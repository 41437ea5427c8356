"""What pydantic and msgspec write for a model is a schema, and gives that model's values."""

# ruff: noqa: RUF012  # both libraries copy a default that is a list or a dict

import enum
import json
import shlex
from typing import Annotated, Any, Literal

import pytest

from support import needs


class Precision(enum.Enum):
    HALF = "half"
    FULL = "full"


def pydantic_model():
    pydantic = needs.package("pydantic")
    base, field = pydantic.BaseModel, pydantic.Field

    class Adam(base):
        name: Literal["adam"] = "adam"
        lr: float = field(0.001, gt=0)
        betas: tuple[float, float] = (0.9, 0.99)

    class Sgd(base):
        model_config = pydantic.ConfigDict(extra="forbid")
        name: Literal["sgd"] = "sgd"
        lr: float = 0.1
        nesterov: bool = False

    class Lora(base):
        r: int = field(8, ge=1)
        targets: list[str] | None = None

    class Source(base):
        path: str
        weight: float = 1.0
        lora: Lora | None = None

    class Model(base):
        name: str
        precision: Precision = Precision.HALF
        compile: bool | None = None
        lora: Lora | None = None

    optimizer_type = Annotated[Adam | Sgd, field(discriminator="name")]

    class Config(base):
        model: Model
        optimizer: optimizer_type = Adam()
        teacher: optimizer_type | None = None
        stages: list[optimizer_type] = []
        sources: list[Source] | None = None
        named: dict[str, Source] = {}
        mix: dict[str, float] = {}
        extra: dict[str, Any] = {}
        report: str | list[str] = "none"
        seed: int | None = 0

    def dump(values):
        return Config.model_validate(values).model_dump(mode="json")

    return Config.model_json_schema(), dump, pydantic.ValidationError


def msgspec_model():
    msgspec = needs.package("msgspec")
    base, meta = msgspec.Struct, msgspec.Meta

    class Adam(base, tag_field="name", tag="adam"):
        lr: Annotated[float, meta(gt=0)] = 0.001
        betas: tuple[float, float] = (0.9, 0.99)

    class Sgd(base, tag_field="name", tag="sgd", forbid_unknown_fields=True):
        lr: float = 0.1
        nesterov: bool = False

    class Lora(base):
        r: Annotated[int, meta(ge=1)] = 8
        targets: list[str] | None = None

    class Source(base):
        path: str
        weight: float = 1.0
        lora: Lora | None = None

    class Model(base):
        name: str
        precision: Precision = Precision.HALF
        compile: bool | None = None
        lora: Lora | None = None

    class Config(base):
        model: Model
        optimizer: Adam | Sgd
        teacher: Adam | Sgd | None = None
        stages: list[Adam | Sgd] = []
        sources: list[Source] | None = None
        named: dict[str, Source] = {}
        mix: dict[str, float] = {}
        extra: dict[str, Any] = {}
        report: str | list[str] = "none"
        seed: int | None = 0

    def dump(values):
        return json.loads(msgspec.json.encode(msgspec.convert(values, Config)))

    return msgspec.json.schema(Config), dump, msgspec.ValidationError


BASE = {"model": {"name": "m"}, "optimizer": {"name": "adam"}}
ACCEPTED = [
    {},
    {"model": {"name": "m", "precision": "full", "compile": False, "lora": {}}},
    {"model": {"name": "m", "lora": {"r": 2, "targets": ["q", "v"]}}},
    {"optimizer": {"name": "adam", "lr": 1, "betas": [0.5, 0.6]}},
    {"optimizer": {"name": "sgd", "nesterov": True}, "teacher": {"name": "sgd", "lr": 2}},
    {"stages": [{"name": "sgd"}, {"name": "adam", "lr": 2}], "seed": None},
    {"sources": [{"path": "a"}, {"path": "b", "weight": 2, "lora": {"r": 1}}]},
    {"named": {"x": {"path": "a"}}, "mix": {"a.b": 1}, "extra": {"k": [1, {"z": True}]}},
    {"report": ["a", "b"]},
]
REFUSED = [
    {"model": {}},
    {"model": {"name": "m", "precision": "quarter"}},
    {"model": {"name": "m", "lora": {"r": 0}}},
    {"optimizer": {"name": "adam", "lr": 0}},
    {"optimizer": {"name": "adam", "betas": [0.5]}},
    {"optimizer": {"name": "sgd", "betas": [0.5, 0.5]}},
    {"teacher": {"lr": 1}},
    {"stages": [{"name": "lion"}]},
    {"stages": [{"name": "adam", "lr": 0}]},
    {"sources": [{"weight": 1}]},
    {"mix": {"a": "x"}},
]


def as_flags(values, prefix="--"):
    for key, value in values.items():
        if isinstance(value, dict) and value and prefix.count(".") < 1 + ("model" in prefix):
            yield from as_flags(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={value}"


@pytest.mark.parametrize("model", [pydantic_model, msgspec_model])
def test_the_values_equal_the_models(runner, model):
    schema, dump, refusal = model()
    run = runner(json.loads(json.dumps(schema)))
    for given in ACCEPTED:
        values = BASE | given
        assert run(values=values) == dump(values)
        assert run(shlex.join(as_flags(values))) == dump(values)
        assert run("", dump(values)) == dump(values)
    for given in REFUSED:
        with pytest.raises(refusal):
            dump(BASE | given)
        assert run.error(values=BASE | given)
