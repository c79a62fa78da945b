"""Which drawers Honcho's log shows to be read, and which it leaves possible."""

from collections import Counter
from collections.abc import Collection, Iterator

from ..honcho import Drawer
from ..honcho.log import Log
from ..present.sentences import readers as sentences
from ..records import Record
from .audit import Audit

FEW_READS = 5
# A peer with fewer than FEW_READS, and less than this share of all, may have been asked by hand.
_STRAY_SHARE = 0.02
Askers = set[tuple[str, str]]
"""Observers, each after its workspace."""


class Logged(Record):
    certain: list[Drawer]
    possible: list[Drawer]
    """The drawers of observers who were asked only in passing, or with a hidden target."""
    unasked: list[Drawer]
    """Those of the known drawers that no answered request can have read."""
    warnings: list[str]


def logged_readers(audit: Audit, log: Log, known: Collection[Drawer]) -> Logged:
    """`known` drawers are taken to be the hidden targets of their observers."""
    recalls, hiding, read = log.recalls, set(log.asked_blindly), log.read
    askers = {asker for asker in recalls if audit.scope.workspace in (None, asker[0])}
    names = sorted({name for _, name in askers})
    here = set(audit.db.rows("peer_names", lambda workspace, name: (workspace, name), names=names))
    unexplained = (here & askers) - {drawer[:2] for drawer in known}
    rare = min(FEW_READS, _STRAY_SHARE * recalls.total())
    strays = {asker for asker in unexplained if recalls[asker] < rare}
    certain = [drawer for drawer in read if drawer[:2] in here and drawer[:2] not in strays]
    possible = _drawers_of(audit, unexplained & hiding) | {d for d in read if d[:2] in strays}
    unasked = _unasked(log, sorted({d for d in known if d[:2] not in hiding}.difference(read)))
    warnings = [
        *_coverage(log, askers, askers - here),
        *_refusals(audit, log),
        *_doubts(audit, log, (unexplained & hiding) - strays, strays, unasked),
    ]
    return Logged(certain, sorted(possible - set(certain)), unasked, warnings)


def _unasked(log: Log, unseen: list[Drawer]) -> list[Drawer]:
    """The deriver's log alone says nothing of readers."""
    return [drawer for drawer in unseen if log.requests and not log.anywhere[drawer.workspace]]


def refusals_of(log: Log | None, drawer: Drawer) -> Counter[int]:
    """By status, if its observer is asked only in vain. Asking it is then no remedy."""
    asker = drawer.workspace, drawer.observer
    if not log or log.recalls[asker]:
        return Counter()
    return log.refused_reads.get(asker, Counter())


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


def _coverage(log: Log, askers: Askers, absent: Askers) -> Iterator[str]:
    if not askers:
        yield sentences.no_recall_in_log(
            some_were_refused=bool(log.refused_reads), has_requests=bool(log.requests)
        )
    elif log.recalls.total() < FEW_READS:
        yield sentences.few_recalls_in_log(log.recalls.total())
    if peers := sorted(f"{workspace}/{peer}" for workspace, peer in absent):
        yield sentences.unknown_peers_in_log(peers)


def _refusals(audit: Audit, log: Log) -> Iterator[str]:
    here = [key for key in log.refused_reads if audit.scope.workspace in (None, key[0])]
    if refused := sum(log.refused_reads[key].total() for key in here):
        observers = sorted({observer for _, observer in here})
        statuses = sorted({str(status) for key in here for status in log.refused_reads[key]})
        yield sentences.refused_recalls(refused, observers, statuses)


def _doubts(
    audit: Audit, log: Log, blind: Askers, strays: Askers, unasked: list[Drawer]
) -> Iterator[str]:
    if unasked:
        yield sentences.never_asked(unasked)
    if observers := sorted({observer for _, observer in strays}):
        yield sentences.seldom_asked(observers, FEW_READS, log.recalls.total())
    if observers := sorted({observer for _, observer in blind}):
        yield sentences.hidden_targets(observers)
    workspaces = [name for name in sorted(log.anywhere) if audit.scope.workspace in (None, name)]
    if calls := sum(log.anywhere[name] for name in workspaces):
        yield sentences.calls_to_any_drawer(calls, workspaces)
