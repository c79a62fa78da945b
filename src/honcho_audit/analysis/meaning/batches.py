"""What the deriver read in one pass, and what it wrote."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from ...records import Record, grouped
from ...text.terms import terms_in
from ..audit import Audit
from ..rows import Message
from .citations import CitedMessages, citations_of
from .vectors import read_vector
from .wording import Wording, wording_of

MOST_CHUNKS = 8


class SpokenTurn(Record):
    message: Message
    wording: Wording


class WrittenObservation(Record):
    id: str
    batch: int
    speaker: str
    wording: Wording
    cited: CitedMessages


@dataclass
class BatchTalk:
    """The messages of one speaker's batch, and those around them."""

    speaker: str
    turns: dict[int, SpokenTurn]
    """By id, in order. A short batch is padded with earlier turns, which show what is usual."""
    spoken: list[int]
    """The ids of the speaker's messages in the batch."""
    seen: list[int]
    """Those, and what else the deriver was shown."""
    has_gaps: bool
    """Whether one of the speaker's messages has been deleted."""

    @cached_property
    def own(self) -> list[Wording]:
        """The speaker's, with earlier turns, since "ok" alone is in no language."""
        return [turn.wording for turn in self.turns.values() if turn.message.peer == self.speaker]

    @cached_property
    def own_lowered(self) -> str:
        return "\n".join(own.lowered for own in self.own)

    @cached_property
    def others(self) -> list[SpokenTurn]:
        """What the deriver was shown of other speakers."""
        seen = (self.turns[number] for number in self.seen)
        return [turn for turn in seen if turn.message.peer != self.speaker]

    @cached_property
    def peers(self) -> set[str]:
        return {turn.message.peer for turn in self.turns.values()}

    @cached_property
    def name_terms(self) -> set[str]:
        return set(terms_in(" ".join(self.peers)))

    @cached_property
    def answers(self) -> dict[int, int]:
        """For a turn that follows another speaker's, that one."""
        seen = [self.turns[number].message for number in self.seen]
        return {b.id: a.id for a, b in pairwise(seen) if a.peer != b.peer}


class DeriverBatch(Record):
    talk: BatchTalk
    written: list[WrittenObservation]
    """Copies included."""


class _Span(Record):
    observation: str
    spoken: list[int]
    seen: list[int]
    earlier: list[int]
    has_gaps: bool


def batches_of(audit: Audit, observation_ids: Collection[str]) -> list[DeriverBatch]:
    def worded(content: str, vector: bytes | None, **columns: Any) -> dict[str, Any]:
        return columns | {"wording": wording_of(audit, content, vector)}

    found = list(audit.db.stream("meaning/written_with", worded, ids=list(observation_ids)))
    if not found:
        return []
    cited = citations_of(audit, (row["id"] for row in found))
    rows = (WrittenObservation(**row, cited=cited[row["id"]]) for row in found)
    batches = {group[0].id: group for group in grouped(rows, lambda row: row.batch).values()}
    talks = talk_behind(
        audit,
        speakers={row_id: group[0].speaker for row_id, group in batches.items()},
        cited={
            row_id: [c for row in group for c in (*row.cited.own, *row.cited.context)]
            for row_id, group in batches.items()
        },
    )
    return [DeriverBatch(talk, batches[row_id]) for row_id, talk in talks.items()]


def talk_behind(
    audit: Audit,
    *,
    speakers: Mapping[str, str],
    cited: Mapping[str, list[int]],
    with_vectors: bool = True,
) -> dict[str, BatchTalk]:
    """All three are keyed by the id of one observation from each batch."""
    spans = audit.db.rows("meaning/spans", _Span, ids=list(speakers))
    wanted = [{*s.earlier, *s.seen, *s.spoken, *cited.get(s.observation, ())} for s in spans]
    # Neighbouring batches overlap, so they share their turns and what is worked out of them.
    turns = load_turns(audit, set().union(*wanted), with_vectors=with_vectors)
    return {
        span.observation: BatchTalk(
            speaker=speakers[span.observation],
            turns={number: turns[number] for number in sorted(numbers)},
            spoken=span.spoken,
            seen=sorted({*span.seen, *span.spoken}),
            has_gaps=span.has_gaps,
        )
        for span, numbers in zip(spans, wanted, strict=True)
    }


def load_turns(
    audit: Audit, message_ids: Collection[int], *, with_vectors: bool = True
) -> dict[int, SpokenTurn]:
    db = audit.db
    messages = db.rows("messages_by_id", Message, ids=list(message_ids))
    turns = {m.public_id: SpokenTurn(m, Wording(m.content)) for m in messages}
    if with_vectors and db.facts >= {"readable.message_embeddings", "message_embeddings.embedding"}:
        chunks: Any = db.stream("meaning/chunks", dict, public_ids=list(turns), most=MOST_CHUNKS)
        for chunk in chunks:
            if (vector := read_vector(audit, chunk["vector"])) is not None:
                turns[chunk["message"]].wording.vectors.append(vector)
    return {turn.message.id: turn for turn in turns.values()}
