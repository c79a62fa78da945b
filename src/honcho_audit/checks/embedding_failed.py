from datetime import datetime

from ..analysis import Audit
from ..findings import Check, Extent, Found, Unchecked
from ..records import Record, by_workspace
from ..states import Severity, Stage
from ..text import counted, listed, minute

CHECK = Check(
    "embedding-failed",
    34,
    Stage.DERIVER,
    Severity.WARNING,
    also_in=["pipeline"],
    expects="each row has a vector",
)


class Stuck(Record):
    workspace: str
    kind: str
    rows: int
    last_at: datetime
    examples: list[str]


def find(audit: Audit) -> Found:
    if "message_embeddings.sync_state" not in audit.db.facts:
        raise Unchecked("this source has no message_embeddings rows with a sync state")
    for workspace, rows in by_workspace(audit.db.rows("checks/embedding_failed", Stuck)).items():
        yield CHECK.finding(
            workspace,
            ["embeddings"],
            f"There is no vector for {listed(counted(row.rows, row.kind) for row in rows)}, the "
            f"newest from {minute(max(row.last_at for row in rows))}.",
            sum(row.rows for row in rows),
            extent=Extent(newest=max(row.last_at for row in rows)),
            rows=[(row.kind, example) for row in rows for example in row.examples],
            more=["trace", f"--id={rows[0].examples[0]}"],
        )
