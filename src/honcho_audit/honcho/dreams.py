"""When Honcho lets a drawer dream."""

from datetime import datetime, timedelta

from ..states import DreamEnd
from ..text import stored_time
from .drawer import InDrawer
from .queueing import LONGEST_DREAM
from .thresholds import Thresholds


class DreamRuns(InDrawer):
    """How a drawer's dreams ended, as 3.6 records it."""

    completed: int
    failed: int
    interrupted: int
    running: int
    last_started_at: datetime
    last_status: DreamEnd


class DreamState(InDrawer):
    undreamt: int
    """The explicit observations that came since its last dream."""
    posted_since: int
    """Those that the API added after the deriver last wrote here."""
    dreamt: str | None
    last_session: str | None
    active_at: datetime
    queued: bool

    @property
    def last_dream_at(self) -> datetime | None:
        return stored_time(self.dreamt)

    def never_scheduled(self, thresholds: Thresholds) -> bool:
        """By default only the deriver looks whether a dream is due, when it writes there."""
        return self.undreamt - self.posted_since < thresholds.dream_documents

    def overdue(self, now: datetime, thresholds: Thresholds) -> bool:
        idle = timedelta(minutes=thresholds.dream_idle_minutes)
        rest = timedelta(hours=thresholds.dream_min_hours)
        return (
            self.undreamt >= thresholds.dream_documents
            and not self.queued
            and now - self.active_at > idle + LONGEST_DREAM
            and (self.last_dream_at is None or now - self.last_dream_at > rest + LONGEST_DREAM)
        )
