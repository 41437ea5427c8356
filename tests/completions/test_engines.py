"""What Tab does with a command's own words. The same cases hold in every shell."""

import pytest

from completions import samples

# The words typed, and the last word after Tab. A space at its end means that it was finished.
CASES = {
    "flags": [
        ("--bat", "--batch-size "),
        ("--batch_s", "--batch_size "),
        ("--no-a", "--no-amp "),
        ("--vers", "--version "),
        ("--hel", "--help "),
        ("--amp --batch-size 3 --opt", "--optimizer "),
        ("--metrics loss --opt", "--optimizer "),
    ],
    "no hidden flags or subcommands": [
        ("--secr", "--secr"),
        ("--worke", "--worke"),
        ("intern", "intern"),
        ("--secret value ev", "eval "),
    ],
    "choices": [
        ("--optimizer s", "sgd "),
        ("-o s", "sgd "),
        ("--optimizer=s", "--optimizer=sgd "),
        ("--optimizer=adam --device cp", "cpu "),
        ("--gpu -", "-1 "),
        ("--size au", "auto "),
        ("--optim sg", "sg"),
        ("--batch-size con", "con"),
        ("--batch_size ev", "ev"),
    ],
    "short flags in one word": [
        ("-vo s", "sgd "),
        ("-qqvo s", "sgd "),
        ("-vo ev", "ev"),
        ("-vo sgd ev", "eval "),
        ("-vosgd ev", "eval "),
        ("-ov ev", "eval "),
        ("-vq ev", "eval "),
        ("-vxo ev", "eval "),
        ("-os", "-osgd "),
        ("-vos", "-vosgd "),
    ],
    "colons and equals signs": [
        ("--device cu", "cuda:0 "),
        ("--device cuda:", "cuda:0 "),
        ("--device=cu", "--device=cuda:0 "),
        ("--device=cuda:", "--device=cuda:0 "),
        ("--device x", "xla:"),
        ("--device k=", "k=v "),
        ("--device=k=", "--device=k=v "),
        ("--device xla:0 ev", "eval "),
    ],
    "words and booleans": [
        ("--shuffle y", "yes "),
        ("--clip no", "none "),
        ("--pin t", "true "),
        ("--pin --opt", "--optimizer "),
        ("--amp=f", "--amp=false "),
        ("--amp fal", "fal"),
        ("--amp ev", "eval "),
    ],
    "lists": [
        ("--metrics loss t", "top1 "),
        ("--metrics loss top1 ev", "ev"),
        ("--metrics=loss ev", "eval "),
        ("--pair left r", "right "),
        ("--pair left right ev", "eval "),
        ("--split t", "train "),
        ("--split train t", "test "),
        ("--step 5:e", "5:epochs "),
        ("--inputs a.yaml,conf/b", "a.yaml,conf/base.yaml "),
        ("--launch x --opt", "--opt"),
    ],
    "paths": [
        ("--out lo", "logs2/"),
        ("--out my", "my runs/"),
        ("--out=my", "--out=my runs/"),
        (r"--weights my\ runs/first.p", "my runs/first.pt "),
        ("--weights 'my runs/first.p", "my runs/first.pt "),
        ('--weights "my runs/first.p', "my runs/first.pt "),
        ('--weights "my runs"/first.p', "my runs/first.pt "),
        ("--weights w", "w$(touch ran) 'x'.pt "),
        ("--weights zone:a", "zone:a=b.pt "),
        ("--weights conf/.d", "conf/.dotted "),
        ("--weights ../repo/logs.", "../repo/logs.txt "),
        ("--recipe co", "conf/"),
        ("--recipe conf/b", "conf/base.yaml "),
        ("--recipe=conf/m", "--recipe=conf/more.yml "),
        ("--name logs.", "logs.txt "),
        ("--config conf/m", "conf/more.yml "),
    ],
    "subcommands": [
        ("ev", "eval "),
        ("sc", "score "),
        ("eval --f", "--fast "),
        ("score --f", "--fast "),
        ("eval --batch", "--batch"),
        ("export on", "onnx "),
        ("export engine --precision ", "half "),
        ("--batch-size 3 export onnx --opset ", "17 "),
        ("--name eval --bat", "--batch-size "),
        ("--name eval exp", "export "),
        ("--name 'a eval' exp", "export "),
        ("--name '' exp", "export "),
        ("--clip -1e-3 'eval' --f", "--fast "),
    ],
    "positionals": [
        (r"eval my\ runs/", "my runs/first.pt "),
        (r"eval --fast x my\ runs/", "my runs/first.pt "),
        ("eval a.pt logs.", "logs."),
        ("move al", "alpha "),
        ("move ome", "ome"),
        ("move alpha be", "beta "),
        ("move alpha --mode copy ome", "omega "),
        ("move -- --mo", "--mo"),
        ("move -- al", "alpha "),
    ],
}


