"""The modern style behaves the same on every supported Python."""

import argparse
import random
import re
import shlex

import pytest

from runtime.argparse_cases import BOOLEAN, CASES, INTEGER, WORD, Prints, command, of, schema
from support import needs
from support.interpreters import parse_each, run_code
from support.project import write_module
from support.tiers import tiered

everywhere = pytest.mark.parametrize("version", needs.VERSIONS)
OUTER = ("3.8", "3.11", "3.15")
INNER = tuple(version for version in needs.VERSIONS if version not in OUTER)


@pytest.mark.parametrize("versions", tiered([OUTER, INNER], quick=[OUTER]), ids="-".join)
@pytest.mark.parametrize("case", CASES)
def test_case(case, versions, tmp_path):
    source, expectations = CASES[case]
    path = write_module(tmp_path, source)
    lines = [shlex.split(line) for line in expectations]
    for version in filter(needs.find_python, versions):
        results = parse_each(version, path, lines)
        for (line, expected), result in zip(expectations.items(), results, strict=True):
            context = version, line, result
            if isinstance(expected, dict):
                assert (result["values"], result["err"]) == (repr(expected), ""), context
            elif isinstance(expected, Prints):
                assert result["status"] == 0 and expected.text in result["out"], context
                assert not any(text in result["out"] for text in expected.absent), context
            else:
                assert result["status"] == 2 and expected in result["err"], context
                assert len(result["err"].splitlines()) <= 3, context


RANDOM_SCHEMAS = {
    "positionals": schema(
        required=["a"],
        a=WORD,
        b=WORD,
        rest=of("array", items=of("string"), x_positional=True),
        n=of("integer", x_flags=["-n", "--n"]),
        amp=of("boolean", x_flags=["-a", "--amp"]),
        list=of("array", items=of("string")),
        opt=of("string", x_nargs="?", x_const="c"),
    ),
    "subcommands": schema(
        n=of("integer", x_flags=["-n", "--n"]),
        list=of("array", items=of("string")),
        fit=command(aliases=["x"], amp=BOOLEAN, n=INTEGER, a=WORD, opt=of("string")),
    ),
    "both": schema(a=WORD, n=INTEGER, amp=BOOLEAN, fit=command(b=WORD, opt=of("string"))),
    "remainder": schema(
        n=INTEGER, amp=BOOLEAN, a=WORD, rest=of("array", x_positional=True, x_nargs="...")
    ),
    "flags": schema(n=INTEGER, amp=of("boolean", x_flags=["-a", "--amp"]), list=of("array")),
}
WORDS = """
-- -- x y fit 1 -1 -1e3 - --n -n -n2 --n=3 --amp -a -an4 -ax --amp=false --list --list=-- --opt
--li -z
"""


@pytest.fixture(scope="module", params=RANDOM_SCHEMAS)
def on_the_oldest(request, tmp_path_factory):
    """A module, random command lines, and what Python 3.8 makes of them."""
    path = write_module(tmp_path_factory.mktemp(request.param), RANDOM_SCHEMAS[request.param])
    rng = random.Random(request.param)
    lines = [rng.choices(WORDS.split(), k=rng.randint(0, 5)) for _ in range(700)]
    return path, lines, parse_each("3.8", path, lines)


@pytest.mark.parametrize("version", tiered(needs.VERSIONS[1:], quick=needs.VERSIONS[-1:]))
def test_random_command_lines_give_what_the_oldest_python_gives(on_the_oldest, version):
    path, lines, oldest = on_the_oldest
    other = parse_each(version, path, lines)
    assert sum(result["status"] == 0 for result in oldest) > 50
    assert [(line, a, b) for line, a, b in zip(lines, oldest, other, strict=True) if a != b] == []


@everywhere
def test_a_deprecated_flag_warns_once(version, tmp_path):
    path = write_module(tmp_path, schema(old=of("integer", deprecated=True), new=INTEGER))
    used, unused = parse_each(version, path, [["--old", "1", "--old", "2"], ["--new", "1"]])
    assert used["err"] == "train.py: warning: --old is deprecated\n"
    assert (used["values"], unused["err"]) == ("{'old': 2, 'new': None}", "")


@everywhere
def test_help_has_a_fixed_name_no_colour_and_survives_an_ascii_terminal(version, tmp_path):
    write_module(tmp_path, {"properties": {"lr": of("number", description="The step size η.")}})
    (tmp_path / "train.py").write_text("import demo\ndemo.parse_args()\n")
    code = "import runpy; runpy.run_module('train', run_name='__main__', alter_sys=True)"
    done = run_code(
        version, tmp_path, code, "-h", env={"FORCE_COLOR": "1", "PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout.startswith("usage: train.py [-h] [--lr LR]\n"), done.stderr
    assert r"The step size \u03b7." in done.stdout


def private_names():
    """The private names of argparse that the run time uses or overrides."""
    owners = argparse, argparse.ArgumentParser(), argparse._SubParsersAction([], "", None)
    owners += (owners[1].add_mutually_exclusive_group(),)
    templates = (needs.ROOT / "templates" / "python" / "runtime").glob("*.py")
    text = "".join(path.read_text(encoding="utf-8") for path in templates)
    used = set(re.findall(r"(?:\.|    def )(_[A-Za-z]\w*)", text))
    return sorted(name for name in used if any(hasattr(owner, name) for owner in owners))


def test_the_manual_lists_each_private_name_of_argparse_that_modules_use():
    page = (needs.ROOT / "docs" / "generated-api.md").read_text(encoding="utf-8")
    section = page.partition("## Private names of argparse")[2]
    assert sorted(set(re.findall(r"`(_\w+)`", section))) == private_names()


@everywhere
def test_each_private_name_exists(version, tmp_path):
    code = """
import argparse, sys
p = argparse.ArgumentParser()
owners = argparse, p, p.add_subparsers(), p.add_mutually_exclusive_group()
print([name for name in sys.argv[1:] if not any(hasattr(o, name) for o in owners)])
"""
    assert run_code(version, tmp_path, code, *private_names()).stdout == "[]\n"
