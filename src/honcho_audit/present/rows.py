"""Stored rows and other stores' entries as blocks, for several screens."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..answers.elsewhere import Hit, OtherStores
from ..answers.rows import (
    CardRow,
    DreamRecordRow,
    MessageRow,
    ObservationRow,
    SourceRow,
    SummaryRow,
)
from ..records import plain
from ..states import SourceBasis, TextNow
from ..text import counted, listed, minute, named, tallied
from .blocks import Block, Event, Heading, Paragraph, Tone, aside, table

NOUNS = {
    "messages": "message",
    "observations": "observation",
    "summaries": "summary",
    "cards": "card line",
}
MESSAGE_COLUMNS = ("public_id", "workspace", "session", "peer", "created_at", "excerpt")
ENTRY_COLUMNS = ("store", "path", "author", "time")
_ORIGINS = {
    **{who: f"OpenClaw counts it as the {who}'s." for who in ("owner", "agent", "system")},
    "untrusted": "OpenClaw counts it as untrusted.",
}
_VERBS = {"speech": "said", "note": "noted", "injected": "injected", "recalled": "recalled"}
_TEXT_NOW = {
    TextNow.KEPT: "which still has it",
    TextNow.CHANGED: "which still has the search text, but not this very passage",
    TextNow.GONE: "which no longer has it",
    TextNow.NO_FILE: "which is no longer there",
    TextNow.NO_FOLDER: "whose folder is not here, so it could not be compared",
    TextNow.UNREADABLE: "which could not be compared: it is not a readable UTF-8 note",
}


def message_event(row: MessageRow, what: str = "said", tone: Tone = "plain", *notes: str) -> Event:
    return Event(row.created_at, what, row.peer, row.public_id, row.excerpt, notes, tone)


def derived_event(row: ObservationRow | SummaryRow | CardRow) -> Event:
    if isinstance(row, SummaryRow):
        return Event(row.created_at, "summary", f"session {row.session}", "", row.excerpt)
    if isinstance(row, CardRow):
        return Event(None, "card", str(row.drawer), "", row.excerpt, _added(row))
    notes = copy_notes(row.copied_from)
    return Event(row.created_at, row.level, str(row.drawer), row.id, row.excerpt, notes)


def copy_notes(copied_from: str | None) -> list[str]:
    return (
        [f"A copy of {copied_from}, made when its session joined the scope."] if copied_from else []
    )


def dream_record_event(row: DreamRecordRow) -> Event:
    if row.kind == "note":
        return Event(None, "noted", f"by a dream, beside {row.drawer}", "", row.excerpt)
    if row.kind == "observation":
        return Event(row.created_at, "dreamt", f"in {row.drawer}", row.id or "", row.excerpt)
    note = f"Dream {row.dropped_by} dropped this line from the card."
    notes = [note if row.dropped_at else "The card had it then.", *_added(row)]
    time = row.dropped_at or row.created_at
    return Event(time, "old card", str(row.drawer), "", row.excerpt, [" ".join(notes)], "bad")


def _added(row: CardRow | DreamRecordRow) -> list[str]:
    return [f"Dream {row.added_by} added it at {minute(row.added_at)}."] if row.added_at else []


def entry_event(row: Hit) -> Event:
    author = f"author from {row.author_from}" if row.author else "author unknown"
    time = f"time from {row.time_from}" if row.time else "time unknown"
    who = " · ".join(filter(None, [row.store, row.author]))
    notes = [f"{row.path}, {row.place}; {author}, {time}", *agent_notes(row), *_memory_notes(row)]
    history = [_ORIGINS.get(row.origin, f"Its origin is {row.origin}.")] if row.origin else []
    if row.recalls is not None:
        last = f", last at {minute(row.last_recalled_at)}" if row.last_recalled_at else ""
        history.append(f"Recalled {counted(row.recalls, 'time')}{last}.")
    if row.promoted_at:
        history.append(f"Promoted to long-term memory on {row.promoted_at:%Y-%m-%d}.")
    if history:
        notes.append(" ".join(history))
    return Event(row.time, _VERBS[row.kind], who, "", row.excerpt, notes)


def agent_notes(row: Hit) -> list[str]:
    names = [f"{agent.name} ({agent.id})" if agent.name else agent.id for agent in row.agents or ()]
    return [f"{'Agents' if len(names) > 1 else 'Agent'}: {listed(names)}."] if names else []


def _memory_notes(row: Hit) -> list[str]:
    if not (file := row.memory_file):
        return []
    note = f"Written to {file.path}, {_TEXT_NOW[file.text_now]}."
    if file.dream_lock_at:
        note += f" Going by its lock file, autoDream last ran at {minute(file.dream_lock_at)}."
    if file.text_now in (TextNow.GONE, TextNow.NO_FILE):
        note += " Nothing here shows what removed it."
    return [note]


def by_kind(kind: str, rows: Iterable[object]) -> list[dict[str, Any]]:
    """For a CSV with several kinds of row."""
    return [{"kind": NOUNS[kind], **plain(row)} for row in rows]


def tally(counts: Mapping[Any, int]) -> str:
    return tallied({NOUNS[kind]: count for kind, count in counts.items()})


def set_aside_note(counts: Mapping[Any, int]) -> list[Block]:
    note = (
        f"Set aside as part of a longer word or number: {tally(counts)}. --substring includes them."
    )
    return [aside(note)] if any(counts.values()) else []


def no_reader_note(workspaces: Sequence[str] = ()) -> Paragraph:
    where = f" in {named('workspace', workspaces)}" if workspaces else ""
    return aside(
        f"Recall was not checked{where}. Name what the client reads with --reader PEER[:TARGET], "
        "or give a --log that shows its recalls."
    )


def source_notes(said: MessageRow, source: SourceRow, context: MessageRow | None) -> list[str]:
    is_likely = source.source_basis is SourceBasis.LIKELY
    origin = "Perhaps from" if source.source_is_guess else "Probably from" if is_likely else "From"
    notes = [f"{origin} {said.public_id}: “{said.excerpt.text}”"]
    if context:
        notes.append(f"Citing {context.peer}'s {context.public_id}: “{context.excerpt.text}”")
    return notes


def words_only_note() -> Paragraph:
    return aside(
        "Some rows have no stored vector, or too few beside them to compare, so words alone "
        "decided. A translated fact can then be missed."
    )


def echo(terms: Iterable[str]) -> str:
    return " or ".join(f'"{term}"' for term in terms)


def store_blocks(others: OtherStores) -> Iterator[Block]:
    rows = []
    for row in sorted(others.stores, key=lambda row: not row.matches):
        kind = "database" if row.store.endswith("database") else "file"
        found = f"{counted(row.matches, 'match', 'matches')} in {counted(row.files, kind)} read"
        rows.append(("yes" if row.matches else "NO", row.store, found))
    if rows:
        yield Heading("Other stores")
        yield table(("", "", ""), rows)
    apart = {
        "injected text, which nobody said": others.lists["injected"].total,
        "a longer word or number": others.set_aside,
    }
    if notes := [f"{count:,} in {where}" for where, count in apart.items() if count]:
        yield aside(f"Not counted there: {listed(notes)}.")
