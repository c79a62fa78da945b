"""One run of a command: open the source, build the report, write it, choose the exit code."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from honcho_audit.audit import Audit
from honcho_audit.cli.output import Destination, destinations, write_report
from honcho_audit.errors import AuditError, ConnectionLostError
from honcho_audit.honcho.client import Client
from honcho_audit.report import CheckResult, Report
from honcho_audit.settings.merge import merge_settings
from honcho_audit.settings.model import Settings
from honcho_audit.text.credentials import mask
from honcho_audit.text.safety import visible

if TYPE_CHECKING:
    from honcho_audit.sources import Database

View = Callable[[Audit], Report]


@dataclass
class Run:
    flags: dict[str, Any]
    client_problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def settings(self) -> Settings:
        settings = merge_settings(self.flags)
        if not settings.client_paths:
            return settings
        return replace(settings, clients=self.read_clients(settings.client_paths, named=True))

    def read_clients(self, paths: Sequence[Path], *, named: bool) -> tuple[Client, ...]:
        from honcho_audit.clients.loading import load_clients

        loaded = load_clients(paths)
        self.client_problems += loaded.problems
        if named:
            self.warnings += [f"{path} names no Honcho client." for path in loaded.without_client]
        self.warnings += [
            f"{client.name}: a peer or target is not plain in its text. Name it with --reader."
            for client in loaded.clients
            if client.partly_read
        ]
        return tuple(loaded.clients)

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
        return self.stamped(report, audit)

    @staticmethod
    def stamped(report: Report, audit: Audit) -> Report:
        report.as_of, report.source = (
            audit.as_of,
            " · ".join(filter(None, [audit.source, audit.scope])),
        )
        report.warnings += audit.warnings
        return report

    def show(self, view: View) -> int:
        with self.database() as database:
            report = self.report(database, view)
        return self.finish(report)

    def finish(self, report: Report) -> int:
        report.fail_on = self.settings.fail_on
        report.as_of = report.as_of or datetime.now(UTC)
        report.warnings = [*self.warnings, *report.warnings]
        report.checks += [CheckResult("client-file", "errored", p) for p in self.client_problems]
        if report.errored:
            report.headline, report.tone = f"INCOMPLETE. So far: {report.headline}", "bad"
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
