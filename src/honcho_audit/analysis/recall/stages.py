"""Which stage an answer failed at."""

import re

from ...records import Record
from ...states import RecallEvidence, RecallStage, Retrieval, Verdict
from ...text import Needle
from .contexts import Context
from .probes import Attempt, Probe


class Diagnosis(Record):
    what: str
    fix: str


SEARCH_FAILED = Diagnosis(
    "Honcho's search failed or found nothing in a drawer that has observations",
    "Look for embedding errors in the API's log, and run `audit check --only embedding-failed`. "
    "With many drawers, set hnsw.iterative_scan.",
)
_REWORD = (
    "Word the question like the observation, try a higher level, and run `audit check --only "
    "embedding-failed`. With many drawers, set hnsw.iterative_scan."
)
_OTHER_MODEL = "Try a higher level or another model for this level."
_OUTDATED = (
    "If an observation has that value, `audit plan --forget TEXT` previews its removal. "
    "Otherwise try a higher level."
)
_BY_STAGE = {
    RecallStage.NEVER_STORED: Diagnosis(
        "No observation or card has it", "Trace it to see where it stopped."
    ),
    RecallStage.WRONG_DRAWER: Diagnosis(
        "It is stored, but not in the drawer that was asked",
        "Have the client ask the drawer that holds it as well.",
    ),
    RecallStage.TOO_LATE: Diagnosis(
        "The answer came after the deadline",
        "Raise the client's timeout, or use a lower level or a faster model.",
    ),
}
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


def diagnosis_of(probe: Probe) -> Diagnosis | None:
    """Of the first stage that failed."""
    stage = first_failed_stage(probe)
    if stage in (None, RecallStage.OK, RecallStage.UNJUDGED):
        return None
    if stage in _BY_STAGE:
        return _BY_STAGE[stage]
    contexts = (probe.context_of(a) for a in probe.attempts if stage_of(probe, a) is stage)
    # The answer that shows least speaks for all, so that nothing is claimed of the others.
    context = max(contexts, key=lambda c: [None, *Retrieval].index(retrieval_of(probe, c)))
    retrieval, proved = retrieval_of(probe, context), context.evidence is RecallEvidence.CHAT
    if retrieval is Retrieval.SEARCH_FAILED:
        return SEARCH_FAILED
    if retrieval is Retrieval.MISSED:
        why = "chat did not read it" if proved else "a search like chat's did not bring it up"
        return Diagnosis(f"It is in the drawer, but {why}", _REWORD)
    older = stage is RecallStage.OLDER_VALUE
    if retrieval is None:
        rejected = Diagnosis("The answer has a rejected text", _OUTDATED)
        return rejected if older else Diagnosis("The answer was empty", _OTHER_MODEL)
    fault = "gave an older or rejected value" if older else "does not have it"
    seen = _how_seen(retrieval, proved, probe.verdict is Verdict.STORED)
    return Diagnosis(f"{seen.what}, but the answer {fault}", _OUTDATED if older else seen.fix)


def _how_seen(retrieval: Retrieval, proved: bool, stored: bool) -> Diagnosis:
    match retrieval:
        case Retrieval.RETRIEVED if proved:
            sound = "Storage is sound. " if stored else ""
            return Diagnosis("Chat read it", sound + _OTHER_MODEL)
        case Retrieval.RETRIEVED:
            likely = f"The model is the likely cause. {_OTHER_MODEL}"
            return Diagnosis("A search like chat's brings it up", likely)
        case Retrieval.IN_MESSAGE:
            return Diagnosis("Chat read it only in a message", _REWORD)
        case Retrieval.IN_CARD:
            cards = f"Check that peer cards are in use (peer_card.use). {_OTHER_MODEL}"
            return Diagnosis("It is on a card that chat is given", cards)
    return Diagnosis(
        "It is in the drawer and may or may not have reached chat",
        "Chat's own searches could not be repeated. They need a workspace key.",
    )


def looks_cut_off(answer: str | None) -> bool:
    text = (answer or "").strip()
    if text.count("```") % 2 or text.count("**") % 2 or _OPEN_END.search(text):
        return True
    last_line = text.rpartition("\n")[2]
    is_item = re.match(r"\s*(?:[-*•]|\d+\.) ", last_line)
    return len(last_line.split()) >= 8 and not is_item and not _CLOSED_END.search(last_line)
