"""Another store's Postgres, which is given to the reader whose tables it has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

from ...errors import AuditError
from ...files import note_inputs
from ...settings.model import LiveSource
from ..database.dsn import Target, parse_dsn
from ..database.snapshot import open_snapshot
from . import gbrain, letta_server
from .discovery import StoreFile
from .model import Item, Unreadable

ShowSql = Callable[[str], None] | None
_GBRAIN, _LETTA = "GBrain database", "Letta database"


def database_stores(source: LiveSource, timeout: timedelta, show_sql: ShowSql) -> list[StoreFile]:
    """One for each reader, since nothing connects until a search."""
    target = parse_dsn(source.dsn, source.origin)
    note_inputs(*target.files())
    read = partial(_read, target, timeout, show_sql)
    return [
        StoreFile(store, Path(target.label), partial(read, store), may_be_absent=True)
        for store in (_GBRAIN, _LETTA)
    ]


def _read(target: Target, timeout: timedelta, show_sql: ShowSql, store: str) -> Iterator[Item]:
    with _naming_also(), open_snapshot(target, timeout, show_sql) as db:
        brains, servers = gbrain.schemas_in(db), letta_server.schemas_in(db)
        if not (brains or servers):
            raise AuditError(
                f"The {target.label} has no GBrain pages and no Letta tables.", "Check its name."
            )
        if store == _GBRAIN and brains:
            entries = gbrain.read_brain(db, brains)
        elif store == _LETTA and servers:
            entries = letta_server.read_server(db, servers)
        else:
            return
        yield next(entries, Unreadable(Path(target.label), f"an empty {store}"))
        yield from entries


@contextmanager
def _naming_also() -> Iterator[None]:
    """So that nobody looks for the fault in Honcho's database."""
    try:
        yield
    except AuditError as error:
        cause, remedy = (
            text.replace("Honcho's", "that store's") for text in (error.cause, error.remedy)
        )
        raise AuditError(
            f"--also: {cause}", remedy.replace("DB_CONNECTION_URI", "config")
        ) from None
