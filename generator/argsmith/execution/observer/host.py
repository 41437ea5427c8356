"""What all cases share: the compiled subject, its imports, and its fixed surroundings."""

from __future__ import annotations

import argparse
import ast
import builtins
import contextlib
import linecache
import os
import random
import re
import shutil
import sys
import time
import types

from .. import chance, clock, confine, standins
from .parser_watcher import PARSE_METHODS
from .probes import Probes
from .protocol import PROBES, Case, Rewritten, Setup
from .rewriting import announce_functions, replace_functions, tree_of

_ENVIRONMENT = {"COLUMNS": "100", "NO_COLOR": "1", "TZ": "CET-1"}  # not UTC, on purpose
_INHERITED = ("HOME", "PATH")
_OUR_PACKAGE = __name__.partition(".")[0]


class Stop(BaseException):
    """Ends the subject's run. Its argument is the namespace, or a parser that is yet to parse."""


class Host:
    """This process, made ready for one subject. Making one changes the process for good."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.subject = subject = setup.subject
        self.probes = vars(builtins)[PROBES] = Probes(self.is_own)
        self.folder = os.path.join(setup.scratch, "work")
        self._roots = tuple(os.path.join(root, "") for root in subject.search_path)
        self._module_names = ("__main__", subject.name, *subject.aliases)
        self._inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        sys.path[:1] = subject.search_path[:1]
        sys.path += subject.search_path[1:]
        # setuptools slips in its own distutils, which answers differently: make it the last resort.
        sys.meta_path.sort(key=lambda finder: type(finder).__module__ == "_distutils_hack")
        clock.freeze_clock()
        if subject.stand_ins:
            chance.fix_randomness()
        confine.confine(setup.scratch)
        if subject.stand_ins:
            standins.install(subject.path, *subject.search_path, rewrite=self._helper_tree)
        self.load(setup)

    def load(self, setup: Setup) -> None:
        """Take on a subject, which has the same `process` as any before it."""
        for helper in setup.subject.helpers:
            if helper not in self.subject.helpers:
                replace_functions(helper)
        self.setup, self.subject = setup, setup.subject
        subject = self.subject
        if not os.path.exists(subject.path):  # stand-ins read which imports are optional
            lines = subject.source.splitlines(keepends=True)
            linecache.cache[subject.path] = (0, None, lines, subject.path)
        tree = tree_of(Rewritten(subject.path, subject.source, subject.lines))
        if subject.stand_ins and subject.lenient:
            self.code = standins.compile_lenient(tree, subject.path)
        else:
            self.code = compile(tree, subject.path, "exec", dont_inherit=True)
        if subject.preload:
            self._preload(tree)

    def is_own(self, file: str) -> bool:
        """Return whether a file is the subject, or the user's code beside it."""
        if file == self.subject.path:
            return True
        return file.startswith(self._roots) and "site-packages" not in file

    def new_module(self) -> types.ModuleType:
        """Return an empty module in which to run the subject."""
        module = types.ModuleType(self.subject.name)
        module.__file__, module.__package__ = self.subject.path, self.subject.package
        return module

    def isolate(self, case: Case) -> None:
        """Fix everything that a module can read."""
        self.fill_folder(case)
        os.environ.clear()
        os.environ.update({**self._inherited, **_ENVIRONMENT, **case.env})
        time.tzset()
        sys.argv = [self.subject.program, *case.argv]
        vars(sys.modules["__main__"])["__spec__"] = None  # 3.14 would take the name from here
        random.seed(0)
        standins.truth = case.stand_ins_true
        chance.draws = 0

    def fill_folder(self, case: Case) -> None:
        """Enter the working directory, and leave only the case's files in it."""
        os.chdir(self.setup.scratch)
        if not os.path.isdir(self.folder) or os.listdir(self.folder):
            shutil.rmtree(self.folder, ignore_errors=True)
            os.makedirs(self.folder, exist_ok=True)
        os.chdir(self.folder)
        case.write_files()

    def _helper_tree(self, tree: ast.Module, path: str) -> ast.Module:
        """Return a module of the user's with its probes, or else so that it asks for some."""
        for helper in self.subject.helpers:
            if helper.path == path:
                return tree_of(helper)
        if self.subject.lenient:
            announce_functions(tree, path)
        return tree

    def _preload(self, tree: ast.Module) -> None:
        """Run the subject's imports. One that fails, or parses, is left for each case to run."""

        def refuse(*args: object, **kwargs: object) -> None:
            raise Stop

        self.isolate(Case())
        methods = {name: getattr(argparse.ArgumentParser, name) for name in PARSE_METHODS}
        for name in methods:
            setattr(argparse.ArgumentParser, name, refuse)
        later = ast.parse("\n".join(f"import {name}" for name in self.subject.late_imports))
        optional = [each for node in tree.body if isinstance(node, ast.Try) for each in node.body]
        for node in sorted([*tree.body, *optional], key=lambda each: each.lineno) + later.body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                vars(node).update(is_lazy=0)
                with contextlib.suppress(BaseException):
                    code = compile(ast.Module([node], []), self.subject.path, "exec")
                    exec(code, vars(self.new_module()))  # noqa: S102
        for name, method in methods.items():
            setattr(argparse.ArgumentParser, name, method)

    def type_name(self, value: object) -> str:
        """Return the name of a value's class, with the module if it is not the subject's own.

        So a look-alike of the caller's enum does not pass for the real one.
        """
        kind = type(value)
        ours = str(kind.__module__).startswith(f"{_OUR_PACKAGE}.")
        if ours or kind.__module__ in ("builtins", *self._module_names):
            return kind.__name__
        return f"{kind.__module__}.{kind.__qualname__}"

    def steady(self, text: str) -> str:
        """Return the text without addresses, or the name that the subject happens to run under."""
        if "<" not in text:
            return text
        names = "|".join(map(re.escape, self._module_names))
        text = re.sub(rf"(<(?:class '|enum ')?)(?:{names})\.", r"\1", text)
        return re.sub(r"(?<=<function )\S*<locals>\.| at 0x[0-9a-f]+(?=>)", "", text)
