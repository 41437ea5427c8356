"""What `SCRIPT[:ENTRY]` means. `import` and `verify` both go by this, so they agree on it."""

from argsmith.scripts.finding import Cut, Entry, Script, resolve
from argsmith.scripts.running import PARAMETERS, STOP, program, shortened

__all__ = ["PARAMETERS", "STOP", "Cut", "Entry", "Script", "program", "resolve", "shortened"]
