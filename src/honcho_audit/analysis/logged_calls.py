"""Sums and percentiles over the model calls in Honcho's log."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

from ..honcho.log import UNTIMED, Calls
from ..settings.scope import Scope

_DAY = 86_400


def in_window(seconds: Sequence[int], scope: Scope) -> Any:
    """Which times are within --since and --until. An entry without a time always is."""
    import numpy as np

    times = np.asarray(seconds)
    first = int(scope.since.timestamp()) if scope.since else 0
    last = scope.until.timestamp() if scope.until else np.inf
    return (times == UNTIMED) | ((times >= first) & (times <= last))


class CallTotals:
    """The calls within --since and --until, each once."""

    def __init__(self, calls: Calls, scope: Scope) -> None:
        import numpy as np

        self._calls, self._np = calls, np
        self._kept = np.zeros(len(calls.times), bool)
        self._kept[np.unique(np.asarray(calls.keys), return_index=True)[1]] = True
        self._kept &= in_window(calls.times, scope)
        self.count = int(self._kept.sum())
        self.untimed = int((self._column("times") == UNTIMED).sum())

    def _column(self, name: str) -> Any:
        return self._np.asarray(getattr(self._calls, name))[self._kept]

    def total(self, name: str) -> int:
        return int(self._column(name).sum(dtype="int64"))

    def seconds_at(self, percentile: int) -> float | None:
        if not self.count:
            return None
        return round(float(self._np.percentile(self._column("milliseconds"), percentile)) / 1000, 3)

    def longer_than(self, seconds: float) -> int:
        return int((self._column("milliseconds") > seconds * 1000).sum())

    def largest(self) -> tuple[datetime | None, int, int, float]:
        """The time, tokens in and out, and seconds of the call that read the most."""
        at = self._column("input_tokens").argmax()
        names = ("times", "input_tokens", "output_tokens", "milliseconds")
        time, read, written, milliseconds = (int(self._column(name)[at]) for name in names)
        moment = None if time == UNTIMED else datetime.fromtimestamp(time, UTC)
        return moment, read, written, milliseconds / 1000

    def by_day(self, name: str | None = None) -> dict[date, int]:
        """The sum of a column, or the number of calls."""
        days = self._column("times") // _DAY
        counts = self._np.bincount(days)
        sums = self._np.bincount(days, self._column(name)) if name else counts
        timed = (int(day) for day in counts.nonzero()[0] if day != UNTIMED)
        return {datetime.fromtimestamp(day * _DAY, UTC).date(): int(sums[day]) for day in timed}
