"""The findings of `audit check`, each as a balance of its stage."""

import shlex
from dataclasses import replace

from ..analysis import work_units
from ..analysis.ledger.accounts import Account
from ..analysis.ledger.logged import logged_entries
from ..checks import silent_deriver
from ..checks.catalog import all_checks
from ..findings import Finding
from ..states import BalanceState, CallKind, Fate, MemoryStage, Severity
from .balance import Balance, Weight, WhyStep, what_sets_apart
from .capture import scripted
from .quoting import waiting_units

_MOVED = {
    **dict.fromkeys(("reference-mismatch", "config-drift"), MemoryStage.SETTINGS),
    **dict.fromkeys(
        ("level-mismatch", "level-capped", "client-contradicted"), MemoryStage.SETTINGS
    ),
    **dict.fromkeys(("dream-overdue", "double-dream", "dangling-premise"), MemoryStage.DREAM),
    **dict.fromkeys(("summary-corrupt", "card-full", "card-missing"), MemoryStage.DREAM),
    **dict.fromkeys(("ungrounded-card", "stale-card"), MemoryStage.DREAM),
    "embedding-failed": MemoryStage.DRAWER,
}
_STATES = {
    Severity.ERROR: BalanceState.BROKEN,
    Severity.WARNING: BalanceState.ODD,
    Severity.INFO: BalanceState.OK,
}


def stage_of_check(check_id: str) -> MemoryStage:
    return _MOVED.get(check_id) or MemoryStage(all_checks()[check_id].stage)


def balance_of(finding: Finding, account: Account | None) -> Balance:
    first_sentence = finding.message.partition(". ")[0].rstrip(".")
    expected = all_checks()[finding.check].expects or f"no finding of {finding.check}"
    balance = Balance(
        stage=stage_of_check(finding.check),
        workspace=finding.workspace,
        what=expected[:1].upper() + expected[1:],
        expected=expected,
        seen=finding.message,
        state=_STATES[finding.severity],
        basis=f"the {'heuristic ' if finding.heuristic else ''}check {finding.check}",
        evidence=finding.quotes,
        summary=first_sentence,
        cause=f"{first_sentence}. {finding.cost.partition('. ')[0].rstrip('.')}.",
        step=WhyStep(f"{finding.fix} For more:", shlex.split(finding.more)),
        weight=Weight.SYMPTOM if finding.heuristic else Weight.USUAL,
    )
    if finding.check == "secret-stored":
        # A leak is grave, but no cause of forgetting.
        return replace(balance, state=BalanceState.ODD, weight=Weight.REMARK)
    if finding.check == "queue-errors" and finding.subject.startswith(("summary", "dream")):
        return replace(balance, stage=MemoryStage.DREAM)
    if finding.check == "queue-stalled" and account:
        return _stalled(balance, account)
    if finding.check == "dangling-premise" and account and not account.answered[CallKind.DELETE]:
        return _merged_away(balance, finding, account)
    if (
        finding.check == "silent-deriver"
        and account
        and (scripted(account) or _is_not_silent(account))
    ):
        # A job's boilerplate gives nothing, and should not.
        return replace(balance, state=BalanceState.ODD, weight=Weight.REMARK)
    if finding.check == "unread-drawer" and account and (apart := _unread_apart(finding, account)):
        holder = _holder_of(finding)
        return replace(
            balance, seen=f"{finding.message} {apart}", cause=f"{first_sentence}{holder}. {apart}"
        )
    return balance


def _stalled(balance: Balance, account: Account) -> Balance:
    routed = [m for m in account.messages if m.fate in (Fate.PENDING, Fate.DERIVED)]
    seen = [balance.seen, what_sets_apart(routed, lambda m: m.fate is Fate.PENDING, "message")]
    is_explained = any(unit.claimed_at or unit.is_malformed for unit in work_units(account.audit))
    if logged_entries(account.audit).deriver_is_up and not is_explained:
        seen.append(
            "The log shows it starting and not stopping, so it may hang on the oldest item."
        )
    evidence = waiting_units(account.audit, account.workspace, 2)
    return replace(balance, seen=" ".join(seen), evidence=evidence)


def _merged_away(balance: Balance, finding: Finding, account: Account) -> Balance:
    """With no request to delete anything in sight, the loss matters more than what is left."""
    deleted = sum(drawer.deleted for drawer in account.drawers.values())
    marked = f" Still in the table, marked as deleted: {deleted:,}." if deleted else ""
    rescue = " First stop the deriver, which purges those rows within minutes, and copy their text."
    return replace(
        balance,
        seen=f"{finding.message}{marked}",
        cause=f"{finding.message} Unless someone deleted those observations or dedup replaced "
        "them, a dream merged them into it, and their details are lost to recall.",
        step=WhyStep(
            "If they were deleted on purpose, forget the deduction too. If not, say them again and "
            f"give dreams a more capable model.{rescue if deleted else ''} To see the deduction:",
            shlex.split(finding.more),
        ),
    )


def _is_not_silent(account: Account) -> bool:
    return len(account.derived_in_vain) >= silent_deriver.FEWEST_MESSAGES


def _holder_of(finding: Finding) -> str:
    return "".join(f": they are only in {drawer}" for drawer in finding.repair.ask[:1])


def _unread_apart(finding: Finding, account: Account) -> str:
    rows = [row for row in account.observations if row.observed in finding.subjects]
    read = {row.fingerprint for row in rows if row.drawer in account.read}
    once_each = {row.fingerprint: row for row in rows}.values()
    if not read or read >= {row.fingerprint for row in rows}:
        return ""
    return what_sets_apart(once_each, lambda row: row.fingerprint not in read, "observation")
