from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from ..analysis import Audit, readers_of, session_groups_of, size_of
from ..analysis.repair.advice import asking_repair
from ..concerns import AuditCommand
from ..findings import ROUTING, Check, Extent, Found, of_kind
from ..honcho import Drawer, InDrawer, SessionGroup
from ..honcho.log import LOG_CLIENT
from ..present.sentences.repairs import how_to_ask
from ..records import by_workspace, columns
from ..states import Need, Severity, Stage
from ..text import counted, listed
from . import expected_fact
from .as_shipped import as_a_note, is_unread_as_shipped

CHECK = Check(
    "unread-drawer",
    12,
    Stage.RECALL,
    Severity.ERROR,
    cause="split",
    also_in=ROUTING,
    needs=[Need.READERS],
    relies_on=[expected_fact.CHECK],
    expects="each observation is in a drawer that is read",
)


class Unread(InDrawer):
    unread: int
    last_at: datetime
    examples: list[str]


def _unread_peers(audit: Audit, read: Collection[Drawer]) -> list[Unread]:
    asking = {(drawer.workspace, drawer.observer) for drawer in read}
    neighbours = {
        (group.workspace, member.peer)
        for group in session_groups_of(audit).all
        if any((group.workspace, member.peer) in asking for member in group.members)
        for member in group.members
    }
    values = columns(read, "reader_workspaces", "reader_observers", "reader_observed")
    values |= columns(neighbours, "workspaces", "peers")
    return audit.db.rows("checks/unread_drawer", Unread, **values)


def _groups_by_speaker(audit: Audit, workspace: str) -> dict[str, list[SessionGroup]]:
    spoke_in: dict[str, list[SessionGroup]] = defaultdict(list)
    for group in session_groups_of(audit).by_workspace.get(workspace, ()):
        for member in group.members:
            if member.spoke:
                spoke_in[member.peer].append(group)
    return spoke_in


def find(audit: Audit) -> Found:
    readers = readers_of(audit)
    for workspace, rows in by_workspace(_unread_peers(audit, readers.drawers)).items():
        read = readers.in_workspace(workspace)
        clients = listed(readers.clients(read))
        bound = "only" if readers.unsure.isdisjoint(read) else "at most"
        asked = f"Read{clients and f' by {clients}'}: {bound} {listed(map(str, read), 2)}."
        spoke_in = _groups_by_speaker(audit, workspace)
        for row in rows:
            repair = asking_repair(audit, [row.drawer])
            usual = (
                f"Have the client also ask {row.drawer.chat_call}. Swapping one drawer for "
                "another only loses the other half."
            )
            finding = CHECK.finding(
                workspace,
                [row.observed],
                f"No reader's drawer holds {counted(row.unread, 'observation')} about "
                f"{row.observed}. {asked}",
                row.unread,
                keys=[f"about {row.observed}"],
                extent=Extent(newest=row.last_at),
                rows=of_kind("observation", row.examples),
                fix=how_to_ask(repair, usual),
                more=["drawers", row.drawer.argument],
                repair=repair,
            )
            own = spoke_in.get(row.observed, [])
            yield as_a_note(finding) if is_unread_as_shipped(audit, own, row.observed) else finding
    yield from _empty_readers(audit)


def _empty_readers(audit: Audit) -> Found:
    # Readers named one by one are taken as one client's.
    by_client: dict[str | None, list[Drawer]] = defaultdict(list)
    for drawer, readers in readers_of(audit).drawers.items():
        for client in {reader.client for reader in readers}:
            by_client[client].append(drawer)
    # The log is credited only with drawers that no other reader explains.
    if len(by_client) > 1:
        by_client.pop(LOG_CLIENT, None)
    for client, drawers in by_client.items():
        if not any(size_of(audit, drawer) for drawer in drawers):
            name = client or "the reader"
            yield CHECK.finding(
                drawers[0].workspace,
                [name],
                f"Every drawer that {name} reads is empty: {listed(map(str, drawers))}.",
                len(drawers),
                rows=[("drawer", drawer.argument) for drawer in drawers],
                cost="That client recalls nothing.",
                fix="Point the client at a drawer that is filled, and check its workspace and "
                "peer names.",
                more=AuditCommand(("drawers",)),
            )
