"""The example trainer, as its users would run it."""

import json
import os
import types
from pathlib import Path

import pytest

from golden import five
from support.project import argsmith


@pytest.fixture
def trainer(monkeypatch):
    for name in [n for n in os.environ if n.startswith("TRAINER_") or n == "WORLD_SIZE"]:
        monkeypatch.delenv(name)
    module = types.ModuleType("trainer")
    exec(five.source("trainer"), vars(module))  # noqa: S102
    return module


def test_it_lints_clean():
    assert argsmith("check", "--strict", five.schema("trainer")).returncode == 0


def test_the_fragment_runs_before_the_steps_that_read_it(trainer, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "8")
    args = trainer.parse_args(["--seed", "3", "fit", "images", "-b", "128", "--lr", "0.5"])
    assert (args.data, args.global_batch_size, args.lr) == (Path("images"), 1024, 2.0)
    assert args.run_dir == Path("runs/resnet50-seed3")


def test_the_other_commands(trainer):
    args = trainer.parse_args(["eval", "best.pt", "images", "--top-k", "1", "3"])
    assert (args.top_k, args.global_batch_size) == ([1, 3], 64)
    assert trainer.parse_args(["export", "runs/best.pt"]).output == Path("runs/best.onnx")


def test_the_deprecated_flag_still_works(trainer, capsys):
    assert trainer.parse_args(["train", "images", "--wd", "0.5"]).weight_decay == 0.5
    assert "--wd" in capsys.readouterr().err
    assert trainer.parse_args(["train", "images"]).weight_decay == 0.0001


@pytest.mark.parametrize(
    ("line", "blamed"),
    [
        ("train d --epochs 3 --max-steps 900", "--epochs"),
        ("train d --max-steps 500", "--warmup-steps (500)"),
        ("train d --optimizer adamw --momentum 0.8", "--momentum"),
        ("train d --freeze-layers 2", "--pretrained"),
        ("train d -m vit_small --image-size 100x96", "multiples of 16"),
        ("train d --image-size 8x8", "at least 32"),
        ("eval c d --precision fp16 --device cpu", "--device"),
        ("export c --format torchscript --opset 12", "--opset"),
    ],
)
def test_mistakes_are_named(line, blamed, trainer, capsys):
    with pytest.raises(SystemExit, match="2"):
        trainer.parse_args(line.split())
    assert blamed in capsys.readouterr().err.partition("error:")[2]


def test_flags_beat_variables_which_beat_files(trainer, tmp_path, monkeypatch, capsys):
    config = tmp_path / "run.json"
    settings = {"seed": 1, "log_level": "debug", "train": {"data": "d", "epochs": 5, "workers": 1}}
    config.write_text(json.dumps(settings))
    monkeypatch.setenv("TRAINER_SEED", "2")
    line = ["--config", str(config), "train", "--epochs", "7"]
    args = trainer.parse_args(line)
    assert (args.seed, args.log_level, args.epochs, args.workers) == (2, "debug", 7, 1)

    with pytest.raises(SystemExit):
        trainer.parse_args([*line, "--print-config"])
    monkeypatch.delenv("TRAINER_SEED")
    assert trainer.from_config(json.loads(capsys.readouterr().out)) == args
