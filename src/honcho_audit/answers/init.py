"""`audit init`: what the database suggests for a first honcho-audit.toml."""

from collections.abc import Collection, Mapping, Sequence

from ..analysis import Audit, comparison_of, drawers_of, readers_of, require_rows, session_groups_of
from ..checks.catalog import checks_of
from ..checks.running import run_checks
from ..errors import AuditError
from ..honcho import Drawer
from ..states import Outcome
from .base import Answer
from .rows import DrawerSize


class InitAnswer(Answer):
    findings_can_fail = False

    schema: str
    workspaces: Sequence[str]
    drawers: Sequence[DrawerSize]
    agents: Sequence[str]
    read: Mapping[Drawer, Sequence[str]]
    """With the clients that read each."""
    maybe_read: Collection[Drawer]


def init_answer(audit: Audit) -> InitAnswer:
    require_rows(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    for result in (result for result in checks if result.outcome is Outcome.ERRORED):
        raise AuditError(
            f"Check {result.id} could not run, so nothing was written.", result.reason or ""
        )
    roles = [item for roles in comparison_of(audit).roles.values() for item in roles.items()]
    agents = {peer for peer, role in roles if role.kind == "agent" and role.basis != "reference"}
    sizes = (DrawerSize(drawer, row.observations) for drawer, row in drawers_of(audit).items())
    readers = readers_of(audit)
    return InitAnswer(
        schema=audit.db.schema,
        workspaces=list(session_groups_of(audit).by_workspace),
        drawers=sorted(sizes, key=lambda row: -row.observations),
        agents=sorted(agents),
        read={drawer: readers.clients([drawer]) for drawer in readers.drawers},
        maybe_read=readers.in_doubt,
        findings=findings,
        checks=checks,
    )
