import re
from collections.abc import Sequence

from ...analysis import Audit
from ...answers.forget import Forgetting, forget_answer
from ...answers.plan import PlanAnswer, plan_answer
from ...checks.catalog import needs_of, selected_checks
from ...checks.distrust import DOUBTING
from ...errors import UsageError
from ...present.forget_steps import with_forgetting_steps
from ...present.repair_steps import with_repair_steps
from ...present.screens.plan import screen
from ...states import VECTORS
from ..job import Draft, Job

LONGEST_FACT = 2000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def plan(
    job: Job,
    forget: Sequence[str] | None = None,
    forget_id: Sequence[str] | None = None,
    reviewed: bool = False,
    remember: str | None = None,
    keep: Sequence[str] | None = None,
) -> Draft[PlanAnswer]:
    fact = None if remember is None else _one_fact(remember)
    asked = Forgetting(forget or (), forget_id or (), reviewed, fact, keep or ())

    def forgetting(audit: Audit) -> PlanAnswer:
        answer, card_edits = forget_answer(audit, asked)
        return with_forgetting_steps(answer, card_edits)

    def repairing(audit: Audit) -> PlanAnswer:
        answer, repairs = plan_answer(audit)
        return with_repair_steps(answer, repairs)

    if reviewed and not job.settings.review_file.exists():
        raise UsageError(
            f"There is no review file at {job.settings.review_file}.",
            "`audit review` writes it; --review-file names another.",
        )
    if forget or forget_id or reviewed:
        return job.draft(forgetting, screen, VECTORS)
    if fact or keep:
        raise UsageError(
            "--remember and --keep belong to a plan that forgets.",
            "Add --forget, --forget-id or --reviewed.",
        )
    return job.draft(repairing, screen, needs_of([*selected_checks(job.settings), *DOUBTING]))


def _one_fact(text: str) -> str:
    fact = " ".join(text.split())
    if not 0 < len(fact) <= LONGEST_FACT or _CONTROL.search(fact):
        raise UsageError(
            f"--remember is empty, has over {LONGEST_FACT:,} characters, or has a control code.",
            "Give the right fact as one sentence.",
        )
    return fact
