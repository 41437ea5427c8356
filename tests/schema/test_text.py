"""Any text in a schema arrives unchanged at run time, and the module's bytes are stable."""

import contextlib
import io
import json
import random
import re
import subprocess
import sys

import pytest

from argsmith.render import python
from constraints.running import drafted, run
from support import needs
from support.project import import_file, model_of, write_module

PIECES = ['"', "'", '"""', "'''", "\\", "\\n", "\\N{", "%", "%s", "%(prog)s", "{", "}", "{0}", "#"]
PIECES += ["{#", "\n", "\r", "\t", "\0", "\x0c", "\u2028", "\u202e", "😀", "é", " ", "word " * 9]


def awkward(seed):
    rng = random.Random(seed)
    return "<" + "".join(rng.choices(PIECES, k=rng.randint(1, 8))) + ">"


def schema_with(text, style):
    body = text.replace("{", "{{").replace("}", "}}")
    shown = text.replace("%(prog)s", "")  # an epilog expands that one
    return {
        "title": text,
        "description": text,
        "x-parser": {"style": style, "epilog": shown, "formatter": "raw_text"},
        "x-groups": {"group": {"description": text}},
        "x-enums": {"Kind": {"members": {"ONE": text}, "description": text}},
        "x-functions": {"same": {"description": text, "steps": [{"return": repr(text)}]}},
        "properties": {
            "default": {"default": text, "description": text, "x-group": "group"},
            "nested": {"type": "object", "default": {text: [text]}, "required": [text]},
            "choice": {"enum": [text, "other"], "x-metavar": "NAME"},
            "word": {"x-words": {text: text}},
            "const": {"x-nargs": "?", "x-const": text},
            "split": {"type": "array", "x-separator": text},
            "checked": {"x-converter": "str.strip", "type": "string", "not": {"const": text}},
            "made": {"readOnly": True},
            "fail": {"type": "boolean"},
        },
        "x-steps": [
            {"set": "args.made", "text": f"{body}{{same()}}{body}", "description": text},
            {"print": body},
            {"require": "not args.fail", "message": f"{body}{{1}}", "raise": "ValueError"},
        ],
    }


def check(module, text):
    words = [f"--choice={text}", f"--word={text.upper()}", f"--split=a{text}b", "--const"]
    with contextlib.redirect_stdout(io.StringIO()) as stdout:
        values = run(module, words).values
    assert stdout.getvalue() == f"{text}\n"
    assert [values[name] for name in ("default", "choice", "word", "const")] == [text] * 4
    assert values["nested"] == {text: [text]}
    assert (values["split"], values["made"]) == (["a", "b"], text * 3)
    assert module.Kind.ONE.value == text
    assert run(module, [f"--checked={text}"]).error.startswith("argument --checked: must not be")
    with pytest.raises(ValueError) as caught:
        module.parse_args(["--fail"])
    assert str(caught.value) == f"{text}1"
    squeezed = "".join(module.build_parser().format_help().split())
    assert squeezed.count("".join(text.split())) >= 3


@pytest.mark.parametrize("style", ["modern", "stock"])
def test_text_arrives_unchanged(tmp_path, style):
    for text in map(awkward, range(40)):
        check(drafted(tmp_path, schema_with(text, style)), text)


def test_it_survives_black_and_runs_on_the_oldest_python(tmp_path):
    text = f"<{''.join(PIECES)}>"
    check(import_file(write_module(tmp_path, schema_with(text, "modern"))), text)
    script = "import demo, json; print(json.dumps(demo.parse_args([]).made))"
    command = [needs.python("3.8"), "-X", "utf8", "-W", "error", "-c", script]
    printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert json.loads(printed.split("\n")[-2]) == text * 3


def test_long_text_is_wrapped(tmp_path):
    text = "Each of these words is short. " * 7
    schema = {"description": text, "properties": {"a": {"description": text, "default": text}}}
    schema["x-steps"] = [{"warn": f"{text}{{args.a}}", "description": text}]
    lines = python.source(model_of(tmp_path, schema)).splitlines()
    assert max(len(line) for line in lines if "words" in line) <= 88


def test_the_bytes_depend_on_neither_hash_seed_nor_folder_and_hold_no_date(tmp_path):
    script = (
        "import pathlib, sys\n"
        "from argsmith.render import python; from argsmith.schema import loader\n"
        "for name in sys.argv[1:]: print(ascii(python.draft(loader.load(pathlib.Path(name)))))"
    )
    paths = sorted((needs.ROOT / "schemas").glob("*.schema.json"))
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script, *names], cwd=cwd, env={"PYTHONHASHSEED": seed}, text=True
        )
        for seed, cwd, names in (
            ("1", tmp_path, paths),
            ("2", paths[0].parent, [path.name for path in paths]),
        )
    )
    assert first == second
    assert not re.search(r"\b20\d\d-\d\d-\d\d\b", first)
