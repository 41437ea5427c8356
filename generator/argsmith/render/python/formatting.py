"""The one place that calls black, which has no public API: keep to `format_str` and `Mode`.

Most of a module is calls with literal arguments and fixed helpers, which are laid out as black
would do it. Black would spend most of a run on confirming that, so those statements are marked
as settled and hidden from it. The tests run black over whole modules, and it must change nothing.
"""

import re

from argsmith.render.python.layout import INDENT, WIDTH, Lines

_MARK = "\0"  # ends each settled line; quoting keeps it out of any text
_SETTLED = re.compile(rf"^(?=( *))(?:.*{_MARK}\n)+", re.MULTILINE)
_STAND_IN = re.compile(r"^(?: +_settled_(\d+)|def _settled_(\d+)\(\):\n    pass)\n", re.MULTILINE)


def settle(lines: Lines, depth: int) -> Lines:
    """Mark whole statements, unless a line is too long or its width is in doubt."""
    width = WIDTH - len(INDENT) * depth
    plain = all(len(line) <= width and line.isascii() for line in lines)
    return [line + _MARK for line in lines] if plain else lines


def unmarked(source: str) -> str:
    return source.replace(_MARK, "")


def format_source(source: str) -> str:
    import black  # slow, and no other output needs it

    hidden: list[str] = []

    def hide(found: re.Match[str]) -> str:
        hidden.append(unmarked(found[0]))
        name = f"_settled_{len(hidden) - 1}"
        return f"{found[1]}{name}\n" if found[1] else f"def {name}():\n    pass\n"

    mode = black.Mode({black.mode.TargetVersion.PY38})
    if "_settled_" in source:  # the schema has a name like those of the stand-ins
        return black.format_str(unmarked(source), mode=mode)
    formatted = black.format_str(_SETTLED.sub(hide, source), mode=mode)
    return _STAND_IN.sub(lambda found: hidden[int(found[1] or found[2])], formatted)
