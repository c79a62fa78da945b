"""How well the talk around an observation backs it."""

from ...records import Record
from ...text.terms import is_a_day_or_month, names_in, terms_in
from ..rows import Message
from .batches import WrittenObservation
from .scores import UNSUPPORTED, BatchScores, mostly


class Support(Record):
    closest: Message
    fit: float
    unsaid_names: list[str]
    same_language: bool
    can_be_judged: bool
    """Across languages, only vectors that tied the other observations down can be trusted."""


def support_of(scores: BatchScores, row: WrittenObservation, *, has_gaps: bool) -> Support:
    talk, statement = scores.talk, row.wording.content
    plain = scores.by_text[statement].plain
    closest = max([*talk.seen, *row.cited.own, *row.cited.context], key=plain.__getitem__)
    names = (name for name in names_in(statement) if not is_a_day_or_month(name))
    same_language = scores.shares_a_language(statement)
    # Without vectors, one synonym would leave a short observation with no word that was said.
    fewest = 2 if scores.has_vectors(statement) else 3
    says_enough = len(row.wording.terms - talk.name_terms) >= fewest and not has_gaps
    return Support(
        closest=talk.turns[closest].message,
        fit=plain[closest],
        unsaid_names=[name for name in names if not scores.said.issuperset(terms_in(name))],
        same_language=same_language,
        can_be_judged=says_enough and (same_language or _vectors_work(scores, statement)),
    )


def _vectors_work(scores: BatchScores, statement: str) -> bool:
    others = [fit for content, fit in scores.fits.items() if content != statement]
    tied_down = len(others) >= 2 and mostly(fit >= UNSUPPORTED for fit in others)
    return tied_down and scores.has_vectors(statement)
