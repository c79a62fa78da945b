"""Which stage an answer failed at."""

import re

from ...states import RecallStage, Verdict
from ...text import Needle
from .probes import Attempt, Probe

# What happened, and what to do.
STAGES = {
    RecallStage.NEVER_STORED: (
        "No observation or card has it",
        "Trace it to see where it stopped.",
    ),
    RecallStage.WRONG_DRAWER: (
        "It is stored, but not in the drawer that was asked",
        "Have the client ask the drawer that holds it as well.",
    ),
    RecallStage.NOT_RETRIEVED: (
        "It is in the drawer, but the search did not bring it up",
        "Word the question like the observation, try a higher level, and run `audit check --only "
        "embedding-failed`. With many drawers, set hnsw.iterative_scan.",
    ),
    RecallStage.OLDER_VALUE: (
        "It was retrieved, but the answer gave an older or rejected value",
        "Delete the outdated conclusion, or try a higher level.",
    ),
    RecallStage.WRONG_ANSWER: (
        "It was retrieved, but the answer does not have it",
        "Storage is sound. Try a higher level or another model for this level.",
    ),
    RecallStage.TOO_LATE: (
        "The answer came after the deadline",
        "Raise the client's timeout, or use a lower level or a faster model.",
    ),
}
_OPEN_END = re.compile(r"(?:[,:;(\[-]|\b(?:the|an?|of|to|and|or|is|was|at|in|with|that|for))$")
_CLOSED_END = re.compile(r"""[.!?。！？…)\]"'”’`*_|다요음함]$""")


def is_correct(probe: Probe, attempt: Attempt) -> bool:
    answer, question = attempt.answer or "", probe.question
    return Needle.of(question.expect).found_in(answer) and not _has_any(question.reject, answer)


def _has_any(terms: tuple[str, ...], answer: str) -> bool:
    return bool(terms) and Needle.of(terms).found_in(answer)


def stage_of(probe: Probe, attempt: Attempt) -> RecallStage:
    correct = is_correct(probe, attempt)
    if correct:
        return (
            RecallStage.TOO_LATE
            if probe.deadline and attempt.seconds > probe.deadline
            else RecallStage.OK
        )
    # An unmatched fact may be stored in other words, which a search would show.
    if probe.verdict is not Verdict.STORED and not probe.retrieved:
        return (
            RecallStage.WRONG_DRAWER
            if probe.verdict is Verdict.STRANDED
            else RecallStage.NEVER_STORED
        )
    if attempt.timed_out:
        return RecallStage.TOO_LATE
    # The representation leaves out the card, which chat is always given.
    if not probe.retrieved and not probe.in_card:
        return RecallStage.NOT_RETRIEVED
    outdated = (*probe.question.reject, *probe.older_values)
    return (
        RecallStage.OLDER_VALUE
        if _has_any(outdated, attempt.answer or "")
        else RecallStage.WRONG_ANSWER
    )


def first_failed_stage(probe: Probe) -> RecallStage | None:
    """`ok` if every answer passed, and None if there was none."""
    stages = {stage_of(probe, attempt) for attempt in probe.attempts}
    return next((stage for stage in RecallStage if stage in stages), None)


def looks_cut_off(answer: str | None) -> bool:
    text = (answer or "").strip()
    if text.count("```") % 2 or text.count("**") % 2 or _OPEN_END.search(text):
        return True
    last_line = text.rpartition("\n")[2]
    is_item = re.match(r"\s*(?:[-*•]|\d+\.) ", last_line)
    return len(last_line.split()) >= 8 and not is_item and not _CLOSED_END.search(last_line)
