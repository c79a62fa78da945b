"""The middle of a trace: each row that touched the fact, in time order."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...answers.trace import RemovedObservation, TraceAnswer, TracedMessage, TracedObservation
from ...honcho import memory_of
from ...records import grouped
from ...states import Fate
from ...text import Quote, counted, duration, listed, minute
from ..blocks import Block, Event, Heading, Paragraph, Tone, View, cut_note
from ..rows import derived_event, entry_event, message_event

SCREEN_ROWS = 4
SCREEN_PER_STORE = 2
_FATE_TONES: dict[Fate, Tone] = {Fate.DERIVED: "plain", Fate.MERGED: "plain", Fate.PENDING: "warn"}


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
    moments = [
        *(moment for message in messages for moment in _said(message)),
        *map(_derived, shown),
    ]
    for what, rows in (("premise", story.premises), ("built on", story.built_on)):
        others = _fold(row for row in rows if row.observation.id not in seen)[:most]
        moments += [_derived(copies, what) for copies in others]
    told = {row.message.public_id for row in messages}
    rests_on = [row for row in story.rests_on if row.public_id not in told]
    for what, said in (("rests on", rests_on), ("source", story.drawn_from)):
        moments += [
            Moment(m.workspace, m.session, message_event(m, what, "quiet")) for m in said[:most]
        ]
    removed = answer.removed_by_dreams[:most]
    moments += [moment for row in removed for moment in _removed(row)]
    for later in answer.later_values:
        notes = ["Same wording, another value."] if later is answer.later_values[0] else []
        event = Event(later.created_at, "later", f"about {later.observed}", later.id, later.excerpt)
        moments.append(Moment(later.workspace, None, replace(event, notes=notes, tone="warn")))
    moments += [Moment(row.workspace, None, derived_event(row)) for row in answer.summaries[:most]]
    moments += [Moment(row.workspace, None, derived_event(row)) for row in answer.cards[:most]]
    for entries in grouped(
        answer.others.elsewhere if answer.others else (), lambda e: e.store
    ).values():
        moments += [
            Moment(None, None, entry_event(e)) for e in entries[: view.limit_or(SCREEN_PER_STORE)]
        ]
    yield from _in_order(moments)
    if story.premises_gone:
        gone = counted(story.premises_gone, "premise")
        yield Paragraph(f"{gone} no longer exist, so that part cannot be walked back.", tone="warn")
    yield from cut_note(len(messages), (answer.lists or {})["messages"].total, "messages")
    yield from cut_note(len(seen), story.total_observations, "observations")
    yield from cut_note(len(removed), (answer.lists or {})["removed_by_dreams"].total, "removals")


def _in_order(moments: list[Moment]) -> Iterator[Block]:
    moments.sort(key=lambda moment: (moment.event.time is None, moment.event.time or 0))
    workspace = session = None
    for moment in moments:
        if moment.workspace not in (None, workspace) or moment.session not in (None, session):
            workspace, session = moment.workspace, moment.session
            yield Heading(f"workspace {workspace}" + (f" · session {session}" if session else ""))
        yield moment.event


def _fold(rows: Iterable[TracedObservation]) -> list[list[TracedObservation]]:
    """Copies of one observation under several observers, together."""

    def identity(traced: TracedObservation) -> object:
        row = traced.observation
        return row.workspace, row.drawer.observed, row.session, row.content, traced.deleted

    return list(grouped(rows, identity).values())


def _said(traced: TracedMessage) -> Iterator[Moment]:
    row, fate = traced.message, traced.fate
    notes = [] if fate is Fate.DERIVED else [f"{fate.replace('_', ' ')}: {traced.explanation}"]
    if traced.arrived_at:
        notes.append(f"The client set this time; it arrived about {minute(traced.arrived_at)}.")
    notes += [traced.error] if traced.error else []
    event = message_event(row, "said", _FATE_TONES.get(fate, "bad"), *notes)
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


def _derived(copies: list[TracedObservation], role: str = "") -> Moment:
    first, row, notes = copies[0], copies[0].observation, []
    if role:
        what = role
    elif first.latency_seconds is not None:
        what = f"+{duration(first.latency_seconds)}"
    else:
        what = {"premise": row.level, None: "written"}.get(first.link, "derived")
        notes.append(f"No latency: {first.no_latency_because}.")
    if first.deleted:
        notes.append("Deleted: no recall can return it.")
    elif first.contains_text is False and not role:
        notes.append("Written in the same pass of the deriver, without the text.")
    observers = sorted({copy.observation.drawer.observer for copy in copies})
    tone: Tone = "bad" if first.deleted else "plain" if first.contains_text is False else "good"
    who = memory_of(observers, row.drawer.observed)
    return Moment(
        row.workspace,
        row.session,
        Event(row.created_at, what, who, row.id, row.excerpt, notes, tone),
    )
