"""Scripts that have a vendor table: rules, history, config files and `--fix`."""

import contextlib
import io
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argsmith.render import python
from argsmith.schema.loader import load
from support.project import import_file
from support.scanning import SCRIPT, VENDORED, found, run, scan, write

RUN = "python train.py --data d"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"{RUN} --epochs 0 --name A", ["bad-value --epochs", "bad-value --name"]),
        (f"{RUN} --epochs $E --name $N --amp=$A --mix.web $W --optimizer $O", []),
        (f"{RUN} --epoch 3", ["unknown-flag --epoch"]),
        (f"{RUN} --loss_scale 2 --amp", []),
        (f"{RUN} --loss-scale $S", ["rule --loss-scale"]),
        (f'{RUN} --loss-scale 2 "$@"', []),
        (f"{RUN} --epochs 900", ["rule --epochs"]),
        (f"{RUN} --amp true", ["bad-value --amp"]),
        (f"{RUN} --fp16 --lr 1", ["removed --fp16", "renamed --lr"]),
        (f"{RUN} --tensorboard", ["deprecated --tensorboard"]),
        (f"{RUN} --optimizer.momentum 1", ["bad-value --optimizer.momentum"]),
        (f"{RUN} --optimizer.name $O --optimizer.momentum 1", []),
        (f"{RUN} --optimizer.momentum 1 ...", []),
        (f"{RUN} --mix.web x", ["bad-value --mix.web"]),
        ("python train.py --amp", ["missing train.py"]),
        ("APP_DATA=d python train.py", []),
        ("export APP_DATA=$1\npython train.py", []),
        (f"APP_EPOCHS=many {RUN}", ["bad-value many"]),
        (f"APP_NUM_EPOCHS=3 APP_FP16=1 {RUN}", ["renamed 3", "removed 1"]),
        ("APP_DATA=$1 python train.py", []),
        ("APP_DATA=d true\npython train.py", ["missing train.py"]),
        ("python train.py --config yours.yaml", []),
        ("python train.py --config $CONFIG --loss-scale 2", []),
        ("python train.py --config base.yaml --loss-scale 2", []),
        ("python train.py --config empty.yaml", ["missing train.py"]),
    ],
)
def test_a_line(tmp_path, monkeypatch, line, expected):
    monkeypatch.setenv("APP_EPOCHS", "the scanner's own variables do not count")
    files = {"job.sh": f"{line}\n", "base.yaml": "data: d\namp: true\n", "empty.yaml": ""}
    report = scan(tmp_path, {**VENDORED, **files})
    assert found(tmp_path, report) == expected
    assert len(report["checked"]) == 1


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.yaml", "amp: true\noptimizer:\n  momentum: 1\n", []),
        ("a.yaml", "loss_scale: 2\n", []),
        ("a.yaml", "epoch: 3\noptimizer:\n  lrr: 1\n", ["unknown-key epoch", "unknown-key lrr"]),
        ("a.yaml", "epochs: x\noptimizer:\n  lr: 0\n", ["bad-value epochs", "bad-value lr"]),
        ("a.yaml", "optimizer:\n  name: adam\n  momentum: 1\n", ["bad-value momentum"]),
        ("a.yaml", "fp16: true\nlr: 1\n", ["removed fp16", "renamed lr"]),
        ("a.yaml", "amp: true\ntensorboard: true\n", ["deprecated tensorboard"]),
        ("a.yaml", "amp: true\nextends: gone.yaml\n", ["bad-file extends"]),
        ("a.yaml", "amp: true\nname: ]\n", ["bad-file name"]),
        ("a.yaml", "epoch: 3  # argsmith: ignore\n", []),
        ("a.json", '{"amp": true,\n "optimizer": {"lr": "x"}}', ['bad-value "lr']),
        ("a.toml", "# lr = 1\namp = true\n[optimizer]\nlr = 0\n", ["bad-value lr"]),
        ("a.toml", "optimizer = { name = 'sgd', lrr = 1 }\n", ["unknown-key lrr"]),
    ],
)
def test_a_listed_config_file(tmp_path, name, text, expected):
    report = scan(tmp_path, {**VENDORED, f"configs/{name}": text})
    assert found(tmp_path, report) == expected
    assert report["config_files"] == [f"configs/{name}"]


