"""Run a generated module on a real interpreter that has only the standard library."""

import json
import os
import subprocess

from support import needs

_PARSE_EACH = """
import contextlib, importlib, io, json, os, sys
sys.path.insert(0, os.getcwd())
name, lines = json.load(sys.stdin)
module = importlib.import_module(name)
results = []
for line in lines:
    out, err, values, status = io.StringIO(), io.StringIO(), None, 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            values = repr(vars(module.parse_args(line)))
        except SystemExit as stop:
            status = stop.code
    results.append(dict(status=status, values=values, out=out.getvalue(), err=err.getvalue()))
print(json.dumps(results))
"""


def run_code(version, folder, code, *words, stdin=None, env=None):
    """Run code in `folder`, with warnings as errors and no site-packages."""
    return subprocess.run(
        [needs.python(version), "-S", "-B", "-W", "error", "-c", code, *words],
        cwd=folder,
        input=stdin,
        env={"PATH": os.environ["PATH"], "COLUMNS": "100", "LC_ALL": "C.UTF-8", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def parse_each(version, path, lines, env=None):
    """For each command line: `status`, `out`, `err`, and the repr of `vars(args)` as `values`."""
    done = run_code(
        version, path.parent, _PARSE_EACH, stdin=json.dumps([path.stem, lines]), env=env
    )
    assert done.returncode == 0, f"{done.stderr}\n{path.read_text(encoding='utf-8')}"
    return json.loads(done.stdout)
