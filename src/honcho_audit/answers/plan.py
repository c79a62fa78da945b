"""`audit plan`: the repairs as a shell script. It is printed, never run."""

from collections.abc import Callable, Sequence

from ..analysis import Audit, require_rows
from ..analysis.repair.forgetting import SessionCost
from ..analysis.repair.step import Step
from ..analysis.repair.steps import plan_steps
from ..findings import Findings
from ..records import IfAny, Inline, Record
from .base import Answer
from .checking import checks_of, run_checks
from .rows import CardRow, MessageRow, ObservationRow, SummaryRow


class StepRow(Record):
    step: int
    repair: Inline[Step]
    scripted: bool


class Forgotten(Record):
    """The script removes the first two."""

    observations: Sequence[ObservationRow]
    cards: Sequence[CardRow]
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


def plan_answer(audit: Audit, wanted: Callable[[Findings], Findings]) -> PlanAnswer:
    """`wanted` picks the findings to repair, since an ignored one must not change Honcho."""
    require_rows(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    steps, warnings = plan_steps(audit, [f for f in wanted(findings) if f.is_fault])
    return PlanAnswer(numbered(steps), findings=findings, checks=checks, warnings=warnings)
