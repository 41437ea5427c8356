"""The project's targets. `./dev TARGET` installs nox and runs one."""

import nox

nox.options.reuse_venv = "yes"
nox.options.sessions = ["lint", "types", "tests", "thorough"]

PROJECT = nox.project.load_toml("pyproject.toml")
GENERATED = ("generated/parsers", "generator/argsmith/command_line.py")
RUNTIME = "templates/python/runtime"  # modules include it as it stands, so black formats it
ON_ALL_CORES = ("--numprocesses=auto", "--dist=loadfile")


def install(session: nox.Session, *groups: str, package: str = ".") -> None:
    session.install("--editable", package, *nox.project.dependency_groups(PROJECT, *groups))


@nox.session
def generate(session: nox.Session) -> None:
    """Regenerate generated/ from schemas/; with --check, only compare."""
    install(session)
    session.run("argsmith", "generate", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests but for the thorough ones. Further words go to pytest, and may name any."""
    install(session, "test", package=".[site]")
    session.run("pytest", *(session.posargs or [*ON_ALL_CORES, "-m", "not thorough"]))


@nox.session
def thorough(session: nox.Session) -> None:
    """Run the slow tests, which `tests` leaves out."""
    install(session, "test", package=".[site]")
    session.run("pytest", *ON_ALL_CORES, "-m", "thorough", *session.posargs)


@nox.session(python=nox.project.python_versions(PROJECT))
def matrix(session: nox.Session) -> None:
    """Run the generator on each Python that it supports: it must write the same bytes."""
    install(session, "core")
    session.run("argsmith", "generate", "--check")
    folders = ["tests/schema", "tests/constraints", "tests/lint", "tests/importer/test_kinds.py"]
    session.run("pytest", *(session.posargs or ["--numprocesses=auto", *folders]))


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and black on what is generated."""
    install(session, "lint")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("black", "--check", "--quiet", "--target-version=py38", *GENERATED, RUNTIME)


@nox.session
def types(session: nox.Session) -> None:
    """Run mypy --strict on the source, and on the generated modules."""
    install(session, "types", "bench", package=".[site]")
    session.run("mypy")
    session.run("mypy", "--strict", "--config-file=", GENERATED[0])


@nox.session
def docs(session: nox.Session) -> None:
    """Build the manual and the generated reference into site/."""
    install(session, package=".[site]")
    session.run("sphinx-build", "-qW", "--keep-going", "-cdocs", "-dbuild/doctrees", ".", "site")


@nox.session
def record(session: nox.Session) -> None:
    """Record tests/golden/recorded/ from the original scripts in ../shared."""
    install(session, "core")
    session.run("python", "tests/golden/record.py")


@nox.session
def bench(session: nox.Session) -> None:
    """Measure argsmith beside its peers; with a path, also draw the chart. Needs valgrind."""
    session.install(".[site]", *nox.project.dependency_groups(PROJECT, "bench", "peers"))
    session.run("python", "benchmarks/run.py", *session.posargs)
