"""From one parse of a call to its findings. What depends on something unknown is no finding."""

import argparse
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from argsmith.diagnostics import suggest
from argsmith.execution.shell.text import MARK, MORE_WORDS, UNKNOWN
from argsmith.scan.calls import Call, Doubt, Target
from argsmith.scan.config_keys import ConfigKeys
from argsmith.scan.findings import Finding, Skip, Skipped
from argsmith.scan.lenient import LenientParser, Parsed
from argsmith.scan.listening import Hearing, Mistake, Word, is_known
from argsmith.scan.placing import Places, label_of
from argsmith.scan.programs import Program, UnknownFlags

_PLACEHOLDER = re.compile(r"(?i:x{2,}|your[-_].*|\.\.|_+|⋯)")
_ELLIPSIS = re.compile(r"(\.\.\.|…)\Z")
_VARIANT_FAULT = re.compile(r": it belongs to (?P<selector>\S+) ")
_CAPITALS = re.compile(r"[A-Z][A-Z\d_]*")


@dataclass(frozen=True)
class Context:
    """What judging a call needs besides the call."""

    keys_of: Callable[[Path], ConfigKeys]
    may_be_set: Callable[[frozenset[str]], bool]  # whether the file may set one of these variables


@dataclass
class Verdict:
    """What one program makes of one call."""

    program: Program
    findings: list[Finding] = field(default_factory=list)
    values: argparse.Namespace | None = None
    given: set[str] = field(default_factory=set)  # the attributes that the call gives
    config_files: list[Path] = field(default_factory=list)
    is_open: bool = False  # the script may get values that the call does not show
    has_unchecked_flags: bool = False  # the script may have them, or may not


def judge(call: Call, target: Target, program: Program, context: Context) -> Verdict:
    """Return the verdict on a call. Raises `Skipped` if there can be none."""
    words = [Word(_with_marks(word.chars, call), at) for at, word in enumerate(call.words)]
    if call.may_be_prose and words and words[-1].endswith((".", ",", ":")) and words[-1] != ".":
        raise Skipped(Skip.SENTENCE)
    verdict = Verdict(program)
    variables = {name: value.chars for name, value in call.variables.items() if value.is_known}
    remaining: Sequence[Any] = words
    for parser in program.parsers:
        hearing = Hearing(target.folder, call.is_example)
        try:
            parsed = parser.parse(remaining, variables, hearing)
        except Exception:  # noqa: BLE001
            # A generated check has done something with a stand-in that only a real value allows.
            raise Skipped(Skip.NEEDS_RUNNING) from None
        is_last = parser is program.parsers[-1] or parsed.values is None
        places = Places(call, context.keys_of, quotes=not parser.has_secrets)
        unset = parser.variables - variables.keys()
        is_open = not unset.isdisjoint(call.variables) or context.may_be_set(unset)
        is_open |= program.special.may_act_on([word.partition("=")[0] for word in words])
        review = _Review(call, words, verdict, parser, hearing, places, is_open=is_open)
        verdict.findings += review.findings(parsed, is_last=is_last)
        verdict.values, remaining = parsed.values, parsed.left_over
        verdict.given.update(g.action.dest for p in hearing.chain for g in p.given.values())
        verdict.is_open |= review.is_open
        verdict.config_files += hearing.files
        if is_last:
            break
    return verdict


def _with_marks(word: str, call: Call) -> str:
    """Return the word, or a mark if it stands for something that the reader has to put in."""
    if _ELLIPSIS.search(word):
        return MORE_WORDS if not word.strip(".…") else _ELLIPSIS.sub(UNKNOWN, word)
    flag, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
    is_file_of_words = word.startswith("@")
    if is_file_of_words or (call.is_example and _PLACEHOLDER.fullmatch(value)):
        return flag + equals + UNKNOWN
    return word


