from collections.abc import Sequence

from ...answers.forget import forget_answer
from ...answers.plan import PlanAnswer, plan_answer
from ...checks.catalog import needs_of, selected_checks
from ...checks.distrust import DOUBTING
from ...present.screens.plan import screen
from ...states import VECTORS
from ..job import Draft, Job


def plan(
    job: Job, forget: Sequence[str] | None = None, forget_id: Sequence[str] | None = None
) -> Draft[PlanAnswer]:
    if forget or forget_id:
        texts, ids = forget or (), forget_id or ()
        return job.draft(lambda audit: forget_answer(audit, texts, ids), screen, VECTORS)
    return job.draft(plan_answer, screen, needs_of([*selected_checks(job.settings), *DOUBTING]))
