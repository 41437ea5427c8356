"""Search each entry point of a script for a case on which the schema's module differs."""

import ast
import contextlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from argsmith import scripts
from argsmith.diagnostics import refusal
from argsmith.model.commands import Command, Module, Parameter
from argsmith.model.steps import walk
from argsmith.model.values import Json
from argsmith.scripts import Entry, Script
from argsmith.scripts.running import shortened
from argsmith.verify.cases import Case
from argsmith.verify.coverage import StepMap
from argsmith.verify.fuzzer import Explorer
from argsmith.verify.hints import Code
from argsmith.verify.inputs import routes
from argsmith.verify.process import Subject, rewritten
from argsmith.verify.report import Report
from argsmith.verify.trial import Difference, Pair, Tally

_GENERATED = "<generated module>"


def verify(
    module: Module,
    script: Script,
    *,
    exact: bool = False,
    cases: Sequence[Case] = (),
    python: str = sys.executable,
    time_limit: float = Subject.time_limit,
) -> Report:
    matched, notes = _match(module, script)
    steps = StepMap(module, [command for _, command in matched])
    search = _Search(module, steps, script, exact, python, time_limit)
    names = [_label(script, entry) for entry, _ in matched]
    report = Report(script.path.name, names, search.tally, notes=notes)
    try:
        with search:
            known = {entry.name for entry, _ in matched}
            direct = [case for case in cases if case.entry and not _is_plain(case, known)]
            notes += search.direct(direct, matched[0][0])
            # Every entry point is skimmed before any is searched, so most differences show at once.
            explorers = []
            for entry, command in matched:
                own = [c for c in cases if c.entry is None or _is_plain(c, {entry.name})]
                found = search.skim(entry, command, [replace(case, entry=None) for case in own])
                explorers += [(entry, explorer) for explorer in found]
            for entry, explorer in explorers:
                for name in search.helpers() if entry.definition else ():
                    explorer.call_afterwards(name)
            for _, explorer in explorers:
                explorer.search()
    except Difference as difference:
        if any(command.modern for _, command in matched):
            notes.append(
                'the modern style departs from argparse on purpose; try `"style": "stock"`'
            )
        return replace(report, difference=difference)
    return replace(report, steps=steps.count, gaps=steps.gaps(search.tally.module_arcs))


def _is_plain(case: Case, entry_names: set[str]) -> bool:
    return case.entry in entry_names and case.parser is None and case.namespace is None


def _label(script: Script, entry: Entry) -> str:
    return script.path.name + (f":{entry.name}" if entry.definition else "")


def _match(module: Module, script: Script) -> tuple[list[tuple[Entry, Command]], list[str]]:
    """The command that stands for each entry point, and notes on those that have none."""
    matched: list[tuple[Entry, Command]] = []
    for entry in script.entries:
        exporting = [c for c in module.commands if entry.export in dict(c.exports)]
        named = [c for c in module.parsers if c.name == entry.name]
        matched += [(entry, command) for command in (*exporting, *named)][:1]
    left = [entry for entry in script.entries if all(entry is not e for e, _ in matched)]
    if left and all(command is not module.command for _, command in matched):
        if len(left) > 1 and not matched:
            names = ", ".join(f"`{entry.name}`" for entry in left)
            hint = f"name one, as in {script.path}:{left[0].name}"
            raise refusal(f"{script.path} has several entry points: {names}", help=hint)
        matched.insert(0, (left.pop(0), module.command))
    return matched, [f"the schema has no parser for `{entry.name}`" for entry in left]


