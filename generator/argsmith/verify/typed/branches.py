"""Lines for the statements of `__post_init__` and for the schema's steps."""

import ast
import itertools
import math
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from argsmith.analysis.samples import words_around
from argsmith.model.values import Json
from argsmith.verify.comparing import Observation
from argsmith.verify.goals import Site
from argsmith.verify.influences import constant_words, words_for
from argsmith.verify.typed.flags import Flag, Words
from argsmith.verify.typed.lines import Line, Runner

_MOST_STARTS = 3  # lines from which one statement is varied
_MOST_USES = 10  # of one flag, for one statement
_MOST_JOINED = 9  # lines that vary several flags, for one statement
_MOST_REPAIRS = 6  # checks that a line is taken past, one after the other
_VARIABLE_WORDS = ("2", "1", "0")


def repaired(runner: Runner, line: Line) -> Line | None:
    """Return the line, changed until the script's checks let it through; None if they never do."""
    seen = runner.run(line)
    for _ in range(_MOST_REPAIRS):
        if seen.accepted:
            return line
        best = line, seen
        for other in _repairs(runner, line, seen):
            result = runner.run(other)
            if result.accepted:
                return other
            if _progress(result) > _progress(best[1]):
                best = other, result
        if best[0] is line:
            return None
        line, seen = best
    return None


def _progress(seen: Observation) -> tuple[int, list[int]]:
    """Return what is larger for a refused line that got further through the checks."""
    return len(seen.hits), [line for _, line in seen.traceback]


def _repairs(runner: Runner, line: Line, seen: Observation) -> Iterator[Line]:
    wanted = [name for name in seen.file_reads if not name.startswith(("/", ".."))]
    for ending in ("/", "") if wanted else ():
        files = {**line.start.files, **{name.rstrip("/") + ending: "" for name in wanted}}
        yield replace(line, start=replace(line.start, files=files))
    for place in seen.traceback:
        for site in runner.sides.bench.coverage.sites_at(*place):
            yield from _lines_for(runner, site, line)


def cover(runner: Runner, bases: list[Line]) -> None:
    """Vary what each statement reads, on the first line that enters its function."""
    done: set[Site] = set()
    for base in bases:
        entered = set(runner.probes_hit(base))
        while sites := [
            site
            for site in runner.sides.bench.coverage.sites()
            if site not in done and (site.scope.entered in entered or base is bases[-1])
        ]:
            done.update(sites)
            for site in sites:
                _vary(runner, site, base)


def _vary(runner: Runner, site: Site, base: Line) -> None:
    """Try one statement. A line that gets somewhere new is varied in its turn."""
    trees = _with_locals(site)
    texts = _texts(trees)
    has_constants = any(any(constant_words(tree, site.scope.constants)) for tree in trees)
    if not has_constants and len(_flags_read(trees, base)) < 2:
        return  # one flag has had all its uses by now, as with a step that only makes a tuple
    reached = set(runner.probes_hit(base))
    starts = deque([base])
    for _ in range(_MOST_STARTS):
        if not starts:
            return
        start = starts.popleft()
        for line in (start, *_lines_for(runner, site, start)):
            seen = runner.run(line)
            if seen.accepted and not reached.issuperset(runner.probes_hit(line)):
                reached.update(runner.probes_hit(line))
                starts.append(line)
        variables = runner.run(start).env_reads.keys() & texts - start.start.env.keys()
        for name, word in itertools.product(sorted(variables), _VARIABLE_WORDS):
            runner.run(
                replace(start, start=replace(start.start, env={**start.start.env, name: word}))
            )


def _texts(trees: list[ast.AST]) -> set[str]:
    """Return the strings in some code, which may name a variable or a field."""
    constants = [
        node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)
    ]
    return {node.value for node in constants if isinstance(node.value, str)}


def _lines_for(runner: Runner, site: Site, base: Line) -> Iterator[Line]:
    """Yield a line for each use of each flag that a statement hangs on, and then for several."""
    trees = _with_locals(site)
    flags = _flags_read(trees, base)
    words = [word for tree in trees for word in constant_words(tree, site.scope.constants)]
    compared = {number for each in (site, *site.guards) for number in each.comparisons}
    seen = runner.check(base.case())
    by_number = dict([*seen.script.operands, *seen.module.operands])
    operands = [pair for number in sorted(compared) for pair in by_number.get(number, ())]
    words += _words_of(operands)
    if "{" in words:  # the code takes such a word for JSON
        words.insert(0, '{"a": "1"}')
    uses = [_uses(flag, [*_solutions(flag, seen.script, operands), *words]) for flag in flags]
    for flag, own in zip(flags, uses, strict=True):
        yield from (base.plus({flag: use}) for use in own)
    for picked in _some_combinations([[(), *own] for own in uses]):
        yield base.plus({flag: use for flag, use in zip(flags, picked, strict=True) if use})


def _flags_read(trees: list[ast.AST], line: Line) -> list[Flag]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute)} | _texts(trees)
    return [flag for flag in line.route.flags if flag.attribute in names]


def _with_locals(site: Site) -> list[ast.AST]:
    """Return the expressions of a statement, of the tests around it, and of the locals in those."""
    tests = [head for each in site.guards for head in each.heads]
    trees = tests if isinstance(site.node, ast.Raise) else [*site.heads, *tests]
    if isinstance(site.node, ast.Assert):
        trees = [site.node.test, *tests]
    read = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for other in site.scope.sites:
        match other.node:
            case ast.Assign([ast.Name(name)], value) | ast.For(ast.Name(name), value) if (
                name in read
            ):
                trees.append(value)
    return trees


def _solutions(flag: Flag, seen: Observation, operands: list[Json]) -> Iterator[str]:
    """Yield values that make both sides of a comparison equal, by scaling or by adding."""
    texts = [text for name, text in seen.texts.items() if name.rpartition(".")[2] == flag.attribute]
    if not (texts and texts[0].isdecimal()):
        return
    value = int(texts[0])
    for pair in operands:
        match pair:
            case [int() as left, int() as right] if left and right:
                for now, wanted in (left, right), (right, left):
                    if value and now % value == 0:
                        yield from words_around(value * wanted // now)
                    elif value < now:
                        yield from words_around(value + wanted - now)


def _words_of(operands: object) -> list[str]:
    if isinstance(operands, list):
        return [word for each in operands for word in _words_of(each)]
    return words_for(operands)


def _uses(flag: Flag, words: list[str]) -> list[Words]:
    suggested = [flag.use_of(word) for word in words if flag.can_read(word)]
    usual = flag.uses()
    return list(
        dict.fromkeys(
            [*usual[:2], *suggested, *(usual[2:] if flag.choices or flag.has("none") else ())]
        )
    )[:_MOST_USES]


def _some_combinations(options: list[list[Words]]) -> Iterator[tuple[Words, ...]]:
    if len(options) < 2:
        return
    if math.prod(map(len, options)) <= _MOST_JOINED:
        yield from itertools.product(*options)
        return
    chance = random.Random(0)
    for _ in range(_MOST_JOINED):
        yield tuple(map(chance.choice, options))
