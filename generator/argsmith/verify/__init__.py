"""Run a script and a schema's module side by side, and search for a difference."""

from argsmith.verify.edits import EditedScript
from argsmith.verify.report import Report
from argsmith.verify.typed import verify_typed
from argsmith.verify.verification import Verifier, verify

__all__ = ["EditedScript", "Report", "Verifier", "verify", "verify_typed"]
