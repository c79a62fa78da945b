"""`audit plan`: the repairs as a shell script. It is printed, never run."""

from collections.abc import Sequence

from ..analysis import Audit, require_rows
from ..analysis.ignoring import heeded
from ..analysis.repair.forgetting import SessionCost
from ..analysis.repair.step import Step
from ..analysis.repair.steps import plan_steps
from ..checks.catalog import selected_checks
from ..checks.distrust import distrusted
from ..checks.running import run_checks
from ..honcho import InDrawer
from ..records import IfAny, Inline, Record
from ..text import Quote
from .base import Answer
from .rows import CardRow, DreamRecordRow, MessageRow, ObservationRow, SummaryRow


class StepRow(Record):
    step: int
    repair: Inline[Step]
    scripted: bool


class DoubtfulRow(InDrawer):
    id: str
    """For --forget-id."""
    kind: str
    why: str
    excerpt: Quote


class Forgotten(Record):
    """The script removes the first three."""

    observations: Sequence[ObservationRow]
    cards: Sequence[CardRow]
    dream_history: Sequence[DreamRecordRow]
    """Observations of which only the dream history is left."""
    doubtful: Sequence[DoubtfulRow]
    """Matches that may be another fact, for a person to confirm."""
    kept_by_dreams: Sequence[DreamRecordRow]
    """Old cards and dreams' notes, which no route removes."""
    deductions: Sequence[ObservationRow]
    messages: Sequence[MessageRow]
    summaries: Sequence[SummaryRow]
    sessions: Sequence[SessionCost]
    rewordings: Sequence[ObservationRow]
    """Observations that may say the same in other words, for a person to confirm."""


class PlanAnswer(Answer):
    about_text = True

    steps: Sequence[StepRow]
    forget: IfAny[Forgotten] = None


def numbered(steps: Sequence[Step]) -> list[StepRow]:
    return [StepRow(number, step, bool(step.commands)) for number, step in enumerate(steps, 1)]


def plan_answer(audit: Audit) -> PlanAnswer:
    require_rows(audit)
    findings, checks = run_checks(audit, selected_checks(audit.settings))
    # An ignored fault must not change Honcho.
    faults = [finding for finding in heeded(audit.settings, findings) if finding.is_fault]
    steps, warnings = plan_steps(audit, faults, distrusted)
    return PlanAnswer(numbered(steps), findings=findings, checks=checks, warnings=warnings)
