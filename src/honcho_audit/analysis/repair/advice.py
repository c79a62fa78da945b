"""Repairs in words that fit the known clients, and within Honcho's limits."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ...honcho import Change, Client, Drawer, Repair
from ...honcho.plugins import how_to_read, how_to_turn_on
from ...records import Record
from ...text import named
from ..audit import Audit, once
from ..readers import readers_of
from ..rooms import rooms_of


@once
def _plugins(audit: Audit) -> list[Client]:
    return [client for client in audit.settings.clients if not client.heuristic and client.reads]


def _drawers_read(audit: Audit, client: Client) -> list[Drawer]:
    readers = readers_of(audit)
    return [drawer for drawer in readers.drawers if client.name in readers.clients([drawer])]


def asking_repair(audit: Audit, drawers: Sequence[Drawer], agents: Collection[str] = ()) -> Repair:
    """For drawers of one workspace. With `agents`, only their plugins are concerned."""
    readers, workspace = readers_of(audit), drawers[0].workspace
    sentences: list[str] = []
    copy_into: list[Drawer] = []
    for client in (client for client in _plugins(audit) if client.workspace == workspace):
        read = _drawers_read(audit, client)
        if agents and client.agent not in agents:
            continue
        for drawer in (drawer for drawer in drawers if drawer not in readers.drawers):
            others = [other for other in read if other.observed == drawer.observed]
            if others or drawer.observed == client.agent or _only_plugins(audit, workspace):
                sentences.append(how_to_read(client, drawer, read))
                copy_into += others if drawer.is_own else ()
    return Repair(drawers, (), copy_into, " ".join(list(dict.fromkeys(sentences))[:3]))


def _only_plugins(audit: Audit, workspace: str) -> bool:
    readers, plugins = readers_of(audit), {client.name for client in _plugins(audit)}
    drawers = readers.in_workspace(workspace)
    return all(reader.client in plugins for d in drawers for reader in readers.drawers[d])


def asking_advice(audit: Audit, repair: Repair, usual: str) -> str:
    """`usual` is for a client whose calls can be edited."""
    if repair.by_plugin and _only_plugins(audit, repair.ask[0].workspace):
        return repair.by_plugin
    return f"{usual} {repair.by_plugin}".strip()


class Feasible(Record):
    change: Change
    """Without the sessions in which Honcho would refuse it."""
    notes: list[str]


def feasible(audit: Audit, changes: Iterable[Change]) -> list[Feasible]:
    limit, result = audit.settings.thresholds.observers_limit, []
    observers = Counter[tuple[str, str]]()
    for room in rooms_of(audit).all:
        watching = sum(m.active and m.observe_others.effective for m in room.members)
        observers.update({(room.workspace, session): watching for session in room.sessions})
    for change in changes:
        notes = [
            how_to_turn_on(client, change.peer, change.setting)
            for client in _plugins(audit)
            if change.value and client.workspace == change.workspace
        ]
        if change.value and change.setting == "observe_others":
            full = {name for name in change.sessions if observers[change.workspace, name] >= limit}
            change = replace(change, sessions=[s for s in change.sessions if s not in full])
            observers.update((change.workspace, session) for session in change.sessions)
            if full:
                notes.append(
                    f"Left out: {named('session', sorted(full))}, where Honcho would refuse more "
                    f"than {limit} observers. Raise SESSION_OBSERVERS_LIMIT, or ask each "
                    "speaker's own drawer."
                )
        result.append(Feasible(change, list(dict.fromkeys(filter(None, notes)))))
    return result
