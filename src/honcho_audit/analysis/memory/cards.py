"""Peer cards, and the parts of their lines."""

import re
from collections.abc import Collection

from ...honcho import InDrawer
from ...settings.scope import unscoped
from ..audit import Audit

MOST_CARDS = 50
# Honcho's own cap is 40 lines of 200 characters. Only the API can exceed it.
_MOST_LINES, _LONGEST_LINE = 100, 500
KIND = re.compile(r"\W*(IDENTITY|ATTRIBUTE|RELATIONSHIP|INSTRUCTION|PREFERENCE|TRAIT):\s*")


class Card(InDrawer):
    lines: list[str]
    dreamt: bool

    @property
    def readable_lines(self) -> list[str]:
        lines = dict.fromkeys(self.lines[:_MOST_LINES])
        return [line for line in lines if len(line) <= _LONGEST_LINE]


def cards_in_scope(audit: Audit) -> list[Card]:
    return audit.db.rows("checks/card_lines", Card, about=None, most=MOST_CARDS)


def cards_about(audit: Audit, workspace: str, peers: Collection[str]) -> list[Card]:
    if not peers:
        return []
    values = unscoped(workspace) | {"about": sorted(peers), "most": MOST_CARDS}
    return audit.db.rows("checks/card_lines", Card, **values)


def without_kind(line: str) -> str:
    return line[kind.end() :] if (kind := KIND.match(line)) else line
