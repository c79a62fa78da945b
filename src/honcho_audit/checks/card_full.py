from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.drawer import InDrawer
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, listed

CHECK = Check(
    id="card-full",
    rank=52,
    stage="drawer",
    severity=Severity.WARNING,
    finds="A peer card has reached its cap of 40 entries.",
    cost="Honcho keeps the first 40, so newer facts may never reach the card.",
    fix="Prune it with PUT peers/OBSERVER/card, or schedule a card_refresh dream with rebuild.",
    limits="A full card is a risk, not proof that anything was dropped.",
)
CAP = 40


@dataclass(frozen=True)
class Card(InDrawer):
    entries: int


def find(audit: Audit) -> Iterator[Finding]:
    full = [card for card in audit.db.stream("checks/cards", Card) if card.entries >= CAP]
    for workspace, cards in by_workspace(full).items():
        search = ["grep", "--in=cards", f"--peer={cards[0].observed}", "--regex", "^"]
        yield CHECK.finding(
            workspace,
            listed(card.drawer.argument for card in cards),
            f"At the cap of {CAP} entries: the card {listed(str(card.drawer) for card in cards)}.",
            len(cards),
            key="",
            evidence=[card.drawer.argument for card in cards],
            more=command(*search, workspace=workspace),
        )
