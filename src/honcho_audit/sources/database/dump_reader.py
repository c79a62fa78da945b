"""Picks the rows of Honcho's tables out of a plain dump. Nothing in it is run."""

import re
from collections.abc import Callable, Iterator
from typing import IO

from ...records import Record
from . import dump_limits as limits
from .dump_contents import Contents
from .dump_ending import Ending
from .dump_inserts import COPY_OPTIONS, as_csv, insert_rows, not_plain_values
from .dump_layout import COLUMNS, TABLE, Name, name_of, names_in
from .dump_text import DumpText
from .tables import TABLES

# Other lines are comments, or warnings that a terminal mixed in.
_START = re.compile(rb"^(?:INSERT INTO |[A-Z]+[ ;]|\\|-- PostgreSQL |-- Data for )", re.MULTILINE)
_COPY = re.compile(rf"COPY {TABLE} (?:{COLUMNS})? FROM stdin;")
_INSERT = re.compile(
    rf"INSERT INTO {TABLE} (?:{COLUMNS} )?(?:OVERRIDING SYSTEM VALUE )?VALUES".encode()
)
_OTHER_INSERT = re.compile(rf"INSERT INTO {TABLE}")
_DATA_COMMENT = re.compile(r"-- Data for Name: (.{1,63}); Type: TABLE DATA; Schema: (.{1,63}?);")
_SETTING = re.compile(r"SET (client_encoding|standard_conforming_strings) = '?(\w+)'?;")
_BYTES_TO_RECOGNISE = 2**18
# A flood of tiny statements must reach the limit as soon as real ones would.
_LEAST_BYTES = 64


class CopyBlock(Record):
    """Some of a table's rows. A table that the dump only names has neither columns nor rows."""

    database: str
    schema: str
    table: str
    columns: list[str]
    encoding: str
    chunks: Iterator[bytes]
    options: str = "FORMAT text"


class DumpReader:
    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None] = lambda _: None) -> None:
        self._text = DumpText(stream, on_read)
        self._ending = Ending()
        self._database = Contents()
        self._databases = {"": self._database}
        self._settings = {"client_encoding": "UTF8", "standard_conforming_strings": "on"}

    def blocks(self) -> Iterator[CopyBlock]:
        try:
            for number, block in enumerate(self._scan(), 1):
                if number > limits.MAX_TABLES:
                    raise limits.too_many("tables and partitions", f"{limits.MAX_TABLES:,}")
                yield block
        except EOFError:
            self._ending.require_whole()
            raise limits.truncated("it ends within a statement") from None
        self._ending.require_whole()
        for database in self._databases.values():
            database.require_known_partitions()
            database.require_every_partition()
            for name in database.empty_tables():
                columns = database.layout.columns.get(name, [])
                yield CopyBlock(database.name, *name, columns, "UTF8", iter(()))

    def warnings(self) -> list[str]:
        """Known once the blocks have been read."""
        return [doubt for database in self._databases.values() for doubt in database.doubts()]

    def _scan(self) -> Iterator[CopyBlock]:
        text, script_bytes, counted = self._text, 0, 0
        while (start := text.skip_to(_START)) is not None:
            script_bytes += max(text.offset - counted, _LEAST_BYTES)
            counted = text.offset
            if not self._ending.is_dump and script_bytes > _BYTES_TO_RECOGNISE:
                raise limits.foreign()
            if script_bytes > limits.MAX_SCRIPT_BYTES:
                raise limits.over("SQL", limits.MAX_SCRIPT_BYTES)
            if start == b"INSERT INTO " and (insert := text.take(_INSERT)):
                yield from self._inserted(insert)
                counted = text.offset
            elif start:
                raw = text.statement() if start[:1].isalpha() else text.line()
                line = raw.decode(errors="replace").rstrip()
                if copy := _COPY.fullmatch(line):
                    yield from self._copied(copy)
                    counted = text.offset
                else:
                    self._note(line)

    def _note(self, line: str) -> None:
        self._ending.note(line)
        self._database.layout.note(line)
        if line.startswith("\\connect "):
            name = line.split()[-1]
            self._database = self._databases.setdefault(name, Contents(name))
        elif line == "\\." and self._ending.is_dump:
            raise limits.damaged("the start of a table", "its rows have no COPY line")
        elif setting := _SETTING.fullmatch(line):
            self._settings[setting[1]] = setting[2]
        elif data := _DATA_COMMENT.match(line):
            self._database.last_announced = (data[2], data[1])
            self._database.announced.add(self._database.last_announced)
        elif insert := _OTHER_INSERT.match(line):
            _, table = self._database.layout.root(name_of(insert[1], insert[2]))
            if table in TABLES and self._ending.is_dump:
                raise not_plain_values(f"a row of {table}")

    def _copied(self, copy: re.Match[str]) -> Iterator[CopyBlock]:
        name, chunks = name_of(copy[1], copy[2]), self._text.copy_rows()
        self._database.copied[name] += 1
        if root := self._wanted(name):
            yield self._block(root, names_in(copy[3]), chunks)
        for _ in chunks:
            pass

    def _inserted(self, insert: re.Match[bytes]) -> Iterator[CopyBlock]:
        schema, table, named = (part.decode(errors="replace") for part in insert.groups(b""))
        name, rows = name_of(schema, table), insert_rows(self._text, insert[0])
        self._database.has_inserts = True
        if root := self._wanted(name):
            columns = names_in(named) or self._database.columns_inserted(name)
            doubled = self._settings["standard_conforming_strings"] == "off"
            chunks = as_csv(rows, root[1], doubled_backslashes=doubled)
            yield self._block(root, columns, chunks, COPY_OPTIONS)
        for _ in rows:
            pass

    def _wanted(self, name: Name) -> Name | None:
        """Notes that a table's rows begin. Returns the table to load them into, if any."""
        root = self._database.layout.root(name)
        part = self._database.parts.setdefault(root, self._ending.part)
        if root[1] not in TABLES:
            self._ending.is_dump = True
            return None
        if part != self._ending.part:
            raise limits.several(f"dumps of {root[1]}")
        self._ending.note_rows()
        return root

    def _block(
        self, name: Name, columns: list[str], chunks: Iterator[bytes], *options: str
    ) -> CopyBlock:
        encoding = self._settings["client_encoding"].replace("SQL_ASCII", "UTF8")
        return CopyBlock(self._database.name, *name, columns, encoding, chunks, *options)
