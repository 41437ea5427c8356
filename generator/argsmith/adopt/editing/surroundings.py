"""What an edit has to know of the repository."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Way = Literal["by its name alone", "from a package"]


@dataclass(frozen=True)
class Surroundings:
    """The place of one script among the other files."""

    top: Path  # the repository's folder
    module: str  # the name of the module that goes beside the script
    used_elsewhere: frozenset[str]  # the names of the script that other files use
    ways: frozenset[Way]  # in which those files import it
