"""What the deriver has to do, and whether it is alive."""

from ..honcho import DeriverSigns, DreamState, WorkUnit
from .audit import Audit, once


@once
def work_units(audit: Audit) -> list[WorkUnit]:
    return audit.db.rows("work_units", WorkUnit, gate=audit.settings.thresholds.batch_tokens)


@once
def deriver_signs(audit: Audit) -> DeriverSigns:
    return audit.db.one("pipeline/deriver", DeriverSigns, workspace=None)


@once
def dream_states(audit: Audit) -> list[DreamState]:
    return audit.db.rows("pipeline/dreams", DreamState)
