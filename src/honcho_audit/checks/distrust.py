"""What no repair may spread: observations that a check doubts, and those of merged people."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ..analysis import Audit, once, rooms_of
from ..analysis.ignoring import heeded
from ..analysis.meaning.sources import sources_of
from ..analysis.repair.copies import Missing
from ..analysis.rows import Link
from ..findings import NO_REPAIR, Finding, Partial
from ..honcho import Change
from ..text import listed
from . import (
    machine_text,
    merged_people,
    misfiled_subject,
    prompt_example,
    relayed_message,
    ungrounded_value,
    wrong_speaker,
)

_DOUBTING = (
    machine_text,
    relayed_message,
    wrong_speaker,
    misfiled_subject,
    ungrounded_value,
    prompt_example,
)


@once
def _merged(audit: Audit) -> set[tuple[str | None, str]]:
    if merged_people.CHECK.id in audit.settings.skip:
        return set()
    findings = heeded(audit.settings, merged_people.everywhere(audit))
    return {(finding.workspace, peer) for finding in findings for peer in finding.subjects}


def merged_peers_opened_by(audit: Audit, change: Change) -> set[str]:
    if not (change.setting == "observe_others" and change.value and _merged(audit)):
        return set()
    sessions = set(change.sessions)
    return {
        member.peer
        for room in rooms_of(audit).by_workspace.get(change.workspace, ())
        if not sessions.isdisjoint(room.sessions)
        for member in room.participants
        if member.peer != change.peer and (change.workspace, member.peer) in _merged(audit)
    }


def without_leak(audit: Audit, finding: Finding) -> Finding:
    """Reading or copying more of a peer that is several people spreads their facts further."""
    drawers = (*finding.repair.ask, *finding.repair.copy_into)
    peers = {d.observed for d in drawers if (d.workspace, d.observed) in _merged(audit)}
    peers.update(*(merged_peers_opened_by(audit, change) for change in finding.repair.changes))
    if not peers:
        return finding
    fix = (
        f"Settle {merged_people.CHECK.id} for {listed(sorted(peers))} first, or skip or ignore "
        "that check if it is wrong: the usual repair would give one person's memory to the others."
    )
    return replace(finding, fix=fix, repair=NO_REPAIR)


@once
def _doubts(audit: Audit) -> list[Finding]:
    findings: list[Finding] = []
    for module in (module for module in _DOUBTING if module.CHECK.id not in audit.settings.skip):
        try:
            findings.extend(module.find(audit))
        except Partial:
            continue
    return heeded(audit.settings, findings)


def distrusted(audit: Audit, rows: Sequence[Missing]) -> dict[str, str]:
    """For each observation that is not to be copied, the check that doubts it."""
    if not rows:
        return {}
    reasons = {i: f.check for f in _doubts(audit) for i in f.doubted_observations}
    for row in (row for row in rows if (row.workspace, row.observed) in _merged(audit)):
        reasons.update(dict.fromkeys(row.ids, merged_people.CHECK.id))
    if messages := {i: f.check for f in _doubts(audit) for i in f.doubted_messages}:
        ids = list({row_id for row in rows for row_id in row.ids})
        links = audit.db.stream("trace/links_of_observations", Link, ids=ids)
        in_batch = {link.observation: link.message for link in links if link.message in messages}
        for row_id, source in sources_of(audit, in_batch).items():
            # The other messages of its batch are innocent, and it may plainly come from one.
            possible = chain(source.origins, source.candidates)
            if not source.origins or any(message in messages for message in possible):
                reasons[row_id] = messages[in_batch[row_id]]
    return reasons
