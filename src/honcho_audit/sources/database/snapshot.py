"""One read-only, repeatable-read transaction, and typed rows from it."""

import json
import pickle
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from itertools import islice
from sys import intern
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar, cast

import psycopg
from psycopg.rows import DictRow, dict_row
from sqlalchemy import Connection, CursorResult, NullPool, TextClause, create_engine, text
from sqlalchemy.exc import DBAPIError

from ...errors import AuditError, RunStoppedError
from ...records import OwnPattern, SecretPattern, StoredText
from ...states import Need
from ...text import MASK, mask
from .dsn import Target
from .failures import connection_failure, query_failure
from .sql import compose, steps_through_a_session
from .tables import VECTOR_TABLES

Row = TypeVar("Row")

LOCK_TIMEOUT = timedelta(seconds=3)
_NAMES = {"workspace", "session", "peer", "speaker", "observer", "observed"}
_PAGE_ROWS = 500
_SPOOLED_ROWS = 50
_SPOOL_IN_MEMORY = 8 * 2**20


@dataclass
class Snapshot:
    connection: Connection
    show_sql: Callable[[str], None] | None = None
    shows_stored_text: bool = False
    label: str = ""
    warnings: list[str] = field(default_factory=list)
    schema: str = ""
    facts: set[str] = field(default_factory=set)
    """The tables and columns that this database has."""
    values: dict[str, Any] = field(default_factory=dict)
    """Bound to every query: the tenant and the scope."""
    unloaded: Collection[Need] = ()
    """The vectors that a dump has, and that were not asked for when it was loaded."""
    _hidden_facts: set[str] = field(default_factory=set)
    _met_a_lock: bool = False
    _sorts: bool = True

    def rows(self, query: str, row_type: Callable[..., Row], /, **values: Any) -> list[Row]:
        with self._translated():
            return [row_type(**_named(row)) for row in self._run(query, values).mappings()]

    def stream(self, query: str, row_type: Callable[..., Row], /, **values: Any) -> Iterator[Row]:
        """For results that grow with the tables.

        The query ends before the first row is given, so the caller's time never counts against the
        timeout. A server-side cursor would do that too, and rule out a parallel plan.
        """
        statement, values = self._statement(query, values)
        sql = statement.compile(dialect=self.connection.dialect).string
        with SpooledTemporaryFile(_SPOOL_IN_MEMORY) as spool:
            with (
                self._translated(),
                self._driver.cursor(row_factory=dict_row) as cursor,
                closing(cast(Generator[DictRow], cursor.stream(sql, values))) as rows,
            ):
                while page := list(islice(rows, _SPOOLED_ROWS)):
                    _write(spool, page)
            end = spool.tell()
            spool.seek(0)
            while spool.tell() < end:
                yield from (row_type(**_named(row)) for row in pickle.load(spool))

    def pages(
        self,
        query: str,
        row_type: Callable[..., Row],
        /,
        page_rows: int = _PAGE_ROWS,
        **values: Any,
    ) -> Iterator[Row]:
        """Like stream(), for results as large as the tables. The timeout applies to each page."""
        with self._translated(), self._run(query, values, yield_per=page_rows) as result:
            yield from (row_type(**row) for row in result.mappings())

    def one(self, query: str, row_type: Callable[..., Row], /, **values: Any) -> Row:
        return self.rows(query, row_type, **values)[0]

    def column(self, query: str, /, **values: Any) -> list[Any]:
        with self._translated():
            return list(self._run(query, values).scalars())

    def value(self, query: str, /, **values: Any) -> Any:
        return self.column(query, **values)[0]

    def set_local(self, **settings: object) -> None:
        names, values = list(settings), [str(value) for value in settings.values()]
        self.column("set_local", names=names, settings=values)

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """A query that fails inside leaves the transaction usable."""
        self._plain("SAVEPOINT isolated")
        sorts = self._sorts
        try:
            yield
        except RunStoppedError:
            raise
        except Exception:
            self._plain("ROLLBACK TO SAVEPOINT isolated")
            self._sorts = sorts
            if self._met_a_lock:
                # Waiting out the same lock once per check would take minutes.
                self.set_local(lock_timeout=20)
            raise

    @contextmanager
    def binding(self, **values: Any) -> Iterator[None]:
        """Inside, these take the place of the scope's values."""
        outer, self.values = self.values, self.values | values
        try:
            yield
        finally:
            self.values = outer

    @contextmanager
    def with_vectors(self, needs: Collection[Need]) -> Iterator[None]:
        """Inside, the other vectors seem not to be stored, whatever the source has loaded."""
        if any(need in self.unloaded for need in needs):
            raise LookupError("A command runs a check without loading what it needs.")
        outer = self.facts, self._hidden_facts
        every = self.facts | self._hidden_facts
        unwanted = (table for need, table in VECTOR_TABLES.items() if need not in needs)
        self._hidden_facts = every & {f"{table}.embedding" for table in unwanted}
        self.facts = every - self._hidden_facts
        try:
            yield
        finally:
            self.facts, self._hidden_facts = outer

    def _plain(self, statement: str) -> None:
        with self._translated():
            self.connection.exec_driver_sql(statement)

    @cached_property
    def _driver(self) -> psycopg.Connection[Any]:
        return cast(psycopg.Connection[Any], self.connection.connection.driver_connection)

    def _statement(self, query: str, values: dict[str, Any]) -> tuple[TextClause, dict[str, Any]]:
        values = self.values | values
        given = {f":{name}" for name, v in values.items() if v is not None and v is not False}
        statement = text(compose(query, self.facts | given, self.schema))
        if query != "set_local":
            self._allow_sorts(not steps_through_a_session(statement.text))
        if self.show_sql:
            compiled = statement.compile(dialect=self.connection.dialect)
            shown = values if self.shows_stored_text else {k: _masked(v) for k, v in values.items()}
            filled = psycopg.ClientCursor(self._driver).mogrify(compiled.string, shown)
            self.show_sql(f"-- queries/{query}.sql\n{filled};\n")
        return statement, values

    def _allow_sorts(self, allowed: bool) -> None:
        """A planner that takes a session for short sorts all of it to find the next two turns."""
        if allowed != self._sorts:
            self.set_local(enable_sort=allowed, enable_incremental_sort=allowed)
            self._sorts = allowed

    def _run(self, query: str, values: dict[str, Any], **options: Any) -> CursorResult[Any]:
        return self.connection.execute(*self._statement(query, values), execution_options=options)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        driver = self._driver
        try:
            yield
        except (DBAPIError, psycopg.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if not isinstance(cause, psycopg.Error):
                raise
            self._met_a_lock |= cause.sqlstate == "55P03"
            raise query_failure(cause, connected=not driver.closed) from None


@contextmanager
def open_snapshot(
    target: Target, timeout: timedelta, show_sql: Callable[[str], None] | None = None
) -> Iterator[Snapshot]:
    engine = create_engine(
        "postgresql+psycopg://",
        creator=target.connect,
        poolclass=NullPool,
        use_native_hstore=False,
        json_deserializer=_json,
    )
    try:
        connection = engine.connect()
    except DBAPIError as error:
        if isinstance(error.orig, psycopg.Error):
            raise connection_failure(error.orig, target) from None
        raise
    try:
        # These become part of BEGIN, so nothing outlives the transaction on a pooled connection.
        connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        _require_server(connection)
        snapshot = Snapshot(connection, show_sql)
        snapshot.set_local(
            statement_timeout=_milliseconds(timeout),
            lock_timeout=_milliseconds(LOCK_TIMEOUT),
            row_security="off",
            search_path="pg_catalog",
            timezone="UTC",
            datestyle="ISO",
            standard_conforming_strings="on",
            jit="off",
            work_mem="64MB",
            # The planner misjudges text matches and JSON arrays, then sorts whole tables.
            enable_mergejoin="off",
            # Stale statistics expect one row where there are thousands. So every join is hashed,
            # and a lookup is spelt out: a subquery, or LATERAL with OFFSET 0.
            enable_nestloop="off",
            # Our lookups hardly ever repeat a key, so remembering them only costs.
            enable_memoize="off",
            # It also expects half of all rows to match, and so would scan on one core.
            parallel_tuple_cost=0.002,
            # A shared hash table can outgrow the 64 MB of /dev/shm that Docker gives a server.
            enable_parallel_hash="off",
            cursor_tuple_fraction=1,
        )
        yield snapshot
    finally:
        with suppress(DBAPIError):
            connection.close()


def _masked(value: Any) -> Any:
    if isinstance(value, StoredText):
        return [MASK]
    if isinstance(value, SecretPattern):
        return MASK
    if isinstance(value, list):
        return list(map(_masked, value))
    return mask(value) if isinstance(value, str) and not isinstance(value, OwnPattern) else value


def _named(row: Mapping[Any, Any]) -> dict[str, Any]:
    """Names recur in most rows of most queries, so each is held once."""
    return {key: intern(v) if key in _NAMES and type(v) is str else v for key, v in row.items()}


def _json(document: str | bytes) -> Any:
    return json.loads(document, object_pairs_hook=lambda pairs: {intern(k): v for k, v in pairs})


def _write(spool: IO[bytes], page: object) -> None:
    try:
        pickle.dump(page, spool)
        spool.flush()
    except OSError as error:
        cause = f"A large result does not fit in the temporary folder ({error.strerror})."
        raise AuditError(cause, "Point TMPDIR at a writable disk with more room.") from None


def _require_server(connection: Connection) -> None:
    driver: Any = connection.connection.driver_connection
    encoding = driver.info.parameter_status("server_encoding") or "UTF8"
    remedy = "Run pg_dump on it and audit the file with --dump."
    if (connection.dialect.server_version_info or (15,)) < (15,):
        raise AuditError("This server is older than Postgres 15.", remedy)
    if encoding != "UTF8":
        raise AuditError(f"This database's encoding is {encoding}, not UTF8.", remedy)


def _milliseconds(length: timedelta) -> int:
    return min(-(-length // timedelta(milliseconds=1)), 2**31 - 1)
