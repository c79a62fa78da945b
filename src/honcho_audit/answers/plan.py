"""`audit plan`: the repairs as a shell script. It is printed, never run."""

from collections.abc import Callable, Sequence

from ..analysis import Audit, require_rows
from ..analysis.repair_steps import Step, plan_steps
from ..findings import Findings
from ..records import Inline, Record
from .base import Answer
from .checking import checks_of, run_checks


class StepRow(Record):
    step: int
    repair: Inline[Step]
    scripted: bool


class PlanAnswer(Answer):
    about_text = True

    steps: Sequence[StepRow]


def plan_answer(audit: Audit, wanted: Callable[[Findings], Findings]) -> PlanAnswer:
    """`wanted` picks the findings to repair, since an ignored one must not change Honcho."""
    require_rows(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    steps, warnings = plan_steps(audit, [f for f in wanted(findings) if f.is_fault])
    rows = [StepRow(number, step, bool(step.commands)) for number, step in enumerate(steps, 1)]
    return PlanAnswer(rows, findings=findings, checks=checks, warnings=warnings)
