from collections.abc import Iterator

from ...answers.recall import (
    AttemptRow,
    ContextRow,
    LevelRow,
    PlannedCalls,
    QuestionRow,
    RecallAnswer,
)
from ...records import grouped, plain
from ...states import RecallEvidence, RecallStage, Retrieval, Verdict
from ...text import counted, duration, listed
from ..blocks import Block, Cell, Event, Heading, Paragraph, Screen, Tone, View, aside, table

SCREEN_ANSWERS = 12
SCREEN_OBSERVATIONS = 50
COLUMNS = ("question", "observer", "observed", "level", "stage", "seconds", "cut_off", "answer")
_TONES: dict[RecallStage | None, Tone] = {RecallStage.OK: "good", RecallStage.UNJUDGED: "plain"}
_BY_CHAT = {
    Retrieval.RETRIEVED: "Chat's own evidence shows that it read an observation with it.",
    Retrieval.IN_MESSAGE: "Chat's own evidence shows that it read it only in a message.",
    Retrieval.MISSED: "Chat's own evidence has no observation or message with it.",
    None: "Chat listed what it read.",
}
_BY_SEARCH = {
    Retrieval.RETRIEVED: "A search like chat's brings it up.",
    Retrieval.MISSED: "A search like chat's does not bring it up. Chat may have searched further.",
    Retrieval.UNKNOWN: "Whether it reached chat cannot be told.",
    None: "Chat did not list what it read, so a search like its own stands in.",
}


def announcement(calls: PlannedCalls, *, dry_run: bool) -> str:
    return f"{'Would make' if dry_run else 'Making'} {_cost_of(calls)}"


def _cost_of(calls: PlannedCalls) -> str:
    return (
        f"{counted(calls.representation + calls.chat, 'call')} to {calls.address}: "
        f"{calls.representation:,} representation and {calls.chat:,} chat. They cost model tokens. "
        f"An unclear result adds up to {counted(calls.most_follow_ups, 'search', 'searches')}."
    )


def screen(answer: RecallAnswer, view: View) -> Screen:
    blocks = [block for row in answer.questions for block in _question_blocks(row, view)]
    if answer.levels:
        titles = ("level", "correct>", "accuracy>", "p50>", "p95>", "late", "cut off")
        blocks += [Heading("By reasoning level"), table(titles, map(_level_cells, answer.levels))]
    blocks += [Paragraph(fix, "Next") for fix in dict.fromkeys(f.fix for f in answer.findings)]
    tone: Tone = "plain" if answer.dry_run else _TONES.get(answer.stage, "bad")
    if tone != "bad" and _caveats(answer):
        tone = "warn"
    rows = [plain(row) | plain(attempt) for row in answer.questions for attempt in row.answers]
    return Screen(_headline(answer), tone, blocks, COLUMNS, rows)


def _headline(answer: RecallAnswer) -> str:
    stages = [attempt.stage for row in answer.questions for attempt in row.answers]
    unjudged = stages.count(RecallStage.UNJUDGED)
    judged = counted(len(stages) - unjudged, "answer")
    score = f"{stages.count(RecallStage.OK):,} of {judged} passed."
    score += f" {unjudged:,} more had nothing to expect or reject." if unjudged else ""
    if answer.dry_run:
        return f"Nothing was asked. It would make {_cost_of(answer.calls)}"
    if answer.stage is None:
        return "Honcho gave no answer."
    if unjudged == len(stages):
        return f"NOT JUDGED. Give --expect or --reject for a verdict.{_caveats(answer)}"
    if answer.stage is RecallStage.UNJUDGED:
        return f"PARTLY JUDGED. {score}{_caveats(answer)}"
    if answer.stage is RecallStage.OK:
        verdict = "RECALLED" if any(row.expect for row in answer.questions) else "NOT SAID"
        return f"{verdict}. {score}{_caveats(answer)}"
    first = next(row for row in answer.questions if row.stage is answer.stage)
    if answer.stage is RecallStage.NEVER_STORED and first.verdict is Verdict.UNMATCHED:
        return f"NEVER STORED in these words, though it may be in others. {score}"
    return f"{answer.stage.replace('_', ' ').upper()}. {answer.what_failed}. {score}"


