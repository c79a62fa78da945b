from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.checks.card_full import Card
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, listed

CHECK = Check(
    id="card-missing",
    rank=53,
    stage="recall",
    severity=Severity.INFO,
    finds="There is no peer card in the slot that a reader asks for.",
    cost="The profile comes back empty, although search works.",
    fix="Wait for a dream, schedule a card_refresh dream, or set the card with PUT "
    "peers/OBSERVER/card.",
    limits="Needs readers. Expected until the drawer's first dream. Workspaces that turn cards "
    "off are left out.",
)


def find(audit: Audit) -> Iterator[Finding]:
    thresholds = audit.settings.thresholds
    if not thresholds.cards_enabled:
        raise Skipped("peer cards are turned off on the server")
    if not audit.readers:
        raise Skipped("no reader is known here, so no card is known to be read")
    cards = {card.drawer for card in audit.db.stream("checks/cards", Card, peer=None)}
    dreams = {state.drawer: state for state in audit.dreams}
    for drawer in sorted(set(audit.readers) - cards):
        rooms = audit.rooms.get(drawer.workspace, [])
        if drawer not in dreams or not any(room.feature("peer_card", "create") for room in rooms):
            continue
        state = dreams[drawer]
        others = sorted(c.observer for c in cards if c[::2] == drawer[::2])
        yield CHECK.finding(
            drawer.workspace,
            drawer.argument,
            f"{drawer} is read and has no card. It has {state.undreamt:,} of the "
            f"{thresholds.dream_documents:,} new observations that start a dream."
            + (" An earlier dream wrote none." if state.last_dream_at else "")
            + (f" A card about {drawer.observed} is kept by {listed(others)}." if others else ""),
            1,
            evidence=[drawer.argument],
            more=command("pipeline", workspace=drawer.workspace),
        )
