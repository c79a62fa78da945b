"""`audit recall`: the stage that failed, accuracy and latency per level, and the answers."""

from collections.abc import Iterator
from statistics import quantiles

from honcho_audit.honcho.drawer import Reader
from honcho_audit.recall.probes import Attempt, Probe
from honcho_audit.recall.stages import (
    STAGES,
    first_failed_stage,
    is_correct,
    looks_cut_off,
    stage_of,
)
from honcho_audit.report import (
    Block,
    CheckResult,
    Column,
    Event,
    Finding,
    Heading,
    Paragraph,
    Record,
    Report,
    Severity,
    Table,
)
from honcho_audit.text.matching import Needle
from honcho_audit.text.quoting import Quoter
from honcho_audit.text.words import command, counted, duration, listed

SCREEN_ANSWERS = 12


def call_counts(probes: list[Probe]) -> dict[str, int]:
    chats = sum(len(probe.levels) * probe.question.repeat for probe in probes)
    return {"representation": len(probes), "chat": chats}


def announcement(probes: list[Probe], address: str) -> str:
    calls = call_counts(probes)
    return (
        f"{counted(sum(calls.values()), 'call')} to {address}: {calls['representation']:,} "
        f"representation and {calls['chat']:,} chat. They cost model tokens."
    )


def recall_report(
    probes: list[Probe], quoter: Quoter, failure: str | None, *, full: bool
) -> Report:
    findings = [finding for probe in probes for finding in _findings(probe)]
    records = [_record(probe, quoter) for probe in probes]
    levels = _levels(probes)
    blocks = [block for probe in probes for block in _probe_blocks(probe, quoter, full)]
    if levels:
        blocks += [Heading("By reasoning level"), _level_table(levels)]
    blocks += [Paragraph(fix, "Next") for fix in dict.fromkeys(f.fix for f in findings)]
    stages = {record["stage"] for record in records}
    stage = next((name for name in (*STAGES, "ok") if name in stages), None)
    outcome = CheckResult("recall", "found" if findings else "passed")
    return Report(
        "recall",
        _headline(probes, stage),
        "good" if stage == "ok" else "bad",
        blocks,
        data={"stage": stage, "calls": call_counts(probes), "questions": records, "levels": levels},
        csv_columns=(
            "question",
            "observer",
            "observed",
            "level",
            "stage",
            "seconds",
            "cut_off",
            "answer",
        ),
        csv_rows=[record | answer for record in records for answer in record["answers"]],
        findings=findings,
        checks=[CheckResult("recall", "errored", failure) if failure else outcome],
    )


def _headline(probes: list[Probe], stage: str | None) -> str:
    stages = [stage_of(probe, attempt) for probe in probes for attempt in probe.attempts]
    score = f"{stages.count('ok'):,} of {counted(len(stages), 'answer')} passed."
    if stage is None:
        return "Honcho gave no answer."
    if stage == "ok":
        return f"RECALLED. {score}"
    probe = next(probe for probe in probes if first_failed_stage(probe) == stage)
    if stage == "never_stored" and probe.verdict == "unmatched":
        return f"NEVER STORED in these words, though it may be in others. {score}"
    return f"{stage.replace('_', ' ').upper()}. {STAGES[stage][0]}. {score}"


def _findings(probe: Probe) -> Iterator[Finding]:
    stage, workspace = first_failed_stage(probe), probe.drawer.workspace
    more = command("trace", f"--reader={Reader(*probe.drawer)}", "--", *probe.question.expect)
    subject = f"{probe.drawer.argument}: {probe.question.ask}"
    if stage and stage != "ok":
        failed = sum(stage_of(probe, attempt) != "ok" for attempt in probe.attempts)
        message = (
            f"{STAGES[stage][0]} ({stage}): {failed:,} of {len(probe.attempts):,} answers failed."
        )
        yield Finding(
            "recall",
            Severity.ERROR,
            workspace,
            subject,
            message,
            failed,
            STAGES[stage][1],
            more=more,
        )
    if values := sorted({value for attempt in probe.attempts for value in attempt.unstored_values}):
        yield Finding(
            "recall",
            Severity.WARNING,
            workspace,
            subject,
            f"The answers state {counted(len(values), 'number')} that no stored row has.",
            len(values),
            "Do not trust those numbers: the model made them up or worked them out.",
            more=more,
            quotes=(listed(values, 10),),
            heuristic=True,
        )


