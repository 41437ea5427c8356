"""Pages, docstrings, Makefiles and sweeps."""

import pytest

from support.scanning import SCRIPT, VENDORED, found, scan

RUN = "python train.py --data d"

STALE = {
    "fence.md": f"Text\n\n```bash\n{RUN} \\\n  --bad\n```\n",
    "bare.md": f"~~~\n{RUN} --bad\n~~~\n",
    "indented.md": f"Text\n\n    {RUN} --bad\n",
    "list.md": f"1. Run\n\n   > ```sh\n   > {RUN} --bad\n   > ```\n",
    "details.md": f"<details>\n```\n{RUN} --bad\n```\n</details>\n",
    "console.md": f"```console\n$ {RUN} --bad\npython train.py isn't done --x\n```\n",
    "prompt.md": f"```\n(env) me@host:~/repo$ {RUN} --bad\n```\n",
    "notebook.md": f"```python\nimport os\n!{RUN} --bad\n```\n",
    "wrapped.md": f"```\n{RUN}  # all\n   --bad\n```\n",
    "block.rst": f".. code-block:: bash\n   :caption: Run\n\n   {RUN} \\\n     --bad\n\nText\n",
    "literal.rst": f".. note::\n\n   Run::\n\n      {RUN} --bad\n\n   {RUN} --other\n",
    "module.py": f'"""Tráin.\n\nUsage: {RUN} \\\\\n    --bad\n"""\n',
    "function.py": f'def main():\n    r"""Don\'t.\n\n    $ {RUN} \\\n        --bad\n    """\n',
    "Makefile": f"A := --amp\nA += --bad\n\nall: b\n\t@echo {RUN} --x\n\t-{RUN} \\\n\t  $(A)\n",
    "rules.mk": "PY ?= python\nall:\n\tfor e in 1 2; do $(PY) train.py --data $@ --bad $$e; done\n",
    "first.mk": "all: train.py data\n\tpython $< --data d --bad\n",
    "short.mk": f"all: ; {RUN} --bad\n",
    "job.sbatch": f"#!/bin/bash\n#SBATCH --gpus=8\nsrun {RUN} --bad\n",
    "launch": f"#!/usr/bin/env bash\n{RUN} --bad\n",
    "sweep.yaml": "program: train.py\nparameters:\n  data: {value: d}\n  bad: {values: [1, 2]}\n",
}

FINE = {
    "capitals.md": f"```\n{RUN} --epochs N --lr LEARNING_RATE --arch ARCH OPTIONS\n```\n",
    "brackets.md": "```\npython train.py [--lr LR] [OPTIONS] --arch {resnet,vit}\n```\n",
    "phrase.md": f'```\n{RUN} --lr "your rate" --arch="Path to a model"\n```\n',
    "dots.md": "```\npython train.py --epochs xxx \\\n   …\n```\n",
    "spaces.md": "```\npython train.py \\ \n\u00a0\u00a0--data d\n```\n",
    "second.md": "```console\n$ python train.py \\\n> --data d\n```\n",
    "listing.md": "```\ntrain.py      trains a model\ntrain.py\n```\n",
    "notation.md": f"    {RUN} --lr=[the rate] --arch resnet/vit --epochs %N% --FLAG X // why\n",
    "windows.md": "```\npython train.py ^\n  --data d\n```\n",
    "included.mk": f"LR = fast\n-include local.mk\nall:\n\t{RUN} --lr $(LR)\n",
    "quiet.mk": f"all:\n\t$(Q)echo {RUN} --bad\n",
    "inline.md": f"Once it was `{RUN} --bad`.\n",
    "hidden.md": f"<!--\n\n```\n{RUN} --bad\n```\n\n-->\n",
    "diff.md": f"```diff\n{RUN} --bad\n```\n",
    "usage.md": "```\nusage: train.py [-h] --bad BAD\n```\n",
    "ignored.md": f"<!-- argsmith: ignore -->\n```\ncd .\n{RUN} --bad\n```\n",
    "ignored.rst": f".. argsmith: ignore\n\n.. code-block:: sh\n\n   {RUN} --bad\n",
    "sentence.py": '"""Notes.\n\npython train.py trains it\npython train.py --epochs 3.\n"""\n',
    "strings.py": f'COMMAND = """\n{RUN} --bad\n"""\n# {RUN} --bad\n',
    "Makefile": f"LR = fast\nifdef X\nLR = 1\nendif\nall:\n\t{RUN} --lr $(LR) $(shell a $(B))\n",
    "other.yaml": "parameters:\n  bad: {value: 1}\n",
}


