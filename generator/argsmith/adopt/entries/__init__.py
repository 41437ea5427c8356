"""What `SCRIPT[:ENTRY]` means. `import` and `verify` both go by this, so they agree on it."""

from argsmith.adopt.entries.finding import Cut, Entry, Script, resolve
from argsmith.adopt.entries.running import PARAMETERS, STOP, program, shortened

__all__ = ["PARAMETERS", "STOP", "Cut", "Entry", "Script", "program", "resolve", "shortened"]
