"""What `SCRIPT[:ENTRY]` means. `import` and `verify` both go by this, so they agree on it.

syntax           small questions about syntax trees
aliases          which names may stand for the same object
process_state    what a statement uses and changes outside its names
results          whether a function returns more than the namespace
entries          the data: a script, its entry points, and where a program parses
call_graph       which definitions call which, and which of them parse
post_processing  which statements after a program's parse call can move into a schema
cuts             the place where a program parses
finding          `resolve`: a script's entry points
programs         a script as a program that runs one entry point
imported_names   what a file's imported names stand for, and where the repository's modules are
library_calls    the calls that hand a dataclass or a function to tyro and its like
typed            `find_typed`: a script whose options such a library reads
"""

from argsmith.scripts.entries import Cut, Entry, Script
from argsmith.scripts.finding import resolve, split
from argsmith.scripts.programs import PARAMETERS, STOP, program, shortened
from argsmith.scripts.typed import TypedScript, find_typed, resolve_typed

__all__ = [
    "PARAMETERS",
    "STOP",
    "Cut",
    "Entry",
    "Script",
    "TypedScript",
    "find_typed",
    "program",
    "resolve",
    "resolve_typed",
    "shortened",
    "split",
]
