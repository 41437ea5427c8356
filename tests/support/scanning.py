"""Small repositories to scan, and scans in this process."""

import json
import sys
from pathlib import Path

from support.project import argsmith

SCRIPT = """\
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--data", required=True)
parser.add_argument("--lr", type=float, default=0.1)
parser.add_argument("--epochs", type=int, default=90)
parser.add_argument("--arch", choices=["resnet", "vit"])
parser.add_argument("--size", type=int, nargs=2)
parser.add_argument("--steps", type=int, nargs="+")
parser.add_argument("--amp", action="store_true")
args = parser.parse_args()
"""

SCHEMA = """\
x-argsmith: 2
x-parser: {config: true, env_prefix: APP}
properties:
  data: {type: string}
  epochs: {type: integer, default: 90, minimum: 1, x-formerly: [num_epochs]}
  amp: {type: boolean, x-formerly: [half]}
  cache: {type: boolean, default: true, x-formerly: [keep]}
  loss_scale: {type: number, default: 1}
  name: {type: string, pattern: "^[a-z]+$"}
  token: {type: string, writeOnly: true, minLength: 8}
  tensorboard: {type: boolean, deprecated: true}
  mix: {type: object, additionalProperties: {type: number}, default: {}}
  optimizer:
    type: object
    default: {name: adam}
    properties:
      lr: {type: number, default: 0.1, exclusiveMinimum: 0, x-formerly: [lr]}
    oneOf:
      - properties: {name: {const: adam}, eps: {type: number, default: 1e-8}}
      - properties: {name: {const: sgd}, momentum: {type: number, default: 0.9}}
required: [data]
dependentRequired: {loss_scale: [amp]}
if: {required: [epochs], properties: {epochs: {minimum: 500}}}
then: {required: [name]}
x-removed: {fp16: Write --amp.}
"""

VENDORED = {
    "train.schema.yaml": SCHEMA,
    "train.py": "from train_args import parse_args\nargs = parse_args()\n",
    "pyproject.toml": """\
[[tool.argsmith.vendor]]
schema = "train.schema.yaml"
file = "train_args.py"
script = "train.py"
configs = ["configs/**/*.*"]
""",
}


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def run(folder, *words):
    """Run a command in a folder, and return its status and what it printed."""
    done = argsmith(*words, cwd=folder)
    print(done.stderr, end="", file=sys.stderr)
    return done.returncode, done.stdout


def scan(folder, files, *words):
    """Write the files, and return the JSON report on the folder."""
    write(folder, files)
    status, printed = run(folder, "scan", "--format=json", *words)
    report = json.loads(printed)
    assert status == (1 if report["findings"] else 0)
    return report


def found(folder, report):
    """Return the rule of each finding, and the word that its place points at."""
    words = []
    for each in report["findings"]:
        text = Path(folder, each["file"]).read_text("utf-8-sig", "replace")
        rest = text.split("\n")[each["line"] - 1][each["column"] - 1 :]
        words.append(f"{each['rule']} {rest.split()[0].rstrip(chr(34) + ';:)')}")
    return words
