from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from logging import getLogger
from pathlib import Path

from ...analysis import Audit
from ...analysis.audit import workspaces_with
from ...analysis.ledger.rows import MOST_MESSAGES, start_of_the_newest
from ...answers.why import WhyAnswer, why_answer, why_checks
from ...checks.catalog import needs_of
from ...errors import UsageError
from ...present.screens.why import screen
from ...present.sentences import stages as sentences
from ...text import Needle
from ..gathering import Gathering
from ..job import Draft, Job

LONGEST_COMPLAINT = 2000


def why(
    job: Job,
    words: Sequence[str] | None = None,
    places: Sequence[Path] | None = None,
    expect: Sequence[str] | None = None,
    reject: Sequence[str] | None = None,
) -> Draft[WhyAnswer]:
    complaint = " ".join(words or ()).strip()
    if len(complaint) > LONGEST_COMPLAINT:
        raise UsageError(
            f"The complaint is over {LONGEST_COMPLAINT:,} characters.", "Name just the fact."
        )
    right, wrong = (
        [Needle.of([text]).terms[0] for text in texts or ()] for texts in (expect, reject)
    )
    getLogger(__name__).info("Reading the install's files")
    gathering = Gathering(job, places or ())
    job.prepare = partial(_prepare, job, gathering)
    return job.draft(
        lambda audit: why_answer(audit, gathering.inquiry(complaint, right, wrong)),
        screen,
        needs_of(why_checks()),
    )


def _prepare(job: Job, gathering: Gathering, audit: Audit) -> None:
    # Finding the latest row can take a pass over a table.
    job.settings = replace(job.settings, as_of=audit.scope.as_of)
    if not audit.scope.since and (start := start_of_the_newest(audit)):
        job.settings = replace(job.settings, since=start)
        job.warnings.append(sentences.newest_only(MOST_MESSAGES, start))
    gathering.adopt_clients(workspaces_with(audit, "workspace", None, None))
