"""What a client's own log says about Honcho, in whatever form it writes its lines."""

import re
from collections import deque
from pathlib import Path

from ...honcho.log_digest import MOST_WORDINGS, Complaint, LogPlace, Occurrence
from ...states import MemoryStage
from ...text import stored_time
from .digesting import wording_of_entry
from .lines import lines_of

_LEVEL = re.compile(
    r"(?i)\b(?:(?P<routine>info|debug)|warn(?:ing)?|(?P<error>error|critical|fatal))\b[\]:\" ]*"
)
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
_OF_STORING = re.compile(r"(?i)sync|sav(?:e|ing)|stor(?:e|ing)|post|flush|captur|upload|init")
_LEVEL_WITHIN, _MOST_LINES = 70, 5000


def client_complaints(path: Path, skipped_bytes: int = 0) -> list[Occurrence]:
    """Its newest warnings and errors that mention Honcho."""
    found: deque[Occurrence] = deque(maxlen=_MOST_LINES)
    wordings: dict[tuple[bool, str], Complaint] = {}
    for line in lines_of(path, skipped_bytes):
        if "honcho" not in line.text.lower():
            continue
        # The first such word is the level, and a later one is part of the message.
        level = _LEVEL.search(line.text, 0, _LEVEL_WITHIN)
        if not level or level["routine"]:
            continue
        text, stamp = line.text[level.end() :], _TIME.search(line.text, 0, _LEVEL_WITHIN)
        is_error = bool(level["error"])
        key = (is_error, wording_of_entry(text))
        if key not in wordings and len(wordings) >= MOST_WORDINGS:
            key = (is_error, "")
        complaint = wordings.setdefault(key, Complaint(is_error, "", text, ""))
        place = LogPlace(path.name, line.number, stored_time(stamp[0]) if stamp else line.time)
        stage = MemoryStage.CAPTURE if _OF_STORING.search(text, 0, 120) else MemoryStage.RECALL
        found.append(Occurrence(place, complaint, None, stage))
    return list(found)
