"""argsmith as users install it: from a wheel, and from a git URL."""

import sys
import venv
import zipfile

import pytest

from support import needs
from support.repositories import COMPILE_ON_IMPORT, copy_of_argsmith, run

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module", autouse=True)
def compile_on_import():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in COMPILE_ON_IMPORT.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    copy_of_argsmith(folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    needs.package("build")
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, source)  # by way of the sdist
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_module_template_and_meta_schema(wheel):
    folders = {"generator/argsmith": "", "templates": "templates/", "schemas/meta": "meta/"}
    expected = {
        f"argsmith/{prefix}{path.relative_to(needs.ROOT / folder).as_posix()}"
        for folder, prefix in folders.items()
        for path in (needs.ROOT / folder).rglob("*.*")
        if path.suffix != ".pyc"
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("argsmith/")} == expected


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """An empty environment. The first install brings the dependencies, which the second reuses."""
    folder = tmp_path_factory.mktemp("env")
    venv.create(folder, symlinks=True)
    return folder


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_argsmith_generates_the_committed_files(
    origin, source, wheel, environment, tmp_path
):
    pip = [sys.executable, "-m", "pip", "--quiet", "--python", environment]
    argsmith = environment / "bin/argsmith"
    if argsmith.exists():
        run(*pip, "uninstall", "--yes", "argsmith")
    run(*pip, "install", wheel if origin == "wheel" else f"git+{source.as_uri()}")
    run(argsmith, "generate", source / "schemas/trainer.schema.json", cwd=tmp_path)
    written = [path.relative_to(tmp_path) for path in (tmp_path / "generated").glob("*/*")]
    assert len(written) == 7
    assert all(
        (tmp_path / name).read_bytes() == (needs.ROOT / name).read_bytes() for name in written
    )
    run(argsmith, "init", "train", cwd=tmp_path)
    assert "complete" in run(argsmith, "hook", "bash", cwd=tmp_path)
    assert len(run(argsmith, "site", "--out", "site", cwd=tmp_path, status=2).splitlines()) == 1
