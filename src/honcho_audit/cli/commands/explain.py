from typing import Annotated

from typer import Argument

from ...answers.checking import check_named
from ...answers.explain import ExplainAnswer, described
from ...present.screens.explain import screen
from ..command import GATE, command
from ..options import OUTPUT
from ..run import Run


@command(GATE, "audit explain split-drawer", shared=OUTPUT)
def explain(
    run: Run, check_id: Annotated[str, Argument(metavar="ID", help="A check's id.")]
) -> int:
    """Say what a check finds, what that costs, how to repair it and when it can be wrong."""
    return run.finish(ExplainAnswer(described(check_named(check_id, "explain"))), screen)
