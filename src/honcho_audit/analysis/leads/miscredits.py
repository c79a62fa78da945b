"""The proven leads of speakers.py in many batches at once, read without vectors."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ...records import Record, columns, grouped
from ...settings.scope import unscoped
from ..audit import Audit
from ..meaning.batches import talk_behind
from ..meaning.citations import citations_of, only_others
from ..meaning.wording import Wording
from ..rows import Message, Observation, Touched
from . import speakers
from .speakers import SpeakerBar, SpeakerCandidate

TRACED_MOMENTS, TRACED_BATCHES, ROWS_NEARBY = 5, 10, 80
# How far in message ids a traced message may lie from a batch that could have overheard it.
_REACH = 4
_BATCHES_AT_ONCE = 100


class DerivedObservation(Record):
    """With its copies, and the message ids that its batch runs between."""

    workspace: str
    session: str
    observed: str
    content: str
    first: int
    last: int
    ids: list[str]


class Miscredit(Record):
    row: DerivedObservation
    speaker: str
    """Whose words they are."""
    message: int
    score: float


def newest_batches(audit: Audit, most_rows: int) -> list[list[DerivedObservation]]:
    """Whatever -p says, since that peer may be the one whose words were taken."""
    return _batches(audit, moments=None, most=most_rows, peer=None)


def batches_around(audit: Audit, traced: Touched) -> list[list[DerivedObservation]]:
    # Copies, and the rest of a batch, are written within moments of each other.
    moments: dict[tuple[str, datetime], datetime] = {}
    kinds: list[Sequence[Observation | Message]] = [traced.observations, traced.messages]
    for rows in kinds:
        for row in sorted(rows, key=lambda row: row.created_at, reverse=True):
            if row.session:
                minute = row.created_at.replace(second=0, microsecond=0)
                moments[row.session, minute] = row.created_at
    if not moments:
        return []
    places = [(session, moment) for (session, _), moment in moments.items()]
    near = columns(places[:TRACED_MOMENTS], "sessions", "moments")
    ids = {row.id for row in traced.observations}
    own, beside = [], []
    for batch in _batches(audit, **unscoped(traced.workspace), **near, most=ROWS_NEARBY):
        reach = range(batch[0].first - _REACH, batch[0].last + _REACH + 1)
        if any(ids.intersection(row.ids) for row in batch):
            own.append(batch)
        elif any(m.session == batch[0].session and m.id in reach for m in traced.messages):
            beside.append(batch)
    return [*own, *beside][:TRACED_BATCHES]


def _batches(audit: Audit, **values: object) -> list[list[DerivedObservation]]:
    rows = audit.db.rows("checks/wrong_speaker", DerivedObservation, **values)
    return list(grouped(rows, lambda row: (row.observed, row.first, row.last)).values())


def miscredits_in(audit: Audit, batches: Sequence[list[DerivedObservation]]) -> Iterator[Miscredit]:
    for start in range(0, len(batches), _BATCHES_AT_ONCE):
        some = {batch[0].ids[0]: batch for batch in batches[start : start + _BATCHES_AT_ONCE]}
        peers = {row_id: batch[0].observed for row_id, batch in some.items()}
        talks = talk_behind(audit, speakers=peers, cited={}, with_vectors=False)
        cited = citations_of(audit, (i for rows in some.values() for r in rows for i in r.ids))
        for row_id, batch in some.items():
            talk, candidates = talks[row_id], list[SpeakerCandidate]()
            for row in batch:
                others = only_others([cited[copy] for copy in row.ids])
                candidates += speakers.propose(talk, Wording(row.content), only_cited=others)
            leads = speakers.judge(talk, candidates)
            for row in batch:
                if (lead := leads.get(row.content)) and lead.bar is SpeakerBar.PROVEN:
                    yield Miscredit(row, lead.message.peer, lead.message.id, lead.score)
