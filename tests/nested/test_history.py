"""Arguments that were renamed or removed."""

import pytest

from nested.example import number

FLAT = {
    "properties": {
        "lr": number(0.1, **{"x-formerly": ["learning_rate"]}),
        "data": {"x-formerly": ["dataset"]},
        "pack": {"type": "boolean", "default": True, "x-formerly": ["packing"]},
    },
    "required": ["data"],
    "x-removed": {"fp16": "Use 100% bf16."},
}
NESTED = {
    "properties": {
        "optimizer": {
            "x-formerly": ["optim"],
            "properties": {
                "lr": number(0.1, **{"x-formerly": ["lr", "train.rate"]}),
                "eps": number(1),
            },
        },
        "model": {"properties": {"name": {"x-formerly": ["model"]}}},
        "lora": {
            "type": ["object", "null"],
            "properties": {"r": number(8, **{"x-formerly": ["lora.rank"]})},
        },
        "mix": {"type": "object", "x-formerly": ["weights"]},
    },
    "x-removed": {"lora.bias": "It did nothing.", "ema": "It did not help."},
}


@pytest.fixture(params=[(1, "stock"), (1, "modern"), (2, "modern")], ids=str)
def flat(request, runner):
    version, style = request.param
    return runner(FLAT | {"x-argsmith": version, "x-parser": {"style": style}})


def test_an_old_flag_key_and_variable_work_with_a_warning(flat):
    wanted = {"lr": 0.5, "data": "d", "pack": False}
    assert flat("--learning-rate 0.5 --dataset d --no-packing") == wanted
    assert flat.warnings[0] == "t: warning: --learning-rate is now --lr"
    assert flat("", {"learning_rate": 0.5, "dataset": "d", "packing": False}) == wanted
    assert flat.warnings[0] == "t: warning: file a.json, key learning_rate is now lr"
    assert flat(env={"T_LEARNING_RATE": "0.5", "T_DATASET": "d", "T_PACKING": "0"}) == wanted
    assert flat.warnings[0] == "t: warning: variable T_LEARNING_RATE is now T_LR"


def test_old_names_are_hidden_and_cannot_stand_beside_the_new(flat):
    text = flat.module.build_parser().format_help()
    assert "learning" not in text and "fp16" not in text
    assert "key lr: key learning_rate gives it too" in flat.error(
        "--data d", {"learning_rate": 1, "lr": 2}
    )


def test_a_removed_key_is_set_aside_and_its_flag_is_an_error(flat):
    assert flat("--data d", {"fp16": True}, env={"T_FP16": "1"}) == flat("--data d")
    flat("--data d", {"fp16": True})
    assert flat.warnings == [
        "t: warning: file a.json, key fp16 is set aside: fp16 was removed: Use 100% bf16."
    ]
    for line in ("--fp16", "--fp16=true", "--fp16 1 2"):
        assert flat.error(f"--data d {line}") == "--fp16 was removed: Use 100% bf16."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"line": "--lr 2 --optim.eps 3"}, "--optimizer.lr 2 --optimizer.eps 3"),
        ({"line": """--optim '{"eps": 3}'"""}, "--optimizer.eps 3"),
        ({"line": """--lora '{"rank": 3}'"""}, "--lora.r 3"),
        ({"line": "--model gpt --weights.a 1"}, "--model.name gpt --mix.a 1"),
        (
            {"values": {"train": {"rate": 2}, "optim": {"eps": 3}}},
            "--optimizer.lr 2 --optimizer.eps 3",
        ),
        ({"values": {"model": "gpt", "weights": {"a": 1}}}, "--model.name gpt --mix.a 1"),
        ({"values": {"lora": {"bias": 1}, "ema": {"decay": 1}}}, "--lora {}"),
        ({"env": {"T_OPTIM__EPS": "3", "T_MODEL": "gpt"}}, "--optimizer.eps 3 --model.name gpt"),
    ],
)
def test_arguments_may_move_between_sections(runner, old, new):
    run = runner(NESTED)
    wanted = run(new)
    assert run.warnings == []
    assert run(**old) == wanted
    assert run.warnings


def test_a_flag_inside_a_removed_section_gives_the_reason(runner):
    assert runner(NESTED).error("--ema.decay 1") == "--ema was removed: It did not help."
