"""Which message of its batch an observation most likely came from.

A score uses only the batch and the turns around it, so every command gives the same answer.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from ...records import Record, grouped
from ...states import DoubtReason, SourceBasis
from ...text.terms import Rarity, shares_a_language, terms_in
from ..audit import Audit
from ..rows import Message
from .batches import Batch, Turn, Wording, Written, batches_of
from .vectors import cosines

# A likeness is a cosine, plus this many times the share of the observation's words that were said.
WORD_WEIGHT = 2.5
# A word that the speaker had already used in the batch.
REPEAT_WEIGHT = 0.5
# "Yes, do that" takes its meaning from the turn that it answers.
REPLY_WEIGHT = 0.4
# Of two messages in a row that score nearly alike, the first brought the subject up.
NEARLY = 0.9
RUNNER_UP_MARGIN = 0.1
FAINT = 0.15
UNSUPPORTED = 0.2
CLEAR_LEAD = 0.3
_AT_ONCE = 100
_TAKES_UP = re.compile(
    r"\b(?:agree|accept|approv|cho(?:se|os)|confirm|decid|declin|opt(?:ed|s)|pick|reject|select"
    r"|turned down|was (?:told|asked|advised))"
)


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
    doubt: Doubt | None
    prompted_by: Message | None
    """Another speaker's message that resembles it much more."""
    batch_is_clear: bool
    """Whether enough of the batch was placed to say that a message gave nothing."""
    by_words_alone: bool

    @property
    def is_certain(self) -> bool:
        return self.basis is not SourceBasis.LIKELY


def sources_of(audit: Audit, observation_ids: Iterable[str]) -> dict[str, Source]:
    """Observations that came from no live message are left out."""
    ids, sources = iter(observation_ids), dict[str, Source]()
    while some := set(islice(ids, _AT_ONCE)):
        for batch in batches_of(audit, some):
            reading = _Reading(batch)
            asked = (row for row in batch.written if row.id in some and (batch.spoken or row.cited))
            sources |= {row.id: reading.source_of(row) for row in asked}
    return sources


class _Likeness(Record):
    """Of one observation to each turn, by message id."""

    cosine: dict[int, float | None]
    plain: dict[int, float]
    as_source: dict[int, float]
    """For the speaker's own messages, seen as part of the conversation."""


