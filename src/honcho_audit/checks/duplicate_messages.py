from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted, minute

CHECK = Check(
    id="duplicate-messages",
    rank=22,
    stage="capture",
    severity=Severity.WARNING,
    finds="Turns stored again in the same session within 5 seconds, with the same client "
    "timestamp, or by claude-honcho 0.2.2 at the end of a session.",
    cost="Each copy is derived again, which costs tokens and gives that turn too much weight.",
    fix="Upgrade the client: two of its writers send the same turn. Stored copies stay.",
    limits="A text under 20 bytes counts only if the other speaker's turn was repeated with it. "
    "Tool notes and cloned sessions do not count.",
    heuristic=True,
)
SHORTEST_BYTES = 20


@dataclass(frozen=True)
class Copies:
    workspace: str
    copies: int
    sessions: int
    last_at: datetime
    last_session: str
    examples: list[str]


def find(audit: Audit) -> Iterator[Finding]:
    for row in audit.db.rows("checks/duplicate_messages", Copies, shortest=SHORTEST_BYTES):
        yield CHECK.finding(
            row.workspace,
            "messages",
            f"{counted(row.copies, 'extra copy', 'extra copies')} of a turn in "
            f"{counted(row.sessions, 'session')}, most recently at {minute(row.last_at)}.",
            row.copies,
            evidence=row.examples,
            more=command("messages", f"--session={row.last_session}", workspace=row.workspace),
        )
