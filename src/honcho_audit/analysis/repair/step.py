"""One step of a plan, and its commands for present/screens/plan_runner.py."""

import shlex
from collections.abc import Iterable, Sequence

from ...records import Record, ScreenOnly

_END_OF_ROWS = "END_OF_CONCLUSIONS"


class Step(Record):
    title: str
    will: list[str]
    will_not: list[str]
    commands: ScreenOnly[Sequence[str]] = ()
    """Empty for a step that the user takes by hand."""


def action(*words: str) -> str:
    return shlex.join(["honcho", *words])


def action_on(lines: Iterable[str], *words: str) -> list[str]:
    """The quoted delimiter keeps the shell from reading the lines, which are JSON or digests."""
    return [f"{action(*words)} <<'{_END_OF_ROWS}'", *lines, _END_OF_ROWS]
