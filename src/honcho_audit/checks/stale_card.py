from collections.abc import Iterator

from ..analysis import Audit, drawer_sizes
from ..analysis.leads.stale_lines import ENDINGS, CardObservation, judge, propose, what_ended
from ..analysis.memory.cards import PeerCard, cards_about, cards_in_scope
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, Partial, of_kind
from ..honcho import Drawer
from ..states import Severity, Stage
from ..text import counted
from .ungrounded_card import unread_parts

CHECK = Check(
    "stale-card",
    54,
    Stage.DRAWER,
    Severity.INFO,
    heuristic=True,
    also_in=["trace", "memory"],
    expects="a card drops what has been withdrawn",
)
NEWEST = 2000


def find(audit: Audit) -> Found:
    cards = cards_in_scope(audit)
    for drawer, stale in _stale_lines(audit, cards):
        yield _finding(drawer, stale)
    if gaps := [*unread_parts(cards), *_unread_observations(audit, cards)]:
        raise Partial("; ".join(gaps))


def _unread_observations(audit: Audit, cards: list[PeerCard]) -> Iterator[str]:
    if not cards:
        return
    about = {(card.workspace, card.observed): 0 for card in cards}
    for drawer, size in drawer_sizes(audit).items():
        if (peer := (drawer.workspace, drawer.observed)) in about:
            about[peer] += size
    read, total = sum(min(size, NEWEST) for size in about.values()), sum(about.values())
    if read < total:
        yield f"read the newest {read:,} of {total:,} observations about the cards' peers"


def touching(audit: Audit, rows: Touched) -> Found:
    ids = {row.id for row in rows.observations}
    lines = {(line.drawer, line.content) for line in rows.cards}
    peers = {line.observed for line in rows.cards}
    peers |= {row.observed for row in rows.observations if what_ended(row.content)}
    for drawer, stale in _stale_lines(audit, cards_about(audit, rows.workspace, peers)):
        if any((drawer, line) in lines or ids.intersection(row.ids) for line, row in stale.items()):
            yield _finding(drawer, stale)


def _stale_lines(
    audit: Audit, cards: list[PeerCard]
) -> list[tuple[Drawer, dict[str, CardObservation]]]:
    found: dict[Drawer, dict[str, CardObservation]] = {}
    for candidate in propose(audit, cards, newest=NEWEST, first_having=ENDINGS):
        for line, row in judge(candidate):
            found.setdefault(candidate.card.drawer, {})[line] = row
    return sorted(found.items(), key=lambda pair: (pair[0].workspace, pair[0].observed))


def _finding(drawer: Drawer, stale: dict[str, CardObservation]) -> Finding:
    line, row = next(iter(stale.items()))
    ids = [row.ids[0] for row in stale.values()]
    return CHECK.finding(
        drawer.workspace,
        [drawer.argument],
        f"Observations seem to withdraw {counted(len(stale), 'line')} of the card in {drawer}.",
        len(stale),
        rows=[("card", drawer.argument), *of_kind("observation", ids)],
        quotes=[line, row.content],
        extent=Extent(rows=[row.ids for row in stale.values()]),
        more=["trace", f"--id={ids[0]}"],
    )
