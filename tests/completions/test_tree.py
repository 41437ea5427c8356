"""Tab in nested configuration: sections, variants, maps, presets and old flags.

released/ holds what `argsmith hook` printed at commit b71e3c6, release 0.1. Never change it.
"""

import shlex
from pathlib import Path

import pytest

from completions import samples
from completions.samples import add_script, array, command, table_of
from completions.terminal import write
from support.project import module_of

RELEASED = Path(__file__).parent / "released"
NUMBER = {"type": "number"}


def section(properties, **keywords):
    return {"type": "object", "properties": properties, **keywords}


def variants(selector, options, shared=None, **keywords):
    branches = [
        {"description": f"About {name}.", "properties": {selector: {"const": name}, **own}}
        for name, own in options.items()
    ]
    return section(shared or {}, oneOf=branches, **keywords)


def mapping(values, **keywords):
    return {"type": "object", "additionalProperties": values, **keywords}


TREE = {
    "x-argsmith": 2,
    "properties": {
        "model": section(
            {
                "dtype": {"enum": ["bf16", "fp32"], "x-formerly": ["precision"]},
                "use_cache": {"type": "boolean", "default": True},
                "tied": {"type": ["boolean", "null"]},
                "shape": array(NUMBER, minItems=2, maxItems=2, **{"x-formerly": ["geometry"]}),
            }
        ),
        "lora": section({"rank": NUMBER}, type=["object", "null"], default=None),
        "optimizer": variants(
            "name",
            {
                "adamw": {
                    "eps": NUMBER,
                    "mode": {"enum": ["fused"], "description": "Which kernel."},
                    "warmup": variants(
                        "kind", {"linear": {"slope": NUMBER}, "step": {"jumps": NUMBER}}
                    ),
                },
                "sgd": {
                    "heavy_ball": NUMBER,
                    "mode": {
                        "enum": ["nesterov"],
                        "description": "Which momentum.",
                        "x-formerly": ["style"],
                    },
                    "groups": mapping({"enum": ["frozen"]}),
                    "warmup": variants(
                        "kind",
                        {"flat": {"level": NUMBER}, "step": {"width": NUMBER}},
                        default={"kind": "flat"},
                    ),
                },
            },
            {"name": {"x-flags": ["-o"], "x-formerly": ["algorithm"]}, "rate": NUMBER},
            default={"name": "adamw", "warmup": {"kind": "linear"}},
        ),
        "queue": variants(
            "name",
            {"local": {"size": {"maximum": 4}}, "slurm": {"partition": {"enum": ["gpu"]}}},
            {"size": NUMBER},
            type=["object", "null"],
            default=None,
        ),
        "data_mix": mapping(
            {"enum": ["high", "low"]}, description="Weights.", **{"x-formerly": ["blend"]}
        ),
        "fit": command(
            {
                "loop": variants(
                    "name", {"once": {}, "many": {"times": NUMBER}}, default={"name": "once"}
                )
            },
            **{"x-presets": {"long": {"values": {"loop": "many"}}}},
        ),
    },
    "x-removed": {"xla": "it is gone"},
    "x-presets": {
        "classic": {"description": "As in 2012.", "values": {"optimizer": {"name": "sgd"}}},
        "modern": {"values": {"optimizer": "adamw"}},
        "stairs": {"values": {"optimizer.name": "sgd", "optimizer.warmup.kind": "step"}},
        "tiny": {"values": {"lora": {"rank": 1}, "fit": {"loop": {"name": "many"}}}},
    },
}