@pytest.fixture(params=["demo", "python train.py"])
def program(request):
    return request.param


@pytest.mark.parametrize("topic", CASES)
def test_tab(terminal, program, topic):
    results = [(typed, terminal.tab(f"{program} {typed}")) for typed, _ in CASES[topic]]
    assert [result for result in results if result not in CASES[topic]] == []


def test_a_list_in_one_word_can_go_on(terminal, program):
    ending = " " if terminal.shell == "fish" else ""  # fish decides that itself
    assert terminal.tab(f"{program} --tags red,g").rstrip(",") == f"red,green{ending}"
    assert (
        terminal.tab(f"{program} --tags=red,red,g").rstrip(",") == f"--tags=red,red,green{ending}"
    )


@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_a_choice_is_one_literal_word(terminal, quote):
    results = [terminal.tab(f"demo --odd {quote}{word[0]}") for word in samples.ODD_WORDS]
    assert results == [f"{word} " for word in samples.ODD_WORDS]


def test_home_and_variables_lead_to_files(terminal):
    for folder in ("~", "$HOME"):
        result = terminal.tab(f"demo --recipe {folder}/repo/conf/b")
        assert result == f"{terminal.home}/repo/conf/base.yaml "


def test_listings(terminal, program):
    assert terminal.listed(f"{program} --optimizer ") == {"sgd", "adam", "adamw"}
    assert terminal.listed(f"{program} export ") == {"onnx", "engine"}
    assert terminal.listed(f"{program} ") == {"eval", "score", "export", "move"}
    assert terminal.listed(f"{program} --s") == {"--shuffle", "--size", "--split", "--step"}


def test_no_flag_of_the_launcher_is_listed(terminal):
    listed = terminal.listed("python train.py move -")
    assert {"-h", "--help", "--mode"} <= listed <= {"-h", "--help", "--mode", "--config"}


def test_descriptions_are_shown_as_written(terminal, program):
    listing = terminal.listing(f"{program} --")
    assert "--batch-size" in listing
    assert "More is faster" not in listing
    for description in ("Samples in a step", samples.ODD_HELP, "(deprecated) The old way"):
        assert (description in listing) == (terminal.shell != "bash"), listing


def test_the_words_after_the_cursor_do_not_count(terminal, program):
    words = terminal.words(f"{program} --optimizer s eval" + "\x02" * len(" eval"))
    assert [word.replace("X", "") for word in words if word != "X"][-2:] == ["sgd", "eval"]


def test_an_earlier_command_on_the_line_does_not_count(terminal, program):
    assert terminal.listed(f"demo eval; {program} export ") == {"onnx", "engine"}


def test_a_redirection_gets_file_names(terminal, program):
    assert {"logs.txt", "logs2/"} == terminal.listed(f"{program} --optimizer > logs")


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_second_tab_in_bash_keeps_the_quoting(start, tmp_path, quote):
    """Two words that part at a special character share its backslash, which bash inserts."""
    schema = {"properties": {"odd": {"enum": ["a$1", "a`2"]}}}
    terminal = start("bash", f"source {samples.install(tmp_path, schema, 'bash')}")
    assert terminal.tab(f"demo --odd {quote}a\t\t$") == "a$1 "
