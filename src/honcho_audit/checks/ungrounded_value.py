from collections import defaultdict
from datetime import datetime

from ..analysis import Audit
from ..analysis.rows import Touched
from ..findings import Check, Extent, Found, Tally, of_kind
from ..records import Record
from ..states import Severity, Stage
from ..text import counted
from ..text.numbers import ungrounded_values

CHECK = Check(
    "ungrounded-value",
    41,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace"],
    expects="each number in an observation was said",
)


class SuspectObservation(Record):
    id: str
    ids: list[str]
    """Of every copy."""
    workspace: str
    session: str
    observed: str
    content: str
    created_at: datetime
    seen: str | None
    peers: list[str]


def find(audit: Audit) -> Found:
    return _findings(audit, None)


def touching(audit: Audit, rows: Touched) -> Found:
    if ids := [row.id for row in rows.observations]:
        yield from _findings(audit, ids)


def _findings(audit: Audit, ids: list[str] | None) -> Found:
    copies: dict[str, list[list[str]]] = defaultdict(list)
    tallies: dict[str, Tally] = defaultdict(Tally)
    input_tokens = audit.settings.thresholds.batch_input_tokens
    for row in audit.db.stream(
        "checks/ungrounded_value", SuspectObservation, ids=ids, input_tokens=input_tokens
    ):
        names = {row.observed, *row.peers}
        if row.seen is not None and ungrounded_values(row.content, row.seen, names):
            tallies[row.workspace].add(row.id, row.content)
            copies[row.workspace].append(row.ids)
    for workspace, tally in sorted(tallies.items()):
        yield CHECK.finding(
            workspace,
            ["observations"],
            "A number that the deriver was not shown is stated in "
            f"{counted(tally.count, 'observation')}.",
            tally.count,
            rows=of_kind("observation", tally.ids),
            quotes=tally.texts,
            extent=Extent(rows=copies[workspace]),
            doubted_observations=[row_id for same in copies[workspace] for row_id in same],
            more=["trace", f"--id={tally.ids[0]}"],
        )
