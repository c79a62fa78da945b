"""`audit recall`: the stage that failed, accuracy and latency per level, and the answers."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import quantiles

from ..analysis.recall.asking import follow_up_levels
from ..analysis.recall.contexts import Context
from ..analysis.recall.probes import Attempt, Probe
from ..analysis.recall.stages import (
    first_failed_stage,
    is_correct,
    is_late,
    looks_cut_off,
    retrieval_of,
    stage_of,
)
from ..checks import recall
from ..findings import CheckResult
from ..honcho import Drawer
from ..records import Inline, Record, ScreenOnly, grouped
from ..states import Outcome, RecallEvidence, RecallStage, Retrieval, Verdict
from ..text import Quote, Quoter
from .base import Answer


class ContextRow(Record):
    evidence: RecallEvidence
    """`chat` if chat listed what it read, `search` if a search like its own stands in."""
    retrieval: Retrieval | None
    """Whether the expected text reached chat. Null without one."""
    rejected_retrieved: bool | None
    """Null without a rejected text, or if it cannot be told."""
    search_failed: bool | None
    """Null if a failed embedding of the question cannot be excluded."""
    whole: ScreenOnly[bool]


class AttemptRow(Record):
    level: str
    answer: str | None
    seconds: float
    timed_out: bool
    correct: bool | None
    """Null when nothing was expected or rejected."""
    stage: RecallStage
    cut_off: bool
    unstored_values: Sequence[str]
    context: Inline[ContextRow]
    late: ScreenOnly[bool]
    excerpt: ScreenOnly[Quote]


class RetrievedRow(Record):
    id: str | None
    level: str | None
    content: str
    excerpt: ScreenOnly[Quote]


class ShortSearch(Record):
    """A search that returned fewer rows than the call asked for and the drawer holds."""

    returned: int
    due: int


class QuestionRow(Record):
    question: str
    expect: Sequence[str]
    reject: Sequence[str]
    drawer: Inline[Drawer]
    verdict: Verdict | None
    """Of the expected text. Null without one."""
    retrieved: bool | None
    """Whether the expected text was retrieved for every answer. Null if that cannot be told."""
    rejected_in_drawer: bool | None
    short_search: ShortSearch | None
    stage: RecallStage | None
    deadline_seconds: float | None
    answers: Sequence[AttemptRow]
    observations: Sequence[RetrievedRow]
    """Those retrieved for any of the answers."""
    holders: ScreenOnly[Sequence[Drawer]]
    call: ScreenOnly[str]


class LevelRow(Record):
    level: str
    asked: int
    correct: int
    accuracy: float | None
    """Of the answers that were judged."""
    late: int
    cut_off: int
    p50_seconds: float
    p95_seconds: float
    judged: int


class PlannedCalls(Record):
    representation: int
    chat: int
    follow_ups: int
    """Further searches that were made because a result was unclear."""
    most_follow_ups: ScreenOnly[int]
    address: ScreenOnly[str]


class RecallAnswer(Answer):
    stage: RecallStage | None
    calls: PlannedCalls
    questions: Sequence[QuestionRow]
    levels: Sequence[LevelRow]
    what_failed: ScreenOnly[str]
    dry_run: ScreenOnly[bool] = False


def calls_for(probes: list[Probe], address: str) -> PlannedCalls:
    return PlannedCalls(
        representation=sum(len(probe.widths) for probe in probes),
        chat=sum(len(probe.levels) * probe.question.repeat for probe in probes),
        follow_ups=0,
        most_follow_ups=sum(len(p.widths) * len(follow_up_levels(p)) for p in probes),
        address=address,
    )


def recall_answer(
    probes: list[Probe], calls: PlannedCalls, quoter: Quoter, failure: str | None
) -> RecallAnswer:
    findings = [finding for probe in probes for finding in recall.find(probe)]
    questions = [_question(probe, quoter) for probe in probes]
    stage = next((s for s in RecallStage if any(row.stage is s for row in questions)), None)
    by_level = grouped((a for row in questions for a in row.answers), lambda a: a.level)
    calls = replace(calls, follow_ups=sum(probe.follow_ups for probe in probes))
    diagnosis = next(
        (recall.diagnosis_of(p) for p in probes if first_failed_stage(p) is stage), None
    )
    result = recall.CHECK.result(findings, failure)
    if result.outcome is Outcome.PASSED and stage is RecallStage.UNJUDGED:
        result = CheckResult(result.id, Outcome.SKIPPED, recall.NOTHING_TO_JUDGE)
    return RecallAnswer(
        stage=stage,
        calls=calls,
        questions=questions,
        levels=[_level(*pair) for pair in by_level.items()],
        what_failed=diagnosis.what if diagnosis else "",
        findings=findings,
        checks=[result],
    )


def _question(probe: Probe, quoter: Quoter) -> QuestionRow:
    asked, drawer, needle = probe.question, probe.drawer, next(iter(probe.needles), None)
    rows = {(row.level, row.content): row for context in probe.contexts for row in context.rows}
    return QuestionRow(
        question=asked.ask,
        expect=asked.expect,
        reject=asked.reject,
        drawer=drawer,
        verdict=probe.verdict,
        retrieved=_retrieved(probe),
        rejected_in_drawer=probe.rejected_in_drawer,
        short_search=ShortSearch(*probe.shortfall) if probe.shortfall else None,
        stage=first_failed_stage(probe),
        deadline_seconds=probe.deadline,
        answers=[_attempt(probe, attempt, quoter) for attempt in probe.attempts],
        observations=[
            RetrievedRow(r.id, r.level, quoter.whole(r.content), quoter.quote(r.content, needle))
            for r in rows.values()
        ],
        holders=probe.holders,
        call=drawer.chat_call,
    )


def _retrieved(probe: Probe) -> bool | None:
    needle = probe.expected
    found = {
        retrieval_of(probe, context) is Retrieval.IN_MESSAGE or context.has(needle)
        for context in probe.contexts
        if needle
    }
    return False if False in found else True if found == {True} else None


def _attempt(probe: Probe, attempt: Attempt, quoter: Quoter) -> AttemptRow:
    answer = attempt.answer
    # An answer that nothing judges is there to be read.
    excerpts = quoter if probe.needles else replace(quoter, full=True)
    return AttemptRow(
        level=attempt.level,
        answer=answer and quoter.whole(answer),
        seconds=round(attempt.seconds, 3),
        timed_out=attempt.timed_out,
        correct=is_correct(probe, attempt),
        stage=stage_of(probe, attempt),
        cut_off=looks_cut_off(answer),
        unstored_values=attempt.unstored_values,
        context=_context(probe, probe.context_of(attempt)),
        late=is_late(probe, attempt),
        excerpt=excerpts.quote(answer or "", next(iter(probe.needles), None)),
    )


def _context(probe: Probe, context: Context) -> ContextRow:
    return ContextRow(
        context.evidence,
        retrieval_of(probe, context),
        rejected_retrieved=context.has(probe.rejected) if probe.rejected else None,
        search_failed=None if context.may_be_fallback else context.failed,
        whole=context.is_whole,
    )


def _level(level: str, tried: list[AttemptRow]) -> LevelRow:
    seconds, correct = [row.seconds for row in tried], sum(bool(r.correct) for r in tried)
    judged = sum(row.correct is not None for row in tried)
    # quantiles() needs two values.
    cuts = quantiles(seconds if seconds[1:] else seconds * 2, n=20, method="inclusive")
    return LevelRow(
        level=level,
        asked=len(tried),
        correct=correct,
        accuracy=round(correct / judged, 4) if judged else None,
        late=sum(row.late for row in tried),
        cut_off=sum(row.cut_off for row in tried),
        p50_seconds=round(cuts[9], 3),
        p95_seconds=round(cuts[18], 3),
        judged=judged,
    )
