"""Plant one fault at a time in the five schemas, and count how many `argsmith verify` finds.

    python benchmarks/mutations.py ORIGINALS [--sample N]

ORIGINALS holds a folder for each script. verify gets no `--cases` and no `--exact`.
Each verdict goes to standard error, and the table to standard output.
"""

import argparse
import ast
import contextlib
import copy
import json
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from argsmith.diagnostics import BadInput
from argsmith.model.commands import Module
from argsmith.model.source import Pointer
from argsmith.model.values import Json
from argsmith.render import python
from argsmith.schema.loader import load
from argsmith.scripts import resolve
from argsmith.verify import verify
from argsmith.verify.cases import Case
from argsmith.verify.comparing import mismatches
from argsmith.verify.report import Report
from golden import five

KINDS = ("default", "type", "choices", "condition", "dropped step", "swapped steps")
TARGET = 0.95
RANDOM_LINES = 200

_OTHER_TYPE = {"integer": "number", "number": "integer", "string": "integer"}
_OTHER_OPERATOR: dict[type, Any] = {
    ast.Eq: ast.GtE,
    ast.NotEq: ast.Gt,
    ast.Gt: ast.GtE,
    ast.In: ast.Eq,
    ast.Is: ast.IsNot,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


@dataclass(frozen=True)
class Mutation:
    schema: str
    file: str  # the schema's own, or a fragment
    pointer: Pointer
    kind: str
    value: object  # what is put there
    note: str = ""

    def __str__(self) -> str:
        place = "/".join(map(str, self.pointer))
        return f"{self.file}#/{place}: {self.kind} {self.note or json.dumps(self.value)}"


def mutations(name: str) -> Iterator[Mutation]:
    own = five.schema(name)
    fragments = re.findall(r'"\$ref": "(common/[^"#]+)', own.read_text(encoding="utf-8"))
    for file in dict.fromkeys([own.name, *fragments]):
        document = json.loads((five.SCHEMAS / file).read_text(encoding="utf-8"))
        for change in _changes(document, ()):
            yield Mutation(name, file, *change)


def _changes(node: Json, pointer: Pointer) -> Iterator[tuple[Any, ...]]:
    if isinstance(node, list) and pointer[-1] in ("x-steps", "steps", "then", "else", "do", "try"):
        for i in range(len(node)):
            yield pointer, "dropped step", [*node[:i], *node[i + 1 :]], str(i)
        for i in range(len(node) - 1):
            swapped = [*node[:i], node[i + 1], node[i], *node[i + 2 :]]
            yield pointer, "swapped steps", swapped, f"{i} and {i + 1}"
    elif isinstance(node, dict):
        if pointer[-2:-1] in (("properties",), ("$defs",)) or pointer[-1:] == ("items",):
            yield from _argument_changes(node, pointer)
        for test in ("when", "if", "require", "x-when", "x-hidden"):
            if isinstance(node.get(test), str):
                yield from (((*pointer, test), "condition", c) for c in _conditions(node[test]))
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            if key != "examples":
                yield from _changes(child, (*pointer, key))


def _argument_changes(node: Json, pointer: Pointer) -> Iterator[tuple[Any, ...]]:
    if node.get("readOnly"):
        return
    default, choices = node.get("default"), node.get("enum")
    others = [choice for choice in choices or () if choice != default]
    if "default" in node and (others or not choices):
        yield (*pointer, "default"), "default", others[0] if others else _nudged(default)
    if "x-default" in node:
        yield (*pointer, "x-default"), "default", f"{node['x-default']}[1:]"
    if "x-const" in node:
        yield (*pointer, "x-const"), "default", not node["x-const"]
    if node.get("type") in _OTHER_TYPE:
        yield (*pointer, "type"), "type", _OTHER_TYPE[node["type"]]
    if choices:
        yield (*pointer, "enum"), "choices", [*choices, "another"]
    for other in others:
        yield (*pointer, "enum"), "choices", [choice for choice in choices if choice != other]
    for word in node.get("x-words", ()):
        rest = {key: value for key, value in node["x-words"].items() if key != word}
        yield (*pointer, "x-words"), "choices", rest, f"without {word}"


def _nudged(value: Json) -> Json:
    if isinstance(value, list):
        return [*value[:-1], _nudged(value[-1])]
    if isinstance(value, bool):
        return not value
    return value + {str: "x", int: 1, float: 1e-9}[type(value)]


def _conditions(text: str) -> Iterator[str]:
    """The opposite, and each change of one operator or constant."""
    yield f"not ({text})"
    tree = ast.parse(text, mode="eval")
    for index in range(len(list(ast.walk(tree)))):
        changed = copy.deepcopy(tree)
        match list(ast.walk(changed))[index]:
            case ast.Compare(ops=[operator]) as node if type(operator) in _OTHER_OPERATOR:
                node.ops = [_OTHER_OPERATOR[type(operator)]()]
            case ast.BoolOp() as node:
                node.op = _OTHER_OPERATOR[type(node.op)]()
            case ast.Constant(value=str() | int()) as node:
                node.value = _nudged(node.value)
            case _:
                continue
        yield ast.unparse(changed)


def mutant(mutation: Mutation) -> Module | None:
    """The changed schema's model; None if argsmith refuses it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(five.SCHEMAS / "common", folder / "common")
        own = Path(shutil.copy(five.schema(mutation.schema), folder))
        for path in dict.fromkeys([folder / mutation.file, own]):
            document = json.loads(path.read_text(encoding="utf-8"))
            if path == folder / mutation.file:
                *parents, key = mutation.pointer
                reduce(getitem, parents, document)[key] = mutation.value
            # An example that no longer fits would give the fault away before verify could.
            for command in (document, *document.get("x-parsers", {}).values()):
                command.pop("examples", None)
            path.write_text(json.dumps(document), encoding="utf-8")
        try:
            return load(own)
        except BadInput:
            return None


def probes(name: str) -> Iterator[Case]:
    """Lines that owe nothing to verify: the golden cases, and random splices of them."""
    cases = [case for case in five.cases(name) if case.namespace is None]
    yield from cases
    chance = random.Random(0)
    for _ in range(RANDOM_LINES):
        first = chance.choice(cases)
        alike = [case for case in cases if case.entry == first.entry]
        picked = [first, *chance.choices(alike, k=2)]
        uses = [use for case in picked for use in _uses(case.argv)]
        argv = [word for use in chance.sample(uses, min(len(uses), 5)) for word in use]
        files = {file: "" for case in picked for file in case.files}
        yield replace(first, argv=tuple(argv), files=files)


def _uses(argv: tuple[str, ...]) -> list[tuple[str, ...]]:
    starts = [i for i, word in enumerate(argv) if word.startswith("--")]
    return [argv[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


class Judge(contextlib.ExitStack):
    """Calling it with a mutation gives: refused, no change, caught or missed."""

    def __init__(self, originals: Path) -> None:
        super().__init__()
        self.originals = originals
        self.real = {n: self.enter_context(five.generated(five.source(n))) for n in five.SCRIPTS}

    def __call__(self, mutation: Mutation) -> str:
        module = mutant(mutation)
        if module is None:
            return "refused"
        # Any change of an argument shows on some line. Steps may commute, or be out of reach.
        of_steps = mutation.kind in ("condition", "dropped step", "swapped steps")
        if of_steps and not self.differs(mutation.schema, module):
            return "no change"
        return "caught" if self.verify(mutation.schema, module).difference else "missed"

    def verify(self, name: str, module: Module) -> Report:
        root = self.originals / name
        return verify(module, resolve(str(root / five.SCRIPTS[name]), root))

    def differs(self, name: str, module: Module) -> bool:
        """Whether the mutant's module differs from the real one, if only in wording."""
        real = self.real[name]
        with five.generated(python.draft(module)) as wrong:
            pairs = ((real.observe(case), wrong.observe(case)) for case in probes(name))
            return any(mismatches(*pair, exact=True) for pair in pairs)


def table(counts: Counter[tuple[str, str]]) -> Iterator[str]:
    yield "| Mutation | Planted | Refused by `check` | No change | Caught | Missed |"
    yield "| --- | ---: | ---: | ---: | ---: | ---: |"
    for kind in (*KINDS, "all"):
        row = [counts[kind, verdict] for verdict in ("refused", "no change", "caught", "missed")]
        yield f"| {kind} | {sum(row)} | {' | '.join(map(str, row))} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("originals", type=Path)
    parser.add_argument(
        "--sample", type=int, metavar="N", help="try only so many, with a fixed seed"
    )
    args = parser.parse_args()
    planted = [mutation for name in five.SCRIPTS for mutation in mutations(name)]
    if args.sample:
        planted = random.Random(0).sample(planted, min(args.sample, len(planted)))
    counts: Counter[tuple[str, str]] = Counter()
    with Judge(args.originals) as judge:
        for name in five.SCRIPTS:
            if judge.verify(name, load(five.schema(name))).difference:
                sys.exit(f"{name} differs from its original with no mutation in it")
        for mutation in planted:
            verdict = judge(mutation)
            counts.update([(mutation.kind, verdict), ("all", verdict)])
            print(f"{verdict}: {mutation}", file=sys.stderr, flush=True)
    print(*table(counts), sep="\n")
    caught, missed = counts["all", "caught"], counts["all", "missed"]
    share = caught / (caught + missed or 1)
    print(f"\nCaught {caught} of the {caught + missed} that change something: {share:.1%}.")
    return share < TARGET


if __name__ == "__main__":
    sys.exit(main())
