import os
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from ...analysis import quoter_of
from ...analysis.recall.asking import (
    ask_all,
    mark_messages_read,
    mark_unstored_values,
    needs_look_up,
)
from ...analysis.recall.probes import plan_probes
from ...analysis.secrets import learn_every_secret
from ...answers.recall import calls_for, recall_answer
from ...answers.replay import replay_answer
from ...errors import AuditError, UsageError, one_of
from ...honcho import LEVELS
from ...present.screens.recall import announcement, screen
from ...present.screens.replay import screen as replay_screen
from ...settings.entries import question_from, question_options
from ...settings.model import Question
from ...sources.database.tables import ALL_VECTORS
from ...sources.honcho_api import Honcho
from ...text import parse_duration
from ..command import RECALL, command
from ..options import DATABASE, FULL, group
from ..output import write_stderr
from ..run import Run, stamped

_ASKING = group(
    None,
    expect=("--expect TEXT", "The answer has one of these. Repeatable."),
    reject=("--reject TEXT", "It has none of these. Repeatable."),
    levels=("--level LEVEL", "minimal, low, medium, high or max. Repeatable."),
    repeat=("--repeat N", "Times to ask at each level."),
    deadline=("--deadline 4s", "A later answer fails."),
)
_QUESTION = Argument(help="Default: each [[question]] in the settings file.")
_REPLAY = Option("--replay", help="Replay the newest stored prompts (--limit, 50). Calls nothing.")


@command(
    RECALL,
    'audit recall "Which cut-off?" --expect 0.72 --reader helper --url http://127.0.0.1:8000',
    "audit recall --replay --reader helper:sam",
    shared=_ASKING + FULL + DATABASE,
)
def recall(
    run: Run,
    question: Annotated[str | None, _QUESTION] = None,
    url: Annotated[str | None, Option("--url", metavar="URL", help="Or HONCHO_BASE_URL.")] = None,
    http_timeout: Annotated[
        str | None, Option(metavar="2m", help="How long to wait for each call.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count the calls and make none.")] = False,
    replay: Annotated[bool, _REPLAY] = False,
) -> int:
    """Ask a running Honcho, and name the stage that failed. This costs model tokens.

    The API key is taken from HONCHO_API_KEY. Without --expect or --reject, the answer and what
    was retrieved are shown and not judged.

    --replay is free: it shows from the stored vectors which sessions' memory crosses into which.
    """
    if replay:
        return _replay(run, question)
    questions = _questions(run, question)
    url = url or os.getenv("HONCHO_BASE_URL") or run.settings.url
    if not url:
        raise UsageError("Honcho's address was not given.", "Use --url or set HONCHO_BASE_URL.")
    honcho = Honcho(url, os.getenv("HONCHO_API_KEY", ""))
    seconds = parse_duration(http_timeout or 0, "--http-timeout").total_seconds()
    # A mistake in the ignores must show before any call is paid for.
    _ = run.policy
    with run.database() as database:
        # The transaction ends before the calls, which can take minutes.
        with run.audit(database) as audit:
            learn_every_secret(audit)
            probes = [probe for asked in questions for probe in plan_probes(audit, asked)]
        calls = calls_for(probes, honcho.address)
        write_stderr(f"{'Would make' if dry_run else 'Making'} {announcement(calls)}")
        failure = None if dry_run else ask_all(honcho, probes, seconds)
        if any(map(needs_look_up, probes)):
            try:
                with run.audit(database) as later:
                    mark_messages_read(later, probes)
                    mark_unstored_values(later, probes)
            except AuditError as error:
                failure = failure or error
    answer = recall_answer(probes, calls, quoter_of(audit), str(failure) if failure else None)
    answer = replace(answer, dry_run=True, checks=[]) if dry_run else answer
    return run.finish(stamped(answer, audit), screen)


def _replay(run: Run, question: str | None) -> int:
    asking = [f"--{name}" for name in ("expect", "reject", "repeat", "deadline") if run.flags[name]]
    if question is not None or asking:
        raise UsageError(
            f"--replay takes no {asking[0] if asking else 'question'}: it uses stored prompts.",
            "Choose them with -s, -p, --since, --until and --limit.",
        )
    levels = {one_of(level, LEVELS, "--level") for level in run.flags["levels"] or ()}
    if len(levels) > 1:
        raise UsageError(
            "--replay takes one --level.", "Only minimal retrieves less than the rest."
        )
    level = next(iter(levels), None)
    return run.show(lambda audit: replay_answer(audit, level), replay_screen, vectors=ALL_VECTORS)


def _questions(run: Run, ask: str | None) -> list[Question]:
    given = {name: run.flags[name] for name in ("expect", "reject") if run.flags[name]}
    shared = {n: run.flags[n] for n in ("levels", "repeat", "deadline") if run.flags[n] is not None}
    if ask is not None:
        return [question_from({"ask": ask} | given | shared)]
    if given or not run.settings.questions:
        raise UsageError("No question was given.", "Give one, or add [[question]] to the settings.")
    return [replace(asked, **question_options(shared)) for asked in run.settings.questions]
