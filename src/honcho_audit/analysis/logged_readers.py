"""Which drawers Honcho's log shows to be read, and which it leaves possible."""

from collections.abc import Collection, Iterator

from ..honcho import Drawer
from ..honcho.log import Log
from ..records import Record
from ..text import counted, listed, named
from .audit import Audit

FEW_READS = 5
Askers = set[tuple[str, str]]
"""Observers, each after its workspace."""


class Logged(Record):
    certain: list[Drawer]
    possible: list[Drawer]
    """The drawers of observers who were asked with a target that the log hides."""
    warnings: list[str]


def logged_readers(audit: Audit, log: Log, known: Collection[Drawer]) -> Logged:
    """`known` drawers are taken to be the hidden targets of their observers."""
    askers = {*(drawer[:2] for drawer in log.read), *log.asked_blindly}
    askers = {asker for asker in askers if audit.scope.workspace in (None, asker[0])}
    names = sorted({name for _, name in askers})
    here = set(audit.db.rows("peer_names", lambda workspace, name: (workspace, name), names=names))
    certain = [drawer for drawer in log.read if drawer[:2] in here]
    blind = (here & set(log.asked_blindly)) - {drawer[:2] for drawer in known}
    possible = sorted(_drawers_of(audit, blind) - set(certain))
    return Logged(certain, possible, list(_warnings(audit, log, askers, askers - here, blind)))


def _drawers_of(audit: Audit, askers: Askers) -> set[Drawer]:
    if not askers:
        return set()
    workspaces, observers = {asker[0] for asker in askers}, {asker[1] for asker in askers}
    rows = audit.db.rows("drawers_of_observers", Drawer, observers=sorted(observers))
    # A call's body can name a scope, whose drawer is then read in place of the observer's.
    held = (
        drawer
        for drawer in rows
        if drawer[:2] in askers
        or (drawer.observer.startswith("scope.") and drawer.workspace in workspaces)
    )
    return {*held, *(Drawer(workspace, peer, peer) for workspace, peer in askers)}


def _warnings(
    audit: Audit, log: Log, askers: Askers, absent: Askers, blind: Askers
) -> Iterator[str]:
    if not askers:
        yield "The log shows no recall here, so it names no reader. The API server logs those."
    elif (reads := log.named.total() + max(log.hidden.total(), log.explained.total())) < FEW_READS:
        yield f"The log has only {counted(reads, 'recall')}. A longer one may show more readers."
    if peers := sorted(f"{workspace}/{peer}" for workspace, peer in absent):
        yield (
            f"The log asks {named('peer', peers)}, which this database lacks. Check that both "
            "come from one Honcho."
        )
    if observers := sorted({observer for _, observer in blind}):
        yield (
            f"The log hides the target of calls to {listed(observers)}, so any drawer of theirs "
            "may be read, and all count as read. --reader or --client says which one is."
        )
    workspaces = [name for name in sorted(log.anywhere) if audit.scope.workspace in (None, name)]
    if calls := sum(log.anywhere[name] for name in workspaces):
        yield (
            f"The log has {counted(calls, 'call')} to conclusions or workspace chat in "
            f"{named('workspace', workspaces)}. These can read any drawer and count as no reader; "
            "if a client recalls that way, name its drawers with --reader."
        )
