"""`audit recall`: the stage that failed, accuracy and latency per level, and the answers."""

from collections.abc import Sequence
from statistics import quantiles

from ..analysis.recall.probes import Probe
from ..analysis.recall.stages import STAGES, first_failed_stage, is_correct, looks_cut_off, stage_of
from ..checks import recall
from ..honcho import Drawer
from ..records import Inline, Record, ScreenOnly, grouped
from ..states import RecallStage, Verdict
from ..text import Needle, Quote, Quoter
from .base import Answer


class AttemptRow(Record):
    level: str
    answer: str | None
    seconds: float
    timed_out: bool
    correct: bool
    stage: RecallStage
    cut_off: bool
    unstored_values: Sequence[str]
    late: ScreenOnly[bool]
    excerpt: ScreenOnly[Quote]


class QuestionRow(Record):
    question: str
    expect: Sequence[str]
    reject: Sequence[str]
    drawer: Inline[Drawer]
    verdict: Verdict
    retrieved: bool | None
    stage: RecallStage | None
    deadline_seconds: float | None
    answers: Sequence[AttemptRow]
    holders: ScreenOnly[Sequence[Drawer]]


class LevelRow(Record):
    level: str
    asked: int
    correct: int
    accuracy: float
    late: int
    cut_off: int
    p50_seconds: float
    p95_seconds: float


class Calls(Record):
    representation: int
    chat: int
    address: ScreenOnly[str]


class RecallAnswer(Answer):
    stage: RecallStage | None
    calls: Calls
    questions: Sequence[QuestionRow]
    levels: Sequence[LevelRow]
    what_failed: ScreenOnly[str]
    dry_run: ScreenOnly[bool] = False


def calls_for(probes: list[Probe], address: str) -> Calls:
    return Calls(len(probes), sum(len(p.levels) * p.question.repeat for p in probes), address)


def recall_answer(
    probes: list[Probe], calls: Calls, quoter: Quoter, failure: str | None
) -> RecallAnswer:
    findings = [finding for probe in probes for finding in recall.find(probe)]
    questions = [_question(probe, quoter) for probe in probes]
    stage = next((s for s in RecallStage if any(row.stage is s for row in questions)), None)
    by_level = grouped((a for row in questions for a in row.answers), lambda a: a.level)
    return RecallAnswer(
        *(stage, calls, questions, [_level(*pair) for pair in by_level.items()]),
        STAGES[stage][0] if stage in STAGES else "",
        findings=findings,
        checks=[recall.CHECK.result(findings, failure)],
    )


def _question(probe: Probe, quoter: Quoter) -> QuestionRow:
    asked = probe.question
    answers = [
        AttemptRow(
            *(a.level, a.answer and quoter.whole(a.answer), round(a.seconds, 3), a.timed_out),
            *(is_correct(probe, a), stage_of(probe, a), looks_cut_off(a.answer), a.unstored_values),
            bool(probe.deadline and a.seconds > probe.deadline),
            quoter.quote(a.answer or "", Needle.of(asked.expect)),
        )
        for a in probe.attempts
    ]
    return QuestionRow(
        *(asked.ask, asked.expect, asked.reject, probe.drawer, probe.verdict, probe.retrieved),
        *(first_failed_stage(probe), probe.deadline, answers, probe.holders),
    )


def _level(level: str, tried: list[AttemptRow]) -> LevelRow:
    seconds, correct = [row.seconds for row in tried], sum(row.correct for row in tried)
    # quantiles() needs two values.
    cuts = quantiles(seconds if seconds[1:] else seconds * 2, n=20, method="inclusive")
    return LevelRow(
        *(level, len(tried), correct, round(correct / len(tried), 4)),
        *(sum(row.late for row in tried), sum(row.cut_off for row in tried)),
        *(round(cuts[9], 3), round(cuts[18], 3)),
    )
