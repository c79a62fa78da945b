from ..analysis import Audit
from ..findings import Check, Extent, Found, of_kind
from ..honcho.retrieval import SCOPE_PREFIX
from ..records import Record
from ..states import Severity, Stage
from ..text import counted

CHECK = Check(
    "backfill-failed",
    34,
    Stage.DRAWER,
    Severity.WARNING,
    also_in=["pipeline", "drawers"],
    expects="a scope gets what its sessions gave before they joined it",
)


class FailedBackfill(Record):
    workspace: str
    scope: str
    sessions: list[str]


def find(audit: Audit) -> Found:
    for row in audit.db.rows("checks/backfill_failed", FailedBackfill):
        yield CHECK.finding(
            row.workspace,
            [row.scope],
            f"Honcho failed to copy the observations of {counted(len(row.sessions), 'session')} "
            f"into scope {row.scope.removeprefix(SCOPE_PREFIX)}.",
            len(row.sessions),
            rows=of_kind("session", row.sessions),
            extent=Extent(rows=[[session] for session in row.sessions]),
            more=["pipeline"],
        )