class _Search(contextlib.ExitStack):
    def __init__(
        self,
        module: Module,
        steps: StepMap,
        script: Script,
        exact: bool,
        python: str,
        time_limit: float,
    ) -> None:
        super().__init__()
        self.module, self.script, self.exact = module, script, exact
        self.tree = steps.tree
        self.tally = Tally()
        arguments = [a for path in module.walk() for a in path[-1].arguments]
        single = [a.choices[0] for a in arguments if a.choices and len(a.choices) == 1]
        self.generated = Subject(
            steps.source,
            _GENERATED,
            "generated",
            tuple(map(str, script.search_path)),
            package=script.module.rpartition(".")[0],
            program=script.path.name,
            aliases=(script.module,),
            late_imports=tuple(dict.fromkeys(item.module for item in module.imports)),
            one_choice=tuple(choice for choice in single if isinstance(choice, str)),
            stand_ins=True,
            python=python,
            time_limit=time_limit,
        )

    def original(self, tree: ast.Module, entry: Entry) -> Subject:
        source, lines = rewritten(tree)
        return replace(
            self.generated,
            source=source,
            lines=lines,
            late_imports=(),
            path=str(self.script.path.resolve()),
            name=self.script.module if entry.definition else "__main__",
            lenient=True,
        )

    def direct(self, cases: Sequence[Case], entry: Entry) -> list[str]:
        """Run the cases that say themselves what to call, and how."""
        offered = {n.name for n in self.tree.body if hasattr(n, "name")}
        offered &= {n.name for n in self.script.tree.body if hasattr(n, "name")}
        script = self.original(shortened(self.script, entry), entry)
        for name in dict.fromkeys(case.entry for case in cases if case.entry in offered):
            label = f"{self.script.path.name}:{name}"
            with Pair(label, script, self.generated, self.tally, exact=self.exact) as pair:
                for case in cases:
                    if case.entry == name:
                        pair(case)
        absent = dict.fromkeys(case.entry for case in cases if case.entry not in offered)
        return [f"cases for `{name}` were left out: only one side has it" for name in absent]

    def skim(self, entry: Entry, command: Command, cases: Sequence[Case]) -> list[Explorer]:
        """Try the team's cases, and start an explorer on each subcommand and set of keywords."""
        tree = scripts.program(self.script, entry)
        lenient = command.options.ignore_unknown
        script = replace(self.original(tree, entry), ignore_unknown=lenient)
        generated = replace(
            self.generated,
            entry=_callable(self.module, command, entry),
            extends=entry.kind == "extend" and dict(command.exports).get(entry.name) == "build",
            ignore_unknown=lenient,
        )
        code = Code({script.path: tree, _GENERATED: self.tree})
        label = _label(self.script, entry)
        pair = self.enter_context(Pair(label, script, generated, self.tally, exact=self.exact))
        done: set[object] = set()

        def explorers(start: Case) -> Iterator[Explorer]:
            ours, theirs = pair.observe(start, describe=True)
            if ours.parsed:  # otherwise the script does not take these keywords
                for route in routes([*ours.parsers, *theirs.parsers], command, code):
                    explorer = Explorer(route, start, pair, code, done)
                    explorer.skim()
                    yield explorer

        first, *others = _keywords(command.parameters)
        self._check_start(pair, Case(kwargs=first), label)
        given = [replace(case, kwargs={**first, **case.kwargs}) for case in cases]
        working = [case for case in given if pair(case)[0].accepted]
        found = [each for kwargs in (first, *others) for each in explorers(Case(kwargs=kwargs))]
        if any(explorer.accepted for explorer in found):
            return found
        if not working:
            last = pair(found[-1].base.case(found[-1].start))[0]
            raise refusal(
                f"{label} accepted none of the command lines that were tried; it {last.summary}",
                help="give one that works with --cases FILE",
            )
        return list(explorers(working[0]))

    def helpers(self) -> list[str]:
        """The functions of the namespace, such as `print_args`, that callers run themselves."""
        bodies = [path[-1].steps for path in self.module.walk()]
        bodies += [function.steps for function in self.module.functions]
        called = {n for b in bodies for s in walk(b) for e in s.expressions for n in e.names}
        defined = {n.name for n in self.script.tree.body if isinstance(n, ast.FunctionDef)}
        return [
            function.name
            for function in self.module.functions
            if function.name in defined - called
            and [p.name for p in function.parameters if p.default is None] == ["args"]
        ]

    def _check_start(self, pair: Pair, case: Case, label: str) -> None:
        seen = pair.observe(case, describe=True)[0]
        if seen.unfinished:
            limit = self.generated.time_limit
            detail = f" after {limit:g} s" if seen.unfinished == "timed out" else ""
            hint = "if it goes on to train, name the function that parses, as SCRIPT:ENTRY"
            raise refusal(f"{label} {seen.unfinished}{detail}", help=hint)
        if not seen.parsed:
            place = f" at {seen.raised_at}" if seen.raised_at else ""
            hint = "check --root, and use --python for the environment that the script runs in"
            raise refusal(f"before it parses, {label} {seen.summary}{place}", help=hint)


def _callable(module: Module, command: Command, entry: Entry) -> str:
    """The name in the generated module that stands for the entry point."""
    if entry.export in dict(command.exports):
        return entry.export or ""
    return "parse_args" if command is module.command else command.exports[0][0]


def _keywords(parameters: Sequence[Parameter]) -> list[dict[str, Json]]:
    """The entry point's arguments: only the required ones, and then each other value in turn."""
    plain = {p.name: next(_values(p)) for p in parameters if p.default is None}
    found = [plain]
    for parameter in parameters:
        usual = parameter.default.value if parameter.default else plain[parameter.name]
        found += [{**plain, parameter.name: v} for v in _values(parameter) if v != usual]
    return found


def _values(parameter: Parameter) -> Iterator[Json]:
    samples: dict[str, list[Json]] = {
        "boolean": [False, True],
        "integer": [1, 2],
        "number": [0.5],
        "string": ["word"],
        "array": [[]],
        "object": [{}],
        "null": [None],
    }
    default = parameter.default
    switch = default is None or isinstance(default.value, bool)
    kinds = parameter.schema.types or (["boolean"] if switch else [])
    yield from parameter.schema.choices or (value for kind in kinds for value in samples[kind])
