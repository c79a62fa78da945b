"""The screen of `audit trace`: the verdict, the story in time order, and the next step."""

from collections.abc import Iterator

from ...answers.trace import TraceAnswer
from ...records import by_workspace, plain
from ...states import CaveatKind
from ..blocks import Block, Code, Heading, Paragraph, Screen, View, aside, table
from ..findings import finding_blocks
from ..rows import (
    ENTRY_COLUMNS,
    MESSAGE_COLUMNS,
    NOUNS,
    by_kind,
    no_reader_note,
    set_aside_note,
    store_blocks,
    words_only_note,
)
from .near import near_blocks
from .trace_headline import headline, tone_of
from .trace_timeline import closest_blocks, timeline

SCREEN_HOLDERS = 8
COLUMNS = (
    "verdict", "kind", *MESSAGE_COLUMNS, "fate", "id", "observer", "observed", "level",
    "content", "contains_text", "deleted", "link", "latency_seconds",
)  # fmt: skip
GUESS_COLUMNS = ("likely_verdict", "source_message", "source_basis")
_SAMPLED = (
    "For a reworded correction, only the next and the newest observations were searched; --limit 0 "
    "searches all."
)
_ROUTINE = (CaveatKind.OTHER_SESSION, CaveatKind.JOINED_LATER)


def _next(answer: TraceAnswer) -> Iterator[Block]:
    """A command gets a line of its own, since half of one may run too."""
    rest, label = answer.next, "Next"
    for command in (str(step.command) for step in answer.next_steps if step.command):
        before, found, after = rest.partition(f": {command}")
        if found:
            yield from (Paragraph(f"{before}:", label), Code(command))
            rest, label = after.removeprefix(". "), "Then"
    if rest:
        yield Paragraph(rest, label)


def screen(answer: TraceAnswer, view: View) -> Screen:
    others, why = answer.others, answer.holding.why_unseen
    blocks = [
        *timeline(answer, view),
        *near_blocks(answer.near, view),
        *closest_blocks(answer),
        *_holders(answer, view),
    ]
    blocks += finding_blocks(answer, view)
    if others:
        blocks += store_blocks(others)
    if why:
        blocks.append(Paragraph(why, "Why"))
    blocks += [Paragraph(c.text, "Maybe") for c in answer.caveats if c.kind not in _ROUTINE]
    blocks += [aside(c.text) for c in answer.caveats if c.kind in _ROUTINE]
    if answer.later_sampled:
        blocks.append(aside(_SAMPLED))
    if answer.words_only:
        blocks.append(words_only_note())
    blocks += set_aside_note(answer.set_aside or {})
    if not answer.recall_checked:
        blocks.append(no_reader_note())
    rows = [row for kind in NOUNS for row in by_kind(kind, getattr(answer, kind))]
    rows += [{"kind": "removed by a dream", **plain(row)} for row in answer.removed_by_dreams]
    rows = rows or [{}]
    rows += [{"kind": "closest message", **plain(row)} for row in answer.closest]
    rows += [{"kind": "later observation", **plain(row)} for row in answer.later]
    if others:
        rows += plain(others.elsewhere)
    return Screen(
        headline(answer),
        tone_of(answer),
        [*blocks, *_next(answer)],
        (*COLUMNS, *(ENTRY_COLUMNS if others else ()), *GUESS_COLUMNS),
        [{"verdict": answer.verdict, "likely_verdict": answer.likely_verdict, **r} for r in rows],
    )


def _holders(answer: TraceAnswer, view: View) -> Iterator[Block]:
    holding, counts = answer.holding, {row.drawer: row.observations for row in answer.drawers}
    drawers = dict.fromkeys([*holding.holders, *holding.readers])
    several, rows = len(by_workspace(drawers)) > 1, []
    yes = "probably" if holding.in_other_words else "yes"
    for drawer in drawers:
        has = [f"{counts[drawer]:,} in its drawer"] if drawer in counts else []
        if drawer in holding.cards:
            has.append("in its card")
        if holding.in_other_words and drawer in holding.holders:
            has.append("in other words")
        read = ", may be read" if drawer in holding.doubtful_readers else ", is read"
        read = read if drawer in holding.readers else ""
        read = ", only its card is read" if drawer in holding.read_as_card else read
        notes = ", ".join(has or ["no copy"]) + read
        call = f"{drawer.workspace}: {drawer.chat_call}" if several else drawer.chat_call
        rows.append((yes if has else "NO", call, notes))
    asked = {drawer[:2] for drawer in holding.readers}
    rows += [
        ("NO", f"{workspace}: {peer}" if several else peer, "no copy in any of its drawers")
        for workspace, peer in holding.unseen_by
        if (workspace, peer) not in asked
    ]
    shown, note = view.first(rows, SCREEN_HOLDERS, "holders and non-holders")
    if holding.holders:
        yield Heading("Who holds it")
        yield table(("", "", ""), shown)
        yield from note
