"""Why a trace ended as it did, and what to do next."""

from collections import Counter

from ...states import Fate, Verdict
from ...text import command
from ..deriver import work_units
from ..elsewhere import Hit
from .lineage import Lineage
from .trace import Trace

_RAW_SEARCH = "Honcho's chat may still find the raw message."
_SAY_AGAIN = "Say it again, or add it as a conclusion."
_AFTER_A_LOSS = {
    Fate.DELETED: _SAY_AGAIN,
    Fate.FAILED: "Fix the cause above, then say it again: a failed item is not retried.",
    Fate.REASONING_OFF: "`audit config` shows where reasoning is off. Turning it on derives only "
    "new messages.",
    Fate.NOT_OBSERVED: "Have an observed peer say it, or turn on the speaker's observe_me for new "
    "messages.",
    Fate.NO_OBSERVATION: "The rows cannot tell why. Say it again plainly, and see the deriver's "
    "log if it recurs.",
}


def commonest_loss(trace: Trace) -> Fate | None:
    losses = Counter(fate for _, fate in trace.fates if fate in _AFTER_A_LOSS)
    return losses.most_common(1)[0][0] if losses else None


def why_unseen(trace: Trace) -> str:
    for workspace, peer in trace.unseen_by if trace.holders else ():
        for case in trace.cases:
            room, speaker = case.room, case.message.peer
            if not room or room.workspace != workspace or speaker == peer or not room.member(peer):
                continue
            if peer in case.observers:
                return (
                    f"{peer} observes {speaker} ({case.basis}), yet has no copy. It may have "
                    "begun observing later, or its copy was merged or deleted."
                )
            why = f"{speaker} said it, and {peer} does not observe {speaker} ({case.basis})."
            return f"{why} {_RAW_SEARCH}"
    return ""


def next_step(trace: Trace, lineage: Lineage) -> str:
    audit, scope = trace.audit, trace.audit.scope
    match trace.verdict:
        case Verdict.STORED | Verdict.STRANDED:
            return _next_when_held(trace, lineage)
        case Verdict.UNMATCHED:
            return "Read the observations above. If one says it in other words, trace those words."
        case Verdict.PENDING:
            keys = {case.message.pending_unit for case in trace.cases}
            units = (unit for unit in work_units(audit) if unit.key in keys)
            if any(unit.is_late(scope.as_of, audit.settings.thresholds) for unit in units):
                return (
                    "Check that the deriver is running. Releases up to 3.0.10 never flush by age."
                )
            return (
                "Wait for the batch to fill or age out. DERIVER_FLUSH_ENABLED=true skips the wait."
            )
        case Verdict.NOT_FOUND if scope.flags:
            return f"Trace it again without {scope.flags}, or try another spelling."
        case Verdict.NOT_FOUND:
            return (
                "Try a shorter text or another spelling. If it was said, it never reached Honcho: "
                "`audit messages` shows what did."
            )
    fate = commonest_loss(trace)
    return f"{_AFTER_A_LOSS[fate]} {_RAW_SEARCH}" if fate else _SAY_AGAIN


def next_elsewhere(said: Hit | None) -> str:
    if said and said.in_transcript:
        return f"See what else did not arrive: {command('capture', str(said.path))}"
    return "These stores do not feed Honcho. Say it in an observed session, or add a conclusion."


def _next_when_held(trace: Trace, lineage: Lineage) -> str:
    readers = trace.readers or frozenset()
    lacking = {d.workspace for d in readers} - {d.workspace for d in readers & trace.holders}
    holder = min(trace.holders, key=lambda d: (d.workspace not in lacking, not d.is_own, d))
    if (
        trace.verdict is Verdict.STRANDED
        or holder.workspace in lacking
        or (trace.unseen_by and not readers)
    ):
        return (
            f"Have the client ask {holder.chat_call} in workspace {holder.workspace} as well as "
            "what it asks now. Turning on observe_others will not copy this fact anywhere."
        )
    if lineage.later:
        newest = lineage.later[-1]
        return "A recall may answer with either value. For the newest: " + command(
            "trace", f"--id={newest.id}", workspace=newest.workspace
        )
    if trace.readers is None:
        return f"Make sure that the client asks a drawer that holds it, such as {holder.chat_call}."
    return (
        "Storage is sound. If the agent still forgets it, the fault is in retrieval or the answer."
    )
