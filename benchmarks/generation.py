"""`argsmith generate`, all outputs into an empty folder, beside datamodel-codegen."""

import shutil
import sys
import tempfile
from pathlib import Path

import workload
from processes import Cost, interleaved

PEER = "datamodel-codegen"


def measure() -> dict[tuple[str, int], Cost]:
    """By contender and number of arguments."""
    programs = Path(sys.executable).parent
    contenders = [("argsmith", 60), (PEER, 60), ("argsmith", 600), (PEER, 600), ("argsmith", 6000)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = {}
        for program, count in contenders:
            schema = workload.write_schema(folder / f"train{count}.schema.json", count).name
            words = ["generate", schema, "--out", "out"]
            if program == PEER:
                words = ["--input", schema, "--input-file-type=jsonschema", "--output=out/model.py"]
                words += ["--output-model-type=pydantic_v2.BaseModel", "--disable-warnings"]
            commands[f"{program} {count}"] = [str(programs / program), *words]
        costs = interleaved(commands, folder, 7, lambda: shutil.rmtree(folder / "out", True))
    return dict(zip(contenders, costs.values(), strict=True))
