from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, counted, duration

CHECK = Check(
    id="queue-stalled",
    rank=31,
    stage="queue",
    severity=Severity.ERROR,
    finds="Work that is due is more than 10 minutes late: the deriver is absent, hung or paused, "
    "or on 3.6 the work has no batch row.",
    cost="Messages are stored, and none of them becomes memory until the queue moves.",
    fix="Start the deriver, which is a process apart from the API. Queued work is then picked "
    "up; posting it again would only duplicate it.",
    limits="Waiting at the batch gate is no fault. With a live deriver it is a warning, since "
    "releases up to 3.0.10 never flush by age. Depends on the batch thresholds.",
)
_FIXES = {
    "alive": "If this is Honcho 3.0.10 or older, upgrade or set DERIVER_FLUSH_ENABLED=true. "
    "Otherwise the deriver is behind, or its thresholds are not those assumed: pass --env-file.",
    "hung": "Restart the deriver. From 3.0.12 its model calls have a timeout.",
    "paused": "Resume derivation for this tenant.",
    "unclaimable": "Rebuild queue_item_batches as Honcho's migration does; the deriver claims "
    "work only from that table.",
}


def find(audit: Audit) -> Iterator[Finding]:
    now, thresholds = audit.as_of, audit.settings.thresholds
    late = [u for u in audit.work_units if u.lacks_batch_row or u.overdue(now, thresholds)]
    for workspace, units in by_workspace(late).items():
        state, why = audit.deriver.state(now, thresholds), audit.deriver.describe(now, thresholds)
        if stranded := sum(unit.items for unit in units if unit.lacks_batch_row):
            state = "unclaimable"
            why = f"No batch row covers {stranded:,} of them, so no deriver will claim those."
        items = sum(unit.items for unit in units)
        waited = duration(max(0, audit.age(units[0].oldest)))
        yield CHECK.finding(
            workspace,
            "deriver",
            f"Overdue in the queue: {counted(items, 'item')}, the oldest for {waited}. {why}",
            items,
            severity=Severity.WARNING if state == "alive" else Severity.ERROR,
            evidence=[f"queue item {unit.first_item}" for unit in units],
            fix=_FIXES.get(state, ""),
            more=command("pipeline", workspace=workspace),
        )