def test_a_named_config_file_and_its_base_are_reported_once(tmp_path):
    files = {
        "jobs/job.sh": f"{RUN} --config runs/a.yaml\ncd runs\npython ../train.py --config=a.yaml\n",
        "runs/a.yaml": "extends: ../base.yaml\nepoch: 1\n",
        "base.yaml": "data: d\nnmae: x\n",
    }
    report = scan(tmp_path, {**VENDORED, **files})
    places = [(each["file"], each["line"], each["help"]) for each in report["findings"]]
    assert places == [
        ("base.yaml", 2, "did you mean `name`?"),
        ("runs/a.yaml", 2, "did you mean `epochs`?"),
    ]


def test_a_script_that_imports_the_module_needs_no_script_key(tmp_path):
    project = VENDORED["pyproject.toml"].replace('script = "train.py"\n', "")
    files = {"pyproject.toml": project, "train_args.py": "", "job.sh": f"{RUN} --fp16\n"}
    assert found(tmp_path, scan(tmp_path, {**VENDORED, **files})) == ["removed --fp16"]


def test_a_script_with_its_own_parser_is_not_the_modules(tmp_path):
    own = "import argparse, train_args\np = argparse.ArgumentParser()\np.add_argument('--fp16')\n"
    files = {"own.py": own + "train_args.from_config(vars(p.parse_args()))\n", "train_args.py": ""}
    report = scan(tmp_path, {**VENDORED, **files, "job.sh": "python own.py --fp16 1\n"})
    assert (len(report["checked"]), report["findings"]) == (1, [])


def test_fix_gives_two_old_keys_no_single_name(tmp_path):
    schema = VENDORED["train.schema.yaml"].replace("[num_epochs]", "[num_epochs, n]")
    files = {"train.schema.yaml": schema, "configs/a.yaml": "num_epochs: 1\nn: 2\n"}
    scan(tmp_path, {**VENDORED, **files}, "--fix")
    assert (tmp_path / "configs/a.yaml").read_text() == "epochs: 1\nn: 2\n"


def test_a_script_that_adds_to_the_parser_may_have_any_flag(tmp_path):
    script = "import train_args\np = train_args.build_parser()\np.add_argument('--own')\n"
    files = {"train.py": script + "p.parse_args()\n", "job.sh": f"{RUN} --own 1\n"}
    assert scan(tmp_path, {**VENDORED, **files})["findings"] == []


def test_a_secret_is_not_shown(tmp_path):
    write(tmp_path, {**VENDORED, "job.sh": f"{RUN} --token hunter2 --bad\n"})
    status, printed = run(tmp_path, "scan")
    assert status == 1 and "--token" in printed and "hunter2" not in printed


FIXES = {
    "job.sh": (
        f"\ufeffA='--num_epochs=3'\r\n{RUN} $A --lr 1 \\\r\n --no-keep --half  # --lr é\r\n",
        f"\ufeffA='--epochs=3'\r\n{RUN} $A --optimizer.lr 1 \\\r\n --no-cache --amp  # --lr é\r\n",
    ),
    "README.md": (
        f"--lr\n\n```\n$ {RUN} --lr 1\n```",
        f"--lr\n\n```\n$ {RUN} --optimizer.lr 1\n```",
    ),
    "sweep.yaml": (
        "program: train.py\nparameters:\n  data: {value: d}\n  'lr': {values: [1, 2]}\n",
        "program: train.py\nparameters:\n  data: {value: d}\n  'optimizer.lr': {values: [1, 2]}\n",
    ),
    "configs/a.yaml": (
        "# é\rnum_epochs:   3 # lr\r\nlr: 1\noptimizer: {name: sgd}",
        "# é\repochs:   3 # lr\r\noptimizer.lr: 1\noptimizer: {name: sgd}",
    ),
    "configs/a.json": ('{"lr" : 1}', '{"optimizer.lr" : 1}'),
    "configs/a.toml": (
        "lr = 1\n[optimizer]\nname = 'sgd'\n",
        "\"optimizer.lr\" = 1\n[optimizer]\nname = 'sgd'\n",
    ),
}


