from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import MOST_EVIDENCE, Check
from honcho_audit.honcho.queueing import error_class
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted, minute

CHECK = Check(
    id="queue-errors",
    rank=30,
    stage="deriver",
    severity=Severity.ERROR,
    finds="Queue items were marked processed with an error. They are grouped by inner cause.",
    cost="Honcho does not try a failed item again, so what it held never becomes memory.",
    fix="Fix the cause in the deriver's model or embedding settings, then say the facts again.",
    limits="An error for representation items and a warning for other tasks. Honcho removes "
    "failed items after 30 days. Times are those of queueing, since failures have none.",
)
_ADVICE = {
    "AuthenticationError": "Check the provider's key, and that DERIVER_MODEL_CONFIG__* names the "
    "provider you mean: with old flat keys, calls go to OpenAI. Then say the facts again.",
    "RateLimitError": "Lower the deriver's workers or raise the quota, then say the facts again.",
}


@dataclass(frozen=True)
class Failures:
    workspace: str | None
    task_type: str
    error: str
    items: int
    first_at: datetime
    last_at: datetime
    item_ids: list[int]
    message_ids: list[str]

    def plus(self, other: "Failures") -> "Failures":
        return replace(
            self,
            items=self.items + other.items,
            first_at=min(self.first_at, other.first_at),
            last_at=max(self.last_at, other.last_at),
            message_ids=[*self.message_ids, *other.message_ids][:MOST_EVIDENCE],
        )


def find(audit: Audit) -> Iterator[Finding]:
    by_cause: dict[tuple[str | None, str, str], Failures] = {}
    for row in audit.db.stream("checks/queue_errors", Failures):
        key = (row.workspace, row.task_type, error_class(row.error))
        by_cause[key] = by_cause[key].plus(row) if key in by_cause else row
    for (workspace, task, cause), row in by_cause.items():
        first, last = minute(row.first_at), minute(row.last_at)
        when = f"at {last}" if first == last else f"between {first} and {last}"
        wrote_at = audit.deriver.wrote_at
        later = " Later work succeeded." if wrote_at and wrote_at > row.last_at else ""
        more = ["trace", f"--id={row.message_ids[0]}"] if row.message_ids else ["pipeline"]
        yield CHECK.finding(
            workspace,
            f"{task}: {cause}",
            f"{counted(row.items, f'{task} item')} queued {when} failed with {cause}.{later}",
            row.items,
            severity=Severity.ERROR if task == "representation" else Severity.WARNING,
            evidence=[f"queue item {row.item_ids[0]}", *row.message_ids],
            quotes=[audit.quoter.excerpt(row.error)],
            ongoing=task == "representation" and not later,
            fix=_ADVICE.get(cause, ""),
            more=command(*more, workspace=workspace),
        )
