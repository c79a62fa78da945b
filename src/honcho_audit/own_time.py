"""--timeout for our own work. It counts processor time, so waiting for Postgres is free."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from .errors import RunStoppedError

# Loading a library must not pass for a runaway computation.
_LEAST_SECONDS = 2.0


def _can_be_timed() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


@contextmanager
def bounded(timeout: timedelta) -> Iterator[None]:
    """A timeout of zero is none, as in Postgres."""
    if not (timeout and _can_be_timed()):
        yield
        return
    seconds = max(timeout.total_seconds(), _LEAST_SECONDS)

    def stop(*_: object) -> None:
        raise RunStoppedError(
            f"The audit's own work took longer than the timeout of {seconds:g} s.",
            "Raise --timeout, or narrow the scope with -w, -p or --since.",
        )

    earlier = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier)


def renew() -> None:
    """For work that is rightly as long as the database: the timeout then bounds each step."""
    if _can_be_timed() and (seconds := signal.getitimer(signal.ITIMER_PROF)[1]):
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
