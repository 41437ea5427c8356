"""A clock that stands still, so that two runs of a script see the same time.

Like `standins.py`, it runs in a child process, on Python 3.8 or later.
"""

from __future__ import annotations

import datetime
import time

NOW = 1700000000.654321  # 2023-11-14 22:13:20 UTC


class FrozenDatetime(datetime.datetime):
    """A `datetime` for which it is always `NOW`."""

    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> FrozenDatetime:
        """Return the frozen time in this zone."""
        return cls.fromtimestamp(NOW, tz)

    @classmethod
    def utcnow(cls) -> FrozenDatetime:
        """Return the frozen time in UTC, without a zone."""
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)


def freeze_clock() -> None:
    """For the rest of this process, make `time` and `datetime` say that it is `NOW`."""
    localtime, gmtime, strftime, ctime = time.localtime, time.gmtime, time.strftime, time.ctime
    vars(datetime)["datetime"] = FrozenDatetime
    vars(time).update(
        time=lambda: NOW,
        time_ns=lambda: round(NOW * 1e6) * 1000,
        localtime=lambda seconds=None: localtime(NOW if seconds is None else seconds),
        gmtime=lambda seconds=None: gmtime(NOW if seconds is None else seconds),
        ctime=lambda seconds=None: ctime(NOW if seconds is None else seconds),
        strftime=lambda form, moment=None: strftime(form, moment or localtime(NOW)),
    )
