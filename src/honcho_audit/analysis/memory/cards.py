"""Peer cards, and the parts of their lines."""

import re
from collections.abc import Collection

from ...honcho import InDrawer
from ...settings.scope import unscoped
from ..audit import Audit, is_large

# Each card can cost a pass over the observations.
MOST_CARDS, MOST_IN_A_LARGE_DATABASE = 500, 50
# Honcho's own cap is 40 lines of 200 characters. Only the API can exceed it.
_MOST_LINES, _LONGEST_LINE = 100, 500
KIND = re.compile(r"\W*(IDENTITY|ATTRIBUTE|RELATIONSHIP|INSTRUCTION|PREFERENCE|TRAIT):\s*")


class Card(InDrawer):
    lines: list[str]
    dreamt: bool
    total: int
    """The cards in scope, of which only some may be read."""

    @property
    def readable_lines(self) -> list[str]:
        lines = dict.fromkeys(self.lines[:_MOST_LINES])
        return [line for line in lines if len(line) <= _LONGEST_LINE]


def cards_in_scope(audit: Audit) -> list[Card]:
    most = MOST_IN_A_LARGE_DATABASE if is_large(audit) else MOST_CARDS
    return audit.db.rows("checks/card_lines", Card, about=None, most=most)


def unread_parts(cards: list[Card]) -> list[str]:
    """What cards_in_scope() left out, as the reasons why a check is partial."""
    parts = []
    if cards and cards[0].total > len(cards):
        parts.append(
            f"read the {len(cards):,} most recently dreamt of {cards[0].total:,} cards; -w or -p "
            "reach the others"
        )
    lines = sum(len(set(card.lines)) for card in cards)
    if (read := sum(len(card.readable_lines) for card in cards)) < lines:
        parts.append(f"read {read:,} of {lines:,} card lines, as the rest are beyond Honcho's caps")
    return parts


def cards_about(audit: Audit, workspace: str, peers: Collection[str]) -> list[Card]:
    if not peers:
        return []
    values = unscoped(workspace) | {"about": sorted(peers), "most": MOST_IN_A_LARGE_DATABASE}
    return audit.db.rows("checks/card_lines", Card, **values)


def without_kind(line: str) -> str:
    return line[kind.end() :] if (kind := KIND.match(line)) else line
