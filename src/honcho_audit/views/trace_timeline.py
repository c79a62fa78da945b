"""The middle of a trace: each row that touched the fact, in time order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from honcho_audit.report import Block, Event, Heading, Paragraph, Tone
from honcho_audit.stores.search import Hit
from honcho_audit.text.times import stored_time
from honcho_audit.text.words import counted, duration, listed, minute, second
from honcho_audit.tracing.lineage import Lineage
from honcho_audit.tracing.rows import Message, Observation, QueuedMessage
from honcho_audit.tracing.trace import Trace
from honcho_audit.views.common import cut_note, message_event, quote_of
from honcho_audit.views.elsewhere import hit_event
from honcho_audit.views.grep import derived_row

SCREEN_ROWS = 4
SCREEN_PER_STORE = 2
_FATE_TONES: dict[str, Tone] = {"derived": "plain", "merged": "plain", "pending": "warn"}


@dataclass(frozen=True)
class Moment:
    workspace: str | None
    session: str | None
    time: datetime | None
    event: Event


def observations_to_show(trace: Trace) -> list[Observation]:
    """Those with the text, and what an unmatched message's batch gave instead."""
    instead = {
        row.id
        for message in trace.messages
        if trace.fates[message.id].name == "unmatched"
        for row in trace.linked_to(message)
        if not row.deleted
    }
    rows = trace.observations.values()
    return [row for row in rows if row.contains_text is not False or row.id in instead]


def timeline(trace: Trace, lineage: Lineage, full: bool, hits: list[Hit]) -> Iterator[Block]:
    audit, search = trace.audit, trace.search
    most = audit.settings.limit_or(SCREEN_ROWS)
    # The message that decides the verdict must be among those on the screen.
    messages = sorted(trace.messages, key=lambda m: trace.fates[m.id].name != trace.verdict)[:most]
    linked = {row.id for message in messages for row in trace.linked_to(message)}
    folded = _fold(observations_to_show(trace))
    folded.sort(key=lambda copies: (copies[0].contains_text is False, copies[0].id not in linked))
    shown = folded[: most and most + 2]
    seen = {row.id for copies in shown for row in copies}
    moments = [moment for message in messages for moment in _said(trace, message, full)]
    moments += [_derived(trace, copies, full) for copies in shown]
    for what, rows in (("premise", lineage.premises), ("built on", lineage.built_on)):
        others = _fold(row for row in rows if row.id not in seen)[:most]
        moments += [_derived(trace, copies, full, what) for copies in others]
    told = {message.id for message in messages}
    moments += _sources(trace, [m for m in lineage.rests_on if m.id not in told][:most], "rests on")
    moments += _sources(trace, lineage.drawn_from[:most], "its batch")
    for row in lineage.later:
        note = "Same wording, another value." if row is lineage.later[0] else ""
        quote = audit.quoter.quote(row.content, full=full)
        event = Event(second(row.created_at), "later", f"about {row.observed}", row.id, quote)
        event = replace(event, notes=[note] * bool(note), tone="warn")
        moments.append(Moment(row.workspace, None, row.created_at, event))
    for summary in search.summaries[:most] if search else ():
        event = derived_row(audit, summary, trace.needle, full=full)[1]
        moments.append(Moment(summary.workspace, None, stored_time(summary.written_at), event))
    for line in trace.cards[:most]:
        event = derived_row(audit, line, trace.needle, full=full)[1]
        moments.append(Moment(line.workspace, None, None, event))
    for store in dict.fromkeys(hit.store for hit in hits):
        earliest = [hit for hit in hits if hit.store == store][
            : audit.settings.limit_or(SCREEN_PER_STORE)
        ]
        moments += [Moment(None, None, hit.entry.time, hit_event(hit)) for hit in earliest]
    yield from _in_order(moments)
    if lineage.premises_gone:
        gone = counted(lineage.premises_gone, "premise")
        yield Paragraph(f"{gone} no longer exist, so that part cannot be walked back.", tone="warn")
    total = search.messages.total if search else len(trace.messages)
    yield from cut_note(len(messages), total, "messages")
    observations = max(sum(map(len, folded)), search.observations.total if search else 0)
    yield from cut_note(len(seen), observations, "observations")


def _in_order(moments: list[Moment]) -> Iterator[Block]:
    moments.sort(key=lambda moment: (moment.time is None, moment.time or 0))
    workspace = session = None
    for moment in moments:
        if moment.workspace not in (None, workspace) or moment.session not in (None, session):
            workspace, session = moment.workspace, moment.session
            yield Heading(f"workspace {workspace}" + (f" · session {session}" if session else ""))
        yield moment.event


def _fold(rows: Iterable[Observation]) -> list[list[Observation]]:
    """Copies of one observation under several observers, together."""
    copies: dict[object, list[Observation]] = defaultdict(list)
    for row in rows:
        copies[row.workspace, row.observed, row.session, row.content, row.deleted].append(row)
    return list(copies.values())


def _said(trace: Trace, message: QueuedMessage, full: bool) -> Iterator[Moment]:
    fate = trace.fates[message.id]
    notes = [] if fate.name == "derived" else [f"{fate.name}: {fate.explanation}"]
    if message.arrived_at:
        notes.append(f"The client set this time; it arrived about {minute(message.arrived_at)}.")
    if fate.name == "failed" and message.error:
        notes.append(trace.audit.quoter.excerpt(message.error))
    quote = quote_of(trace.audit, message, trace.needle, full=full)
    event = message_event(message, quote, "said", _FATE_TONES.get(fate.name, "bad"), *notes)
    yield Moment(message.workspace, message.session, message.created_at, event)
    if message.queued_at:
        who = f"for {listed(message.queued_for or [message.peer])}"
        event = Event(second(message.queued_at), "queued", who, tone="quiet")
        yield Moment(message.workspace, message.session, message.queued_at, event)


def _derived(trace: Trace, copies: list[Observation], full: bool, role: str = "") -> Moment:
    first = copies[0]
    derivation = trace.derivation(first)
    notes = []
    if role:
        what = role
    elif derivation.latency is not None:
        what = f"+{duration(derivation.latency)}"
    else:
        what = {"premise": first.level, None: "written"}.get(derivation.link, "derived")
        notes.append(f"No latency: {derivation.no_latency_because}.")
    if first.deleted:
        notes.append("Deleted: no recall can return it.")
    elif first.contains_text is False and not role:
        notes.append("From the same batch, without the text.")
    observers = listed(sorted({row.observer for row in copies}))
    quote = quote_of(trace.audit, first, trace.needle, full=full)
    tone: Tone = "bad" if first.deleted else "plain" if first.contains_text is False else "good"
    who = f"{observers} → {first.observed}"
    event = Event(second(first.created_at), what, who, first.id, quote, notes, tone)
    return Moment(first.workspace, first.session, first.created_at, event)


def _sources(trace: Trace, messages: list[Message], what: str) -> Iterator[Moment]:
    for message in messages:
        event = message_event(message, quote_of(trace.audit, message, None), what, "quiet")
        yield Moment(message.workspace, message.session, message.created_at, event)
