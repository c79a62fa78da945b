"""Weighs every balance, each apart from the others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from logging import getLogger

from ..analysis import Audit
from ..analysis.ledger.accounts import Account
from ..errors import AuditError, EmptyScopeError, RunStoppedError, UsageError
from ..findings import CheckResult, Findings
from ..settings.server_setup import ServerSetup
from ..states import BalanceState, MemoryStage, Outcome
from . import capture, clients, deriver, drawer, dream, hooks, log, model, recall, server
from .balance import Balance, Balances
from .of_findings import balance_of

OF_THE_SETTINGS = (
    server.unread_keys,
    server.models,
    server.addresses,
    server.processes,
    server.limits,
)
OF_THE_LOG = (log.refusals, log.caps, log.complaints, log.clients_complaints, log.restarts)
OF_A_WORKSPACE: dict[MemoryStage, Sequence[Callable[[Account], Balances]]] = {
    MemoryStage.SETTINGS: (clients.keys, clients.presence, clients.cadence, clients.sessions),
    MemoryStage.CAPTURE: (
        capture.typed_turns,
        capture.posted_turns,
        capture.accepted_posts,
        capture.varied_speech,
        capture.whole_messages,
        clients.saving,
    ),
    MemoryStage.QUEUE: (deriver.queued, deriver.held_at_the_gate),
    MemoryStage.DERIVER: (deriver.failures, model.whole_answers, model.fruit, model.instructions),
    MemoryStage.DRAWER: (
        deriver.filed,
        deriver.corrections,
        drawer.observation_vectors,
        drawer.one_embedder,
        drawer.message_vectors,
        drawer.deletions,
    ),
    MemoryStage.DREAM: (dream.summaries, dream.dreams, dream.timers, dream.switches),
    MemoryStage.RECALL: (
        clients.reading,
        recall.empty_reads,
        recall.timeouts,
        recall.token_cap,
        recall.clients_cap,
        recall.audience,
        recall.crowding,
        recall.projects,
        hooks.injections,
    ),
}
"""The stage is the one that goes unchecked if a function fails."""


class Scales:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self.balances: list[Balance] = []
        self.failures: list[tuple[MemoryStage, CheckResult]] = []

    def weigh(self, setup: ServerSetup, accounts: Sequence[Account], findings: Findings) -> None:
        getLogger(__name__).info("Weighing the stages")
        for of_the_server in (*(OF_THE_SETTINGS if setup else ()), *OF_THE_LOG):
            self._weigh(MemoryStage.SETTINGS, partial(of_the_server, self.audit, setup), None)
        for account in accounts:
            for stage, functions in OF_A_WORKSPACE.items():
                for function in functions:
                    self._weigh(stage, partial(function, account), account.workspace)
        covered = {
            (check, balance.workspace): balance
            for balance in self.balances
            for check in balance.covers
            if balance.is_off
        }
        by_name = {account.workspace: account for account in accounts}
        for finding in findings:
            own = balance_of(finding, by_name.get(finding.workspace or ""))
            other = covered.get((finding.check, finding.workspace))
            if not other or other.stage is not own.stage or _rank(own) < _rank(other):
                self.balances.append(own)

    def _weigh(
        self, stage: MemoryStage, function: partial[Balances], workspace: str | None
    ) -> None:
        try:
            with self.audit.db.isolated():
                found: Iterable[Balance] = list(function())
        except (RunStoppedError, EmptyScopeError, UsageError):
            raise
        except Exception as error:
            # The text of any other error could quote a row.
            own_fault = (
                f"A fault in honcho-audit itself ({type(error).__name__}). Please report it."
            )
            reason = str(error) if isinstance(error, AuditError) else own_fault
            name = function.func.__name__.replace("_", "-")
            self.failures.append((stage, CheckResult(name, Outcome.ERRORED, reason)))
        else:
            self.balances += (replace(b, workspace=b.workspace or workspace) for b in found)


def _rank(balance: Balance) -> int:
    return list(BalanceState).index(balance.state)


def by_likelihood(balances: Iterable[Balance]) -> list[Balance]:
    """The worst state first. Among the broken the earliest stage leads, since it feeds the rest."""
    stages = list(MemoryStage)

    def order(balance: Balance) -> tuple[int, ...]:
        stage, weight = stages.index(balance.stage), -balance.weight
        is_broken = balance.state is BalanceState.BROKEN
        return (_rank(balance), *((stage, weight) if is_broken else (weight, stage)))

    return sorted(balances, key=order)
