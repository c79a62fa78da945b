"""Summaries, dreams and cards come when they are due."""

from datetime import timedelta
from itertools import pairwise

from ..analysis.ledger.accounts import Account
from ..analysis.ledger.logged import logged_entries
from ..records import grouped
from ..states import BalanceState, MemoryStage, WorkKind
from ..text import counted, listed, minute, named
from .balance import Balance, Balances, Weight, broken_if, share, step
from .quoting import complaint_lines

_FEATURES = {
    ("summary", "enabled"): "summaries",
    ("dream", "enabled"): "dreams",
    ("peer_card", "create"): "writing peer cards",
    ("peer_card", "use"): "using peer cards",
}


def _errors(account: Account, logger: str) -> list[str]:
    found = [
        occurrence
        for occurrence in logged_entries(account.audit).complaints
        if logger in occurrence.complaint.logger and occurrence.complaint.is_error
        if occurrence.workspace in (None, account.workspace)
    ]
    return complaint_lines(account.audit, found, 1)


def summaries(account: Account) -> Balances:
    if not (due := account.due_summaries):
        return
    late = [summary.message for summary in due if not summary.is_current]
    errors = _errors(account, "summarizer") if late else []
    behind = "none" if not any(s.exists for s in due if not s.is_current) else "no current one"
    part = share(len(late), len(due), "session")
    where = named("session", [message.session for message in late]) if late else ""
    hedge = "" if errors or account.server else " Summaries may be turned off on the server."
    yield Balance(
        stage=MemoryStage.DREAM,
        what="Summaries come when due",
        expected=f"a summary for {counted(len(due), 'session')}, of enough messages",
        seen=f"There is {behind} for {where}, due at message {late[-1].number:,}.{hedge}"
        if late
        else "Each has a current one.",
        state=broken_if(errors) if late else BalanceState.OK,
        basis="Honcho's summary settings",
        evidence=errors,
        summary=f"a summary was due for {counted(len(late), 'session')}, and there is {behind}",
        cause=f"A summary was due and is missing for {part}, so older talk drops out of context.",
        step=step("See to the summary's model. Honcho tries again only at the next due message."),
        weight=Weight.USUAL if errors else Weight.SYMPTOM,
    )


def dreams(account: Account) -> Balances:
    dreamt = {name: drawer for name, drawer in account.drawers.items() if drawer.was_dreamt}
    if not dreamt:
        return
    in_vain = [str(name) for name, drawer in dreamt.items() if not drawer.dream_left_something]
    errors = _errors(account, "dreamer") if in_vain else []
    steps = logged_entries(account.audit).work_of(WorkKind.DREAM)
    is_idle = bool(steps) and not any(work.metrics.get("tool_calls", 1) for work in steps)
    part = share(len(in_vain), len(dreamt), "dreamt drawer")
    why = (
        "They failed"
        if errors
        else "The model called no tool"
        if is_idle
        else "They may have failed"
    )
    yield Balance(
        stage=MemoryStage.DREAM,
        what="A dream leaves something",
        expected="a conclusion or a card in each drawer that was dreamt",
        seen=f"{listed(in_vain, 2)} got neither. {why}, which Honcho notes as a dream all the same."
        if in_vain
        else "Each has one.",
        state=broken_if(errors) if in_vain else BalanceState.OK,
        basis="Honcho's source",
        evidence=errors,
        summary=f"{part} got no conclusion and no card",
        cause=f"Dreams ran and left no conclusion and no card. {why}.",
        step=step("Give the dream a model that answers, and that can call tools."),
        weight=Weight.USUAL if errors or is_idle else Weight.REMARK,
    )


def timers(account: Account) -> Balances:
    """The deriver times the quiet before a dream in its memory, so a restart forgets it."""
    thresholds = account.audit.settings.thresholds
    starts = [at.time for name, at in logged_entries(account.audit).starts if name == "deriver"]
    derived = (row for row in account.observations if row.origin == "deriver")
    is_on = thresholds.dream_enabled and all(g.feature("dream", "enabled") for g in account.groups)
    for drawer, rows in grouped(derived, lambda row: row.drawer).items() if is_on else ():
        contents = account.drawers.get(drawer)
        if not contents or contents.was_dreamt:
            continue
        due = [row.created_at for row in rows[max(thresholds.dream_documents - 1, 0) :]]
        idle = timedelta(minutes=thresholds.dream_idle_minutes)
        pauses = ((begin, end) for begin, end in pairwise(due) if end - begin > 2 * idle)
        if missed := [a for a, b in pauses if any(at and a < at < b for at in starts)]:
            yield Balance(
                stage=MemoryStage.DREAM,
                what="A dream that is due outlasts the quiet",
                expected=f"a dream after {thresholds.dream_idle_minutes:,} quiet minutes",
                seen=f"One has been due in {drawer} since {minute(due[0])}, and none ran. The "
                f"deriver was restarted in {counted(len(missed), 'long pause')} since.",
                state=BalanceState.ODD,
                basis="Honcho's source",
                summary="a dream is due, and restarts seem to cancel it",
                cause=f"No dream has run in {drawer}. Honcho seems to be stopped before "
                f"the {thresholds.dream_idle_minutes:,} quiet minutes that a dream waits for are "
                "over, and a restart forgets the wait.",
                step=step("Leave Honcho running longer, or lower DREAM_IDLE_TIMEOUT_MINUTES."),
                weight=Weight.CAUSE,
            )
            return


def switches(account: Account) -> Balances:
    groups = [group for group in account.groups if group.messages]
    for path, words in _FEATURES.items():
        off = [session for g in groups if not g.feature(*path) for session in g.sessions]
        if off and 2 * len(off) >= sum(len(group.sessions) for group in groups):
            yield Balance(
                stage=MemoryStage.DREAM,
                what=f"{words.capitalize()} is on",
                expected=f"{'.'.join(path)} is true, as by default",
                seen=f"The stored configuration makes it false for {named('session', off)}.",
                state=BalanceState.ODD,
                basis="Honcho's defaults",
                summary=f"the configuration turns off {words}",
                cause=f"The workspace's or session's configuration turns off {words}.",
                step=step(f"If that is not meant, set {'.'.join(path)} to true through the API."),
            )
