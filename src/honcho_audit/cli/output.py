"""Where a report goes, and in which format."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from honcho_audit.errors import UsageError, one_of
from honcho_audit.files import append_file, write_file
from honcho_audit.render.redaction import masked, without_text
from honcho_audit.report import Report
from honcho_audit.settings.model import Settings
from honcho_audit.text.safety import visible

RENDERERS = {
    "table": "terminal",
    "json": "json_document",
    "markdown": "markdown",
    "csv": "csv_table",
    "html": "html_page",
    "junit": "junit",
    "github": "github",
}
_BY_SUFFIX = {".json": "json", ".md": "markdown", ".csv": "csv", ".html": "html", ".xml": "junit"}
_INPUTS = ("dump", "env_file", "honcho_config", "settings", "baseline", "before", "after")


@dataclass(frozen=True)
class Destination:
    format: str
    path: Path | None = None
    """None is standard output."""


def destinations(flags: Mapping[str, Any], configured: str | None) -> list[Destination]:
    if flags.get("json") and flags.get("format") not in (None, "json"):
        raise UsageError("--json and --format disagree.", "Give only one.")
    asked = "json" if flags.get("json") else flags.get("format")
    default = one_of(asked or configured or "table", RENDERERS, "--format")
    names, chosen = flags.get("outputs") or ["-"], []
    for name in names:
        prefix, _, rest = name.partition("=")
        own_format, name = (prefix, rest) if prefix in RENDERERS and rest else (None, name)
        path = None if name == "-" else Path(name)
        if path and not own_format and (len(names) > 1 or not asked):
            own_format = _BY_SUFFIX.get(path.suffix.lower())
        chosen.append(Destination(own_format or default, path))
    if len({destination.path for destination in chosen}) < len(chosen):
        raise UsageError("Two outputs go to the same place.", "Give each -o its own file.")
    for path in filter(None, (destination.path for destination in chosen)):
        check_writable(path, flags)
    return chosen


def check_writable(path: Path, flags: Mapping[str, Any]) -> None:
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise UsageError(f"Cannot write {path}.", "Name a file in a folder that exists.")
    inputs = [flags.get(name) for name in _INPUTS]
    if any(path.resolve() == given.resolve() for given in inputs if given):
        raise UsageError(f"{path} is an input of this run.", "Write to another file.")


def write_report(report: Report, targets: list[Destination], settings: Settings) -> None:
    report = report if settings.reveal else masked(report)
    # Every format is rendered before any file is replaced.
    for target, text in [(t, _render(_fit_for(t, report, settings), t)) for t in targets]:
        if target.path:
            write_file(target.path, text)
        else:
            write_stdout(text)
        if target.format == "github" and (summary := os.getenv("GITHUB_STEP_SUMMARY")):
            markdown = _render(_fit_for(target, report, settings), Destination("markdown"))
            append_file(Path(summary), markdown)
    if Destination("table") not in targets or report.script:
        for line in _asides(report, targets):
            print(visible(line), file=sys.stderr)


def _fit_for(target: Destination, report: Report, settings: Settings) -> Report:
    for_ci = target.format in ("junit", "github") or (
        target.format == "html" and not report.about_text
    )
    return without_text(report) if for_ci and not settings.include_text else report


def _render(report: Report, target: Destination) -> str:
    options: dict[str, Any] = {}
    if target == Destination("table"):
        colour = sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
        options = {"width": min(shutil.get_terminal_size().columns, 160), "colour": colour}
    renderer = import_module(f"honcho_audit.render.{RENDERERS[target.format]}")
    return str(renderer.render(report, **options))


def _asides(report: Report, targets: list[Destination]) -> list[str]:
    """What a person must still see when the report goes to a program or a file."""
    lines = [f"warning: {warning}" for warning in report.warnings]
    lines += [f"error: check {check.id}: {check.reason}" for check in report.errored]
    if report.csv_columns and any(target.format == "csv" for target in targets):
        lines += [f"{f.severity}: {f.check}: {f.message}" for f in report.findings]
        lines += [
            f"note: {cut['shown']:,} of {cut['total']:,} {name}; --limit 0 lists all."
            for name, cut in report.data.get("lists", {}).items()
            if cut["truncated"]
        ]
    return lines


def write_stdout(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
