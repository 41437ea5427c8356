"""Finding the script behind its launcher, and leaving every other line alone."""

import pytest

from completions import samples
from completions.samples import add_script, one_flag, save_hook, table_of
from completions.terminal import write
from support.project import argsmith

LAUNCHES = [
    "python train.py",
    "python3 ./train.py",
    "python3.11 -u sub/train.py",
    "python3.99 -X importtime -W ignore train.py",
    "~/bin/python train.py",
    "python -m pkg.train",
    "python -um pkg.train",
    "python -m app",
    "python -m pdb train.py",
    "python -m cProfile -o out.prof train.py",
    "python -m torch.distributed.run --nproc_per_node 8 train.py",
    "python -m torch.distributed.launch --nproc_per_node=8 -m pkg.train",
    "./train.py",
    "sub/train.py",
    "./plain",
    r"python my\ work/train.py",
    "python 'my work/train.py'",
    'python "my work"/train.py',
    "python ~/launches/train.py",
    "python $HOME/launches/train.py",
    "torchrun --nproc_per_node 8 train.py",
    "torchrun --standalone --rdzv-endpoint=localhost:0 -- train.py",
    "torchrun -m --nproc_per_node 8 pkg.train",
    "accelerate launch train.py",
    "accelerate launch --config_file a.yaml --multi_gpu train.py",
    "deepspeed --include localhost:0,1 train.py",
    "deepspeed --module pkg.train",
    "uv run train.py",
    "uv run --with numpy python -u train.py",
    "uv run -m pkg.train",
    "uv run torchrun train.py",
    "srun ./train.py",
    "srun -c 4 -m block --gres=gpu:8 python train.py",
    "srun singularity exec image.sif torchrun --nnodes 2 train.py",
    "mpirun -np 4 --mca btl self -x A=1 python train.py",
    "CUDA_VISIBLE_DEVICES=0,1 python train.py",
    "A=x/y ./train.py",
    "env A=1 python train.py",
    "nohup python train.py",
    "pypy3 train.py",
    "mpiexec -n 2 ./train.py",
    "horovodrun -np 4 python train.py",
    "poetry run python train.py",
    # Wrappers, known or not.
    "conda run -n test --no-capture-output python train.py",
    "pixi run python train.py",
    "pixi run -e lint torchrun --nnodes 2 train.py",
    "apptainer exec --nv image.sif python train.py",
    "docker run --rm -m 4g -v a:/b image:latest python -m pkg.train",
    "nsys profile -o report python train.py",
    "perf stat -c 4 python train.py",
    "timeout 1h python train.py",
    "timeout -s INT 1h ./train.py",
    "sudo -E env A=1 nice -n 5 taskset -c 0-3 python train.py",
    "gdb -ex run --args python train.py",
    "ssh head python train.py",
    "git bisect run python train.py",
    "find . -exec ./train.py",
    "srun -p test -J black python train.py",
    "srun train.py",
    "uv run --with pytest --group lint train.py",
    "conda run -n black ./train.py",
    "sudo -n python train.py",
    "unheard-of --level 3 now python train.py",
    "unheard-of ./train.py",
    "unheard-of --level 3 -- train.py",
    "unheard-of run --gpus 2 train.py",
    "./other.py --gpus 2 python train.py",
    "python other.py --tries 2 python train.py",
    "cluster-launch --gpus 2 train.py",
    "python xla_spawn.py --num_cores 8 train.py",
    "kernprof -l train.py",
    "scalene train.py",
    # Modules that run a script.
    "python -m ipdb train.py",
    "python -mpdb train.py",
    "python -mpkg.train",
    "python -m pdb -c continue train.py",
    "python -m pdb -c continue -m pkg.train",
    "python -m coverage run --branch train.py",
    "python -m unheard_of --level 3 train.py",
    # The fixture sets PYTHON, LAUNCH and SCRIPT, and the alias.
    "$PYTHON train.py",
    '"$PYTHON" -u train.py',
    "timeout 1h $PYTHON -m pkg.train",
    "$LAUNCH train.py",
    "python $SCRIPT",
    "srun $NOT_SET train.py",
    "$HOME/bin/python train.py",
    "go2 train.py",
]
NOT_LAUNCHES = [
    "python",
    "python other.py",
    "python other.py train.py",
    "python -m black train.py",
    "python -m pytest -k train",
    "python -c pass train.py",
    "python -uc pass train.py",
    "python - train.py",
    "uv run ruff check train.py",
    "srun head train.py",
    "unknown train.py",
    "unknown --check train.py",
    "unknown readonly/train.py",
    "vim train.py",
    "vim ./train.py",
    "$EDITOR ./train.py",
    "sudo -E vim ./train.py",
    "git add train.py",
    "git add python ./train.py",
    "git diff -- train.py",
    "ruff check train.py",
    "ruff check ./train.py",
    "pytest sub/train.py",
    "uv run pytest train.py",
    "uv run --frozen pytest train.py",
    "uv run unknown train.py",
    "uv run --python=3.12 unknown train.py",
    "uv add --script-only x train.py",
    "conda run -n env pytest ./train.py",
    "timeout 1h python -m pytest train.py",
    "python -m coverage run -m pytest train.py",
    "python -m coverage report train.py",
    "python -m py_compile train.py",
    "python -m other train.py",
    "python -u other.py train.py",
    "python other.py ./train.py",
    "pre-commit run --files train.py",
    "streamlit run train.py",
    "grep python train.py",
    "sudo grep -n python train.py",
    "echo python train.py",
    "./other.py",
]


