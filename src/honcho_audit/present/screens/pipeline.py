from collections.abc import Iterator

from ...answers.pipeline import TIMINGS, LatencyRow, PipelineAnswer, SpeakerRow
from ...records import by_workspace
from ...states import DreamEnd, Flow, Life
from ...text import counted, duration, listed, minute
from ..blocks import Bar, Block, Heading, Paragraph, Screen, Tone, View, aside, table
from ..findings import finding_blocks, worst_tone
from ..rows import derived_event, message_event
from .check import threshold_notes
from .pipeline_cost import cost_blocks, refusals

SCREEN_SPEAKERS = 12
SCREEN_DRAWERS = 6
_QUEUED = "Queued includes finished work, until Honcho clears it every 12 hours."
_COUNTS = ("stored", "queued", "derived", "failed", "waiting")
COLUMNS = ("workspace", "speaker", *_COUNTS, "no_observation", "not_observed", "last_message_at")


def screen(answer: PipelineAnswer, view: View) -> Screen:
    sentence, tone = _verdict(answer)
    newest = [
        *map(message_event, answer.newest.messages),
        *map(derived_event, answer.newest.observations),
    ]
    blocks = [
        *finding_blocks(answer, view, brief=True),
        *_speaker_blocks(answer, view),
        *_latency_blocks(answer.latency),
    ]
    if newest:
        blocks += [Heading("Newest rows"), *sorted(newest, key=lambda event: event.time or 0)]
    blocks += [
        *_state_blocks(answer),
        *_run_blocks(answer, view),
        *cost_blocks(answer.cost, answer.scope, view),
        *threshold_notes(answer.thresholds, answer.server_files, view),
    ]
    headline = f"{answer.state.upper()}. {sentence}{refusals(answer.cost)}"
    return Screen(
        headline, tone, blocks, (*COLUMNS, *TIMINGS, "not_queued", "deferred"), answer.speakers
    )


def _verdict(answer: PipelineAnswer) -> tuple[str, Tone]:
    if fault := answer.fault:
        return f"In workspace {fault.workspace}: {fault.message}", worst_tone([fault])
    if answer.state is Flow.QUIET:
        return f"{_last_message(answer)} No work is overdue. {answer.deriver.description}", "warn"
    sentence, tone = _without_a_fault(answer)
    if silent := answer.silent_agents:
        ago = duration(answer.scope.age(max(row.last_message_at for row in silent)))
        names = listed(dict.fromkeys(row.speaker for row in silent))
        return (
            f"{_last_message(answer)} Nothing has come from {names} for {ago}. {sentence}",
            "warn",
        )
    return f"{_last_message(answer)} {sentence}", tone


def _last_message(answer: PipelineAnswer) -> str:
    if not (time := answer.last_message_at):
        return "No message has come."
    ago = duration(max(0, answer.scope.age(time)))
    before = "" if answer.newest.messages else ", before this window"
    return f"The last message came {ago} ago{before}, from {answer.last_speaker}."


def _without_a_fault(answer: PipelineAnswer) -> tuple[str, Tone]:
    if (life := answer.deriver.state) is not Life.ALIVE:
        tone: Tone = "plain" if life is Life.IDLE else "warn"
        return f"No work is overdue. {answer.deriver.description}", tone
    if answer.written_at is None:
        return f"Nothing in scope has been derived yet. {answer.deriver.description}", "warn"
    ago = duration(max(0, answer.scope.age(answer.written_at)))
    return f"No work is overdue, and the newest observation is {ago} old.", "good"


def _speaker_blocks(answer: PipelineAnswer, view: View) -> Iterator[Block]:
    shown, note = view.first(answer.most_recent, SCREEN_SPEAKERS, "speakers, the most recent")
    for workspace, rows in by_workspace(shown).items():
        cells = (
            (row.speaker, *(getattr(row, name) for name in _COUNTS), _note(row)) for row in rows
        )
        yield from [
            Heading(f"workspace {workspace}"),
            table(("speaker", *_COUNTS), cells, ["note"]),
        ]
    yield from [*note, aside(_QUEUED)]


def _note(row: SpeakerRow) -> str:
    rest = {
        "not observed": row.not_observed,
        "deferred": row.deferred,
        "never queued": row.not_queued,
        "gave nothing": row.no_observation - row.not_queued,
    }
    return ", ".join(f"{count:,} {what}" for what, count in rest.items() if count)


def _latency_blocks(latency: LatencyRow) -> Iterator[Block]:
    if overall := latency.overall:
        yield Heading(f"Latency over {counted(overall.batches, 'batch', 'batches')}")
        parts = {
            "deriving": overall.work,
            "at the batch gate": overall.gate,
            "in all": overall.total,
        }
        times = ((name, *map(duration, seconds)) for name, seconds in parts.items())
        yield table(("", "p50>", "p95>", "max>"), times)
        most = max(latency.histogram.values())
        bars = ((label, count, Bar(count / most)) for label, count in latency.histogram.items())
        yield table(("deriving took", "batches", ""), bars)


def _state_blocks(answer: PipelineAnswer) -> Iterator[Block]:
    yield Paragraph(answer.deriver.description, "Deriver")
    if answer.unprocessed:
        waiting = counted(answer.unprocessed, "item")
        yield Paragraph(f"{waiting} unprocessed. The oldest is {answer.oldest_status}.", "Queue")
    if dreams := answer.dreams:
        times = [row.last_dream_at for row in dreams if row.last_dream_at and not row.left_nothing]
        last = f", last at {minute(max(times))}" if times else ""
        in_vain = ""
        if drawers := [str(row.drawer) for row in dreams if row.left_nothing]:
            in_vain = f" A dream left nothing in {listed(drawers, 2)}, and may have failed."
        nearest = max(dreams, key=lambda row: row.new_observations)
        yield Paragraph(
            f"Dreamt: {len(times):,} of {counted(len(dreams), 'drawer')}{last}.{in_vain} "
            f"Nearest is {nearest.drawer}, with {nearest.new_observations:,} of "
            f"{answer.thresholds['dream_documents'].value:,} new observations.",
            "Dreams",
        )


def _run_blocks(answer: PipelineAnswer, view: View) -> Iterator[Block]:
    if not (runs := answer.dream_runs):
        return
    totals = {end: sum(getattr(row, end) for row in runs) for end in DreamEnd}
    ends = ", ".join(f"{count:,} {end}" for end, count in totals.items() if count)
    yield Paragraph(f"{counted(sum(totals.values()), 'dream')} on record: {ends}.", "Runs")
    troubled = [row for row in runs if row.failed or row.interrupted]
    troubled.sort(key=lambda row: row.last_started_at, reverse=True)
    shown, note = view.first(troubled, SCREEN_DRAWERS, "drawers with unfinished dreams")
    for workspace, rows in by_workspace(shown).items():
        cells = (
            (
                r.drawer.argument,
                r.failed,
                r.interrupted,
                f"{minute(r.last_started_at)} {r.last_status}",
            )
            for r in rows
        )
        yield Heading(f"Unfinished dreams in workspace {workspace}")
        yield table(("drawer", "failed", "interrupted", "last run"), cells)
    yield from note
