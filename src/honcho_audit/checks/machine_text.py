from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.markers import HINTS, MARKERS
from honcho_audit.report import Finding, Severity
from honcho_audit.text.matching import byte_hints
from honcho_audit.text.words import command, listed, minute, tallied

CHECK = Check(
    id="machine-text",
    rank=21,
    stage="capture",
    severity=Severity.WARNING,
    finds="Recalled memory, memory files, skills, scheduled prompts or notices stored as speech.",
    cost="The deriver takes it for the speaker's own words, and recalled memory feeds on itself.",
    fix="Upgrade the client or filter this text before it is saved. Then review the observations "
    "from batches that contain these messages; old rows stay until they are deleted.",
    limits="Knows the markers of Hermes, claude-honcho, Codex, OpenClaw, OpenCode and Claude Code. "
    "A marker that is only mentioned does not count, nor does one import of memory files, nor the "
    "tool notes that clients save on purpose.",
    heuristic=True,
)


@dataclass(frozen=True)
class Marked:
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


def find(audit: Audit) -> Iterator[Finding]:
    openings = [opening for marker in MARKERS for opening in marker.openings]
    by_kind: dict[tuple[str, str], list[Marked]] = defaultdict(list)
    for row in audit.db.rows(
        "checks/machine_text",
        Marked,
        patterns=[marker.pattern for marker in MARKERS],
        openings=openings,
        initials=sorted({ord(text[0]) for text in (*openings, *" \n\r\t")}),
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
            kind,
            f"Found {kind} in {tallied(places)}"
            + (f" of {listed(peers)}, most recently at {minute(newest)}." if peers else "."),
            places.total(),
            evidence=[example for row in rows for example in row.examples],
            quotes=[audit.quoter.excerpt(rows[0].content)],
            more=command(*more, workspace=workspace),
        )
