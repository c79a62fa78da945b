"""A client's design is no fault, until it strands the very fact that was asked about."""

from collections.abc import Sequence
from typing import Protocol

from ..findings import Findings
from ..honcho import Drawer
from ..states import BalanceState, MemoryStage
from ..text import listed
from .balance import Balance, Balances, Weight, step


class Held(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def delivered(self) -> bool | None: ...
    @property
    def is_sure(self) -> bool: ...
    @property
    def is_the_fact(self) -> bool: ...
    @property
    def is_rejected(self) -> bool: ...
    @property
    def drawers(self) -> list[Drawer]: ...


def stranded(matches: Sequence[Held], designs: Findings) -> Balances:
    sure = [match for match in matches if match.is_sure and not match.is_rejected]
    if not (sure and sure[0] is matches[0] and sure[0].is_the_fact):
        return
    if any(match.delivered is not False for match in sure if match.is_the_fact):
        return
    unread = {drawer for finding in designs for drawer in finding.repair.ask}
    for drawer in sorted(unread.intersection(sure[0].drawers))[:1]:
        yield Balance(
            stage=MemoryStage.RECALL,
            workspace=drawer.workspace,
            what="The fact is in a drawer that is read",
            expected="a copy in a drawer that the client reads",
            seen=f"It is only in {listed(map(str, sure[0].drawers))}, if you mean that one.",
            state=BalanceState.ODD,
            basis="the client as it is shipped",
            summary=f"the closest observation is only in {drawer}",
            cause=f"The closest observation is only in {drawer}, which the client, as it is "
            "shipped, fills and never reads.",
            step=step(
                "If it is right, say it yourself, so that it is noted about you. To check it:",
                "trace",
                f"--id={sure[0].id}",
                workspace=drawer.workspace,
            ),
            weight=Weight.CAUSE,
        )
