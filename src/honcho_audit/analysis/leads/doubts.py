"""Observations that the talk may not support: those that a trace doubts, and fainter ones."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ...records import Record
from ...states import DoubtReason
from ...text.terms import Rarity, terms_in
from ..audit import Audit
from ..meaning.scores import UNSUPPORTED
from ..meaning.sources import LikelySource, ObservationDoubt, sources_of
from ..memory.pairs import Belief
from .speakers import SpeakerBar

# How well an observation may fit the talk and still be doubted for a name that nobody said. A
# translated name is spelt anew, so there it says little.
_FIT_WITH_A_STRANGE_NAME, _FIT_IN_TRANSLATION = 0.7, 0.35
_AT_ONCE = 500


class DoubtLead(Record):
    score: float
    id: str
    doubt: ObservationDoubt
    strange_names: list[str]
    is_strong: bool


def propose(audit: Audit, rows: Iterable[Belief]) -> Iterator[tuple[str, LikelySource]]:
    """Every derived observation in scope, with what was said behind it."""
    ids = (row.id for row in rows if row.in_scope and row.batch is not None)
    while some := list(islice(ids, _AT_ONCE)):
        yield from sources_of(audit, some).items()


def judge(candidates: Iterable[tuple[str, LikelySource]], rarity: Rarity) -> Iterator[DoubtLead]:
    for row_id, source in candidates:
        lead, support = source.other_speaker, source.support
        if lead and lead.bar >= SpeakerBar.FAINT:
            doubt = ObservationDoubt(DoubtReason.OTHER_SPEAKER, lead.message)
            score = lead.score if lead.bar is SpeakerBar.PROVEN else min(lead.score, 1) / 2
            yield DoubtLead(score, row_id, doubt, [], is_strong=lead.bar >= SpeakerBar.CLEAR)
            continue
        names = [n for n in support.unsaid_names if all(rarity.count(t) == 1 for t in terms_in(n))]
        most = UNSUPPORTED
        if names:
            most = _FIT_WITH_A_STRANGE_NAME if support.same_language else _FIT_IN_TRANSLATION
        if support.can_be_judged and support.fit < most:
            doubt = ObservationDoubt(DoubtReason.UNSUPPORTED, support.closest)
            is_strong = bool(names) and support.fit < UNSUPPORTED
            yield DoubtLead(UNSUPPORTED + most - support.fit, row_id, doubt, names, is_strong)
