from collections.abc import Iterator
from dataclasses import replace

from ...answers.capture import CaptureAnswer, CommandRow, Durations, FaultyTurn
from ...findings import Finding
from ...records import grouped
from ...states import FAULTY_ARRIVALS, Arrival, HookEnd
from ...text import counted, listed
from ..blocks import Block, Event, Heading, Paragraph, Screen, View, aside, cut_note, table
from ..findings import worst_tone
from ..rows import ENTRY_COLUMNS, agent_notes, entry_event
from ..sentences.apart import apart

SCREEN_ROWS = 5


def screen(answer: CaptureAnswer, view: View) -> Screen:
    counts = answer.counts
    faults = [
        f"{counts[fault]:,} {what}" for fault, what in FAULTY_ARRIVALS.items() if counts[fault]
    ]
    total = f"{counted(answer.total, 'turn')} in {counted(answer.files, 'file')}"
    return Screen(
        f"Of {total}, {listed(faults, 4)}." if faults else f"No turn was lost, of {total}.",
        worst_tone(answer.findings, "good"),
        [*_blocks(answer, view), *map(_advice, answer.findings)],
        ("fault", *ENTRY_COLUMNS, "place", "messages", "excerpt"),
        answer.turns,
    )


def _turn_event(turn: FaultyTurn) -> Event:
    stored = listed(f"{row.public_id} ({row.peer})" for row in turn.stored)
    kept = f", with {turn.stored[0].share:.0%} of the text" if turn.fault is Arrival.CUT else ""
    notes = [f"{turn.entry.path}, {turn.entry.place}", *agent_notes(turn.entry)]
    if stored:
        notes.append(f"Stored as {stored}{kept}.")
    return replace(entry_event(turn.entry), notes=notes)


def _duration_row(hook: str, took: Durations) -> list[str | int]:
    lengths = (took.p50_seconds, took.p95_seconds, took.longest_seconds)
    return [hook, took.runs, *(f"{seconds:.2f} s" for seconds in lengths)]


def _command_line(row: CommandRow) -> str:
    ends = ", ".join(f"{n:,} {end.replace('_', ' ')}" for end, n in row.runs.items() if n)
    usual = f"; p50 {row.durations.p50_seconds:.2f} s" if row.durations else ""
    return f"{row.command or 'Not named in its records'}: {ends}{usual}."


def _advice(finding: Finding) -> Paragraph:
    """The headline has said what became of the turns, but nothing of the hooks."""
    said = "" if finding.heuristic else f"{finding.message} "
    return Paragraph(said + finding.fix, "Next")


def _hook_blocks(answer: CaptureAnswer) -> Iterator[Block]:
    if hooks := answer.hooks:
        titles = ("hook", *(end.replace("_", " ") for end in HookEnd))
        yield Heading("Recall hooks")
        yield table(titles, ((row.hook, *row.runs.values()) for row in hooks))
    if timed := [_duration_row(row.hook, row.durations) for row in hooks if row.durations]:
        yield table(("hook", "runs with a duration", "p50>", "p95>", "longest>"), timed)
    for hook in (row for row in hooks if any(own.command for own in row.commands)):
        yield Heading(f"{hook.hook}, by command")
        yield from (Paragraph(_command_line(own)) for own in hook.commands)
    if any(row.runs[HookEnd.EMPTY] for row in hooks):
        yield aside(
            "A silent prompt hook leaves no record, so every prompt with nothing injected counts "
            "as empty, even one from before the hook was installed."
        )
    if silent := answer.prompts_without_a_hook:
        yield aside(
            f"For {counted(silent, 'prompt')} in Claude Code there is no sign of a prompt hook: "
            "their project has none, or it never printed anything."
        )


def _blocks(answer: CaptureAnswer, view: View) -> Iterator[Block]:
    for fault, turns in grouped(answer.turns, lambda turn: turn.fault).items():
        shown = turns[: view.limit_or(SCREEN_ROWS)]
        yield from [Heading(FAULTY_ARRIVALS[fault].capitalize()), *map(_turn_event, shown)]
        yield from cut_note(len(shown), answer.counts[fault], "turns")
    if (lost := answer.lost_prompts).conditions:
        count = counted(lost.failing, "prompt")
        yield Paragraph(f"{count} never arrived. {apart(lost, 'prompt')}")
    yield from _hook_blocks(answer)
    if answer.injected is not None and answer.lists:
        yield from [Heading("Injected into the conversation"), *map(entry_event, answer.injected)]
        yield from cut_note(len(answer.injected), answer.lists["injected"].total, "injections")
    if left_out := answer.counts[Arrival.LEFT_OUT]:
        yield aside(f"Left out by the client's design: {counted(left_out, 'turn')}.")
