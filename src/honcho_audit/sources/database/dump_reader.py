"""Picks the COPY rows out of a plain dump. Nothing else in it is interpreted or run."""

import re
from collections.abc import Callable, Iterator
from typing import IO

from ...errors import AuditError
from ...records import Record
from .dump_file import REDUMP

MAX_LINE_BYTES = 16 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**30
# Before it has shown any table data, a real dump holds only its schema.
MAX_SCRIPT_BYTES = 64 * 2**20

_CHUNK = 2**18
_NAME = r'(?:"(?:[^"]|"")+"|[^\s".,()]+)'
_COPY = re.compile(rf"COPY (?:({_NAME})\.)?({_NAME}) (?:\(({_NAME}(?:, {_NAME})*)\))? FROM stdin;")
_INSERT = re.compile(rf"INSERT INTO (?:{_NAME}\.)?\"?(?:messages|workspaces|alembic_version)\"? ")
_MARKER = re.compile(r"-- PostgreSQL database (cluster )?dump( complete)?")
_STATEMENTS = (b"COPY ", b"INSERT INTO ", b"\\connect ", b"SET client_encoding", b"-- PostgreSQL")
_END_OF_ROWS = b"\n\\.\n"


class CopyBlock(Record):
    database: str
    schema: str
    table: str
    columns: list[str]
    encoding: str
    chunks: Iterator[bytes]


class DumpReader:
    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None] = lambda _: None) -> None:
        self._stream = stream
        self._on_read = on_read
        self._buffer = b""
        self._position = 0
        self._unpacked = 0

    def blocks(self) -> Iterator[CopyBlock]:
        database, encoding, script_bytes = "", "UTF8", 0
        unfinished: set[str | None] | None = None
        while raw := self._line():
            script_bytes += len(raw)
            if script_bytes > MAX_SCRIPT_BYTES or (unfinished is None and script_bytes > _CHUNK):
                raise _foreign() if unfinished is None else _over("SQL", MAX_SCRIPT_BYTES)
            if not raw.startswith(_STATEMENTS):
                continue
            line = raw.decode(errors="replace").rstrip()
            if marker := _MARKER.fullmatch(line):
                unfinished = unfinished or set()
                (unfinished.discard if marker[2] else unfinished.add)(marker[1])
            elif line.startswith("\\connect "):
                database = line.split()[-1]
            elif setting := re.fullmatch(r"SET client_encoding = '(\w+)';", line):
                encoding = setting[1].replace("SQL_ASCII", "UTF8")
            elif _INSERT.match(line):
                raise AuditError(
                    "This dump was made with --inserts, so it has no COPY rows.", REDUMP
                )
            elif copy := _COPY.fullmatch(line):
                schema, table = _unquoted(copy[1] or "public"), _unquoted(copy[2])
                columns = [_unquoted(name) for name in re.findall(_NAME, copy[3] or "")]
                chunks = self._rows()
                yield CopyBlock(database, schema, table, columns, encoding, chunks)
                for _ in chunks:
                    pass
        if unfinished is None:
            raise _foreign()
        if unfinished:
            raise _truncated()

    def _fill(self) -> bool:
        """Replaces the buffer with the next whole lines, all ending in a bare newline."""
        data = self._stream.read(_CHUNK)
        if data and not data.endswith(b"\n"):
            rest = self._stream.readline(MAX_LINE_BYTES)
            if len(data) - data.rfind(b"\n") - 1 + len(rest) >= MAX_LINE_BYTES:
                raise _over("one line", MAX_LINE_BYTES)
            data += rest
        self._unpacked += len(data)
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise _over("unpacked size", MAX_UNPACKED_BYTES)
        self._on_read(self._unpacked)
        # COPY escapes a carriage return in data, so a bare one belongs to the line end.
        self._buffer = data.replace(b"\r", b"") if b"\r" in data else data
        self._position = 0
        return bool(data)

    def _line(self) -> bytes:
        if self._position >= len(self._buffer) and not self._fill():
            return b""
        start = self._position
        self._position = self._buffer.find(b"\n", start) + 1 or len(self._buffer)
        return self._buffer[start : self._position]

    def _rows(self) -> Iterator[bytes]:
        while self._position < len(self._buffer) or self._fill():
            start = self._position
            if self._buffer.startswith(_END_OF_ROWS[1:], start):
                self._line()
                return
            self._position = self._buffer.find(_END_OF_ROWS, start) + 1 or len(self._buffer)
            rows = self._buffer[start : self._position]
            if not rows.endswith(b"\n"):
                break
            yield rows
        raise _truncated()


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name


def _foreign() -> AuditError:
    return AuditError(
        "This file is not a Postgres dump.", "Give a file from pg_dump or pg_dumpall, or its gzip."
    )


def _truncated() -> AuditError:
    return AuditError("The dump is truncated: it ends before pg_dump's closing line.", REDUMP)


def _over(what: str, limit: int) -> AuditError:
    return AuditError(
        f"The dump is over the limit for {what}, {limit // 2**20:,} MiB.",
        "Dump only Honcho's schema (pg_dump -n), or restore it yourself and use --dsn.",
    )
