from ..analysis import Audit, dream_states, readers_of, session_groups_of
from ..findings import Check, Found, Skipped
from ..states import Need, Severity, Stage
from ..text import listed
from .card_full import CardSize

CHECK = Check(
    "card-missing",
    53,
    Stage.RECALL,
    Severity.INFO,
    needs=[Need.READERS],
    expects="a drawer that is read has a card once it has dreamt",
)


def find(audit: Audit) -> Found:
    thresholds = audit.settings.thresholds
    if not thresholds.cards_enabled:
        raise Skipped("peer cards are turned off on the server")
    cards = {card.drawer for card in audit.db.stream("checks/cards", CardSize, peer=None)}
    readers = readers_of(audit)
    without = {*readers.drawers, *readers.cards, *readers.beside_unknown} - cards - readers.unsure
    dreams = {s.drawer: s for s in (dream_states(audit) if without else ()) if s.drawer in without}
    for drawer in sorted(without):
        groups = session_groups_of(audit).by_workspace.get(drawer.workspace, [])
        if drawer not in dreams or not any(
            group.feature("peer_card", "create") for group in groups
        ):
            continue
        state = dreams[drawer]
        others = sorted(c.observer for c in cards if c[::2] == drawer[::2])
        if not (others or state.last_dream_at or state.undreamt >= thresholds.dream_documents):
            continue
        yield CHECK.finding(
            drawer.workspace,
            [drawer.argument],
            f"{drawer} is read and has no card. It has {state.undreamt:,} of the "
            f"{thresholds.dream_documents:,} new observations that start a dream."
            + (" An earlier dream wrote none." if state.last_dream_at else "")
            + (f" A card about {drawer.observed} is kept by {listed(others)}." if others else ""),
            rows=[("drawer", drawer.argument)],
            more=["pipeline"],
        )
