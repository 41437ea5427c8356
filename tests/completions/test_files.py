"""The files that are written: their names, their text, and how they are installed."""

import subprocess
from pathlib import Path

import pytest

from argsmith.render import completions
from argsmith.render.completions.offers import globs, summary
from argsmith.render.completions.shells import command_name
from argsmith.render.stamp import stamped_name
from argsmith.schema.loader import load
from completions import samples
from completions.samples import add_script, array, command, install, one_flag, table_of
from completions.terminal import write
from support import needs
from support.project import argsmith, model_of, module_of, write_schema

SCHEMAS = sorted((needs.ROOT / "schemas").glob("*.schema.json"))


def test_every_file_is_stamped_and_names_nothing_hidden(tmp_path):
    module = model_of(tmp_path, samples.DEMO)
    files = completions.render(module)
    assert list(files) == ["demo.bash", "demo.zsh", "demo.fish"]
    for text in (*files.values(), completions.table(module)):
        assert stamped_name(text) == "demo"
        assert "--batch-size" in text
        assert not any(word in text for word in ("secret", "internal", "--inner", "workers"))


def test_format_1(tmp_path):
    """Such tables are in users' repositories: changing this text may need a new version."""
    schema = {
        "x-parser": {"add_help": False},
        "properties": {
            "tag_list": array({"enum": ["b", "a"]}, description="Tags.", **{"x-separator": ","}),
            "fit": command(
                {"data": samples.text(**{"x-positional": True, "x-complete": "directory"})},
                title="Train.",
                **{"x-parser": {"add_help": False}},
            ),
        },
    }
    assert table_of(tmp_path, schema).replace("\t", " ").splitlines()[2:] == [
        "command 0 3 exact",
        "command 1 2 exact",
        "flag 0 --tag-list 0 Tags",
        "format 1",
        "path 2 /",
        "slot 0 - required , 1",
        "slot 1 1 optional",
        "slot 2 - optional",
        "slot 3 3 required",
        "spelling 0 --tag_list 0",
        "word 1 a -",
        "word 1 b -",
        "word 3 fit 1 Train",
    ]
    assert completions.table_path(Path("a/train.py")) == Path("a/.train.py.completions")


def test_the_parser_takes_what_is_offered(tmp_path):
    parse = module_of(tmp_path, samples.DEMO).parse_args
    records = [line.split("\t") for line in table_of(tmp_path, samples.DEMO).splitlines()]
    single = {r[1] for r in records if r[0] == "slot" and r[2] == "-" and len(r) == 4}
    given = [
        f"{flag[2]}={word[2]}"
        for flag in records
        if flag[0] in ("flag", "spelling") and flag[1] == "0" and flag[3] in single
        for word in records
        if word[:2] == ["word", flag[3]]
    ]
    assert {"--amp=false", "--gpu=-1", "--shuffle=yes", "--size=auto", "-o=sgd"} <= set(given)
    for word in given:
        parse([word])  # a refusal would exit


def test_only_free_text_falls_back_on_files(tmp_path):
    def offers_files(schema):
        return "\npath\t" in table_of(tmp_path, {"properties": {"a": schema}})

    assert offers_files({"type": ["string", "null"]})
    assert offers_files({"x-converter": "pathlib.Path"})
    assert not offers_files({"type": "number"})
    assert not offers_files({"type": "object"})
    assert not offers_files({"type": "string", "x-choices": "sorted(os.environ)"})
    assert not offers_files({"anyOf": [{"type": "integer"}, {"const": "auto"}]})


