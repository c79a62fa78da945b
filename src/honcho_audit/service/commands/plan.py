from collections.abc import Sequence

from ...analysis import Audit
from ...answers.forget import forget_answer
from ...answers.plan import PlanAnswer, plan_answer
from ...checks.catalog import needs_of, selected_checks
from ...checks.distrust import DOUBTING
from ...present.forget_steps import with_forgetting_steps
from ...present.repair_steps import with_repair_steps
from ...present.screens.plan import screen
from ...states import VECTORS
from ..job import Draft, Job


def plan(
    job: Job, forget: Sequence[str] | None = None, forget_id: Sequence[str] | None = None
) -> Draft[PlanAnswer]:
    def forgetting(audit: Audit) -> PlanAnswer:
        answer, card_edits = forget_answer(audit, forget or (), forget_id or ())
        return with_forgetting_steps(answer, card_edits)

    def repairing(audit: Audit) -> PlanAnswer:
        answer, repairs = plan_answer(audit)
        return with_repair_steps(answer, repairs)

    if forget or forget_id:
        return job.draft(forgetting, screen, VECTORS)
    return job.draft(repairing, screen, needs_of([*selected_checks(job.settings), *DOUBTING]))
