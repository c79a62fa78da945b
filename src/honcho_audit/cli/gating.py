"""The commands that judge a database, by hand or in CI."""

from dataclasses import replace
from pathlib import Path
from time import monotonic, sleep
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from honcho_audit.cli import options
from honcho_audit.cli.command import command
from honcho_audit.cli.inspecting import START
from honcho_audit.errors import EmptyScopeError, UsageError

if TYPE_CHECKING:
    from datetime import timedelta

    from honcho_audit.cli.run import Run
    from honcho_audit.sources import Database

GATE = "Check health and gate CI"
RETRY_SECONDS = 1.0


def _selection(
    only: Annotated[
        list[str] | None, Option(metavar="IDS", help="Run only these checks.", show_default=False)
    ] = None,
    skip: Annotated[
        list[str] | None, Option(metavar="IDS", help="Leave these out.", show_default=False)
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Fail only on new or grown findings.")
    ] = None,
) -> None: ...


@command(
    GATE,
    "audit check --demo",
    "audit check --wait 60s --format github -o - -o audit.xml -o audit.html",
    shared=(_selection, options.budgets, *options.DATABASE),
)
def check(
    run: "Run",
    list_checks: Annotated[bool, Option("--list", help="List the checks and stop.")] = False,
    wait: Annotated[
        str | None,
        Option(
            metavar="60s",
            help="Retry until the expected facts hold. The server needs DERIVER_FLUSH_ENABLED, "
            "or a short message waits 30 minutes.",
        ),
    ] = None,
    write_baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Accept today's findings, and exit 0.")
    ] = None,
) -> int:
    """Run the whole audit."""
    from honcho_audit import baseline as baselines
    from honcho_audit.checks.runner import selected_checks
    from honcho_audit.cli.output import check_writable
    from honcho_audit.text.times import parse_duration
    from honcho_audit.views.check import accepted, check_report
    from honcho_audit.views.explain import list_report

    if list_checks:
        return run.finish(list_report())
    settings = run.settings
    ids = selected_checks(settings)
    patience = None if wait is None else parse_duration(wait, "--wait")
    if patience is not None and not (settings.expectations and "expected-fact" in ids):
        raise UsageError("--wait has no expected fact to wait for.", "Add an [[expect]] entry.")
    known = None
    if write_baseline:
        check_writable(write_baseline, run.flags | {"baseline": None})
        exists = write_baseline.exists() and write_baseline.stat().st_size
        earlier = baselines.read_baseline(write_baseline) if exists else {}
    elif settings.baseline:
        known = baselines.read_baseline(settings.baseline)
    with run.database() as database:
        if patience is not None:
            _wait_for_facts(run, database, patience)
        report = run.report(database, lambda audit: check_report(audit, ids, known))
    if write_baseline and report.errored:
        report.warnings.append("The baseline was not written, since a check did not complete.")
    elif write_baseline:
        unjudged = baselines.outside(earlier, report.checks, settings.workspace)
        baselines.write_baseline(write_baseline, unjudged | baselines.baseline_of(report.findings))
        report = accepted(report, str(write_baseline))
    return run.finish(report)


def _wait_for_facts(run: "Run", database: "Database", patience: "timedelta") -> None:
    from honcho_audit.checks.runner import run_checks

    deadline = monotonic() + patience.total_seconds()
    while not database.target.embedded and monotonic() < deadline:
        try:
            with database.audit(run.settings) as audit:
                findings, (result,) = run_checks(audit, ["expected-fact"])
            if not any(finding.ongoing for finding in findings) and result.outcome != "errored":
                return
        except EmptyScopeError:
            # The job's first message may be what creates the workspace or the peer.
            pass
        database.progress("Waiting for the expected facts")
        sleep(max(0, min(RETRY_SECONDS, deadline - monotonic())))


@command(GATE, "audit pipeline --demo --since 1d", shared=(options.budgets, *options.DATABASE))
def pipeline(run: "Run") -> int:
    """Say whether storing works right now: stored, queued, derived, and how fast."""
    from honcho_audit.views.pipeline import pipeline_report

    return run.show(pipeline_report)


Side = Annotated[str, Argument(help="A dump file or a connection string.", show_default=False)]


@command(
    GATE,
    "audit diff before.dump after.dump",
    shared=(options.budgets, *(group for group in options.DATABASE if group != options.source)),
)
def diff(run: "Run", before: Side, after: Side) -> int:
    """Say whether a fix worked: findings fixed and new, drawers that grew, changed settings."""
    from honcho_audit.settings.merge import source_named
    from honcho_audit.views.diff import SCREEN_ROWS, diff_report, state_of

    sources = [source_named(before, "BEFORE"), source_named(after, "AFTER")]
    run.flags |= {"before": Path(before), "after": Path(after)}
    states = []
    for source in sources:
        settings = replace(run.settings, source=source)
        with run.database(settings) as database, database.audit(settings) as audit:
            states.append(state_of(audit))
    return run.finish(diff_report(states[0], states[1], run.settings.limit_or(SCREEN_ROWS)))


@command(GATE, "audit explain split-drawer", shared=(options.output,))
def explain(run: "Run", check_id: Annotated[str, Argument(metavar="ID")]) -> int:
    """Say what a check finds, what that costs, how to repair it and when it can be wrong."""
    from honcho_audit.checks.runner import check_named
    from honcho_audit.views.explain import explain_report

    return run.finish(explain_report(check_named(check_id, "explain", with_clients=True)))


@command(
    START,
    "audit init --demo",
    shared=tuple(group for group in options.DATABASE if group != options.output),
)
def init(
    run: "Run",
    path: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="Where to write; - prints it.")
    ] = Path("honcho-audit.toml"),
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> int:
    """Write a commented honcho-audit.toml from what the database shows."""
    from honcho_audit.cli.output import check_writable, write_stdout
    from honcho_audit.files import write_file
    from honcho_audit.views.starter import starter_settings

    to_file = path != Path("-")
    if to_file and path.exists() and not force:
        raise UsageError(f"{path} already exists.", "Use -o for another file, or --force.")
    check_writable(path, run.flags)
    files = {key: run.flags[key] for key in ("env_file", "honcho_config") if run.flags[key]}
    with run.database() as database, database.audit(run.settings) as audit:
        text = starter_settings(audit, path.parent, files)
    if to_file:
        write_file(path, text)
    write_stdout(
        f"Wrote {path}. List your readers in it, then run `audit check`.\n" if to_file else text
    )
    return 0
