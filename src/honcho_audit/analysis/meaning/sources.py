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
from ...text.terms import Rarity, is_a_day_or_month, names_in, shares_a_language, terms_in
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
WELL_SUPPORTED = 0.9
CLEAR_LEAD = 0.3
_AT_ONCE = 100
_TAKES_UP = re.compile(
    r"\b(?:agree|accept|approv|cho(?:se|os)|confirm|decid|declin|opt(?:ed|s)|pick|reject|select"
    r"|turned down|was (?:told|asked|advised))"
)
_ASSENT = re.compile(
    r"\W*(?:(?:yes|yeah|yep|yup|ok|okay|sure|fine|great|perfect|agreed|deal|go ahead|do (?:it|that)"
    r"|please do|(?:\w+ ){0,2}(?:good|works)|(?:the )?(?:first|second|third|last) one"
    r"|sí|vale|oui|d'accord|ja|да|хорошо|네|응|그래|좋아\w*|ㅇㅇ|ㅇㅋ)\b|はい|うん|了解|それで|好|行|可以)",
    re.IGNORECASE,
)


class Doubt(Record):
    reason: DoubtReason
    message: Message
    """The closest one."""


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
            reading = _Reading(batch)
            for row in batch.written:
                if row.id in wanted and (row.cited if row.citations else batch.spoken):
                    sources[row.id] = reading.source_of(row)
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
        scores, has_gaps = likeness.as_source, self.batch.has_gaps or row.citations > len(row.cited)
        # What was deleted may have said it, so then nothing is held against the observation.
        other = None if row.cited or has_gaps else self._better_explained_by(row, likeness)
        support = self._support(row, likeness, other, has_gaps=has_gaps)
        if row.cited:
            # Dedup adds citations later, and those of the batch itself came first.
            first = [cited for cited in row.cited if cited in scores] or row.cited
            best, basis = self._best({c: likeness.plain[c] for c in first}), SourceBasis.CITED
            origins = candidates = row.cited
        else:
            best, top = self._best(scores), max(scores.values())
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
            self._turns[best].message,
            basis,
            frozenset(origins),
            {candidate: likeness.cosine[candidate] or 0 for candidate in candidates},
            support,
            other,
            self._is_clear,
            by_words_alone=is_a_guess
            and not has_cosines
            and (support.can_be_judged or len(scores) > 1),
            batch_has_gaps=has_gaps,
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
        own = max(likeness.plain[c] for c in {*self.batch.seen} - {*others})
        other = max(others, key=likeness.plain.__getitem__)
        is_better = likeness.plain[other] > max(own, 0) + max(own, UNSUPPORTED)
        return self._turns[other].message if is_better else None

    def _support(
        self, row: Written, likeness: _Likeness, other: Message | None, *, has_gaps: bool
    ) -> Support:
        statement = row.wording.content
        closest = max([*self.batch.seen, *row.cited], key=likeness.plain.__getitem__)
        names = (name for name in names_in(statement) if not is_a_day_or_month(name))
        same_language = shares_a_language(statement, self._talk)
        # Without vectors, one synonym would leave a short observation with no word that was said.
        fewest = 2 if self._has_vectors(statement) else 3
        says_enough = len(row.wording.terms - self._names) >= fewest and not has_gaps
        return Support(
            self._turns[closest].message,
            likeness.plain[closest],
            self._unexplained_lead(statement, likeness, other) if other else 0,
            [name for name in names if not self._said.issuperset(terms_in(name))],
            same_language,
            says_enough and (same_language or self._vectors_work(statement)),
        )

    def _unexplained_lead(self, statement: str, likeness: _Likeness, other: Message) -> float:
        own = max(self.batch.spoken, key=likeness.plain.__getitem__)
        # An observation that says it is about a reply, or names the other, claims no more.
        named = re.search(rf"(?i)(?<!\w){re.escape(other.peer)}(?!\w)", statement)
        # An agent often repeats what it was just told, in the words that the deriver then uses.
        echoes = self._answers.get(other.id) == own and likeness.plain[own] >= UNSUPPORTED
        replies = (
            self._turns[c].wording for c in self.batch.spoken if self._answers.get(c) == other.id
        )
        agreed = any(_ASSENT.match(reply.content) for reply in replies)
        explained = named or echoes or agreed or _TAKES_UP.search(statement)
        if explained or likeness.plain[own] >= WELL_SUPPORTED:
            return 0
        return likeness.plain[other.id] - max(likeness.plain[own], 0)

    def _vectors_work(self, statement: str) -> bool:
        others = [fit for content, fit in self._fits.items() if content != statement]
        tied_down = len(others) >= 2 and _mostly(fit >= UNSUPPORTED for fit in others)
        return tied_down and self._has_vectors(statement)

    @cached_property
    def _fits(self) -> dict[str, float]:
        return {content: max(row.plain.values()) for content, row in self._likenesses.items()}

    @cached_property
    def _said(self) -> set[str]:
        return self._names.union(*(turn.wording.terms for turn in self.batch.turns))

    @cached_property
    def _is_clear(self) -> bool:
        cited = {row.wording.content for row in self.batch.written if row.cited}
        placed = {
            content: max(row.as_source.values(), default=0) >= FAINT
            for content, row in self._likenesses.items()
            if content not in cited
        }
        # Words alone miss every synonym, so there one loose observation is enough to be unsure.
        by_words = (content for content in placed if not self._has_vectors(content))
        words_do = all(placed[c] and shares_a_language(c, self._talk) for c in by_words)
        return words_do and _mostly([*placed.values(), *[True] * len(cited)])

    def _has_vectors(self, statement: str) -> bool:
        cosine = self._likenesses[statement].cosine
        return all(cosine[spoken] is not None for spoken in self.batch.spoken)

    @cached_property
    def _talk(self) -> str:
        """The speaker's, with earlier turns, since "ok" alone is in no language."""
        speaker = self.batch.written[0].speaker
        return "\n".join(t.wording.content for t in self.batch.turns if t.message.peer == speaker)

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
            if said.terms.isdisjoint(weights):
                return cosine[turn.message.id] or 0
            shared = {term: weight for term, weight in weights.items() if term in said.terms}
            repeated = sum(shared.get(term, 0) for term in used)
            share = (sum(shared.values()) - (1 - REPEAT_WEIGHT) * repeated) / total
            in_order = len(statement.pairs & said.pairs) / len(statement.terms)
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
