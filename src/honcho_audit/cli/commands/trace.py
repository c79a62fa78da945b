from typing import Annotated

from typer import Option

from ...answers.trace import trace_answer
from ...errors import UsageError
from ...present.screens.trace import screen
from ...sources.database.tables import ALL_VECTORS
from ...text import Needle
from ..command import FIND, command
from ..options import ALSO, DATABASE, FULL, Regex, Substring, Terms
from ..run import Run


@command(FIND, 'audit trace "0.72" --demo --reader sam', shared=FULL + ALSO + DATABASE)
def trace(
    run: Run,
    terms: Terms = None,
    row_id: Annotated[
        str | None,
        Option("--id", metavar="ID", help="Start from a message or an observation instead."),
    ] = None,
    substring: Substring = False,
    regex: Regex = False,
) -> int:
    """Follow a fact from the message to the drawers, and say where it stopped."""
    if row_id is not None and (terms or run.flags["also"] or not row_id.strip()):
        raise UsageError(
            "--id takes one id, and no search text or --also.", "Give one or the other."
        )
    wanted = row_id.strip() if row_id else Needle.of(terms or (), substring=substring, regex=regex)
    return run.show(lambda audit: trace_answer(audit, wanted), screen, vectors=ALL_VECTORS)
