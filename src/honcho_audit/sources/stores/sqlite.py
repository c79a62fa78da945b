"""SQLite files, which their tools may have open."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ...files import note_inputs


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    note_inputs(Path(f"{path}-wal"), Path(f"{path}-shm"))
    real = path.resolve()
    mode = "immutable=1" if _is_closed_wal_database(real) else "mode=ro"
    with closing(sqlite3.connect(f"{real.as_uri()}?{mode}", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.text_factory = lambda data: data.decode(errors="replace")
        yield database


def _is_closed_wal_database(path: Path) -> bool:
    """A plain reader would leave two files beside it. `immutable` would miss a live WAL's rows."""
    with path.open("rb") as file:
        return file.read(20).endswith(b"\2\2") and not Path(f"{path}-wal").exists()


def tables_in(database: sqlite3.Connection) -> set[str]:
    rows = database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    return {row[0] for row in rows}


def has_rows(database: sqlite3.Connection, table: str) -> bool:
    return database.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() is not None


def row_of(database: sqlite3.Connection, table: str, key: str, value: object) -> dict[str, Any]:
    """Whole, since its columns differ by release, and empty if the release has no such table."""
    if not database.execute(
        "SELECT 1 FROM pragma_table_info(?) WHERE name = ?", [table, key]
    ).fetchone():
        return {}
    return dict(
        database.execute(f"SELECT * FROM {table} WHERE {key} = ?", [value]).fetchone() or {}
    )
