"""When queued work is due, and what the rows say about the deriver."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from ..records import Record
from ..states import Life
from .thresholds import Thresholds

# Polling backs off and a model call takes a while, so due work is not late at once.
GRACE = timedelta(minutes=10)
# A healthy dream can hold the only worker for this long without refreshing its claim.
LONGEST_DREAM = timedelta(minutes=30)
MISSED_HEARTBEATS = 3
FEWEST_HEARTBEATS = 5
# Cleanup is queued every 12 hours, and a restart sets that timer back.
LONGEST_WITHOUT_CLEANUP = timedelta(hours=25)


class WorkUnit(Record):
    """The unprocessed queue items that the deriver takes together."""

    key: str
    workspace: str | None
    session: str | None
    peer: str | None
    task_type: str
    items: int
    first_item: int
    tokens: int
    oldest: datetime
    newest: datetime
    filled_at: datetime | None
    claimed_at: datetime | None
    lacks_batch_row: bool

    @property
    def is_malformed(self) -> bool:
        """Honcho's keys name the task, workspace, session and peer. One made by hand may not."""
        return self.task_type == "representation" and self.key.count(":") < 3

    def due_at(self, thresholds: Thresholds) -> datetime | None:
        """When the batch gate opened or will open; None if only more messages can open it."""
        if self.task_type != "representation" or thresholds.flush_enabled:
            return self.oldest
        moments = [self.filled_at] if self.filled_at else []
        if thresholds.batch_max_age_seconds:
            moments.append(self.oldest + timedelta(seconds=thresholds.batch_max_age_seconds))
        return min(moments, default=None)

    def in_progress(self, now: datetime) -> bool:
        allowed = LONGEST_DREAM if self.task_type == "dream" else GRACE
        return self.claimed_at is not None and now - self.claimed_at <= allowed

    def overdue(self, now: datetime, thresholds: Thresholds) -> bool:
        due = self.due_at(thresholds)
        return due is not None and now - due > GRACE and not self.in_progress(now)

    def is_late(self, now: datetime, thresholds: Thresholds) -> bool:
        return self.lacks_batch_row or self.overdue(now, thresholds)


def error_class(error: str) -> str:
    """The innermost exception's name. The rest of an error can quote a conversation."""
    name = r"[A-Z]\w*(?:Error|Exception|Timeout|Exceeded|Violation)\b"
    match = (
        re.search(rf"raised (?:[\w.]+\.)?({name}|[A-Z]\w*(?=>))", error)
        or re.match(rf"(?:RetryError|RepresentationSaveError|UpstreamLLMError)\W.*?({name})", error)
        or re.match(rf"(?:[\w.]+\.)?({name}|[A-Z][a-z]+[A-Z]\w*(?=:)|Exception\b)", error)
    )
    return match[1] if match else "an unclassified error"


def provider_outage(error: str) -> str | None:
    """From 3.2, an error says in which way the model provider was down."""
    if re.search(r"\bCould not reach the model provider\b", error):
        return "could not be reached"
    return "answered with HTTP 5xx" if re.search(r"\bprovider returned HTTP 5\d\d", error) else None


def _allowed_silence(thresholds: Thresholds) -> timedelta:
    return timedelta(seconds=thresholds.heartbeat_seconds * MISSED_HEARTBEATS)


class DeriverSigns(Record):
    heartbeat_at: datetime | None
    """Up to 3.1, a live deriver adds and finishes a reconciler item every few minutes."""
    heartbeats: Sequence[datetime]
    """The last few, newest first."""
    heartbeat_waiting_since: datetime | None
    since_3_2: bool
    wrote_at: datetime | None
    derived_at: datetime | None = None
    """As `wrote_at`, without what dreams wrote."""
    cleaned_at: datetime | None = None
    """When the queue's cleanup was last queued, as it is in every release."""
    claimed_at: datetime | None = None
    dreaming_since: datetime | None = None
    paused: bool = False
    work_is_overdue: bool = False

    @property
    def last_seen(self) -> datetime | None:
        return max(filter(None, (self.heartbeat_at, self.wrote_at, self.claimed_at)), default=None)

    def beats_when_idle(self, thresholds: Thresholds) -> bool:
        """Later releases add the item only for real work, as deriving without one also shows."""
        if self.since_3_2:
            return False
        beat, wrote = self.heartbeat_at, self.wrote_at
        return not (beat and wrote and wrote - beat > _allowed_silence(thresholds) + LONGEST_DREAM)

    def broken_rhythm(self, now: datetime, thresholds: Thresholds) -> timedelta | None:
        """The usual time between heartbeats, if they were regular and have stopped."""
        if self.state(now, thresholds) not in (Life.ABSENT, Life.HUNG) or not self.last_seen:
            return None
        if not self.beats_when_idle(thresholds) or len(self.heartbeats) < FEWEST_HEARTBEATS:
            return None
        gaps = sorted(later - earlier for later, earlier in pairwise(self.heartbeats))
        # The longest tenth are left out, so that one restart does not spoil the rhythm.
        usual, long = gaps[len(gaps) // 2], gaps[-1 - len(gaps) // 10]
        regular = long <= 2 * max(usual, timedelta(seconds=thresholds.heartbeat_seconds))
        return usual if regular and now - self.last_seen > MISSED_HEARTBEATS * long else None

    def skips_cleanups(self, now: datetime, thresholds: Thresholds) -> bool:
        """Where no cleanup shows at all, such rows may be hidden from this role."""
        if self.state(now, thresholds) is not Life.IDLE or not self.cleaned_at:
            return False
        return (
            now - max(self.cleaned_at, self.last_seen or self.cleaned_at) > LONGEST_WITHOUT_CLEANUP
        )

    def state(self, now: datetime, thresholds: Thresholds) -> Life:
        if self.paused:
            return Life.PAUSED
        if self.last_seen and now - self.last_seen <= _allowed_silence(thresholds):
            return Life.ALIVE
        if self.dreaming_since and now - self.dreaming_since <= LONGEST_DREAM:
            return Life.ALIVE
        waiting = self.heartbeat_waiting_since
        if self.beats_when_idle(thresholds):
            return Life.HUNG if self.claimed_at or waiting else Life.ABSENT
        if self.claimed_at:
            return Life.HUNG
        # Without a heartbeat, only work that was left undone speaks against the deriver.
        neglected = self.work_is_overdue or (waiting and now - waiting > GRACE)
        return Life.ABSENT if neglected else Life.IDLE
