from ...answers.explain import ExplainAnswer, described
from ...checks.catalog import check_named
from ...present.screens.explain import screen
from ..job import Draft, Job


def explain(job: Job, check_id: str) -> Draft[ExplainAnswer]:
    job.reads_log = False
    return Draft(ExplainAnswer(described(check_named(check_id, "explain"))), screen)
