"""The middle of a trace: each row that touched the fact, in time order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...answers.rows import ObservationRow
from ...answers.trace import TraceAnswer
from ...answers.trace_rows import (
    BecameRow,
    RemovedObservation,
    SimilarRow,
    TracedMessage,
    TracedObservation,
)
from ...answers.trace_story import Behind, Part
from ...honcho import memory_of
from ...records import grouped
from ...states import CaveatKind, Fate
from ...text import Quote, counted, duration, listed, minute
from ..blocks import Block, Event, Heading, Paragraph, Tone, View, cut_note
from ..rows import copy_notes, derived_event, dream_record_event, entry_event, message_event
from ..sentences import model_answers
from ..sentences.judging import verdict_notes

SCREEN_ROWS = 4
SCREEN_PER_STORE = 2
_FATE_TONES: dict[Fate, Tone] = {Fate.DERIVED: "plain", Fate.MERGED: "plain", Fate.PENDING: "warn"}
_UNLIKE = "Nothing said nearby resembles it: it may be invented, or translated or reworded."
_PARTS: dict[Part, tuple[str, Tone, str]] = {
    Part.CITED: ("source", "plain", "The deriver cited this message."),
    Part.ONLY: ("source", "plain", "The only message of its batch."),
    Part.LIKELY: ("source", "plain", "Probably: of its batch, this message fits best."),
    Part.GUESSED: ("source?", "quiet", "Only a guess: no message of its batch resembles it."),
    Part.REMAINING: ("source?", "quiet", "The best that remains: part of its batch was deleted."),
    Part.UNLIKE: ("source", "warn", f"It came from this message. {_UNLIKE}"),
    Part.CLOSEST: ("closest", "warn", f"This comes closest. {_UNLIKE}"),
    Part.OTHER_SPEAKER: ("nearby", "warn", "These words, by another speaker, fit it far better."),
    Part.PROMPT: ("nearby", "quiet", "These words, by another speaker, resemble it more."),
    Part.CONTEXT: ("context", "plain", "The deriver cited these words, by another speaker."),
}


class Moment(NamedTuple):
    workspace: str | None
    session: str | None
    event: Event


def timeline(answer: TraceAnswer, view: View) -> Iterator[Block]:
    story, most = answer.story, view.limit_or(SCREEN_ROWS)
    messages = story.messages[:most]
    linked = {row_id for message in messages for row_id in message.linked}
    folded = _fold(story.observations)
    folded.sort(key=lambda c: (c[0].contains_text is False, c[0].observation.id not in linked))
    shown = folded[: most and most + 2]
    seen = {row.observation.id for copies in shown for row in copies}
    moments = [moment for message in messages for moment in _said(message, answer.from_message)]
    reworded = {row.observation for row in story.behind if answer.terms}
    moments += [_derived(c, is_behind=c[0].observation.id in reworded) for c in shown]
    drawn = set(seen)
    for message in messages:
        if answer.from_message or message.fate is Fate.UNMATCHED:
            fresh = [row for row in _worth_showing(message) if row.id not in drawn]
            drawn.update(row_id for row in fresh for row_id in row.ids)
            place = (message.message.workspace, message.message.session)
            moments += [Moment(*place, _became(row)) for row in fresh]
    citing = {row.id: row for message in messages for row in message.cited_by}
    moments += [_citing(row) for row in citing.values() if row.id not in drawn][:most]
    for what, rows in (("premise", story.premises), ("built on", story.built_on)):
        others = _fold(row for row in rows if row.observation.id not in seen)[:most]
        moments += [_derived(copies, what) for copies in others]
    told = {row.message.public_id for row in messages}
    behind = {row.message.public_id: row for row in story.behind if row.observation in seen}
    moments += [_behind(row) for public_id, row in behind.items() if public_id not in told]
    rests_on = [row for row in story.rests_on if row.public_id not in told | behind.keys()]
    moments += [
        Moment(row.workspace, row.session, message_event(row, "rests on", "quiet"))
        for row in rests_on[:most]
    ]
    removed = answer.removed_by_dreams[:most]
    moments += [moment for row in removed for moment in _removed(row)]
    for later in answer.later_values:
        notes = ["Same wording, another value."] if later is answer.later_values[0] else []
        moments.append(_similar(later, "later", f"about {later.observed}", *notes))
    moments = _with_similar(answer, moments)
    moments += [Moment(row.workspace, None, derived_event(row)) for row in answer.summaries[:most]]
    moments += [Moment(row.workspace, None, derived_event(row)) for row in answer.cards[:most]]
    moments += [
        Moment(row.workspace, None, dream_record_event(row)) for row in answer.dream_records[:most]
    ]
    outside = [*answer.others.elsewhere, *answer.others.injected] if answer.others else []
    for entries in grouped(outside, lambda e: (e.store, e.kind)).values():
        moments += [
            Moment(None, None, entry_event(e)) for e in entries[: view.limit_or(SCREEN_PER_STORE)]
        ]
    yield from _in_order(moments)
    if story.premises_gone:
        gone = counted(story.premises_gone, "premise")
        yield Paragraph(f"{gone} no longer exist, so that part cannot be walked back.", tone="warn")
    yield from cut_note(len(messages), story.total_messages, "messages")
    yield from cut_note(len(seen), story.total_observations, "observations")
    yield from cut_note(len(removed), (answer.lists or {})["removed_by_dreams"].total, "removals")


def closest_blocks(answer: TraceAnswer) -> Iterator[Block]:
    if answer.near.count:
        return
    if answer.closest:
        yield Heading("Closest messages by their words, best first. They may be unrelated")
    several = len({row.traced.message.workspace for row in answer.closest}) > 1
    for row in answer.closest:
        traced, message = row.traced, row.traced.message
        shared = listed(row.shared_words, 6)
        why = f"Shares: {shared}." if shared else "It follows a turn that shares words."
        notes = [why, *_fate_notes(traced, by_batch=True)]
        place = f"{message.workspace}/{message.session}" if several else message.session
        event = message_event(message, "close", "plain", *notes)
        yield replace(event, who=f"{message.peer} in {place}")
        yield from map(_became, [entry for entry in traced.became if entry.likeliest][:2])


def _with_similar(answer: TraceAnswer, moments: list[Moment]) -> list[Moment]:
    """Adds the observations that resemble the fact. One that is told already gets a note."""
    merged = (c.observation for c in answer.caveats if c.kind is CaveatKind.MERGED_BY_DEDUP)
    rows = [(row, "later", "may replace it") for row in answer.later]
    rows += [(row, "earlier", "may have absorbed it") for row in merged if row]
    for row, what, claim in rows:
        told = [at for at, moment in enumerate(moments) if moment.event.row_id in row.ids]
        if not told:
            moments.append(_similar(row, what, claim))
        elif (event := moments[told[0]].event).what != what:
            notes = [*event.notes, "It may replace an earlier one."]
            moments[told[0]] = moments[told[0]]._replace(event=replace(event, notes=notes))
    return moments


def _similar(row: SimilarRow, what: str, claim: str, *notes: str) -> Moment:
    told = [*notes, *_copies(row.ids)]
    return Moment(
        row.workspace, None, Event(row.created_at, what, claim, row.id, row.excerpt, told, "warn")
    )


def _copies(ids: Sequence[str]) -> list[str]:
    return [f"Also stored as {', '.join(ids[1:])}."] if ids[1:] else []


def _worth_showing(traced: TracedMessage) -> list[BecameRow]:
    return [row for at, row in enumerate(traced.became) if row.likeliest or not at]


def _became(row: BecameRow) -> Event:
    what = "derived" if row.latency_seconds is None else f"+{duration(row.latency_seconds)}"
    became = "became" if row.certain else "probably became" if row.likeliest else "perhaps became"
    notes = [f"In {memory_of(list(dict.fromkeys(row.observers)), row.observed)}."]
    notes += verdict_notes(row.judged)
    return Event(
        row.created_at, what, became, row.id, row.excerpt, [" ".join(notes + _copies(row.ids))]
    )


def _citing(row: ObservationRow) -> Moment:
    note = "It cites another speaker's message as context."
    event = Event(row.created_at, "cites", str(row.drawer), row.id, row.excerpt, [note])
    return Moment(row.workspace, row.session, event)


def _behind(row: Behind) -> Moment:
    message = row.message
    return Moment(message.workspace, message.session, message_event(message, *_PARTS[row.part]))


def _in_order(moments: list[Moment]) -> Iterator[Block]:
    moments.sort(key=lambda moment: (moment.event.time is None, moment.event.time or 0))
    workspace = session = None
    for moment in moments:
        if moment.workspace not in (None, workspace) or moment.session not in (None, session):
            workspace, session = moment.workspace, moment.session
            yield Heading(f"workspace {workspace}" + (f" · session {session}" if session else ""))
        yield moment.event


def _fold(rows: Iterable[TracedObservation]) -> list[list[TracedObservation]]:
    """Copies of one observation under several observers, together. A scope's stand apart."""

    def identity(traced: TracedObservation) -> object:
        row = traced.observation
        state = (traced.deleted, row.copied_from)
        return row.workspace, row.drawer.observed, row.session, row.content, state

    return list(grouped(rows, identity).values())


