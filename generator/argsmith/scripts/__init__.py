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
"""

from argsmith.scripts.entries import Cut, Entry, Script
from argsmith.scripts.finding import resolve
from argsmith.scripts.programs import PARAMETERS, STOP, program, shortened

__all__ = ["PARAMETERS", "STOP", "Cut", "Entry", "Script", "program", "resolve", "shortened"]
