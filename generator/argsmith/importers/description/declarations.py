"""What code can refer to by name. Two declarations that say the same are equal."""

from dataclasses import dataclass, field

from argsmith.importers.description.code import PythonCode
from argsmith.importers.description.notes import Origin
from argsmith.importers.description.steps import Statement


@dataclass(frozen=True)
class FunctionParameter:
    """A parameter of a declared function."""

    name: str
    default: PythonCode | None = None
    is_namespace: bool = False


@dataclass(frozen=True)
class FunctionDeclaration:
    """A function whose body is steps."""

    origin: Origin = field(compare=False)
    parameters: tuple[FunctionParameter, ...]
    body: tuple[Statement, ...]
    description: str | None = None
    may_be_partial: bool = field(default=False, compare=False)  # worth having without a statement


@dataclass(frozen=True)
class EnumDeclaration:
    """An enum that has nothing but members."""

    origin: Origin = field(compare=False)
    members: dict[str, str | int | float]


@dataclass(frozen=True)
class ImportDeclaration:
    """A module, or one name of a module."""

    module: str
    attribute: str | None = None


Declaration = FunctionDeclaration | EnumDeclaration | ImportDeclaration
