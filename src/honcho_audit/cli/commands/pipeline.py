from ...answers.pipeline import pipeline_answer
from ...present.screens.pipeline import screen
from ..command import GATE, command
from ..options import BUDGETS, DATABASE, VERBOSE
from ..run import Run


@command(GATE, "audit pipeline --demo --since 1d", shared=VERBOSE + BUDGETS + DATABASE)
def pipeline(run: Run) -> int:
    """Say whether storing works right now: stored, queued, derived, how fast, at what cost."""
    return run.show(pipeline_answer, screen)
