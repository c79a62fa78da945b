"""What a run that fails leaves behind: a message, and reports that say so."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..answers.base import Answer
from ..errors import AuditError, UsageError
from ..files import append_file, write_file
from ..findings import CheckResult
from ..present.blocks import Screen
from ..present.report import Report
from ..service.outputs import Destination, RunFiles, destinations
from ..states import Outcome
from ..text import mask, mask_strictly, visible
from .output import render
from .streams import write_stderr

# How a report of ours begins, in each format.
_OUR_REPORT = re.compile(
    r'\A(?:<\?xml[^>]*>\s*)?<testsuite|\A\{\s*"format_version": \d+,\s*"command"|\Acheck,severity,'
    r"|<title>honcho-audit|\A::\w+ title=audit |as\s+of\s+\d{4}-\d\d-\d\d\s+\d\d:\d\d\s+UTC"
    r"|NOT COMPLETED\. "
)


def print_failure(error: AuditError) -> None:
    for line in filter(None, (f"error: {mask_strictly(error.cause)}", mask(error.remedy))):
        write_stderr(visible(line))


def replace_reports(
    command: str, error: AuditError, options: Mapping[str, Any], files: RunFiles | None
) -> None:
    """Until the inputs are known, a file that is not plainly a report may be one, and stays."""
    files = files or RunFiles()
    report = _report(command, error)
    was_used_wrongly = error.exit_code == 2
    for target in _targets(options, files.configured_format):
        if target.summary and target.summary not in files.inputs:
            with suppress(AuditError):
                append_file(target.summary, render(report, Destination("markdown")))
        path = target.path
        if not path or path in files.inputs:
            continue
        may_be_an_input = path.exists() and not files.knows_inputs
        if _is_our_report(path) or not (was_used_wrongly or may_be_an_input):
            _replace(path, render(report, target))


def _targets(options: Mapping[str, Any], configured_format: str | None) -> list[Destination]:
    """The options may be what is wrong, and then each file goes by its suffix."""
    try:
        return destinations(options, configured_format)
    except UsageError:
        names = dict.fromkeys(options.get("outputs") or ())
        return [target for name in names for target in destinations({"outputs": [name]}, None)]


def _report(command: str, error: AuditError) -> Report:
    reason = " ".join(filter(None, [mask_strictly(error.cause), mask(error.remedy)]))
    answer = Answer(checks=[CheckResult("run", Outcome.ERRORED, reason)], exit_code=error.exit_code)
    screen = Screen(f"NOT COMPLETED. {mask_strictly(error.cause)}", "bad")
    if command == "plan":
        notice = "echo 'This plan was not completed, so nothing was done.' >&2"
        lines = ["#!/bin/sh", f"# {visible(screen.headline)}", notice, "exit 3"]
        screen = replace(screen, script_lines=lines)
    return Report(command, answer, screen, is_failure=True)


def _is_our_report(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as file:
                return bool(_OUR_REPORT.search(file.read(2000)))
    return False


def _replace(path: Path, text: str) -> None:
    try:
        write_file(path, text)
    except AuditError:
        # On a full disk, no report is better than the last clean one.
        with suppress(OSError):
            if path.is_file():
                path.write_bytes(b"")
                path.resolve().unlink()
