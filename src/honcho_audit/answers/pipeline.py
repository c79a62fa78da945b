"""`audit pipeline`: is storing working right now?"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Annotated

from ..analysis import (
    PERCENTILES,
    Audit,
    Latency,
    deriver_signs,
    dream_runs,
    dream_states,
    measure_latency,
    require_rows,
    session_groups_of,
    unread_history,
    work_units,
)
from ..analysis.ledger.rows import SpeakerCounts, drawer_contents, speaker_counts
from ..analysis.rows import Message, MessageHits, Observation
from ..checks.catalog import all_checks, checks_of
from ..checks.running import run_checks
from ..findings import Finding
from ..honcho import Drawer, DreamRuns, Threshold
from ..present.sentences.queue import deriver_status, work_status
from ..records import Inline, Mark, Record, ScreenOnly
from ..settings.scope import ANY_TIME
from ..states import Flow, Life
from .base import Answer, cut
from .cost import Cost, cost_of, cost_warnings
from .rows import MessageRow, ObservationRow, Quoting

NEWEST_ROWS = 3
QUIET_AFTER = timedelta(days=1)
# After that, an agent is taken to be out of use.
LONGEST_SILENCE = timedelta(days=30)
_PARTS = {"latency": "work", "gate_wait": "gate", "total": "total"}
TIMINGS = {
    f"{name}_{percentile}_seconds": (part, position)
    for name, part in _PARTS.items()
    for position, percentile in enumerate(PERCENTILES)
}
Timings = Annotated[Mapping[str, float | None], Mark.INLINE, tuple(TIMINGS)]


class SpeakerRow(SpeakerCounts):
    timings: Timings


class LatencyRow(Record):
    timings: Timings
    histogram: Mapping[str, int]
    overall: ScreenOnly[Latency | None]


class DeriverRow(Record):
    state: Life
    last_seen: datetime | None
    description: ScreenOnly[str]


class DreamRow(Record):
    drawer: Inline[Drawer]
    last_dream_at: datetime | None
    new_observations: int
    left_nothing: bool
    """It has no conclusion or card from its dreams, which may have failed."""


class NewestRows(Record):
    messages: Sequence[MessageRow]
    observations: Sequence[ObservationRow]


class PipelineAnswer(Answer, kw_only=True):
    state: Flow
    speakers: Sequence[SpeakerRow]
    latency: LatencyRow
    deriver: DeriverRow
    dreams: Sequence[DreamRow]
    dream_runs: Sequence[DreamRuns]
    cost: Cost
    newest: NewestRows
    thresholds: Mapping[str, Threshold]
    last_message_at: datetime | None
    """Also when that was before --since."""
    last_speaker: ScreenOnly[str | None]
    silent_agents: ScreenOnly[Sequence[SpeakerRow]]
    server_files: ScreenOnly[Sequence[str]]
    fault: ScreenOnly[Finding | None]
    """The finding that decides the state."""
    written_at: ScreenOnly[datetime | None]
    most_recent: ScreenOnly[Sequence[SpeakerRow]]
    unprocessed: ScreenOnly[int]
    oldest_status: ScreenOnly[str]


def pipeline_answer(audit: Audit) -> PipelineAnswer:
    # A window in which nothing came is an answer, not an empty scope.
    require_rows(audit, **ANY_TIME)
    findings, checks = run_checks(audit, checks_of("pipeline"))
    now, thresholds, latency = audit.scope.as_of, audit.settings.thresholds, measure_latency(audit)

    speakers = [
        SpeakerRow(**vars(row), timings=_timings(latency.of(row.workspace, row.speaker)))
        for row in speaker_counts(audit)
    ]
    shown, signs = speakers[: audit.settings.limit_or(None)], deriver_signs(audit)
    life, units = signs.state(now, thresholds), work_units(audit)
    newest = _newest_rows(audit)
    written = max((row.created_at for row in newest.observations), default=None)
    faults = {all_checks()[f.check].flow: f for f in findings[::-1] if f.ongoing and f.is_fault}
    quiet = Flow.WORKING if life is Life.ALIVE and written else Flow.UNKNOWN
    last = newest.messages[-1] if newest.messages else _last_before_the_window(audit)
    is_stale = last is not None and now - last.created_at > QUIET_AFTER
    if not newest.messages or (is_stale and quiet is Flow.WORKING):
        quiet = Flow.QUIET
    state = next((flow for flow in Flow if flow in faults), quiet)
    return PipelineAnswer(
        state=state,
        speakers=shown,
        latency=LatencyRow(_timings(latency.of()), latency.histogram, latency.of()),
        deriver=DeriverRow(life, signs.last_seen, deriver_status(signs, now, thresholds)),
        dreams=_dreams(audit),
        dream_runs=dream_runs(audit),
        cost=cost_of(audit),
        newest=newest,
        thresholds=thresholds.described(),
        fault=faults.get(state),
        written_at=written,
        last_message_at=last.created_at if last else None,
        last_speaker=last.peer if last else None,
        silent_agents=_silent_agents(audit, speakers),
        server_files=[str(file.path) for file in audit.settings.servers],
        most_recent=sorted(speakers, key=lambda row: row.last_message_at, reverse=True),
        unprocessed=sum(unit.items for unit in units),
        oldest_status=work_status(units[0], now, thresholds) if units else "",
        findings=findings,
        checks=checks,
        warnings=[*unread_history(audit, "dream_runs"), *cost_warnings(audit)],
        lists={"speakers": cut(shown, len(speakers))},
    )


def _dreams(audit: Audit) -> list[DreamRow]:
    rows = []
    for state in dream_states(audit):
        contents = drawer_contents(audit).get(state.drawer) if state.last_dream_at else None
        left_nothing = contents is not None and not contents.dream_left_something
        rows.append(DreamRow(state.drawer, state.last_dream_at, state.undreamt, left_nothing))
    return rows


def _last_before_the_window(audit: Audit) -> MessageRow | None:
    ids = audit.db.one("newest_messages", MessageHits, limit=1, since=None).found
    rows = audit.db.rows("messages_by_id", Message, ids=ids)
    return Quoting(audit).message(rows[0]) if rows else None


def _silent_agents(audit: Audit, speakers: list[SpeakerRow]) -> list[SpeakerRow]:
    """One client can stop posting while the others keep the pipeline busy."""
    agents, now = session_groups_of(audit).agents(), audit.scope.as_of
    named = {*audit.settings.agents, *(client.agent for client in audit.settings.clients)}
    return [
        row
        for row in speakers
        if (row.workspace, row.speaker) in agents or row.speaker in named
        if 2 * QUIET_AFTER < now - row.last_message_at < LONGEST_SILENCE
    ]


def _timings(row: Latency | None) -> dict[str, float | None]:
    return {
        key: round(getattr(row, part)[at], 3) if row else None
        for key, (part, at) in TIMINGS.items()
    }


def _newest_rows(audit: Audit) -> NewestRows:
    db, quoting = audit.db, Quoting(audit)
    ids = db.one("newest_messages", MessageHits, limit=NEWEST_ROWS).found
    observations = db.rows("pipeline/newest_observations", Observation, limit=NEWEST_ROWS)
    return NewestRows(
        list(map(quoting.message, db.rows("messages_by_id", Message, ids=ids))),
        list(map(quoting.observation, reversed(observations))),
    )
