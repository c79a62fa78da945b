from collections import Counter, defaultdict
from datetime import datetime

from ..analysis import Audit
from ..analysis.rows import Touched
from ..findings import Check, Extent, Found
from ..honcho.markers import HINT_STARTS, HINTS, MARKERS
from ..records import Record
from ..states import Severity, Stage
from ..text import byte_hints, listed, minute, tallied

CHECK = Check(
    "machine-text",
    21,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace"],
    expects="only speech is stored as speech",
)
_KINDS = {"message": "message", "observation": "observation", "summary": "session"}


class Marked(Record):
    workspace: str
    marker: int
    place: str
    rows: int
    sessions: int
    repeats: int
    last_at: datetime | None
    peers: list[str]
    examples: list[str]
    numbers: list[int]
    """The integer ids of all its messages."""
    content: str


def find(audit: Audit) -> Found:
    return _findings(audit, None)


def touching(audit: Audit, rows: Touched) -> Found:
    # Recalled memory quotes true facts too, so it counts only if the traced rows came from it.
    if numbers := rows.sources if rows.observations else [message.id for message in rows.messages]:
        yield from _findings(audit, numbers)


def _findings(audit: Audit, numbers: list[int] | None) -> Found:
    openings = [opening for marker in MARKERS for opening in marker.openings]
    by_kind: dict[tuple[str, str], list[Marked]] = defaultdict(list)
    for row in audit.db.rows(
        "checks/machine_text",
        Marked,
        numbers=numbers,
        patterns=[marker.pattern for marker in MARKERS],
        openings=openings,
        initials=sorted({opening[:4] for opening in openings}),
        hint_starts=byte_hints(HINT_STARTS),
        hints=byte_hints(HINTS),
    ):
        marker = MARKERS[row.marker]
        if row.sessions >= marker.fewest_sessions and row.repeats >= marker.fewest_repeats:
            by_kind[row.workspace, marker.kind].append(row)
    for (workspace, kind), rows in by_kind.items():
        places: Counter[str] = Counter()
        for row in rows:
            places[row.place] += row.rows
        peers = sorted({peer for row in rows for peer in row.peers})
        newest = max((row.last_at for row in rows if row.last_at), default=None)
        first = rows[0].examples[0]
        more = ["trace", f"--id={first}"] if rows[0].peers else ["messages", f"--session={first}"]
        yield CHECK.finding(
            workspace,
            [kind],
            f"Found {kind} in {tallied(places)}"
            + (f" of {listed(peers)}, most recently at {minute(newest)}." if peers else "."),
            places.total(),
            rows=[(_KINDS[row.place], example) for row in rows for example in row.examples],
            quotes=[rows[0].content],
            extent=Extent(newest, [(s,) for row in rows if not row.peers for s in row.examples]),
            doubted_observations=[
                i for row in rows if row.place == "observation" for i in row.examples
            ],
            doubted_messages=[number for row in rows for number in row.numbers],
            more=more,
        )
