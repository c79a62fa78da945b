"""`audit trace`: the verdict, the story in time order, and the next step."""

from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.report import Block, Column, Heading, Paragraph, Record, Report, Table, cut_list
from honcho_audit.stores.search import Elsewhere
from honcho_audit.text.matching import Needle
from honcho_audit.tracing.lineage import Lineage, lineage_of
from honcho_audit.tracing.rows import Observation
from honcho_audit.tracing.search import Search
from honcho_audit.tracing.trace import Trace, known_readers, trace_id, trace_text
from honcho_audit.views import elsewhere
from honcho_audit.views.common import (
    MESSAGE_COLUMNS,
    NO_READER,
    NOUNS,
    message_record,
    quote_of,
    set_aside_note,
)
from honcho_audit.views.grep import DEFAULT_LIMIT, derived_row
from honcho_audit.views.trace_timeline import observations_to_show, timeline
from honcho_audit.views.trace_verdict import TONES, headline, next_step, only_elsewhere, why_unseen

SCREEN_HOLDERS = 8


def text_trace_report(audit: Audit, needle: Needle, *, full: bool) -> Report:
    audit.require_rows()
    limit = audit.settings.limit_or(DEFAULT_LIMIT)
    search = Search(audit, needle, limit)
    trace = trace_text(search, known_readers(audit))
    if not audit.settings.also:
        return _report(trace, full)
    found = elsewhere.search_elsewhere(audit, needle, limit, full=full)
    report = _report(trace, full, found)
    elsewhere.add_elsewhere(report.data, found)
    report.csv_columns = (*report.csv_columns, *elsewhere.COLUMNS)
    rows = [{"verdict": trace.verdict, **row} for row in report.data["elsewhere"]]
    report.csv_rows = [*report.csv_rows, *rows]
    return report


def id_trace_report(audit: Audit, row_id: str, *, full: bool) -> Report:
    return _report(trace_id(audit, row_id), full)


def _report(trace: Trace, full: bool, found: Elsewhere | None = None) -> Report:
    audit, search = trace.audit, trace.search
    lineage = lineage_of(trace, audit.settings.limit_or(DEFAULT_LIMIT))
    data = _data(trace, lineage, full)
    blocks: list[Block] = [
        *timeline(trace, lineage, full, found.hits if found else []),
        *_holders(trace),
    ]
    blocks += elsewhere.store_blocks(found) if found else ()
    if why := why_unseen(trace):
        blocks.append(Paragraph(why, label="Why"))
    if search:
        data["set_aside"], note = set_aside_note(search, NOUNS)
        data["terms"] = audit.quoter.terms(search.needle)
        blocks += note
    if trace.readers is None:
        blocks.append(Paragraph(NO_READER, tone="quiet"))
    opening, data["next"] = headline(trace, lineage), next_step(trace, lineage)
    if found and found.hits and trace.verdict == "not_found":
        opening, data["next"] = only_elsewhere(found, trace.audit.scope)
    blocks.append(Paragraph(data["next"], label="Next"))
    doubtful = trace.verdict == "stored" and (trace.unseen_by or lineage.later)
    rows = [{"kind": "message", **record} for record in data["messages"]]
    for kind in ("observations", "summaries", "cards"):
        rows += [{"kind": NOUNS[kind][0], **record} for record in data[kind]]
    return Report(
        "trace",
        opening,
        "warn" if doubtful else TONES[trace.verdict],
        blocks,
        data,
        csv_columns=(
            *("verdict", "kind", *MESSAGE_COLUMNS, "fate", "id", "observer", "observed", "level"),
            *("content", "contains_text", "deleted", "link", "latency_seconds"),
        ),
        csv_rows=[{"verdict": trace.verdict, **row} for row in rows or [{}]],
        about_text=True,
        missed=trace.verdict != "stored",
    )


