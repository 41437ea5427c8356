"""Error text is golden. Each case of errors.txt is a schema, other files, and what is printed.

After a change of wording, `python tests/schema/test_errors.py` rewrites what is printed.
"""

import contextlib
import json
import re
import tempfile
from pathlib import Path

import pytest

from argsmith.diagnostics import BadInput
from argsmith.schema.loader import load

CASES = Path(__file__).with_name("errors.txt")
SCHEMA, PRINTED = "demo.json", "errors"


def sections(mark, text):
    parts = re.split(rf"^{mark} (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def cases():
    texts = sections("===", CASES.read_text(encoding="utf-8"))
    return {name: sections("---", f"--- {SCHEMA}\n{text}") for name, text in texts.items()}


def write(folder, files):
    for name in files.keys() - {PRINTED}:
        Path(folder, name).parent.mkdir(exist_ok=True)
        Path(folder, name).write_text(files[name], encoding="utf-8")


def printed(folder, files):
    write(folder, files)
    with contextlib.chdir(folder), pytest.raises(BadInput) as caught:
        load(Path(SCHEMA))
    return f"{caught.value}\n"


@pytest.mark.parametrize("name", cases())
def test_text(tmp_path, name):
    files = cases()[name]
    assert printed(tmp_path, files) == files[PRINTED]


def test_check_prints_text_or_json_and_exits_with_2(tmp_path):
    from support.project import argsmith

    files = cases()["an error inside a reference points into that file"]
    write(tmp_path, files)
    as_text = argsmith("check", SCHEMA, cwd=tmp_path)
    assert (as_text.returncode, as_text.stderr.strip()) == (2, files[PRINTED].strip())
    as_json = argsmith("check", SCHEMA, "--format", "json", cwd=tmp_path)
    assert as_json.returncode == 2
    assert json.loads(as_json.stdout) == [
        {
            "severity": "error",
            "rule": None,
            "file": "common/rates.json",
            "line": 2,
            "column": 41,
            "pointer": "/$defs/rate/maximum",
            "message": "`maximum` must be a number, not a string",
            "help": None,
        }
    ]


if __name__ == "__main__":
    rewritten = ""
    for title, case in cases().items():
        with tempfile.TemporaryDirectory() as scratch:
            case[PRINTED] = printed(scratch, case)
        rewritten += f"=== {title}\n{case.pop(SCHEMA)}"
        rewritten += "".join(f"--- {name}\n{text}" for name, text in case.items())
    CASES.write_text(rewritten, encoding="utf-8")
