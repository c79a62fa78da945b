from datetime import datetime

from ..analysis import Audit
from ..analysis.repeated_texts import MARGIN, repeated_texts
from ..findings import Check, Extent, Found, of_kind
from ..records import Record
from ..states import Severity, Stage
from ..text import counted, minute

CHECK = Check(
    "duplicate-messages",
    22,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    expects="each turn is stored once",
)
SHORTEST_BYTES = 20


class DoubledTurns(Record):
    workspace: str
    copies: int
    sessions: int
    last_at: datetime
    last_session: str
    examples: list[str]


def find(audit: Audit) -> Found:
    if (repeated := repeated_texts(audit)) == []:
        return
    values = {"shortest": SHORTEST_BYTES, "repeated": repeated, "margin": MARGIN}
    for row in audit.db.rows("checks/duplicate_messages", DoubledTurns, **values):
        yield CHECK.finding(
            row.workspace,
            ["messages"],
            f"{counted(row.copies, 'extra copy', 'extra copies')} of a turn in "
            f"{counted(row.sessions, 'session')}, most recently at {minute(row.last_at)}.",
            row.copies,
            rows=of_kind("message", row.examples),
            extent=Extent(newest=row.last_at),
            more=["messages", f"--session={row.last_session}"],
        )
