from ..analysis import Audit, measure_latency
from ..analysis.rows import Message
from ..findings import Check, Extent, Found, Skipped, Unchecked
from ..states import Severity, Stage
from ..text import counted, duration

CHECK = Check(
    "slow-derivation",
    33,
    Stage.DERIVER,
    Severity.WARNING,
    also_in=["pipeline"],
    expects="messages are derived within --max-latency",
)


def find(audit: Audit) -> Found:
    if audit.settings.max_latency is None:
        raise Skipped("no --max-latency was given")
    budget = audit.settings.max_latency.total_seconds()
    rows = [row for row in measure_latency(audit).rows if row.workspace and not row.speaker]
    if not rows:
        raise Unchecked("no batch in scope can be timed")
    for row in rows:
        total, gate, work = row.total[1], row.gate[1], row.work[1]
        if total > budget:
            slowest = audit.db.one("messages_by_id", Message, ids=[row.slowest])
            batches = counted(row.batches, "batch", "batches")
            flush = "The batch gate is the cause: set DERIVER_FLUSH_ENABLED=true or lower its age."
            yield CHECK.finding(
                row.workspace,
                ["deriver"],
                f"p95 latency over {batches} is {duration(total)}, "
                f"against {duration(budget)} allowed. At p95 the batch gate holds a message for "
                f"{duration(gate)} and deriving takes {duration(work)}.",
                # Not the batches, whose number would outgrow a baseline with every message.
                1,
                rows=[("message", slowest.public_id)],
                extent=Extent(newest=slowest.created_at),
                fix=flush if work <= budget else "",
                more=["pipeline"],
            )
