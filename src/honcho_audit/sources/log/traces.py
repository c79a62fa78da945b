"""The file that Honcho's REASONING_TRACES_FILE names: a line of JSON for each model call."""

import json
import re
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

from ...errors import UsageError
from ...honcho.model_answers import ModelAnswers
from .lines import lines_of

_START = re.compile(r'(?m)^\{\s*"timestamp":[^,]{1,40},\s*"task_type":')
# A line comes in pieces of 64 KB, and a deriver's prompt has a few.
_MOST_PIECES = 64


def is_a_traces_file(path: Path) -> bool:
    """A pipe can be read only once, and is never taken for one."""
    # The first line may be blank, or what `tail -c` left of a call.
    first = islice(lines_of(path), 3) if path.is_file() else ()
    return bool(_START.search("\n".join(line.text[:120] for line in first)))


def read_traces(path: Path, answers: ModelAnswers, skipped_bytes: int = 0) -> None:
    if any(line.text.strip() == "{" for line in islice(lines_of(path), 1)):
        raise UsageError(
            f"{path} has each call spread over many lines, which is not how Honcho writes it.",
            "Give the file of REASONING_TRACES_FILE unchanged, or pass this one through `jq -c .`.",
        )
    lines = _deriver_lines(path, skipped_bytes)
    for number, text in lines:
        try:
            answers.add(json.loads(text), f"{path.name}:{number}")
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            # Honcho may still be writing the last line.
            if text.endswith("}") or next(lines, None):
                raise UsageError(
                    f"Line {number:,} of {path} is not a call as Honcho records it.",
                    "Copy the file of REASONING_TRACES_FILE again, unchanged.",
                ) from None


def _deriver_lines(path: Path, skipped_bytes: int) -> Iterator[tuple[int, str]]:
    for number, pieces in groupby(lines_of(path, skipped_bytes), lambda line: line.number):
        text = "".join(piece.text for piece in islice(pieces, _MOST_PIECES))
        if _START.match(text) and "deriver" in text[:120]:
            yield number, text
