from datetime import datetime, timedelta

from ..analysis import Audit
from ..findings import Check, Combined, Found, of_kind
from ..records import Record, by_workspace, grouped
from ..states import Flow, Severity, Stage
from ..text import counted, duration, listed, minute

CHECK = Check(
    "capture-stopped", 20, Stage.CAPTURE, Severity.WARNING, heuristic=True, flow=Flow.NOT_CAPTURING
)
FEWEST_SESSIONS = 4
SHORTEST_SPREAD = timedelta(minutes=30)
CHANCE = 0.01


class Activity(Record):
    workspace: str
    peer: str | None
    last_at: datetime
    last_message: str
    sessions_before: int
    empty_before: int
    empty_since: int
    spread: timedelta | None
    examples: list[str]

    @property
    def stopped(self) -> bool:
        usual_share = (self.empty_before + 1) / (self.sessions_before + 2)
        return (
            self.empty_since >= FEWEST_SESSIONS
            and (self.spread or timedelta()) >= SHORTEST_SPREAD
            and usual_share**self.empty_since < CHANCE
        )


def find(audit: Audit) -> Found:
    allowed = audit.settings.max_silence or timedelta.max

    def is_quiet(row: Activity) -> bool:
        return row.peer is not None and audit.scope.as_of - row.last_at > allowed

    activity = audit.db.stream("checks/capture_stopped", Activity)
    for workspace, rows in by_workspace(r for r in activity if r.stopped or is_quiet(r)).items():
        quiet = list(filter(is_quiet, rows))
        combined = Combined(listed(str(row.peer) for row in quiet), len(quiet), "silence")
        for row in quiet:
            yield CHECK.finding(
                workspace,
                [str(row.peer)],
                f"Quiet for longer than {duration(allowed.total_seconds())}: {row.peer} "
                f"({duration(audit.scope.age(row.last_at))}).",
                key=f"silence of {row.peer}",
                severity=Severity.ERROR,
                rows=[("message", row.last_message)],
                more=["messages"],
                combined=combined,
            )
        yield from _empty_sessions([row for row in rows if row.stopped])


def _empty_sessions(stopped: list[Activity]) -> Found:
    def subjects(rows: list[Activity]) -> list[str]:
        return [row.peer for row in rows if row.peer] or ["sessions"]

    combined = Combined(listed(subjects(stopped)), max((r.empty_since for r in stopped), default=0))
    # Peers that fell silent in the same session, or with the whole workspace, share one fault.
    everyone = any(row.peer is None for row in stopped)
    for rows in grouped(stopped, lambda row: everyone or row.examples[0]).values():
        worst = max(rows, key=lambda row: (row.empty_since, row.peer is None))
        yield CHECK.finding(
            worst.workspace,
            subjects(rows),
            f"{counted(worst.empty_since, 'session')} began without any message"
            f"{f' from {worst.peer}' if worst.peer else ''} since the last one, at "
            f"{minute(worst.last_at)}. Before, {worst.empty_before:,} of "
            f"{worst.sessions_before:,} stayed empty.",
            worst.empty_since,
            rows=of_kind("session", worst.examples),
            more=["messages"],
            combined=combined,
        )
