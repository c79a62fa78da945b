"""Why a trace ended as it did, and what to do next."""

from collections import Counter

from ...findings import Findings
from ...honcho import Drawer
from ...states import Detail, Fate, Verdict
from ...text import command, listed
from ...text.credential_values import Certainty
from ..audit import quoter_of
from ..deriver import work_units
from ..elsewhere import Hit
from ..logged_readers import refusal_of
from ..meaning.later import FoldedObservation
from ..readers import readers_of
from ..repair.advice import asking_advice, asking_repair
from ..repair.forgetting import credentials_in
from ..rows import CardLine, Message, Observation
from .lineage import Lineage
from .rewording import Rewording
from .trace import Trace

# With more statements, the text is a topic.
_ONE_FACT = 3
_RAW_SEARCH = "Honcho's chat may still find the raw message."
_SAY_AGAIN = "Say it again, or add it as a conclusion."
_AFTER_A_LOSS = {
    Fate.DELETED: "Unless it was removed on purpose, say it again or add it as a conclusion.",
    Fate.FAILED: "Fix the cause above, then say it again: a failed item is not retried.",
    Fate.REASONING_OFF: "`audit config` shows where reasoning is off. Turning it on derives only "
    "new messages.",
    Fate.NOT_OBSERVED: "Have an observed peer say it, or turn on the speaker's observe_me for new "
    "messages.",
    Fate.NOT_QUEUED: "Post it again with reasoning on, or add it as a conclusion. If it was on, "
    "see the API's log.",
    Fate.NO_OBSERVATION: "The rows cannot tell why. Say it again plainly, and see the deriver's "
    "log if it recurs.",
}


def commonest_loss(trace: Trace) -> Fate | None:
    losses = Counter(fate for _, fate in trace.fates if fate in _AFTER_A_LOSS)
    return losses.most_common(1)[0][0] if losses else None


def why_unseen(trace: Trace, holders: set[Drawer]) -> str:
    for workspace, peer in trace.fellows_without(holders) if holders else ():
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


def next_step(
    rewording: Rewording, lineage: Lineage, findings: Findings, *, has_closest: bool
) -> str:
    trace = rewording.trace
    audit, scope = trace.audit, trace.audit.scope
    if leak := _leak(trace):
        return leak
    if findings and (rewording.held or trace.holders):
        return _next_when_faulty(rewording, findings)
    if any(finding.check == "machine-text" for finding in findings):
        return "Judge the machine-text warning above: what nobody said is not worth saying again."
    if rewording.was_deleted and not trace.removals and trace.verdict is not Verdict.PENDING:
        return f"{_AFTER_A_LOSS[Fate.DELETED]} {_RAW_SEARCH}"
    match trace.verdict:
        case Verdict.STORED | Verdict.STRANDED:
            return _next_when_doubted(rewording) or _next_when_held(rewording, lineage)
        case Verdict.UNMATCHED:
            return _next_when_reworded(rewording)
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
        case Verdict.NOT_FOUND:
            follow = "If one of these is it, follow it with `audit trace --id=ID`. Otherwise try"
            wider = f", or trace it without {scope.flags}" if scope.flags else ""
            return (
                f"{follow if has_closest else 'Try'} fewer or other words, such as a name or a "
                f"number, in the language that it was said in{wider}."
            )
    if replaced := next((row for row in trace.removals if row.replacement_is_live), None):
        instead = command("trace", f"--id={replaced.replaced_by}", workspace=replaced.workspace)
        return f"Say it again only if what took its place is wrong. To see that: {instead}"
    fate = commonest_loss(trace)
    return f"{_AFTER_A_LOSS[fate]} {_RAW_SEARCH}" if fate else _SAY_AGAIN


def next_elsewhere(said: Hit | None) -> str:
    if said and said.in_transcript:
        return f"See what else did not arrive: {command('capture', str(said.path))}"
    return "These stores do not feed Honcho. Say it in an observed session, or add a conclusion."


def _leak(trace: Trace) -> str:
    """A credential is not to be said again, nor made easier to recall."""
    needle, rows = trace.needle, trace.observations.values()
    said: list[tuple[str, Observation | Message]] = [
        (case.message.public_id, case.message)
        for case in trace.cases
        # A message says many things, and its credential may have nothing to do with this trace.
        if any(not needle or needle.found_in(s) for s in credentials_in(case.message.content))
    ]
    live = [row for row in rows if row.contains_text is not False and not row.deleted]
    noted = [(row.id, row) for row in live if credentials_in(row.content)]
    leaks = [*said, *noted] if not trace.observation_ids else [*noted, *(said if needle else ())]
    if not leaks:
        return _bare_secret(trace, [*live, *trace.cards])
    row_id, row = leaks[0]
    forget = command("plan", f"--forget-id={row_id}", workspace=row.workspace)
    return (
        f"{row_id} holds a credential. Rotate it, then take it out of drawers and cards: {forget}"
    )


