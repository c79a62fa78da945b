from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, counted, listed, minute

CHECK = Check(
    id="embedding-failed",
    rank=34,
    stage="deriver",
    severity=Severity.WARNING,
    finds="Messages or observations whose embedding failed for good, or has failed for 4 hours.",
    cost="Semantic search can never find these rows.",
    fix="Check that EMBEDDING_VECTOR_DIMENSIONS and the input limit fit the embedding model. "
    "Honcho does not retry a failed row, and keeps no error text: see the deriver's log.",
    limits="A missing vector alone is normal with an external vector store, so only the sync "
    "state counts. A change to another model of the same width leaves no trace.",
)


@dataclass(frozen=True)
class Stuck:
    workspace: str
    kind: str
    rows: int
    last_at: datetime
    examples: list[str]


def find(audit: Audit) -> Iterator[Finding]:
    if "message_embeddings.sync_state" not in audit.db.facts:
        raise Skipped("this source has no message_embeddings rows with a sync state")
    for workspace, rows in by_workspace(audit.db.rows("checks/embedding_failed", Stuck)).items():
        examples = [example for row in rows for example in row.examples]
        yield CHECK.finding(
            workspace,
            "embeddings",
            f"Embedding failed for {listed(counted(row.rows, row.kind) for row in rows)}, the "
            f"newest from {minute(max(row.last_at for row in rows))}.",
            sum(row.rows for row in rows),
            evidence=examples,
            more=command("trace", f"--id={examples[0]}", workspace=workspace),
        )
