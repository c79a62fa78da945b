"""From a source in the settings to an open audit."""

import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO

from honcho_audit.audit import Audit
from honcho_audit.database.catalog import attach_honcho
from honcho_audit.database.dsn import Target, parse_dsn
from honcho_audit.database.dump_file import open_dump
from honcho_audit.database.dump_loader import load_dump
from honcho_audit.database.dump_reader import DumpReader
from honcho_audit.database.embedded import embedded_server
from honcho_audit.database.snapshot import open_snapshot
from honcho_audit.errors import UsageError
from honcho_audit.settings.model import DumpSource, LiveSource, Settings

Tell = Callable[[str], None]


@dataclass(frozen=True)
class Database:
    target: Target
    label: str
    progress: Tell
    show_sql: Tell

    @contextmanager
    def audit(self, settings: Settings) -> Iterator[Audit]:
        """Each call is a new transaction."""
        self.progress(f"Reading {self.label}")
        show_sql = self.show_sql if settings.show_sql else None
        with open_snapshot(self.target, settings.timeout, show_sql) as db:
            warnings = attach_honcho(db, settings.schema, settings.tenant)
            yield Audit(db, settings, self.label, self.progress, warnings)


@contextmanager
def open_database(settings: Settings, progress: Tell, show_sql: Tell) -> Iterator[Database]:
    source = settings.source
    if source is None:
        raise UsageError(
            "No database was given.",
            "Use --dsn URL (or HONCHO_AUDIT_DSN), --env-file .env or --dump FILE; "
            "--demo shows sample data.",
        )
    if isinstance(source, LiveSource):
        target = parse_dsn(source.dsn, source.origin)
        yield Database(target, target.label, progress, show_sql)
        return
    with ExitStack() as lifetime:
        opened: AbstractContextManager[IO[bytes]]
        if isinstance(source, DumpSource):
            label, opened = source.path.name, open_dump(source.path)
        else:
            from honcho_audit.demo.story import founding_case

            label, opened = "sample data", io.BytesIO(founding_case().dump())
        with opened as stream:
            progress("Starting the embedded Postgres")
            target = lifetime.enter_context(embedded_server())
            reader = DumpReader(stream, lambda size: progress(f"Loading {label}: {size >> 20} MiB"))
            load_dump(target, reader.blocks())
        yield Database(target, label, progress, show_sql)