@pytest.fixture
def launches(terminal):
    folder = terminal.home / "launches"
    table = table_of(terminal.home, one_flag("zebra"))
    for place in ("train.py", "sub/train.py", "pkg/train.py", "my work/train.py", "plain"):
        add_script(folder / place, table)
    add_script(folder / "app/__main__.py", table)
    write(folder / "other.py").chmod(0o755)
    add_script(folder / "readonly/train.py", table)
    (folder / "readonly/train.py").chmod(0o644)
    terminal.cd(folder)
    terminal.run("export PYTHON=python3 LAUNCH='torchrun --nnodes 2' SCRIPT=train.py EDITOR=vi")
    terminal.run("alias go2='torchrun --nnodes 2'")
    return terminal


def test_launchers(launches):
    # In bash, the first Tab may load a completion that takes the place of the hook.
    lines = LAUNCHES * 2 if launches.shell == "bash" else LAUNCHES
    assert [line for line in lines if launches.tab(f"{line} --zeb") != "--zebra "] == []


def test_expansions_that_fish_does_not_have(start, tmp_path, bash_completion):
    add_script(tmp_path / "train.py", table_of(tmp_path, one_flag("zebra")))
    for shell, start_up in (("bash", bash_completion), ("zsh", "")):
        terminal = start(shell, f"{start_up}source {save_hook(tmp_path, shell)}")
        for python in ("${PYTHON}", "${PYTHON:-python3}", "$(echo python)"):
            assert terminal.tab(f"{python} train.py --zeb") == "--zebra "
        assert terminal.tab("${TOOL:-vim} ./train.py --zeb") == "--zeb"


def test_lines_that_do_not_run_the_script(launches):
    assert [line for line in NOT_LAUNCHES if launches.tab(f"{line} --zeb") != "--zeb"] == []
    launches.trace.unlink(missing_ok=True)  # fish's own completion for Python starts it


def test_files_are_completed_where_there_is_no_table(launches):
    for line in ("python", "python other.py", "torchrun --nnodes 2", "./other.py", "unknown"):
        assert launches.tab(f"{line} tra") == "train.py "
    assert launches.tab("unknown ./train.py oth") == "other.py "  # it may be no wrapper
    launches.trace.unlink(missing_ok=True)


def test_a_module_on_pythonpath(terminal):
    add_script(terminal.home / "src/far/train.py", table_of(terminal.home, one_flag("zebra")))
    terminal.run("export PYTHONPATH=/nowhere:$HOME/src")
    result = terminal.tab("python -m far.train --zeb")
    terminal.run("export PYTHONPATH=")
    assert result == "--zebra "


def test_each_repository_has_its_own_flags(terminal):
    write(terminal.home / "no table/train.py").chmod(0o755)
    for name in ("zebra", "zero"):
        add_script(terminal.home / name / "train.py", table_of(terminal.home, one_flag(name)))
    for folder, expected in (("no table", "--ze"), ("zebra", "--zebra "), ("zero", "--zero ")):
        terminal.cd(terminal.home / folder)
        assert terminal.tab("./train.py --ze") == expected
        assert terminal.tab("python ../zebra/train.py --ze") == "--zebra "


