from ..analysis import Audit, session_groups_of, size_of
from ..findings import Check, Found, of_kind, rows_named
from ..honcho import Drawer
from ..records import Record, by_workspace, grouped
from ..states import Severity, Stage
from ..text import listed

CHECK = Check(
    "misfiled-subject",
    40,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    expects="observations are in a drawer about their subject",
)
FEWEST = 3
SHARE_ABOUT_AN_AGENT = 0.05


class Misfiled(Record):
    workspace: str
    observed: str
    subject: str
    misfiled: int
    examples: list[str]
    content: str


def find(audit: Audit) -> Found:
    agents = session_groups_of(audit).agents()

    def matters(row: Misfiled) -> bool:
        if row.misfiled < FEWEST or (row.workspace, row.subject) not in agents:
            return row.misfiled >= FEWEST
        size = size_of(audit, Drawer(row.workspace, row.observed, row.observed))
        return row.misfiled >= size * SHARE_ABOUT_AN_AGENT

    found = filter(matters, audit.db.rows("checks/misfiled_subject", Misfiled))
    for workspace, every in by_workspace(found).items():
        by_speaker = grouped(every, lambda row: row.observed)
        for speaker, rows in by_speaker.items():
            pairs = listed(f"{r.misfiled:,} about {r.subject} under {speaker}" for r in rows)
            ids = [row_id for row in rows for row_id in row.examples]
            yield CHECK.finding(
                workspace,
                [speaker],
                f"Observations are filed under the speaker instead of their subject: {pairs}.",
                sum(row.misfiled for row in rows),
                rows=of_kind("observation", ids),
                quotes=[row.content for row in rows],
                extent=rows_named(ids),
                doubted_observations=ids,
                more=["drawers", speaker],
            )
