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


class PeerCard(InDrawer):
    lines: list[str]
    dreamt: bool
    total: int
    """The cards in scope, of which only some may be read."""

    @property
    def readable_lines(self) -> list[str]:
        lines = dict.fromkeys(self.lines[:_MOST_LINES])
        return [line for line in lines if len(line) <= _LONGEST_LINE]


def cards_in_scope(audit: Audit) -> list[PeerCard]:
    most = MOST_IN_A_LARGE_DATABASE if is_large(audit) else MOST_CARDS
    return audit.db.rows("checks/card_lines", PeerCard, about=None, most=most)


def cards_about(audit: Audit, workspace: str, peers: Collection[str]) -> list[PeerCard]:
    if not peers:
        return []
    values = unscoped(workspace) | {"about": sorted(peers), "most": MOST_IN_A_LARGE_DATABASE}
    return audit.db.rows("checks/card_lines", PeerCard, **values)


def without_kind(line: str) -> str:
    return line[kind.end() :] if (kind := KIND.match(line)) else line
