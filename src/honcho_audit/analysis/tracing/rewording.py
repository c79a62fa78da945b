"""The part of a trace that is a guess: what each message became, and what lies behind each row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...honcho import Drawer
from ...records import Record, by_workspace, grouped
from ...states import Detail, Fate, Verdict
from ...text import nfc
from ...text.terms import is_number, sentences_at, shares_a_language, terms_in
from ..meaning.later import LaterObservations, later_statements
from ..meaning.sources import LikelySource, sources_of
from ..rows import Message, Observation, Touched
from .fates import Case
from .lineage import NUMBER
from .trace import Trace

MOST_BECAME = 5
# With more, the text is a topic and not one memory.
_ONE_MEMORY = 3
# What a term of an observation adds to its cosine, by where the message has it.
_IN_TEXT, _IN_SENTENCE, _ELSEWHERE = 2, 0.5, -0.5
_LIKELIEST_BONUS = 0.3
_MOST_OF_IT = 0.7


class Became(Record):
    copies: list[Observation]
    likeliest: bool
    """False if another message of the batch fits it a little better."""


@dataclass
class Rewording:
    trace: Trace
    premises: Sequence[Observation] = ()

    @cached_property
    def with_batches(self) -> Trace:
        """A trace from an observation has not loaded the others of its batch."""
        trace = self.trace
        return replace(trace, observation_ids=[], gone_id=None) if trace.from_observation else trace

    @cached_property
    def _linked(self) -> dict[int, list[Observation]]:
        cases = self.with_batches.cases
        return {c.message.id: [row for row in c.linked if not row.deleted] for c in cases}

    def deleted_from(self, case: Case) -> list[Observation]:
        """What it probably became, and has lost again."""
        gone = (row for row in case.linked if row.deleted and row.id in self.sources)
        return [row for row in gone if case.message.id in self.sources[row.id].origins]

    @property
    def was_deleted(self) -> bool:
        """Whether the fact is probably missing because its observation was deleted."""
        is_held = self.trace.holders or self.likely_rows
        return not is_held and any(map(self.deleted_from, self.trace.cases))

    @cached_property
    def sources(self) -> dict[str, LikelySource]:
        linked = (row for rows in self._linked.values() for row in rows)
        rows = (*linked, *self.trace.observations.values(), *self.premises)
        return sources_of(self.trace.audit, dict.fromkeys(row.id for row in rows))

    def sentence(self, message: Message) -> str:
        """The part of the message around the traced text."""
        needle, text = message.highlight(self.trace.needle), nfc(message.content)
        return sentences_at(text, needle.spans(text)) if needle else ""

    def became(self, message: Message) -> list[Became]:
        return self._became[message.id]

    @cached_property
    def _became(self) -> dict[int, list[Became]]:
        return {case.message.id: self._drawn_from(case.message) for case in self.trace.cases}

    def _drawn_from(self, message: Message) -> list[Became]:
        number, sources = message.id, self.sources
        batch = [row for row in self._linked[number] if row.id in sources]

        def is_origin(row: Observation) -> bool:
            return bool(row.contains_text) or number in sources[row.id].origins

        found = [
            Became(sorted(copies, key=_own_first), any(map(is_origin, copies)))
            for copies in grouped(batch, lambda row: (row.observed, row.content)).values()
            if any(is_origin(row) or number in sources[row.id].candidates for row in copies)
        ]
        if not any(entry.likeliest for entry in found):
            return []
        weights = self._term_weights(message, batch) if found[1:] else {}

        def fit(entry: Became) -> tuple[bool, float]:
            row = entry.copies[0]
            words = sum(weights.get(term, 0) for term in sorted(set(terms_in(row.content))))
            cosine = sources[row.id].candidates.get(number, 0)
            is_traced = row.contains_text or row.id in self.trace.observation_ids
            return is_traced, words + cosine + _LIKELIEST_BONUS * entry.likeliest

        return sorted(found, key=fit, reverse=True)[:MOST_BECAME]

    def _term_weights(self, message: Message, batch: list[Observation]) -> dict[str, float]:
        """A translated phrase shares no word, but the names and numbers beside it do."""
        needle, sentence = message.highlight(self.trace.needle), self.sentence(message)
        weights = dict.fromkeys(terms_in(message.content) if sentence else (), _ELSEWHERE)
        weights |= dict.fromkeys(terms_in(sentence), _IN_SENTENCE)
        weights |= dict.fromkeys(terms_in(" ".join(needle.terms) if needle else ""), _IN_TEXT)
        holders = Counter(t for text in {r.content for r in batch} for t in set(terms_in(text)))
        return {term: weights[term] / holders[term] for term in holders if term in weights}

    def is_unclear(self, message: Message) -> bool:
        """Whether it seems to have given nothing only because its batch could not be placed."""
        sources = [self.sources.get(row.id) for row in self._linked[message.id]]
        return not self.became(message) and any(
            not source
            or not source.batch_is_clear
            or (not source.origins and source.message.id == message.id)
            for source in sources
        )

    @cached_property
    def unmatched(self) -> list[Case]:
        return [case for case, fate in self.trace.fates if fate is Fate.UNMATCHED]

    @cached_property
    def likely_rows(self) -> list[Observation]:
        """When no row has the text: the best guess for each unmatched message, with its copies."""
        if self.trace.verdict is not Verdict.UNMATCHED:
            return []
        firsts = (entry for case in self.unmatched for entry in self.became(case.message)[:1])
        return list({row.id: row for entry in firsts for row in entry.copies}.values())

    @property
    def likely_holders(self) -> set[Drawer]:
        return {row.drawer for row in self.likely_rows}

    @cached_property
    def likely_verdict(self) -> Verdict | None:
        trace = self.trace
        if holders := self.likely_holders:
            return trace.verdict_on(holders)
        unseen = trace.said.total > len(trace.said.found)
        unclear = unseen or any(self.is_unclear(case.message) for case in self.unmatched)
        return Verdict.LOST if trace.verdict is Verdict.UNMATCHED and not unclear else None

    @property
    def detail(self) -> Detail:
        """A message can be kept without the traced part of it."""
        needle = self.trace.needle
        if not needle or not self.likely_rows:
            return Detail.KEPT
        # The deriver rewords a sentence, but hardly ever a number.
        if all(re.fullmatch(NUMBER, term) for term in needle.terms):
            return Detail.DROPPED
        return min((self._detail_in(case.message) for case in self.unmatched), key=[*Detail].index)

    def _detail_in(self, message: Message) -> Detail:
        kept = " ".join(entry.copies[0].content for entry in self.became(message))
        if not kept:
            return Detail.DROPPED
        needle = message.highlight(self.trace.needle)
        typed = " ".join(needle.terms if needle else ())
        if not shares_a_language(kept, message.content):
            # No word can be followed into a translation, so it must be most of what was said.
            return Detail.KEPT if len(typed) > _MOST_OF_IT * len(message.content) else Detail.UNSURE
        sentence, terms = set(terms_in(self.sentence(message))), set(terms_in(kept))
        rest = set(terms_in(message.content)) - sentence
        if len(sentence) > 2 and not sentence & terms and len(rest & terms) > 1:
            return Detail.DROPPED
        traced = set(terms_in(typed))
        # A synonym and a dropped clause look the same, and so does a number that was left out.
        lacks_a_number = any(map(is_number, traced - terms))
        is_kept = 2 * len(traced & terms) > len(traced) and not lacks_a_number
        return Detail.KEPT if is_kept else Detail.UNSURE

    @cached_property
    def held(self) -> list[Observation]:
        """The live observations that the trace is about."""
        trace = self.trace
        if trace.from_message:
            found = (entry for case in trace.cases for entry in self.became(case.message))
            return [row for entry in found if entry.likeliest for row in entry.copies]
        rows = (row for row in trace.observations.values() if row.contains_text is not False)
        return [row for row in rows if not row.deleted] or self.likely_rows

    def unexplained(self, rows: Iterable[Observation]) -> list[tuple[Observation, LikelySource]]:
        """Those that no message with the traced text accounts for."""
        trace = self.trace
        return [
            (row, self.sources[row.id])
            for row in rows
            if row.id in self.sources
            and (trace.from_observation or (row.contains_text and not trace.is_explained(row)))
        ]

    @cached_property
    def doubted(self) -> Observation | None:
        """A traced observation that may be a false memory."""
        if len({row.content for row in self.held}) > _ONE_MEMORY:
            return None
        return next((row for row, source in self.unexplained(self.held) if source.doubt), None)

    def touched(self) -> list[Touched]:
        trace = self.trace
        said = [] if trace.from_observation else [case.message for case in trace.cases]
        behind = [self.sources[row.id].message for row in self.held if row.id in self.sources]
        messages = by_workspace({m.id: m for m in (*said, *behind)}.values())
        rows, cards = by_workspace(self.held), by_workspace(trace.cards)
        return [
            Touched(
                name,
                messages.get(name, []),
                rows.get(name, []),
                cards.get(name, []),
                [message.id for message in behind if message.workspace == name],
            )
            for name in sorted({*messages, *rows, *cards})
        ]

    @cached_property
    def later(self) -> LaterObservations:
        return later_statements(self.trace.audit, self.held, self.trace.needle)


def _own_first(row: Observation) -> tuple[bool, str, str]:
    return not row.drawer.is_own, row.observer, row.id
