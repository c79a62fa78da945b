from datetime import datetime, timedelta

from ..analysis import Audit, deriver_signs, require_own_queue, work_units
from ..findings import Check, Extent, Found, of_kind
from ..present.sentences.queue import deriver_status
from ..records import Record, by_workspace
from ..states import Flow, Life, Severity, Stage
from ..text import counted, duration, minute

CHECK = Check(
    "queue-stalled",
    31,
    Stage.QUEUE,
    Severity.ERROR,
    flow=Flow.STALLED,
    expects="work that is due is done within minutes",
)
_FIXES = {
    Life.ALIVE: "If this is Honcho 3.0.10 or older, upgrade or set DERIVER_FLUSH_ENABLED=true. "
    "Otherwise the deriver is behind, or its thresholds are not those assumed: pass --env-file.",
    Life.HUNG: "Restart the deriver. From 3.0.12 its model calls have a timeout.",
    Life.PAUSED: "Resume derivation for this tenant.",
}
_REBUILD = (
    "Rebuild queue_item_batches as Honcho's migration does; the deriver claims work only from "
    "that table."
)
_REKEY = (
    "Give that item a key of the form representation:WORKSPACE:SESSION:PEER, or mark it processed "
    "if its message was derived before. Then restart the deriver."
)
_LOOK = "Check that the deriver is running, and restart it if it is. New messages wait until then."
# Honcho schedules a sweep for an import that it failed to queue only for this long.
_LONGEST_IMPORT_WAIT = timedelta(hours=1)


class LateImports(Record):
    workspace: str
    messages: int
    oldest: datetime
    newest: datetime
    examples: list[str]


def find(audit: Audit) -> Found:
    now, thresholds = audit.scope.as_of, audit.settings.thresholds
    late = [unit for unit in work_units(audit) if unit.is_late(now, thresholds)]
    imports = list(_late_imports(audit))
    yield from imports
    if not (late or imports):
        yield from _unusual_silence(audit)
    for workspace, units in by_workspace(late).items():
        signs = deriver_signs(audit)
        state, why = signs.state(now, thresholds), deriver_status(signs, now, thresholds)
        if claimed := min(filter(None, (unit.claimed_at for unit in units)), default=None):
            why += (
                f" A worker claimed some at {minute(claimed)} and has not finished; Honcho frees "
                "such a claim only after DERIVER_STALE_SESSION_TIMEOUT_MINUTES."
            )
        if stranded := sum(unit.items for unit in units if unit.lacks_batch_row):
            why = f"No batch row covers {stranded:,} of them, so no deriver will claim those."
        fix = _REBUILD if stranded else _FIXES.get(state, "")
        if malformed := next((unit for unit in units if unit.is_malformed), None):
            why = (
                f"Queue item {malformed.first_item} has a work_unit_key that Honcho cannot parse, "
                "which can block a worker without an error."
            )
            fix = _REKEY
        items = sum(unit.items for unit in units)
        waited = duration(max(0, audit.scope.age(units[0].oldest)))
        yield CHECK.finding(
            workspace,
            ["deriver"],
            f"Overdue in the queue: {counted(items, 'item')}, the oldest for {waited}. {why}",
            items,
            severity=Severity.WARNING if state is Life.ALIVE and not stranded else Severity.ERROR,
            rows=[("", f"queue item {unit.first_item}") for unit in units],
            fix=fix,
            extent=Extent(newest=max(unit.newest for unit in units)),
            more=["pipeline"],
        )
    require_own_queue(audit, "waiting")


def _late_imports(audit: Audit) -> Found:
    before = audit.scope.as_of - _LONGEST_IMPORT_WAIT
    for row in audit.db.rows("checks/late_imports", LateImports, before=before):
        yield CHECK.finding(
            row.workspace,
            ["imports"],
            f"Imported and still not queued: {counted(row.messages, 'message')}, the oldest for "
            f"{duration(audit.scope.age(row.oldest))}.",
            row.messages,
            severity=Severity.WARNING,
            rows=of_kind("message", row.examples),
            fix="Check that the deriver is running, and read its log and the API's for the cause.",
            extent=Extent(newest=row.newest),
            more=["pipeline"],
        )


def _unusual_silence(audit: Audit) -> Found:
    now, thresholds, signs = audit.scope.as_of, audit.settings.thresholds, deriver_signs(audit)
    usual = signs.broken_rhythm(now, thresholds)
    if usual or signs.skips_cleanups(now, thresholds):
        before = (
            f" Before, it gave one about every {duration(usual.total_seconds())}." if usual else ""
        )
        yield CHECK.finding(
            None,
            ["deriver"],
            f"{deriver_status(signs, now, thresholds)}{before} No work is overdue yet.",
            keys=["heartbeat"],
            extent=Extent(newest=signs.last_seen),
            severity=Severity.INFO,
            heuristic=True,
            fix=_LOOK,
            more=["pipeline"],
        )
