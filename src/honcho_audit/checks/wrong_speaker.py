import re
from collections.abc import Iterator

from ..analysis import Audit
from ..analysis.memory.credit import Derived, Miscredit, Pass, Predicates
from ..analysis.memory.turns import Turn
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, Partial, of_kind
from ..honcho.roles import is_agent_name
from ..records import columns, grouped
from ..settings.scope import unscoped
from ..states import Severity, Stage
from ..text import counted, listed

CHECK = Check(
    "wrong-speaker",
    40,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
)
NEWEST, MOST_BATCHES = 6000, 1500
TRACED_BATCHES, ROWS_NEARBY = 5, 80
MARGIN, MOST_TURNS, MOST_OTHERS = 4, 100, 60
_STRETCHES_AT_ONCE = 50
_AGENT_WORD = re.compile(r"(?i)(?:^|[^a-z])(?:assistant|agent|ai)(?:$|[^a-z])|bot$")

Batch = list[Derived]


def find(audit: Audit) -> Found:
    # -p is applied last, since the other speaker's observations are part of the evidence.
    rows = audit.db.rows("checks/wrong_speaker", Derived, moments=None, most=NEWEST, peer=None)
    batches = _batches(rows)
    found = _miscredits(audit, batches[:MOST_BATCHES], rows)
    wanted = [m for m in found if audit.scope.peer in (None, m.row.observed, m.speaker)]
    yield from map(_finding, _by_peer(wanted))
    total = audit.db.value("checks/count_derived", peer=None)
    if len(batches) > MOST_BATCHES or total > NEWEST:
        read = sum(len(row.ids) for batch in batches[:MOST_BATCHES] for row in batch)
        raise Partial(
            f"read the newest {read:,} of {total:,} derived observations; -w, -s or --until "
            "reach the others"
        )


def touching(audit: Audit, rows: Touched) -> Found:
    ids, said = {row.id for row in rows.observations}, {message.id for message in rows.messages}
    derived = [(row.created_at, row.session) for row in rows.observations if row.session]
    spoken = [(message.created_at, message.session) for message in rows.messages]
    # Copies, and the rest of a batch, are written within moments of each other.
    places = {
        (session, at.replace(second=0, microsecond=0)): (session, at)
        for moments in (derived, spoken)
        for at, session in sorted(moments, reverse=True)
    }
    if not places:
        return
    near = columns(list(places.values())[:TRACED_BATCHES], "sessions", "moments")
    nearby = audit.db.rows(
        "checks/wrong_speaker", Derived, **unscoped(rows.workspace), **near, most=ROWS_NEARBY
    )

    def is_traced(batch: Batch) -> bool:
        return any(ids.intersection(row.ids) for row in batch)

    def is_near(batch: Batch) -> bool:
        row = batch[0]
        return any(
            m.session == row.session and row.first - MARGIN <= m.id <= row.last + MARGIN
            for m in rows.messages
        )

    batches = [batch for batch in _batches(nearby) if is_traced(batch) or is_near(batch)]
    batches.sort(key=is_traced, reverse=True)
    for found in _by_peer(list(_miscredits(audit, batches[: 2 * TRACED_BATCHES], nearby))):
        traced = [m for m in found if is_traced([m.row]) or (m.turn and m.turn.id in said)]
        if traced:
            yield _finding([*traced, *(m for m in found if m not in traced)])


def _batches(rows: list[Derived]) -> list[Batch]:
    return list(grouped(rows, lambda row: (row.observed, row.first, row.last)).values())


def _miscredits(audit: Audit, batches: list[Batch], rows: list[Derived]) -> Iterator[Miscredit]:
    if not batches:
        return
    sessions, predicate = grouped(rows, lambda row: (row.workspace, row.session)), Predicates()
    spans = [(r.workspace, r.session, r.first, r.last, r.created_at) for r, *_ in batches]
    values = columns(spans, "workspaces", "sessions", "firsts", "lasts", "times")
    stretches = audit.db.column("checks/turns_around", **values, margin=MARGIN, most=MOST_TURNS)
    for batch, turns in zip(batches, _turns_of(audit, stretches), strict=True):
        own, start = batch[0], turns[0].id if turns else 0
        others = [
            row
            for row in sessions[own.workspace, own.session]
            if row.first < own.last and row.last >= start and row.observed != own.observed
        ]
        is_agent = _is_agent(audit, own.observed)
        yield from Pass(batch, turns, others[:MOST_OTHERS], is_agent, predicate).miscredits()


def _turns_of(audit: Audit, stretches: list[list[int]]) -> Iterator[list[Turn]]:
    """Neighbouring stretches overlap, so they share their turns and what is worked out of them."""
    for start in range(0, len(stretches), _STRETCHES_AT_ONCE):
        some = stretches[start : start + _STRETCHES_AT_ONCE]
        ids = list({number for stretch in some for number in stretch})
        turns = {turn.id: turn for turn in audit.db.rows("checks/turns", Turn, ids=ids)}
        yield from ([turns[number] for number in stretch] for stretch in some)


def _is_agent(audit: Audit, peer: str) -> bool:
    is_named = peer in (audit.settings.reference, *audit.settings.agents)
    return is_named or is_agent_name(peer) or bool(_AGENT_WORD.search(peer))


def _by_peer(found: list[Miscredit]) -> list[list[Miscredit]]:
    strongest = sorted(found, key=lambda miscredit: -miscredit.weight)
    peers = grouped(strongest, lambda m: (m.row.workspace, m.row.observed))
    return [peers[key] for key in sorted(peers)]


def _finding(found: list[Miscredit]) -> Finding:
    first, speakers = found[0].row, sorted({miscredit.speaker for miscredit in found})
    return CHECK.finding(
        first.workspace,
        [first.observed],
        f"{first.observed} is credited with what {listed(speakers)} said, in "
        f"{counted(len(found), 'observation')}.",
        len(found),
        rows=of_kind("observation", (miscredit.row.ids[0] for miscredit in found)),
        quotes=[miscredit.row.content for miscredit in found],
        extent=Extent(rows=[miscredit.row.ids for miscredit in found]),
        doubted_observations=[row_id for miscredit in found for row_id in miscredit.row.ids],
        more=["trace", f"--id={first.ids[0]}"],
    )
