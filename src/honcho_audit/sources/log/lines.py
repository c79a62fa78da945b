"""A log's lines, without what Docker or journald put before them."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from ...errors import UsageError
from ...files import STANDARD_INPUT, note_inputs

# The rest of a longer line is read as further lines, which match nothing.
_LONGEST_LINE = 2**16
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_ISO = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[.\d]*(?:Z|[+-]\d\d:?\d\d)"
_CLOCK = r"\d\d:\d\d:\d\d"
# journalctl's short-iso, short and short-full. It names months and weekdays in the user's language.
_JOURNAL_TIME = (
    rf"(?P<journal>{_ISO})| ?(?P<yearless>[^\s:|]{{2,6}} +\d\d? {_CLOCK})[.\d]*"
    rf"|[^\s:|]{{1,6}} (?:(?P<utc>[\d-]{{10}} {_CLOCK}) UTC|[\d-]{{10}} {_CLOCK} [\w+-]+)"
)
# With --no-hostname, only the process id tells a unit from Honcho's own "INFO:".
_UNIT = r"(?: (?=\S+\[\d+\]:)| \S+ )(?P<unit>[^\s:]+):"
# Compose and Swarm, then kubectl, then Podman.
_CONTAINER = r"\[?\w[\w.@-]*\]? +\||\[pod/\S+\]|[0-9a-f]{12}"
_PREFIX = re.compile(
    rf"(?:(?:{_JOURNAL_TIME}){_UNIT}(?: |$))?"
    rf"(?:(?P<earlier>{_ISO}) (?=\S+@))?"
    rf"(?:(?P<service>{_CONTAINER})(?: |$))?"
    rf"(?:(?P<docker>{_ISO})(?: std(?:out|err) F)?(?: |$))?"
)
_OWN_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?=,\d{3} - )")


class Line(NamedTuple):
    text: str
    prefix: re.Match[str]
    number: int

    @property
    def writer(self) -> tuple[str | None, ...]:
        """Lines of several processes may be mixed."""
        return self.prefix.group("unit", "service")

    @property
    def time(self) -> datetime | None:
        """A time with a zone is the best. Honcho's own has none, and in Docker is UTC."""
        own = _OWN_TIME.match(self.text)
        with suppress(ValueError):
            stamps = self.prefix.group("docker", "earlier", "journal", "utc")
            if stamp := next(filter(None, stamps), own and own[0]):
                time = datetime.fromisoformat(stamp)
                return time.replace(tzinfo=time.tzinfo or UTC) if 1970 < time.year < 2100 else None
        return _last_such_time(self.prefix["yearless"]) if self.prefix["yearless"] else None


@lru_cache(maxsize=16)
def _last_such_time(stamp: str) -> datetime | None:
    today = datetime.now(UTC).date()
    for year in (today.year + 1, today.year, today.year - 1):
        with suppress(ValueError):
            time = datetime.strptime(f"{year} {stamp}Z", "%Y %b %d %H:%M:%S%z")
            # The writer's zone may be a day ahead.
            if (time.date() - today).days <= 1:
                return time
    return None


def name_of(path: Path) -> str:
    return "The log on standard input" if path == STANDARD_INPUT else str(path)


def lines_of(path: Path, skipped_bytes: int = 0) -> Iterator[Line]:
    try:
        with ExitStack() as stack:
            file = _opened(path, stack)
            number = 1 + _lines_skipped(file, skipped_bytes)
            text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
            for line in iter(partial(text.readline, _LONGEST_LINE), ""):
                plain = (_COLOUR.sub("", line) if "\x1b" in line else line).rstrip()
                if prefix := _PREFIX.match(plain):
                    yield Line(plain[prefix.end() :], prefix, number)
                number += line.endswith("\n")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UsageError(f"{name_of(path)} is cut short or damaged.", "Copy it again.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def _lines_skipped(file: IO[bytes], size: int) -> int:
    """It stops at the start of a line."""
    pieces = (file.read(min(size - start, 2**20)) for start in range(0, size, 2**20))
    lines = sum(piece.count(b"\n") for piece in pieces)
    return lines + file.readline(_LONGEST_LINE).count(b"\n") if size else 0


def _opened(path: Path, stack: ExitStack) -> IO[bytes]:
    file: Any
    note_inputs(path)
    if path != STANDARD_INPUT:
        file = stack.enter_context(path.open("rb"))
    elif sys.stdin is None or sys.stdin.isatty():
        raise UsageError("--log - has nothing to read.", "Pipe Honcho's log into this command.")
    else:
        file = sys.stdin.buffer
    start = file.peek(2)[:2]
    if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise UsageError(f"{name_of(path)} is UTF-16 text.", "Save it again as UTF-8.")
    unpacked: Any = gzip.GzipFile(fileobj=file) if start == b"\x1f\x8b" else file
    return unpacked  # type: ignore[no-any-return]
