from ...answers.plan import plan_answer
from ...present.screens.plan import screen
from ..command import RECALL, command
from ..options import BUDGETS, DATABASE
from ..run import Run


@command(RECALL, "audit plan --demo -o repair.sh", shared=BUDGETS + DATABASE)
def plan(run: Run) -> int:
    """Print the repairs as a shell script of Honcho API calls. Applies nothing."""
    return run.show(lambda audit: plan_answer(audit, run.policy.standing), screen)
