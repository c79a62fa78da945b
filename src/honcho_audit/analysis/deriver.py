"""What the deriver has to do, and whether it is alive."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from ..errors import AuditError
from ..honcho import DeriverSigns, DreamRuns, DreamState, WorkUnit
from ..present.sentences import gaps
from ..states import DreamEnd, Life
from ..text import counted
from .audit import Audit, once

RECENT_HEARTBEATS = 25


@once
def _stored_signs(audit: Audit) -> DeriverSigns:
    return audit.db.one("pipeline/deriver", DeriverSigns, workspace=None, beats=RECENT_HEARTBEATS)


@once
def work_units(audit: Audit) -> list[WorkUnit]:
    now, thresholds = audit.scope.as_of, audit.settings.thresholds
    units = audit.db.rows("work_units", WorkUnit, gate=thresholds.batch_tokens)
    if any(unit.filled_at and unit.tokens < thresholds.widest_gate for unit in units):
        signs = _stored_signs(audit)
        # A live deriver that leaves such a unit waiting may be 3.0.11, which is no fault.
        if not signs.since_3_2 and signs.state(now, thresholds) is Life.ALIVE:
            return audit.db.rows("work_units", WorkUnit, gate=thresholds.widest_gate)
    return units


@once
def deriver_signs(audit: Audit) -> DeriverSigns:
    now, thresholds = audit.scope.as_of, audit.settings.thresholds
    claimable = (unit for unit in work_units(audit) if not unit.lacks_batch_row)
    overdue = any(unit.overdue(now, thresholds) for unit in claimable)
    return replace(_stored_signs(audit), work_is_overdue=overdue)


def dream_states(audit: Audit) -> Iterator[DreamState]:
    return audit.db.stream("pipeline/dreams", DreamState)


def overdue_dreams(audit: Audit) -> list[DreamState]:
    now, thresholds = audit.scope.as_of, audit.settings.thresholds
    idle_since = now - timedelta(minutes=thresholds.dream_idle_minutes)
    due = audit.db.stream(
        "pipeline/dreams", DreamState, due=thresholds.dream_documents, idle_since=idle_since
    )
    return [state for state in due if state.overdue(now, thresholds)]


@once
def dream_runs(audit: Audit) -> list[DreamRuns]:
    rows = audit.db.rows("pipeline/dream_runs", DreamRuns)
    return [replace(row, last_status=DreamEnd(row.last_status)) for row in rows]


def unread_history(audit: Audit, *tables: str) -> list[str]:
    """A warning if this role may not read one of those tables of the dream history."""
    facts = audit.db.facts
    denied = [table for table in tables if table in facts and f"readable.{table}" not in facts]
    return [gaps.dream_history_denied(denied)] if denied else []


def require_own_queue(audit: Audit, state: Literal["failed", "waiting"]) -> None:
    """A check of the queue is not complete while such items may be this tenant's."""
    if "shared_queue" not in audit.db.facts:
        return
    if items := audit.db.one("unattributed_queue", dict[str, int])[state]:
        raise AuditError(
            f"{counted(items, f'{state} queue item')} may be this tenant's or another's: several "
            "have a workspace of that name, and the queue names no tenant.",
            "Set MULTI_TENANT on the server, or audit the other workspaces with -w.",
        )
