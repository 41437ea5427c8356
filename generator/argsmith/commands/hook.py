"""`argsmith hook`: print the shell code that completes scripts behind their launchers."""

import argparse

from argsmith.render.completions import hook


def run(args: argparse.Namespace) -> int:
    """Print the hook of one shell."""
    print(hook(args.shell), end="")
    return 0
