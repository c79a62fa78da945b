"""Withholds each repair that would spread the memory of a peer who is several people."""

from dataclasses import replace

from ..analysis import Audit, once, session_groups_of
from ..analysis.ignoring import heeded
from ..concerns import NO_REPAIR
from ..findings import Finding
from ..honcho import Change
from ..text import listed
from . import merged_people


@once
def merged_peers(audit: Audit) -> set[tuple[str | None, str]]:
    if merged_people.CHECK.id in audit.settings.skip:
        return set()
    findings = heeded(audit.settings, merged_people.everywhere(audit))
    return {(finding.workspace, peer) for finding in findings for peer in finding.subjects}


def merged_peers_opened_by(audit: Audit, change: Change) -> set[str]:
    if not (change.setting == "observe_others" and change.value and merged_peers(audit)):
        return set()
    sessions = set(change.sessions)
    return {
        member.peer
        for group in session_groups_of(audit).by_workspace.get(change.workspace, ())
        if not sessions.isdisjoint(group.sessions)
        for member in group.participants
        if member.peer != change.peer and (change.workspace, member.peer) in merged_peers(audit)
    }


def without_leak(audit: Audit, finding: Finding) -> Finding:
    """Reading or copying more of a peer that is several people spreads their facts further."""
    drawers = (*finding.repair.ask, *finding.repair.copy_into)
    peers = {d.observed for d in drawers if (d.workspace, d.observed) in merged_peers(audit)}
    peers.update(*(merged_peers_opened_by(audit, change) for change in finding.repair.changes))
    if not peers:
        return finding
    fix = (
        f"Settle {merged_people.CHECK.id} for {listed(sorted(peers))} first, or skip or ignore "
        "that check if it is wrong: the usual repair would give one person's memory to the others."
    )
    return replace(finding, fix=fix, next_step=replace(finding.next_step, repair=NO_REPAIR))
