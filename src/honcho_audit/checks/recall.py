from ..analysis.recall.probes import Probe
from ..analysis.recall.stages import first_failed_stage, retrieval_of, stage_of
from ..concerns import AuditCommand
from ..findings import Check, Found
from ..honcho import Reader
from ..records import Record
from ..states import RecallEvidence, RecallStage, Retrieval, Severity, Stage, Verdict
from ..text import counted, listed

CHECK = Check("recall", 81, Stage.RECALL, Severity.ERROR, command="recall")
NOTHING_TO_JUDGE = "a question has nothing to expect or reject"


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


def find(probe: Probe) -> Found:
    stage, workspace = first_failed_stage(probe), probe.drawer.workspace
    more = AuditCommand(
        ["trace", f"--reader={Reader(*probe.drawer)}", "--", *probe.question.expect]
    )
    if not probe.expected:
        # A rejected text may be a secret, and this command reaches CI logs.
        more = AuditCommand(["drawers", probe.drawer.argument], workspace)
    subjects = [f"{probe.drawer.argument}: {probe.question.ask}"]
    if diagnosis := diagnosis_of(probe):
        unfailed = (RecallStage.OK, RecallStage.UNJUDGED)
        failed = sum(stage_of(probe, attempt) not in unfailed for attempt in probe.attempts)
        score = f"{failed:,} of {len(probe.attempts):,} answers failed"
        message = f"{diagnosis.what} ({stage}): {score}."
        yield CHECK.finding(workspace, subjects, message, failed, fix=diagnosis.fix, more=more)
    if diagnosis != SEARCH_FAILED and any(context.failed for context in probe.contexts):
        yield CHECK.finding(
            workspace,
            subjects,
            f"{SEARCH_FAILED.what}.",
            fix=SEARCH_FAILED.fix,
            more=more,
            keys=[f"search: {subjects[0]}"],
            severity=Severity.WARNING,
        )
    if values := sorted({value for attempt in probe.attempts for value in attempt.unstored_values}):
        yield CHECK.finding(
            workspace,
            subjects,
            f"The answers state {counted(len(values), 'number')} that no stored row has.",
            len(values),
            fix="Do not trust those numbers: the model made them up or worked them out.",
            more=more,
            severity=Severity.WARNING,
            quotes=[listed(values, 10)],
            heuristic=True,
        )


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