def test_fix_changes_the_names_and_no_other_byte(tmp_path):
    write(tmp_path, {**VENDORED, **{name: before for name, (before, _) in FIXES.items()}})
    (tmp_path / "latin.sh").write_bytes(f"# é\n{RUN} --half".encode("latin-1"))
    (tmp_path / "job.sh").chmod(0o755)
    assert "of which --fix rewrites 11" in run(tmp_path, "scan")[1]
    assert run(tmp_path, "scan", "--fix")[0] == 0
    for name, (_, after) in FIXES.items():
        assert (tmp_path / name).read_bytes() == after.encode()
    assert (tmp_path / "latin.sh").read_bytes() == f"# é\n{RUN} --amp".encode("latin-1")
    assert (tmp_path / "job.sh").stat().st_mode & 0o777 == 0o755
    assert scan(tmp_path, {})["findings"] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("job.sh", f"A=--half\n{RUN} $A\npython other.py $A\n"),
        ("job.sh", f"A=--half\n{RUN} $A\npython elsewhere.py $A\n"),
        ("job.sh", f"export A=--half\n{RUN} $A\nbash other.sh\n"),
        ("job.sh", f"A=half\n{RUN} --$A\n"),
        ("configs/a.yaml", "num_epochs: 1\nepochs: 2\n"),
    ],
)
def test_fix_leaves_what_it_cannot_change_safely(tmp_path, name, text):
    other = "import argparse\np = argparse.ArgumentParser()\np.add_argument('--half', nargs='?')\n"
    report = scan(tmp_path, {**VENDORED, name: text, "other.py": other + "p.parse_args()"}, "--fix")
    assert "renamed" in [each["rule"] for each in report["findings"]]
    assert (tmp_path / name).read_text() == text


USES = [
    "--data d", "--epochs 3", "--epochs 0", "--epochs x", "--epochs=900", "--num-epochs 4", "--amp",
    "--amp=false", "--no-cache", "--loss-scale 2", "--name run", "--name Run", "--fp16", "--bad 1",
    "--mix.web 1", "--mix.web x", "--optimizer sgd", "--optimizer.name sgd", "--optimizer.eps 1",
    "--optimizer.momentum 1", "--optimizer.lr 0", "--lr 1", "--token short", "word", "--epochs",
]  # fmt: skip


@pytest.mark.thorough
def test_the_verdict_is_the_modules_and_unknown_values_add_no_finding(tmp_path):
    write(tmp_path, VENDORED)
    (tmp_path / "train_args.py").write_text(python.source(load(tmp_path / "train.schema.yaml")))
    module = import_file(tmp_path / "train_args.py")

    def is_accepted(line):
        with contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(SystemExit):
            return bool(module.parse_args(shlex.split(line)))
        return False

    def errors(lines):
        job = "".join(f"python train.py {line}\n" for line in lines)
        report = scan(tmp_path, {"job.sh": job})
        assert report["skipped"] == []
        return {each["line"] - 1 for each in report["findings"] if each["severity"] == "error"}

    uses = st.lists(st.sampled_from(USES), max_size=4)

    @given(st.lists(st.tuples(uses, st.booleans()), min_size=30, max_size=30), st.randoms())
    @settings(max_examples=15)
    def compare(drawn, random):
        lines = [" ".join(["--data d"] * has_data + each) for each, has_data in drawn]
        assert errors(lines) == {at for at, line in enumerate(lines) if not is_accepted(line)}
        good = [line.split() for line in lines if is_accepted(line)]
        blurred = [" ".join(random.choice([word, "$X"]) for word in words) for words in good]
        assert errors(blurred) == set()

    compare()


def test_our_own_completion_files_hold_no_command_lines(tmp_path):
    write(tmp_path, {"train.py": SCRIPT})
    assert run(tmp_path, "init", "train")[0] == 0
    assert run(tmp_path, "generate", "--only", "completions")[0] == 0
    report = scan(tmp_path, {})
    assert (report["checked"], report["skipped"]) == ([], [])
