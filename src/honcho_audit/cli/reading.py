"""The commands about the read side: clients, recall and repairs."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from honcho_audit.cli import options
from honcho_audit.cli.command import command
from honcho_audit.errors import AuditError, UsageError

if TYPE_CHECKING:
    from honcho_audit.cli.run import Run
    from honcho_audit.settings.model import Question

RECALL = "Audit recall and repair"


@command(RECALL, "audit clients", "audit clients ~/.claude/settings.json --dump honcho.dump")
def clients(
    run: "Run",
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="PATH",
            help="Client files, hook scripts, or Honcho's .env or config.toml. Default: their "
            "usual places.",
            show_default=False,
        ),
    ] = None,
) -> int:
    """Show what each client writes and reads. Works without a database."""
    from honcho_audit.clients.loading import usual_places
    from honcho_audit.report import CheckResult
    from honcho_audit.settings.server import ServerFile, is_server_file
    from honcho_audit.views.clients import clients_report

    given = [path for path in paths or () if not is_server_file(path)]
    run.flags["clients"] = [*given, *(run.flags["clients"] or ())]
    if not run.settings.client_paths:
        found = run.read_clients(usual_places(), named=False)
        run.settings = replace(run.settings, clients=found)
    settings = run.settings
    servers = [ServerFile.read(path) for path in paths or () if is_server_file(path)]
    servers += settings.servers
    if not (settings.clients or servers or run.client_problems):
        raise AuditError(
            "No Honcho client was found.",
            "Name its file: honcho.json, config.json, openclaw.json, settings.json or a hook "
            "script.",
        )
    if settings.source is None or not settings.clients:
        return run.finish(clients_report(settings, servers, None))
    try:
        with run.database() as database:
            report = run.report(database, lambda audit: clients_report(settings, servers, audit))
    except UsageError:
        raise
    except AuditError as error:
        report = clients_report(settings, servers, None)
        report.checks.append(CheckResult("database", "errored", str(error)))
    return run.finish(report)


def _many(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=f"{help} Repeatable.", show_default=False)


@command(
    RECALL,
    'audit recall "Which cut-off?" --expect 0.72 --reader helper --url http://127.0.0.1:8000',
)
def recall(
    run: "Run",
    question: Annotated[
        str | None,
        Argument(help="Default: each [[question]] in the settings file.", show_default=False),
    ] = None,
    expect: Annotated[
        list[str] | None, _many("--expect", "TEXT", "The answer has one of these.")
    ] = None,
    reject: Annotated[list[str] | None, _many("--reject", "TEXT", "It has none of these.")] = None,
    levels: Annotated[
        list[str] | None, _many("--level", "LEVEL", "minimal, low, medium, high or max.")
    ] = None,
    repeat: Annotated[int | None, Option(metavar="N", help="Times to ask at each level.")] = None,
    deadline: Annotated[str | None, Option(metavar="4s", help="A later answer fails.")] = None,
    url: Annotated[str | None, Option("--url", metavar="URL", help="Or HONCHO_BASE_URL.")] = None,
    http_timeout: Annotated[
        str | None, Option(metavar="2m", help="How long to wait for each call.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count the calls and make none.")] = False,
    full: options.Full = False,
) -> int:
    """Ask a running Honcho, and name the stage that failed. This costs model tokens.

    The API key is taken from HONCHO_API_KEY.
    """
    from honcho_audit.recall.asking import ask_all, mark_unstored_values, stated_values
    from honcho_audit.recall.probes import plan_probes
    from honcho_audit.recall.server import Honcho
    from honcho_audit.text.times import parse_duration
    from honcho_audit.views.recall import announcement, recall_report

    given = {"ask": question, "expect": expect, "reject": reject}
    questions = _questions(run, given, {"levels": levels, "repeat": repeat, "deadline": deadline})
    url = url or os.getenv("HONCHO_BASE_URL") or run.settings.url
    if not url:
        raise UsageError("Honcho's address was not given.", "Use --url or set HONCHO_BASE_URL.")
    honcho = Honcho(url, os.getenv("HONCHO_API_KEY", ""))
    wait = http_timeout or run.flags["timeout"]
    seconds = parse_duration(wait, "--http-timeout").total_seconds() if wait else None
    with run.database() as database:
        # The transaction ends before the calls, which can take minutes.
        with database.audit(run.settings) as audit:
            probes = [probe for asked in questions for probe in plan_probes(audit, asked)]
        plan = announcement(probes, honcho.address)
        print(f"{'Would make' if dry_run else 'Making'} {plan}", file=sys.stderr)
        failure = None if dry_run else ask_all(honcho, probes, seconds, database.progress)
        if any(stated_values(probe, attempt) for probe in probes for attempt in probe.attempts):
            try:
                with database.audit(run.settings) as later:
                    mark_unstored_values(later, probes)
            except AuditError as error:
                failure = failure or error
    report = recall_report(probes, audit.quoter, str(failure) if failure else None, full=full)
    if dry_run:
        report = replace(
            report, headline=f"Nothing was asked. It would make {plan}", tone="plain", checks=[]
        )
    return run.finish(run.stamped(report, audit))


def _questions(run: "Run", given: dict[str, Any], shared: dict[str, Any]) -> list["Question"]:
    from honcho_audit.settings.entries import question_from, question_options

    shared = {name: value for name, value in shared.items() if value is not None}
    if given["ask"] is not None:
        if not given["expect"]:
            raise UsageError("A question needs --expect.", "Give the text that a right answer has.")
        return [question_from({name: value for name, value in given.items() if value} | shared)]
    if any(given.values()) or not run.settings.questions:
        raise UsageError("No question was given.", "Give one, or add [[question]] to the settings.")
    return [replace(asked, **question_options(shared)) for asked in run.settings.questions]


@command(RECALL, "audit plan --demo -o repair.sh", shared=(options.budgets, *options.DATABASE))
def plan(run: "Run") -> int:
    """Print the repairs as a shell script of Honcho API calls. Applies nothing."""
    from honcho_audit.views.plan import plan_report

    return run.show(plan_report)
