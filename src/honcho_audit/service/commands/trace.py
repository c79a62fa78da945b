from collections.abc import Sequence

from ...answers.trace import TraceAnswer, trace_answer
from ...errors import UsageError
from ...present.screens.trace import screen
from ...states import VECTORS
from ...text import Needle
from ..job import Draft, Job


def trace(
    job: Job,
    terms: Sequence[str] | None = None,
    row_id: str | None = None,
    substring: bool = False,
    regex: bool = False,
) -> Draft[TraceAnswer]:
    if row_id is not None and (terms or job.options.get("also") or not row_id.strip()):
        raise UsageError(
            "--id takes one id, and no search text or --also.", "Give one or the other."
        )
    wanted = row_id.strip() if row_id else Needle.of(terms or (), substring=substring, regex=regex)
    job.add_other_databases()
    return job.draft(lambda audit: trace_answer(audit, wanted), screen, VECTORS)