def _fate_notes(traced: TracedMessage, *, by_batch: bool) -> list[str]:
    """With `by_batch`, `derived` says only that its batch gave something."""
    fate = traced.fate
    if fate is Fate.DERIVED and not by_batch:
        return []
    if traced.became_deleted and not traced.became and fate is not Fate.DELETED:
        return ["It probably became an observation that was then deleted."]
    if fate not in (Fate.DERIVED, Fate.UNMATCHED):
        return [f"{fate.replace('_', ' ')}: {traced.explanation}"]
    if traced.became_unclear:
        return ["The deriver read it. The rows cannot tell which observations came from it."]
    return [] if traced.became else ["The deriver read it, and probably drew nothing from it."]


def _said(traced: TracedMessage, by_batch: bool) -> Iterator[Moment]:
    row, fate = traced.message, traced.fate
    notes = _fate_notes(traced, by_batch=by_batch)
    if fate in (Fate.NO_OBSERVATION, Fate.UNMATCHED) and not traced.never_queued:
        if traced.model_answer:
            notes.append(model_answers.told(traced.model_answer))
        is_spoilt = traced.model_answer and traced.model_answer.end in model_answers.FAULTS
        if traced.instructions and not is_spoilt:
            notes.append(model_answers.instructed(traced.instructed_by, traced.instructions))
    if about := dict.fromkeys(citing.observed for citing in traced.cited_by):
        notes.append(f"The deriver cited it as context for what it noted about {listed(about)}.")
    if traced.arrived_at:
        notes.append(f"The client set this time; it arrived about {minute(traced.arrived_at)}.")
    if traced.error:
        notes.append(f"“{traced.error}”")
    tone = "plain" if traced.became and fate is Fate.UNMATCHED else _FATE_TONES.get(fate, "bad")
    if traced.cited_by and fate is Fate.NOT_OBSERVED:
        tone = "plain"
    event = message_event(row, "said", tone, *notes)
    yield Moment(row.workspace, row.session, event)
    if traced.queued_at:
        event = Event(traced.queued_at, "queued", f"for {listed(traced.queued_for)}", tone="quiet")
        yield Moment(row.workspace, row.session, event)


