from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.honcho.drawer import Drawer, InDrawer
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, counted, listed

CHECK = Check(
    id="unread-drawer",
    rank=12,
    stage="recall",
    severity=Severity.ERROR,
    finds="A peer who shares a session with a reader has observations that no reader's drawer "
    "holds, or all of a client's drawers are empty.",
    cost="Those observations are stored and never recalled.",
    fix="Have the client ask that drawer as well. Swapping one drawer for another only loses the "
    "other half.",
    limits="Needs readers. Copies count once, by content. Where a reader has a drawer about the "
    "peer, differences that dreams can cause do not count.",
    cause="split",
)


@dataclass(frozen=True)
class Unread(InDrawer):
    unread: int
    examples: list[str]


def unread_peers(audit: Audit) -> list[Unread]:
    asking = {(drawer.workspace, drawer.observer) for drawer in audit.readers}
    neighbours = {
        (room.workspace, member.peer)
        for room in audit.all_rooms
        if any((room.workspace, member.peer) in asking for member in room.members)
        for member in room.members
    }
    return audit.db.rows(
        "checks/unread_drawer",
        Unread,
        reader_workspaces=[drawer.workspace for drawer in audit.readers],
        reader_observers=[drawer.observer for drawer in audit.readers],
        reader_observed=[drawer.observed for drawer in audit.readers],
        workspaces=[workspace for workspace, _ in neighbours],
        peers=[peer for _, peer in neighbours],
    )


def find(audit: Audit) -> Iterator[Finding]:
    if not audit.readers:
        raise Skipped("recall was not checked: no reader is known here; name one with --reader")
    for workspace, rows in by_workspace(unread_peers(audit)).items():
        total = sum(row.unread for row in rows)
        read = [drawer for drawer in audit.readers if drawer.workspace == workspace]
        clients = sorted({r.client for drawer in read for r in audit.readers[drawer] if r.client})
        about = (
            rows[0].observed
            if len(rows) == 1
            else listed(f"{r.observed} ({r.unread:,})" for r in rows)
        )
        yield CHECK.finding(
            workspace,
            listed(row.observed for row in rows),
            f"No reader's drawer holds {counted(total, 'observation')} about {about}. "
            f"Read{f' by {listed(clients)}' * bool(clients)}: only {listed(map(str, read), 2)}.",
            total,
            key="",
            evidence=[example for row in rows for example in row.examples],
            fix=f"Have the client also ask {listed(row.drawer.chat_call for row in rows)}. "
            "Swapping one drawer for another only loses the other half.",
            more=command("drawers", rows[0].drawer.argument, workspace=workspace),
        )
    yield from _empty_readers(audit)


def _empty_readers(audit: Audit) -> Iterator[Finding]:
    # Readers named one by one are taken as one client's.
    by_client: dict[str | None, list[Drawer]] = defaultdict(list)
    for drawer, readers in audit.readers.items():
        for client in {reader.client for reader in readers}:
            by_client[client].append(drawer)
    for client, drawers in by_client.items():
        if not any(map(audit.size_of, drawers)):
            name = client or "the reader"
            yield CHECK.finding(
                drawers[0].workspace,
                name,
                f"Every drawer that {name} reads is empty: {listed(map(str, drawers))}.",
                len(drawers),
                evidence=[drawer.argument for drawer in drawers],
                fix="Point the client at a drawer that is filled, and check its workspace and "
                "peer names.",
                more=command("drawers"),
            )
