"""What was judged wrong, outdated or repeated, and is still stored."""

from collections.abc import Sequence
from datetime import datetime

from ..analysis import Audit, quoter_of
from ..analysis.review.entries import CardEntry, SheetEntry, label_of
from ..analysis.review.judged import JudgedEntry, judged_in_scope, replacements_of
from ..analysis.rows import Observation
from ..records import Record, ScreenOnly, grouped
from ..states import Judgement
from ..text import Quote


class JudgedText(Record):
    label: str
    observed: str
    created_at: datetime | None
    """None for a card's line."""
    excerpt: Quote


class JudgedRow(Record):
    judgement: Judgement
    by: str
    texts: Sequence[JudgedText]
    """A wrong one, an outdated one and its replacement, or the repeats."""


class Judged(Record):
    """In the form of the verdicts, with full ids."""

    wrong: Sequence[str]
    outdated: Sequence[Sequence[str]]
    repeats: Sequence[Sequence[str]]
    rows: ScreenOnly[Sequence[JudgedRow]]


def judged_rows(audit: Audit, limit: int | None) -> Judged:
    """The latest verdicts first. `limit` cuts only the rows that are quoted."""
    judged = sorted(judged_in_scope(audit), key=lambda one: -one.ruling.number)
    by_kind = grouped(judged, lambda one: one.ruling.judgement)
    wrong, outdated = by_kind.get(Judgement.WRONG, []), by_kind.get(Judgement.OUTDATED, [])
    repeats = _joined(by_kind.get(Judgement.REPEAT, []))
    newer = replacements_of(audit, outdated)

    def replacement(one: JudgedEntry) -> list[SheetEntry]:
        found = newer.get(one.ruling.others[0])
        return [found] if found and audit.scope.peer in (None, found.observed) else []

    shown = [
        *((one, [one.entry]) for one in wrong),
        *((one, [one.entry, *replacement(one)]) for one in outdated),
        *((group[0], [one.entry for one in group]) for group in repeats),
    ][:limit]
    texts = _texts(audit, [entry for _, entries in shown for entry in entries])
    return Judged(
        wrong=[one.id for one in wrong],
        outdated=[[one.id, *one.ruling.others] for one in outdated],
        repeats=[[one.id for one in group] for group in repeats],
        rows=[
            JudgedRow(one.ruling.judgement, one.ruling.round.by, [texts[e.id] for e in entries])
            for one, entries in shown
        ],
    )


def _joined(repeats: list[JudgedEntry]) -> list[list[JudgedEntry]]:
    """Groups that share a row are one, since each page sees only some wordings of a fact."""
    group_of: dict[str, list[str]] = {}
    for named in dict.fromkeys(tuple(one.ruling.others) for one in reversed(repeats)):
        members = list(dict.fromkeys(i for name in named for i in group_of.get(name, [name])))
        group_of.update(dict.fromkeys(members, members))
    groups = grouped(repeats, lambda one: group_of[one.ruling.id][0]).items()
    return [
        sorted(group, key=lambda one: group_of[first].index(one.ruling.id))
        for first, group in groups
        if group[1:]
    ]


def _texts(audit: Audit, entries: list[SheetEntry]) -> dict[str, JudgedText]:
    quoter, ids = quoter_of(audit), [entry.id for entry in entries]
    quoter.observation_ids.update(e.id for e in entries if not isinstance(e, CardEntry))
    texts = {
        entry.id: JudgedText(label_of(entry.id), entry.observed, None, quoter.quote(entry.content))
        for entry in entries
        if isinstance(entry, CardEntry)
    }
    for row in audit.db.rows("trace/observations", Observation, ids=ids) if ids else ():
        excerpt = quoter.quote(row.content)
        texts[row.id] = JudgedText(label_of(row.id), row.observed, row.created_at, excerpt)
    return texts
