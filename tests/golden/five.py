"""The five original scripts, their cases, and observers of either side."""

import functools
import json
import sys
from dataclasses import replace
from pathlib import Path

from argsmith.execution.observer.protocol import Subject
from argsmith.render import python as render
from argsmith.schema.loader import load
from argsmith.verify.cases import read_cases
from argsmith.verify.comparing import facts
from argsmith.verify.observing import Observer
from support import needs

HERE = Path(__file__).parent
SCHEMAS = needs.ROOT / "schemas"

# Schema -> the script, within its folder.
SCRIPTS = {
    "graphcore_unet": "parse_args.py",
    "habana_ssd": "argparser.py",
    "oneflow_cnn": "config.py",
    "hbfp": "arguments.py",
    "nvidia_rn50": "utils/config.py",
}

# The one departure: these strings, given as `choices`, are read as one choice each.
STRING_CHOICES = ("Momentum", "Cosine")


def cases(name):
    return read_cases(HERE / "cases" / f"{name}.json")


def recording(name):
    return HERE / "recorded" / f"{name}.json"


def recorded(name):
    """Case name -> the results that the original gave; more than one if Pythons differ."""
    return json.loads(recording(name).read_text(encoding="utf-8"))


def schema(name):
    return SCHEMAS / f"{name}.schema.json"


@functools.cache
def source(name):
    return render.source(load(schema(name)))


def original(name, python=sys.executable, *, one_choice=STRING_CHOICES):
    root = needs.shared("originals", name)
    subject = Subject.of_file(root / SCRIPTS[name], root)
    return Observer(replace(subject, python=python, one_choice=one_choice))


def generated(text, root=HERE / "host", python=sys.executable):
    """A module that can import only the standard library and what is in `root`."""
    subject = Subject(text, "<generated>", "subject", (str(root),), site=False, python=python)
    return Observer(subject)


def stable_facts(observer, case):
    """What a recording keeps: no prose, and the usage block only once, with the help."""
    seen = observer.observe(case)
    found = facts(seen, printing=case.then is not None and seen.accepted)
    found["namespace"] = [f"{key}: {kind} = {text}" for key, kind, text in seen.namespace or ()]
    if not found["help"]:
        del found["usage"]
    return {aspect: value for aspect, value in found.items() if value}


def unlike_recording(name, text, python=sys.executable):
    """Case name -> what the module gave, for each case on which that was never recorded."""
    expected = recorded(name)
    with generated(text, python=python) as module:
        results = {case.name: stable_facts(module, case) for case in cases(name)}
    return {case: result for case, result in results.items() if result not in expected[case]}
