"""Which message of its batch an observation most likely came from."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ...records import Record, grouped
from ...states import DoubtReason, SourceBasis
from ..audit import Audit
from ..leads import speakers
from ..leads.speakers import SpeakerBar, SpeakerCandidate, SpeakerLead
from ..rows import Message
from .batches import BatchTalk, WrittenObservation, batches_of
from .citations import only_others
from .scores import UNSUPPORTED, BatchScores, mostly
from .support import Support, support_of

# Of two messages in a row that score nearly alike, the first brought the subject up.
NEARLY = 0.9
RUNNER_UP_MARGIN = 0.1
FAINT = 0.15
_AT_ONCE = 100


class ObservationDoubt(Record):
    reason: DoubtReason
    message: Message
    """The closest one."""


class LikelySource(Record):
    message: Message
    basis: SourceBasis
    context: Message | None
    """Another speaker's that the deriver cited too. Of several, the one that fits best."""
    origins: frozenset[int]
    """The messages that it counts as coming from. Empty if none resembles it at all."""
    candidates: dict[int, float]
    """Those and the runners-up, each with its cosine."""
    support: Support
    other_speaker: SpeakerLead | None
    batch_is_clear: bool
    """Whether enough of the batch was placed to say that a message gave nothing."""
    by_words_alone: bool
    batch_has_gaps: bool

    @property
    def prompted_by(self) -> Message | None:
        return self.other_speaker.message if self.other_speaker else None

    @property
    def doubt(self) -> ObservationDoubt | None:
        if self.other_speaker and self.other_speaker.bar >= SpeakerBar.CLEAR:
            return ObservationDoubt(DoubtReason.OTHER_SPEAKER, self.other_speaker.message)
        if self.support.can_be_judged and self.support.fit < UNSUPPORTED:
            return ObservationDoubt(DoubtReason.UNSUPPORTED, self.support.closest)
        return None

    @property
    def is_certain(self) -> bool:
        return self.basis is not SourceBasis.LIKELY


def sources_of(audit: Audit, observation_ids: Iterable[str]) -> dict[str, LikelySource]:
    """Observations that came from no live message are left out."""
    wanted, sources = dict.fromkeys(observation_ids), dict[str, LikelySource]()
    unread = (row_id for row_id in wanted if row_id not in sources)
    while some := list(islice(unread, _AT_ONCE)):
        for batch in batches_of(audit, some):
            scores = BatchScores(batch.talk, batch.written)
            leads = speakers.judge(batch.talk, _speaker_candidates(scores))
            is_clear = _is_clear(scores)
            for row in batch.written:
                origins = row.cited.own if row.cited.may_be_own else batch.talk.spoken
                if row.id in wanted and origins:
                    lead = leads.get(row.wording.content)
                    sources[row.id] = _source(scores, row, lead, is_clear=is_clear)
    return sources


def _speaker_candidates(scores: BatchScores) -> Iterator[SpeakerCandidate]:
    copies = grouped(scores.written, lambda row: row.wording.content)
    for statement in scores.statements:
        cited = [row.cited for row in copies[statement.content]]
        # A citation of the peer's own message outweighs mere likeness.
        is_own = any(one.may_be_own for one in cited)
        plain = None if is_own else scores.by_text[statement.content].plain
        yield from speakers.propose(scores.talk, statement, plain, only_others(cited))


def _source(
    scores: BatchScores, row: WrittenObservation, lead: SpeakerLead | None, *, is_clear: bool
) -> LikelySource:
    talk, likeness = scores.talk, scores.by_text[row.wording.content]
    own, has_gaps = likeness.as_source, talk.has_gaps or row.cited.gone > 0
    support = support_of(scores, row, has_gaps=has_gaps)
    if row.cited.own:
        # Dedup adds citations later, and those of the batch itself came first.
        first = [cited for cited in row.cited.own if cited in own] or row.cited.own
        best, basis = _best(talk, {c: likeness.plain[c] for c in first}), SourceBasis.CITED
        origins = candidates = list(row.cited.own)
    else:
        best, top = _best(talk, own), max(own.values())
        basis = SourceBasis.LIKELY if len(own) > 1 or has_gaps else SourceBasis.ONLY
        is_anothers = lead and lead.bar >= SpeakerBar.CLEAR and likeness.plain[best] < FAINT
        origins, candidates = [], []
        if basis is SourceBasis.ONLY or (top >= FAINT and not is_anothers):
            origins.append(best)
        if origins or top < FAINT:
            close = (c for c, score in own.items() if score > max(top - RUNNER_UP_MARGIN, 0))
            candidates = [*origins, *close]
    has_cosines = any(likeness.cosine[c] is not None for c in (*own, *row.cited.own))
    is_a_guess = basis is SourceBasis.LIKELY or support.fit < UNSUPPORTED
    context = max(row.cited.context, key=likeness.plain.__getitem__, default=None)
    return LikelySource(
        message=talk.turns[best].message,
        basis=basis,
        context=None if context is None else talk.turns[context].message,
        origins=frozenset(origins),
        candidates={candidate: likeness.cosine[candidate] or 0 for candidate in candidates},
        support=support,
        other_speaker=lead,
        batch_is_clear=is_clear,
        by_words_alone=is_a_guess and not has_cosines and (support.can_be_judged or len(own) > 1),
        batch_has_gaps=has_gaps,
    )


def _best(talk: BatchTalk, scores: dict[int, float]) -> int:
    # With nothing else to go by, a longer message has more to draw from.
    best = max(scores, key=lambda c: (scores[c], len(talk.turns[c].wording.content)))
    before = max((c for c in scores if c < best), default=best)
    return before if scores[before] > NEARLY * scores[best] > 0 else best


def _is_clear(scores: BatchScores) -> bool:
    cited = {row.wording.content for row in scores.written if row.cited.own}
    placed = {
        content: max(row.as_source.values(), default=0) >= FAINT
        for content, row in scores.by_text.items()
        if content not in cited
    }
    # Words alone miss every synonym, so there one loose observation is enough to be unsure.
    by_words = (content for content in placed if not scores.has_vectors(content))
    words_do = all(placed[content] and scores.shares_a_language(content) for content in by_words)
    return words_do and mostly([*placed.values(), *[True] * len(cited)])
