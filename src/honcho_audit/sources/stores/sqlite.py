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
    # Not `immutable`, which would miss the rows that are still in a live WAL.
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.text_factory = lambda data: data.decode(errors="replace")
        yield database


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
