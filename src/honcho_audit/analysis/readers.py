"""Which drawers are read, by --reader, the clients' files and Honcho's log."""

from collections.abc import Iterable

from ..errors import EmptyScopeError
from ..honcho import Drawer, Reader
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

    def only_maybe_reads(self, drawers: Iterable[Drawer]) -> bool:
        read = self.drawers.keys() & drawers
        return bool(read) and read <= self.in_doubt

    def surely_reads(self, drawer: Drawer) -> bool:
        return drawer in self.drawers and drawer not in self.unsure

    def in_workspace(self, workspace: str) -> list[Drawer]:
        return [drawer for drawer in self.drawers if drawer.workspace == workspace]

    def clients(self, drawers: Iterable[Drawer]) -> list[str]:
        return sorted({r.client for d in drawers for r in self.drawers.get(d, ()) if r.client})

    def unknown_in(self, workspaces: Iterable[str]) -> list[str]:
        """Those without a reader, where recall cannot be checked."""
        return sorted(set(workspaces) - {drawer.workspace for drawer in self.drawers})


@once
def readers_of(audit: Audit) -> Readers:
    readers = Readers({}, [], set(), set())
    of_clients = client_readers(audit) if audit.settings.clients_name_readers else []
    for reader in (*audit.settings.readers, *of_clients):
        read = drawers_read_by(audit, reader)
        found = [drawer for drawer in read if audit.scope.workspace in (None, drawer.workspace)]
        for drawer in (d for d in found if not _has_unknown_reader(audit, d.workspace)):
            readers.drawers.setdefault(drawer, []).append(reader)
        if not found and not reader.workspace:
            readers.warnings.append(reader_is_not_here(reader))
    if audit.settings.log and audit.settings.log_names_readers:
        logged = logged_readers(audit, audit.settings.log, readers.drawers)
        readers.unsure.update(logged.possible)
        readers.in_doubt.update(logged.possible, logged.unasked)
        readers.warnings.extend(logged.warnings)
        for drawer in (*logged.certain, *logged.possible):
            readers.drawers.setdefault(drawer, [Reader(*drawer, LOG_CLIENT)])
    return readers


def _has_unknown_reader(audit: Audit, workspace: str) -> bool:
    """A client that is not fully understood may read any drawer, until its readers are named."""
    settings, here = audit.settings, (None, workspace)
    unknown = any(c.may_read_anything and c.workspace in here for c in settings.clients)
    return unknown and not any(reader.workspace in here for reader in settings.readers)


@once
def client_readers(audit: Audit) -> list[Reader]:
    clients = audit.settings.clients
    needs_users = any(None in read for client in clients for read in client.reads)
    groups = load_session_groups(audit, talk=False, **UNSCOPED) if needs_users else []
    return list(dict.fromkeys(reader for client in clients for reader in client.readers(groups)))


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