def test_a_stock_script_with_several_parsers(terminal):
    schema = {
        "x-parser": {"style": "stock", "unknown": "ignore", "spelling": "underscore"},
        "properties": {"model_type": {"enum": ["cnn"]}, "amp": {"type": "boolean"}},
        "x-parsers": {
            "cnn": {"type": "object", "properties": {"arch": {"enum": ["resnet"]}}},
            "lstm": {"type": "object", "properties": {"tied": {"type": "boolean"}}},
        },
    }
    add_script(terminal.home / "repo/stock.py", table_of(terminal.home, schema))
    cases = [
        ("--model_type cnn --arch ", "resnet "),
        ("--ti", "--tied "),
        ("--mod ", "cnn "),
        ("--amp=fa", "--amp=fa"),
    ]
    assert [(typed, terminal.tab(f"python stock.py {typed}")) for typed, _ in cases] == cases


OWN_COMPLETIONS = {
    "bash": """
        _own() { COMPREPLY=(--own-function); }
        complete -o nospace -F _own torchrun
        complete -W '--own-list
            --other' srun
        complete -C 'printf "%s\\n" --own-program #' deepspeed
    """,
    "zsh": """
        autoload -Uz compinit && compinit
        _own() { compadd -S '' -- --own-function }
        compdef _own torchrun
        _own_first() { [[ $words[1] == srun ]] && compadd -- --own-list }
        compdef _own_first -first-
        compdef 'compadd -- --own-program' deepspeed
    """,
    "fish": """
        complete -c torchrun -l own-function
        complete -c srun -l own-list -n true -d "it's odd"
        complete -c deepspeed -f -a '(echo --own-program)'
    """,
}


@pytest.mark.parametrize("shell", samples.SHELLS)
def test_launchers_keep_their_own_completion_with_the_hook_loaded_twice(shell, start, tmp_path):
    add_script(tmp_path / "train.py", table_of(tmp_path, one_flag("owl")))
    hook = save_hook(tmp_path, shell)
    write(tmp_path / "bin/deepspeed").chmod(0o755)
    terminal = start(shell, OWN_COMPLETIONS[shell] + f"source {hook}\n" * 2)
    for _ in range(2):
        if shell == "fish":  # its first Tab still adds the launcher's own flags
            assert "--owl" in terminal.listed("torchrun train.py --")
            assert "--owl" in terminal.listed("srun ./train.py --")
        assert terminal.tab("torchrun train.py --ow") == "--owl "
        ending = " " if shell == "fish" else ""
        assert terminal.tab("torchrun --ow") == "--own-function" + ending
        assert terminal.tab("srun ./train.py --ow") == "--owl "
        assert terminal.tab("srun --ow") == "--own-list "
        assert terminal.tab("deepspeed --ow") == "--own-program "
        terminal.run(f"cat {hook} | source" if shell == "fish" else f'eval "$(cat {hook})"')


def test_no_word_of_the_line_is_run(launches):
    lines = ["$(touch ran) train.py", "x $(touch ran) python train.py", "python -m $(touch ran)"]
    if launches.shell != "fish":
        lines += ["${A:-$(touch ran)} train.py", "${A[$(touch ran)]} train.py", "`touch ran` x"]
    for line in lines * 2:
        launches.listing(f"{line} --zeb")
    launches.trace.unlink(missing_ok=True)  # fish's own completion for Python starts it
    assert not (launches.home / "launches/ran").exists()


OWN_LINES = {
    "git rebas": "rebase",
    "git --no-pag": "--no-pager",
    "nice git rebas": "rebase",
    "timeout --kill-a": "--kill-after",
    "find . -maxd": "-maxdepth",
    "cd pk": "pkg/",
}


def test_the_shells_own_completions_work_before_and_after_a_script(launches):
    for wrapper in ("git bisect run", "sudo", "timeout 1h", "find . -exec"):
        for _ in range(2):
            listed = launches.listed(f"{wrapper} python train.py -")
        assert {"--help", "--zebra"} <= listed <= {"-h", "--help", "--zebra", "--no-zebra"}
    for line, expected in OWN_LINES.items():
        assert launches.tab(line).startswith(expected), line


def test_bash_keeps_a_completion_that_is_defined_or_wrapped_later(start, tmp_path):
    """fzf wraps the function that a command has; other tools define theirs at the first Tab."""
    add_script(tmp_path / "train.py", table_of(tmp_path, one_flag("owl")))
    start_up = f"""
        _own() {{ COMPREPLY=(--own); }}
        _lazy() {{ complete -F _own lazy; _own; }}
        _wrapped() {{ _argsmith_hook "$@"; }}
        complete -F _lazy lazy
        complete -F _own wrapped
        complete -d folders
        source {save_hook(tmp_path, "bash")}
        complete -F _wrapped wrapped
    """
    terminal = start("bash", start_up)
    for name in ("lazy", "wrapped") * 2:
        assert terminal.tab(f"{name} --ow") == "--own "
        assert terminal.tab(f"{name} python train.py --ow") == "--owl "
    assert terminal.tab("folders bi") == "bin/"


