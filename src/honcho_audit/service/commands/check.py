from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from logging import getLogger
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING

from ... import baseline as baselines
from ...analysis import Audit
from ...answers.check import CheckAnswer, check_answer
from ...answers.explain import CatalogAnswer, described
from ...checks import expected_fact
from ...checks.catalog import checks_of, needs_of, selected_checks
from ...checks.running import run_checks
from ...errors import EmptyScopeError, UsageError
from ...policy import Policy
from ...present.screens.check import screen
from ...present.screens.explain import catalog_screen
from ...present.sentences.policy import BASELINE_NOT_WRITTEN, renew_baseline
from ...settings.model import Expectation
from ...states import Outcome
from ...text import Needle, parse_duration
from ..job import Draft, Job

if TYPE_CHECKING:
    from ...sources.opening import Database

RETRY_SECONDS = 1.0


def check(
    job: Job,
    list_checks: bool = False,
    wait: str | None = None,
    expect: Sequence[str] | None = None,
    write_baseline: Path | None = None,
) -> Draft[CheckAnswer] | Draft[CatalogAnswer]:
    if list_checks:
        return Draft(CatalogAnswer([*map(described, checks_of("check"))]), catalog_screen)
    facts = [Expectation(Needle.of([text]).terms[0]) for text in expect or ()]
    job.settings = replace(job.settings, expectations=(*job.settings.expectations, *facts))
    chosen = selected_checks(job.settings)
    checks_facts = expected_fact.CHECK in chosen
    if facts and not checks_facts:
        raise UsageError("--expect needs the check expected-fact.", "Change --only or --skip.")
    job.policy = replace(job.policy, reviews_ignores=True)
    patience = None if wait is None else parse_duration(wait, "--wait")
    if patience is not None and not (job.settings.expectations and checks_facts):
        raise UsageError("--wait has no expected fact to wait for.", "Give one with --expect.")
    if write_baseline:
        earlier = baselines.open_to_write(write_baseline)
    elif path := job.settings.baseline:
        accepted = baselines.read_baseline(path, job.settings.expectations)
        if baselines.has_format_1(accepted):
            job.warnings.append(renew_baseline(path))
        job.policy = replace(job.policy, baseline=accepted)
    with job.database(needs_of(chosen)) as database:
        if patience is not None:
            _wait_for_facts(job, database, monotonic() + patience.total_seconds())
        answer = job.answer(database, lambda audit: check_answer(audit, chosen))
    if write_baseline:
        answer = _accepted(job, answer, earlier, write_baseline)
    return Draft(answer, screen)


def _accepted(
    job: Job, answer: CheckAnswer, earlier: baselines.Baseline, path: Path
) -> CheckAnswer:
    if answer.errored or job.client_problems:
        job.warnings.append(BASELINE_NOT_WRITTEN)
        return answer
    job.check_outputs()
    today = baselines.baseline_of(job.policy.standing(answer.findings))
    ran = {result.id for result in answer.checks if result.read_all}
    renewed = baselines.updated(earlier, today, ran, answer.scope)
    baselines.write_baseline(path, renewed)
    if baselines.has_format_1(renewed):
        job.warnings.append(renew_baseline(path))
    job.policy = replace(job.policy, baseline=today)
    return replace(answer, accepted_in=str(path))


def _wait_for_facts(job: Job, database: "Database", deadline: float) -> None:
    while not database.target.embedded and monotonic() < deadline:
        # The CI job's first message may be what creates the workspace or the peer.
        with suppress(EmptyScopeError):
            if job.read(database, partial(_facts_are_settled, job.policy)):
                return
        getLogger(__name__).info("Waiting for the expected facts")
        sleep(max(0, min(RETRY_SECONDS, deadline - monotonic())))


def _facts_are_settled(policy: Policy, audit: Audit) -> bool:
    findings, (result,) = run_checks(audit, [expected_fact.CHECK])
    is_awaited = any(finding.ongoing for finding in policy.standing(findings))
    return not is_awaited and result.outcome is not Outcome.ERRORED
