"""Which message of its batch an observation most likely came from."""

from collections.abc import Iterable
from itertools import islice

from ...records import Record
from ...states import DoubtReason, SourceBasis
from ...text.terms import shares_a_language
from ..audit import Audit
from ..rows import Message
from .batches import Written, batches_of
from .reading import Reading, mostly
from .support import UNSUPPORTED, Support, better_explained_by, support_of

# Of two messages in a row that score nearly alike, the first brought the subject up.
NEARLY = 0.9
RUNNER_UP_MARGIN = 0.1
FAINT = 0.15
CLEAR_LEAD = 0.3
_AT_ONCE = 100


class Doubt(Record):
    reason: DoubtReason
    message: Message
    """The closest one."""


class Source(Record):
    message: Message
    basis: SourceBasis
    origins: frozenset[int]
    """The messages that it counts as coming from. Empty if none resembles it at all."""
    candidates: dict[int, float]
    """Those and the runners-up, each with its cosine."""
    support: Support
    prompted_by: Message | None
    """Another speaker's message that resembles it much more."""
    batch_is_clear: bool
    """Whether enough of the batch was placed to say that a message gave nothing."""
    by_words_alone: bool
    batch_has_gaps: bool

    @property
    def doubt(self) -> Doubt | None:
        support = self.support
        if self.prompted_by and support.others_lead > CLEAR_LEAD:
            return Doubt(DoubtReason.OTHER_SPEAKER, self.prompted_by)
        is_unsupported = support.can_be_judged and support.fit < UNSUPPORTED
        return Doubt(DoubtReason.UNSUPPORTED, support.closest) if is_unsupported else None

    @property
    def is_certain(self) -> bool:
        return self.basis is not SourceBasis.LIKELY


def sources_of(audit: Audit, observation_ids: Iterable[str]) -> dict[str, Source]:
    """Observations that came from no live message are left out."""
    wanted, sources = dict.fromkeys(observation_ids), dict[str, Source]()
    unread = (row_id for row_id in wanted if row_id not in sources)
    while some := list(islice(unread, _AT_ONCE)):
        for batch in batches_of(audit, some):
            reading = Reading(batch)
            is_clear = _is_clear(reading)
            for row in batch.written:
                if row.id in wanted and (row.cited if row.citations else batch.spoken):
                    sources[row.id] = _source(reading, row, is_clear=is_clear)
    return sources


def _source(reading: Reading, row: Written, *, is_clear: bool) -> Source:
    likeness = reading.likenesses[row.wording.content]
    scores, has_gaps = likeness.as_source, reading.batch.has_gaps or row.citations > len(row.cited)
    # What was deleted may have said it, so then nothing is held against the observation.
    other = None if row.cited or has_gaps else better_explained_by(reading, row, likeness)
    support = support_of(reading, row, likeness, other, has_gaps=has_gaps)
    if row.cited:
        # Dedup adds citations later, and those of the batch itself came first.
        first = [cited for cited in row.cited if cited in scores] or row.cited
        best, basis = _best(reading, {c: likeness.plain[c] for c in first}), SourceBasis.CITED
        origins = candidates = row.cited
    else:
        best, top = _best(reading, scores), max(scores.values())
        basis = SourceBasis.LIKELY if len(scores) > 1 or has_gaps else SourceBasis.ONLY
        is_placed = top >= FAINT and (
            support.others_lead <= CLEAR_LEAD or likeness.plain[best] >= FAINT
        )
        origins = [best] if basis is SourceBasis.ONLY or is_placed else []
        close = (c for c, score in scores.items() if score > max(top - RUNNER_UP_MARGIN, 0))
        candidates = [*origins, *close] if origins or top < FAINT else []
    has_cosines = any(likeness.cosine[c] is not None for c in (*scores, *row.cited))
    is_a_guess = basis is SourceBasis.LIKELY or support.fit < UNSUPPORTED
    return Source(
        reading.turns[best].message,
        basis,
        frozenset(origins),
        {candidate: likeness.cosine[candidate] or 0 for candidate in candidates},
        support,
        other,
        is_clear,
        by_words_alone=is_a_guess
        and not has_cosines
        and (support.can_be_judged or len(scores) > 1),
        batch_has_gaps=has_gaps,
    )


def _best(reading: Reading, scores: dict[int, float]) -> int:
    # With nothing else to go by, a longer message has more to draw from.
    best = max(scores, key=lambda c: (scores[c], len(reading.turns[c].wording.content)))
    before = max((c for c in scores if c < best), default=best)
    return before if scores[before] > NEARLY * scores[best] > 0 else best


def _is_clear(reading: Reading) -> bool:
    cited = {row.wording.content for row in reading.batch.written if row.cited}
    placed = {
        content: max(row.as_source.values(), default=0) >= FAINT
        for content, row in reading.likenesses.items()
        if content not in cited
    }
    # Words alone miss every synonym, so there one loose observation is enough to be unsure.
    by_words = (content for content in placed if not reading.has_vectors(content))
    words_do = all(placed[c] and shares_a_language(c, *reading.talk) for c in by_words)
    return words_do and mostly([*placed.values(), *[True] * len(cited)])
