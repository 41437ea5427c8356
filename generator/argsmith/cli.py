"""The `argsmith` command. Each subcommand's code is imported only when it runs."""

import importlib
import io
import keyword
import os
import sys
from collections.abc import Sequence

from argsmith import command_line


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = command_line.parse_args(argv)
    name = args.command + "_" * keyword.iskeyword(args.command)

    from argsmith.diagnostics import BadInput, refusal

    try:
        status: int = importlib.import_module(f"argsmith.commands.{name}").run(args)
        sys.stdout.flush()
    except BadInput as bad:
        print(bad, file=sys.stderr)
        return 2
    except BrokenPipeError:  # such as `argsmith ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(refusal(f"{place}{error.strerror or error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
