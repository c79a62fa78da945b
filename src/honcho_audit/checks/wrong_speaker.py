from collections.abc import Iterable

from ..analysis import Audit
from ..analysis.leads.miscredits import Miscredit, batches_around, miscredits_in, newest_batches
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, Partial, of_kind
from ..records import grouped
from ..states import Severity, Stage
from ..text import counted, listed

CHECK = Check(
    "wrong-speaker",
    40,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
    expects="a peer is credited only with its own words",
)
NEWEST, MOST_BATCHES = 6000, 1500


def find(audit: Audit) -> Found:
    batches = newest_batches(audit, NEWEST)
    found = miscredits_in(audit, batches[:MOST_BATCHES])
    wanted = (m for m in found if audit.scope.peer in (None, m.row.observed, m.speaker))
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
    for found in _by_peer(miscredits_in(audit, batches_around(audit, rows))):
        traced = [m for m in found if ids.intersection(m.row.ids) or m.message in said]
        if traced:
            yield _finding([*traced, *(m for m in found if m not in traced)])


def _by_peer(found: Iterable[Miscredit]) -> list[list[Miscredit]]:
    strongest = sorted(found, key=lambda miscredit: -miscredit.score)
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
