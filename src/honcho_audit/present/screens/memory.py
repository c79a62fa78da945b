"""The screen of `audit memory`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...answers.memory import (
    ChangeRow,
    DoubtLeadRow,
    MemoryAnswer,
    NamedObservation,
    Remembered,
    RepeatRow,
)
from ...concerns import Concern, trace_command
from ...honcho import memory_of
from ...records import grouped, plain
from ...states import DoubtReason, Judgement
from ...text import Quote, command, counted, listed, minute, tallied
from ..blocks import (
    Block,
    Code,
    Event,
    FindingBlock,
    Heading,
    Lead,
    Paragraph,
    Screen,
    Tone,
    View,
    aside,
    cut_note,
)
from ..cutting import MOST_CHARACTERS
from ..findings import finding_blocks, in_plain_words, worst_tone
from ..fitting import Budget
from ..rows import copy_notes, message_event, source_notes, words_only_note

DIGEST_LINES = 40
SCREEN_CARDS = 4
SCREEN_LEADS = 8
SCREEN_REPEATED = 4
SCREEN_OBSERVATIONS = 20
_LONGEST_LINE = 300
COLUMNS = (
    "kind",
    "lead",
    "reason",
    "id",
    "workspace",
    "observed",
    "session",
    "created_at",
    "content",
    "source_message",
    "source_basis",
)
_ABOUT_LEADS = (
    "Leads are guesses: the rows show only that texts are alike. `audit review --fine LABEL` "
    "dismisses one for good, and --wrong marks it for `audit plan --reviewed`."
)
_TITLES = {
    "changes": "Values that may have changed",
    "repeats": "One fact, perhaps stored several times",
    "doubts": "Observations that the talk may not support",
}
_VERDICT_WORDS = {
    Judgement.WRONG: ["wrong"],
    Judgement.OUTDATED: ["outdated", "replaced"],
    Judgement.REPEAT: ["repeat"] * SCREEN_REPEATED,
}


def screen(answer: MemoryAnswer, view: View, *, fits_a_screen: bool = True) -> Screen:
    headline = _headline(answer, view)
    # --limit asks for rows, however many lines they take.
    is_fitted = fits_a_screen and not (view.verbose or view.full or view.has_a_limit)
    parts = [
        list(_judged(answer, view)),
        [[block] for block in finding_blocks(answer, view)],
        list(_leads(answer, view)),
        [] if is_fitted and answer.scope.since else list(_cards(answer, view)),
        list(_observations(answer, view)),
    ]
    closing = [*_limits(answer), *_next(answer)]
    blocks = [block for part in parts for group in part for block in group]
    if is_fitted:
        blocks = _fitted(answer, headline, parts, closing)
    return Screen(
        headline,
        "bad" if answer.judged.wrong or answer.judged.outdated else worst_tone(answer.findings),
        [*blocks, *closing],
        COLUMNS,
        list(_csv_rows(answer)),
        ends_itself=True,
    )


def _fitted(
    answer: MemoryAnswer, headline: str, parts: list[list[list[Block]]], closing: list[Block]
) -> list[Block]:
    """A digest is one short screen. Each part gets its first rows before any gets more."""
    is_a_digest = bool(answer.scope.since)
    if is_a_digest:
        parts = [[list(map(_in_brief, group)) for group in part] for part in parts]
    failures = [f"{check.id}: {check.reason}" for check in answer.errored]
    more = aside("There is more: --verbose shows it.")
    budget = Budget(
        lines=DIGEST_LINES if is_a_digest else None,
        characters=MOST_CHARACTERS,
        texts=[
            headline,
            f"{answer.source} · as of a day and its time",
            *answer.warnings,
            *failures,
        ],
        blocks=[more, *closing],
        width=80,
    )
    shown = [budget.take_whole(part[:1]) for part in parts[:-1]] + [[]]
    for blocks, part in zip(shown, parts, strict=True):
        if blocks or part is parts[-1]:
            blocks += budget.take_whole(part[bool(blocks) :])
    fitted = [block for blocks in shown for block in blocks]
    is_whole = len(fitted) == sum(len(group) for part in parts for group in part)
    return fitted if is_whole else [*fitted, more]


def _in_brief(block: Block) -> Block:
    if isinstance(block, Lead):
        events = [replace(e, notes=()) if block.side_by_side else e for e in block.events]
        return Lead(events, block.commands[-1:])
    if isinstance(block, Event):
        return replace(block, notes=())
    return replace(block, brief=True) if isinstance(block, FindingBlock) else block


def _judged(answer: MemoryAnswer, view: View) -> Iterator[list[Block]]:
    for number, row in enumerate(answer.judged.rows):
        events = [
            Event(
                text.created_at,
                word,
                f"about {text.observed}{'' if text.created_at else ', on a card'}",
                text.label,
                text.excerpt,
                tone="bad" if row.judgement.is_a_fault and word != "replaced" else "plain",
            )
            for word, text in zip(_VERDICT_WORDS[row.judgement], row.texts, strict=False)
        ]
        events[-1] = replace(events[-1], notes=[f"Judged by {row.by}."] if view.verbose else [])
        yield [*([] if number else [Heading("Judged, and still stored")]), *events]


def _next(answer: MemoryAnswer) -> Iterator[Block]:
    flags = [flag for flag in answer.flags if flag.startswith("--")]
    if answer.judged.wrong or answer.judged.outdated:
        text = "For a script that forgets the wrong and outdated ones (--keep LABEL spares one):"
        yield Paragraph(text, "Next", starts_a_group=True)
        peer = [f"--peer={answer.about}"] if answer.about else []
        yield Code(command("plan", "--reviewed", *peer, *flags, "-o", "forget.sh"))
    text = "To have new memory read against its talk, by you or with --judge by your model:"
    yield Paragraph(text, "Next", starts_a_group=True)
    yield Code(command("review", *answer.flags))


def _total(answer: MemoryAnswer, name: str) -> int:
    return (answer.lists or {})[name].total


def _headline(answer: MemoryAnswer, view: View) -> str:
    about, since = f" about {answer.about}" if answer.about else "", answer.scope.since
    total = _total(answer, "observations")
    count = counted(total, "observation") if total else "No observation"
    narrowed = replace(answer.scope, peer=None if answer.about else answer.scope.peer).narrowed
    scope = f" since {minute(since)}" if since else " in this scope" if narrowed else ""
    nouns = {"changes": "possible change", "repeats": "repeat", "doubts": "doubt"}
    leads = tallied({noun: _total(answer, name) for name, noun in nouns.items()})
    weak = sum(_total(answer, name) for name in nouns) - answer.strong_leads
    sentences = []
    judged = {"wrong": answer.judged.wrong, "outdated": answer.judged.outdated}
    if found := [f"{len(rows):,} {word}" for word, rows in judged.items() if rows]:
        sentences.append(f"Judged, and still stored: {listed(found)}.")
    if faults := [finding for finding in answer.findings if finding.is_fault]:
        sentences.append(in_plain_words(faults))
    if notes := [finding for finding in answer.findings if not finding.is_fault]:
        sentences.append(
            f"There {'are' if notes[1:] else 'is'} {counted(len(notes), 'note')} below."
        )
    if leads and view.verbose:
        sentences.append(f"Worth a look: {leads}.")
    elif answer.strong_leads:
        sentences.append(f"Worth a look: {counted(answer.strong_leads, 'lead')}.")
    if total and not sentences:
        sentences.append("Nothing stands out, which proves nothing.")
    if weak and not view.verbose:
        sentences.append(f"--verbose adds {counted(weak, 'weak lead')}.")
    if answer.sampled or answer.peers_skipped:
        sentences.append("Only a part was compared.")
    return " ".join([f"{count}{about}{scope}.", *sentences])


def _cards(answer: MemoryAnswer, view: View) -> Iterator[list[Block]]:
    alike = grouped(answer.cards, lambda card: (card.workspace, card.observed, tuple(card.lines)))
    shown = list(alike.items())[: view.limit_or(SCREEN_CARDS)]
    for (workspace, observed, lines), cards in shown:
        most = None if view.full else _LONGEST_LINE
        text = "\n".join(line if line[:most] == line else f"{line[:most]}…" for line in lines)
        yield [
            Heading(f"Peer card of {observed} · workspace {workspace}"),
            Event(None, "kept by", listed(card.observer for card in cards), "", Quote(text)),
        ]
    yield cut_note(sum(len(cards) for _, cards in shown), _total(answer, "cards"), "cards")
    if not answer.cards:
        yield [aside("No peer card yet. Dreams write them.")]


def _leads(answer: MemoryAnswer, view: View) -> Iterator[list[Block]]:
    opening: list[Block] = [Paragraph(_ABOUT_LEADS, "Note", starts_a_group=True)]
    file = [flag for flag in answer.flags if flag.startswith("--review-file")]
    draw: dict[str, Any] = {"changes": _change, "repeats": _repeat, "doubts": _doubt}
    for name, title in _TITLES.items():
        rows = [row for row in getattr(answer, name) if row.strong or view.verbose]
        shown = rows[: view.limit_or(SCREEN_LEADS)]
        for number, row in enumerate(shown):
            lead, dismiss = draw[name](row, view), command("review", "--fine", row.label, *file)
            yield [
                *opening,
                *([] if number else [Heading(title)]),
                replace(lead, commands=[*lead.commands, dismiss]),
            ]
            opening = []
        if shown:
            yield cut_note(len(shown), _total(answer, name) if view.verbose else len(rows), name)


def _event(
    row: NamedObservation, what: str, tone: Tone = "plain", *, with_source: bool = True
) -> Event:
    notes = source_notes(row.said, row.source, row.context) if with_source and row.said else []
    notes += copy_notes(row.copied_from)
    return Event(row.created_at, what, f"about {row.observed}", row.id, row.excerpt, notes, tone)


def _commands(lead: Concern) -> list[str]:
    """A trace comes before any other step."""
    look = trace_command(lead.rows["observation"][0], lead.workspace or "")
    return [str(step) for step in dict.fromkeys([look, lead.next_step.command])]


def _change(row: ChangeRow, _: View) -> Lead:
    events = [_event(row.older, "old", "warn"), _event(row.newer, "new")]
    return Lead(events, _commands(row.lead), side_by_side=True)


def _repeat(row: RepeatRow, view: View) -> Lead:
    shown = row.observations[: view.limit_or(SCREEN_REPEATED)]
    events = [_event(o, f"{n} of {row.total}", with_source=False) for n, o in enumerate(shown, 1)]
    return Lead(events, _commands(row.lead))


def _doubt(row: DoubtLeadRow, _: View) -> Lead:
    if row.reason is DoubtReason.OTHER_SPEAKER:
        why = f"{row.message.peer}'s words fit it better than any of {row.observation.observed}'s."
    elif row.unsaid_names:
        why = f"Nobody nearby wrote {listed(row.unsaid_names)}. This message comes closest."
    else:
        why = "Nothing said nearby resembles it. This message comes closest."
    noted = _event(row.observation, "noted", "warn", with_source=False)
    return Lead([noted, message_event(row.message, "said", "plain", why)], _commands(row.lead))


def _observations(answer: MemoryAnswer, view: View) -> Iterator[list[Block]]:
    # A digest with --verbose, or on a page, is there to be read whole.
    shown = answer.observations[
        : None if answer.scope.since else view.limit_or(SCREEN_OBSERVATIONS)
    ]
    title = "What was learned" if answer.scope.since else "Newest observations"
    for number, row in enumerate(shown):
        yield [*([] if number else [Heading(title)]), _remembered(row)]
    yield cut_note(len(shown), _total(answer, "observations"), "observations")


def _remembered(row: Remembered) -> Event:
    event = _event(row.named, row.level)
    origin = "Written through the API." if row.level == "explicit" else "A dream concluded it."
    holders = f"In {memory_of(row.observers, row.named.observed)}."
    return replace(event, notes=[*event.notes] or [f"{origin} {holders}"])


def _limits(answer: MemoryAnswer) -> Iterator[Block]:
    if answer.sampled:
        text = f"Only the newest observations about {listed(answer.sampled)} were compared."
        yield Paragraph(f"{text} --since and --until choose which come first.", tone="warn")
    if answer.peers_skipped:
        text = f"The memory of {counted(answer.peers_skipped, 'other peer')} was not compared."
        yield Paragraph(f"{text} Name a peer, or give --limit 0.", tone="warn")
    if answer.words_only:
        yield words_only_note()


def _csv_rows(answer: MemoryAnswer) -> Iterator[dict[str, Any]]:
    def rows(kind: str, named: Sequence[NamedObservation], **more: Any) -> Iterator[dict[str, Any]]:
        return ({"kind": kind, **plain(row), **more} for row in named)

    yield from ({"kind": "judged wrong", "id": row_id} for row_id in answer.judged.wrong)
    yield from ({"kind": "judged outdated", "id": old} for old, _ in answer.judged.outdated)
    for card in answer.cards:
        yield from ({"kind": "card line", **plain(card), "content": line} for line in card.lines)
    for number, change in enumerate(answer.changes, 1):
        yield from rows("older", [change.older], lead=number)
        yield from rows("newer", [change.newer], lead=number)
    for number, repeat in enumerate(answer.repeats, 1):
        yield from rows("repeat", repeat.observations, lead=number)
    for number, doubt in enumerate(answer.doubts, 1):
        yield from rows("doubt", [doubt.observation], lead=number, reason=doubt.reason)
    yield from rows("observation", [row.named for row in answer.observations])