def _bare_secret(trace: Trace, rows: list[Observation | CardLine]) -> str:
    """For a value that only another row, or a card's line, shows to be secret."""
    known = quoter_of(trace.audit).secrets
    for row in rows:
        is_sure = (known.certainties[v] is Certainty.SURE for _, v in known.places_in(row.content))
        if credentials_in(row.content) or any(is_sure):
            check = command("check", "--only=secret-stored", workspace=row.workspace)
            return f"{row.id} holds a credential. Rotate it. For the way to remove it: {check}"
    return ""


def _forget(row: Observation) -> str:
    return command("plan", f"--forget-id={row.id}", workspace=row.workspace)


def _next_when_faulty(rewording: Rewording, findings: Findings) -> str:
    """With merged people, say, reading that drawer would widen a leak."""
    held, names = rewording.held, listed(dict.fromkeys(finding.check for finding in findings))
    step = f"Judge the {names} warning above before any more clients are given this memory."
    # In the other faults the traced row may be the true one, or even the correction.
    is_doubted = any(f.doubted_observations or f.doubted_messages for f in findings)
    alone = held[0] if is_doubted and len({row.content for row in held}) == 1 else None
    suspect = rewording.doubted or alone
    if suspect and rewording.trace.holders:
        return f"{step} If the observation is wrong, forget it: {_forget(suspect)}"
    return step


def _next_when_doubted(rewording: Rewording) -> str:
    if not rewording.doubted:
        return ""
    return (
        "If the observation is wrong, forget it, and add the right fact as a conclusion: "
        f"{_forget(rewording.doubted)}"
    )


def _next_when_reworded(rewording: Rewording) -> str:
    trace, verdict = rewording.trace, rewording.likely_verdict
    if verdict is Verdict.LOST and any(fate is Fate.PENDING for _, fate in trace.fates):
        return "Another message with it is still waiting for the deriver. Trace it again later."
    if verdict is Verdict.LOST:
        return f"{_SAY_AGAIN} {_RAW_SEARCH}"
    if verdict is None:
        return "Read the observations of its batch. If one says it in other words, trace its id."
    check = "Check that the observation kept what you are after; if not, add that as a conclusion."
    if rewording.detail is Detail.DROPPED:
        return f"If the observation lacks it, add it as a conclusion. {_RAW_SEARCH}"
    holders = rewording.likely_holders
    unseen = trace.fellows_without(holders) and trace.readers_for(holders) is None
    if verdict is Verdict.STRANDED or unseen:
        return (
            f"{check} {_asking(trace, min(holders, key=lambda d: (not d.is_own, d)), 'the client')}"
        )
    if later := rewording.later.rows:
        return f"{check} {_perhaps_replaced(later[-1])}"
    return f"{check} `audit recall` shows whether Honcho answers with it."


def _perhaps_replaced(row: FoldedObservation) -> str:
    trace_it = command("trace", f"--id={row.id}", workspace=row.workspace)
    return f"If the later one is a correction, a recall may give either. For that one: {trace_it}"


def _next_when_held(rewording: Rewording, lineage: Lineage) -> str:
    trace, held = rewording.trace, rewording.held
    # No message has the text, so the user may have it from a wrong answer. A row without an origin
    # was written on purpose, through the API.
    is_one = len({row.content for row in held}) == 1
    if trace.search and not trace.said.total and is_one and held[0].origin:
        forget = f"If the observation is wrong, forget it: {_forget(held[0])}"
        if trace.verdict is Verdict.STRANDED:
            return _how_to_reach(rewording, lineage)
        if lineage.later:
            return f"{_newest(lineage)}. {forget}"
        said = "No message has these words" + (
            ", so compare it with its source." if held[0].id in rewording.sources else "."
        )
        unsearchable = _doubt_about_storage(trace) if trace.readers else ""
        return " ".join(filter(None, [said, unsearchable, forget]))
    return _how_to_reach(rewording, lineage)


