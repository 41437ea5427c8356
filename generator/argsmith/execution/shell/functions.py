"""The functions that shell text defines, and which calls of them are followed."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from argsmith.execution.shell.parsing import Parsed, descendants

_MOST_BYTES = 2**20  # of bodies that are read again for a call, in one text


@dataclass(frozen=True, eq=False)
class Function:
    """One definition."""

    parsed: Parsed
    body: Node
    names_set: tuple[str, ...]


class Functions:
    """The functions of one shell."""

    def __init__(self) -> None:
        self._by_name: dict[str, Function] = {}
        self._uncalled: dict[Function, None] = {}
        self._running: set[Function] = set()
        self._bytes_left = _MOST_BYTES

    def define(self, parsed: Parsed, node: Node) -> None:
        """Note a definition."""
        targets = [each.children[0] for each in descendants(node, "variable_assignment")]
        for body in node.children_by_field_name("body"):
            function = Function(parsed, body, tuple(map(parsed.chars_of, targets)))
            self._by_name[parsed.chars_of(node.child_by_field_name("name"))] = function
            self._uncalled[function] = None

    def get(self, name: str) -> Function | None:
        """Return the function of this name, if there is one."""
        return self._by_name.get(name)

    @contextlib.contextmanager
    def calling(self, function: Function) -> Iterator[bool]:
        """Give whether to follow a call: not into itself, and not without end."""
        self._bytes_left -= function.body.end_byte - function.body.start_byte
        if function in self._running or self._bytes_left < 0:
            yield False
            return
        self._uncalled.pop(function, None)
        self._running.add(function)
        yield True
        self._running.remove(function)

    def uncalled(self) -> Iterator[Function]:
        """Yield each function that no call has led into by then."""
        for function in list(self._uncalled):
            if function in self._uncalled:
                yield function
