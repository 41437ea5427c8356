import compileall
import gc
from pathlib import Path

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Compile argsmith once. Under PYTHONDONTWRITEBYTECODE, each run of the command would."""
    compileall.compile_dir(Path(__file__).parents[1] / "generator", quiet=1)


def pytest_collection_finish():
    """Keep the garbage collector from going through pytest and all the tests, time and again."""
    gc.set_threshold(100_000)