# The words typed, and the last word after Tab. A space at its end means that it was finished.
# Where nothing may fit, much is typed, since fish also matches scattered letters of a description.
CASES = {
    "sections": [
        ("--model.d", "--model.dtype "),
        ("--model.dtype b", "bf16 "),
        ("--model.dtype=f", "--model.dtype=fp32 "),
        ("--model.use_", "--model.use_cache "),
        ("--no-model.u", "--no-model.use-cache "),
        ("--model.no-u", "--model.no-use-cache "),
        ("--model.tied=n", "--model.tied=null "),
        ("--lora ", "null "),
        ("--lora.r", "--lora.rank "),
        ("--lora null fi", "fit "),
    ],
    "variants": [
        ("--optimizer s", "sgd "),
        ("--optimizer=s", "--optimizer=sgd "),
        ("--optimizer.name s", "sgd "),
        ("--optimizer.ep", "--optimizer.eps "),
        ("--optimizer.heavy-b", "--optimizer.heavy-b"),
        ("--optimizer sgd --optimizer.eps", "--optimizer.eps"),
        ("--optimizer sgd --optimizer.heavy_", "--optimizer.heavy_ball "),
        ("--optimizer sgd --optimizer.rat", "--optimizer.rate "),
        ("--optimizer.mode ", "fused "),
        ("--optimizer sgd --optimizer.mode ", "nesterov "),
        ("--optimizer sgd --optimizer.mode=", "--optimizer.mode=nesterov "),
        ("--optimizer.heavy-ball fit --model.d", "--model.dtype "),
        ("--model.dtype sgd --optimizer.heavy-b", "--optimizer.heavy-b"),
        ("--queue.si", "--queue.size "),
        ("--queue.par", "--queue.par"),
        ("--queue nu", "null "),
        ("--queue slurm --queue.par", "--queue.partition "),
        ("fit --loop.ti", "--loop.ti"),
        ("fit --loop many --loop.ti", "--loop.times "),
        ("--optimizer sgd fit --optimizer.heavy-b", "--optimizer.heavy-b"),
    ],
    "maps": [
        ("--data", "--data-mix."),
        ("--data_", "--data_mix."),
        ("--data-mix.web h", "high "),
        ("--data_mix.a.b_c-d=l", "--data_mix.a.b_c-d=low "),
        ("--data-mix.web fi", "fi"),
        ("--data-mix.web fit --model.d", "--model.dtype "),
        ("--data-mix.web low fi", "fit "),
        ("--data-mix.web=low fi", "fit "),
        ("--data-mix fit --model.d", "--model.dtype "),
        ("--optimizer.gro", "--optimizer.gro"),
        ("--optimizer.groups.head fit --model.d", "--model.dtype "),
        ("--optimizer sgd --optimizer.gro", "--optimizer.groups."),
        ("--optimizer sgd --optimizer.groups.head ", "frozen "),
    ],
    "presets": [
        ("--preset c", "classic "),
        ("--preset=t", "--preset=tiny "),
        ("--preset lon", "lon"),
        ("fit --preset lon", "long "),
        ("fit --preset long --loop.ti", "--loop.times "),
        ("fit --preset tiny --loop.ti", "--loop.times "),
        ("--preset tiny fit --loop.ti", "--loop.times "),
    ],
    "old flags": [
        ("--precision", "--precision"),
        ("--xl", "--xl"),
        ("--blen", "--blen"),
        ("--precision b", "bf16 "),
        ("--precision=f", "--precision=fp32 "),
        ("--geometry 1 fit --model.d", "--model.dtype "),
        ("--geometry 1 2 fi", "fit "),
        ("--blend.web h", "high "),
        ("--optimizer sgd --style ", "nesterov "),
    ],
}

# Command lines, and the options of `optimizer` that each leaves, besides those of every variant.
ADAMW_LINEAR = {"eps", "warmup.slope"}
SGD_FLAT = {"heavy-ball", "groups.", "warmup.level"}
SGD_STEP = {"heavy-ball", "groups.", "warmup.width"}
ALWAYS = {"name", "rate", "mode", "warmup", "warmup.kind"}
CHOSEN = {
    "": ADAMW_LINEAR,
    "--optimizer sgd": SGD_FLAT,
    "--optimizer=sgd": SGD_FLAT,
    "--optimizer.name 'sgd'": SGD_FLAT,
    "--optimizer.name=sgd": SGD_FLAT,
    "-o sgd": SGD_FLAT,
    "--algorithm sgd": SGD_FLAT,
    "-o sgd --optimizer adamw": ADAMW_LINEAR,
    "--optimizer.warmup step": {"eps", "warmup.jumps"},
    "--optimizer.warmup.kind step -o sgd": SGD_STEP,
    "--preset classic": SGD_FLAT,
    "--preset=stairs": SGD_STEP,
    "--preset classic --preset tiny": SGD_FLAT,
    "--preset classic --preset modern": ADAMW_LINEAR,
    "-o adamw --preset stairs": ADAMW_LINEAR,
    "--optimizer.warmup flat --preset stairs": SGD_FLAT,
}


