"""From a source in the settings to an open snapshot."""

import io
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from logging import getLogger
from pathlib import Path
from typing import IO

from ..errors import UsageError
from ..files import STANDARD_INPUT, note_inputs
from ..records import Record
from ..settings.model import DumpSource, LiveSource, Settings, Source
from ..states import Need
from .database.catalog import attach_honcho
from .database.dsn import Target, parse_dsn
from .database.dump_file import open_dump, require_dump
from .database.dump_loader import load_dump
from .database.dump_reader import DumpReader
from .database.embedded import embedded_server
from .database.snapshot import Snapshot, open_snapshot
from .database.tables import VECTOR_TABLES

log = getLogger(__name__)


class Database(Record):
    target: Target
    label: str
    warnings: Sequence[str] = ()
    unloaded: Collection[Need] = ()

    @contextmanager
    def snapshot(
        self, settings: Settings, show_sql: Callable[[str], None] | None
    ) -> Iterator[Snapshot]:
        """Each call is a new transaction."""
        log.info("Reading %s", self.label)
        schema = settings.schema or self.target.schema
        with open_snapshot(self.target, settings.timeout, show_sql) as db:
            db.label, db.unloaded = self.label, self.unloaded
            db.warnings = [*self.warnings, *attach_honcho(db, schema, settings.tenant)]
            if self.target.schema not in (None, schema):
                db.warnings.append(
                    f"Schema {schema} was read, as --schema, DB_SCHEMA or the settings file says, "
                    f"and not the URL's {self.target.schema}."
                )
            db.shows_stored_text = settings.reveal
            yield db


@contextmanager
def open_database(source: Source | None, needs: Collection[Need] = ()) -> Iterator[Database]:
    """Vectors are most of a dump's size, so they are loaded only if they are needed."""
    if source is None:
        raise UsageError(
            "No database was given.",
            "Use --dsn URL (or HONCHO_AUDIT_DSN), --env-file .env or --dump FILE; "
            "--demo shows sample data.",
        )
    if isinstance(source, LiveSource):
        target = parse_dsn(source.dsn, source.origin)
        note_inputs(*target.files())
        yield Database(target, target.label)
        return
    label = "sample data"
    if isinstance(source, DumpSource):
        require_dump(source.path)
        label = "standard input" if source.path == STANDARD_INPUT else source.path.name
    log.info("Starting the embedded Postgres")
    with embedded_server() as target:
        # The server's folder is removed even if this process is killed.
        with _script(source, scratch=Path(target.value("host"))) as stream:
            reader = DumpReader(
                stream, lambda size: log.info("Loading %s: %d MiB", label, size >> 20)
            )
            vectors = [table for need, table in VECTOR_TABLES.items() if need in needs]
            load_dump(target, reader.blocks(), vectors=vectors)
        yield Database(target, label, reader.warnings(), VECTOR_TABLES.keys() - set(needs))


def _script(source: Source, scratch: Path) -> AbstractContextManager[IO[bytes]]:
    if isinstance(source, DumpSource):
        return open_dump(source.path, scratch)
    from .demo.story import founding_case

    return io.BytesIO(founding_case().dump())
