"""The repair section of `audit config`."""

from collections import defaultdict
from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.config_drift import drifts
from honcho_audit.checks.repairs import Change, change_for, needed_changes
from honcho_audit.checks.split_drawer import split_drawers
from honcho_audit.report import Block, Code, Heading, Paragraph
from honcho_audit.text.words import counted, listed, named
from honcho_audit.views.common import cut_note

SCREEN_CHANGES = 3


def repair_blocks(audit: Audit) -> Iterator[Block]:
    most = audit.settings.limit_or(SCREEN_CHANGES)
    needed = needed_changes(audit)
    optional: dict[Change, set[str]] = defaultdict(set)
    for difference in audit.comparison.differences:
        optional[change_for(difference)].update(difference.room.sessions)
    for drift in drifts(audit):
        change = Change(drift.workspace, drift.peer, drift.setting, drift.usual)
        optional[change].update(drift.odd_sessions)
    offered = [change for change in optional if change.advisable and change not in needed]
    splits = [drawers for name in audit.rooms if (drawers := split_drawers(audit, name))]
    if splits or needed or optional:
        yield Heading("Repair")
    for drawers in [split for split in splits if any(map(audit.size_of, split))][:most]:
        calls = listed(f"{d.chat_call} ({audit.size_of(d):,})" for d in drawers)
        yield Paragraph(
            f"Only reading {'both' if len(drawers) == 2 else 'all these'} drawers brings the past "
            f"back: have the client ask {calls}. No setting has to change. Swapping one for "
            "another just loses the other half.",
            label="Past",
        )
    steps = [("Future", change, sessions) for change, sessions in needed.items()]
    steps += [("Option", change, sorted(optional[change])) for change in offered]
    for label, change, sessions in steps[:most]:
        yield Paragraph(f"{change.purpose}, in {named('session', sessions)}:", label=label)
        yield Code(change.call(sessions[0]).curl)
        others = f" Each of the {counted(len(sessions), 'session')} needs its own call."
        yield Paragraph(change.will_not + others * (len(sessions) > 1), label=" ")
    yield from cut_note(len(steps[:most]), len(steps), "changes")
    if kept := sorted({change.peer for change in optional if not change.advisable}):
        yield Paragraph(
            f"Leave observe_me on for {listed(kept)}. It is off elsewhere, but turning it off "
            "would freeze every drawer about that peer.",
            label="Keep",
        )
