"""The state of queued work, and of the deriver."""

from datetime import datetime

from ...honcho import DeriverSigns, Thresholds, WorkUnit
from ...states import Life
from ...text import duration

_SEEMS = {Life.ALIVE: "is alive", Life.HUNG: "seems hung", Life.ABSENT: "seems not to be running"}


def work_status(unit: WorkUnit, now: datetime, thresholds: Thresholds) -> str:
    due = unit.due_at(thresholds)
    if unit.lacks_batch_row:
        return "overdue: it has no batch row, so the deriver will never claim it"
    if unit.in_progress(now):
        return "claimed by the deriver"
    if due and unit.overdue(now, thresholds):
        return f"overdue by {duration((now - due).total_seconds())}"
    if due and due <= now:
        return "due, and not yet late"
    flush = f", flushed by age in {duration((due - now).total_seconds())}" if due else ""
    tokens = f"{unit.tokens:,} of {thresholds.batch_tokens:,} tokens"
    if unit.tokens >= thresholds.batch_tokens:
        tokens = f"{unit.tokens:,} of the {thresholds.widest_gate:,} tokens that 3.0.11 needs"
    return f"waiting at the batch gate ({tokens}{flush})"


def deriver_status(signs: DeriverSigns, now: datetime, thresholds: Thresholds) -> str:
    state = signs.state(now, thresholds)
    if state is Life.PAUSED:
        return "Derivation is paused for this tenant."
    if not signs.last_seen:
        return "The rows show no sign of a deriver."
    ago = duration(max(0, (now - signs.last_seen).total_seconds()))
    if signs.skips_cleanups(now, thresholds):
        return (
            f"The deriver may not be running: its last sign of life was {ago} ago, and even an "
            "idle one cleans up the queue every 12 hours."
        )
    if state is Life.IDLE:
        return (
            f"The deriver last worked {ago} ago. While idle, this Honcho gives a sign of life only "
            "every 12 hours, so the rows cannot tell more."
        )
    return f"The deriver {_SEEMS[state]}: its last sign of life was {ago} ago."
