from typing import Annotated

from typer import Option

from ...answers.checking import selected_checks
from ...answers.forget import forget_answer
from ...answers.plan import plan_answer
from ...present.screens.plan import screen
from ...sources.database.tables import ALL_VECTORS
from ..command import RECALL, command
from ..options import BUDGETS, DATABASE, FULL, SELECTION
from ..run import Run, vectors_for

_FORGET = "Instead, remove the observations and card lines that have this text. Repeatable."
_FORGET_ID = "Likewise for an observation and its copies, or for a row's credential. Repeatable."


@command(
    RECALL,
    "audit plan --demo -o repair.sh",
    "audit plan --demo --forget 0.72 -o forget.sh",
    shared=SELECTION + BUDGETS + FULL + DATABASE,
)
def plan(
    run: Run,
    forget: Annotated[list[str] | None, Option(metavar="TEXT", help=_FORGET)] = None,
    forget_id: Annotated[list[str] | None, Option(metavar="ID", help=_FORGET_ID)] = None,
) -> int:
    """Print a script of Honcho API calls that repairs, or forgets one fact. Applies nothing."""
    if forget or forget_id:
        return run.show(
            lambda audit: forget_answer(audit, forget or (), forget_id or ()),
            screen,
            vectors=ALL_VECTORS,
        )
    vectors = vectors_for(selected_checks(run.settings))
    return run.show(lambda audit: plan_answer(audit, run.policy.standing), screen, vectors=vectors)
