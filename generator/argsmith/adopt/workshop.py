"""What the scripts of one adoption share."""

from dataclasses import dataclass, field
from pathlib import Path

from argsmith.adopt.places import Places
from argsmith.adopt.sources import Sources
from argsmith.adopt.stage import Stage
from argsmith.verify import EditedScript


@dataclass
class Workshop:
    """The repository, its copy, and what has been decided so far."""

    top: Path  # the repository's folder
    sources: Sources
    places: Places
    stage: Stage
    python: str
    runtime: Path | None = None
    # The scripts that are switched over already, and that others import.
    imported_scripts: dict[Path, EditedScript] = field(default_factory=dict)
