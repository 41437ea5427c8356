"""The names by which a hook tells a line that runs a script from one that only mentions it.

A wrapper needs no entry: whatever stands before `python train.py` or `./train.py` is passed over.
These are patterns for every shell, so `*` is their only wildcard. They are matched against a
module's name, or a program's without its folder and without `.py`, `.sh` or `.exe`.

Each hook reads the words from the left, and knows what it expects next:

    program   any program; a script counts if it is an executable path
    python    Python's options, and then a script
    script    a launcher's options, and then a script
    module    the name after `-m`
    launcher  only a Python or a known launcher, as the words may belong to another program
    nothing   the words belong to a tool

The options of other programs are not known, so any word after an option may be its value.
"""


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# A variable that is not set, or a command substitution, most often stands for a Python.
PYTHONS = ("*python", "*python2*", "*python3*", "pypy*", "py", "$*")

# These take options and then a script, or a module after `-m`.
LAUNCHERS = _names("""
    accelerate composer deepspeed fil-profile mpiexec pudb pyinstrument sbatch scalene srun
    torchrun uv viztracer
""")

# A program or a subcommand with such a name is taken for a launcher: `horovodrun`, `memray run`.
LAUNCHER_LIKE = _names("""
    *run *runner *launch *launcher launch_* *spawn *wrap *wrapper *pdb *pdb3 *prof *profile
    *profiler
""")

# Any word may be among their arguments, `python` too.
TEXT_TOOLS = ("echo", "printf", "*grep", "rg", "ag", "ack", "pkill", "man", "which", "type")

_EDITORS_AND_FILE_COMMANDS = _names("""
    $EDITOR $PAGER $VISUAL awk bat cat chmod chown cmp code cp cursor diff du emacs emacsclient
    file gedit gvim head hexdump hx idle idlelib json.tool less ln ls meld micro more mv nano
    nvim od open pygmentize pygments realpath rm rsync scp sed sort subl *sum tail tar tarfile
    touch vi view vim vimdiff wc xdg-open xxd zip zipapp zipfile
""")
_FORMATTERS_AND_CHECKERS = _names("""
    *fmt *format *formatter *lint *linter autoflake autopep8 bandit basedpyright black blue
    codespell doctest flake8 flynt isort mccabe mypy nose nose2 pre-commit pre_commit py.test
    pycodestyle pydocstyle pyflakes pyre pyrefly pyright pytest pytype pyupgrade radon ruff
    tabnanny ty unittest vulture yapf
""")
_COMPILERS_AND_HOSTS = _names("""
    argsmith ast build compileall cython dis inspect ipython ipython3 IPython jupytext lib2to3
    modal mypyc nuitka pdoc pip pip3 py_compile pyclbr pydoc pyinstaller PyInstaller streamlit
    symtable timeit tokenize
""")
_BUILTINS = _names("alias bg bind cd disown export fg jobs pushd set shopt unalias unset")

# These work on a script as a file, or keep the flags after it for themselves.
TOOLS = _EDITORS_AND_FILE_COMMANDS + _FORMATTERS_AND_CHECKERS + _COMPILERS_AND_HOSTS + _BUILTINS

# These are tools too, but start a command after one of these words.
TOOLS_THAT_RUN = ("git", "find")
RUN_WORDS = ("bisect", "-exec")

# The value of these options is the name of something, as in `--group lint`, and so is no tool.
NAMING_OPTIONS = _names("""
    -J -e -n -p --config_file --environment --extra --group --job-name --name --partition --with
""")

# bash 3 has no default completion, and knows commands only by their exact names.
COMMON_COMMANDS = _names("""
    python3.8 python3.9 python3.10 python3.11 python3.12 python3.13 python3.14 python3.15 python
    python3 accelerate apptainer conda deepspeed env horovodrun mpiexec mpirun nohup pixi poetry
    srun time timeout torchrun uv
""")
