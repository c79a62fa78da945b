"""Rows that have no match, but something that may be one."""

from collections.abc import Iterator
from dataclasses import replace

from ...answers.near import NearMatches
from ..blocks import Block, Heading, View, cut_note
from ..rows import derived_event, message_event

SCREEN_ROWS = 4


def near_blocks(near: NearMatches, view: View) -> Iterator[Block]:
    events = [
        *map(derived_event, near.observations),
        *map(derived_event, near.cards),
        *map(derived_event, near.summaries),
        *(replace(message_event(row), who=f"{row.peer} in {row.session}") for row in near.messages),
    ]
    if events:
        shown = events[: view.limit_or(SCREEN_ROWS)]
        yield Heading("Near matches: the same but for accents, digits or the marks between them")
        yield from shown
        yield from cut_note(len(shown), len(events), "near matches")
