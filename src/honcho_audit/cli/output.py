"""Where a report goes, and in which format."""

import os
import pkgutil
import shlex
import shutil
import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import UsageError, one_of
from ..files import append_file, check_writable, unwritable, write_file
from ..present import formats
from ..present.report import Report, masked
from ..records import Record
from ..settings.model import Settings
from ..text import visible

FORMATS = [module.name for module in pkgutil.iter_modules(formats.__path__)]
_BY_SUFFIX = {".json": "json", ".md": "markdown", ".csv": "csv", ".html": "html", ".xml": "junit"}
_WITH_TEXT = ("table", "json", "markdown", "csv")
"""The rest are for CI, and leave stored text out."""


class Destination(Record):
    format: str
    path: Path | None = None
    """None is standard output."""

    @property
    def summary(self) -> Path | None:
        name = os.getenv("GITHUB_STEP_SUMMARY")
        return Path(name) if name and self.format == "github" else None


def destinations(flags: Mapping[str, Any], configured: str | None) -> list[Destination]:
    if flags.get("json") and flags.get("format") not in (None, "json"):
        raise UsageError("--json and --format disagree.", "Give only one.")
    asked = "json" if flags.get("json") else flags.get("format")
    default = one_of(asked or configured or "table", FORMATS, "--format")
    names, chosen = flags.get("outputs") or ["-"], []
    for name in names:
        prefix, _, rest = name.partition("=")
        own_format, name = (prefix, rest) if prefix in FORMATS and rest else (None, name)
        path = None if name == "-" else Path(name)
        if path and not own_format and (len(names) > 1 or not asked):
            own_format = _BY_SUFFIX.get(path.suffix.lower())
        chosen.append(Destination(own_format or default, path))
    if len({target.path and target.path.resolve() for target in chosen}) < len(chosen):
        raise UsageError("Two outputs go to the same place.", "Give each -o its own file.")
    return chosen


def check_outputs(targets: list[Destination]) -> None:
    for path in filter(None, (path for t in targets for path in (t.path, t.summary))):
        check_writable(path)


def write_report(report: Report, targets: list[Destination], settings: Settings) -> None:
    report = report if settings.reveal else masked(report)
    # Every format is rendered before any file is replaced.
    texts = [(t, render(_fit_for(t, report, settings), t)) for t in targets]
    # Only now is every input known.
    check_outputs(targets)
    # Files go first, so that a full standard output cannot leave them as they were.
    for target, text in sorted(texts, key=lambda pair: pair[0].path is None):
        if target.path:
            write_file(target.path, text, private=bool(report.screen.script))
        else:
            write_stdout(text)
        if target.summary:
            markdown = render(_fit_for(target, report, settings), Destination("markdown"))
            github = import_module(f"{formats.__name__}.github")
            append_file(target.summary, github.fit_summary(markdown, target.summary))
    if Destination("table") not in targets or report.screen.script:
        for line in _asides(report, targets):
            write_stderr(visible(line))


def _fit_for(target: Destination, report: Report, settings: Settings) -> Report:
    asked_for = target.format == "html" and report.answer.about_text
    keeps_text = target.format in _WITH_TEXT or asked_for or settings.include_text
    return report if keeps_text else report.without_text()


def render(report: Report, target: Destination) -> str:
    options: dict[str, Any] = {}
    if target == Destination("table"):
        colour = sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
        options = {"width": min(shutil.get_terminal_size().columns, 160), "colour": colour}
    renderer = import_module(f"{formats.__name__}.{target.format}")
    return str(renderer.render(report, **options))


def _asides(report: Report, targets: list[Destination]) -> list[str]:
    """What a person must still see when the report goes to a program or a file."""
    answer = report.answer
    lines = [f"warning: {warning}" for warning in answer.warnings]
    lines += [f"error: check {check.id}: {check.reason}" for check in answer.errored]
    lines += [f"partial: {c.id} {c.reason}" for c in answer.checks if c.ran and not c.read_all]
    for target in targets if report.screen.script else ():
        if target.path and target.format == "table":
            lines += _about_the_script(report, target.path)
    if report.screen.csv_columns and any(target.format == "csv" for target in targets):
        lines += [f"{f.severity}: {f.check}: {f.message}" for f in answer.findings]
        lines += [
            f"note: {cut.shown:,} of {cut.total:,} {name}; --limit 0 lists all."
            for name, cut in (answer.lists or {}).items()
            if cut.truncated
        ]
    return lines


def _about_the_script(report: Report, path: Path) -> list[str]:
    lines = [f"Wrote {path}. {report.headline} Nothing has been applied."]
    if "steps" in report.screen.script_lines[-1:]:
        run = (
            f"HONCHO_BASE_URL=http://127.0.0.1:8000 HONCHO_API_KEY=... sh {shlex.quote(str(path))}"
        )
        lines.append(f"Read it, then run it with your Honcho's address: {run}")
    if report.answer.findings and report.answer.exit_code == 1:
        lines.append("Exit 1, since the faults stand until they are repaired.")
    return lines


def write_stderr(line: str) -> None:
    """With nowhere left to complain, the exit code must still be the run's own."""
    try:
        if sys.stderr:
            print(line, file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def write_stdout(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # After a closed pipe, the reader has what it wanted.
        if not isinstance(error, BrokenPipeError):
            raise unwritable("standard output", error) from None