class _Review:
    """Sifts what one parser has noted."""

    def __init__(
        self,
        call: Call,
        words: Sequence[Word],
        verdict: Verdict,
        parser: LenientParser,
        hearing: Hearing,
        places: Places,
        *,
        is_open: bool,
    ) -> None:
        self._call, self._words, self._verdict = call, words, verdict
        self._parser, self._hearing, self._places = parser, hearing, places
        self.is_open = is_open or call.is_open or not call.is_certain or hearing.has_left_out
        self.is_open |= bool(hearing.faults) or any(MORE_WORDS in word for word in words)
        self._meant: set[str] = set()  # the flags that unknown ones are near to
        # From this position on, it is not known which words are positionals.
        self._lost_from = len(words) if call.is_certain and parser.is_whole else 0
        if not parser.is_whole:  # a flag may take other words than the schema says
            self.is_open |= any(argument.positional for argument in parser.command.arguments)

    def findings(self, parsed: Parsed, *, is_last: bool) -> list[Finding]:
        """Return the findings. Words are left over only for the last parser."""
        self._note_loose_words()
        left_over = [word for word in parsed.left_over if isinstance(word, Word)]
        if self._hearing.bad_command is not None:
            before = self._words[: self._hearing.bad_command.position]
            left_over = [word for word in before if self._is_unknown_flag(word)]
        found = self._left_over(left_over) if is_last else []
        found += filter(None, map(self._of_mistake, self._hearing.mistakes))
        if parsed.error is not None:
            return [*found, *self._of_error(parsed.error, has_others=bool(found))]
        found += map(self._places.fault, filter(self._is_sure_fault, self._hearing.faults))
        found += filter(None, map(self._places.warning, self._hearing.warnings))
        return [*found, *self._of_problems(), *self._deprecations()]

    def _note_loose_words(self) -> None:
        """Note each unknown word that may be a flag, or any number of them."""
        for word in self._words:
            is_value = word.position in self._hearing.taken and MORE_WORDS not in word
            name = word.partition("=")[0] if word.startswith("-") else word[:1]
            if MARK.search(name) and not is_value:
                self._lose_track(word, opens=True)

    def _lose_track(self, word: Word, *, opens: bool) -> None:
        self._lost_from = min(self._lost_from, word.position)
        self.is_open |= opens

    def _is_unknown_flag(self, word: Word) -> bool:
        return self._hearing.flags.get(word.position, True) is None

    def _left_over(self, words: Sequence[Word]) -> list[Finding]:
        """Return a finding for each unknown flag, and for the first word that nothing takes."""
        flags = [word for word in words if self._is_unknown_flag(word)]
        foreign = [word for word in flags if not self._may_be_known(word.partition("=")[0])]
        hints = {word: self._hint(word.partition("=")[0]) for word in foreign}
        self._check_is_for_script([word for word in foreign if not hints[word]])
        is_decided = self._verdict.program.unknown_flags is not UnknownFlags.MAY_BE_USED
        if self._call.is_sweep:  # the script may read a parameter from `wandb.config`
            is_decided = self._verdict.program.unknown_flags is UnknownFlags.REFUSED
        for word in flags:
            self._lose_track(word, opens=not is_decided or word not in hints)
        strays = [word for word in words if word.position < self._lost_from and word != "--"]
        if strays and self._call.may_be_prose:
            raise Skipped(Skip.SENTENCE)
        if strays and self._call.is_example and _CAPITALS.fullmatch(strays[0]):
            self._lose_track(strays.pop(0), opens=True)  # such as OPTIONS
            strays = []
        if not is_decided:
            self._verdict.has_unchecked_flags = bool(foreign)
            self.is_open |= bool(strays)
            return []
        self._meant.update(
            flag for hint in hints.values() for flag in re.findall(r"-[\w.-]+", hint)
        )
        known_strays = [word for word in strays[:1] if is_known(word)]
        return [self._of_unknown(word, hints.get(word, "")) for word in (*known_strays, *foreign)]

    def _may_be_known(self, flag: str) -> bool:
        is_unsettled = any(each.startswith(flag) for each in self._parser.unsettled_flags)
        is_placeholder = self._call.is_example and _CAPITALS.fullmatch(flag.removeprefix("--"))
        is_special = flag in self._verdict.program.special.flags
        return is_unsettled or is_special or bool(is_placeholder) or not is_known(flag)

    def _check_is_for_script(self, strangers: Sequence[Word]) -> None:
        """Raise `Skipped` if the flags suggest that the line is for something else."""
        own = len(self._hearing.flags) - len(strangers)
        is_foreign = len(strangers) > own
        if self._call.doubt is Doubt.MUCH and (is_foreign or not own):
            raise Skipped(Skip.UNSURE_SCRIPT)
        if self._call.doubt is Doubt.SOME and is_foreign and len(strangers) > 1:
            raise Skipped(Skip.UNSURE_SCRIPT)

    def _hint(self, flag: str) -> str:
        readers = [level.reader for level in self._hearing.chain]
        if hasattr(readers[-1], "_hint"):
            return str(next(filter(None, (each._hint(flag) for each in readers[::-1])), ""))
        actions = [action for reader in readers for action in reader._actions]
        shown = [action for action in actions if action.help != argparse.SUPPRESS]
        names = {name.lstrip("-"): name for action in shown for name in action.option_strings}
        if flag in names.values():
            return f"\n{flag} belongs to another command of the script"
        hint = suggest(flag.lstrip("-"), names)
        return f"\ndid you mean {names[hint.split('`')[1]]}?" if hint else ""

    def _of_unknown(self, word: Word, hint: str) -> Finding:
        is_flag = self._is_unknown_flag(word)
        shown = f"flag {word.partition('=')[0]}" if is_flag else f"word {word!r}"
        if not is_flag and self._parser.has_secrets:
            shown = "word"
        location = self._places.of_word(word.position)
        if self._verdict.program.unknown_flags is UnknownFlags.DROPPED:
            message = f"the script drops the unknown {shown} without an error"
            return self._places.finding("dropped", message + hint, location)
        if is_flag:
            return self._places.finding("unknown-flag", f"unknown {shown}{hint}", location)
        if word.startswith(("\N{EN DASH}", "\N{EM DASH}")):
            shown += "\nit starts with a typographic dash: write `--`"
        if word == " ":
            shown += "\na backslash continues a line only if no space follows it"
        return self._places.finding("extra-word", f"no argument takes the {shown}", location)

    def _of_mistake(self, mistake: Mistake) -> Finding | None:
        at = mistake.position
        if not mistake.action.option_strings and (at is None or at >= self._lost_from):
            return None
        if mistake.rule == "word-count" and (at is None or self._may_have_enough_words(at)):
            return None
        fix = self._places.flag_edit(at, mistake.new_flag) if mistake.new_flag else None
        location, label = self._places.of_word(at), label_of(mistake.action)
        return self._places.finding(mistake.rule, mistake.message, location, fix, label)

    def _may_have_enough_words(self, position: int) -> bool:
        """Return whether a flag that seems to lack a word may get it after all."""
        after = self._words[position + 1 :]
        own = itertools.takewhile(lambda w: not self._hearing.flags.get(w.position), after)
        is_cut_off = self._call.may_be_prose and not after
        is_exact = self._call.is_certain and self._parser.is_whole
        is_blank = self._places.is_alone_on_its_line(position)  # for the user to fill in
        return is_cut_off or is_blank or not is_exact or not is_known(list(own))

    def _of_error(self, message: str, *, has_others: bool) -> list[Finding]:
        """Return the finding for an error that ended the parse, if it is sure to be one."""
        word = self._hearing.bad_command
        if word is None:
            if ascii(UNKNOWN)[1:-2] in message or not is_known(message):
                raise Skipped(Skip.NEEDS_RUNNING)
            rule = "ambiguous-flag" if message.startswith("ambiguous option") else "bad-value"
            return [self._places.finding(rule, message, self._places.of_flag_in(message))]
        is_placeholder = self._call.is_example and _CAPITALS.fullmatch(word)
        if word.position < self._lost_from and is_known(word) and not is_placeholder:
            if self._call.may_be_prose:
                raise Skipped(Skip.SENTENCE)
            location = self._places.of_word(word.position)
            return [self._places.finding("unknown-command", message, location, names=word)]
        if not has_others:
            raise Skipped(Skip.UNKNOWN_COMMAND)
        return []

    def _is_sure_fault(self, fault: str) -> bool:
        """Return false for an option of another variant, if that one may yet be picked."""
        found = _VARIANT_FAULT.search(fault)
        if not found:
            return True
        is_picked = any(found["selector"] in each.reader._by_path() for each in self._hearing.chain)
        may_get_more = self._call.is_open or self._lost_from < len(self._words)
        return not self._hearing.has_left_out and (is_picked or not may_get_more)

    def _of_problems(self) -> Iterator[Finding]:
        for reader, problem in self._hearing.problems:
            given = reader._by_path()
            if not self._is_sure_problem(problem, given):
                continue
            at_fault = [given[path] for path in problem.paths if path in given]
            location = self._call.place
            if at_fault:
                first = at_fault[0]
                location = self._places.of_given(first.source, first.action, self._hearing.flags)
            rule = "bad-value" if problem.of_value else "rule" if problem.paths else "missing"
            names = " ".join([*problem.paths, *(each.argument.label for each in at_fault)])
            yield self._places.finding(rule, reader._describe(problem), location, names=names)

    def _is_sure_problem(self, problem: Any, given: dict[str, Any]) -> bool:
        """Return whether a problem stands, whatever the unknown parts of the line are."""
        read = problem.paths if problem.of_value else self._parser.values_read.get(problem.message)
        at_fault = [given[path] for path in problem.paths if path in given]
        if not all(is_known(given[path].checked()) for path in read or () if path in given):
            return False
        has_positional = any(not g.source and not g.action.option_strings for g in at_fault)
        if has_positional and self._lost_from < len(self._words):
            return False
        if problem.of_value:
            return True
        absent = [path for path in problem.paths if path not in given]
        if not self._call.is_certain or self._meant & set(re.findall(r"-[\w.-]+", problem.message)):
            return False
        if absent or not problem.paths:
            return not self.is_open and self._parser.given_from_outside.isdisjoint(absent)
        return True

    def _deprecations(self) -> Iterator[Finding]:
        for level in self._hearing.chain:
            for given in level.given.values():
                if given.argument.deprecated:
                    label = given.argument.label
                    location = self._places.of_given(
                        given.source, given.action, self._hearing.flags
                    )
                    yield self._places.finding("deprecated", f"{label} is deprecated", location)
