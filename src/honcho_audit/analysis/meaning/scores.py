"""How like each turn around its batch an observation is.

A score uses only the batch and those turns, so every command gives the same answer.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...records import Record, grouped
from ...text.terms import Rarity, shares_a_language
from .batches import BatchTalk, SpokenTurn, WrittenObservation
from .vectors import cosines
from .wording import Wording

# A likeness is a cosine, plus this many times the share of the observation's words that were said.
WORD_WEIGHT = 2.5
# A word that the speaker had already used in the batch.
REPEAT_WEIGHT = 0.5
# "Yes, do that" takes its meaning from the turn that it answers.
REPLY_WEIGHT = 0.4
UNSUPPORTED, WELL_SUPPORTED = 0.2, 0.9


class TurnScores(Record):
    """Of one observation to each turn, by message id."""

    cosine: dict[int, float | None]
    plain: dict[int, float]
    as_source: dict[int, float]
    """For the speaker's own messages, seen as part of the conversation."""


@dataclass
class BatchScores:
    talk: BatchTalk
    written: list[WrittenObservation]

    @cached_property
    def fits(self) -> dict[str, float]:
        return {content: max(row.plain.values()) for content, row in self.by_text.items()}

    @cached_property
    def said(self) -> set[str]:
        return self.talk.name_terms.union(*(t.wording.terms for t in self.talk.turns.values()))

    def has_vectors(self, statement: str) -> bool:
        cosine = self.by_text[statement].cosine
        return all(cosine[spoken] is not None for spoken in self.talk.spoken)

    def shares_a_language(self, statement: str) -> bool:
        return shares_a_language(statement, *(own.content for own in self.talk.own))

    @cached_property
    def statements(self) -> list[Wording]:
        """Without copies."""
        copies = grouped((row.wording for row in self.written), lambda w: w.content)
        return [max(group, key=lambda w: len(w.vectors)) for group in copies.values()]

    @cached_property
    def by_text(self) -> dict[str, TurnScores]:
        statements, said = self.statements, [turn.wording for turn in self.talk.turns.values()]
        rarity = Rarity(wording.terms for wording in (*said, *statements))
        table = cosines([s.vector for s in statements], [wording.vectors for wording in said])
        return {
            statement.content: self._scores(statement, rarity, values)
            for statement, values in zip(statements, table, strict=True)
        }

    def _scores(self, statement: Wording, rarity: Rarity, row: list[float | None]) -> TurnScores:
        weights = {term: rarity(term) for term in sorted(statement.terms - self.talk.name_terms)}
        total, cosine = sum(weights.values()) or 1, dict(zip(self.talk.turns, row, strict=True))

        def score(turn: SpokenTurn, used: Iterable[str] = ()) -> float:
            said = turn.wording
            if said.terms.isdisjoint(weights):
                return cosine[turn.message.id] or 0
            shared = {term: weight for term, weight in weights.items() if term in said.terms}
            repeated = sum(shared.get(term, 0) for term in used)
            share = (sum(shared.values()) - (1 - REPEAT_WEIGHT) * repeated) / total
            in_order = len(statement.pairs & said.pairs) / len(statement.terms)
            return (cosine[turn.message.id] or 0) + WORD_WEIGHT * (share + in_order)

        plain = {number: score(turn) for number, turn in self.talk.turns.items()}
        as_source, used = {}, list[str]()
        for number in self.talk.spoken:
            turn, answered = self.talk.turns[number], self.talk.answers.get(number)
            own = score(turn, used)
            as_source[number] = max(own, REPLY_WEIGHT * plain[answered]) if answered else own
            used += [term for term in weights if term in turn.wording.terms and term not in used]
        return TurnScores(cosine, plain, as_source)


def mostly(cases: Iterable[bool]) -> bool:
    results = list(cases)
    return 3 * sum(results) >= 2 * len(results)
