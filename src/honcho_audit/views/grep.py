"""`audit grep` and `audit messages`: the stored rows, as they were written."""

from collections import defaultdict
from collections.abc import Sequence

from honcho_audit.audit import Audit
from honcho_audit.report import Block, Event, Heading, Record, Report, cut_list
from honcho_audit.text.matching import Needle
from honcho_audit.text.times import stored_time
from honcho_audit.text.words import counted, listed, second
from honcho_audit.tracing.rows import CardLine, Message, MessageHits, Observation, Summary
from honcho_audit.tracing.search import Search
from honcho_audit.views import elsewhere
from honcho_audit.views.common import (
    MESSAGE_COLUMNS,
    NOUNS,
    cut_note,
    message_event,
    message_record,
    place_of,
    quote_of,
    set_aside_note,
    tally,
)

DEFAULT_LIMIT = 50
NEWEST_MESSAGES = 20
Section = tuple[list[Record], list[Block]]


def grep_report(
    audit: Audit, needle: Needle, kinds: Sequence[str], *, context: int, full: bool
) -> Report:
    audit.require_rows()
    limit = audit.settings.limit_or(DEFAULT_LIMIT)
    search = Search(audit, needle, limit, {"newest": True, "live_only": True})
    report = Report("grep", "", data={"messages": []}, about_text=True)
    totals = {kind: search.total(kind) for kind in kinds}
    rows: list[Record] = []
    for kind in kinds:
        if kind == "messages":
            records, blocks = _conversation(audit, search.messages.ids, needle, context, full)
        else:
            records, blocks = _derived_rows(search, kind, full)
        report.data[kind] = records
        report.blocks += [*blocks, *cut_note(len(records), totals[kind], NOUNS[kind][1])]
        rows += [{"kind": NOUNS[kind][0], **record} for record in records]
    set_aside, note = set_aside_note(search, kinds)
    total = sum(totals.values())
    report.blocks += note
    report.data |= {
        "total": total,
        "set_aside": set_aside,
        "lists": {kind: cut_list(len(report.data[kind]), totals[kind]) for kind in kinds},
    }
    report.csv_rows, report.csv_columns = rows, MESSAGE_COLUMNS
    if list(kinds) != ["messages"]:
        report.csv_columns = ("kind", *MESSAGE_COLUMNS, "id", "observer", "observed")
    where = [tally(totals)] * bool(total)
    if audit.settings.also:
        found = elsewhere.search_elsewhere(audit, needle, limit, full=full)
        elsewhere.add_elsewhere(report.data, found)
        report.blocks += [Heading("Elsewhere")] * bool(found.hits)
        report.blocks += [*map(elsewhere.hit_event, found.hits), *elsewhere.store_blocks(found)]
        report.csv_columns = (*report.csv_columns, *elsewhere.COLUMNS)
        rows += report.data["elsewhere"]
        where += [f"{counted(found.totals.total(), 'place')} elsewhere"] * bool(found.hits)
        total = report.data["total"] = total + found.totals.total()
    echo, report.data["terms"] = audit.quoter.echo(needle), audit.quoter.terms(needle)
    report.missed = not total
    searched = " or ".join(NOUNS[kind][0] for kind in kinds)
    report.headline = f"{echo} is in {listed(where)}." if total else f"{echo} is in no {searched}."
    report.tone = "plain" if total else "warn"
    return report


def messages_report(audit: Audit, *, full: bool) -> Report:
    audit.require_rows()
    limit = audit.settings.limit_or(DEFAULT_LIMIT * 4 if audit.narrowed else NEWEST_MESSAGES)
    hits = audit.db.one("newest_messages", MessageHits, limit=limit)
    records, blocks = _conversation(audit, hits.ids, None, 0, full)
    newest = f"The newest {len(records):,} of " if len(records) < hits.total else ""
    return Report(
        "messages",
        f"{newest}{counted(hits.total, 'message')}, in the order they were said.",
        blocks=[*blocks, *cut_note(len(records), hits.total, "messages")],
        data={
            "total": hits.total,
            "messages": records,
            "lists": {"messages": cut_list(len(records), hits.total)},
        },
        csv_columns=MESSAGE_COLUMNS,
        csv_rows=records,
        about_text=True,
    )


def _conversation(
    audit: Audit, ids: list[int], needle: Needle | None, context: int, full: bool
) -> Section:
    values = needle.sql_values if needle else {}
    rows = audit.db.rows("messages_by_id", Message, **values, ids=ids, context=context or None)
    hits = set(ids)
    quotes = {
        row.id: quote_of(audit, row, needle if row.id in hits else None, full=full) for row in rows
    }
    records = {row.id: message_record(row, quotes[row.id]) for row in rows}
    sessions: dict[str, list[Message]] = defaultdict(list)
    for row in rows:
        sessions[place_of(row)].append(row)
    blocks: list[Block] = []
    for place, turns in sessions.items():
        if context:
            turns.sort(key=lambda turn: turn.id)
        blocks.append(Heading(place))
        for position, turn in enumerate(turns):
            if turn.id not in hits:
                blocks.append(message_event(turn, quotes[turn.id], "context", "quiet"))
                continue
            blocks.append(message_event(turn, quotes[turn.id]))
            if context:
                near = turns[max(0, position - context) : position + context + 1]
                others = (message_record(t, quotes[t.id]) for t in near if t is not turn)
                records[turn.id]["context"] = list(others)
    return [records[row.id] for row in rows if row.id in hits], blocks


def _derived_rows(search: Search, kind: str, full: bool) -> Section:
    audit = search.audit
    rows: Sequence[Observation | Summary | CardLine]
    if kind == "observations":
        ids = search.observations.ids
        rows = audit.db.rows("trace/observations", Observation, **search.values, ids=ids)
    elif kind == "summaries":
        rows = search.summaries
    else:
        rows = search.cards[: search.limit]
    records: list[Record] = []
    blocks: list[Block] = []
    workspace = None
    for row in rows:
        if row.workspace != workspace:
            workspace = row.workspace
            blocks.append(Heading(f"workspace {row.workspace} · {kind}"))
        record, event = derived_row(audit, row, search.needle, full=full)
        records.append(record)
        blocks.append(event)
    return records, blocks


def derived_row(
    audit: Audit, row: Observation | Summary | CardLine, needle: Needle | None, *, full: bool
) -> tuple[Record, Event]:
    quote = quote_of(audit, row, needle, full=full)
    if isinstance(row, Summary):
        written = stored_time(row.written_at)
        record = {"workspace": row.workspace, "session": row.session, "length": row.kind}
        event = Event(
            second(written) if written else "", "summary", f"session {row.session}", "", quote
        )
        return {**record, "created_at": written, "excerpt": quote.text}, event
    record = {**row.drawer._asdict(), "excerpt": quote.text}
    if isinstance(row, CardLine):
        return record, Event("", "card", str(row.drawer), "", quote)
    details = {"id": row.id, "session": row.session, "level": row.level}
    event = Event(second(row.created_at), row.level, str(row.drawer), row.id, quote)
    return {**details, **record, "created_at": row.created_at}, event
