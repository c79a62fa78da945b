from collections import Counter, defaultdict
from datetime import datetime

from ..analysis import Audit
from ..findings import Check, Found
from ..honcho.markers import HINT_STARTS, HINTS, MARKERS
from ..records import Record
from ..states import Severity, Stage
from ..text import byte_hints, listed, minute, tallied

CHECK = Check("machine-text", 21, Stage.CAPTURE, Severity.WARNING, heuristic=True)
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
    content: str


def find(audit: Audit) -> Found:
    openings = [opening for marker in MARKERS for opening in marker.openings]
    by_kind: dict[tuple[str, str], list[Marked]] = defaultdict(list)
    for row in audit.db.rows(
        "checks/machine_text",
        Marked,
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
            more=more,
        )
