"""Which drawers are read, by --reader, the clients' files and Honcho's log."""

from collections.abc import Iterable
from dataclasses import field

from ..errors import EmptyScopeError
from ..honcho import Client, Drawer, Reader, SessionGroup
from ..honcho.log import LOG_CLIENT
from ..present.sentences.readers import reader_is_not_here
from ..records import Record
from ..settings.scope import UNSCOPED
from ..text import listed
from .audit import Audit, once, require, workspaces_with
from .logged_readers import logged_readers
from .session_groups import load_session_groups


class Readers(Record):
    drawers: dict[Drawer, list[Reader]]
    warnings: list[str]
    unsure: set[Drawer]
    """Those that only may be read, since the log hides a call's target or has very few."""
    in_doubt: set[Drawer]
    """Those, and the ones that a client is said to read but no call in the log does."""
    cards: dict[Drawer, list[Reader]] = field(default_factory=dict)
    """Those who fetch a drawer's card, and none of its observations."""
    beside_unknown: dict[Drawer, list[Reader]] = field(default_factory=dict)
    """What the known clients read where one that is not understood may read the rest."""

    def only_maybe_reads(self, drawers: Iterable[Drawer]) -> bool:
        read = self.drawers.keys() & drawers
        return bool(read) and read <= self.in_doubt

    def surely_reads(self, drawer: Drawer) -> bool:
        return drawer in self.drawers and drawer not in self.unsure

    def in_workspace(self, workspace: str) -> list[Drawer]:
        return [drawer for drawer in self.drawers if drawer.workspace == workspace]

    def clients(self, drawers: Iterable[Drawer]) -> list[str]:
        read = (self.drawers, self.beside_unknown)
        return _names(reader for d in drawers for known in read for reader in known.get(d, ()))

    def card_clients(self, drawers: Iterable[Drawer]) -> list[str]:
        return _names(reader for drawer in drawers for reader in self.cards.get(drawer, ()))

    def unknown_in(self, workspaces: Iterable[str]) -> list[str]:
        """Those without a reader, where recall cannot be checked."""
        return sorted(set(workspaces) - {drawer.workspace for drawer in self.drawers})


def _names(readers: Iterable[Reader]) -> list[str]:
    return sorted({reader.client for reader in readers if reader.client})


@once
def readers_of(audit: Audit) -> Readers:
    readers = Readers({}, [], set(), set())
    of_clients = client_readers(audit) if audit.settings.clients_name_readers else []
    for reader in (*audit.settings.readers, *of_clients):
        found = _in_scope(audit, reader)
        for drawer in found:
            if not (unknown := unknown_readers(audit, drawer.workspace)):
                readers.drawers.setdefault(drawer, []).append(reader)
            elif not any(client.partly_read for client in unknown):
                readers.beside_unknown.setdefault(drawer, []).append(reader)
        if not found and not reader.workspace:
            readers.warnings.append(reader_is_not_here(reader))
    for reader in card_readers(audit) if audit.settings.clients_name_readers else []:
        for drawer in _in_scope(audit, reader):
            if not unknown_readers(audit, drawer.workspace):
                readers.cards.setdefault(drawer, []).append(reader)
    if audit.settings.log and audit.settings.log_names_readers:
        logged = logged_readers(audit, audit.settings.log, readers.drawers)
        readers.unsure.update(logged.possible)
        readers.in_doubt.update(logged.possible, logged.unasked)
        readers.warnings.extend(logged.warnings)
        for drawer in (*logged.certain, *logged.possible):
            readers.drawers.setdefault(drawer, [Reader(*drawer, LOG_CLIENT)])
    return readers


def _in_scope(audit: Audit, reader: Reader) -> list[Drawer]:
    read = drawers_read_by(audit, reader)
    return [drawer for drawer in read if audit.scope.workspace in (None, drawer.workspace)]


def unknown_readers(audit: Audit, workspace: str) -> list[Client]:
    """A client that is not fully understood may read any drawer, until its readers are named."""
    if any(reader.workspace in (None, workspace) for reader in audit.settings.readers):
        return []
    return [c for c in audit.settings.clients if c.may_read_anything and c.may_be_in(workspace)]


@once
def _groups_of_users(audit: Audit) -> list[SessionGroup]:
    reads = (read for client in audit.settings.clients for read in (*client.reads, *client.cards))
    needs_users = any(None in read for read in reads)
    return load_session_groups(audit, talk=False, **UNSCOPED) if needs_users else []


@once
def client_readers(audit: Audit) -> list[Reader]:
    clients, groups = audit.settings.clients, _groups_of_users(audit)
    return list(dict.fromkeys(reader for client in clients for reader in client.readers(groups)))


def card_readers(audit: Audit) -> list[Reader]:
    groups = _groups_of_users(audit)
    return [reader for client in audit.settings.clients for reader in client.card_readers(groups)]


def drawers_read_by(audit: Audit, reader: Reader) -> list[Drawer]:
    peers = (reader.observer, reader.observed)
    # A client's file says what it asks for; that Honcho lacks the peer is then a finding.
    if reader.client and reader.workspace:
        return [reader.drawer_in(reader.workspace)]
    if not reader.client:
        for peer in peers:
            require(audit, "workspace", reader.workspace)
            require(audit, "peer", peer, reader.workspace)
    homes = [set(workspaces_with(audit, "peer", peer, reader.workspace)) for peer in peers]
    if not reader.client and not homes[0] & homes[1]:
        raise EmptyScopeError(f"No workspace has both {listed(peers)}.", "Correct the reader.")
    return [reader.drawer_in(name) for name in sorted(homes[0] & homes[1] or homes[0])]
