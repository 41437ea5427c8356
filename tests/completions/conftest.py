from pathlib import Path

import pytest

from completions import samples
from completions.terminal import Terminal, write
from support import needs

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")


@pytest.fixture(scope="session")
def bash_completion():
    """The start-up line that loads the bash-completion package."""
    if not BASH_COMPLETION.exists():
        needs.missing("the bash-completion package")
    return f"source {BASH_COMPLETION}\n"


@pytest.fixture(scope="session", params=samples.SHELLS)
def kept_terminal(request, tmp_path_factory):
    """One shell for many tests, in which `demo` is installed and `train.py` has the same table."""
    shell = request.param
    home = tmp_path_factory.mktemp(shell)
    for name in samples.FILES:
        write(home / "repo" / name)
    samples.add_script(home / "repo/train.py", samples.table_of(home, samples.DEMO))
    start_up = request.getfixturevalue("bash_completion") if shell == "bash" else ""
    start_up += f"source {samples.install(home, samples.DEMO, shell)}\n"
    start_up += f"source {samples.save_hook(home, shell)}\n"
    terminal = Terminal(shell, home, start_up)
    yield terminal
    terminal.close()


@pytest.fixture
def terminal(kept_terminal):
    """Whatever the test types, no program may start."""
    kept_terminal.cd(kept_terminal.home / "repo")
    yield kept_terminal
    traces = [path for path in kept_terminal.home.rglob("*") if path.name in ("ran", "started")]
    for path in traces:
        path.unlink()
    assert not traces


@pytest.fixture
def start(tmp_path):
    """Start a shell of the test's own, whose home is `tmp_path`."""
    terminals = []

    def start(shell, start_up):
        terminals.append(Terminal(shell, tmp_path, start_up))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()