def _caveats(answer: RecallAnswer) -> str:
    """What answers that did not fail would otherwise hide."""
    rows = answer.questions
    failed = any(attempt.context.search_failed for row in rows for attempt in row.answers)
    kept = any(row.rejected_in_drawer and row.answers and not row.expect for row in rows)
    return (" Honcho's search failed or found nothing." if failed else "") + (
        " The drawer still holds a rejected text." if kept else ""
    )


def _level_cells(row: LevelRow) -> list[Cell]:
    score = (
        (f"{row.correct:,} of {row.judged:,}", f"{row.accuracy:.0%}") if row.judged else ("-", "-")
    )
    return [
        row.level,
        *score,
        duration(row.p50_seconds),
        duration(row.p95_seconds),
        row.late,
        row.cut_off,
    ]


def _question_blocks(row: QuestionRow, view: View) -> Iterator[Block]:
    yield Heading(f"{row.question} · {row.drawer.workspace}/{row.call}")
    if row.verdict:
        held = f", in {listed(map(str, row.holders))}" if row.holders else ""
        yield Paragraph(f"{row.verdict.replace('_', ' ')}{held}", "Rows")
    if row.rejected_in_drawer is not None:
        holds = "holds a" if row.rejected_in_drawer else "holds no"
        yield Paragraph(f"The drawer {holds} rejected text.", "Rows")
    searches = grouped(row.answers, lambda attempt: _search_words(attempt.context))
    for words, attempts in searches.items():
        levels = listed(dict.fromkeys(attempt.level for attempt in attempts))
        yield Paragraph(f"At {levels}: {words}" if len(searches) > 1 else words, "Search")
    if short := row.short_search:
        yield Paragraph(
            f"It returned {counted(short.returned, 'row')} where {short.due:,} were asked for and "
            "are stored. All drawers share one HNSW index, and others may have used up its 40 "
            "candidates. If so, set hnsw.iterative_scan to strict_order in Honcho's database.",
            "Search",
            "warn",
        )
    failed_first = sorted(row.answers, key=lambda attempt: attempt.stage in _TONES)
    for attempt in failed_first[: None if view.full else SCREEN_ANSWERS]:
        who = f"{attempt.stage.replace('_', ' ')} after {duration(attempt.seconds)}"
        notes, tone = list(_notes(row, attempt)), _TONES.get(attempt.stage, "bad")
        yield Event(None, attempt.level, who, "", attempt.excerpt, notes, tone)
    if not view.full and (hidden := len(row.answers[SCREEN_ANSWERS:])):
        yield aside(f"--full shows {counted(hidden, 'more answer')}.")
    if row.answers and (view.full or not (row.expect or row.reject)):
        yield from _retrieved_blocks(row, view)


def _search_words(context: ContextRow) -> str:
    words = []
    if context.search_failed:
        words.append("It failed or found nothing, though the drawer has observations.")
    if context.retrieval is Retrieval.IN_CARD:
        words.append("A card has it, which chat is given unless cards are turned off.")
    elif context.retrieval is Retrieval.IN_MESSAGE or not context.search_failed:
        by = _BY_CHAT if context.evidence is RecallEvidence.CHAT else _BY_SEARCH
        words.append(by[context.retrieval])
    if context.search_failed is None:
        words.append("The result may be just the newest rows, as after a failed embedding.")
    if context.rejected_retrieved:
        words.append("A rejected text was retrieved.")
    return " ".join(words)


def _notes(row: QuestionRow, attempt: AttemptRow) -> Iterator[str]:
    if attempt.cut_off:
        yield "It looks cut off."
    if attempt.unstored_values:
        yield f"No stored row has {listed(attempt.unstored_values, 6)}."
    if attempt.answer is None:
        yield "No answer came in time." if attempt.timed_out else "The answer was null."
    if attempt.stage is RecallStage.OK and row.verdict not in (None, Verdict.STORED):
        yield "Right, though the drawer lacks it: chat also searches raw messages, and can guess."


def _retrieved_blocks(row: QuestionRow, view: View) -> Iterator[Block]:
    yield Heading(f"Retrieved: {counted(len(row.observations), 'observation')}")
    if not all(attempt.context.whole for attempt in row.answers):
        yield aside("Chat may have been given others.")
    for seen in row.observations[: None if view.full else SCREEN_OBSERVATIONS]:
        yield Event(None, seen.level or "observation", "", seen.id or "", seen.excerpt)
    if not view.full and (hidden := len(row.observations[SCREEN_OBSERVATIONS:])):
        yield aside(f"--full shows {counted(hidden, 'more observation')}.")
