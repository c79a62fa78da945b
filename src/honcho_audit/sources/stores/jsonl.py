"""JSON Lines, one record at a time."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .model import Unreadable

MAX_LINE_BYTES = 8 * 2**20


def records(
    path: Path, wanted: Callable[[bytes], bool] | None = None
) -> Iterator[tuple[int, dict[str, Any]] | Unreadable]:
    """Each object with its line number, then a count of the lines that could not be read."""
    failures: Counter[str] = Counter()
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
                while (rest := file.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
                    pass
                failures[f"lines over {MAX_LINE_BYTES >> 20} MiB"] += 1
                continue
            if wanted and not wanted(line):
                continue
            try:
                text = line.decode("utf-8-sig", "surrogatepass")
                record = json.loads(text) if text.strip() else None
            except (ValueError, RecursionError):
                # A last line without its newline is still being written.
                failures["lines that are not JSON in UTF-8"] += line.endswith(b"\n")
                continue
            if isinstance(record, dict):
                yield number, record
    yield from (Unreadable(path, reason, count) for reason, count in failures.items() if count)
