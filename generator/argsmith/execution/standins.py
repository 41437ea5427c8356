"""Stand-ins for the imports that a script is missing, so that its parser can still be run.

This file runs in a child process, on the script's interpreter: Python 3.8 or later and only the
standard library. Call `install`, and then run the script with `compile_lenient`.
"""

from __future__ import annotations

import argparse
import ast
import builtins
import os
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import guards

_T = TypeVar("_T")
if TYPE_CHECKING:
    Rewrite = Callable[[ast.Module, str], ast.Module]

MARK = "<stand-in "  # in the text of every stand-in, and so in every string made from one

missing: list[str] = []  # the modules that were stood in for
failed: list[tuple[str, int, str]] = []  # file, line and error of each statement that was skipped
reads: list[tuple[str, str, int]] = []  # name, file and line where one became a plain value
scripts: list[str] = []  # the files among the roots: fewer of their failures are forgiven
parsing = False  # set this once parsing has begun: from then on, a script's errors are its own
importing = 0  # how many of the user's own modules are running their top level now
truth = False  # what a stand-in counts as in a condition; it may be changed between runs
number = 1  # what a stand-in counts as in `int`, `float` and `range`


class StandIn:
    """Any module, class or value. It remembers how it was made: `torch.device('cpu')`."""

    __slots__ = ("__loader__", "__package__", "__spec__", "_stand_in_name")
    _stand_in_name: str

    def __init__(self, name: str) -> None:
        object.__setattr__(self, "_stand_in_name", name[:500])

    def __getattr__(self, name: str) -> Any:
        if name in ("__path__", "__all__"):
            return []
        if name in ("__dict__", "__members__"):
            return _read(self, {})
        if name in ("__name__", "__qualname__"):
            return self._stand_in_name
        if name == "__version__":  # which scripts hand to code that needs a string
            return _read(self, f"{number + 1}.1.0")
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(f"{self._stand_in_name}.{name}")

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__slots__:
            object.__setattr__(self, name, value)

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        if len(args) == 1 and not kwargs and _is_definition(args[0]):
            return args[0]  # a decorator
        if args and isinstance(args[0], (argparse.Namespace, argparse.ArgumentParser)):
            return _read(self, args[0])  # `args = adjust(args)`, `parser = extend(parser)`
        shown = [*map(_show, args), *(f"{key}={_show(value)}" for key, value in kwargs.items())]
        return StandIn(f"{self._stand_in_name}({', '.join(shown)})")

    def __getitem__(self, key: object) -> StandIn:
        return StandIn(f"{self._stand_in_name}[{_show(key)}]")

    def __mro_entries__(self, bases: object) -> tuple[type]:
        members = {
            "__init__": lambda *args, **kwargs: None,
            "__init_subclass__": lambda *args, **kwargs: None,
            "__class_getitem__": lambda cls, key: cls,
            "_stands_in_for": self._stand_in_name,
            "__getattr__": lambda _, name: getattr(self, name),
        }
        return (type("StandInBase", (), members),)

    def __subclasscheck__(self, kind: type) -> bool:
        names = [vars(base).get("_stands_in_for") for base in getattr(kind, "__mro__", ())]
        return _read(self, self._stand_in_name in names)

    def __repr__(self) -> str:
        return f"{MARK}{self._stand_in_name}>"

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __eq__(self, other: object) -> bool:
        return _read(self, isinstance(other, StandIn) and repr(self) == repr(other))

    def __hash__(self) -> int:
        return hash(self._stand_in_name)

    def __bool__(self) -> bool:
        return _read(self, truth)

    def __index__(self) -> int:
        return _read(self, number)

    def __float__(self) -> float:
        return _read(self, float(number))

    def __iter__(self) -> Iterator[Any]:
        return _read(self, iter(()))

    def __deepcopy__(self, memo: object) -> StandIn:
        return self

    def __copy__(self) -> StandIn:
        return self

    __int__ = __index__
    __enter__ = __copy__
    __fspath__ = __repr__


def _read(stand_in: StandIn, value: _T) -> _T:
    """Return the plain value that a stand-in counts as, and note where it was asked for."""
    frame = sys._getframe(2)
    reads.append((stand_in._stand_in_name, frame.f_code.co_filename, frame.f_lineno))
    return value


def _show(value: object) -> str:
    return value._stand_in_name if isinstance(value, StandIn) else repr(value)


def _is_definition(value: object) -> bool:
    return isinstance(value, (type, types.FunctionType)) and value.__module__ != "builtins"


def _add_operators() -> None:
    """Give `StandIn` the rest of Python's special methods."""

    def giving(value: object) -> Any:
        return lambda self, *others: _read(self, value)

    def deriving(name: str) -> Any:
        return lambda *operands: StandIn(f"{name}({', '.join(map(_show, operands))})")

    plain_results = {
        "len": 0,
        "dir": (),
        **dict.fromkeys(["contains", "instancecheck"], False),
        **dict.fromkeys(["exit", "setitem", "delitem"], None),
    }
    for name, value in plain_results.items():
        setattr(StandIn, f"__{name}__", giving(value))
    arithmetic = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul"]
    binary = [*arithmetic, "and", "or", "xor", "lshift", "rshift"]
    reflected = [f"r{name}" for name in binary]
    others = ["lt", "le", "gt", "ge", "neg", "pos", "abs", "invert", "round"]
    for name in binary + reflected + others:
        setattr(StandIn, f"__{name}__", deriving(name))


