"""What to do after a trace."""

from collections import Counter

from ...concerns import AuditCommand, NextStep, forget_command, trace_command
from ...findings import Findings
from ...honcho import Drawer
from ...present.sentences.model_answers import REMEDIES
from ...states import Action, Detail, Fate, Verdict
from ...text.credential_values import Certainty
from ..audit import quoter_of
from ..deriver import work_units
from ..elsewhere import Hit
from ..readers import readers_of
from ..repair.advice import asking_repair
from ..repair.forgetting import credentials_in
from ..review.entries import CardEntry
from ..review.judged import faults_of, reviewed_command
from ..rows import CardLine, Observation
from .lineage import Lineage
from .rewording import Rewording
from .trace import Trace

Steps = list[NextStep]

# With more statements, the text is a topic.
_ONE_FACT = 3
_RAW_SEARCH = NextStep(Action.RELY_ON_RAW_SEARCH)
_AFTER_A_LOSS = {
    Fate.DELETED: Action.RESTORE,
    Fate.FAILED: Action.FIX_DERIVER,
    Fate.REASONING_OFF: Action.TURN_REASONING_ON,
    Fate.NOT_OBSERVED: Action.OBSERVE_SPEAKER,
    Fate.NOT_QUEUED: Action.POST_AGAIN,
    Fate.DEFERRED: Action.DERIVE_IMPORT,
    Fate.NO_OBSERVATION: Action.SAY_PLAINLY,
}


def commonest_loss(trace: Trace) -> Fate | None:
    losses = Counter(fate for _, fate in trace.fates if fate in _AFTER_A_LOSS)
    return losses.most_common(1)[0][0] if losses else None


def next_steps(
    rewording: Rewording, lineage: Lineage, findings: Findings, *, has_closest: bool
) -> Steps:
    trace = rewording.trace
    if leak := _after_a_leak(trace):
        return [leak]
    if judged := _after_a_verdict(rewording):
        return [judged]
    if findings and (rewording.held or trace.holders):
        return _when_faulty(rewording, findings)
    if any(finding.check == "machine-text" for finding in findings):
        return [NextStep(Action.JUDGE_MACHINE_TEXT)]
    if rewording.was_deleted and not trace.removals and trace.verdict is not Verdict.PENDING:
        return [NextStep(Action.RESTORE), _RAW_SEARCH]
    if not trace.holders and (fault := _after_a_spoilt_answer(trace)):
        return [fault, _RAW_SEARCH]
    match trace.verdict:
        case Verdict.STORED | Verdict.STRANDED if rewording.doubted:
            return [_forget(Action.FORGET_AND_CORRECT, rewording.doubted)]
        case Verdict.STORED | Verdict.STRANDED:
            return _when_held(rewording, lineage)
        case Verdict.UNMATCHED:
            return _when_reworded(rewording)
        case Verdict.PENDING if not any(case.message.pending_unit for case in trace.cases):
            return [NextStep(Action.QUEUE_IMPORT)]
        case Verdict.PENDING:
            return [NextStep(Action.START_DERIVER if _is_overdue(trace) else Action.WAIT)]
        case Verdict.NOT_FOUND:
            action = Action.FOLLOW_CLOSEST if has_closest else Action.SEARCH_OTHERWISE
            flags = trace.audit.scope.flags
            return [NextStep(action, names=[flags] if flags else [])]
    for removal in trace.removals:
        if removal.replaced_by and removal.replacement_is_live:
            command = trace_command(removal.replaced_by, removal.workspace)
            return [NextStep(Action.TRACE_REPLACEMENT, command)]
    if fate := commonest_loss(trace):
        return [NextStep(_AFTER_A_LOSS[fate]), _RAW_SEARCH]
    return [NextStep(Action.SAY_AGAIN)]


def when_only_elsewhere(said: Hit | None) -> Steps:
    if said and said.in_transcript:
        return [NextStep(Action.COMPARE_TRANSCRIPT, AuditCommand(("capture", str(said.path))))]
    return [NextStep(Action.SAY_TO_HONCHO)]


def _is_overdue(trace: Trace) -> bool:
    audit, keys = trace.audit, {case.message.pending_unit for case in trace.cases}
    units = (unit for unit in work_units(audit) if unit.key in keys)
    return any(unit.is_late(audit.scope.as_of, audit.settings.thresholds) for unit in units)


def _after_a_leak(trace: Trace) -> NextStep | None:
    """A credential is not to be said again, nor made easier to recall."""
    needle, rows = trace.needle, trace.observations.values()
    said = [
        (case.message.public_id, case.message.workspace)
        for case in trace.cases
        # A message says many things, and its credential may have nothing to do with this trace.
        if any(not needle or needle.found_in(s) for s in credentials_in(case.message.content))
    ]
    live = [row for row in rows if row.contains_text is not False and not row.deleted]
    noted = [(row.id, row.workspace) for row in live if credentials_in(row.content)]
    leaks = said + noted
    if trace.observation_ids:
        leaks = noted + said if needle else noted
    if not leaks:
        return _after_a_bare_secret(trace, [*live, *trace.cards])
    row_id, workspace = leaks[0]
    return NextStep(Action.ROTATE_AND_FORGET, forget_command([row_id], workspace), [row_id])


