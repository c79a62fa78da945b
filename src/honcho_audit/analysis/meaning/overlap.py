"""Lets Postgres pick the rows that share the most telling words with a text."""

from collections.abc import Callable, Iterable
from typing import Any

from ...records import StoredText
from ...text import byte_hints
from ...text.terms import Word

# As many as queries/meaning/overlap.sql tests.
MOST_ROOTS = 12


def overlap_values(words: Iterable[Word], weight: Callable[[str], float]) -> dict[str, Any]:
    whole = [word for word in words if word.is_han or not word.is_fragment]
    # Among equals, the start of a word goes first: the rest of a Korean one is often a particle.
    whole.sort(
        key=lambda word: (word.is_fragment, -weight(word.term), max(word.typed.find(word.term), 0))
    )
    roots: dict[str, float] = {}
    for word in whole:
        roots.setdefault(word.root, weight(word.term))
    patterns = StoredText(byte_hints([*roots][:MOST_ROOTS]))
    return {"roots": patterns, "weights": [*roots.values()][:MOST_ROOTS]}