def _record(probe: Probe, quoter: Quoter) -> Record:
    return {
        "question": probe.question.ask,
        "expect": probe.question.expect,
        "reject": probe.question.reject,
        **probe.drawer._asdict(),
        "verdict": probe.verdict,
        "retrieved": probe.retrieved,
        "stage": first_failed_stage(probe),
        "deadline_seconds": probe.deadline,
        "answers": [
            {
                "level": attempt.level,
                "answer": attempt.answer and quoter.whole(attempt.answer),
                "seconds": round(attempt.seconds, 3),
                "timed_out": attempt.timed_out,
                "correct": is_correct(probe, attempt),
                "stage": stage_of(probe, attempt),
                "cut_off": looks_cut_off(attempt.answer),
                "unstored_values": attempt.unstored_values,
            }
            for attempt in probe.attempts
        ],
    }


def _levels(probes: list[Probe]) -> list[Record]:
    by_level: dict[str, list[tuple[Probe, Attempt]]] = {}
    for probe in probes:
        for attempt in probe.attempts:
            by_level.setdefault(attempt.level, []).append((probe, attempt))
    records = []
    for level, tried in by_level.items():
        seconds = [attempt.seconds for _, attempt in tried]
        # quantiles() needs two values.
        cuts = quantiles(seconds * (2 if len(seconds) == 1 else 1), n=20, method="inclusive")
        correct = sum(is_correct(*pair) for pair in tried)
        records.append(
            {
                "level": level,
                "asked": len(tried),
                "correct": correct,
                "accuracy": round(correct / len(tried), 4),
                "late": sum(bool(p.deadline and a.seconds > p.deadline) for p, a in tried),
                "cut_off": sum(looks_cut_off(attempt.answer) for _, attempt in tried),
                "p50_seconds": round(cuts[9], 3),
                "p95_seconds": round(cuts[18], 3),
            }
        )
    return records


def _level_table(levels: list[Record]) -> Table:
    titles = ("correct", "accuracy", "p50", "p95", "late", "cut off")
    return Table(
        (Column("level"), *(Column(title, True) for title in titles)),
        [
            (
                row["level"],
                f"{row['correct']:,} of {row['asked']:,}",
                f"{row['accuracy']:.0%}",
                *(duration(row[key]) for key in ("p50_seconds", "p95_seconds")),
                row["late"],
                row["cut_off"],
            )
            for row in levels
        ],
    )


def _probe_blocks(probe: Probe, quoter: Quoter, full: bool) -> Iterator[Block]:
    yield Heading(f"{probe.question.ask} · {probe.drawer.workspace}/{probe.drawer.chat_call}")
    held = f", in {listed(map(str, probe.holders))}" if probe.holders else ""
    yield Paragraph(f"{probe.verdict.replace('_', ' ')}{held}", "Rows")
    if probe.retrieved is not None:
        found = "has it" if probe.retrieved else "does not have it"
        yield Paragraph(f"The representation for this question {found}.", "Search")
    failed_first = sorted(probe.attempts, key=lambda attempt: stage_of(probe, attempt) == "ok")
    for attempt in failed_first[: None if full else SCREEN_ANSWERS]:
        stage = stage_of(probe, attempt)
        notes = ["It looks cut off."] * looks_cut_off(attempt.answer)
        if attempt.unstored_values:
            notes.append(f"No stored row has {listed(attempt.unstored_values, 6)}.")
        if attempt.answer is None:
            notes.append("No answer came in time." if attempt.timed_out else "The answer was null.")
        if stage == "ok" and probe.verdict != "stored":
            notes.append("Right, though the drawer lacks it: chat also searches raw messages.")
        quote = quoter.quote(attempt.answer or "", Needle.of(probe.question.expect), full=full)
        who = f"{stage.replace('_', ' ')} after {duration(attempt.seconds)}"
        yield Event("", attempt.level, who, "", quote, notes, "good" if stage == "ok" else "bad")
    if not full and (hidden := len(probe.attempts[SCREEN_ANSWERS:])):
        yield Paragraph(f"--full shows {counted(hidden, 'more answer')}.", tone="quiet")
