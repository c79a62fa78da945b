from typing import Annotated

from typer import Option

from ...answers.messages import messages_answer
from ...errors import UsageError
from ...present.screens.messages import screen
from ...text import parse_day
from ..command import READ, command
from ..options import DATABASE, FULL
from ..run import Run


@command(
    READ,
    "audit messages --demo -s editor --day 2026-03-10",
    shared=FULL + DATABASE,
)
def messages(
    run: Run, day: Annotated[str | None, Option(metavar="DATE", help="One day in UTC.")] = None
) -> int:
    """Read the newest messages, a session or a day."""
    if day is not None:
        if run.flags["since"] or run.flags["until"]:
            raise UsageError("--day sets both --since and --until.", "Give one or the other.")
        run.flags["since"] = run.flags["until"] = parse_day(day, "--day").isoformat()
    return run.show(messages_answer, screen)
