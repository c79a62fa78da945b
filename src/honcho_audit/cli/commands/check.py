from contextlib import suppress
from dataclasses import replace
from logging import getLogger
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ... import baseline as baselines
from ...answers.check import check_answer
from ...answers.checking import checks_of, run_checks, selected_checks
from ...answers.explain import CatalogAnswer, described
from ...checks import expected_fact
from ...errors import EmptyScopeError, UsageError
from ...present.screens.check import screen
from ...present.screens.explain import catalog_screen
from ...settings.model import Expectation
from ...states import Outcome
from ...text import Needle, parse_duration
from ..command import GATE, command
from ..options import BUDGETS, DATABASE, SELECTION, VERBOSE, group
from ..output import check_outputs
from ..run import Run, vectors_for

if TYPE_CHECKING:
    from ...sources.opening import Database

RETRY_SECONDS = 1.0
_BASELINE = group(
    None,
    baseline=("--baseline FILE", "Fail only on new or grown findings."),
)
_EXPECT = "A fact that a reader's drawer must hold, besides those in the settings. Repeatable."
_WAIT = (
    "Retry until the expected facts hold. The server needs DERIVER_FLUSH_ENABLED, or a short "
    "message waits 30 minutes."
)


@command(
    GATE,
    "audit check --demo",
    "audit check --expect 48213 --wait 60s --format github -o - -o audit.xml -o audit.html",
    shared=SELECTION + _BASELINE + VERBOSE + BUDGETS + DATABASE,
)
def check(
    run: Run,
    list_checks: Annotated[bool, Option("--list", help="List the checks and stop.")] = False,
    wait: Annotated[str | None, Option(metavar="60s", help=_WAIT)] = None,
    expect: Annotated[list[str] | None, Option(metavar="TEXT", help=_EXPECT)] = None,
    write_baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Accept today's findings, and exit 0.")
    ] = None,
) -> int:
    """Run the whole audit."""
    if list_checks:
        return run.finish(CatalogAnswer([*map(described, checks_of("check"))]), catalog_screen)
    facts = [Expectation(Needle.of([text]).terms[0]) for text in expect or ()]
    run.settings = replace(run.settings, expectations=(*run.settings.expectations, *facts))
    settings, chosen = run.settings, selected_checks(run.settings)
    if facts and expected_fact.CHECK not in chosen:
        raise UsageError("--expect needs the check expected-fact.", "Change --only or --skip.")
    run.policy = replace(run.policy, reviews_ignores=True)
    patience = None if wait is None else parse_duration(wait, "--wait")
    if patience is not None and not (settings.expectations and expected_fact.CHECK in chosen):
        raise UsageError("--wait has no expected fact to wait for.", "Give one with --expect.")
    if write_baseline:
        earlier = baselines.open_to_write(write_baseline)
    elif settings.baseline:
        accepted = baselines.read_baseline(settings.baseline)
        run.warnings += baselines.renewal_warnings(settings.baseline, accepted)
        run.policy = replace(run.policy, baseline=accepted)
    with run.database(vectors=vectors_for(chosen)) as database:
        if patience is not None:
            _wait_for_facts(run, database, monotonic() + patience.total_seconds())
        answer = run.answer(database, lambda audit: check_answer(audit, chosen))
    if write_baseline and (answer.errored or run.client_problems):
        run.warnings.append("The baseline was not written, since a check did not complete.")
    elif write_baseline:
        check_outputs(run.destinations)
        today = baselines.baseline_of(run.policy.standing(answer.findings))
        ran = {result.id for result in answer.checks if result.read_all}
        renewed = baselines.updated(earlier, today, ran, answer.scope)
        baselines.write_baseline(write_baseline, renewed)
        run.warnings += baselines.renewal_warnings(write_baseline, renewed)
        run.policy = replace(run.policy, baseline=today)
        answer = replace(answer, accepted_in=str(write_baseline))
    return run.finish(answer, screen)


def _wait_for_facts(run: Run, database: "Database", deadline: float) -> None:
    while not database.target.embedded and monotonic() < deadline:
        # The job's first message may be what creates the workspace or the peer.
        with suppress(EmptyScopeError), run.audit(database) as audit:
            findings, (result,) = run_checks(audit, [expected_fact.CHECK])
            awaited = any(finding.ongoing for finding in run.policy.standing(findings))
            if not awaited and result.outcome is not Outcome.ERRORED:
                return
        getLogger(__name__).info("Waiting for the expected facts")
        sleep(max(0, min(RETRY_SECONDS, deadline - monotonic())))