@dataclass
class _Reading:
    batch: Batch

    def source_of(self, row: Written) -> Source:
        likeness = self._likenesses[row.wording.content]
        scores = likeness.as_source
        if row.cited:
            # Dedup adds citations later, and those of the batch itself came first.
            first = [cited for cited in row.cited if cited in scores] or row.cited
            best, basis = self._best({c: likeness.plain[c] for c in first}), SourceBasis.CITED
            origins = candidates = row.cited
        else:
            best = self._best(scores)
            basis = SourceBasis.LIKELY if len(scores) > 1 else SourceBasis.ONLY
            top = max(scores.values())
            origins = [best] if basis is SourceBasis.ONLY or top >= FAINT else []
            close = (c for c, score in scores.items() if score > max(top - RUNNER_UP_MARGIN, 0))
            candidates = [*origins, *close]
        prompted_by = None if row.cited else self._better_explained_by(row, likeness)
        return Source(
            self._turns[best].message,
            basis,
            frozenset(origins),
            {candidate: likeness.cosine[candidate] or 0 for candidate in candidates},
            self._doubt(row, likeness, prompted_by),
            prompted_by,
            self._is_clear,
            basis is SourceBasis.LIKELY and all(likeness.cosine[c] is None for c in scores),
        )

    def _best(self, scores: dict[int, float]) -> int:
        # With nothing else to go by, a longer message has more to draw from.
        best = max(scores, key=lambda c: (scores[c], len(self._turns[c].wording.content)))
        before = max((c for c in scores if c < best), default=best)
        return before if scores[before] > NEARLY * scores[best] > 0 else best

    def _better_explained_by(self, row: Written, likeness: _Likeness) -> Message | None:
        others = [c for c in self.batch.seen if self._turns[c].message.peer != row.speaker]
        if not others:
            return None
        own = max(likeness.plain[c] for c in self.batch.seen if c not in others)
        other = max(others, key=likeness.plain.__getitem__)
        is_better = likeness.plain[other] > max(own, 0) + max(own, UNSUPPORTED)
        return self._turns[other].message if is_better else None

    def _doubt(self, row: Written, likeness: _Likeness, other: Message | None) -> Doubt | None:
        statement = row.wording.content
        if other:
            # An observation that says it is about a reply, or names the other, claims no more.
            named = re.search(rf"(?i)(?<!\w){re.escape(other.peer)}(?!\w)", statement)
            own = max(self.batch.spoken, key=likeness.plain.__getitem__)
            # An agent often repeats what it was just told, in the words that the deriver then uses.
            echoes = self._answers.get(other.id) == own and likeness.plain[own] >= UNSUPPORTED
            is_clear = likeness.plain[other.id] - max(likeness.plain[own], 0) > CLEAR_LEAD
            explained = named or echoes or _TAKES_UP.search(statement)
            return Doubt(DoubtReason.OTHER_SPEAKER, other) if is_clear and not explained else None
        closest = max([*self.batch.seen, *row.cited], key=likeness.plain.__getitem__)
        if likeness.plain[closest] >= UNSUPPORTED or not self._would_show_support(statement):
            return None
        return Doubt(DoubtReason.UNSUPPORTED, self._turns[closest].message)

    def _would_show_support(self, statement: str) -> bool:
        """Across languages, only vectors that tied the other observations down can be trusted."""
        if shares_a_language(statement, self._talk):
            return True
        others = [row for content, row in self._likenesses.items() if content != statement]
        supported = [max(row.plain.values()) >= UNSUPPORTED for row in others]
        return self._has_vectors(statement) and len(others) >= 2 and _mostly(supported)

    @cached_property
    def _is_clear(self) -> bool:
        cited = {row.wording.content for row in self.batch.written if row.cited}
        return _mostly(
            content in cited
            or (
                max(row.as_source.values(), default=0) >= FAINT
                and (self._has_vectors(content) or shares_a_language(content, self._talk))
            )
            for content, row in self._likenesses.items()
        )

    def _has_vectors(self, statement: str) -> bool:
        cosine = self._likenesses[statement].cosine
        return all(cosine[spoken] is not None for spoken in self.batch.spoken)

    @cached_property
    def _talk(self) -> str:
        return "\n".join(self._turns[spoken].wording.content for spoken in self.batch.spoken)

    @cached_property
    def _turns(self) -> dict[int, Turn]:
        return {turn.message.id: turn for turn in self.batch.turns}

    @cached_property
    def _likenesses(self) -> dict[str, _Likeness]:
        """By the observation's text."""
        copies = grouped((row.wording for row in self.batch.written), lambda w: w.content)
        statements = [max(group, key=lambda w: len(w.vectors)) for group in copies.values()]
        said = [turn.wording for turn in self.batch.turns]
        rarity = Rarity(wording.terms for wording in (*said, *statements))
        table = cosines([s.vector for s in statements], [wording.vectors for wording in said])
        return {
            statement.content: self._likeness(statement, rarity, values)
            for statement, values in zip(statements, table, strict=True)
        }

    @cached_property
    def _names(self) -> set[str]:
        return set(terms_in(" ".join({turn.message.peer for turn in self.batch.turns})))

    def _likeness(self, statement: Wording, rarity: Rarity, row: list[float | None]) -> _Likeness:
        weights = {term: rarity(term) for term in sorted(statement.terms - self._names)}
        total, cosine = sum(weights.values()) or 1, dict(zip(self._turns, row, strict=True))

        def score(turn: Turn, used: Iterable[str] = ()) -> float:
            said = turn.wording
            shared = {term: weight for term, weight in weights.items() if term in said.terms}
            repeated = sum(shared.get(term, 0) for term in used)
            share = (sum(shared.values()) - (1 - REPEAT_WEIGHT) * repeated) / total
            in_order = len(statement.pairs & said.pairs) / len(statement.terms) if shared else 0
            return (cosine[turn.message.id] or 0) + WORD_WEIGHT * (share + in_order)

        plain = {number: score(turn) for number, turn in self._turns.items()}
        as_source, used = {}, list[str]()
        for number in self.batch.spoken:
            turn, answered = self._turns[number], self._answers.get(number)
            own = score(turn, used)
            as_source[number] = max(own, REPLY_WEIGHT * plain[answered]) if answered else own
            used += [term for term in weights if term in turn.wording.terms and term not in used]
        return _Likeness(cosine, plain, as_source)

    @cached_property
    def _answers(self) -> dict[int, int]:
        """For a turn that follows another speaker's, that one."""
        seen = [self._turns[number].message for number in self.batch.seen]
        return {b.id: a.id for a, b in pairwise(seen) if a.peer != b.peer}


def _mostly(cases: Iterable[bool]) -> bool:
    results = list(cases)
    return 3 * sum(results) >= 2 * len(results)
