from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.drawer import Drawer
from honcho_audit.honcho.roles import looks_like_agent
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, listed

CHECK = Check(
    id="misfiled-subject",
    rank=40,
    stage="deriver",
    severity=Severity.WARNING,
    finds="Observations about one peer sit in a drawer about another.",
    cost="Asking about the first peer misses them, and the second is credited with another's life.",
    fix="The drawer follows the speaker, not the subject. If the speaker is an agent whose own "
    "drawer nobody needs, turn its observe_me off; that also stops its own facts from being kept.",
    limits="Needs 3 observations that open with a fellow member's name and never name the drawer's "
    "own peer. Users often speak of their agent, so that way round it needs 5% of the drawer too.",
    heuristic=True,
)
FEWEST = 3
SHARE_ABOUT_AN_AGENT = 0.05


@dataclass(frozen=True)
class Misfiled:
    workspace: str
    observed: str
    subject: str
    misfiled: int
    examples: list[str]
    content: str


def find(audit: Audit) -> Iterator[Finding]:
    agents = {
        (room.workspace, member.peer)
        for room in audit.all_rooms
        for member in room.members
        if looks_like_agent(member)
    }

    def matters(row: Misfiled) -> bool:
        size = audit.size_of(Drawer(row.workspace, row.observed, row.observed))
        share = SHARE_ABOUT_AN_AGENT if (row.workspace, row.subject) in agents else 0
        return row.misfiled >= max(FEWEST, size * share)

    found = filter(matters, audit.db.rows("checks/misfiled_subject", Misfiled))
    for workspace, rows in by_workspace(found).items():
        pairs = listed(f"{r.misfiled:,} about {r.subject} under {r.observed}" for r in rows)
        yield CHECK.finding(
            workspace,
            listed(dict.fromkeys(row.observed for row in rows)),
            f"Observations are filed under the speaker instead of their subject: {pairs}.",
            sum(row.misfiled for row in rows),
            key="",
            evidence=[example for row in rows for example in row.examples],
            quotes=[audit.quoter.excerpt(row.content) for row in rows[:2]],
            more=command("drawers", rows[0].observed, workspace=workspace),
        )
