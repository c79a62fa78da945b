from collections import defaultdict
from dataclasses import replace
from datetime import datetime

from ..analysis import Audit, deriver_signs, require_own_queue
from ..findings import MOST_EVIDENCE, Check, Extent, Found, of_kind
from ..honcho import error_class
from ..honcho.queueing import provider_outage
from ..records import Record
from ..states import Flow, Severity, Stage
from ..text import counted, minute
from ..text.quoting import ErrorText

CHECK = Check(
    "queue-errors",
    30,
    Stage.DERIVER,
    Severity.ERROR,
    flow=Flow.FAILING,
    expects="no queue item ends in an error",
)
_ADVICE = {
    "AuthenticationError": "Check the provider's key, and that DERIVER_MODEL_CONFIG__* names the "
    "provider you mean: with old flat keys, calls go to OpenAI. Then say the facts again.",
    "RateLimitError": "Lower the deriver's workers or raise the quota, then say the facts again.",
}
_AFTER_AN_OUTAGE = (
    "See that the model provider, and any proxy before it, is up and that the deriver can reach "
    "its base URL. Then say the facts again."
)


class Failures(Record):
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


def find(audit: Audit) -> Found:
    by_cause: dict[tuple[str | None, str, str], Failures] = {}
    outages: dict[tuple[str | None, str, str], set[str]] = defaultdict(set)
    for row in audit.db.stream("checks/queue_errors", Failures):
        key = (row.workspace, row.task_type, error_class(row.error))
        outages[key].update(filter(None, [provider_outage(row.error)]))
        by_cause[key] = by_cause[key].plus(row) if key in by_cause else row
    for (workspace, task, cause), row in by_cause.items():
        first, last = minute(row.first_at), minute(row.last_at)
        when = f"at {last}" if first == last else f"between {first} and {last}"
        # A dream has a model of its own, and can succeed while deriving fails.
        signs = deriver_signs(audit)
        wrote_at = signs.derived_at if task == "representation" else signs.wrote_at
        later = " Later work succeeded." if wrote_at and wrote_at > row.last_at else ""
        ways = " or ".join(sorted(outages[workspace, task, cause]))
        outage = f" The model provider {ways}." if ways else ""
        is_down = ways or cause == "UpstreamLLMError"
        more = ["trace", f"--id={row.message_ids[0]}"] if row.message_ids else ["pipeline"]
        yield CHECK.finding(
            workspace,
            [f"{task}: {cause}"],
            f"{counted(row.items, f'{task} item')} queued {when} failed with {cause}."
            f"{outage}{later}",
            row.items,
            severity=Severity.ERROR if task == "representation" else Severity.WARNING,
            rows=[("", f"queue item {row.item_ids[0]}"), *of_kind("message", row.message_ids)],
            quotes=[ErrorText(row.error)],
            extent=Extent(newest=row.last_at),
            ongoing=task == "representation" and not later,
            fix=_AFTER_AN_OUTAGE if is_down else _ADVICE.get(cause, ""),
            more=more,
        )
    require_own_queue(audit, "failed")
