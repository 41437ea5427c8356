"""The things that evaluating an expression can do."""

from dataclasses import dataclass
from enum import Enum, auto


class Space(Enum):
    """Where a name is looked up."""

    ATTRIBUTE = auto()  # of `args`
    VARIABLE = auto()  # of the environment
    LOCAL = auto()  # parameters and host imports too


@dataclass(frozen=True)
class Place:
    """An attribute, a variable or a local. With no name it stands for any of its space."""

    space: Space
    name: str | None = None
    computed_by: str | None = None  # the code that gives a name which is known only at run time


ANY_ATTRIBUTE = Place(Space.ATTRIBUTE)
ANY_VARIABLE = Place(Space.VARIABLE)


class Verb(Enum):
    """What is done to a place."""

    READ = auto()  # `args.x`, which fails if there is none
    PEEK = auto()  # `getattr(args, "x", 0)` or `vars(args)`, which do not
    TEST = auto()  # `hasattr(args, "x")`, which does not see the value
    SET = auto()
    CHANGE = auto()  # in place: `args.x.append(1)`, or a step that sets `args.x[0]`
    REMOVE = auto()
    SHARE = auto()  # the value goes to code that is not followed, and which might change it


class Chance(Enum):
    """Whether an event takes place when its expression is evaluated."""

    SURELY = auto()
    MAYBE = auto()  # after `and`, in a comprehension, or through an alias
    LATER = auto()  # in a lambda, or in a function that is handed on: perhaps, and at any time


@dataclass(frozen=True)
class Access:
    """Something is done to a place."""

    verb: Verb
    place: Place
    chance: Chance

    @property
    def reads(self) -> bool:
        """Return whether what follows can depend on the place."""
        return self.verb in (Verb.READ, Verb.PEEK, Verb.TEST)

    @property
    def writes(self) -> bool:
        """Return whether the schema itself sets, changes or removes the place."""
        return self.verb in (Verb.SET, Verb.CHANGE, Verb.REMOVE)


@dataclass(frozen=True)
class FunctionCall:
    """An entry of `x-functions` is called."""

    function: str
    with_namespace: bool  # its `args` is the caller's, so what it does to attributes counts
    chance: Chance


@dataclass(frozen=True)
class Exit:
    """`sys.exit` is called."""

    chance: Chance


Event = Access | FunctionCall | Exit
