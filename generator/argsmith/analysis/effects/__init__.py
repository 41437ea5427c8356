"""What steps and expressions read and write. Nothing is run to find out.

`Effects` lists the events of each expression: accesses to attributes, environment variables and
locals, calls of the module's functions, and exits. `Flow` follows them along every path.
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
    "Space",
    "Summary",
    "Verb",
    "expressions_in",
]
