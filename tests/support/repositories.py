"""Throw-away git repositories."""

import shutil
import subprocess

from support import needs

# Variables for a throw-away install: pip compiles nothing, and Python keeps what it compiles.
COMPILE_ON_IMPORT = {"PIP_COMPILE": "0", "PYTHONDONTWRITEBYTECODE": ""}


def run(*command, cwd=None, status=0, env=None):
    """Run a program, check its exit status, and return all that it printed."""
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def git(folder, *words, **options):
    identity = ["-c", "user.name=argsmith tests", "-c", "user.email=tests@example.invalid"]
    return run(needs.program("git"), *identity, *words, cwd=folder, **options)


def commit_all(folder):
    """Commit everything, in a repository that is made if need be; return the commit."""
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=All")
    return git(folder, "rev-parse", "HEAD").strip()


def copy_of_argsmith(folder):
    """What it takes to install argsmith, as it is now, as a repository; return the commit."""
    ignore = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for name in ("generator", "schemas", "templates"):
        shutil.copytree(needs.ROOT / name, folder / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(needs.ROOT / name, folder)
    return commit_all(folder)
