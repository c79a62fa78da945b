"""The steps of a plan, and their commands for screens/plan_runner.py."""

import shlex
from collections.abc import Iterable, Sequence

from ..answers.plan import Step, StepRow

_END_OF_ROWS = "END_OF_CONCLUSIONS"


def numbered(steps: Sequence[Step]) -> list[StepRow]:
    return [StepRow(number, step, bool(step.commands)) for number, step in enumerate(steps, 1)]


def action(*words: str) -> str:
    return shlex.join(["honcho", *words])


def action_on(lines: Iterable[str], *words: str) -> list[str]:
    """The quoted delimiter keeps the shell from reading the lines, which are JSON or digests."""
    return [f"{action(*words)} <<'{_END_OF_ROWS}'", *lines, _END_OF_ROWS]
