"""Whether the talk around an observation backs it, and whose words do."""

import re

from ...records import Record
from ...text.cues import ASSENT
from ...text.terms import is_a_day_or_month, names_in, shares_a_language, terms_in
from ..rows import Message
from .batches import Written
from .reading import Likeness, Reading, mostly

UNSUPPORTED, WELL_SUPPORTED = 0.2, 0.9
_TAKES_UP = re.compile(
    r"\b(?:agree|accept|approv|cho(?:se|os)|confirm|decid|declin|opt(?:ed|s)|pick|reject|select"
    r"|turned down|was (?:told|asked|advised))"
)
_OPENING_WORDS = 3


class Support(Record):
    """How well the talk around an observation backs it."""

    closest: Message
    fit: float
    others_lead: float
    """By how much another speaker's words fit it better, unless that has a plain explanation."""
    unsaid_names: list[str]
    same_language: bool
    can_be_judged: bool
    """Across languages, only vectors that tied the other observations down can be trusted."""


def better_explained_by(reading: Reading, row: Written, likeness: Likeness) -> Message | None:
    others = [c for c in reading.batch.seen if reading.turns[c].message.peer != row.speaker]
    if not others:
        return None
    own = max(likeness.plain[c] for c in {*reading.batch.seen} - {*others})
    other = max(others, key=likeness.plain.__getitem__)
    is_better = likeness.plain[other] > max(own, 0) + max(own, UNSUPPORTED)
    return reading.turns[other].message if is_better else None


def support_of(
    reading: Reading, row: Written, likeness: Likeness, other: Message | None, *, has_gaps: bool
) -> Support:
    statement = row.wording.content
    closest = max([*reading.batch.seen, *row.cited], key=likeness.plain.__getitem__)
    names = (name for name in names_in(statement) if not is_a_day_or_month(name))
    same_language = shares_a_language(statement, *reading.talk)
    # Without vectors, one synonym would leave a short observation with no word that was said.
    fewest = 2 if reading.has_vectors(statement) else 3
    says_enough = len(row.wording.terms - reading.names) >= fewest and not has_gaps
    return Support(
        reading.turns[closest].message,
        likeness.plain[closest],
        _unexplained_lead(reading, statement, likeness, other) if other else 0,
        [name for name in names if not reading.said.issuperset(terms_in(name))],
        same_language,
        says_enough and (same_language or _vectors_work(reading, statement)),
    )


def _unexplained_lead(
    reading: Reading, statement: str, likeness: Likeness, other: Message
) -> float:
    own = max(reading.batch.spoken, key=likeness.plain.__getitem__)
    # An observation that says it is about a reply, or names the other, claims no more.
    named = re.search(rf"(?i)(?<!\w){re.escape(other.peer)}(?!\w)", statement)
    # An agent often repeats what it was just told, in the words that the deriver then uses.
    echoes = reading.answers.get(other.id) == own and likeness.plain[own] >= UNSUPPORTED
    replies = (
        reading.turns[c].wording for c in reading.batch.spoken if reading.answers.get(c) == other.id
    )
    agreed = any(ASSENT.search(" ".join(r.content.split()[:_OPENING_WORDS])) for r in replies)
    explained = named or echoes or agreed or _TAKES_UP.search(statement)
    if explained or likeness.plain[own] >= WELL_SUPPORTED:
        return 0
    return likeness.plain[other.id] - max(likeness.plain[own], 0)


def _vectors_work(reading: Reading, statement: str) -> bool:
    others = [fit for content, fit in reading.fits.items() if content != statement]
    tied_down = len(others) >= 2 and mostly(fit >= UNSUPPORTED for fit in others)
    return tied_down and reading.has_vectors(statement)
