"""Tab completion for bash, zsh and fish: one table of data, and an engine per shell to read it."""

from argsmith.render.completions.records import table, table_path
from argsmith.render.completions.shells import hook, render

__all__ = ["hook", "render", "table", "table_path"]
