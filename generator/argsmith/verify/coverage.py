"""Which statements, branches and arguments the lines so far have tested, and which not."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from argsmith.scripts import syntax
from argsmith.verify.comparing import Observation
from argsmith.verify.goals import Goal, Place, ProbedFile, Scope, Site


@dataclass(frozen=True, order=True)
class Gap:
    """Something that the verdict does not cover."""

    place: Place
    lack: str
    code: str


class Coverage:
    """Code counts from the first parse call on, in each function that runs from then on."""

    def __init__(self) -> None:
        self._scopes: dict[int, Scope] = {}  # by the probe of their entry
        self._measured: dict[Scope, int] = {}  # the line after which each counts
        self._earlier: set[int] = set()  # the probes before the first parse, on accepted lines
        self._hit: set[int] = set()  # after it, on any line
        self._accepted: set[int] = set()  # after it, on lines that both sides accept
        self._refusing: set[int] = set()  # of the goals that a refused line has met
        self._checks: list[Goal] = []  # those that one may yet meet
        self._cuts: list[tuple[str, int]] = []

    def add(self, file: ProbedFile, cut_line: int | None = None) -> None:
        """Take in the goals of a file. A program is cut short at `cut_line`."""
        for scope in file.scopes:
            self._scopes.setdefault(scope.entered, scope)
        if cut_line is not None:
            self._cuts.append((file.rewritten.path, cut_line))

    def record(self, script: Observation, module: Observation) -> None:
        """Count a line on which both sides agreed."""
        hits = {*script.hits, *module.hits}
        for number in sorted(hits - self._hit):
            if number in self._scopes:
                self._measure(self._scopes[number], 0)
        for path, line in self._frames_that_go_on(script.parse_stack):
            if scope := self._scope_at(path, line):
                self._measure(scope, line)
        self._hit |= hits
        if script.accepted and module.accepted:
            self._accepted |= hits
            self._earlier.update(script.early_hits)
            return
        for goal in self._checks:
            if goal.probe in hits and not hits.isdisjoint(goal.refusals):
                self._refusing.add(goal.probe)

    def sites(self) -> list[Site]:
        """Return the statements that count."""
        measured = self._counted()
        return [site for scope, line in measured for site in scope.sites if site.node.lineno > line]

    def sites_at(self, path: str, line: int) -> list[Site]:
        """Return the statements that start on a line."""
        scope = self._scope_at(path, line)
        return [site for site in scope.sites if site.node.lineno == line] if scope else []

    def goals(self) -> list[Goal]:
        """Return the goals that count."""
        return [
            goal
            for scope, line in self._counted()
            for goal in scope.goals
            if goal.line > line and (goal.only_with is None or goal.only_with in self._hit)
        ]

    def is_met(self, goal: Goal) -> bool:
        """Return whether a line has tested it."""
        if goal.probe in self._accepted or goal.probe in self._refusing:
            return True
        is_parsing_function = self._measured.get(goal.site.scope) != 0
        return is_parsing_function and goal.probe in self._earlier

    def gaps(self) -> list[Gap]:
        """Return what was not tested. Of what is inside a block that never ran, only the block."""
        goals = self.goals()
        unmet = {goal for goal in goals if not self.is_met(goal)}
        named = [g for g in goals if g in unmet and not g.is_implied and not _follows(g, unmet)]
        # A step says nothing new if it hangs on a condition that is untested in the script too.
        conditions = {
            _plain(goal.code) for goal in unmet if goal.focus and not goal.place.in_schema
        }
        twins = {g.site for g in unmet if g.place.in_schema and g.code in conditions}
        named = [goal for goal in named if goal.site not in twins]
        named += self._declarations_left_out()
        return _without_twins(Gap(goal.place, self._lack(goal), goal.code) for goal in named)

    def unseen_effects(self) -> list[Gap]:
        """Return the statements that did something which is not compared."""
        return _without_twins(
            Gap(effect.place, "its effect is not compared", effect.code)
            for scope, line in self._counted()
            for effect in scope.unseen
            if effect.line > line and effect.probe in self._hit
        )

    def _counted(self) -> list[tuple[Scope, int]]:
        """Return the measured scopes, but for a parser's builders that a refused line ran again."""
        builders = self._earlier - self._accepted
        measured = self._measured.items()
        return [(scope, line) for scope, line in measured if line or scope.entered not in builders]

    def _measure(self, scope: Scope, line: int) -> None:
        if scope not in self._measured:
            self._checks += [goal for goal in scope.goals if goal.refusals]
        self._measured[scope] = min(line, self._measured.get(scope, line))

    def _frames_that_go_on(self, stack: Sequence[tuple[str, int]]) -> Sequence[tuple[str, int]]:
        """Return the frames at the first parse, but for the callers of one that is cut short."""
        for path, line in self._cuts:
            scopes = [self._scope_at(*frame) for frame in stack]
            if (cut := self._scope_at(path, line)) in scopes:
                return stack[scopes.index(cut) :]
        return stack

    def _scope_at(self, path: str, line: int) -> Scope | None:
        """Return the innermost scope with a statement on this line."""
        around = [
            scope
            for scope in self._scopes.values()
            if scope.path == path
            and not isinstance(scope.node, ast.Lambda)
            and (isinstance(scope.node, ast.Module) or syntax.covers(scope.node, line))
        ]
        return max(around, key=lambda scope: getattr(scope.node, "lineno", 0), default=None)

    def _declarations_left_out(self) -> Iterator[Goal]:
        """Yield the goals before the first parse that would have added to a parser."""
        for number, scope in self._scopes.items():
            for goal in scope.goals if number in self._earlier else ():
                is_early = goal.line <= self._measured.get(scope, goal.line)
                was_near = goal.after is not None and goal.after.probe in self._earlier
                if goal.declares and is_early and was_near and goal.probe not in self._earlier:
                    yield goal

    def _lack(self, goal: Goal) -> str:
        if goal.probe in self._hit:
            return f"{goal.lack} on a line that was accepted"
        return goal.lack


def _follows(goal: Goal, unmet: set[Goal]) -> bool:
    """Return whether a goal before this one is not met."""
    earlier = goal.after
    while earlier is not None and earlier not in unmet:
        earlier = earlier.after
    return earlier is not None


def _without_twins(gaps: Iterable[Gap]) -> list[Gap]:
    """Return the script's gaps, and then those of the schema that say something else."""
    ordered = sorted(set(gaps), key=lambda gap: (gap.place.in_schema, gap))
    of_script = {(gap.lack, _plain(gap.code)) for gap in ordered if not gap.place.in_schema}
    return [g for g in ordered if not (g.place.in_schema and (g.lack, g.code) in of_script)]


def _plain(code: str) -> str:
    """Return code of the script with the namespace called as the schema calls it."""
    return re.sub(rf"\b({'|'.join(syntax.NAMESPACES)})\.", "args.", code)
