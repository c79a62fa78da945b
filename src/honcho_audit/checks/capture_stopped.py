from datetime import date, datetime, timedelta
from itertools import pairwise

from ..analysis import Audit
from ..findings import Check, Extent, Found, of_kind
from ..records import Record, by_workspace, grouped
from ..states import Flow, Severity, Stage
from ..text import counted, duration, listed, minute

CHECK = Check(
    "capture-stopped",
    20,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    flow=Flow.NOT_CAPTURING,
    expects="a client that is in use keeps posting",
)
FEWEST_SESSIONS = 4
SHORTEST_SPREAD = timedelta(minutes=30)
CHANCE = 0.01
FEWEST_DAYS = 5
MOST_DAYS = 30
# A weekend is no silence, and after a month the speaker is taken to have left.
SHORTEST_SILENCE = WEEKEND = timedelta(days=3)
LONGEST_SILENCE = timedelta(days=30)
HABIT_WINDOW = timedelta(days=120)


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


class Habit(Record):
    workspace: str
    peer: str
    days: list[date]
    """Those with a message, newest first."""
    last_at: datetime
    last_message: str
    last_session: str

    @property
    def gaps(self) -> list[timedelta]:
        return sorted(later - earlier for later, earlier in pairwise(self.days))

    def is_broken(self, now: datetime) -> bool:
        gaps = self.gaps
        # The longest tenth are left out, so that one holiday does not spoil a habit.
        regular = gaps[-1 - len(gaps) // 10] <= 4 * gaps[len(gaps) // 2]
        # Someone who never stays away longer than a weekend is missed sooner.
        allowed = max(SHORTEST_SILENCE, (1.5 if gaps[-1] <= WEEKEND else 2.5) * gaps[-1])
        return regular and allowed < now - self.last_at <= LONGEST_SILENCE


def find(audit: Audit) -> Found:
    allowed = audit.settings.max_silence or timedelta.max

    def is_quiet(row: Activity) -> bool:
        return row.peer is not None and audit.scope.as_of - row.last_at > allowed

    faulty, anyone_is_away = [], False
    for row in audit.db.stream("checks/capture_stopped", Activity):
        if row.stopped or is_quiet(row):
            faulty.append(row)
        anyone_is_away |= SHORTEST_SILENCE < audit.scope.as_of - row.last_at < HABIT_WINDOW
    for workspace, rows in by_workspace(faulty).items():
        quiet = list(filter(is_quiet, rows))
        for row in quiet:
            yield CHECK.finding(
                workspace,
                [str(row.peer)],
                f"Quiet for longer than {duration(allowed.total_seconds())}: {row.peer} "
                f"({duration(audit.scope.age(row.last_at))}).",
                keys=[f"silence of {row.peer}"],
                extent=Extent(newest=row.last_at),
                severity=Severity.ERROR,
                rows=[("message", row.last_message)],
                more=["messages"],
            )
        yield from _empty_sessions([row for row in rows if row.stopped])
    if anyone_is_away and not audit.settings.max_silence:
        yield from _unusual_silences(audit, {(row.workspace, row.peer) for row in faulty})


def _unusual_silences(audit: Audit, reported: set[tuple[str, str | None]]) -> Found:
    now = audit.scope.as_of
    habits = audit.db.stream(
        "checks/capture_habits",
        Habit,
        habit_since=now - HABIT_WINDOW,
        quiet_since=now - SHORTEST_SILENCE,
        fewest_days=FEWEST_DAYS,
        most_days=MOST_DAYS,
    )
    broken = (
        row
        for row in habits
        if row.is_broken(now)
        and reported.isdisjoint([(row.workspace, row.peer), (row.workspace, None)])
    )
    # Peers that fell silent in the same session share one cause.
    for rows in grouped(broken, lambda row: (row.workspace, row.last_session)).values():
        last, peers = max(rows, key=lambda row: row.last_at), [row.peer for row in rows]
        yield CHECK.finding(
            last.workspace,
            peers,
            f"No message from {listed(peers)} for {duration(audit.scope.age(last.last_at))}, since "
            f"{minute(last.last_at)}. Before, {last.peer} spoke on {len(last.days):,} days, "
            f"at most {counted(last.gaps[-1].days, 'day')} apart. The rows cannot tell a break "
            "from a failing client.",
            keys=[f"unusual silence of {peer}" for peer in peers],
            severity=Severity.INFO,
            extent=Extent(newest=last.last_at),
            rows=of_kind("message", (row.last_message for row in rows)),
            more=["messages"],
        )


def _empty_sessions(stopped: list[Activity]) -> Found:
    def subjects(rows: list[Activity]) -> list[str]:
        return [row.peer for row in rows if row.peer] or ["sessions"]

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
            extent=Extent(newest=worst.last_at),
            more=["messages"],
        )
