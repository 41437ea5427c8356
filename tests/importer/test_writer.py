"""The writer on its own, given descriptions that no front end made."""

import json
import subprocess
import sys
from pathlib import Path

from argsmith.importers.description import steps
from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.commands import (
    Argument,
    Command,
    Description,
    EntryPoint,
    Prose,
    Stage,
    WordType,
)
from argsmith.importers.description.declarations import FunctionDeclaration, FunctionParameter
from argsmith.importers.description.notes import Cause, Origin
from argsmith.importers.writer import write_schema
from argsmith.model.values import JsonLiteral


def at(line):
    return Origin(Path("config.py"), line)


LR = Argument(
    origin=at(2),
    flags=("--lr",),
    dest="lr",
    word=WordType("number"),
    default=JsonLiteral(0.1),
    help=Prose("learning rate"),
)


def assignment(line, target, value, uses=()):
    value = PythonCode.parse(value, frozenset(uses))
    return steps.Statement(at(line), (steps.Set(value, PythonCode.target(target)),))


def described(arguments=(LR,), statements=(), **declarations):
    stage = Stage(Command(origin=at(1), arguments=arguments), statements)
    return Description("config.py", (EntryPoint(origin=at(1), name="a", main=stage),), declarations)


def causes(written):
    return {origin.line: reasons[0].cause for origin, reasons in written.notes.left.items()}


def test_a_description_becomes_a_schema():
    written = write_schema(described(statements=(assignment(3, "args.half", "args.lr / 2"),)))
    schema = json.loads(written.text)
    assert schema["properties"] == {
        "lr": {"type": "number", "default": 0.1, "description": "learning rate"},
        "half": {"readOnly": True},
    }
    assert schema["x-steps"] == [{"set": "args.half", "to": "args.lr / 2"}]
    assert written.notes.left == {}


def test_a_refused_statement_goes_with_those_that_need_it():
    description = described(
        statements=(
            assignment(3, "scale", "args.undeclared"),
            assignment(4, "args.scaled", "args.lr * scale"),
            assignment(5, "args.twice", "args.scaled * 2"),
            assignment(6, "scale", "3"),
            assignment(7, "args.thrice", "args.lr * scale"),
        )
    )
    written = write_schema(description)
    assert causes(written) == {3: Cause.UNSUPPORTED, 4: Cause.DEPENDENT, 5: Cause.DEPENDENT}
    assert [step["set"] for step in json.loads(written.text)["x-steps"]] == ["scale", "args.thrice"]
    assert description.notes.left == {}


def test_a_refused_argument_takes_its_readers_along():
    spaced = Argument(origin=at(3), flags=("--a b",), dest="spaced", required=True)
    written = write_schema(described((LR, spaced), (assignment(4, "args.lr", "args.spaced"),)))
    schema = json.loads(written.text)
    assert list(causes(written)) == [4, 3]
    assert list(schema["properties"]) == ["lr"]
    assert "x-steps" not in schema


def test_a_function_with_a_refused_statement_goes_whole_and_its_callers_too():
    result = steps.Return(PythonCode.parse("text.removeprefix('v')"))
    bare = FunctionDeclaration(
        at(8), (FunctionParameter("text"),), (steps.Statement(at(9), (result,)),)
    )
    call = assignment(3, "args.name", "bare(str(args.lr))", uses=["bare"])
    written = write_schema(described(statements=(call,), bare=bare))
    assert sorted(causes(written)) == [3, 8]
    assert not json.loads(written.text).keys() & {"x-steps", "x-functions"}


def test_the_writer_loads_no_front_end():
    check = "import sys, argsmith.importers.writer; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True)
    assert "argsmith.importers.description.commands" in done.stdout
    assert "from_argparse" not in done.stdout
