"""The sentences of a trace: what it opens with, why, and what to do next."""

from collections import Counter

from honcho_audit.report import Tone
from honcho_audit.stores.discovery import HERMES, TRANSCRIPT
from honcho_audit.stores.search import Elsewhere
from honcho_audit.text.words import command, counted, listed
from honcho_audit.tracing.fates import observers_of
from honcho_audit.tracing.lineage import Lineage
from honcho_audit.tracing.trace import Trace

TONES: dict[str, Tone] = {
    "stored": "good",
    "stranded": "bad",
    "unmatched": "warn",
    "pending": "warn",
    "lost": "bad",
    "not_found": "bad",
}
_SAY_IT = "These stores do not feed Honcho. Say it in an observed session, or add a conclusion."
_RAW_SEARCH = "Honcho's chat may still find the raw message."
# What happened, and what to do about it.
_LOST = {
    "deleted": ("its observation was deleted", "Say it again, or add it as a conclusion."),
    "failed": (
        "the deriver failed on it",
        "Fix the cause above, then say it again: a failed item is not retried.",
    ),
    "reasoning_off": (
        "reasoning is off there",
        "`audit config` shows where reasoning is off. Turning it on derives only new messages.",
    ),
    "not_observed": (
        "its speaker is not observed",
        "Have an observed peer say it, or turn on the speaker's observe_me for new messages.",
    ),
    "no_observation": (
        "no observation came of it",
        "The rows cannot tell why. Say it again plainly, and see the deriver's log if it recurs.",
    ),
}


def headline(trace: Trace, lineage: Lineage) -> str:
    verdict, search = trace.verdict, trace.search
    if trace.holders:
        return _held(trace) + (" A later observation has another value." * bool(lineage.later))
    if verdict == "unmatched":
        return "UNMATCHED. It was said and its batch was derived, but no observation has this text."
    if verdict == "pending":
        fate = next(fate for fate in trace.fates.values() if fate.name == "pending")
        return f"PENDING. It was said and is not derived yet. {fate.explanation}"
    if verdict == "not_found" and search:
        echo = trace.audit.quoter.echo(search.needle)
        scope = " in this scope" * bool(trace.audit.scope)
        return f"NOT FOUND. {echo} is in no message, observation, summary or card{scope}."
    if fate_name := _commonest_loss(trace):
        return f"LOST. It was said, but {_LOST[fate_name][0]}."
    return f"LOST. Only {'a deleted observation' if trace.observation_ids else 'a summary'} has it."


def only_elsewhere(found: Elsewhere, scope: str) -> tuple[str, str]:
    """The headline and the next step for a fact that only other stores have."""
    stores = listed(sorted(found.totals))
    absent = f"Honcho has no row with it{' in this scope' * bool(scope)}."
    if said := [hit for hit in found.hits if hit.entry.kind == "speech"]:
        step = f"See what else did not arrive: {command('capture', str(said[0].path))}"
        is_transcript = said[0].store in (TRANSCRIPT, HERMES)
        return (
            f"SAID, NEVER STORED. It is in: {stores}. {absent}",
            step if is_transcript else _SAY_IT,
        )
    return f"ONLY ELSEWHERE. It is in: {stores}. {absent}", _SAY_IT


def _held(trace: Trace) -> str:
    observers = sorted({drawer.observer for drawer in trace.holders})
    unseen = sorted({peer for _, peer in trace.unseen_by})
    lacking = f" {listed(unseen)} {_holds(unseen)} no copy." if unseen else ""
    several = len({drawer.workspace for drawer in (*trace.holders, *(trace.readers or ()))}) > 1
    places = listed(
        f"{d} (workspace {d.workspace})" if several else str(d) for d in sorted(trace.holders)
    )
    if trace.verdict == "stranded":
        readers = [r for drawer in trace.readers or () for r in trace.audit.readers.get(drawer, ())]
        clients = listed(sorted({reader.client for reader in readers if reader.client}))
        unread = f"not read by {clients}" if clients else "no reader asks there"
        return f"STRANDED in {places}: {unread}.{lacking}"
    if unseen:
        return f"STORED, but only {listed(observers)} {_holds(observers)} it.{lacking}"
    if not trace.drawers:
        return f"STORED, only in the peer card {places}."
    if not trace.search and not trace.observation_ids:
        total = counted(sum(trace.drawers.values()), "observation")
        return f"STORED. Its batch gave {total}, in {places}."
    return f"STORED in {places}."


def _holds(names: list[str]) -> str:
    return "holds" if len(names) == 1 else "hold"


def _commonest_loss(trace: Trace) -> str | None:
    losses = Counter(fate.name for fate in trace.fates.values() if fate.name in _LOST)
    return losses.most_common(1)[0][0] if losses else None


def why_unseen(trace: Trace) -> str:
    if not trace.holders:
        return ""
    for workspace, peer in trace.unseen_by:
        for message in trace.messages:
            room = trace.room_of(message)
            if message.workspace != workspace or message.peer == peer:
                continue
            if not room or not room.member(peer):
                continue
            observers, basis = observers_of(message, room)
            if peer in observers:
                return (
                    f"{peer} observes {message.peer} ({basis}), yet has no copy. It may have "
                    "begun observing later, or its copy was merged or deleted."
                )
            return (
                f"{message.peer} said it, and {peer} does not observe {message.peer} ({basis}). "
                + _RAW_SEARCH
            )
    return ""


def next_step(trace: Trace, lineage: Lineage) -> str:
    verdict = trace.verdict
    if trace.holders:
        return _next_when_held(trace, lineage)
    if verdict == "unmatched":
        return "Read the observations above. If one says it in other words, trace those words."
    if verdict == "pending":
        overdue = any("overdue" in fate.explanation for fate in trace.fates.values())
        if overdue:
            return "Check that the deriver is running. Releases up to 3.0.10 never flush by age."
        return "Wait for the batch to fill or age out. DERIVER_FLUSH_ENABLED=true skips the wait."
    if verdict == "not_found" and trace.audit.scope:
        return f"Trace it again without {trace.audit.scope}, or try another spelling."
    if verdict == "not_found":
        return (
            "Try a shorter text or another spelling. If it was said, it never reached Honcho: "
            "`audit messages` shows what did."
        )
    fate = _commonest_loss(trace)
    return f"{_LOST[fate][1]} {_RAW_SEARCH}" if fate else "Say it again, or add it as a conclusion."


def _next_when_held(trace: Trace, lineage: Lineage) -> str:
    readers = trace.readers or frozenset()
    lacking = {d.workspace for d in readers} - {d.workspace for d in readers & trace.holders}
    holder = min(trace.holders, key=lambda d: (d.workspace not in lacking, not d.is_own, d))
    if (
        trace.verdict == "stranded"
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
