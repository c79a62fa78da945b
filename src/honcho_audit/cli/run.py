"""One run of a command: open the source, build the report, write it, choose the exit code."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from honcho_audit.audit import Audit
from honcho_audit.cli.output import Destination, destinations, write_report
from honcho_audit.errors import AuditError, ConnectionLostError
from honcho_audit.render.safety import visible
from honcho_audit.report import Report
from honcho_audit.settings.merge import merge_settings
from honcho_audit.settings.model import Settings
from honcho_audit.text.credentials import mask

if TYPE_CHECKING:
    from honcho_audit.sources import Database

View = Callable[[Audit], Report]


@dataclass
class Run:
    flags: dict[str, Any]

    @cached_property
    def settings(self) -> Settings:
        return merge_settings(self.flags)

    @cached_property
    def destinations(self) -> list[Destination]:
        return destinations(self.flags, self.settings.format)

    @contextmanager
    def database(self, settings: Settings | None = None) -> Iterator["Database"]:
        # A wrong --format or -o should fail before a long load, not after it.
        _ = self.destinations
        from honcho_audit.sources import open_database

        with (
            self.progress() as tell,
            open_database(settings or self.settings, tell, self._sql) as db,
        ):
            yield db

    @contextmanager
    def progress(self) -> Iterator[Callable[[str], None]]:
        if not sys.stderr.isatty() or self.settings.show_sql:
            yield lambda _: None
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:
            yield lambda step: status.update(Text(visible(step)))

    def _sql(self, statement: str) -> None:
        shown = statement if self.settings.reveal else mask(statement)
        print(visible(shown, keep="\n"), file=sys.stderr)

    def report(self, database: "Database", view: View) -> Report:
        with database.audit(self.settings) as audit:
            report = view(audit)
            if not report.about_text and any(d.format == "html" for d in self.destinations):
                _add_charts(audit, report)
        report.as_of, report.source = audit.as_of, audit.source
        report.warnings += audit.warnings
        return report

    def show(self, view: View) -> int:
        with self.database() as database:
            report = self.report(database, view)
        return self.finish(report)

    def finish(self, report: Report) -> int:
        if report.errored:
            report.headline, report.tone = f"INCOMPLETE. So far: {report.headline}", "bad"
        report.fail_on = self.settings.fail_on
        write_report(report, self.destinations, self.settings)
        return report.exit_code


def _add_charts(audit: Audit, report: Report) -> None:
    from honcho_audit.views.charts import charts_of

    try:
        with audit.db.isolated():
            report.charts = charts_of(audit)
    except ConnectionLostError:
        raise
    except AuditError as error:
        # The format must not change the exit code.
        report.warnings.append(f"The charts are left out. {error}")
