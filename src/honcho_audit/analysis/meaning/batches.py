"""What the deriver read in one pass, and what it wrote."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from ...records import Record, grouped
from ...text.terms import terms_in
from ..audit import Audit
from ..rows import Message
from .vectors import Vector, read_vector

MOST_CHUNKS = 8


@dataclass
class Wording:
    content: str
    vectors: list[Vector] = field(default_factory=list)

    @cached_property
    def _in_order(self) -> list[str]:
        return terms_in(self.content)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self._in_order)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self._in_order))

    @property
    def vector(self) -> "Vector | None":
        return next(iter(self.vectors), None)


class Turn(Record):
    message: Message
    wording: Wording


class Written(Record):
    id: str
    batch: int
    speaker: str
    cited: list[int]
    """The cited messages that still exist."""
    citations: int
    wording: Wording


class Batch(Record):
    written: list[Written]
    """Copies included."""
    turns: list[Turn]
    """In order. A short batch is padded with earlier turns, which show what is usual here."""
    spoken: list[int]
    """The ids of the speaker's own messages."""
    seen: list[int]
    """Those, and what else the deriver was shown."""
    has_gaps: bool
    """Whether one of the speaker's messages has been deleted."""


class _Span(Record):
    observation: str
    spoken: list[int]
    seen: list[int]
    earlier: list[int]
    has_gaps: bool


def wording_of(audit: Audit, content: str, stored_vector: bytes | None) -> Wording:
    vector = read_vector(audit, stored_vector)
    return Wording(content, [] if vector is None else [vector])


def batches_of(audit: Audit, observation_ids: Collection[str]) -> list[Batch]:
    def written(content: str, vector: bytes | None, **columns: Any) -> Written:
        return Written(**columns, wording=wording_of(audit, content, vector))

    rows = audit.db.stream("meaning/written_with", written, ids=list(observation_ids))
    batches = {group[0].id: group for group in grouped(rows, lambda row: row.batch).values()}
    if not batches:
        return []
    spans = audit.db.rows("meaning/spans", _Span, ids=list(batches))
    wanted = {
        span.observation: {*span.earlier, *span.seen, *span.spoken}
        | {cited for row in batches[span.observation] for cited in row.cited}
        for span in spans
    }
    turns = load_turns(audit, set().union(*wanted.values()))
    return [
        Batch(
            batches[span.observation],
            [turns[number] for number in sorted(wanted[span.observation])],
            span.spoken,
            sorted({*span.seen, *span.spoken}),
            span.has_gaps,
        )
        for span in spans
    ]


def load_turns(audit: Audit, message_ids: Collection[int]) -> dict[int, Turn]:
    db, ids = audit.db, list(message_ids)
    messages = db.rows("messages_by_id", Message, ids=ids)
    turns = {message.public_id: Turn(message, Wording(message.content)) for message in messages}
    if db.facts >= {"readable.message_embeddings", "message_embeddings.embedding"}:
        chunks: Any = db.stream("meaning/chunks", dict, public_ids=list(turns), most=MOST_CHUNKS)
        for chunk in chunks:
            if (vector := read_vector(audit, chunk["vector"])) is not None:
                turns[chunk["message"]].wording.vectors.append(vector)
    return {turn.message.id: turn for turn in turns.values()}
