"""Shortens a text to the parts from which some statements were drawn."""

import re
from collections.abc import Collection, Sequence

from .terms import Rarity, terms_in

CUT = "…"
_PIECE = re.compile(r".{1,110}?(?:[.!?](?= )|[。！？]|\Z)|.{40,110}(?= )|.{1,110}")


def cut_around(text: str, statements: Sequence[Collection[str]], most: int) -> str:
    """`text` is one line, and each statement is given by its terms.

    Each statement's best sentence is kept first. Where words tell nothing, as across languages,
    the start and the end are kept.
    """
    if len(text) <= most:
        return text
    pieces = _PIECE.findall(text)
    terms = [set(terms_in(piece)) for piece in pieces]
    rarity, last = Rarity(terms), len(pieces) - 1
    scores = [[sum(map(rarity, own.intersection(s))) for own in terms] for s in statements]
    ranked = sorted(scores, key=max, reverse=True)
    best = [row.index(max(row)) for row in ranked if max(row)]

    def order(at: int) -> tuple[float, int]:
        distance = min(abs(at - other) for other in (*best, -1, last))
        return -max((row[at] for row in scores), default=0), distance

    kept, room = set[int](), most - len(CUT)
    for at in dict.fromkeys([*best, last, *sorted(range(len(pieces)), key=order)]):
        if len(pieces[at]) + len(CUT) <= room:
            kept.add(at)
            room -= len(pieces[at]) + len(CUT)
    if not kept:
        return text[: max(most - len(CUT), 0)] + CUT
    parts = (pieces[at] if at in kept else "\0" for at in range(len(pieces)))
    return re.sub("\0+", CUT, "".join(parts))


def fair_share(wishes: Collection[int], room: int) -> int:
    """The most that each may have, so that small wishes are met and all fit."""
    for met, wish in enumerate(sorted(wishes)):
        if wish * (len(wishes) - met) > room:
            return max(room // (len(wishes) - met), 0)
        room -= wish
    return max(wishes, default=0)