@pytest.mark.parametrize("name", STALE)
@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_a_stale_flag_is_found_at_its_place(tmp_path, name, bom, newline):
    text = bom + STALE[name].replace("\n", newline)
    words = found(tmp_path, scan(tmp_path, {"train.py": SCRIPT, name: text}))
    assert words == ["unknown-flag bad" if name == "sweep.yaml" else "unknown-flag --bad"]


@pytest.mark.parametrize("name", FINE)
def test_no_false_alarm(tmp_path, name):
    assert scan(tmp_path, {"train.py": SCRIPT, name: FINE[name]})["findings"] == []


def test_a_comment_silences_only_its_own_block(tmp_path):
    page = FINE["ignored.md"] + STALE["bare.md"]
    report = scan(tmp_path, {"train.py": SCRIPT, "README.md": page})
    assert [each["line"] for each in report["findings"]] == [7]


def test_a_recipe_is_where_it_is_written_though_it_starts_with_a_variable(tmp_path):
    recipes = "\t$(PY) train.py # argsmith: ignore\n\t$(PY) train.py\n"
    report = scan(tmp_path, {"train.py": SCRIPT, "Makefile": f"PY = python\nall:\n{recipes}"})
    assert [[each["line"] for each in report[key]] for key in ("skipped", "findings")] == [[3], [4]]


def test_capitals_that_are_a_choice_are_no_placeholder(tmp_path):
    report = scan(tmp_path, {"train.py": SCRIPT, "README.md": f"    {RUN} --arch VIT\n"})
    assert found(tmp_path, report) == ["bad-value VIT"]


def test_a_page_may_go_on_in_the_folder_of_an_earlier_block(tmp_path):
    files = {"train.py": SCRIPT, "other/train.py": SCRIPT.replace("--amp", "--fast")}
    page = f"```\ncd other\n```\n\n```\n{RUN} --fast\n```\n"
    assert scan(tmp_path, {**files, "README.md": page})["findings"] == []


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("epochs: {values: [1, 0]}", ["bad-value epochs"]),
        ("epochs: {min: 1, max: 9}", []),
        ("epochs: {min: 1, max: 9, distribution: uniform}", ["bad-value epochs"] * 2),
        ("epochs: {min: 1, max: 9, distribution: q_uniform}", []),
        ("optimizer.lr: {min: 0.0, max: 1.0}", []),
        ("optimizer.lr: {min: -9, max: -1, distribution: log_uniform}", []),
        ("optimizer: {parameters: {lr: {value: -1}}}", ["bad-value lr"]),
        ("amp: {values: [true, false]}", []),
        ("loss_scale: {value: 8}", ["rule loss_scale"]),
        ("num_epochs: {value: 8}", ["renamed num_epochs"]),
    ],
)
def test_the_parameters_of_a_sweep(tmp_path, parameters, expected):
    sweep = f"program: train.py\nparameters:\n  data: {{value: d}}\n  {parameters}\n"
    assert found(tmp_path, scan(tmp_path, {**VENDORED, "sweep.yml": sweep})) == expected


@pytest.mark.parametrize(
    ("macro", "expected"),
    [("args_no_boolean_flags", []), ("args", ["bad-value amp"] * 2), ("args_json", [])],
)
def test_the_command_of_a_sweep(tmp_path, macro, expected):
    command = f'command: ["${{env}}", python, "${{program}}", --data, d, "${{{macro}}}"]\n'
    sweep = f"program: train.py\n{command}parameters:\n  amp: {{values: [true, false]}}\n"
    assert found(tmp_path, scan(tmp_path, {"train.py": SCRIPT, "sweep.yaml": sweep})) == expected
