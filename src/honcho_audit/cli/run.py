"""One run of a command: open the source, compute the answer, apply the policy, present it."""

import logging
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import own_time
from ..analysis import Audit, begin_audit, warnings_of
from ..analysis.secrets import let_a_secret_through
from ..answers.base import AnyAnswer
from ..answers.charts import with_charts
from ..answers.checking import check_named
from ..checks.unfinished import CLIENT_FILE
from ..files import note_inputs
from ..findings import Check
from ..honcho import Client
from ..policy import Policy
from ..present.blocks import Screen, View
from ..present.report import Report
from ..settings.merge import merge_settings
from ..settings.model import Settings
from ..sources.database.tables import OBSERVATION_VECTORS
from ..text import visible
from .output import Destination, check_outputs, destinations, write_report, write_stderr

if TYPE_CHECKING:
    from ..sources.opening import Database
    from ..sources.stores.discovery import StoreFile

Present = Callable[[AnyAnswer, View], Screen]


@dataclass
class Run:
    command: str
    flags: dict[str, Any]
    client_problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def settings(self) -> Settings:
        settings = merge_settings(self.flags)
        # A command without the flag must not wait for a log that the settings file names.
        if settings.log_paths and "logs" in self.flags:
            from ..sources.log.entries import read_logs

            with own_time.bounded(settings.timeout):
                settings = replace(settings, log=read_logs(settings.log_paths))
        if not settings.client_paths:
            return settings
        return replace(settings, clients=self.read_clients(settings.client_paths, named=True))

    @property
    def knows_inputs(self) -> bool:
        """Which files a folder under --also holds is known only once it has been searched."""
        return "settings" in vars(self) and not self.settings.also and "outputs" in self.flags

    def read_clients(self, paths: Sequence[Path], *, named: bool) -> tuple[Client, ...]:
        from ..sources.clients.loading import load_clients

        loaded = load_clients(paths)
        self.client_problems += loaded.problems
        self.warnings += loaded.warnings
        if named:
            self.warnings += [f"{path} names no Honcho client." for path in loaded.without_client]
        return tuple(loaded.clients)

    @cached_property
    def destinations(self) -> list[Destination]:
        note_inputs(self.settings.baseline, *(p for p in self.settings.also if isinstance(p, Path)))
        targets = destinations(self.flags, self.settings.format)
        check_outputs(targets)
        return targets

    @cached_property
    def policy(self) -> Policy:
        for ignore in self.settings.ignores:
            check_named(ignore.check, "[[ignore]] in the settings file")
        return Policy(self.settings.ignores, self.settings.fail_on)

    @contextmanager
    def database(self, *, vectors: Collection[str] = ()) -> Iterator["Database"]:
        # A wrong --format, -o or --also should fail before a long load, not after it.
        _ = self.other_databases, self.destinations
        from ..sources.opening import open_database

        with (
            _progress(quiet=self.settings.show_sql),
            open_database(self.settings.source, vectors=vectors) as database,
        ):
            yield database

    @contextmanager
    def audit(self, database: "Database") -> Iterator[Audit]:
        """Each call is a new transaction."""
        show_sql = self._sql if self.settings.show_sql else None
        with (
            database.snapshot(self.settings, show_sql) as db,
            own_time.bounded(self.settings.timeout),
        ):
            yield begin_audit(db, self.settings, self.other_databases)

    @cached_property
    def other_databases(self) -> list["StoreFile"]:
        sources = [place for place in self.settings.also if not isinstance(place, Path)]
        if not (sources and "also" in self.flags):
            return []
        from ..sources.stores.gbrain import gbrain_store

        show_sql = self._sql if self.settings.show_sql else None
        return [gbrain_store(s, self.settings.timeout, show_sql) for s in dict.fromkeys(sources)]

    def _sql(self, statement: str) -> None:
        write_stderr(visible(statement, keep="\n"))

    def answer(self, database: "Database", compute: Callable[[Audit], AnyAnswer]) -> AnyAnswer:
        with self.audit(database) as audit:
            answer = compute(audit)
            if let_a_secret_through(audit):
                answer = compute(audit)
            if not answer.about_text and any(d.format == "html" for d in self.destinations):
                answer = with_charts(audit, answer)
        return stamped(answer, audit)

    def show(
        self,
        compute: Callable[[Audit], AnyAnswer],
        present: Present[AnyAnswer],
        *,
        vectors: Collection[str] = (),
    ) -> int:
        with self.database(vectors=vectors) as database:
            answer = self.answer(database, compute)
        return self.finish(answer, present)

    def finish(self, answer: AnyAnswer, present: Present[AnyAnswer]) -> int:
        settings = self.settings
        failures = [CLIENT_FILE.result(failure=problem) for problem in self.client_problems]
        answer = replace(
            answer, warnings=[*self.warnings, *answer.warnings], checks=[*answer.checks, *failures]
        )
        answer = (self.policy if answer.checks else Policy((), settings.fail_on)).apply(answer)
        screen = present(answer, View(settings.limit_or, settings.full, settings.verbose))
        write_report(Report(self.command, answer, screen), self.destinations, settings)
        return answer.exit_code


def vectors_for(chosen: Iterable[Check]) -> Collection[str]:
    """The tables of a dump whose vectors those checks read."""
    return OBSERVATION_VECTORS if any(check.reads_vectors for check in chosen) else ()


def stamped(answer: AnyAnswer, audit: Audit) -> AnyAnswer:
    source = " · ".join(filter(None, [audit.db.label, audit.scope.flags]))
    warnings = [*warnings_of(audit), *answer.warnings]
    return replace(answer, source=source, scope=audit.scope, warnings=warnings)


@contextmanager
def _progress(*, quiet: bool) -> Iterator[None]:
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
