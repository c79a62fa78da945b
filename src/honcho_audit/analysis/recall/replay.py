"""Stored prompts, each run against a drawer as it stood when the prompt came."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from logging import getLogger
from typing import Any

from ...honcho import Drawer
from ...honcho.retrieval import DERIVED, EXPLICIT, LONGEST_QUERY, prefetch_size
from ...records import Record, grouped
from ...states import NotReplayed
from ..audit import Audit
from ..meaning.vectors import read_vector
from .nearest import Candidate, Nearest, Query, nearest
from .prompts import Prompt, Prompts, level_of

_PROMPTS_PER_PASS = 1000


class Replayed(Record):
    prompt: Prompt
    drawer: Drawer
    level: str
    moment: datetime
    too_long: bool
    found: Nearest


class LeftOut(Record):
    prompt: Prompt
    drawer: Drawer
    reason: NotReplayed


class _Chunk(Record):
    message: str
    vector: bytes | None
    created_at: datetime | None
    chunks: int


def replay(audit: Audit, prompts: Prompts, level: str | None) -> list[Replayed | LeftOut]:
    """One entry for each prompt and drawer, newest prompt first."""
    pairs = [(p, drawer) for p in prompts.newest for drawer in prompts.drawers_of(p)]
    done: dict[tuple[int, Drawer], Replayed | LeftOut] = {}
    for drawer, asking in grouped(pairs, lambda pair: pair[1]).items():
        getLogger(__name__).info("Searching %s", drawer)
        for start in range(0, len(asking), _PROMPTS_PER_PASS):
            some = [prompt for prompt, _ in asking[start : start + _PROMPTS_PER_PASS]]
            for row in _one_pass(audit, drawer, some, level or level_of(audit, drawer)):
                done[row.prompt.id, drawer] = row
    return [done[prompt.id, drawer] for prompt, drawer in pairs]


class QueryLimits(Record):
    longest: int
    """In characters. Chat refuses a longer query."""
    prefetch_cuts: bool
    """Whether chat cuts a text that is too long to embed, or else prefetches nothing for it."""


def query_limits(audit: Audit) -> QueryLimits:
    # Both came with 3.5, as did this table.
    if "conclusion_source_messages" in audit.db.facts:
        return QueryLimits(audit.settings.thresholds.longest_query, prefetch_cuts=True)
    return QueryLimits(LONGEST_QUERY, prefetch_cuts=False)


def _one_pass(
    audit: Audit, drawer: Drawer, prompts: list[Prompt], level: str
) -> Iterator[Replayed | LeftOut]:
    chunks, queries = _first_chunks(audit, prompts), dict[Prompt, Query]()
    for prompt in prompts:
        chunk = chunks.get(prompt.public_id)
        if not chunk or not chunk.vector:
            yield LeftOut(prompt, drawer, NotReplayed.NO_VECTOR)
        elif (vector := read_vector(audit, chunk.vector)) is None:
            yield LeftOut(prompt, drawer, NotReplayed.BAD_VECTOR)
        else:
            queries[prompt] = Query(vector, _moment(prompt, chunk), prompt.session)
    if not queries:
        return
    rows = _candidates(audit, drawer, [query.moment for query in queries.values()])
    longest = query_limits(audit).longest
    results = nearest([*queries.values()], rows, prefetch_size(level))
    for (prompt, query), found in zip(queries.items(), results, strict=True):
        if found.held and not found.compared:
            yield LeftOut(prompt, drawer, NotReplayed.NOTHING_COMPARABLE)
        else:
            too_long = chunks[prompt.public_id].chunks > 1 or len(prompt.content) > longest
            yield Replayed(
                prompt=prompt,
                drawer=drawer,
                level=level,
                moment=query.moment,
                too_long=too_long,
                found=found,
            )


def _first_chunks(audit: Audit, prompts: list[Prompt]) -> dict[str, _Chunk]:
    if "message_embeddings.embedding" not in audit.db.facts:
        return {}
    ids = [prompt.public_id for prompt in prompts]
    rows = audit.db.stream("recall/first_chunks", _Chunk, public_ids=ids)
    return {row.message: row for row in rows}


def _moment(prompt: Prompt, chunk: _Chunk) -> datetime:
    """A client may date its messages, but only the server dates a chunk.

    A date ahead of the server's would let a prompt retrieve what was drawn from it. At an import's
    own date there was no memory yet.
    """
    arrived = chunk.created_at or prompt.created_at
    return arrived if prompt.imported else min(arrived, prompt.created_at)


def _candidates(audit: Audit, drawer: Drawer, moments: Sequence[datetime]) -> Iterator[Candidate]:
    def candidate(vector: bytes | None, **columns: Any) -> Candidate:
        return Candidate(**columns, vector=read_vector(audit, vector))

    wanted = {"levels": [EXPLICIT, *DERIVED], "first": min(moments), "last": max(moments)}
    return audit.db.stream("recall/drawer_vectors", candidate, **drawer._asdict(), **wanted)
