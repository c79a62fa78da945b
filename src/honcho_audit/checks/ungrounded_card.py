import re
from collections.abc import Iterator

from ..analysis import Audit
from ..analysis.leads.ungrounded_lines import UngroundedCard, judge, propose, suspect, weighed
from ..analysis.memory.cards import PeerCard, cards_about, cards_in_scope
from ..analysis.rows import Touched
from ..findings import Check, Finding, Found, Partial, Private, rows_named
from ..records import by_workspace
from ..states import Severity, Stage
from ..text import counted

CHECK = Check(
    "ungrounded-card",
    53,
    Stage.DRAWER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
    expects="each name and number on a card was said",
)


def find(audit: Audit) -> Found:
    every = cards_in_scope(audit)
    for workspace, cards in by_workspace(every).items():
        yield from map(_finding, judge(audit, workspace, [suspect(audit, card) for card in cards]))
    if gaps := list(unread_parts(every)):
        raise Partial("; ".join(gaps))


def unread_parts(cards: list[PeerCard]) -> Iterator[str]:
    if cards and cards[0].total > len(cards):
        yield (
            f"read the {len(cards):,} most recently dreamt of {cards[0].total:,} cards; -w or -p "
            "reach the others"
        )
    lines = sum(len(set(card.lines)) for card in cards)
    if (read := sum(len(card.readable_lines) for card in cards)) < lines:
        yield f"read {read:,} of {lines:,} card lines, as the rest are beyond Honcho's caps"


def touching(audit: Audit, rows: Touched) -> Found:
    traced = {(line.drawer, line.content) for line in rows.cards if weighed(propose(line.content))}
    drawers = {drawer for drawer, _ in traced}

    def is_traced(found: UngroundedCard) -> bool:
        return any((found.card.drawer, value.line) in traced for value in found.values)

    cards = cards_about(audit, rows.workspace, {drawer.observed for drawer in drawers})
    suspects = [suspect(audit, card) for card in cards if card.drawer in drawers]
    confirmed = judge(audit, rows.workspace, filter(is_traced, suspects))
    yield from map(_finding, filter(is_traced, confirmed))


def _finding(found: UngroundedCard) -> Finding:
    card, lines = found.card, list(found.line_weights)
    return CHECK.finding(
        card.workspace,
        [card.drawer.argument],
        f"The card in {card.drawer} has {counted(len(lines), 'line')} with a name or number "
        "that was found in no message or observation.",
        len(lines),
        severity=Severity.WARNING if found.is_strong else Severity.INFO,
        rows=[("card", card.drawer.argument)],
        quotes=lines,
        # Without digits, since a short code is soon guessed.
        extent=rows_named(Private(re.sub(r"\d", "", line)) for line in lines),
        more=["grep", "--in=cards", f"--peer={card.observed}", "--regex", "^"],
    )
