"""The cases that the release answers wrongly. They are left out, so that they can be put right.

Other faults are avoided by the material in inputs/, which has none of these:

- a converter with effects, or a default or an overridden setting that a converter refuses;
- a secret beside a config file, or an enum that is written as `anyOf` or `oneOf`;
- a setting that is an argument's own default, where its type refuses that, as with `null`;
- a backslash before a letter or a digit in a list variable;
- YAML with a tag, or with a plain scalar that the release misreads or that has the wrong type.
"""

import re

APPENDING_FLAG = re.compile(r"--g|--ta|(^| )-[a-z]*g")
CONSTANTS = {"eval_every": 100, "resume": "last", "pin": True}
PLANNED_EXCEPTION = "RuntimeError"


def reason_to_leave_out(recording, case, unprinted_result):
    """Return why a case is no promise, or None if it is one.

    `unprinted_result` is the result of the same case without `--print-config`.
    """
    result = case["result"]
    if result.get("raised", PLANNED_EXCEPTION) != PLANNED_EXCEPTION:
        return "it ends in an exception that no step raises"
    if appends_through_parents(recording, case):
        return "a modern list keeps its default through `parents=`"
    if prints_a_constant(recording, case):
        return "the config holds the constant of a flag whose word is optional"
    if "replay" in result and result["replay"] != unprinted_result:
        return "the replay differs from the run"
    if prints_an_overwritten_flag(recording, case):
        return "a subcommand's default may overwrite the flag that is printed"
    return None


def appends_through_parents(recording, case):
    if not recording.name.startswith("actions_modern") or case.get("entry") != "parents":
        return False
    return APPENDING_FLAG.search(case.get("line", "")) is not None


def prints_a_constant(recording, case):
    if not recording.name.startswith("lists"):
        return False
    printed = case.get("printed", {})
    return any(printed.get(key, "") in (value, None) for key, value in CONSTANTS.items())


def prints_an_overwritten_flag(recording, case):
    if not recording.name.startswith("commands_stock") or "printed" not in case:
        return False
    return re.search(r"--see.* (f|fit|train|store)\b", case["line"]) is not None
