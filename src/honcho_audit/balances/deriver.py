"""Each message of a person is queued and derived, and what it gave is filed."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from ..analysis import quoter_of, work_units
from ..analysis.ledger.absorbed import absorbed
from ..analysis.ledger.accounts import Account
from ..analysis.ledger.logged import logged_entries
from ..analysis.ledger.rows import LedgerMessage
from ..honcho import error_class
from ..states import BalanceState, Fate, MemoryStage, WorkKind
from ..text import counted, duration, listed
from .balance import Balance, Balances, Weight, broken_if, share, step, what_sets_apart
from .quoting import complaint_lines

TERSE_TOKENS = 5
_LONG_AT_THE_GATE = timedelta(hours=2)


def _why_unobserved(account: Account, messages: list[LedgerMessage]) -> Iterator[str]:
    for session, peer in dict.fromkeys((m.session, m.peer) for m in messages):
        group = account.group_of.get(session)
        member = group.member(peer) if group else None
        if group and not group.reasoning.effective:
            layer = "server" if group.reasoning.layer == "default" else group.reasoning.layer
            yield f"reasoning is off on the {layer}"
        elif member and not member.observe_me.effective:
            yield f"{peer}'s observe_me is false on the {member.observe_me.layer}"


def queued(account: Account) -> Balances:
    spoken = [message for message in account.spoken if message.tokens > TERSE_TOKENS]
    for fate in (Fate.NOT_OBSERVED, Fate.NOT_QUEUED):
        left = [m for m in spoken if m.fate is fate and not m.is_cloned]
        if len(left) < max(3, len(spoken) / 10):
            continue
        part = share(len(left), len(spoken), "message")
        distinction = what_sets_apart(spoken, lambda m, f=fate: m.fate is f, "message")  # type: ignore[misc]
        why = listed(dict.fromkeys(_why_unobserved(account, left)), 2)
        why = why or "they were posted with reasoning off, or queueing them failed"
        yield Balance(
            stage=MemoryStage.QUEUE,
            what="What people say is queued",
            expected="a queue item for each message of a person",
            seen=f"{part} by people got none. {distinction}",
            state=BalanceState.ODD,
            basis="Honcho's routing",
            summary=f"{part} by people are never derived",
            cause=f"{part.capitalize()} by people are stored and never derived: {why}.",
            step=step(
                "If that is not meant, turn it on. Only new messages are derived. See:",
                "config",
                workspace=account.workspace,
            ),
            weight=Weight.CAUSE,
        )


def held_at_the_gate(account: Account) -> Balances:
    """With no flush by age, a batch that is too small is never due, and so never late."""
    audit = account.audit
    thresholds, before = audit.settings.thresholds, audit.scope.as_of - _LONG_AT_THE_GATE
    own = (unit for unit in work_units(audit) if unit.workspace == account.workspace)
    if held := [unit for unit in own if unit.oldest < before and not unit.due_at(thresholds)]:
        items = counted(sum(unit.items for unit in held), "message")
        waited = duration(audit.scope.age(held[0].oldest))
        yield Balance(
            stage=MemoryStage.QUEUE,
            what="A small batch is derived in the end",
            expected="no message waits for hours",
            seen=f"{items}, the oldest for {waited}. The fullest of their batches has "
            f"{max(unit.tokens for unit in held):,} of {thresholds.batch_tokens:,} tokens.",
            state=BalanceState.ODD,
            basis="Honcho's batch gate",
            summary=f"{items} held for up to {waited}, until more is said",
            cause=f"The batch gate holds {items} until more is said in the same session: a "
            "REPRESENTATION_BATCH_MAX_AGE_SECONDS of 0 turns off the flush by age.",
            step=step("Remove that setting or raise it, and restart the deriver. Nothing is lost."),
            weight=Weight.CAUSE,
        )


def _extra_passes(account: Account, failed: list[LedgerMessage]) -> str:
    """After a failure the queue drops one item, and sends the rest to the model again."""
    ids = {message.id for message in failed}
    passes = Counter(
        work.name
        for work in logged_entries(account.audit).work_of(WorkKind.DERIVER)
        if work.metrics.get("ending_message_id") in ids
    )
    most = max(passes.values(), default=0)
    return f" The model was called {most:,} times for one batch." if most > 1 else ""


def failures(account: Account) -> Balances:
    failed = [message for message in account.messages if message.fate is Fate.FAILED]
    if not failed:
        return
    audit, ids = account.audit, [message.id for message in failed[-200:]]
    errors = audit.db.column("ledger/errors", ids=ids)
    kinds = listed(dict(Counter(map(error_class, errors)).most_common()), 2)
    logged = [
        occurrence
        for occurrence in logged_entries(audit).complaints
        if occurrence.stage is MemoryStage.DERIVER and occurrence.complaint.is_error
        if occurrence.workspace in (None, account.workspace)
    ]
    routed = [m for m in account.messages if m.fate in (Fate.FAILED, Fate.DERIVED)]
    distinction = what_sets_apart(routed, lambda message: message.fate is Fate.FAILED, "message")
    is_over = any(m.fate is Fate.DERIVED and m.id > failed[-1].id for m in routed)
    again = _extra_passes(account, failed)
    yield Balance(
        stage=MemoryStage.DERIVER,
        what="Each queued message is derived",
        expected="no queue item ends in an error",
        seen=f"{counted(len(failed), 'message')} failed. {distinction}{again}"
        + (" Later ones were derived." if is_over else ""),
        state=BalanceState.BROKEN,
        basis="Honcho's queue",
        evidence=complaint_lines(audit, logged, 2)
        or [f"queue.error: {quoter_of(audit).error(error)}" for error in errors[-1:]],
        summary=f"{share(len(failed), len(routed), 'message')} failed with {kinds}",
        cause=f"Deriving failed with {kinds} for {counted(len(failed), 'message')}, and Honcho "
        f"does not try them again.{again}",
        step=step(
            "Mend what the error names, then say those things again. To see one:",
            "trace",
            f"--id={failed[-1].public_id}",
            workspace=account.workspace,
        ),
        weight=Weight.CAUSE,
        covers=["queue-errors"],
    )


def corrections(account: Account) -> Balances:
    """Dedup keeps the fuller of two like observations, even if that is the older."""
    audit = account.audit
    if found := list(absorbed(audit, account.workspace, account.derived_in_vain)):
        count, quote = counted(len(found), "message"), quoter_of(audit).excerpt
        quoter_of(audit).observation_ids.update(row.id for _, row in found)
        yield Balance(
            stage=MemoryStage.DRAWER,
            what="A new value is not merged into the old",
            expected="a row of its own for what differs in a number",
            seen=f"The model drew something from {count}, and no new row came. Each resembles an "
            "older observation that was derived again, and has another number.",
            state=BalanceState.ODD,
            basis="Honcho's log",
            evidence=[
                line
                for message, row in found[-2:]
                for line in (
                    f"said {message.public_id}: {quote(message.content)}",
                    f"kept {row.id}: {quote(row.content)}",
                )
            ],
            summary=f"the new number of {count} seems merged into an older observation",
            cause=f"Honcho seems to have taken {count} for a repeat, and kept the older "
            "observation with the old number.",
            step=step(
                "If the new value is right, replace the old with `audit plan --forget-id ID "
                "--remember TEXT`. DERIVER_DEDUPLICATE=false stops such merging. To see one:",
                "trace",
                f"--id={found[-1][0].public_id}",
                workspace=account.workspace,
            ),
            weight=Weight.CAUSE,
        )


def filed(account: Account) -> Balances:
    missing = {message.id for message in account.derived_in_vain}
    routed = [m for m in account.messages if m.fate is Fate.DERIVED or m.id in missing]
    if len(missing) >= max(3, len(routed) / 5):
        part = share(len(missing), len(routed), "derived message")
        distinction = what_sets_apart(routed, lambda message: message.id in missing, "message")
        yield Balance(
            stage=MemoryStage.DRAWER,
            what="What the deriver made is in a drawer",
            expected="observations for each batch for which the log counts some",
            seen=f"{part} have none. {distinction} Repeats that were merged look the same.",
            state=broken_if(len(missing) == len(routed)),
            basis="Honcho's log",
            summary=f"the observations of {part} are not there",
            cause=f"The deriver made observations from {part} that no drawer has: saving them "
            "failed, or they were deleted.",
            step=step("Look in the log for a failed save, and for whatever deletes rows."),
        )