def _how_to_reach(rewording: Rewording, lineage: Lineage) -> str:
    trace = rewording.trace
    readers = trace.readers or frozenset()
    lacking = {d.workspace for d in readers} - {d.workspace for d in readers & trace.holders}
    holder = min(trace.holders, key=lambda d: (d.workspace not in lacking, not d.is_own, d))
    unread = trace.verdict is Verdict.STRANDED or holder.workspace in lacking
    if not trace.search:
        return _next_by_id(trace, lineage, holder.workspace, unread=unread)
    if unread or (trace.unseen_by and not readers):
        return _asking(trace, holder, "the client")
    if lineage.later:
        return _newest(lineage)
    replaced = "".join(map(_perhaps_replaced, rewording.later.rows[-1:]))
    if trace.readers is None or readers_of(trace.audit).only_maybe_reads(trace.holders):
        holder = min(readers & trace.holders, default=holder)
        ask = (
            "If the fact is right, make sure that the client asks a drawer that holds it, such as "
            f"{holder.chat_call}."
        )
        refusal = refusal_of(trace.audit.settings.log, *holder[:2])
        return f"{refusal or ask} {replaced or _if_wrong(trace, holder)}"
    if blind := _clients_without_it(trace):
        return f"Not every client reads it. {_asking(trace, holder, listed(blind))}"
    sound = (
        "Storage is sound: a drawer that is read has it, with an embedding. `audit recall` shows "
        "whether Honcho retrieves it and answers with it."
    )
    return _doubt_about_storage(trace) or replaced or sound


def _asking(trace: Trace, holder: Drawer, who: str) -> str:
    """The rows cannot tell whether a fact is right, and a wrong one is not to be spread."""
    repair = asking_repair(trace.audit, [holder])
    usual = (
        f"Have {who} ask {holder.chat_call} in workspace {holder.workspace} as well as what it "
        "asks now. Turning on observe_others will not copy this fact anywhere."
    )
    asking = asking_advice(trace.audit, repair, usual)
    return f"If the fact is right: {asking} {_if_wrong(trace, holder)}"


def _if_wrong(trace: Trace, holder: Drawer) -> str:
    held = (row for row in trace.observations.values() if row.drawer == holder and not row.deleted)
    rows = {row.content: row.id for row in held if row.contains_text}
    ids = [*rows.values(), *(line.id for line in trace.cards if line.drawer == holder)]
    if not 0 < len(ids) <= _ONE_FACT:
        return "If it is wrong, forget it instead, with `audit plan --forget-id ID`."
    forget = command("plan", *(f"--forget-id={i}" for i in ids), workspace=holder.workspace)
    return f"If it is wrong, forget it instead: {forget}"


def _newest(lineage: Lineage) -> str:
    newest = lineage.later[-1]
    trace_it = command("trace", f"--id={newest.id}", workspace=newest.workspace)
    return f"A recall may answer with either value. For the newest: {trace_it}"


def _next_by_id(trace: Trace, lineage: Lineage, workspace: str, *, unread: bool) -> str:
    """An id is often traced because the row is wrong, so nothing here spreads it."""
    row_ids = [i for i in trace.observation_ids if not trace.observations[i].deleted]
    forget = command("plan", f"--forget-id={min(row_ids, default='ID')}", workspace=workspace)
    parts = ["The rows cannot tell whether it is true."]
    parts += ["If it is, `audit check` says why no reader gets it."] if unread else ()
    parts += [f"{_newest(lineage)}."] if lineage.later else ()
    return " ".join([*parts, f"To remove {'it' if row_ids else 'an observation'}: {forget}"])


def _clients_without_it(trace: Trace) -> list[str]:
    known, places = readers_of(trace.audit), {drawer.workspace for drawer in trace.holders}
    here = [drawer for drawer in trace.readers or () if drawer.workspace in places]
    return sorted({*known.clients(here)} - {*known.clients(trace.holders)})


def _doubt_about_storage(trace: Trace) -> str:
    read = trace.readers or frozenset()
    if read.isdisjoint(trace.drawers):
        return (
            "Only a card has it for the reader, and the next dream may rewrite that. Add it as a "
            "conclusion to keep it."
        )
    rows = (row for row in trace.observations.values() if row.contains_text and not row.deleted)
    ids = [row.id for row in rows if row.drawer in read]
    if not ids:
        return "A drawer that is read has it. To see those rows, trace it again with --limit 0."
    if len(trace.audit.db.column("trace/unsearchable", ids=ids)) == len(ids):
        return (
            "A drawer that is read has it, but without an embedding, so no search finds it. See "
            "`audit explain embedding-failed`."
        )
    return ""
