import compileall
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
