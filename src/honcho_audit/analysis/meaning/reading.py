"""How like each turn around its batch an observation is.

A score uses only the batch and those turns, so every command gives the same answer.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...records import Record, grouped
from ...text.terms import Rarity, terms_in
from .batches import Batch, Turn, Wording
from .vectors import cosines

# A likeness is a cosine, plus this many times the share of the observation's words that were said.
WORD_WEIGHT = 2.5
# A word that the speaker had already used in the batch.
REPEAT_WEIGHT = 0.5
# "Yes, do that" takes its meaning from the turn that it answers.
REPLY_WEIGHT = 0.4


class Likeness(Record):
    """Of one observation to each turn, by message id."""

    cosine: dict[int, float | None]
    plain: dict[int, float]
    as_source: dict[int, float]
    """For the speaker's own messages, seen as part of the conversation."""


@dataclass
class Reading:
    batch: Batch

    @cached_property
    def fits(self) -> dict[str, float]:
        return {content: max(row.plain.values()) for content, row in self.likenesses.items()}

    @cached_property
    def said(self) -> set[str]:
        return self.names.union(*(turn.wording.terms for turn in self.batch.turns))

    def has_vectors(self, statement: str) -> bool:
        cosine = self.likenesses[statement].cosine
        return all(cosine[spoken] is not None for spoken in self.batch.spoken)

    @cached_property
    def talk(self) -> list[str]:
        """The speaker's, with earlier turns, since "ok" alone is in no language."""
        speaker = self.batch.written[0].speaker
        return [t.wording.content for t in self.batch.turns if t.message.peer == speaker]

    @cached_property
    def turns(self) -> dict[int, Turn]:
        return {turn.message.id: turn for turn in self.batch.turns}

    @cached_property
    def likenesses(self) -> dict[str, Likeness]:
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
    def names(self) -> set[str]:
        return set(terms_in(" ".join({turn.message.peer for turn in self.batch.turns})))

    def _likeness(self, statement: Wording, rarity: Rarity, row: list[float | None]) -> Likeness:
        weights = {term: rarity(term) for term in sorted(statement.terms - self.names)}
        total, cosine = sum(weights.values()) or 1, dict(zip(self.turns, row, strict=True))

        def score(turn: Turn, used: Iterable[str] = ()) -> float:
            said = turn.wording
            if said.terms.isdisjoint(weights):
                return cosine[turn.message.id] or 0
            shared = {term: weight for term, weight in weights.items() if term in said.terms}
            repeated = sum(shared.get(term, 0) for term in used)
            share = (sum(shared.values()) - (1 - REPEAT_WEIGHT) * repeated) / total
            in_order = len(statement.pairs & said.pairs) / len(statement.terms)
            return (cosine[turn.message.id] or 0) + WORD_WEIGHT * (share + in_order)

        plain = {number: score(turn) for number, turn in self.turns.items()}
        as_source, used = {}, list[str]()
        for number in self.batch.spoken:
            turn, answered = self.turns[number], self.answers.get(number)
            own = score(turn, used)
            as_source[number] = max(own, REPLY_WEIGHT * plain[answered]) if answered else own
            used += [term for term in weights if term in turn.wording.terms and term not in used]
        return Likeness(cosine, plain, as_source)

    @cached_property
    def answers(self) -> dict[int, int]:
        """For a turn that follows another speaker's, that one."""
        seen = [self.turns[number].message for number in self.batch.seen]
        return {b.id: a.id for a, b in pairwise(seen) if a.peer != b.peer}


def mostly(cases: Iterable[bool]) -> bool:
    results = list(cases)
    return 3 * sum(results) >= 2 * len(results)
