"""The ways in which evaluation gives up on something."""

from argsmith.importers.description.notes import Origin, Reason


class CannotTranslate(Exception):
    """Something can be neither worked out nor carried over, for a reason that can be reported."""

    def __init__(self, reason: Reason | str) -> None:
        self.reason = Reason(reason) if isinstance(reason, str) else reason
        super().__init__(self.reason.text)


class NotFolded(Exception):
    """An operation has no result until the script runs, so it stays an expression."""


class ValueShared(Exception):
    """A value from the clock or from chance, which was taken to have one use, has another."""

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self.origin = origin


class ParametersPinned(Exception):
    """These parameters of the entry point decide something that a schema cannot vary."""

    def __init__(self, names: set[str]) -> None:
        super().__init__(names)
        self.names = names
