"""Loads a dump's rows into tables of our own, on the embedded server."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from logging import NullHandler, getLogger
from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier, Literal

from ...errors import AuditError
from ...text import listed
from .dsn import Target
from .dump_limits import REDUMP
from .dump_reader import CopyBlock
from .failures import connection_failure
from .tables import INDEXES, TABLES, column_type, is_honcho

Connection = psycopg.Connection[Any]
Origin = tuple[str, str]

# When a refusal ends a COPY early, psycopg logs Postgres's complaint, which may quote a row.
getLogger("psycopg").addHandler(NullHandler())


def load_dump(
    target: Target, blocks: Iterable[CopyBlock], *, vectors: Collection[str] = ()
) -> None:
    try:
        connection = target.connect()
    except psycopg.Error as error:
        raise connection_failure(error, target) from None
    try:
        with connection:
            _load(connection, blocks, vectors)
    except psycopg.Error as error:
        if (error.sqlstate or "").startswith("53"):
            raise AuditError(
                "The temporary folder or memory ran out while loading the dump.",
                "Point TMPDIR at a larger disk, or use --dsn.",
            ) from None
        # Postgres's own message would quote the row.
        place = re.match(r"COPY (\w+), line (\d+)", error.diag.context or "")
        where = f" at row {place[2]} of {place[1]}" if place else ""
        sign = "its values do not fit the columns" if place else type(error).__name__
        if error.sqlstate == "22021":
            sign = "it holds bytes that are not text"
        raise AuditError(f"The dump is damaged{where}: {sign}.", REDUMP) from None


def _load(connection: Connection, blocks: Iterable[CopyBlock], vectors: Collection[str]) -> None:
    # Which schemas are Honcho's is known only at the end, so each is staged under a number.
    staged: dict[Origin, dict[str, list[str]]] = {}
    for block in blocks:
        origin = (block.database, block.schema)
        if not block.columns and is_honcho(staged.get(origin, ())):
            block = replace(block, columns=_usual_columns(block.table, staged[origin]))
        if not _is_ours(block):
            continue
        tables = staged.setdefault(origin, {})
        stage = _stage(list(staged).index(origin))
        if not tables:
            connection.execute(SQL("CREATE SCHEMA {}").format(Identifier(stage)))
        table = Identifier(stage, block.table)
        if block.table not in tables:
            connection.execute(SQL("CREATE UNLOGGED TABLE {} ()").format(table))
        # Each partition is a block of its own, and may order its columns differently.
        known = tables.setdefault(block.table, [])
        if added := [name for name in block.columns if name not in known]:
            _add_columns(connection, table, block.table, added, vectors)
            known += added
        _copy(connection, table, block)
    found = [origin for origin, tables in staged.items() if is_honcho(tables)]
    if not found:
        raise AuditError(
            "The dump holds no Honcho rows.", "Dump Honcho's database, without --schema-only."
        )
    if len(databases := sorted({database for database, _ in found})) > 1:
        raise AuditError(
            f"The dump holds Honcho in several databases: {listed(databases, 8)}.",
            "Run pg_dump on the one to audit.",
        )
    connection.execute("DROP SCHEMA IF EXISTS public")
    for origin in found:
        stage, schema = _stage(list(staged).index(origin)), origin[1]
        rename = SQL("ALTER SCHEMA {} RENAME TO {}")
        connection.execute(rename.format(Identifier(stage), Identifier(schema)))
        for name, columns in staged[origin].items():
            _index(connection, Identifier(schema, name), name, columns)


def _stage(number: int) -> str:
    return f"honcho audit stage {number}"


def _is_ours(block: CopyBlock) -> bool:
    """Another application's table may share a name, but not Honcho's workspace column."""
    read = set(TABLES.get(block.table, ())) & set(block.columns)
    if block.table == "workspaces":
        return "internal_metadata" in read
    if "workspace_name" in TABLES.get(block.table, ()):
        return bool(read & {"workspace_name", "work_unit_key"})
    return bool(read)


def _usual_columns(table: str, others: dict[str, list[str]]) -> list[str]:
    """For an empty table that a dump without a schema only names."""
    has_tenants = "tenant_id" in others.get("workspaces", ())
    return [name for name in TABLES[table] if has_tenants or name != "tenant_id"]


def _add_columns(
    connection: Connection, table: Identifier, name: str, added: list[str], vectors: Collection[str]
) -> None:
    columns = SQL(", ").join(
        SQL("ADD {} {}").format(Identifier(column), SQL(column_type(name, column, vectors=vectors)))
        for column in added
    )
    connection.execute(SQL("ALTER TABLE {} {}").format(table, columns))
    if name in vectors and "embedding" in added:
        # Trying to compress a vector's digits costs more than all the rest of the load.
        connection.execute(SQL("ALTER TABLE {} ALTER embedding SET STORAGE EXTERNAL").format(table))


def _copy(connection: Connection, table: Identifier, block: CopyBlock) -> None:
    columns = SQL(", ").join(map(Identifier, block.columns))
    statement = SQL("COPY {} ({}) FROM STDIN (FREEZE, ENCODING {}, {})").format(
        table, columns, Literal(block.encoding), SQL(block.options)
    )
    with connection.cursor().copy(statement) as copy:
        for chunk in block.chunks:
            copy.write(chunk)


def _index(connection: Connection, table: Identifier, name: str, columns: list[str]) -> None:
    for index in INDEXES.get(name, ()):
        keys = index.split(", ")
        if set(keys) <= set(columns):
            listed_keys = SQL(", ").join(map(Identifier, keys))
            connection.execute(SQL("CREATE INDEX ON {} ({})").format(table, listed_keys))
    connection.execute(SQL("ANALYZE {}").format(table))