def _data(trace: Trace, lineage: Lineage, full: bool) -> Record:
    audit, search, needle = trace.audit, trace.search, trace.needle
    limit = audit.settings.limit_or(DEFAULT_LIMIT)
    related = {row.id: row for row in (*observations_to_show(trace), *lineage.built_on)}
    related |= {row.id: row for row in lineage.premises if row.id not in related}
    observations = sorted(related.values(), key=lambda row: row.contains_text is False)[:limit]
    with_text = sum(bool(row.contains_text) for row in related.values())
    observation_total = len(related) + (search.observations.total - with_text if search else 0)
    messages = trace.messages[:limit]
    summaries = search.summaries if search else []
    return {
        "verdict": trace.verdict,
        "messages": [
            {
                **message_record(message, quote_of(audit, message, needle, full=full)),
                "fate": trace.fates[message.id].name,
                "explanation": trace.fates[message.id].explanation,
                "queued_at": message.queued_at,
                "arrived_at": message.arrived_at,
            }
            for message in messages
        ],
        "observations": [_observation_record(trace, row) for row in observations],
        "drawers": [{**d._asdict(), "observations": count} for d, count in trace.drawers.items()],
        "cards": [derived_row(audit, row, needle, full=full)[0] for row in trace.cards[:limit]],
        "summaries": [derived_row(audit, row, needle, full=full)[0] for row in summaries],
        "unseen_by": sorted({peer for _, peer in trace.unseen_by}),
        "rests_on_messages": [message.public_id for message in lineage.rests_on],
        "later_values": [
            {
                "id": row.id,
                "workspace": row.workspace,
                "observed": row.observed,
                "content": audit.quoter.whole(row.content),
                "created_at": row.created_at,
            }
            for row in lineage.later
        ],
        "recall_checked": trace.readers is not None,
        "lists": {
            "messages": cut_list(
                len(messages), search.messages.total if search else len(trace.messages)
            ),
            "observations": cut_list(len(observations), observation_total),
            "summaries": cut_list(len(summaries), search.total("summaries") if search else 0),
            "cards": cut_list(len(trace.cards[:limit]), len(trace.cards)),
            "later_values": cut_list(len(lineage.later), sum(r.total for r in lineage.later[:1])),
        },
    }


def _observation_record(trace: Trace, row: Observation) -> Record:
    derivation = trace.derivation(row)
    return {
        "id": row.id,
        **row.drawer._asdict(),
        "session": row.session,
        "level": row.level,
        "content": trace.audit.quoter.whole(row.content),
        "created_at": row.created_at,
        "contains_text": row.contains_text,
        "deleted": row.deleted,
        "link": derivation.link,
        "latency_seconds": None if derivation.latency is None else round(derivation.latency, 3),
        "no_latency_because": derivation.no_latency_because,
    }


def _holders(trace: Trace) -> Iterator[Block]:
    if not trace.holders:
        return
    readers = trace.readers or frozenset()
    several = len({drawer.workspace for drawer in trace.holders | readers}) > 1
    rows = []
    for drawer in sorted(trace.holders | readers, key=lambda d: (d not in trace.holders, d)):
        has = [f"{trace.drawers[drawer]:,} in its drawer"] if drawer in trace.drawers else []
        has += ["in its card"] * any(line.drawer == drawer for line in trace.cards)
        notes = [*(has or ["no copy"]), *["is read"] * (drawer in readers)]
        call = f"{drawer.workspace}: {drawer.chat_call}" if several else drawer.chat_call
        rows.append(("yes" if has else "NO", call, ", ".join(notes)))
    asked = {(drawer.workspace, drawer.observer) for drawer in readers}
    rows += [
        ("NO", f"{workspace}: {peer}" if several else peer, "no copy in any of its drawers")
        for workspace, peer in trace.unseen_by
        if (workspace, peer) not in asked
    ]
    shown = rows[: trace.audit.settings.limit_or(SCREEN_HOLDERS)]
    if hidden := len(rows) - len(shown):
        shown.append(("", f"and {hidden:,} more", ""))
    yield Heading("Who holds it")
    yield Table((Column(""), Column(""), Column("")), shown)
