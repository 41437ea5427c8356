"""Compare two schemas, and run command lines on their real generated modules."""

import argparse
import contextlib
import io
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unittest import mock

from argsmith.diff import compare
from argsmith.diff.verdict import Verdict
from argsmith.render import python
from argsmith.schema.loader import load
from support.project import import_source, write_schema

EXITS = "prints and exits"
MISSING = object()
# What the steps, converters and computed defaults of these tests raise.
CRASHES = (ArithmeticError, AttributeError, ImportError, LookupError, TypeError, ValueError)


@dataclass
class Version:
    path: Path

    @classmethod
    def of(cls, folder, schema):
        folder.mkdir(exist_ok=True)
        return cls(write_schema(folder, schema))

    @cached_property
    def model(self):
        return load(self.path)

    @cached_property
    def module(self):
        return import_source(python.draft(self.model), self.path.with_name("real.py"))

    def run(self, words, environment=(), files=(), parser=None):
        """The attributes as text; or "exits" after help; or "fails"."""
        args = self.parse(words, environment, files, parser)
        if isinstance(args, str):
            return "exits" if args == EXITS else "fails"
        return {k: x for name, value in vars(args).items() for k, x in parts(name, value)}

    def parse(self, words, environment=(), files=(), parser=None):
        """The namespace, or else how the run ended."""
        for name, text in dict(files).items():
            self.path.with_name(name).write_text(text, encoding="utf-8")
        command = next((c for c in self.model.parsers if c.name == parser), None)
        name = command.exports[0][0] if command else "parse_args"
        parameters = {p.name: False for p in self.model.command.parameters if not p.default}
        entry_point = getattr(self.module, name)
        errors = io.StringIO()
        with (
            mock.patch.dict(os.environ, environment) if environment else contextlib.nullcontext(),
            contextlib.chdir(self.path.parent),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(errors),
        ):
            try:
                return entry_point(argv=list(words), **parameters)
            except SystemExit as stop:
                return f"error: {errors.getvalue().partition('error: ')[2]}" if stop.code else EXITS
            except CRASHES as error:
                return f"crash: {error!r}"

    def confirms(self, example, claim):
        """Whether the real module does just what an example says of it."""
        line = example.line
        result = self.parse(line.argv, line.env, line.files, example.parser)
        if isinstance(result, str):
            said = claim.removesuffix(" ...").split()
            return result.split()[: len(said)] == said or (claim, result) == ("works", EXITS)
        if claim in ("works", "runs"):
            return True
        path = claim.removeprefix("no ").partition(" ")[0]
        value = attribute(result, path.removeprefix("args."))
        if value is MISSING:
            return claim == f"no {path}"
        is_section = isinstance(value, argparse.Namespace)
        return claim == f"{path} is {value!r}" or (is_section and claim.endswith("a namespace"))


def attribute(namespace, path):
    if hasattr(namespace, path):
        return getattr(namespace, path)
    holder, _, rest = path.partition(".")
    return attribute(getattr(namespace, holder, None), rest) if rest else MISSING


def parts(path, value):
    """Each value inside a namespace, a list or a map under its own path, as text."""
    if isinstance(value, argparse.Namespace):
        yield path, "a namespace"
        for name, member in vars(value).items():
            yield from parts(f"{path}.{name}", member)
    elif isinstance(value, list | dict):
        keys = sorted(value) if isinstance(value, dict) else range(len(value))
        yield path, repr(keys)
        for key in keys:
            yield from parts(f"{path}[{key!r}]", value[key])
    else:
        yield path, repr(value)


def moves(old, new):
    """The attributes that the script has to follow, by `x-formerly`."""
    found = {}
    for before, after in zip(old.model.walk(), new.model.walk(), strict=False):
        for argument in after[-1].arguments:
            for former in argument.formerly:
                for was in before[-1].namesakes.get(former.name, ()):
                    if bool(was.section) == bool(argument.section):
                        found[was.dest] = argument.dest
    return found


def followed(path, moved):
    for old in sorted(moved, key=len, reverse=True):
        if path == old or path.startswith((f"{old}.", f"{old}[")):
            return moved[old] + path.removeprefix(old)
    return path


def survives(before, after, moved):
    """Whether a working run still gives each attribute that it gave."""
    if isinstance(before, dict) and isinstance(after, dict):
        return all(after.get(followed(path, moved)) == text for path, text in before.items())
    return before == after


def checked_changes(old, new):
    """The changes, once both real modules have been seen to do what each example says."""
    changes = compare(old.model, new.model)
    for change in changes:
        if example := change.example:
            line = example.line
            run = line.argv, line.env, line.files, example.parser
            assert change.verdict is Verdict.BREAKING
            assert old.confirms(example, example.old), change
            assert new.confirms(example, example.new), change
            assert not survives(old.run(*run), new.run(*run), moves(old, new)), change
    return changes
