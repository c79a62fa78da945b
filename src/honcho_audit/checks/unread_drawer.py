from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from ..analysis import Audit, readers_of, session_groups_of, size_of
from ..analysis.readers import Readers, unknown_readers
from ..analysis.repair.advice import asking_repair
from ..concerns import NO_REPAIR, AuditCommand
from ..findings import ROUTING, Check, Extent, Finding, Found, of_kind
from ..honcho import Client, Drawer, InDrawer, SessionGroup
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
    asking = {drawer[:2] for drawer in (*read, *readers_of(audit).cards)}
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


def _what_is_read(readers: Readers, read: list[Drawer], cards: list[Drawer]) -> str:
    sentences = []
    if read:
        clients = listed(readers.clients(read))
        bound = "only" if readers.unsure.isdisjoint(read) else "at most"
        sentences.append(
            f"Read{clients and f' by {clients}'}: {bound} {listed(map(str, read), 2)}."
        )
    if cards:
        clients = listed(readers.card_clients(cards))
        sentences.append(f"Read by {clients}: only the card of {listed(map(str, cards), 2)}.")
    return " ".join(sentences)


def _unless_read_by(unknown: list[Client], finding: Finding, row: Unread, asked: str) -> Finding:
    """It is true of the known clients only, so it fails no gate and offers no repair."""
    names = listed(client.name for client in unknown)
    return replace(
        finding,
        severity=Severity.WARNING,
        heuristic=True,
        message=f"No known client reads {counted(row.unread, 'observation')} about "
        f"{row.observed}, though {names} may. {asked}",
        cost="The known clients never recall those observations.",
        fix=f"Name the drawers of {names} with --reader, to have this settled.",
        next_step=replace(finding.next_step, repair=NO_REPAIR),
    )


def find(audit: Audit) -> Found:
    readers = readers_of(audit)
    known = readers.drawers | readers.beside_unknown
    for workspace, rows in by_workspace(_unread_peers(audit, known)).items():
        read = [drawer for drawer in known if drawer.workspace == workspace]
        cards = [drawer for drawer in readers.cards if drawer.workspace == workspace]
        # A log shows the calls of every client, so it speaks for an unknown one too.
        unknown = [] if readers.in_workspace(workspace) else unknown_readers(audit, workspace)
        asked = _what_is_read(readers, read, cards)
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
            if unknown:
                finding = _unless_read_by(unknown, finding, row, asked)
            elif any(drawer.observed == row.observed and drawer not in read for drawer in cards):
                # Dreams put some of them on the card, which may be all that is wanted.
                finding = replace(finding, severity=Severity.WARNING)
            own = spoke_in.get(row.observed, [])
            yield as_a_note(finding) if is_unread_as_shipped(audit, own, row.observed) else finding
    yield from _empty_readers(audit)


def _empty_readers(audit: Audit) -> Found:
    # Readers named one by one are taken as one client's.
    by_client: dict[str | None, list[Drawer]] = defaultdict(list)
    known = readers_of(audit)
    for read in (known.drawers, known.beside_unknown, known.cards):
        for drawer, readers in read.items():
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