_add_operators()


def use_other_values() -> None:
    """From now on, make stand-ins count as true and as 2, in place of false and 1.

    Whatever differs between a run with this and one without depends on a stand-in.
    """
    global truth, number
    truth, number = True, 2


def came_from_stand_in(value: object) -> bool:
    """Return whether the value is a stand-in, holds one, or is text made from one."""
    return MARK in repr(value)


def is_own(path: str, roots: Sequence[str]) -> bool:
    """Return whether a file is the user's own code, and not a library installed beside it."""
    inside = any(path == root or path.startswith(os.path.join(root, "")) for root in roots)
    library = os.path.dirname(os.__file__) + os.sep
    return inside and not path.startswith(library) and "site-packages" not in path


def install(*roots: str, rewrite: Rewrite = lambda tree, path: tree) -> None:
    """From now on, an import in these folders or files that finds nothing gives a stand-in.

    The tree of each module that is imported from there goes through `rewrite`.
    """
    scripts.extend(filter(os.path.isfile, roots))
    vars(builtins)[guards.RESCUE] = _replace_statement
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _OwnFinder(roots, rewrite))
    sys.meta_path.append(_MissingFinder(roots))


def compile_lenient(tree: ast.Module, path: str) -> types.CodeType:
    """Return code in which a top-level statement that trips over a stand-in is skipped."""
    body = []
    for index, statement in enumerate(tree.body):
        if getattr(statement, "is_lazy", False):  # Python 3.15 allows none in a `try`
            vars(statement).update(is_lazy=0)
        is_docstring = index == 0 and ast.get_docstring(tree) is not None
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if is_docstring or is_future or (path in scripts and guards.starts_entry(statement)):
            body.append(statement)
        else:
            body.append(guards.guarded(statement))
    return compile(ast.Module(body, []), path, "exec", dont_inherit=True)


def _replace_statement(scope: dict[str, Any], names: list[str], line: int) -> None:
    """Bind the names of a statement that failed to stand-ins, if its failure is forgiven."""
    error = cast(Exception, sys.exc_info()[1])
    file = sys._getframe(1).f_code.co_filename
    if not missing or (file in scripts and not _is_our_fault(error)):
        raise error
    failed.append((file, line, f"{type(error).__name__}: {error}"))
    for name in names:
        scope.setdefault(name, StandIn(f"{scope['__name__']}.{name}"))


def _is_our_fault(error: Exception) -> bool:
    """Return whether a stand-in may have caused an error in the script's own top level."""
    if parsing:
        return False
    if not isinstance(error, (ValueError, KeyError)):
        return True
    # A bad value, such as a variable that is not a number, is ours only if a stand-in gave it.
    places = {(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)}
    return MARK in str(error) or any((file, line) in places for _, file, line in reads)


class _LenientLoader(SourceFileLoader):
    """Loads a module with `compile_lenient`."""

    rewrite: Rewrite

    def get_code(self, fullname: str) -> types.CodeType:
        tree = ast.parse(self.get_data(self.path), self.path)
        return compile_lenient(self.rewrite(tree, self.path), self.path)

    def exec_module(self, module: types.ModuleType) -> None:
        global importing
        importing += 1
        try:
            super().exec_module(module)
        finally:
            importing -= 1


class _OwnFinder:
    """Finds the user's own modules, ahead of Python's finder, to load them leniently."""

    def __init__(self, roots: Sequence[str], rewrite: Rewrite) -> None:
        self.roots = roots
        self.rewrite = rewrite

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not (spec and isinstance(spec.loader, SourceFileLoader)):
            return None
        if not is_own(spec.loader.path, self.roots):
            return None
        spec.loader = _LenientLoader(name, spec.loader.path)
        spec.loader.rewrite = self.rewrite
        return spec


class _MissingFinder:
    """Gives a stand-in for what no other finder has, if the user's own code cannot do without."""

    def __init__(self, roots: Sequence[str]) -> None:
        self.roots = roots

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        parent = sys.modules.get(name.rpartition(".")[0])
        if not isinstance(parent, StandIn):
            if not self._is_needed_by_user(sys._getframe(1)):
                return None
            missing.append(name)
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def _is_needed_by_user(self, frame: types.FrameType) -> bool:
        while frame.f_back and "importlib" in frame.f_code.co_filename:
            if frame.f_code.co_name == "_handle_fromlist":
                return False  # `from package import name`, where the name may not be a module
            frame = frame.f_back
        file = frame.f_code.co_filename
        return is_own(file, self.roots) and frame.f_lineno not in guards.optional_lines(file)

    def create_module(self, spec: ModuleSpec) -> StandIn:
        return StandIn(spec.name)

    def exec_module(self, module: StandIn) -> None:
        pass
