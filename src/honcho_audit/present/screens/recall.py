from collections.abc import Iterator

from ...answers.recall import Calls, LevelRow, QuestionRow, RecallAnswer
from ...records import plain
from ...states import RecallStage, Verdict
from ...text import counted, duration, listed
from ..blocks import Block, Cell, Event, Heading, Paragraph, Screen, Tone, View, aside, table

SCREEN_ANSWERS = 12
COLUMNS = ("question", "observer", "observed", "level", "stage", "seconds", "cut_off", "answer")


def announcement(calls: Calls) -> str:
    return (
        f"{counted(calls.representation + calls.chat, 'call')} to {calls.address}: "
        f"{calls.representation:,} representation and {calls.chat:,} chat. They cost model tokens."
    )


def screen(answer: RecallAnswer, view: View) -> Screen:
    blocks = [block for row in answer.questions for block in _question_blocks(row, view)]
    if answer.levels:
        titles = ("level", "correct>", "accuracy>", "p50>", "p95>", "late", "cut off")
        blocks += [Heading("By reasoning level"), table(titles, map(_level_cells, answer.levels))]
    blocks += [Paragraph(fix, "Next") for fix in dict.fromkeys(f.fix for f in answer.findings)]
    tone: Tone = "plain" if answer.dry_run else "good" if answer.stage is RecallStage.OK else "bad"
    rows = [plain(row) | plain(attempt) for row in answer.questions for attempt in row.answers]
    return Screen(_headline(answer), tone, blocks, COLUMNS, rows)


def _headline(answer: RecallAnswer) -> str:
    stages = [attempt.stage for row in answer.questions for attempt in row.answers]
    score = f"{stages.count(RecallStage.OK):,} of {counted(len(stages), 'answer')} passed."
    if answer.dry_run:
        return f"Nothing was asked. It would make {announcement(answer.calls)}"
    if answer.stage is None:
        return "Honcho gave no answer."
    if answer.stage is RecallStage.OK:
        return f"RECALLED. {score}"
    first = next(row for row in answer.questions if row.stage is answer.stage)
    if answer.stage is RecallStage.NEVER_STORED and first.verdict is Verdict.UNMATCHED:
        return f"NEVER STORED in these words, though it may be in others. {score}"
    return f"{answer.stage.replace('_', ' ').upper()}. {answer.what_failed}. {score}"


def _level_cells(row: LevelRow) -> list[Cell]:
    score = (f"{row.correct:,} of {row.asked:,}", f"{row.accuracy:.0%}")
    return [
        row.level,
        *score,
        duration(row.p50_seconds),
        duration(row.p95_seconds),
        row.late,
        row.cut_off,
    ]


def _question_blocks(row: QuestionRow, view: View) -> Iterator[Block]:
    yield Heading(f"{row.question} · {row.drawer.workspace}/{row.drawer.chat_call}")
    held = f", in {listed(map(str, row.holders))}" if row.holders else ""
    yield Paragraph(f"{row.verdict.replace('_', ' ')}{held}", "Rows")
    if row.retrieved is not None:
        found = "has it" if row.retrieved else "does not have it"
        yield Paragraph(f"The representation for this question {found}.", "Search")
    failed_first = sorted(row.answers, key=lambda attempt: attempt.stage is RecallStage.OK)
    for attempt in failed_first[: None if view.full else SCREEN_ANSWERS]:
        passed, notes = (
            attempt.stage is RecallStage.OK,
            ["It looks cut off."] if attempt.cut_off else [],
        )
        if attempt.unstored_values:
            notes.append(f"No stored row has {listed(attempt.unstored_values, 6)}.")
        if attempt.answer is None:
            notes.append("No answer came in time." if attempt.timed_out else "The answer was null.")
        if passed and row.verdict is not Verdict.STORED:
            notes.append("Right, though the drawer lacks it: chat also searches raw messages.")
        who = f"{attempt.stage.replace('_', ' ')} after {duration(attempt.seconds)}"
        yield Event(
            None, attempt.level, who, "", attempt.excerpt, notes, "good" if passed else "bad"
        )
    if not view.full and (hidden := len(row.answers[SCREEN_ANSWERS:])):
        yield aside(f"--full shows {counted(hidden, 'more answer')}.")
