"""Judges whether a plain dump holds all its rows, from the lines that surround them."""

import re
from dataclasses import dataclass, field

from .dump_layout import NAME, TABLE
from .dump_limits import foreign, truncated

_MARKER = re.compile(r"-- PostgreSQL database (cluster )?dump( complete)?")
# pg_dump writes sequences' values, keys and indexes only after the last table's rows.
_AFTER_ROWS = re.compile(
    r"SELECT pg_catalog\.setval\(|CREATE (?:UNIQUE )?INDEX "
    rf"|ALTER TABLE (?:ONLY )?{TABLE}\s+ADD CONSTRAINT {NAME} (?:PRIMARY KEY|UNIQUE|FOREIGN KEY) "
)


@dataclass
class Ending:
    is_dump: bool = False
    part: int = 0
    """Rises wherever the output of another pg_dump may begin."""
    _open: set[str] = field(default_factory=set)
    """The opening lines that still lack their closing one."""
    _ends_in_rows: bool = False

    def note(self, line: str) -> None:
        if marker := _MARKER.fullmatch(line):
            self._pair(marker[1] or "database", closes=bool(marker[2]))
        elif line.startswith(("\\restrict ", "\\unrestrict ")):
            self._pair("restrict", closes=line.startswith("\\unrestrict "))
        elif line.startswith("SET client_encoding "):
            self._begin_part()
        elif _AFTER_ROWS.match(line):
            self._ends_in_rows = False

    def note_rows(self) -> None:
        self.is_dump = self._ends_in_rows = True

    def require_whole(self) -> None:
        if not self.is_dump:
            raise foreign()
        if self._open:
            raise truncated("it ends before pg_dump's closing line")
        if self._ends_in_rows:
            raise truncated("the sequences and keys that follow the rows are missing")

    def _pair(self, name: str, *, closes: bool) -> None:
        if closes:
            self._open.discard(name)
            self._ends_in_rows = False
        else:
            self._begin_part()
            self._open.add(name)

    def _begin_part(self) -> None:
        if self._ends_in_rows:
            raise truncated("another dump begins before its rows end")
        self.is_dump = True
        self.part += 1
