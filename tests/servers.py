"""Real Postgres servers for the tests."""

import io
import itertools
import os
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg
from psycopg.conninfo import make_conninfo

from honcho_audit.sources.database.dsn import Target, parse_dsn
from honcho_audit.sources.database.dump_loader import load_dump
from honcho_audit.sources.database.dump_reader import DumpReader
from honcho_audit.sources.database.embedded import embedded_server
from honcho_audit.sources.database.tables import ALL_VECTORS

READER_PASSWORD = "r3ader-Pa55word"
_numbers = itertools.count()


@dataclass(frozen=True)
class Database:
    keywords: dict
    is_embedded: bool = False

    @property
    def dsn(self):
        return make_conninfo(**self.keywords)

    def changed(self, **keywords):
        return Database(self.keywords | keywords)

    def connect(self, **options):
        return psycopg.connect(self.dsn, **options)

    def sql(self, statement, values=None):
        with self.connect(autocommit=True) as connection:
            cursor = connection.execute(statement, values)
            return cursor.fetchall() if cursor.description else None

    def load(self, script):
        load_dump(
            Target(self.keywords), DumpReader(io.BytesIO(script)).blocks(), vectors=ALL_VECTORS
        )
        return self

    def as_reader(self, schema="public"):
        """The same database, through a role that may only SELECT."""
        role = f"audit_test_reader_{os.getpid()}"
        if not self.sql("SELECT 1 FROM pg_roles WHERE rolname = %s", [role]):
            self.sql(f"CREATE ROLE {role} LOGIN PASSWORD '{READER_PASSWORD}'")
        self.sql(f"GRANT USAGE ON SCHEMA {schema} TO {role}")
        self.sql(f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO {role}")
        return self.changed(user=role, password=READER_PASSWORD)

    @contextmanager
    def scratch(self, options=""):
        name = f"audit_test_{os.getpid()}_{next(_numbers)}"
        if self.is_embedded:
            # It needs two checkpoints, and is the quicker way only where they cost nothing.
            options += " STRATEGY FILE_COPY"
        self.sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8' {options}")
        try:
            yield self.changed(dbname=name)
        finally:
            self.sql(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def embedded():
    with embedded_server() as target:
        yield Database(target.keywords, is_embedded=True)


@contextmanager
def default_server():
    if dsn := os.getenv("HONCHO_AUDIT_TEST_DSN"):
        yield Database(parse_dsn(dsn, "HONCHO_AUDIT_TEST_DSN").keywords)
    elif image := os.getenv("HONCHO_AUDIT_TEST_IMAGE"):
        from testcontainers.postgres import PostgresContainer

        with PostgresContainer(image, driver=None) as container:
            yield Database(parse_dsn(container.get_connection_url(), image).keywords)
    else:
        with embedded() as server:
            yield server
