from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, counted, duration, listed, minute

CHECK = Check(
    id="capture-stopped",
    rank=20,
    stage="capture",
    severity=Severity.WARNING,
    finds="New sessions keep arriving without messages. With --max-silence, a speaker who has "
    "been quiet for longer is an error.",
    cost="Recall still works, so nobody notices that new conversations never reach Honcho.",
    fix="Look at the client: its end-of-turn hook, its upload timeout and its saveMessages "
    "setting.",
    limits="Needs 4 empty sessions over at least 30 minutes, and a run that the earlier share of "
    "empty sessions makes unlikely (under 1 in 100). A client that only reads looks the same.",
    heuristic=True,
)
FEWEST_SESSIONS = 4
SHORTEST_SPREAD = timedelta(minutes=30)
CHANCE = 0.01


@dataclass(frozen=True)
class Activity:
    workspace: str
    peer: str | None
    last_at: datetime
    last_message: str
    sessions_before: int
    empty_before: int
    empty_since: int
    spread: timedelta | None
    examples: list[str] | None

    @property
    def stopped(self) -> bool:
        usual_share = (self.empty_before + 1) / (self.sessions_before + 2)
        return (
            self.empty_since >= FEWEST_SESSIONS
            and (self.spread or timedelta()) >= SHORTEST_SPREAD
            and usual_share**self.empty_since < CHANCE
        )


def find(audit: Audit) -> Iterator[Finding]:
    allowed = audit.settings.max_silence or timedelta.max

    def is_quiet(row: Activity) -> bool:
        return row.peer is not None and audit.as_of - row.last_at > allowed

    activity = audit.db.stream("checks/capture_stopped", Activity)
    for workspace, rows in by_workspace(r for r in activity if r.stopped or is_quiet(r)).items():
        more = command("messages", workspace=workspace)
        if quiet := list(filter(is_quiet, rows)):
            silences = listed(f"{row.peer} ({duration(audit.age(row.last_at))})" for row in quiet)
            yield CHECK.finding(
                workspace,
                listed(str(row.peer) for row in quiet),
                f"Quiet for longer than {duration(allowed.total_seconds())}: {silences}.",
                len(quiet),
                key="silence",
                severity=Severity.ERROR,
                evidence=[row.last_message for row in quiet],
                more=more,
            )
        if stopped := [row for row in rows if row.stopped]:
            worst = max(stopped, key=lambda row: (row.empty_since, row.peer is None))
            yield CHECK.finding(
                workspace,
                listed(row.peer for row in stopped if row.peer) or "sessions",
                f"{counted(worst.empty_since, 'session')} began without any message"
                f"{f' from {worst.peer}' if worst.peer else ''} since the last one, at "
                f"{minute(worst.last_at)}. Before, {worst.empty_before:,} of "
                f"{worst.sessions_before:,} stayed empty.",
                worst.empty_since,
                key="",
                evidence=worst.examples or (),
                more=more,
            )
