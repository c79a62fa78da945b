"""When Honcho lets a drawer dream."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from honcho_audit.honcho.drawer import InDrawer
from honcho_audit.honcho.queueing import LONGEST_DREAM
from honcho_audit.honcho.routing import dig
from honcho_audit.honcho.thresholds import Thresholds
from honcho_audit.text.times import stored_time


@dataclass(frozen=True)
class DreamState(InDrawer):
    explicit: int
    dream: Any
    last_session: str | None
    active_at: datetime
    queued: bool

    @property
    def last_dream_at(self) -> datetime | None:
        return stored_time(dig(self.dream, "last_dream_at"))

    @property
    def undreamt(self) -> int:
        baseline = dig(self.dream, "last_dream_document_count")
        return max(0, self.explicit - (baseline if isinstance(baseline, int) else 0))

    def overdue(self, now: datetime, thresholds: Thresholds) -> bool:
        idle = timedelta(minutes=thresholds.dream_idle_minutes)
        rest = timedelta(hours=thresholds.dream_min_hours)
        return (
            self.undreamt >= thresholds.dream_documents
            and not self.queued
            and now - self.active_at > idle + LONGEST_DREAM
            and (self.last_dream_at is None or now - self.last_dream_at > rest + LONGEST_DREAM)
        )
