"""Which stage an answer failed at."""

import re

from ...states import RecallStage, Retrieval, Verdict
from ...text import Needle
from .contexts import Context
from .probes import Attempt, Probe

_OPEN_END = re.compile(r"(?:[,:;(\[-]|\b(?:the|an?|of|to|and|or|is|was|at|in|with|that|for))$")
_CLOSED_END = re.compile(r"""[.!?。！？…)\]"'”’`*_|다요음함]$""")


def is_correct(probe: Probe, attempt: Attempt) -> bool | None:
    """None when nothing was expected or rejected."""
    if not probe.needles:
        return None
    answer = attempt.answer or ""
    # Silence has no rejected text either, and must not pass for that.
    has_expected = probe.expected.found_in(answer) if probe.expected else bool(answer.strip())
    return has_expected and not _has_any(probe.question.reject, answer)


def _has_any(terms: tuple[str, ...], answer: str) -> bool:
    return bool(terms) and Needle.of(terms).found_in(answer)


def is_late(probe: Probe, attempt: Attempt) -> bool:
    return attempt.timed_out or bool(probe.deadline and attempt.seconds > probe.deadline)


def retrieval_of(probe: Probe, context: Context) -> Retrieval | None:
    """Whether the expected text reached chat. None when there is no such text."""
    if probe.expected is None:
        return None
    found = context.has(probe.expected)
    if found:
        return Retrieval.RETRIEVED
    if probe.expected_messages.intersection(context.message_ids):
        return Retrieval.IN_MESSAGE
    # No search or evidence lists the card, which chat is given apart from them.
    if probe.in_card:
        return Retrieval.IN_CARD
    if context.failed:
        return Retrieval.SEARCH_FAILED
    return Retrieval.UNKNOWN if found is None else Retrieval.MISSED


def stage_of(probe: Probe, attempt: Attempt) -> RecallStage:
    correct = is_correct(probe, attempt)
    if correct is not False:
        in_time = RecallStage.OK if correct else RecallStage.UNJUDGED
        return RecallStage.TOO_LATE if is_late(probe, attempt) else in_time
    retrieval = retrieval_of(probe, probe.context_of(attempt))
    # Honcho may have derived it since the rows were read.
    reached = retrieval in (Retrieval.RETRIEVED, Retrieval.IN_CARD)
    if probe.verdict not in (None, Verdict.STORED) and not reached:
        stranded = probe.verdict is Verdict.STRANDED
        return RecallStage.WRONG_DRAWER if stranded else RecallStage.NEVER_STORED
    if attempt.timed_out:
        return RecallStage.TOO_LATE
    if retrieval in (Retrieval.MISSED, Retrieval.SEARCH_FAILED):
        return RecallStage.NOT_RETRIEVED
    outdated = _has_any((*probe.question.reject, *probe.older_values), attempt.answer or "")
    return RecallStage.OLDER_VALUE if outdated else RecallStage.WRONG_ANSWER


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
