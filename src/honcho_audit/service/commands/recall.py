import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ...analysis import Audit, quoter_of
from ...analysis.recall.asking import (
    ask_all,
    mark_messages_read,
    mark_unstored_values,
    needs_look_up,
)
from ...analysis.recall.probes import Probe, plan_probes
from ...analysis.secrets import learn_every_secret
from ...answers.recall import RecallAnswer, calls_for, recall_answer
from ...answers.replay import ReplayAnswer, replay_answer
from ...errors import AuditError, UsageError, one_of
from ...honcho import LEVELS
from ...present.screens.recall import announcement, screen
from ...present.screens.replay import screen as replay_screen
from ...settings.entries import question_from, question_options
from ...settings.model import Question
from ...sources.honcho_api import Honcho
from ...states import VECTORS
from ...text import parse_duration
from ..job import Draft, Job, stamped


def recall(
    job: Job,
    question: str | None = None,
    url: str | None = None,
    http_timeout: str | None = None,
    dry_run: bool = False,
    replay: bool = False,
    places: Sequence[Path] | None = None,
) -> Draft[RecallAnswer] | Draft[ReplayAnswer]:
    if replay:
        return _replay(job, question, places or ())
    if places:
        raise UsageError("--from is for --replay.", "Leave it out.")
    questions = _questions(job, question)
    url = url or os.getenv("HONCHO_BASE_URL") or job.settings.url
    if not url:
        raise UsageError("Honcho's address was not given.", "Use --url or set HONCHO_BASE_URL.")
    honcho = Honcho(url, os.getenv("HONCHO_API_KEY", ""))
    seconds = parse_duration(http_timeout or 0, "--http-timeout").total_seconds()
    # A mistake in the ignores must show before any call is paid for.
    _ = job.policy
    with job.database() as database:
        # The transaction ends before the calls, which can take minutes.
        audit, probes = job.read(database, partial(_planned, questions))
        calls = calls_for(probes, honcho.address)
        job.tell(announcement(calls, dry_run=dry_run))
        failure = None if dry_run else ask_all(honcho, probes, seconds)
        if any(map(needs_look_up, probes)):
            try:
                job.read(database, partial(_look_up, probes))
            except AuditError as error:
                failure = failure or error
    answer = recall_answer(probes, calls, quoter_of(audit), str(failure) if failure else None)
    if dry_run:
        answer = replace(answer, dry_run=True, checks=[])
    return Draft(stamped(answer, audit), screen)


def _planned(questions: list[Question], audit: Audit) -> tuple[Audit, list[Probe]]:
    learn_every_secret(audit)
    return audit, [probe for question in questions for probe in plan_probes(audit, question)]


def _look_up(probes: list[Probe], audit: Audit) -> None:
    mark_messages_read(audit, probes)
    mark_unstored_values(audit, probes)


def _replay(job: Job, question: str | None, places: Sequence[Path]) -> Draft[ReplayAnswer]:
    names = ("expect", "reject", "repeat", "deadline")
    asking = [f"--{name}" for name in names if job.options.get(name)]
    if question is not None or asking:
        raise UsageError(
            f"--replay takes no {asking[0] if asking else 'question'}: it uses stored prompts.",
            "Choose them with -s, -p, --since, --until and --limit.",
        )
    levels = {one_of(level, LEVELS, "--level") for level in job.options.get("levels") or ()}
    if len(levels) > 1:
        raise UsageError(
            "--replay takes one --level.", "Only minimal retrieves less than the rest."
        )
    level = next(iter(levels), None)
    transcripts = places or [place for place in job.settings.also if isinstance(place, Path)]
    return job.draft(lambda audit: replay_answer(audit, level, transcripts), replay_screen, VECTORS)


def _questions(job: Job, ask: str | None) -> list[Question]:
    def given(*names: str) -> dict[str, Any]:
        values = {name: job.options.get(name) for name in names}
        return {name: value for name, value in values.items() if value not in (None, [])}

    judging, asking = given("expect", "reject"), given("levels", "repeat", "deadline")
    if ask is not None:
        return [question_from({"ask": ask} | judging | asking)]
    if judging or not job.settings.questions:
        raise UsageError("No question was given.", "Give one, or add [[question]] to the settings.")
    return [replace(asked, **question_options(asking)) for asked in job.settings.questions]
