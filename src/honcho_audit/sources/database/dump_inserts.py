"""Turns the values of pg_dump's INSERT statements into rows for COPY. None is evaluated."""

import re
from collections.abc import Iterator

from ...errors import AuditError
from .dump_limits import damaged
from .dump_text import DumpText

COPY_OPTIONS = "FORMAT csv, QUOTE '''', NULL 'NULL'"
"""With these, SQL's constants are CSV fields as they stand."""

_BATCH_BYTES = 2**18
# A row in which each quoted piece is down to one quote.
_VALUE = rb"(?:B?'+|NULL|DEFAULT|true|false|-?\d[\d.]*(?:e[-+]?\d+)?)"
_ROW = re.compile(
    rb"\((%b(?:, ?%b){0,1599})\)(?:,|(?: ON CONFLICT DO NOTHING)?;)" % (_VALUE, _VALUE)
)


def insert_rows(text: DumpText, start: bytes) -> Iterator[bytes]:
    """The rows of this statement, and of those after it that have the same start."""
    while True:
        row = text.insert_row().rstrip()
        yield row
        if not row.endswith(b",") and not text.take_again(start):
            return


def as_csv(rows: Iterator[bytes], table: str, *, doubled_backslashes: bool) -> Iterator[bytes]:
    batch = bytearray()
    for number, row in enumerate(rows, 1):
        pieces = (row.replace(b"\\\\", b"\\") if doubled_backslashes else row).split(b"'")
        found = _ROW.fullmatch(b"'".join(pieces[::2]))
        if not found:
            raise not_plain_values(f"row {number} of {table}")
        # DEFAULT stands for a generated column, which the audit does not read.
        pieces[::2] = found[1].replace(b" ", b"").replace(b"DEFAULT", b"NULL").split(b"'")
        batch += b"'".join(pieces) + b"\n"
        if len(batch) > _BATCH_BYTES:
            yield bytes(batch)
            batch.clear()
    yield bytes(batch)


def not_plain_values(where: str) -> AuditError:
    return damaged(where, "an INSERT is not as pg_dump writes it")
