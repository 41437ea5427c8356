"""A script that keeps its library gets a schema and a completion table, and is not edited."""

from collections.abc import Callable
from dataclasses import replace

from argsmith.adopt.outcomes import Adopted, Outcome, Verdict, count_arguments, judged
from argsmith.adopt.workshop import Workshop
from argsmith.diagnostics import BadInput
from argsmith.importers import from_dataclasses
from argsmith.importers.writer import write_schema
from argsmith.project.settings import VendorTarget
from argsmith.schema.loader import load
from argsmith.scripts import TypedScript
from argsmith.verify import verify_typed
from argsmith.verify.side_by_side import Tally


def adopt_typed(
    typed: TypedScript, workshop: Workshop, on_line: Callable[[Tally], None]
) -> Outcome:
    """Import a script, and compare its schema with the library if that is installed."""
    path = typed.path
    try:
        written = write_schema(from_dataclasses.describe(typed, workshop.python))
    except BadInput as bad:
        return Outcome(path, Verdict.NOT_IMPORTED, reason=bad.diagnostics[0].message)
    left = {origin: reasons[0].text for origin, reasons in sorted(written.notes.left.items())}
    if written.notes.missing:
        reason = "its schema would lack flags, which `scan` would then take for mistakes"
        return Outcome(path, Verdict.NOT_IMPORTED, reason=reason, left=left)
    target = VendorTarget(workshop.places.schema(path), file=None, script=path)
    module = load(workshop.stage.write(target.schema, written.text))
    adopted = Adopted(target, written.document, count_arguments(module))
    if_same = Outcome(path, Verdict.SAME_VALUES, adopted, left=left)
    try:
        report = verify_typed(module, typed, workshop.python, on_line=on_line)
    except BadInput as bad:
        return replace(if_same, verdict=Verdict.NOT_COMPARED, reason=bad.diagnostics[0].message)
    return judged(report, if_same, workshop.stage.without_own_paths)
