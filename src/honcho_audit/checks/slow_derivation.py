from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.pipeline.latency import measure_latency
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted, duration
from honcho_audit.tracing.rows import Message

CHECK = Check(
    id="slow-derivation",
    rank=33,
    stage="deriver",
    severity=Severity.WARNING,
    finds="The p95 time from message to observation is over --max-latency.",
    cost="An agent that asks soon after something was said does not find it yet.",
    fix="Use a faster model or more deriver workers.",
    limits="Needs --max-latency. Each batch is timed from its oldest message, so the wait at the "
    "batch gate is included; the finding says how much it is. Backdated messages are left out.",
)


def find(audit: Audit) -> Iterator[Finding]:
    if audit.settings.max_latency is None:
        raise Skipped("no --max-latency was given")
    budget = audit.settings.max_latency.total_seconds()
    rows = [row for row in measure_latency(audit).rows if row.workspace and not row.speaker]
    if not rows:
        raise Skipped("no batch in scope can be timed")
    for row in rows:
        total, gate, work = row.total[1], row.gate[1], row.work[1]
        if total > budget:
            slowest = audit.db.one("messages_by_id", Message, ids=[row.slowest])
            flush = "The batch gate is the cause: set DERIVER_FLUSH_ENABLED=true or lower its age."
            yield CHECK.finding(
                row.workspace,
                "deriver",
                f"p95 latency over {counted(row.batches, 'batch', 'batches')} is "
                f"{duration(total)}, "
                f"against {duration(budget)} allowed. At p95 the batch gate holds a message for "
                f"{duration(gate)} and deriving takes {duration(work)}.",
                # Not the batches, whose number would outgrow a baseline with every message.
                1,
                evidence=[slowest.public_id],
                fix=flush if work <= budget else "",
                more=command("pipeline", workspace=row.workspace),
            )
