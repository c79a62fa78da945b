"""`audit pipeline`: is storing working right now?"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.runner import run_checks
from honcho_audit.pipeline.latency import PERCENTILES, Latencies, Latency, measure_latency
from honcho_audit.pipeline.routes import observed_speakers
from honcho_audit.report import (
    Bar,
    Block,
    Column,
    Finding,
    FindingList,
    Heading,
    Paragraph,
    Record,
    Report,
    Severity,
    Table,
    Tone,
    cut_list,
)
from honcho_audit.text.words import counted, duration, minute
from honcho_audit.tracing.rows import Message, Observation
from honcho_audit.views.check import threshold_notes
from honcho_audit.views.common import cut_note, message_event, message_record, quote_of
from honcho_audit.views.grep import derived_row

CHECKS = (
    *("nobody-observed", "capture-stopped", "queue-errors", "queue-stalled"),
    *("silent-deriver", "slow-derivation", "embedding-failed", "dream-overdue"),
)
SCREEN_SPEAKERS = 12
NEWEST_ROWS = 3


@dataclass(frozen=True)
class Speaker:
    workspace: str
    speaker: str
    stored: int
    queued: int
    derived: int
    failed: int
    waiting: int
    no_observation: int
    not_observed: int
    last_message_at: datetime


def pipeline_report(audit: Audit) -> Report:
    audit.require_rows()
    findings, checks = run_checks(audit, CHECKS)
    speakers = audit.db.rows("pipeline/speakers", Speaker, **observed_speakers(audit))
    latency, signs, thresholds = measure_latency(audit), audit.deriver, audit.settings.thresholds
    newest, newest_blocks = _newest_rows(audit)
    records = [
        asdict(row) | _latency_record(latency.of(row.workspace, row.speaker)) for row in speakers
    ]
    shown = records[: audit.settings.limit_or(None)]
    state, sentence, tone = _verdict(audit, findings)
    return Report(
        "pipeline",
        f"{state.upper()}. {sentence}",
        tone,
        [
            FindingList(brief=True),
            *_speaker_blocks(audit, speakers),
            *_latency_blocks(latency),
            *newest_blocks,
            *_state_blocks(audit),
            *threshold_notes(audit),
        ],
        data={
            "state": state,
            "speakers": shown,
            "latency": _latency_record(latency.of()) | {"histogram": latency.histogram},
            "deriver": {
                "state": signs.state(audit.as_of, thresholds),
                "last_seen": signs.last_seen,
            },
            "dreams": [
                {
                    **d.drawer._asdict(),
                    "last_dream_at": d.last_dream_at,
                    "new_observations": d.undreamt,
                }
                for d in audit.dreams
            ],
            "newest": newest,
            "thresholds": thresholds.described(),
            "lists": {"speakers": cut_list(len(shown), len(records))},
        },
        csv_columns=[*(field.name for field in fields(Speaker)), *_latency_record(None)],
        csv_rows=shown,
        findings=findings,
        checks=checks,
    )


def _latency_record(row: Latency | None) -> Record:
    parts = {"latency": "work", "gate_wait": "gate", "total": "total"}
    return {
        f"{name}_{percentile}_seconds": round(getattr(row, part)[position], 3) if row else None
        for name, part in parts.items()
        for position, percentile in enumerate(PERCENTILES)
    }


def _verdict(audit: Audit, findings: list[Finding]) -> tuple[str, str, Tone]:
    now, thresholds = audit.as_of, audit.settings.thresholds
    deriver = audit.deriver.describe(now, thresholds)
    for state, check in (
        ("stalled", "queue-stalled"),
        ("failing", "queue-errors"),
        ("silent", "silent-deriver"),
        ("not capturing", "capture-stopped"),
    ):
        for finding in findings:
            if finding.check == check and finding.ongoing and finding.severity != Severity.INFO:
                sentence = f"In workspace {finding.workspace}: {finding.message}"
                return state, sentence, finding.severity.tone
    if audit.deriver.state(now, thresholds) != "alive":
        return "unknown", f"No work is overdue. {deriver}", "warn"
    written = max((row.last_at for row in audit.drawers.values() if row.last_at), default=None)
    if written is None:
        return "unknown", f"Nothing in scope has been derived yet. {deriver}", "warn"
    ago = duration(max(0, audit.age(written)))
    return "working", f"No work is overdue, and the newest observation is {ago} old.", "good"


def _speaker_blocks(audit: Audit, speakers: list[Speaker]) -> Iterator[Block]:
    recent = sorted(speakers, key=lambda row: row.last_message_at, reverse=True)
    shown = recent[: audit.settings.limit_or(SCREEN_SPEAKERS)]
    counts = ("stored", "queued", "derived", "failed", "waiting")
    for workspace in dict.fromkeys(row.workspace for row in shown):
        yield Heading(f"workspace {workspace}")
        yield Table(
            (
                Column("speaker"),
                *(Column(name, True) for name in counts),
                Column("note", detail=True),
            ),
            [
                (row.speaker, *(getattr(row, name) for name in counts), _note(row))
                for row in shown
                if row.workspace == workspace
            ],
        )
    yield from cut_note(len(shown), len(speakers), "speakers, the most recent")
    yield Paragraph(
        "Queued counts surviving rows; Honcho purges them every 12 hours.", tone="quiet"
    )


def _note(row: Speaker) -> str:
    rest = {"not observed": row.not_observed, "gave nothing": row.no_observation}
    return ", ".join(f"{count:,} {what}" for what, count in rest.items() if count)


def _latency_blocks(latency: Latencies) -> Iterator[Block]:
    if not (overall := latency.of()):
        return
    yield Heading(f"Latency over {counted(overall.batches, 'batch', 'batches')}")
    parts = {"deriving": overall.work, "at the batch gate": overall.gate, "in all": overall.total}
    yield Table(
        (Column(""), *(Column(name, True) for name in PERCENTILES)),
        [(name, *map(duration, seconds)) for name, seconds in parts.items()],
    )
    most = max(latency.histogram.values())
    yield Table(
        (Column("deriving took"), Column("batches", True), Column("")),
        [(label, count, Bar(count / most)) for label, count in latency.histogram.items()],
    )


def _newest_rows(audit: Audit) -> tuple[Record, list[Block]]:
    ids = audit.db.one("newest_messages", dict[str, list[int]], limit=NEWEST_ROWS)["ids"]
    messages = audit.db.rows("messages_by_id", Message, ids=ids)
    quotes = [quote_of(audit, message, None) for message in messages]
    observations = audit.db.rows("pipeline/newest_observations", Observation, limit=NEWEST_ROWS)
    derived = [derived_row(audit, row, None, full=False) for row in reversed(observations)]
    events = [*map(message_event, messages, quotes), *(event for _, event in derived)]
    records = {
        "messages": list(map(message_record, messages, quotes)),
        "observations": [record for record, _ in derived],
    }
    return records, [Heading("Newest rows"), *sorted(events, key=lambda event: event.when)]


def _state_blocks(audit: Audit) -> Iterator[Block]:
    now, thresholds = audit.as_of, audit.settings.thresholds
    yield Paragraph(audit.deriver.describe(now, thresholds), "Deriver")
    if units := audit.work_units:
        waiting = counted(sum(unit.items for unit in units), "item")
        oldest = units[0].status(now, thresholds)
        yield Paragraph(f"{waiting} unprocessed. The oldest is {oldest}.", "Queue")
    if audit.dreams:
        times = [state.last_dream_at for state in audit.dreams if state.last_dream_at]
        last = f", last at {minute(max(times))}" if times else ""
        nearest = max(audit.dreams, key=lambda state: state.undreamt)
        yield Paragraph(
            f"Dreamt: {len(times):,} of {counted(len(audit.dreams), 'drawer')}{last}. Nearest is "
            f"{nearest.drawer}, with {nearest.undreamt:,} of {thresholds.dream_documents:,} new "
            "observations.",
            "Dreams",
        )
