"""The repair section of `audit config`."""

from collections.abc import Iterator, Sequence

from ...answers.config import ConfigAnswer
from ...honcho import Change, Drawer, merged
from ...text import listed, named
from ..blocks import Block, Code, Heading, Paragraph, View

SCREEN_CHANGES = 3


def repair_blocks(answer: ConfigAnswer, view: View) -> Iterator[Block]:
    needed = merged(change for finding in answer.findings for change in finding.repair.changes)
    options = [change for change in answer.options if change.advisable and change not in needed]
    splits = [finding.repair.ask for finding in answer.findings if len(finding.repair.ask) > 1]
    shown, note = view.first(splits, SCREEN_CHANGES, "splits")
    for drawers in shown:
        speakers = {drawer[:2] for drawer in drawers}
        watching = (change for change in needed if change.setting == "observe_others")
        instead = next((c for c in watching if (c.workspace, c.peer) in speakers), None)
        needed = [change for change in needed if change is not instead]
        yield from _choices(drawers, instead, answer)
    yield from note
    steps = [*(("Change", change) for change in needed), *(("Option", c) for c in options)]
    kept = sorted({change.peer for change in answer.options if not change.advisable})
    yield from [Heading("Other settings" if splits else "Repair")] if steps or kept else ()
    changes, note = view.first(steps, SCREEN_CHANGES, "changes")
    for label, change in changes:
        yield from _change(label, change)
    yield from note
    if kept:
        why = "It is off elsewhere, but turning it off would freeze every drawer about that peer."
        yield Paragraph(f"Leave observe_me on for {listed(kept)}. {why}", "Keep")


def _choices(
    drawers: Sequence[Drawer], instead: Change | None, answer: ConfigAnswer
) -> Iterator[Block]:
    place = f"Repair of the split in workspace {drawers[0].workspace}"
    yield Heading(f"{place}: choose A or B" if instead else place)
    calls = listed(f"{drawer.chat_call} ({answer.sizes[drawer]:,})" for drawer in drawers)
    yield Paragraph(
        f"Recommended: have the client ask {'both' if len(drawers) == 2 else 'all these'} drawers, "
        f"{calls}. That reaches past and future memory at once, and changes nothing in Honcho. "
        "Swapping one for another just loses the other half.",
        "A" if instead else "Ask",
    )
    if instead:
        yield from _change("B", instead)
        yield Paragraph(
            "`audit plan` writes a script that makes this change and also copies the past. What "
            f"{instead.peer} said stays in its own drawer, so the client must ask that as well. "
            f"With A alone, {instead.peer} still differs from the reference.",
            " ",
        )


def _change(label: str, change: Change) -> Iterator[Block]:
    sessions = change.sessions
    yield Paragraph(f"{change.purpose}, in {named('session', sessions)}:", label)
    yield Code(change.call(sessions[0]).curl)
    others = f" Each of the {len(sessions):,} sessions needs its own call." if sessions[1:] else ""
    yield Paragraph(change.will_not + others, " ")