def _after_a_bare_secret(trace: Trace, rows: list[Observation | CardLine]) -> NextStep | None:
    """For a value that only another row, or a card's line, shows to be secret."""
    known = quoter_of(trace.audit).secrets
    for row in rows:
        is_sure = (known.certainties[v] is Certainty.SURE for _, v in known.places_in(row.content))
        if credentials_in(row.content) or any(is_sure):
            check = AuditCommand(("check", "--only=secret-stored"), row.workspace)
            return NextStep(Action.ROTATE, check, [row.id])
    return None


def _after_a_spoilt_answer(trace: Trace) -> NextStep | None:
    for case, fate in trace.fates:
        message, answers = case.message, trace.audit.settings.model_answers
        answer = next(answers.to(message.created_at, message.peer, message.content), None)
        if fate is Fate.NO_OBSERVATION and answer and answer.end in REMEDIES:
            return NextStep(Action.MEND_THE_MODEL, names=[REMEDIES[answer.end]])
    return None


def _after_a_verdict(rewording: Rewording) -> NextStep | None:
    trace, faults = rewording.trace, faults_of(rewording.trace.audit)
    if not faults:
        return None
    became = (row for case in rewording.unmatched for row in rewording.became(case.message))
    ids = [row.id for row in rewording.held] + [r.copies[0].id for r in became if r.likeliest]
    judged = [faults[row_id].entry for row_id in ids if row_id in faults]
    lines = {(line.workspace, line.observed, line.content) for line in trace.cards}
    on_cards = (one.entry for one in faults.values() if isinstance(one.entry, CardEntry))
    judged += (e for e in on_cards if (e.workspace, e.observed, e.content) in lines)
    if not judged:
        return None
    command = reviewed_command(trace.audit, judged[0].workspace)
    return NextStep(Action.FORGET_JUDGED, command, [judged[0].id])


def _forget(action: Action, row: Observation) -> NextStep:
    return NextStep(action, forget_command([row.id], row.workspace))


def _when_faulty(rewording: Rewording, findings: Findings) -> Steps:
    """With merged people, say, reading that drawer would widen a leak."""
    held, checks = rewording.held, list(dict.fromkeys(finding.check for finding in findings))
    steps = [NextStep(Action.JUDGE_FINDINGS, names=checks)]
    # In the other faults the traced row may be the true one, or even the correction.
    is_doubted = any(f.doubted_observations or f.doubted_messages for f in findings)
    alone = held[0] if is_doubted and len({row.content for row in held}) == 1 else None
    if (suspect := rewording.doubted or alone) and rewording.trace.holders:
        steps.append(_forget(Action.FORGET_IF_WRONG, suspect))
    return steps


def _when_reworded(rewording: Rewording) -> Steps:
    trace, verdict = rewording.trace, rewording.likely_verdict
    if verdict is Verdict.LOST and any(fate is Fate.PENDING for _, fate in trace.fates):
        return [NextStep(Action.TRACE_LATER)]
    if verdict is Verdict.LOST:
        return [NextStep(Action.SAY_AGAIN), _RAW_SEARCH]
    if verdict is None:
        return [NextStep(Action.READ_BATCH)]
    if rewording.detail is Detail.DROPPED:
        return [NextStep(Action.ADD_IF_LACKING), _RAW_SEARCH]
    check, holders = NextStep(Action.CHECK_DETAIL), rewording.likely_holders
    is_unseen = trace.fellows_without(holders) and trace.readers_for(holders) is None
    if verdict is Verdict.STRANDED or is_unseen:
        return [check, *_ask_or_forget(trace, min(holders, key=lambda d: (not d.is_own, d)))]
    return [check, _later_correction(rewording) or NextStep(Action.TRY_RECALL)]


def _later_correction(rewording: Rewording) -> NextStep | None:
    if not (later := rewording.later.rows):
        return None
    return NextStep(Action.TRACE_CORRECTION, trace_command(later[-1].id, later[-1].workspace))


def _newest_value(lineage: Lineage) -> NextStep:
    newest = lineage.later[-1]
    return NextStep(Action.TRACE_NEWEST, trace_command(newest.id, newest.workspace))


