"""A table arrives with a cloned repository: it may be in any state, and is never run."""

import os

import pytest

from argsmith.render.completions import table_path
from argsmith.render.completions.records import MOST_BYTES
from completions.samples import DEMO, add_script, one_flag, table_of

# What each shell would run, if the text reached an expansion, a subscript, a glob or an action.
PAYLOADS = (
    "$(touch ran)",
    "`touch ran`",
    "(touch ran)",
    "path[$(touch ran)]",
    "*(e:touch ran:)",
    "*(e{touch ran})",
    "x:y:{touch ran}",
    "';touch ran;'",
    '";touch ran;"',
    "]);touch ran;(",
)


def with_table(terminal, table):
    add_script(terminal.home / "repo/cloned.py", table)
    return "torchrun cloned.py"


def rows(*records):
    return "\n".join(["format\t1", *sorted("\t".join(record) for record in records), ""])


@pytest.mark.parametrize(
    "save",
    [
        lambda table: table.replace("\n", "\r\n"),
        lambda table: "\ufeff" + table,
        lambda table: table.replace("\n", "\n# checksum: 0123\n", 1),
        lambda table: table.rstrip("\n"),
    ],
    ids=["crlf", "bom", "checksum", "no last newline"],
)
def test_a_table_as_it_is_really_saved(terminal, save):
    program = with_table(terminal, save(table_of(terminal.home, DEMO)))
    cases = [
        ("--batch_s", "--batch_size "),
        ("--device=cu", "--device=cuda:0 "),
        ("--recipe conf/b", "conf/base.yaml "),
        ("--step 5:e", "5:epochs "),
        ("--amp export onnx --opset ", "17 "),
    ]
    assert [(typed, terminal.tab(f"{program} {typed}")) for typed, _ in cases] == cases


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table.replace("format\t1", "format\t2"),
        lambda table: table.replace("format\t1", "format\t10"),
        lambda table: "",
        lambda table: "\0\1\2" * 100,
        lambda table: table + "#" * MOST_BYTES,
    ],
    ids=["newer", "much newer", "empty", "binary", "too big"],
)
def test_a_table_that_cannot_be_read_counts_as_none(terminal, spoil):
    program = with_table(terminal, spoil(table_of(terminal.home, one_flag("zebra"))))
    assert terminal.tab(f"{program} --zeb") == "--zeb"
    assert terminal.tab(f"{program} logs.") == "logs.txt "


def test_a_pipe_is_not_waited_for(terminal):
    os.mkfifo(table_path(terminal.home / "repo/piped.py"))
    assert terminal.tab("torchrun piped.py logs.") == "logs.txt "


@pytest.mark.parametrize("code", PAYLOADS)
def test_no_field_is_run(terminal, code):
    """The payload stands in every field. The fixture looks for its trace."""
    table = rows(
        [code],
        ["command", "0", code, code],
        ["command", code, code, code],
        ["flag", "0", "--flag", code, code],
        ["flag", "0", f"--odd{code}", code, code],
        ["flag", "0", "--split", "2"],
        ["flag", code, "--inner", code, code],
        ["slot", code, code, code],
        ["slot", "2", code, code, code, code],
        ["word", code, f"q{code}", code, code],
        ["word", code, "sub", code, code],
        ["path", code, code],
    )
    program = with_table(terminal, table)
    assert terminal.tab(f"{program} --odd") == f"--odd{code} "
    assert terminal.tab(f"{program} --flag one two q") == f"q{code} "
    assert terminal.tab(f"{program} sub --inn") == "--inner "
    assert terminal.tab(f"{program} --split su").startswith("sub")
    assert "--flag" in terminal.listing(f"{program} --")
    assert "sub" in terminal.listing(f"{program} ")


@pytest.mark.parametrize("name", ["*", "[a", "a|b", "(", "$x", "\\"])
def test_the_names_of_selectors_and_variants_are_plain_text(terminal, name):
    table = rows(
        ["command", "0", "-", "exact"],
        ["flag", "0", "--kind", "1"],
        ["flag", name, "--inner", "-"],
        ["slot", "1", "-", "required"],
        ["pick", "1", "on", "flag", name, name],
        ["pick", "1", "short"],
        ["selector", "0", name, "0", "off"],
        ["selector", "0", f"{name}.loop", name, name],
        ["selector", "0", "short"],
    )
    program = with_table(terminal, table)
    assert terminal.tab(f"{program} --kind short --inn") == "--inn"
    assert terminal.tab(f"{program} --kind on --inn") == "--inner "


def test_control_characters_do_not_reach_the_terminal(terminal):
    marks = ("\x1b]0;title\x07", "\x9b31m", "\x08\x08title")
    table = rows(
        ["command", "0", "-", "exact"],
        ["flag", "0", "--clean", "-"],
        ["flag", "0", "--plain", "-"],
        *(["flag", "0", f"--name{mark}", "-"] for mark in marks),
        *(["flag", "0", f"--text{index}", "-", mark] for index, mark in enumerate(marks)),
    )
    program = with_table(terminal, table)
    assert {"--clean", "--plain"} <= terminal.listed(f"{program} --")
    assert not any(mark in terminal.screen for mark in marks)
    assert terminal.tab(f"{program} --nam") == "--nam"
