"""The flags and variables that an argument has by its path, and had by its old paths."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from argsmith.model.arguments import OldName
from argsmith.model.source import Location


def variable_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", name).upper()


def negative_flags(flags: Sequence[str]) -> tuple[str, ...]:
    """Return the `--no-` form of each long flag that is not negative as it is."""
    negative = []
    for flag in flags:
        if flag.startswith("--") and not flag.startswith(("--no-", "--no_")):
            negative.append("--no-" + flag.removeprefix("--"))
    return tuple(negative)


@dataclass(frozen=True)
class Naming:
    """How one command spells paths."""

    spelling: str  # "dash" or "underscore"
    env_prefix: str | None

    def flag(self, path: Sequence[str]) -> str:
        name = ".".join(path)
        if self.spelling == "dash":
            return "--" + name.replace("_", "-")
        return "--" + name.replace("-", "_")

    def variable(self, path: Sequence[str]) -> str | None:
        if self.env_prefix is None:
            return None
        return self.env_prefix + "__".join(map(variable_name, path))

    def old_name(self, name: str, place: Location) -> OldName:
        """Return a dotted path that is no longer in use, with its flag and its variable."""
        path = name.split(".")
        return OldName(name, (self.flag(path),), self.variable(path), place)
