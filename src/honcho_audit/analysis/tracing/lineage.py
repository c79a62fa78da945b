"""What a traced observation rests on, and what came after it."""

import re
from datetime import datetime

from ...records import Record, StoredText, by_workspace
from ...text import literal, nfc
from ..rows import Link, Message, Observation, one_of_each
from .trace import Trace

NUMBER = "[0-9]+(?:[.,][0-9]+)*"
_MOST_WORDINGS = 5
_MOST_LATER = 5
_LONGEST_WORDING = 1000


class OtherValue(Record):
    id: str
    workspace: str
    observed: str
    content: str
    created_at: datetime
    ids: list[str]
    total: int


class Lineage(Record):
    premises: list[Observation]
    premises_gone: int
    rests_on: list[Message]
    """The messages reached through premises."""
    built_on: list[Observation]
    later: list[OtherValue]


def lineage_of(trace: Trace, limit: int | None) -> Lineage:
    db = trace.audit.db
    subjects = [row for row in trace.observations.values() if row.contains_text is not False]
    live = [row for row in subjects if not row.deleted]

    def messages(ids: list[int]) -> list[Message]:
        return db.rows("messages_by_id", Message, ids=ids) if ids else []

    deduced = [row.id for row in live if row.origin == "premise" or row.level != "explicit"]
    premise_ids = db.column("trace/premises", ids=deduced) if deduced else []
    premises = [row for row in trace.load_observations(premise_ids) if not row.deleted]
    links = []
    if premises:
        links = db.rows("trace/links_of_observations", Link, ids=[row.id for row in premises])
    built_on = []
    if live:
        observed = list({row.observed for row in live})
        ids = [row.id for row in live]
        built_on = db.column("trace/built_on", premises=ids, observed=observed, limit=limit)
    return Lineage(
        premises=premises,
        premises_gone=len(premise_ids) - len(premises),
        rests_on=messages([link.message for link in links]),
        built_on=trace.load_observations(built_on),
        later=other_values(trace, live),
    )


def other_values(
    trace: Trace, live: list[Observation], *, earlier: bool = False
) -> list[OtherValue]:
    needle = trace.needle
    if needle and not re.search("[0-9]", "".join(needle.terms)):
        return []
    rows = [row for row in one_of_each(live) if _has_value(row)][-_MOST_WORDINGS:]
    if not rows:
        return []
    pieces = [re.split(NUMBER, nfc(row.content)) for row in rows]
    # A single workspace lets Honcho's index on time serve.
    only = rows[0].workspace if len(by_workspace(rows)) == 1 else None
    later = trace.audit.db.rows(
        "trace/other_values",
        OtherValue,
        **trace.values | {"limit": _MOST_LATER, "workspace": only},
        earlier=earlier,
        workspaces=[row.workspace for row in rows],
        peers=[row.observed for row in rows],
        subjects=sorted({row.observed for row in rows}),
        times=[row.created_at for row in rows],
        first_time=min(row.created_at for row in rows),
        contents=StoredText(row.content for row in rows),
        wordings=StoredText(f"^{NUMBER.join(map(literal, words))}$" for words in pieces),
        outlines=StoredText(
            "%".join(re.sub(r"[%_\\]", "_", word) for word in words) for words in pieces
        ),
    )
    return later[::-1]


def _has_value(row: Observation) -> bool:
    statement = row.content.replace(row.observed, "")
    return len(row.content) <= _LONGEST_WORDING and bool(re.search(NUMBER, statement))
