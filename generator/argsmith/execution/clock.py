"""A clock that stands still, so that two runs of a script see the same time.

Like `standins.py`, it runs in a child process, on Python 3.8 or later.
"""

from __future__ import annotations

import datetime
import time

from . import chance

NOW = 1700000000.654321  # 2023-11-14 22:13:20 UTC
_LATER = NOW + 40000000.25  # which differs in every field


def _now() -> float:
    return _LATER if chance.draw_is_odd() else NOW


class FrozenDatetime(datetime.datetime):
    """A `datetime` for which it is always `NOW`."""

    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> FrozenDatetime:
        """Return the frozen time in this zone."""
        return cls.fromtimestamp(_now(), tz)

    @classmethod
    def utcnow(cls) -> FrozenDatetime:
        """Return the frozen time in UTC, without a zone."""
        return cls.now(datetime.timezone.utc).replace(tzinfo=None)


def freeze_clock() -> None:
    """For the rest of this process, make `time` and `datetime` say that it is `NOW`."""
    localtime, gmtime, strftime, ctime = time.localtime, time.gmtime, time.strftime, time.ctime
    vars(datetime)["datetime"] = FrozenDatetime
    vars(time).update(
        time=_now,
        time_ns=lambda: round(_now() * 1e6) * 1000,
        localtime=lambda seconds=None: localtime(_now() if seconds is None else seconds),
        gmtime=lambda seconds=None: gmtime(_now() if seconds is None else seconds),
        ctime=lambda seconds=None: ctime(_now() if seconds is None else seconds),
        strftime=lambda form, moment=None: strftime(form, moment or localtime(_now())),
    )
