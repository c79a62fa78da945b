from ..analysis import Audit
from ..findings import Check, Found
from ..honcho import InDrawer
from ..records import by_workspace
from ..states import Severity, Stage

CHECK = Check(
    "card-full", 52, Stage.DRAWER, Severity.WARNING, expects="a card has room for new lines"
)
CAP = 40


class CardSize(InDrawer):
    entries: int


def find(audit: Audit) -> Found:
    full = [card for card in audit.db.stream("checks/cards", CardSize) if card.entries >= CAP]
    for workspace, cards in by_workspace(full).items():
        for card in cards:
            yield CHECK.finding(
                workspace,
                [card.drawer.argument],
                f"The card in {card.drawer} is at the cap of {CAP} entries.",
                rows=[("card", card.drawer.argument)],
                more=["grep", "--in=cards", f"--peer={card.observed}", "--regex", "^"],
            )
