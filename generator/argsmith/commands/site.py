"""`argsmith site`: build the HTML reference."""

import argparse

from argsmith.diagnostics import printable
from argsmith.project.settings import schema_paths
from argsmith.render.site.build import build, require_packages
from argsmith.render.site.install import install
from argsmith.schema.loader import load_all


def run(args: argparse.Namespace) -> int:
    """Build the site, and put it into `--out`."""
    require_packages()
    install(build(load_all(schema_paths(args.schemas))), args.out)
    print(printable(f"wrote {args.out / 'index.html'}"))
    return 0
