"""`audit plan`: the repairs as a shell script. It is printed, never run."""

from collections.abc import Sequence

from ..analysis import Audit, require_rows
from ..analysis.ignoring import heeded
from ..analysis.repair.advice import Feasible as Feasible
from ..analysis.repair.copies import DrawerCopy as DrawerCopy
from ..analysis.repair.copies import Missing as Missing
from ..analysis.repair.forgetting import SessionCost as SessionCost
from ..analysis.repair.steps import DrawersToAsk as DrawersToAsk
from ..analysis.repair.steps import Repairs, repairs_for
from ..checks.catalog import selected_checks
from ..checks.distrust import distrusted
from ..checks.running import run_checks
from ..honcho import InDrawer
from ..records import IfAny, Inline, Record, ScreenOnly
from ..text import Quote
from .base import Answer
from .rows import CardRow, DreamRecordRow, MessageRow, ObservationRow, SummaryRow


class Step(Record):
    title: str
    will: list[str]
    will_not: list[str]
    commands: ScreenOnly[Sequence[str]] = ()
    """Empty for a step that the user takes by hand."""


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


class NewHome(InDrawer):
    session: str | None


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
    remember: str | None
    remembered_in: Sequence[NewHome]
    """The drawers to which the script first writes `remember`."""
    of_a_review: ScreenOnly[bool]


class PlanAnswer(Answer):
    about_text = True

    steps: Sequence[StepRow] = ()
    forget: IfAny[Forgotten] = None


def plan_answer(audit: Audit) -> tuple[PlanAnswer, Repairs]:
    """The answer has no steps until the repairs are worded."""
    require_rows(audit)
    findings, checks = run_checks(audit, selected_checks(audit.settings))
    # An ignored fault must not change Honcho.
    faults = [finding for finding in heeded(audit.settings, findings) if finding.is_fault]
    return PlanAnswer(findings=findings, checks=checks), repairs_for(audit, faults, distrusted)