def test_pythons_own_completion_still_works(terminal):
    for python in ("python", "python3"):
        assert terminal.tab(f"{python} -W ig") == "ignore "
        terminal.trace.unlink(missing_ok=True)
        assert terminal.tab(f"{python} train.py --bat") == "--batch-size "


@pytest.mark.parametrize("hook_first", [False, True])
def test_bash_completion_still_loads_lazily(start, tmp_path, bash_completion, hook_first):
    add_script(tmp_path / "train.py", table_of(tmp_path, one_flag("owl")))
    lazy = tmp_path / ".local/share/bash-completion/completions"
    write(lazy / "srun", "complete -W --own-srun srun torchrun")
    write(lazy / "conda", "complete -W --own-conda conda")
    write(lazy / "demo", "complete -W --own-demo demo")
    lines = [bash_completion, f"source {save_hook(tmp_path, 'bash')}\n"]
    terminal = start("bash", "".join(reversed(lines) if hook_first else lines))
    assert terminal.tab("demo --ow") == "--own-demo "
    assert terminal.tab("srun --ow") == "--own-srun "
    assert terminal.tab("torchrun --ow") == "--own-srun "
    assert terminal.tab("sudo conda --ow") == "--own-conda "
    assert terminal.tab("$PYTHON tra") == "train.py "
    lines = ["srun ./train.py", "torchrun train.py", "./train.py", "sudo python train.py"]
    for line in (*lines, "demo python train.py", "conda run python train.py", "$PYTHON train.py"):
        assert terminal.tab(f"{line} --ow") == "--owl "
    assert terminal.tab("sudo python train.py --owl=f") == "--owl=false "


@pytest.mark.parametrize(
    ("shell", "settings"),
    [
        ("bash", "set -u; shopt -s failglob nullglob extglob nocaseglob; IFS=:"),
        ("bash", "set -f; COMP_WORDBREAKS=${COMP_WORDBREAKS//[:=]}; LANG=C"),
        ("zsh", "setopt no_unset ksh_arrays sh_word_split glob_subst rc_quotes no_clobber"),
        ("zsh", "LANG=C"),
    ],
)
def test_unusual_settings(start, tmp_path, shell, settings):
    add_script(tmp_path / "train.py", table_of(tmp_path, samples.DEMO))
    write(tmp_path / "conf/base.yaml")
    before = "autoload -Uz compinit && compinit\n" if shell == "zsh" else ""
    installed = samples.install(tmp_path, samples.DEMO, shell)
    hook = save_hook(tmp_path, shell)
    terminal = start(shell, f"{before}{settings}\nsource {installed}\nsource {hook}")
    for program in ("demo", "python train.py"):
        assert terminal.tab(f"{program} --device=cuda:") == "--device=cuda:0 "
        assert terminal.tab(f"{program} --odd i") == "it's "
        assert terminal.tab(f"{program} --leg") == "--legacy "
        assert terminal.tab(f"{program} --recipe conf/") == "conf/base.yaml "
        assert terminal.tab(f"{program} --recipe none") == "none"
    assert terminal.tab("python tra") == "train.py "


def test_bash_settings_are_left_alone(start, tmp_path):
    add_script(tmp_path / "train.py", table_of(tmp_path, samples.DEMO))
    state = "{ shopt; set +o; compgen -v; declare -p COMP_WORDBREAKS IFS; } >"
    terminal = start("bash", "")
    terminal.run(f"{state} before; source {save_hook(tmp_path, 'bash')}")
    assert terminal.tab("python train.py --tags red --weights tr") == "train.py "
    assert terminal.tab("python tr") == "train.py "
    terminal.run(f"{state} after")
    before, after = ({*(tmp_path / name).read_text().splitlines()} for name in ("before", "after"))
    assert {line for line in before ^ after if not line.startswith(("_argsmith", "BASH"))} == set()


@pytest.mark.parametrize("shell", samples.SHELLS)
def test_the_command_prints_the_hook(shell, tmp_path):
    done = argsmith("hook", shell)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == save_hook(tmp_path, shell).read_text(encoding="utf-8")
