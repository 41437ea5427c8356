"""The shortest case that still shows a difference."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from argsmith.execution.observer.protocol import Case

_LONGEST_USE = 5  # words; shorter runs are cut from every position, and longer ones only in steps


def shrink(case: Case, differs: Callable[[Case], object]) -> Case:
    """Return the case without all that the difference does not need."""
    while smaller := next(filter(differs, _smaller_cases(case)), None):
        case = smaller
    return case


def _smaller_cases(case: Case) -> Iterator[Case]:
    if case.then:
        yield replace(case, then=None)
    if case.stand_ins_true:
        yield replace(case, stand_ins_true=False)
    argv = case.argv
    halves = [len(argv) >> shift for shift in range(len(argv).bit_length())]
    for size in sorted({*halves, *range(1, _LONGEST_USE + 1)}, reverse=True):
        step = size if size > _LONGEST_USE else 1
        for start in range(0, len(argv) - size + 1, step):
            yield replace(case, argv=argv[:start] + argv[start + size :])
    for name in case.env:
        yield replace(case, env={key: text for key, text in case.env.items() if key != name})
    for name in case.files:
        yield replace(case, files={key: text for key, text in case.files.items() if key != name})
    for name in case.folders:
        yield replace(case, folders=tuple(each for each in case.folders if each != name))
