"""What a statement uses and may change outside its own names, going by the names in it."""

import ast
import enum
from collections.abc import Collection, Mapping

from argsmith.scripts import syntax

# These standard names use what other code can change: files, the random generator, the log.
_STATEFUL = ("glob", "input", "logging", "open", "os", "pathlib", "random", "shutil", "subprocess")
_PURE_PATH_FUNCTIONS = frozenset({"basename", "dirname", "join", "normpath", "split", "splitext"})
_FOR_VARIABLES = frozenset({"environ", "getenv", "putenv"})
_SETTING_UP = ("env", "init", "setup")  # a function with one of these in its name may set variables


class State(enum.Enum):
    """A part of the process that statements share."""

    VARIABLES = enum.auto()  # of the environment
    OTHER = enum.auto()  # files, the random generator, the log


def used_by(statement: ast.stmt, standard: Mapping[str, str]) -> set[State]:
    """Return what a statement uses. `standard` gives the package of each standard name."""
    used = set()
    mentions: set[ast.AST] = set()
    explained: set[ast.AST] = set()
    for node in syntax.own_nodes([statement]):
        if syntax.last_name(node) in _FOR_VARIABLES:
            used.add(State.VARIABLES)
            explained.add(getattr(node, "value", node))
        match node:
            case ast.Name(id=name) if standard.get(name) in _STATEFUL:
                mentions.add(node)
            case ast.Attribute(ast.Attribute(module, "path"), name) if name in _PURE_PATH_FUNCTIONS:
                explained.add(module)
    if mentions - explained:
        used.add(State.OTHER)
    return used


def changed_by(statement: ast.stmt, harmless: Collection[str], own: Collection[str]) -> set[State]:
    """Return what a statement may change, given the harmless functions and the script's own."""
    nodes = list(syntax.own_nodes([statement]))
    called = {syntax.last_name(call.func) for call in syntax.calls([statement])} - set(harmless)
    changed = {State.OTHER} if called else set()
    if any("environ" in ast.unparse(part) for part in syntax.changed_parts(nodes)):
        changed.add(State.VARIABLES)
    for name in called:
        if name in own or any(word in name.lower() for word in _SETTING_UP if name != "getenv"):
            changed.add(State.VARIABLES)
    return changed
