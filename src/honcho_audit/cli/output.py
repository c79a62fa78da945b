"""Prints a report, or writes it to files, and shows progress until there is one."""

import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..files import append_file, write_file
from ..present import asides, formats
from ..present.report import Report
from ..service.outputs import Destination
from ..text import visible
from .streams import write_stderr, write_stdout

_TERMINAL = Destination("table")


def write_report(report: Report, targets: list[Destination]) -> None:
    for command_line, part in report.parts.items():
        write_stdout(f"$ {command_line}\n{render(part, _TERMINAL)}\n")
    # Every format is rendered before any file is replaced.
    texts = [(target, render(report.fit_for(target.format), target)) for target in targets]
    # Files go first, so that a full standard output cannot leave them as they were.
    for target, text in sorted(texts, key=lambda pair: pair[0].path is None):
        if target.path:
            write_file(target.path, text, private=bool(report.screen.script))
        else:
            write_stdout(text)
        if target.summary:
            markdown = render(report.fit_for(target.format), Destination("markdown"))
            github = import_module(f"{formats.__name__}.github")
            append_file(target.summary, github.fit_summary(markdown, target.summary))
    if _TERMINAL not in targets or report.screen.script:
        for line in _asides(report, targets):
            write_stderr(visible(line))


def render(report: Report, target: Destination) -> str:
    options: dict[str, Any] = {}
    if target == _TERMINAL:
        is_a_terminal = sys.stdout and sys.stdout.isatty()
        colour = bool(is_a_terminal) and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
        options = {"width": min(shutil.get_terminal_size().columns, 160), "colour": colour}
        options["fits"] = report.fits_a_screen
    renderer = import_module(f"{formats.__name__}.{target.format}")
    return str(renderer.render(report, **options))


def _asides(report: Report, targets: list[Destination]) -> Iterator[str]:
    """What a person must still see when the report goes to a program or a file."""
    yield from asides.about_the_run(report)
    for target in targets:
        if report.screen.script and target.path and target.format == "table":
            yield from asides.about_the_script(report, target.path)
    if report.screen.csv_columns and any(target.format == "csv" for target in targets):
        yield from asides.left_out_of_csv(report)


@contextmanager
def progress(*, quiet: bool) -> Iterator[None]:
    """Shows the package's log as a status line."""
    if quiet or not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:

        class StatusLine(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                status.update(Text(visible(record.getMessage())))

        log = logging.getLogger("honcho_audit")
        log.handlers = [StatusLine()]
        log.setLevel(logging.INFO)
        yield
