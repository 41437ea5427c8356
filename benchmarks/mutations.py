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

STEP_KINDS = ("condition", "dropped step", "swapped steps")
KINDS = ("default", "type", "choices", *STEP_KINDS)
VERDICTS = ("refused", "no change", "caught", "missed")
TARGET = 0.95
RANDOM_LINES = 200

_STEP_LISTS = ("x-steps", "steps", "then", "else", "do", "try")
_CONDITIONS = ("when", "if", "require", "x-when", "x-hidden")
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
class Edit:
    """A value to put at one place of a JSON document."""

    pointer: Pointer
    kind: str
    value: object
    note: str = ""  # shown in place of the value


@dataclass(frozen=True)
class Mutation:
    """One fault in one of the five schemas."""

    schema: str
    file: str  # the schema's own, or a fragment
    edit: Edit

    def __str__(self) -> str:
        edit = self.edit
        place = "/".join(map(str, edit.pointer))
        return f"{self.file}#/{place}: {edit.kind} {edit.note or json.dumps(edit.value)}"


def mutations(name: str) -> Iterator[Mutation]:
    """Yield every fault that can be planted in a schema and its fragments."""
    own = five.schema(name)
    fragments = re.findall(r'"\$ref": "(common/[^"#]+)', own.read_text(encoding="utf-8"))
    for file in dict.fromkeys([own.name, *fragments]):
        document = json.loads((five.SCHEMAS / file).read_text(encoding="utf-8"))
        for edit in _edits(document, ()):
            yield Mutation(name, file, edit)


def _edits(node: Json, pointer: Pointer) -> Iterator[Edit]:
    if isinstance(node, list):
        if pointer[-1] in _STEP_LISTS:
            yield from _step_edits(node, pointer)
        for index, item in enumerate(node):
            yield from _edits(item, (*pointer, index))
    elif isinstance(node, dict):
        if _is_argument(pointer) and not node.get("readOnly"):
            yield from _argument_edits(node, pointer)
        for key in _CONDITIONS:
            if isinstance(node.get(key), str):
                for condition in _conditions(node[key]):
                    yield Edit((*pointer, key), "condition", condition)
        for key, child in node.items():
            if key != "examples":
                yield from _edits(child, (*pointer, key))


def _is_argument(pointer: Pointer) -> bool:
    match pointer:
        case (*_, "properties" | "$defs", _) | (*_, "items"):
            return True
    return False


def _step_edits(steps: list[Json], pointer: Pointer) -> Iterator[Edit]:
    for i in range(len(steps)):
        yield Edit(pointer, "dropped step", [*steps[:i], *steps[i + 1 :]], str(i))
    for i in range(len(steps) - 1):
        swapped = [*steps[:i], steps[i + 1], steps[i], *steps[i + 2 :]]
        yield Edit(pointer, "swapped steps", swapped, f"{i} and {i + 1}")


def _argument_edits(node: Json, pointer: Pointer) -> Iterator[Edit]:
    default, choices = node.get("default"), node.get("enum")
    others = [choice for choice in choices or () if choice != default]
    if "default" in node and (others or not choices):
        yield Edit((*pointer, "default"), "default", others[0] if others else _nudged(default))
    if "x-default" in node:
        yield Edit((*pointer, "x-default"), "default", f"{node['x-default']}[1:]")
    if "x-const" in node:
        yield Edit((*pointer, "x-const"), "default", not node["x-const"])
    if node.get("type") in _OTHER_TYPE:
        yield Edit((*pointer, "type"), "type", _OTHER_TYPE[node["type"]])
    if choices:
        yield Edit((*pointer, "enum"), "choices", [*choices, "another"])
    for other in others:
        yield Edit((*pointer, "enum"), "choices", [choice for choice in choices if choice != other])
    for word in node.get("x-words", ()):
        rest = {key: value for key, value in node["x-words"].items() if key != word}
        yield Edit((*pointer, "x-words"), "choices", rest, f"without {word}")


def _nudged(value: Json) -> Json:
    if isinstance(value, list):
        return [*value[:-1], _nudged(value[-1])]
    if isinstance(value, bool):
        return not value
    return value + {str: "x", int: 1, float: 1e-9}[type(value)]


def _conditions(text: str) -> Iterator[str]:
    """Yield the opposite, and each change of one operator or constant."""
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
    """Return the changed schema's model; None if argsmith refuses it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(five.SCHEMAS / "common", folder / "common")
        own = Path(shutil.copy(five.schema(mutation.schema), folder))
        for path in dict.fromkeys([folder / mutation.file, own]):
            document = json.loads(path.read_text(encoding="utf-8"))
            if path == folder / mutation.file:
                *parents, key = mutation.edit.pointer
                reduce(getitem, parents, document)[key] = mutation.edit.value
            # An example that no longer fits would give the fault away before verify could.
            for command in (document, *document.get("x-parsers", {}).values()):
                command.pop("examples", None)
            path.write_text(json.dumps(document), encoding="utf-8")
        try:
            return load(own)
        except BadInput:
            return None


def probes(name: str) -> Iterator[Case]:
    """Yield lines that owe nothing to verify: the golden cases, and random splices of them."""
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
        if mutation.edit.kind in STEP_KINDS and not self.differs(mutation.schema, module):
            return "no change"
        return "caught" if self.verify(mutation.schema, module).difference else "missed"

    def verify(self, name: str, module: Module) -> Report:
        """Return what verify says of a module and the original script of this name."""
        root = self.originals / name
        return verify(module, resolve(str(root / five.SCRIPTS[name]), root))

    def differs(self, name: str, module: Module) -> bool:
        """Return whether the mutant's module differs from the real one, if only in wording."""
        real = self.real[name]
        with five.generated(python.draft(module)) as wrong:
            return any(
                mismatches(real.observe(case), wrong.observe(case), exact=True)
                for case in probes(name)
            )


def table(counts: Counter[tuple[str, str]]) -> Iterator[str]:
    """Yield the lines of a Markdown table of the counts, which are by kind and verdict."""
    yield "| Mutation | Planted | Refused by `check` | No change | Caught | Missed |"
    yield "| --- | ---: | ---: | ---: | ---: | ---: |"
    for kind in (*KINDS, "all"):
        row = [counts[kind, verdict] for verdict in VERDICTS]
        yield f"| {kind} | {sum(row)} | {' | '.join(map(str, row))} |"


def main() -> int:
    """Print the table, and return 1 if too few of the faults were caught."""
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
            counts.update([(mutation.edit.kind, verdict), ("all", verdict)])
            print(f"{verdict}: {mutation}", file=sys.stderr, flush=True)
    print(*table(counts), sep="\n")
    caught, missed = counts["all", "caught"], counts["all", "missed"]
    share = caught / (caught + missed or 1)
    print(f"\nCaught {caught} of the {caught + missed} that change something: {share:.1%}.")
    return 1 if share < TARGET else 0


if __name__ == "__main__":
    sys.exit(main())