@pytest.fixture(scope="module")
def installed(kept_terminal):
    """In the shell, `tree` is installed and `tree.py` has the same table."""
    home = kept_terminal.home
    add_script(home / "repo/tree.py", table_of(home, TREE))
    write(home / "bin/tree").chmod(0o755)
    kept_terminal.run(f"source {samples.install(home, TREE, kept_terminal.shell, 'tree')}")


@pytest.fixture(params=["tree", "python tree.py"])
def program(request, installed):
    return request.param


@pytest.mark.parametrize("topic", CASES)
def test_tab(terminal, program, topic):
    results = [(typed, terminal.tab(f"{program} {typed}")) for typed, _ in CASES[topic]]
    assert [result for result in results if result not in CASES[topic]] == []


def test_the_options_of_the_chosen_variants_are_listed(terminal, program):
    for line, options in CHOSEN.items():
        listed = terminal.listed(f"{program} {line} --optimizer.")
        listed = {flag.partition(".")[2] for flag in listed}  # fish shortens the start
        assert listed == ALWAYS | options, line


def test_the_parser_chooses_the_same_variants(tmp_path):
    module = module_of(tmp_path, TREE)
    for line, options in CHOSEN.items():
        optimizer = module.parse_args(shlex.split(line)).optimizer
        found = {*vars(optimizer), *(f"warmup.{name}" for name in vars(optimizer.warmup))}
        assert found == {each.rstrip(".").replace("-", "_") for each in ALWAYS | options}, line


def test_variants_and_presets_are_listed(terminal, program):
    assert terminal.listed(f"{program} --optimizer ") == {"adamw", "sgd"}
    assert terminal.listed(f"{program} --queue ") == {"local", "slurm", "null"}
    assert terminal.listed(f"{program} --preset ") == {"classic", "modern", "stairs", "tiny"}


def test_descriptions(terminal, program):
    expected = {
        "--preset ": "As in 2012",
        "--optimizer ": "About sgd",
        "--optimizer.": "Which kernel",
        "-o sgd --optimizer.": "Which momentum",
        "--": "Weights",
    }
    for line, description in expected.items():
        listing = terminal.listing(f"{program} {line}")
        assert (description in listing) == (terminal.shell != "bash"), listing
        assert not ("Which kernel" in listing and "Which momentum" in listing)


def test_no_preset_gives_away_a_secret_selector(tmp_path):
    def table(variant):
        vault = variants("name", {"a": {}, "b": {}}, writeOnly=True, default={"name": variant})
        presets = {"one": {"values": {"vault": variant}}}
        schema = {"x-argsmith": 2, "properties": {"vault": vault}, "x-presets": presets}
        return table_of(tmp_path, schema)

    assert table("a") == table("b")


@pytest.mark.parametrize("shell", samples.SHELLS)
def test_a_hook_of_the_first_release_reads_the_table(start, tmp_path, shell):
    add_script(tmp_path / "tree.py", table_of(tmp_path, TREE))
    terminal = start(shell, f"source {RELEASED / f'hook.{shell}.txt'}")
    cases = [
        ("--model.d", "--model.dtype "),
        ("--optimizer s", "sgd "),
        ("--preset c", "classic "),
        ("--lora ", "null "),
        ("--optimizer.ep", "--optimizer.eps "),
        ("--optimizer.heavy-", "--optimizer.heavy-ball "),
        ("--optimizer.mode n", "nesterov "),
        ("--optimizer.mode f", "fused "),
        ("--precision b", "bf16 "),
        ("--data-", "--data-mix"),
        ("--data-mix.web low fi", "fit "),
    ]
    assert [(typed, terminal.tab(f"torchrun tree.py {typed}")) for typed, _ in cases] == cases
