"""The repair section of `audit config`."""

from collections.abc import Iterator

from ...answers.config import ConfigAnswer, Feasible
from ...honcho import Repair
from ...honcho.api import curl_for_each
from ...text import listed, named
from ..blocks import Block, Code, Heading, Paragraph, View
from ..sentences.repairs import clean_first, limits_of, purpose_of

SCREEN_CHANGES = 3
SCREEN_SESSIONS = 8


def repair_blocks(answer: ConfigAnswer, view: View) -> Iterator[Block]:
    standing = {change for finding in answer.findings for change in finding.repair.changes}
    needed = [entry for entry in answer.needed if entry.change in standing]
    options = [e for e in answer.options if e.change.advisable and e.change not in standing]
    splits = [finding.repair for finding in answer.findings if len(finding.repair.ask) > 1]
    shown, note = view.first(splits, SCREEN_CHANGES, "splits")
    for repair in shown:
        speakers = {drawer[:2] for drawer in repair.ask}
        watching = (entry for entry in needed if entry.change.setting == "observe_others")
        instead = next(
            (e for e in watching if (e.change.workspace, e.change.peer) in speakers), None
        )
        needed = [entry for entry in needed if entry is not instead]
        yield from _choices(repair, instead, answer, view)
    yield from note
    steps = [*(("Change", entry) for entry in needed), *(("Option", entry) for entry in options)]
    kept = sorted({entry.change.peer for entry in answer.options if not entry.change.advisable})
    if steps or kept:
        yield Heading("Other settings" if splits else "Repair")
    changes, note = view.first(steps, SCREEN_CHANGES, "changes")
    for label, entry in changes:
        yield from _change(label, entry, view)
    yield from note
    if kept:
        why = "It is off elsewhere, but turning it off would freeze every drawer about that peer."
        yield Paragraph(f"Leave observe_me on for {listed(kept)}. {why}", "Keep")


def _choices(
    repair: Repair, instead: Feasible | None, answer: ConfigAnswer, view: View
) -> Iterator[Block]:
    drawers = repair.ask
    place = f"Repair of the split in workspace {drawers[0].workspace}"
    yield Heading(f"{place}: choose A or B" if instead else place)
    calls = listed(f"{drawer.chat_call} ({answer.sizes[drawer]:,})" for drawer in drawers)
    yield Paragraph(
        f"Recommended: have the client ask {'both' if len(drawers) == 2 else 'all these'} drawers, "
        f"{calls}. That reaches past and future memory at once, and changes nothing in Honcho. "
        f"Swapping one for another just loses the other half. "
        f"{clean_first(repair.holds_judged_rows)}",
        "A" if instead else "Ask",
    )
    if repair.by_plugin:
        yield Paragraph(repair.by_plugin, " ")
    if instead:
        peer = instead.change.peer
        yield from _change("B", instead, view)
        yield Paragraph(
            "`audit plan` writes a script that makes this change and also copies the past. What "
            f"{peer} said stays in its own drawer, so the client must ask that as well. "
            f"With A alone, {peer} still differs from the reference.",
            " ",
        )


def _change(label: str, entry: Feasible, view: View) -> Iterator[Block]:
    change = entry.change
    if not change.sessions:
        yield Paragraph(" ".join([f"{purpose_of(change)}.", *entry.notes]), label)
        return
    shown, note = view.first(change.sessions, SCREEN_SESSIONS, "sessions")
    yield Paragraph(f"{purpose_of(change)}, in {named('session', change.sessions)}:", label)
    yield Code(curl_for_each(change.call(shown[0]), shown), folds=True)
    yield from note
    yield Paragraph(" ".join([limits_of(change), *entry.notes]), " ")
