"""For a batch of turns, the messages that have their text or its start."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from typing import Any

from ...sources.stores.model import Entry
from ..audit import Audit

OPENING = 12
_MARKER = re.compile(r"^\[(?:[Pp]art \d+/\d+|continued)\] ")
_REDACTION = re.compile(r"\[?<?REDACTED|\*\*\*", re.IGNORECASE)
_SPACE = re.compile("[ \n\r\t\0\ud800-\udfff]+")
_MOST_CONTINUATIONS = 20


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    public_id: str
    workspace: str
    session: str
    peer: str
    created_at: datetime
    conversation: str | None
    resent: bool
    share: float
    """How much of the turn's text it has."""


def squeezed(text: str) -> str:
    """Clients trim and re-join white space when they split a text."""
    return _SPACE.sub("", text)


def find_candidates(audit: Audit, turns: list[Entry]) -> dict[str, list[Stored]]:
    """By the turn's squeezed text."""
    turn_of = {squeezed(form): squeezed(turn.text) for turn in turns for form in turn.joined}
    turn_of |= {text: text for text in (squeezed(turn.text) for turn in turns)}
    forms = sorted(turn_of)
    found: dict[str, list[Stored]] = defaultdict(list)
    openings = list({form[:OPENING] for form in forms})
    for row in audit.db.stream(
        "capture_candidates", dict[str, Any], opening=OPENING, openings=openings
    ):
        chunks = [row.pop("content"), *takewhile(bool, row.pop("following") or ())]
        text = squeezed("".join(_MARKER.sub("", chunk) for chunk in chunks))
        if text in turn_of:
            found[turn_of[text]].append(Stored(**row, share=1))
            continue
        redaction = _REDACTION.search(text, OPENING)
        start = (
            text[: redaction.start()]
            if redaction
            else re.sub(r"(\.\.\.|…|\[\W*truncated\W*)+$", "", text)
        )
        position = bisect_left(forms, start)
        if len(start) >= OPENING:
            for form in forms[position : position + _MOST_CONTINUATIONS]:
                if form.startswith(start):
                    share = 1 if redaction else len(start) / len(form)
                    found[turn_of[form]].append(Stored(**row, share=share))
    return found
