"""The screen of `audit trace`: the verdict, the story in time order, and the next step."""

from collections.abc import Iterator, Sequence

from ...answers.trace import TraceAnswer
from ...records import by_workspace, plain
from ...states import Fate, Verdict
from ...text import counted, listed, minute
from ..blocks import Block, Heading, Paragraph, Screen, Tone, View, table
from ..rows import (
    ENTRY_COLUMNS,
    MESSAGE_COLUMNS,
    NOUNS,
    by_kind,
    echo,
    no_reader_note,
    set_aside_note,
    store_blocks,
)
from .trace_timeline import timeline

SCREEN_HOLDERS = 8
COLUMNS = (
    *("verdict", "kind", *MESSAGE_COLUMNS, "fate", "id", "observer", "observed", "level"),
    *("content", "contains_text", "deleted", "link", "latency_seconds"),
)
_LOSSES = {
    Fate.DELETED: "its observation was deleted",
    Fate.FAILED: "the deriver failed on it",
    Fate.REASONING_OFF: "reasoning is off there",
    Fate.NOT_OBSERVED: "its speaker is not observed",
    Fate.NOT_QUEUED: "it was never queued for the deriver",
    Fate.NO_OBSERVATION: "no observation came of it",
}


def screen(answer: TraceAnswer, view: View) -> Screen:
    others, why = answer.others, answer.holding.why_unseen
    blocks = [*timeline(answer, view), *_holders(answer, view)]
    blocks += store_blocks(others) if others else ()
    blocks += [Paragraph(why, "Why")] if why else ()
    blocks += set_aside_note(answer.set_aside or {})
    blocks += () if answer.recall_checked else [no_reader_note()]
    rows = [row for kind in NOUNS for row in by_kind(kind, getattr(answer, kind))]
    rows += [{"kind": "removed by a dream", **plain(row)} for row in answer.removed_by_dreams]
    rows = rows or [{}]
    rows += plain(others.elsewhere) if others else ()
    return Screen(
        _held(answer) if answer.holding.holders else _not_held(answer),
        _tone(answer),
        [*blocks, Paragraph(answer.next, "Next")],
        (*COLUMNS, *ENTRY_COLUMNS) if others else COLUMNS,
        [{"verdict": answer.verdict, **row} for row in rows],
    )


def _tone(answer: TraceAnswer) -> Tone:
    if answer.verdict is Verdict.STORED:
        return "warn" if answer.unseen_by or answer.later_values else "good"
    return "warn" if answer.verdict in (Verdict.UNMATCHED, Verdict.PENDING) else "bad"


def _not_held(answer: TraceAnswer) -> str:
    scope, others = " in this scope" if answer.scope.flags else "", answer.others
    match answer.verdict:
        case Verdict.UNMATCHED:
            return (
                "UNMATCHED. It was said and the deriver read it, but no observation has this text."
            )
        case Verdict.PENDING:
            why = answer.story.messages[0].explanation
            return f"PENDING. It was said and is not derived yet. {why}"
        case Verdict.NOT_FOUND if others and others.elsewhere:
            stores = listed(row.store for row in others.stores if row.matches)
            opening = "SAID, NEVER STORED" if answer.said_elsewhere else "ONLY ELSEWHERE"
            return f"{opening}. It is in: {stores}. Honcho has no row with it{scope}."
        case Verdict.NOT_FOUND:
            terms = echo(answer.terms or ())
            return f"NOT FOUND. {terms} is in no message, observation, summary or card{scope}."
    if answer.removed_by_dreams:
        last = answer.removed_by_dreams[0]
        instead = f" It was replaced by {last.replaced_by.id}." if last.replaced_by else ""
        return f"LOST. A dream removed it from {last.drawer} at {minute(last.removed_at)}.{instead}"
    if answer.loss:
        return f"LOST. It was said, but {_LOSSES[answer.loss]}."
    return f"LOST. Only {'a deleted observation' if answer.observations else 'a summary'} has it."


def _held(answer: TraceAnswer) -> str:
    holding, unseen = answer.holding, answer.unseen_by
    observers = sorted({drawer.observer for drawer in holding.holders})
    ending = f" {listed(unseen)} {_holds(unseen)} no copy." if unseen else ""
    ending += " A later observation has another value." if answer.later_values else ""
    several = len(by_workspace([*holding.holders, *holding.readers])) > 1
    places = listed(
        f"{d} (workspace {d.workspace})" if several else str(d) for d in holding.holders
    )
    if answer.verdict is Verdict.STRANDED:
        unread = (
            f"not read by {listed(holding.clients)}" if holding.clients else "no reader asks there"
        )
        return f"STRANDED in {places}: {unread}.{ending}"
    if unseen:
        return f"STORED, but only {listed(observers)} {_holds(observers)} it.{ending}"
    if not answer.drawers:
        return f"STORED, only on the peer card in {places}.{ending}"
    if answer.from_message:
        total = counted(sum(row.observations for row in answer.drawers), "observation")
        return f"STORED. It and the messages read with it gave {total}, in {places}.{ending}"
    return f"STORED in {places}.{ending}"


def _holds(names: Sequence[str]) -> str:
    return "holds" if len(names) == 1 else "hold"


def _holders(answer: TraceAnswer, view: View) -> Iterator[Block]:
    holding, counts = answer.holding, {row.drawer: row.observations for row in answer.drawers}
    drawers = dict.fromkeys([*holding.holders, *holding.readers])
    several, rows = len(by_workspace(drawers)) > 1, []
    for drawer in drawers:
        has = [f"{counts[drawer]:,} in its drawer"] if drawer in counts else []
        has += ["in its card"] if drawer in holding.cards else []
        notes = ", ".join(has or ["no copy"]) + (", is read" if drawer in holding.readers else "")
        call = f"{drawer.workspace}: {drawer.chat_call}" if several else drawer.chat_call
        rows.append(("yes" if has else "NO", call, notes))
    asked = {drawer[:2] for drawer in holding.readers}
    rows += [
        ("NO", f"{workspace}: {peer}" if several else peer, "no copy in any of its drawers")
        for workspace, peer in holding.unseen_by
        if (workspace, peer) not in asked
    ]
    shown, note = view.first(rows, SCREEN_HOLDERS, "holders and non-holders")
    yield from (
        [Heading("Who holds it"), table(("", "", ""), shown), *note] if holding.holders else ()
    )
