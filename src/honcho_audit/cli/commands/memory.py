from typing import Annotated

from typer import Argument

from ...answers.memory import memory_answer
from ...errors import UsageError
from ...present.screens.memory import screen
from ...sources.database.tables import ALL_VECTORS
from ..command import FIND, command
from ..options import DATABASE, FULL
from ..run import Run


@command(
    FIND,
    "audit memory sam --demo",
    "audit memory --since 1d -o digest.html --demo",
    shared=FULL + DATABASE,
)
def memory(
    run: Run,
    about: Annotated[str | None, Argument(metavar="PEER", help="Default: every peer.")] = None,
) -> int:
    """Show what Honcho believes about a peer, and which of it may be wrong."""
    if about is not None:
        if run.flags["peer"] not in (None, about):
            raise UsageError("PEER and -p name different peers.", "Give one of them.")
        run.flags["peer"] = about
    return run.show(lambda audit: memory_answer(audit, about), screen, vectors=ALL_VECTORS)
