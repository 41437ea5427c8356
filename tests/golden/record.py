"""Record what the original scripts do on every case, with each Python that is at hand.

python tests/golden/record.py
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from argsmith.files import write_all
from golden import five
from support import needs


def record(name, pythons):
    results = {case.name: {} for case in five.cases(name)}
    for python in pythons:
        with five.original(name, python) as script:
            for case in five.cases(name):
                results[case.name][json.dumps(five.stable_facts(script, case))] = None
    rows = [f"{json.dumps(case)}: [{', '.join(sorted(seen))}]" for case, seen in results.items()]
    return "{\n" + ",\n".join(rows) + "\n}\n"


def main():
    if not (needs.ROOT.parent / "shared" / "originals").is_dir():
        sys.exit("recording needs the original scripts in ../shared/originals")
    pythons = {version: needs.find_python(version) for version in needs.VERSIONS}
    if absent := [version for version, python in pythons.items() if python is None]:
        sys.exit(f"a recording must hold on every Python; install {', '.join(absent)}")
    write_all({five.recording(name): record(name, pythons.values()) for name in five.SCRIPTS})
    print(f"recorded {len(five.SCRIPTS)} scripts on Python {', '.join(pythons)}")


if __name__ == "__main__":
    main()