def _when_held(rewording: Rewording, lineage: Lineage) -> Steps:
    trace, held = rewording.trace, rewording.held
    # No message has the text, so the user may have it from a wrong answer. A row without an origin
    # was written on purpose, through the API.
    is_one = len({row.content for row in held}) == 1
    is_unsaid = trace.search and not trace.said.total and is_one and held[0].origin
    if not is_unsaid or trace.verdict is Verdict.STRANDED:
        return _how_to_reach(rewording, lineage)
    forget = _forget(Action.FORGET_IF_WRONG, held[0])
    if lineage.later:
        return [_newest_value(lineage), forget]
    has_source = held[0].id in rewording.sources
    steps = [NextStep(Action.COMPARE_WITH_SOURCE if has_source else Action.JUDGE_UNSAID)]
    if trace.readers and (doubt := _doubt_about_storage(trace)):
        steps.append(doubt)
    return [*steps, forget]


def _how_to_reach(rewording: Rewording, lineage: Lineage) -> Steps:
    trace = rewording.trace
    readers = trace.readers or frozenset()
    lacking = {d.workspace for d in readers} - {d.workspace for d in readers & trace.holders}
    holder = min(trace.holders, key=lambda d: (d.workspace not in lacking, not d.is_own, d))
    is_unread = trace.verdict is Verdict.STRANDED or holder.workspace in lacking
    if not trace.search:
        return _when_traced_by_id(trace, lineage, holder.workspace, is_unread=is_unread)
    if is_unread or (trace.unseen_by and not readers):
        return _ask_or_forget(trace, holder)
    if lineage.later:
        return [_newest_value(lineage)]
    correction = _later_correction(rewording)
    if trace.readers is None or readers_of(trace.audit).only_maybe_reads(trace.holders):
        holder = min(readers & trace.holders, default=holder)
        repair = asking_repair(trace.audit, [holder])
        action = Action.FIX_REFUSED_CALLS if repair.refused_calls else Action.CHECK_READER
        reading = NextStep(action, drawer=holder, repair=repair)
        return [reading, correction or _forget_instead(trace, holder)]
    if blind := _clients_without_it(trace):
        return _ask_or_forget(trace, holder, blind)
    return [_doubt_about_storage(trace) or correction or NextStep(Action.TRUST_STORAGE)]


def _ask_or_forget(trace: Trace, holder: Drawer, clients: list[str] | None = None) -> Steps:
    repair = asking_repair(trace.audit, [holder])
    ask = NextStep(Action.ASK_DRAWER, names=clients or (), drawer=holder, repair=repair)
    return [ask, _forget_instead(trace, holder)]


def _forget_instead(trace: Trace, holder: Drawer) -> NextStep:
    held = (row for row in trace.observations.values() if row.drawer == holder and not row.deleted)
    rows = {row.content: row.id for row in held if row.contains_text}
    ids = [*rows.values(), *(line.id for line in trace.cards if line.drawer == holder)]
    if not 0 < len(ids) <= _ONE_FACT:
        return NextStep(Action.FORGET_SOME_INSTEAD)
    return NextStep(Action.FORGET_INSTEAD, forget_command(ids, holder.workspace))


def _when_traced_by_id(trace: Trace, lineage: Lineage, workspace: str, *, is_unread: bool) -> Steps:
    """An id is often traced because the row is wrong, so nothing here spreads it."""
    steps = [NextStep(Action.JUDGE_TRUTH)]
    if is_unread:
        steps.append(NextStep(Action.FIND_WHY_UNREAD))
    if lineage.later:
        steps.append(_newest_value(lineage))
    live = [row_id for row_id in trace.observation_ids if not trace.observations[row_id].deleted]
    command = forget_command([min(live, default="ID")], workspace)
    return [*steps, NextStep(Action.FORGET if live else Action.FORGET_SOME, command)]


def _clients_without_it(trace: Trace) -> list[str]:
    known, places = readers_of(trace.audit), {drawer.workspace for drawer in trace.holders}
    here = [drawer for drawer in trace.readers or () if drawer.workspace in places]
    cards = [drawer for drawer in known.cards if drawer.workspace in places]
    asking = {*known.clients(here), *known.card_clients(cards if trace.reader is None else ())}
    by_card = known.card_clients(line.drawer for line in trace.cards)
    return sorted(asking - {*known.clients(trace.holders), *by_card})


def _doubt_about_storage(trace: Trace) -> NextStep | None:
    read = trace.readers or frozenset()
    if trace.reader is None:
        read = read.intersection(readers_of(trace.audit).drawers)
    if read.isdisjoint(trace.drawers):
        return NextStep(Action.KEEP_BEYOND_CARD)
    rows = (row for row in trace.observations.values() if row.contains_text and not row.deleted)
    if not (ids := [row.id for row in rows if row.drawer in read]):
        return NextStep(Action.TRACE_ALL)
    if len(trace.audit.db.column("trace/unsearchable", ids=ids)) == len(ids):
        return NextStep(Action.FIX_EMBEDDING)
    return None
