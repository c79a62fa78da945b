from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted

CHECK = Check(
    id="dangling-premise",
    rank=51,
    stage="drawer",
    severity=Severity.WARNING,
    finds="A deduction whose premises are all gone.",
    cost="What was deleted can still be recalled through the deduction.",
    fix="If the premises were deleted on purpose, delete these conclusions too and rebuild the "
    "card.",
    limits="Dedup and dreams also remove premises, so one that remains is enough to pass.",
)


@dataclass(frozen=True)
class Dangling:
    workspace: str
    deductions: int
    examples: list[str]
    content: str


def find(audit: Audit) -> Iterator[Finding]:
    for row in audit.db.rows("checks/dangling_premise", Dangling):
        yield CHECK.finding(
            row.workspace,
            "deductions",
            f"Every premise is gone from under {counted(row.deductions, 'deduction')}.",
            row.deductions,
            evidence=row.examples,
            quotes=[audit.quoter.excerpt(row.content)],
            more=command("trace", f"--id={row.examples[0]}", workspace=row.workspace),
        )
