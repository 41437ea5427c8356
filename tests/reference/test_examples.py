"""Copy each example of our own schemas from the site, and paste it into a shell."""

import json
import os
import subprocess
import sys

import pytest

from argsmith.analysis.tree import nested
from argsmith.diagnostics import BadInput
from argsmith.render import markdown, python
from argsmith.render.reference.page_state import PageState
from argsmith.schema.loader import load
from reference.pasting import clipboard, entry_point, shell_words, without_steps
from reference.readers import SCHEMAS, page_of, parts
from support import needs
from support.project import model_of, module_of
from support.tiers import tiered

# By schema and file: how the real script of that name gets its arguments.
SCRIPTS = {
    "graphcore_unet": {"main.py": "parse_params()"},
    "habana_ssd": {
        "ssd.py": "SSDArgParser(is_demo=False).parse_args()",
    },
    "hbfp": {
        "main.py": "dict(getting_started=tutorial_args, cnn=get_cnn_args, lstm=get_lstm_args)"
        "[get_args().type]()"
    },
    "nvidia_rn50": {"train.py": "parse_args()"},
    "oneflow_cnn": {"of_cnn_train_val.py": "get_parser().parse_args()"},
    "trainer": {"trainer.py": "parse_args()"},
    "finetune": {"finetune.py": "parse_args()"},
    "argsmith": {"argsmith": "parse_args()"},
}
# The attributes that the steps or the clock change, on the lines of the examples.
LEFT_TO_STEPS = {
    "hbfp": {"timestamp", "save", "device", "num_format", "rounding_mode", "mant_bits"}
    | {"weight_mant_bits", "bfp_tile_size"},
    "nvidia_rn50": {"run_scope", "image_shape", "epochs", "last_epoch_of_checkpoint"}
    | {"from_pretrained_params"},
    "oneflow_cnn": {"model_save_dir"},
    "trainer": {"lr", "name", "output"},
    "finetune": {"lora"},
}
SCRIPT = """#!{python}
import json
from arguments import *
print(json.dumps({call}, default=lambda v: vars(v) if "Namespace" in repr(type(v)) else str(v)))
"""


def as_plain(value):
    text = json.dumps(value, default=lambda part: getattr(part, "__dict__", None) or str(part))
    return json.loads(text)


def claims_of(command, given):
    """Return the attributes that an example says it gives, as the namespace nests them."""
    claims = nested(command, given)
    for subcommand in command.subcommands:
        if subcommand.name in given:
            del claims[subcommand.name]
            claims |= claims_of(subcommand, given[subcommand.name])
    return claims


def holds(claims, values):
    if not isinstance(claims, dict):
        return claims == values
    return all(holds(claim, values[name]) for name, claim in claims.items())


def test_every_schema_of_ours_is_tried():
    assert {path.name.partition(".")[0] for path in SCHEMAS} == SCRIPTS.keys()


@pytest.mark.parametrize("name", tiered(SCRIPTS, quick=["finetune", "hbfp"]))
def test_each_example_runs_as_pasted(page, site, schemas, name, tmp_path):
    module = load(schemas[name])
    (tmp_path / "arguments.py").write_text(python.draft(module), encoding="utf-8")
    for file, call in SCRIPTS[name].items():
        (tmp_path / file).write_text(SCRIPT.format(python=sys.executable, call=call), "utf-8")
        (tmp_path / file).chmod(0o755)
    env = {"PATH": os.pathsep.join([str(tmp_path), os.path.dirname(sys.executable)])}

    page.goto(f"{site.as_uri()}/{name}.html")
    lines = []
    for button in page.locator("div.argsmith-example button").all():
        button.click()
        lines.append(clipboard(page))
    in_markdown = parts(markdown.render(module)[f"{name}.md"])
    listings = [part.listings for key, part in in_markdown.items() if key.endswith("examples")]
    assert lines == [text.rstrip() for each in listings for text in each]

    examples = [(c, given) for c in PageState(module).chapters for given in c.command.examples]
    before_steps = without_steps(module)
    assert examples
    for (chapter, given), line, words in zip(examples, lines, shell_words(lines), strict=True):
        command = [needs.program("bash"), "-c", line]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=False)
        assert done.returncode == 0, (line, done.stderr)
        argv = words[2:] if words[0] == "python" else words[1:]
        parsed = as_plain(entry_point(before_steps, module, chapter.path[0])(argv))
        assert holds(claims_of(chapter.command, given), parsed), line
        if chapter.name or not module.parsers:  # else the line only picks another parser
            kept = {key: parsed[key] for key in parsed.keys() - LEFT_TO_STEPS.get(name, set())}
            assert holds(kept, json.loads(done.stdout)), line


def test_an_example_of_one_flag_has_a_copy_button(page, site):
    page.goto(f"{site.as_uri()}/trainer.html")
    page.click("#train-lr button")
    assert clipboard(page) == "--lr 0.0003"


def test_with_no_name_the_script_is_called_after_the_schema(tmp_path):
    page = page_of(tmp_path, {"examples": [{}]})
    assert page["examples"].listings == ["python demo.py\n"]


@pytest.mark.parametrize(
    ("script", "line"),
    [("tools/my run.py", "python 'tools/my run.py'\n"), ("./launch.sh", "./launch.sh\n")],
)
def test_the_script_wins_over_prog(tmp_path, script, line):
    page = page_of(tmp_path, {"x-parser": {"prog": "Trainer", "script": script}, "examples": [{}]})
    assert page["synopsis"].listings == page["examples"].listings == [line]


@pytest.mark.parametrize("script", ["", " ", 1])
def test_a_script_must_be_a_name(tmp_path, script):
    with pytest.raises(BadInput, match="/x-parser/script"):
        model_of(tmp_path, {"x-parser": {"script": script}})


def test_an_example_of_a_subcommand_has_what_the_command_above_requires(tmp_path):
    schema = {
        "properties": {
            "gpus": {"type": "integer", "minimum": 2},
            "site": {"enum": ["east", "west"], "x-positional": True},
            "fit": {"x-command": {}, "examples": [{}]},
        },
        "required": ["gpus", "site"],
    }
    [words] = shell_words(page_of(tmp_path, schema)["fit-examples"].listings)
    assert module_of(tmp_path, schema).parse_args(words[2:]).command == "fit"
