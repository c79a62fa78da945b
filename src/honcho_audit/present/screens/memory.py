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
from ...states import DoubtReason
from ...text import Quote, counted, listed, minute, tallied
from ..blocks import Block, Event, Heading, Lead, Paragraph, Screen, Tone, View, aside, cut_note
from ..findings import check_names, finding_blocks, worst_tone
from ..rows import message_event, source_note, words_only_note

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
    "These are leads for you to judge, and many will be fine: the rows show only that texts are "
    "alike. Trace one before you forget it. `audit plan` changes nothing, and only writes a script."
)


def screen(answer: MemoryAnswer, view: View) -> Screen:
    leads = [
        *_section(answer, view, "changes", "Values that may have changed", _change),
        *_section(answer, view, "repeats", "One fact, perhaps stored several times", _repeat),
        *_section(answer, view, "doubts", "Observations that the talk may not support", _doubt),
    ]
    blocks = [*_cards(answer, view), *finding_blocks(answer, view)]
    if leads:
        blocks += [Paragraph(_ABOUT_LEADS, "Note"), *leads]
    blocks += [*_observations(answer, view), *_limits(answer)]
    return Screen(
        _headline(answer), worst_tone(answer.findings), blocks, COLUMNS, list(_csv_rows(answer))
    )


def _total(answer: MemoryAnswer, name: str) -> int:
    return (answer.lists or {})[name].total


def _headline(answer: MemoryAnswer) -> str:
    about, since = f" about {answer.about}" if answer.about else "", answer.scope.since
    total = _total(answer, "observations")
    count = counted(total, "observation") if total else "No observation"
    narrowed = replace(answer.scope, peer=None if answer.about else answer.scope.peer).narrowed
    scope = f" since {minute(since)}" if since else " in this scope" if narrowed else ""
    nouns = {"changes": "possible change", "repeats": "repeat", "doubts": "doubt"}
    leads = tallied({noun: _total(answer, name) for name, noun in nouns.items()})
    sentences = []
    if faults := [finding for finding in answer.findings if finding.is_fault]:
        sentences.append(f"Likely faults: {check_names(faults)}.")
    if notes := [finding for finding in answer.findings if not finding.is_fault]:
        sentences.append(f"Notes: {check_names(notes)}.")
    if leads:
        sentences.append(f"Worth a look: {leads}.")
    if total and not sentences:
        sentences.append("Nothing stands out, which proves nothing.")
    if answer.sampled or answer.peers_skipped:
        sentences.append("Only a part was compared.")
    return " ".join([f"{count}{about}{scope}.", *sentences])


def _cards(answer: MemoryAnswer, view: View) -> Iterator[Block]:
    alike = grouped(answer.cards, lambda card: (card.workspace, card.observed, tuple(card.lines)))
    shown = list(alike.items())[: view.limit_or(SCREEN_CARDS)]
    for (workspace, observed, lines), cards in shown:
        most = None if view.full else _LONGEST_LINE
        text = "\n".join(line if line[:most] == line else f"{line[:most]}…" for line in lines)
        yield Heading(f"Peer card of {observed} · workspace {workspace}")
        yield Event(None, "kept by", listed(card.observer for card in cards), "", Quote(text))
    yield from cut_note(sum(len(cards) for _, cards in shown), _total(answer, "cards"), "cards")
    if not answer.cards:
        yield aside("No peer card yet. Dreams write them.")


def _section(answer: MemoryAnswer, view: View, name: str, title: str, draw: Any) -> Iterator[Block]:
    shown = getattr(answer, name)[: view.limit_or(SCREEN_LEADS)]
    if shown:
        yield Heading(title)
        yield from (draw(row, view) for row in shown)
        yield from cut_note(len(shown), _total(answer, name), name)


def _event(
    row: NamedObservation, what: str, tone: Tone = "plain", *, with_source: bool = True
) -> Event:
    notes = []
    if with_source and row.said:
        notes.append(source_note(row.said, row.source))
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


def _observations(answer: MemoryAnswer, view: View) -> Iterator[Block]:
    # A digest is there to be read whole.
    shown = answer.observations[
        : None if answer.scope.since else view.limit_or(SCREEN_OBSERVATIONS)
    ]
    if shown:
        yield Heading("What was learned" if answer.scope.since else "Newest observations")
        yield from map(_remembered, shown)
        yield from cut_note(len(shown), _total(answer, "observations"), "observations")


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
