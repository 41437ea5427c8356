"""Find surroundings in which a script gets as far as parsing."""

from collections import deque
from dataclasses import replace

from argsmith.diagnostics import refusal
from argsmith.verify.cases import Case
from argsmith.verify.comparing import Observation
from argsmith.verify.inputs import Draft
from argsmith.verify.side_by_side import SideBySide
from argsmith.verify.wanted_files import with_files

_MOST_TRIES = 30


def case_that_parses(sides: SideBySide, plain: Case) -> Case:
    """Return the case with the variables, files and folders that the script needs beforehand."""
    first = sides.describe(plain).script
    if first.unfinished:
        detail = f" after {sides.script.time_limit:g} s" if first.unfinished == "timed out" else ""
        hint = "if it goes on to train, name the function that parses, as SCRIPT:ENTRY"
        raise refusal(f"{sides.entry} {first.unfinished}{detail}", help=hint)
    pending = deque([plain])
    for _ in range(_MOST_TRIES):
        if not pending:
            break
        case = pending.popleft()
        seen = sides.describe(case).script
        if seen.parsed:
            return case
        pending.extendleft(reversed(_with_more(case, seen, sides.script.search_path)))
    place = " at {}:{}".format(*first.traceback[-1]) if first.traceback else ""
    hint = "check --root, and use --python for the environment that the script runs in"
    raise refusal(f"before it parses, {sides.entry} {first.summary}{place}", help=hint)


def _with_more(case: Case, seen: Observation, roots: tuple[str, ...]) -> list[Case]:
    """Return the case with the variable or the file that it asked for last."""
    unset = [name for name in seen.env_reads if name not in case.env]
    found = [replace(case, env={**case.env, name: "1"}) for name in unset if name in seen.summary]
    last_read = dict(list(seen.file_reads.items())[-1:])
    for draft in with_files(Draft((), case.files, case.folders), last_read, (), roots):
        found.append(replace(case, files=draft.files, folders=draft.folders))
    if seen.missing and not case.stand_ins_true:  # as for `assert torch.cuda.is_available()`
        found.append(replace(case, stand_ins_true=True))
    return found
