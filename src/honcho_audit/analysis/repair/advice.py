"""Repairs that fit the known clients, and stay within Honcho's limits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import product

from ...honcho import Change, Client, Drawer, Repair
from ...present.sentences.plugins import how_to_read, how_to_turn_on
from ...present.sentences.repairs import PERHAPS_SCHEMA_2, too_many_observers
from ...records import Record
from ..audit import Audit, once
from ..logged_readers import refusals_of
from ..readers import readers_of
from ..review.judged import faults_of
from ..session_groups import session_groups_of


@once
def _plugins(audit: Audit) -> list[Client]:
    return [client for client in audit.settings.clients if not client.heuristic and client.reads]


@once
def _drawers_read(audit: Audit) -> dict[tuple[str | None, str], list[Drawer]]:
    """By the client that reads them and the peer that they are about."""
    read = defaultdict(list)
    for drawer, readers in readers_of(audit).drawers.items():
        for client in {reader.client for reader in readers}:
            read[client, drawer.observed].append(drawer)
    return read


@once
def _read_by_hooks(audit: Audit) -> set[str]:
    """The workspaces in which some reader's calls can be edited."""
    plugins, read = {client.name for client in _plugins(audit)}, _drawers_read(audit).items()
    return {d.workspace for (client, _), drawers in read if client not in plugins for d in drawers}


@once
def _peers_with_faults(audit: Audit) -> set[tuple[str, str]]:
    return {(one.entry.workspace, one.entry.observed) for one in faults_of(audit).values()}


def holds_judged_rows(audit: Audit, drawers: Iterable[Drawer]) -> bool:
    return any((d.workspace, d.observed) in _peers_with_faults(audit) for d in drawers)


def asking_repair(audit: Audit, drawers: Sequence[Drawer], agents: Collection[str] = ()) -> Repair:
    """For drawers of one workspace. With `agents`, only their plugins are concerned."""
    workspace, read = drawers[0].workspace, readers_of(audit).drawers
    plugins = [
        c for c in _plugins(audit) if c.workspace == workspace and (c.agent in agents or not agents)
    ]
    sentences: list[str] = []
    copy_into: list[Drawer] = []
    for client, drawer in product(plugins, (d for d in drawers if d not in read)):
        instead = _drawers_read(audit).get((client.name, drawer.observed), [])
        if instead or drawer.observed == client.agent or workspace not in _read_by_hooks(audit):
            sentences.append(how_to_read(client, drawer, instead))
            if drawer.is_own:
                copy_into += instead
    refusals = refusals_of(audit.settings.log, drawers[0])
    return Repair(
        ask=drawers,
        copy_into=copy_into,
        by_plugin=" ".join(list(dict.fromkeys(sentences))[:3]),
        has_editable_client=workspace in _read_by_hooks(audit),
        refused_calls=refusals.total(),
        refused_with=tuple(sorted(refusals)),
        holds_judged_rows=holds_judged_rows(audit, drawers),
    )


class Feasible(Record):
    change: Change
    """Without the sessions in which Honcho would refuse it."""
    notes: list[str]


@once
def _sessions_in_scopes(audit: Audit) -> set[tuple[str, str]]:
    groups = (
        group for group in session_groups_of(audit).all if any(m.is_scope for m in group.members)
    )
    return {(group.workspace, session) for group in groups for session in group.sessions}


def _may_be_schema_2(audit: Audit, change: Change) -> bool:
    """The rows alone cannot tell, and a file that names the peer settles it."""
    if any((c.workspace, c.agent) == (change.workspace, change.peer) for c in _plugins(audit)):
        return False
    return any((change.workspace, name) in _sessions_in_scopes(audit) for name in change.sessions)


def feasible(audit: Audit, changes: Iterable[Change]) -> list[Feasible]:
    limit, result = audit.settings.thresholds.observers_limit, []
    observers = Counter[tuple[str, str]]()
    for group in session_groups_of(audit).all:
        watching = sum(m.active and m.observe_others.effective for m in group.members)
        observers.update({(group.workspace, session): watching for session in group.sessions})
    for change in changes:
        notes = [
            how_to_turn_on(client, change.peer, change.setting)
            for client in _plugins(audit)
            if change.value and client.workspace == change.workspace
        ]
        if change.value and change.setting == "observe_others":
            if _may_be_schema_2(audit, change):
                notes.append(PERHAPS_SCHEMA_2)
            full = {name for name in change.sessions if observers[change.workspace, name] >= limit}
            change = replace(change, sessions=[s for s in change.sessions if s not in full])
            observers.update((change.workspace, session) for session in change.sessions)
            if full:
                notes.append(too_many_observers(sorted(full), limit))
        result.append(Feasible(change, list(dict.fromkeys(filter(None, notes)))))
    return result
