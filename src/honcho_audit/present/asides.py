"""Lines for standard error, where a report goes to a program or a file."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from .report import Report


def about_the_run(report: Report) -> Iterator[str]:
    answer = report.answer
    for warning in answer.warnings:
        yield f"warning: {warning}"
    for check in answer.errored:
        yield f"error: check {check.id}: {check.reason}"
    for check in answer.checks:
        if check.ran and not check.read_all:
            yield f"partial: {check.id} {check.reason}"


def about_the_script(report: Report, path: Path) -> Iterator[str]:
    yield f"Wrote {path}. {report.headline} Nothing has been applied."
    if "steps" in report.screen.script_lines[-1:]:
        variables = "HONCHO_BASE_URL=http://127.0.0.1:8000 HONCHO_API_KEY=..."
        run = f"{variables} sh {shlex.quote(str(path))}"
        yield f"Read it, then run it with your Honcho's address: {run}"
    if report.answer.findings and report.answer.exit_code == 1:
        yield "Exit 1, since the faults stand until they are repaired."


def left_out_of_csv(report: Report) -> Iterator[str]:
    for finding in report.answer.findings:
        yield f"{finding.severity}: {finding.check}: {finding.message}"
    for name, cut in (report.answer.lists or {}).items():
        if cut.truncated:
            yield f"note: {cut.shown:,} of {cut.total:,} {name}; --limit 0 lists all."