def _removed(row: RemovedObservation) -> Iterator[Moment]:
    def moment(what: str, row_id: str, quote: Quote | None, note: str, tone: Tone) -> Moment:
        event = Event(row.removed_at, what, str(row.drawer), row_id, quote, [note], tone)
        return Moment(row.workspace, None, event)

    new = row.replaced_by
    note = "A dream removed it" + ("." if new else ", and recorded no replacement.")
    yield moment("removed", row.id, row.excerpt, note, "bad")
    if new:
        note = "This took its place" + ("." if new.live else ", and has since gone too.")
        yield moment("instead", new.id, new.excerpt, note, "plain" if new.live else "warn")


def _derived(copies: list[TracedObservation], role: str = "", *, is_behind: bool = False) -> Moment:
    first, row = copies[0], copies[0].observation
    notes = copy_notes(row.copied_from)
    if role:
        what = role
    elif row.copied_from:
        what = "copied"
    elif first.latency_seconds is not None:
        what = f"+{duration(first.latency_seconds)}"
    else:
        what = {"premise": row.level, None: "written"}.get(first.link, "derived")
        # With the message behind it on the screen, the reader has both times.
        if not is_behind:
            notes.append(f"No latency: {first.no_latency_because}.")
    if first.deleted:
        notes.append("Deleted: no recall can return it.")
    elif first.contains_text is False and not role:
        notes.append("Written in the same pass of the deriver, without the text.")
    notes += verdict_notes(first.judged)
    notes += _copies([copy.observation.id for copy in copies])
    observers = sorted({copy.observation.drawer.observer for copy in copies})
    tone: Tone = "bad" if first.deleted else "plain" if first.contains_text is False else "good"
    if first.judged and first.judged.is_a_fault:
        tone = "bad"
    who = memory_of(observers, row.drawer.observed)
    return Moment(
        row.workspace,
        row.session,
        Event(row.created_at, what, who, row.id, row.excerpt, notes, tone),
    )
