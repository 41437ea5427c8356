"""What is found in a job script, and what must not be."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argsmith.execution.shell.reading import read_commands
from argsmith.execution.shell.text import Text
from support import needs, repositories
from support.scanning import SCRIPT, found, scan

RUN = "python train.py --data d"

STALE = [
    (f"{RUN} --rate 1", ["unknown-flag --rate"]),
    (f"{RUN} --c 1 --lr x --b=2", ["unknown-flag --c", "bad-value x", "unknown-flag --b=2"]),
    (f"{RUN} --arch=vgg", ["bad-value --arch=vgg"]),
    (f"{RUN} --size 1 --amp", ["word-count --size"]),
    (f"{RUN} --lr", ["word-count --lr"]),
    (f"{RUN} --amp yes", ["extra-word yes"]),
    (f"{RUN} --steps 1 x $MORE", ["bad-value x"]),
    ("python train.py --lr $LR", ["missing train.py"]),
    ("python train.py --dataa d", ["unknown-flag --dataa"]),
    (f'{RUN} --bad "$@"', ["unknown-flag --bad"]),
    (f"{RUN} \\\n  --amp \\\n  --bad", ["unknown-flag --bad"]),
    (f"{RUN} > log --bad 2>&1", ["unknown-flag --bad"]),
    (f"{RUN} --bad | tee log &", ["unknown-flag --bad"]),
    (f"if ! {RUN} --bad > log; then exit 1; fi", ["unknown-flag --bad"]),
    (f"while ! {RUN} --bad; do sleep 1; done", ["unknown-flag --bad"]),
    (f"OUT=$({RUN} --bad)", ["unknown-flag --bad"]),
    (f"LR=fast\n{RUN} --lr $LR", ["bad-value fast"]),
    (f'export LR=fast\n{RUN} --lr "${{LR}}"', ["bad-value fast"]),
    (f"{RUN} --lr ${{LR:-fast }}", ["bad-value fast"]),
    (f": ${{LR:=fast }}\n{RUN} --lr $LR", ["bad-value fast"]),
    (f'A="--amp \\\n --bad"\nA="$A --lr 1"\n{RUN} $A', ["unknown-flag --bad"]),
    (f'A=(--lr 1\n  # no\n  --bad)\nA+=(--amp)\n{RUN} "${{A[@]}}"', ["unknown-flag --bad"]),
    (f'A=--amp\n[ -n "$X" ] && A+=" --bad"\n{RUN} $A', ["unknown-flag --bad"]),
    (f"if x; then A=--amp; else A=--bad; fi\n{RUN} $A", ["unknown-flag --bad"]),
    (f"case $1 in a) A=--amp;; b) A=--bad;; esac\n{RUN} $A", ["unknown-flag --bad"]),
    (f"for a in resnet vgg vit; do {RUN} --arch $a; done", ["bad-value vgg"]),
    (f"for e in 1 2; do for a in vit vgg; do {RUN} --arch $a; done; done", ["bad-value vgg"]),
    (f"while read lr; do {RUN} --lr $lr --bad; done < rates", ["unknown-flag --bad"]),
    (f"A=--bad\ngo() {{ {RUN} $A; }}\ngo", ["unknown-flag --bad"]),
    (f'go() {{ {RUN} --arch $1 "${{@:2}}"; }}\ngo vit\ngo vgg', ["bad-value vgg"]),
    (f'go() {{ {RUN} "$@"; }}\ngo --amp\ngo --bad', ["unknown-flag --bad"]),
    (f"A=--bad\nnever_called() {{ {RUN} $A; }}", ["unknown-flag --bad"]),
    (f"A=(vgg vit)\n{RUN} --arch ${{A[$SLURM_ARRAY_TASK_ID]}}", ["bad-value vgg"]),
    (f"{RUN} \\\n  `# why` \\\n  --bad", ["unknown-flag --bad"]),
    (f'srun bash -c "{RUN} --bad"', ["unknown-flag --bad"]),
    (f"export A=--bad\nbash -euo pipefail -c '{RUN} $A'", ["unknown-flag --bad"]),
    (f'sbatch --wrap="{RUN} --bad"', ["unknown-flag --bad"]),
    (f'CMD="{RUN} --bad > log"\neval $CMD', ["unknown-flag --bad"]),
    (f'CMD="{RUN} --bad"\necho $CMD\n$CMD', ["unknown-flag --bad"]),
    (f'cd "$(dirname "$0")"\n{RUN} --bad', ["unknown-flag --bad"]),
    ("cd jobs && python ../train.py --data d --bad", ["unknown-flag --bad"]),
    ("python $ROOT/train.py --data d --lr 1 --bad", ["unknown-flag --bad"]),
    (f"echo 'oops\n{RUN} --bad", ["unknown-flag --bad"]),
    (f"# é 学\nX=é\n{RUN} --lr 1 --é", ["unknown-flag --é"]),
]

FINE = [
    f"{RUN} --ep 3 --lr=1e-3 --size 1 2 --steps 1 2 3",
    f"{RUN} --lr $(cat lr) --epochs $1 --arch <ARCH> --size ${{SIZE}}",
    f"{RUN} --lr `cat lr` --epochs $((N * 2)) --arch vit_$SIZE",
    f"{RUN} --epochs <number of epochs> --lr=$LR",
    f"{RUN} --$FLAG value -$X",
    f"{RUN} $FLAG value",
    'python train.py "$@"',
    "python train.py --lr $@",
    "python train.py --lr 1 ...",
    "python train.py $ARGS",
    "python train.py @args.txt",
    "python train.py --help",
    "cat list | xargs python train.py",
    f"xargs -I% {RUN} --epochs % < list",
    f"xargs {RUN} --epochs < list",
    f"parallel {RUN} --epochs ::: 1 2",
    'go() { "$@" --data d; }\ngo python train.py --lr 1',
    f"go() {{ shift; {RUN} --lr $1; go; }}\ngo fast 1",
    f"S=1,2; IFS=,; {RUN} --size $S",
    f'E=none; eval "$(cat settings)"; {RUN} --epochs $E',
    f"declare -l A=ViT; {RUN} --arch $A",
    f"A=(--amp --bad); unset 'A[1]'; {RUN} ${{A[@]}}",
    "A=(--data d); python train.py $A",
    RUN + " --epochs {{ epochs }}",
    f"LR=\n{RUN} --lr $LR",
    f'LR=""\n{RUN} --lr "$LR"',
    "python train.py \\\n  --data",
    f"LR=fast\nLR=1\n{RUN} --lr $LR",
    f"LR=1\n(LR=fast)\n{RUN} --lr $LR",
    f"LR=1\nLR=fast true\n{RUN} --lr $LR",
    f"LR=fast\nread LR\n{RUN} --lr $LR",
    f"LR=fast\nunset LR\n{RUN} --lr $LR",
    f"LR=fast\nsource settings.sh\n{RUN} --lr $LR",
    f"LR=fast\npick() {{ LR=1; }}\npick\n{RUN} --lr $LR",
    f"LR=fast\ngo() {{ {RUN} --lr $LR; }}\nLR=1\ngo",
    f"LR=fast\nbash -c '{RUN} --lr $LR'",
    f"LR=$1\n{RUN} --lr ${{LR:-1}} ${{AMP:+--amp}}",
    f'for a in vit vgg; do if [ "$a" = vit ]; then {RUN} --arch $a; fi; done',
    f"for a in vit vgg; do [ $a = vgg ] && continue; {RUN} --arch $a; done",
    f"for e in {{1..3}} *.txt; do {RUN} --epochs $e; done",
    f"if x; then A=--amp; else A=--other; fi\nif x; then {RUN} $A; fi",
    'A=--amp\nif x; then A="$A --data d"; fi\npython train.py $A',
    f"{RUN} --amp # --bad",
    f"{RUN} --bad  # argsmith: ignore",
    f"# argsmith: ignore\n{RUN} \\\n  --bad",
    f"A=--bad  # argsmith: ignore\n{RUN} $A",
]

NO_COMMANDS = [
    f"# {RUN} --bad",
    f"echo {RUN} --bad",
    f'echo "{RUN} --bad" > job.sh',
    f"printf '%s\\n' {RUN} --bad",
    f"cat <<EOF\n{RUN} --bad\nEOF",
    f'CMD="{RUN} --bad"',
    f'log() {{ echo "$@"; }}\nlog {RUN} --bad',
    f"! {RUN} --bad",
    "sbatch --job-name train.py --arch x86 job.sh",
    "git add train.py --force",
    "sudo cp train.py backup.py",
    "uv run black train.py --check",
    "python -m pylint train.py --disable=all",
    "python -c 'print(1)' train.py --bad",
    "some-linter train.py --strict",
]

LAUNCHERS = [
    "python3.11 -u -W ignore train.py",
    "./train.py",
    "CUDA_VISIBLE_DEVICES=0 $PYTHON train.py",
    "python -m train",
    "python -m pkg.cli",
    "python -m pkg",
    "torchrun --nproc-per-node 8 --rdzv-id test train.py",
    "torchrun --nnodes=2 -m pkg.cli",
    "python -m torch.distributed.launch --use_env train.py",
    "python -m torch.distributed.run --nproc_per_node 2 --module pkg.cli",
    "accelerate launch --config_file a.yaml train.py",
    "deepspeed --num_gpus 2 train.py",
    "srun -p gpu singularity exec --nv image.sif python train.py",
    "nohup uv run train.py",
    "our-own-launcher --gpus 2 train.py",
    "python -m their.launcher --gpus 2 train.py",
]


def scan_job(folder, text):
    return scan(folder, {"train.py": SCRIPT, "jobs/job.sh": f"{text}\n"})


@pytest.mark.parametrize(("text", "expected"), STALE)
def test_a_stale_line_is_found_at_its_word(tmp_path, text, expected):
    assert found(tmp_path, scan_job(tmp_path, text)) == expected


@pytest.mark.parametrize("text", FINE)
def test_a_line_that_may_work_is_no_finding(tmp_path, text):
    report = scan_job(tmp_path, text)
    assert report["findings"] == []
    reasons = {each["reason"] for each in report["skipped"]}
    assert report["checked"] or reasons == {"marked `argsmith: ignore`"}


@pytest.mark.parametrize("text", NO_COMMANDS)
def test_what_does_not_start_the_script_is_not_checked(tmp_path, text):
    report = scan_job(tmp_path, text)
    assert report["findings"] == report["checked"] == []


@pytest.mark.parametrize("start", LAUNCHERS)
def test_the_script_is_found_behind_a_launcher(tmp_path, start):
    files = dict.fromkeys(["train.py", "pkg/cli.py", "pkg/__main__.py"], SCRIPT)
    report = scan(tmp_path, {**files, "job.sh": f"{start} --data d --bad\n"})
    assert found(tmp_path, report) == ["unknown-flag --bad"]


def test_a_space_after_a_backslash_ends_the_command(tmp_path):
    (finding,) = scan_job(tmp_path, f"{RUN} \\ \n  --amp")["findings"]
    assert finding["help"] == "a backslash continues a line only if no space follows it"


def test_cd_picks_among_scripts_of_one_name(tmp_path):
    other = SCRIPT.replace("--amp", "--fast")
    job = f"{RUN} --amp\ncd other\n{RUN} --fast\n{RUN} --amp\ncd ..\n{RUN} --amp\n"
    report = scan(tmp_path, {"train.py": SCRIPT, "other/train.py": other, "job.sh": job})
    assert [each["line"] for each in report["findings"]] == [4]


@pytest.mark.parametrize(
    "start", ["python $DIR/train.py", "cd $DIR; python train.py", "env -C other python train.py"]
)
def test_in_an_unknown_folder_any_script_of_the_name_will_do(tmp_path, start):
    files = {"train.py": SCRIPT, "other/train.py": SCRIPT.replace("--amp", "--fast")}
    job = f"{start} --data d --fast\n{start} --data d --bad\n"
    assert found(tmp_path, scan(tmp_path, {**files, "job.sh": job})) == ["unknown-flag --bad"]


@pytest.mark.parametrize(("name", "findings"), [("ours", 1), ("theirs", 0)])
def test_a_clone_may_be_of_another_repository(tmp_path, name, findings):
    job = f"git clone https://example.invalid/lab/{name}.git\ncd {name}\n{RUN} --bad"
    assert len(scan_job(tmp_path / "ours", job)["findings"]) == findings


def test_a_line_for_another_checkout_is_skipped(tmp_path):
    report = scan_job(tmp_path, "cd $ELSEWHERE\npython train.py --model m --workers 4")
    assert [each["reason"] for each in report["skipped"]] == ["the line may be for another program"]


def test_a_flag_in_a_variable_names_the_command_that_uses_it(tmp_path):
    (finding,) = scan_job(tmp_path, f"A=--bad\n\n{RUN} $A")["findings"]
    assert finding["message"] == "unknown flag --bad, in the command at jobs/job.sh:3:1"


PLAIN = st.text("ab-=é", min_size=1, max_size=3)
REFERENCE = st.sampled_from(["$A", "${A}", "${B[1]}", "${B[@]}", "${B[*]}", "${C:-x y}", "${A:-z}"])
PART = st.one_of(
    PLAIN,
    REFERENCE.map(lambda text: "${A}" if text == "$A" else text),
    st.sampled_from(["\\ ", "\\'", "''", '""', '"$A"', '" ${A} "', '"a\\"\\b\\\nc"']),
    st.text('a $"\\', max_size=3).map(lambda text: f"'{text}'"),
    st.lists(PLAIN | REFERENCE, max_size=3).map(lambda parts: f'"{" ".join(parts)}"'),
)


@given(st.lists(st.lists(PART, min_size=1, max_size=3).map("".join), max_size=4))
@settings(max_examples=200)
def test_words_are_those_that_bash_gives(words):
    start = "A='p  q'\nB=(r 's t')\n"
    line = " \\\n ".join(["show", "first", *words])
    show = """show() { for word; do printf '%s\\0' "$word"; done; }\n"""
    printed = repositories.run(needs.program("bash"), "-c", show + start + line)
    reading = read_commands(Text.at(start + line), lambda words: True)
    for command in reading.commands if not reading.broken else ():
        ours = [word.chars for word in command.variants[0][1:]]
        assert ours == printed.split("\0")[:-1], shlex.quote(line)
    assert reading.commands or reading.broken
