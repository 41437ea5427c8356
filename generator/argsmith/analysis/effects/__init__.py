"""What steps and expressions read and write. Nothing is run to find out.

`Effects` lists the events of each expression: accesses to attributes, environment variables and
locals, calls of the module's functions, and exits. `Flow` follows them along every path.

An attribute inside a section has its dotted name, as in `Argument.dest`. To use a section whole is
also to peek at, set or change each attribute in it; to ask whether it is on is not.
"""

from argsmith.analysis.effects.events import (
    ANY_ATTRIBUTE,
    Access,
    Chance,
    Event,
    Exit,
    FunctionCall,
    Place,
    Space,
    Verb,
)
from argsmith.analysis.effects.flow import Flow, MissingRead, Summary
from argsmith.analysis.effects.index import Effects, expressions_in
from argsmith.analysis.effects.sections import Sections, sections_of
from argsmith.analysis.effects.unguarded import UnguardedUse, unguarded_uses

__all__ = [
    "ANY_ATTRIBUTE",
    "Access",
    "Chance",
    "Effects",
    "Event",
    "Exit",
    "Flow",
    "FunctionCall",
    "MissingRead",
    "Place",
    "Sections",
    "Space",
    "Summary",
    "UnguardedUse",
    "Verb",
    "expressions_in",
    "sections_of",
    "unguarded_uses",
]
