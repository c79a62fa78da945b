"""Cuts a plain dump into lines, statements and rows, within the size limits."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO

from . import dump_limits as limits

_QUOTE_OR_END = re.compile(rb"""['";]|\$\w*\$""")
_SPACE = re.compile(rb"\s*")
_END_OF_ROWS = re.compile(rb"\\\.\r*\n")
_WITHIN_ROWS = "it ends within a table's rows"


class DumpText:
    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None]) -> None:
        self._stream = stream
        self._on_read = on_read
        self._buffer = b""
        self._position = 0
        self._unpacked = 0
        self._line_end = b"\n"

    @property
    def offset(self) -> int:
        """About how many bytes have been taken."""
        return self._unpacked - len(self._buffer) + self._position

    def skip_to(self, pattern: re.Pattern[bytes]) -> bytes | None:
        """The text that matches next, if that is within a chunk; None at the end of the dump."""
        if self._position == len(self._buffer) and not self._more():
            return None
        found = pattern.search(self._buffer, self._position)
        self._position = found.start() if found else len(self._buffer)
        return found[0] if found else b""

    def take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        """What matches here, within this line."""
        if found := pattern.match(self._buffer, self._position):
            self._position = found.end()
        return found

    def take_again(self, start: bytes) -> bool:
        """Whether the next words are these, which are then taken."""
        self._skip_space()
        found = self._buffer.startswith(start, self._position)
        self._position += len(start) if found else 0
        return found

    def line(self) -> bytes:
        end = self._buffer.find(b"\n", self._position) + 1 or len(self._buffer)
        return self._take(end - self._position)

    def statement(self) -> bytes:
        """Up to a semicolon outside quotes, so that a function's body is not taken for rows."""
        length = 0
        while True:
            found = _QUOTE_OR_END.search(self._buffer, self._position + length)
            if not found:
                length = len(self._buffer) - self._position
                self._need_more()
            elif found[0] == b";":
                return self._take(found.end() - self._position)
            else:
                length = self._after(found[0], found.end() - self._position)

    def insert_row(self) -> bytes:
        """Up to the end of a line outside quotes."""
        self._skip_space()
        try:
            length = self._after(b"\n", 0)
            quotes = self._buffer.count(b"'", self._position, self._position + length)
            while quotes % 2:
                start, length = length, self._after(b"\n", self._after(b"'", length))
                quotes += self._buffer.count(b"'", self._position + start, self._position + length)
        except EOFError:
            raise limits.truncated(_WITHIN_ROWS) from None
        return self._take(length)

    def copy_rows(self) -> Iterator[bytes]:
        self.line()
        while self._position < len(self._buffer) or self._more():
            if self.take(_END_OF_ROWS):
                return
            end = self._buffer.find(b"\n\\.", self._position) + 1 or len(self._buffer)
            rows = self._take(end - self._position)
            if not rows.endswith(b"\n"):
                break
            # COPY escapes a carriage return in data, so a bare one belongs to the line end.
            yield rows.replace(b"\r", b"") if b"\r" in rows else rows
        raise limits.truncated(_WITHIN_ROWS)

    def _skip_space(self) -> None:
        start = self.offset
        while self.take(_SPACE) and self._position == len(self._buffer) and self._more():
            if self.offset - start > limits.MAX_LINE_BYTES:
                raise limits.over("one row or statement", limits.MAX_LINE_BYTES)

    def _take(self, length: int) -> bytes:
        self._position += length
        return self._buffer[self._position - length : self._position]

    def _after(self, mark: bytes, length: int) -> int:
        """How far from here the first mark beyond `length` ends."""
        while (found := self._buffer.find(mark, self._position + length)) < 0:
            length = len(self._buffer) - self._position
            self._need_more()
        return found + len(mark) - self._position

    def _need_more(self) -> None:
        if len(self._buffer) - self._position > limits.MAX_LINE_BYTES:
            raise limits.over("one row or statement", limits.MAX_LINE_BYTES)
        if not self._more():
            raise EOFError

    def _more(self) -> bool:
        """Adds whole lines to what is still unread."""
        data = self._stream.read(limits.CHUNK)
        if data and not data.endswith(b"\n"):
            rest = self._stream.readline(limits.MAX_LINE_BYTES)
            if len(data) - data.rfind(b"\n") - 1 + len(rest) >= limits.MAX_LINE_BYTES:
                raise limits.over("one line", limits.MAX_LINE_BYTES)
            data += rest
        if not self._unpacked:
            data = data.removeprefix(codecs.BOM_UTF8)
            # An INSERT holds carriage returns as they are, so only the file's own may go.
            first = data[: data.find(b"\n") + 1]
            self._line_end = first[len(first.rstrip(b"\r\n")) :] or b"\n"
        if self._line_end != b"\n":
            data = data.replace(self._line_end, b"\n")
        self._unpacked += len(data)
        limits.check_size(self._unpacked, self._unpacked)
        self._on_read(self._unpacked)
        self._buffer, self._position = self._buffer[self._position :] + data, 0
        return bool(data)
