"""Pieces that several screens share."""

from collections.abc import Iterable

from honcho_audit.audit import Audit
from honcho_audit.report import Block, Event, Paragraph, Quote, Record, Tone
from honcho_audit.text.matching import Needle
from honcho_audit.text.words import second, tallied
from honcho_audit.tracing.rows import Message, Worded
from honcho_audit.tracing.search import Search

NOUNS = {
    "messages": ("message", "messages"),
    "observations": ("observation", "observations"),
    "summaries": ("summary", "summaries"),
    "cards": ("card line", "card lines"),
}
MESSAGE_COLUMNS = ("public_id", "workspace", "session", "peer", "created_at", "excerpt")
NO_READER = "Recall was not checked. Name what the client reads with --reader PEER[:TARGET]."


def quote_of(audit: Audit, row: Worded, needle: Needle | None, *, full: bool = False) -> Quote:
    return audit.quoter.quote(row.content, row.highlight(needle), full=full)


def message_record(message: Message, quote: Quote) -> Record:
    return {
        "public_id": message.public_id,
        "workspace": message.workspace,
        "session": message.session,
        "peer": message.peer,
        "created_at": message.created_at,
        "excerpt": quote.text,
    }


def message_event(
    message: Message, quote: Quote, what: str = "said", tone: Tone = "plain", *notes: str
) -> Event:
    return Event(
        second(message.created_at), what, message.peer, message.public_id, quote, notes, tone
    )


def place_of(message: Message) -> str:
    return f"workspace {message.workspace} · session {message.session}"


def tally(counts: dict[str, int]) -> str:
    return tallied({NOUNS[kind][0]: count for kind, count in counts.items()})


def set_aside_note(search: Search, kinds: Iterable[str]) -> tuple[dict[str, int], list[Block]]:
    counts = {kind: search.set_aside(kind) for kind in kinds}
    if not any(counts.values()):
        return counts, []
    text = f"Set aside as part of a longer number: {tally(counts)}."
    return counts, [Paragraph(f"{text} --substring includes them.", tone="quiet")]


def cut_note(shown: int, total: int, what: str) -> list[Block]:
    if shown >= total:
        return []
    return [Paragraph(f"Showing {shown:,} of {total:,} {what}; --limit 0 shows all.", tone="quiet")]