def test_vendor_writes_a_table_that_the_hook_reads(terminal):
    folder = terminal.home / "vendored"
    write(folder / "train.py")
    schema = write_schema(folder, one_flag("zebra"))
    done = argsmith("vendor", schema, "train_args.py", "--script", "train.py", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert terminal.tab("python ../vendored/train.py --zeb") == "--zebra "


def test_parsers_that_cannot_share_a_command_line_are_kept_apart(tmp_path):
    schema = {**one_flag("first"), "x-parsers": {"tool": {"type": "object", **one_flag("second")}}}
    assert "--second" not in table_of(tmp_path, schema)


def test_choices_that_cannot_be_typed_are_left_out(tmp_path):
    table = table_of(tmp_path, {"properties": {"a": {"enum": ["", "x\ty", "x\ny", "\x1b", "ok"]}}})
    assert [line.split("\t")[2] for line in table.splitlines() if line.startswith("word")] == ["ok"]


@pytest.mark.parametrize(
    ("prog", "expected"),
    [("my-tool", "my-tool"), ("train.py", "train.py"), ("python -m x", "demo"), ("$(x)", "demo")],
)
def test_command_name(tmp_path, prog, expected):
    assert command_name(model_of(tmp_path, {"x-parser": {"prog": prog}})) == expected


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("*.{yaml,yml}", ("*.yaml", "*.yml")),
        ("*.[ch]", ("*.c", "*.h")),
        ("runs/ckpt-??[0-9].pt", ("ckpt-*.pt",)),
        ("runs/", ("/",)),
        ("$(x){", ("*x*",)),
    ],
)
def test_globs(glob, expected):
    assert globs(glob) == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("One\n\tline. Two.", "One line"),
        ("A size, e.g. Large or 0.5", "A size, e.g. Large or 0.5"),
        ("\x1b[31m red", "[31m red"),
        ("word " * 40, "word " * 14 + "word..."),
    ],
)
def test_summary(description, expected):
    assert summary(description) == expected


def test_shellcheck(tmp_path):
    files = [install(tmp_path, samples.DEMO, "bash"), samples.save_hook(tmp_path, "bash")]
    done = subprocess.run(
        [needs.program("shellcheck"), *files], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("path", SCHEMAS, ids=lambda path: path.name)
def test_the_longest_flags_of_our_schemas(terminal, path):
    module = load(path)
    shown = [a for a in module.command.arguments if a.hidden is not True]
    flags = [flag for a in (*shown, *module.command.builtin_flags) for flag in a.flags]
    add_script(terminal.home / "repo/ours.py", completions.table(module))
    for flag in sorted(flags, key=len)[-2:]:
        assert terminal.tab(f"python ours.py {flag[:-1]}") == f"{flag} "


@pytest.mark.parametrize(
    ("shell", "place"),
    [
        ("bash", ".local/share/bash-completion/completions/demo"),
        ("zsh", ".zfunc/_demo"),
        ("fish", ".config/fish/completions/demo.fish"),
    ],
)
def test_the_shell_loads_an_installed_file_at_the_first_tab(start, tmp_path, request, shell, place):
    write(tmp_path / place, install(tmp_path, samples.DEMO, shell).read_text(encoding="utf-8"))
    start_up = {"zsh": "fpath=(~/.zfunc $fpath); autoload -Uz compinit; compinit"}.get(shell, "")
    terminal = start(
        shell, request.getfixturevalue("bash_completion") * (shell == "bash") + start_up
    )
    assert terminal.tab("demo --bat") == "--batch-size "
    assert terminal.tab("demo --odd i") == "it's "


@pytest.mark.parametrize("shell", samples.SHELLS)
def test_a_table_beside_a_script_beats_an_installed_command_of_its_name(start, tmp_path, shell):
    installed = install(tmp_path, {"x-parser": {"prog": "train.py"}, **one_flag("zero")}, shell)
    add_script(tmp_path / "train.py", table_of(tmp_path, one_flag("zebra")))
    write(tmp_path / "bin/train.py").chmod(0o755)
    terminal = start(shell, f"source {installed}\nsource {samples.save_hook(tmp_path, shell)}")
    assert terminal.tab("./train.py --ze") == "--zebra "
    assert terminal.tab("train.py --ze") == "--zero "
