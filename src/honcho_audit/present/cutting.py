"""Cuts a screen down to what an agent's tool output holds, keeping what matters most."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from ..text import Quote
from .blocks import Block, Code, Event, FindingBlock, Heading, Paragraph, Table, aside

# An agent's tool output is cut at 10,000.
MOST_CHARACTERS = 9000
CUT_NOTE = aside("This screen was cut to fit. The same command with --limit 0 shows all of it.")
_SHARE_OF_THE_END, _SHARE_OF_FINDINGS = 0.3, 0.6
_FINDINGS_IN_FULL = 3
_LONGEST_QUOTE = 1000


def cut_to(room: int, blocks: Sequence[Block], size_of: Callable[[Block], int]) -> list[Block]:
    """The closing notes and step stay. Findings lose their details before any goes."""
    kept: dict[int, Block] = {}
    sizes: dict[int, int] = {}
    room -= size_of(CUT_NOTE)

    def keep(wanted: Iterable[tuple[int, Block]], share: float = 1) -> None:
        """In order, until one does not fit in that share of the room left."""
        used = sum(sizes.values())
        left = (room - used) * share
        for at, block in wanted:
            if isinstance(block, Table):
                block = _first_rows(block, left, size_of)
            more = size_of(block) - sizes.get(at, 0)
            if more > left:
                return
            left -= more
            kept[at], sizes[at] = block, sizes.get(at, 0) + more
            if isinstance(block, Table) and block != blocks[at]:
                return

    numbered = list(enumerate(map(_with_a_short_quote, blocks)))
    findings = [(at, block) for at, block in numbered if isinstance(block, FindingBlock)]
    keep(takewhile(lambda p: isinstance(p[1], Paragraph | Code), numbered[::-1]), _SHARE_OF_THE_END)
    end = min(kept, default=len(blocks))
    others = [(at, b) for at, b in numbered[:end] if not isinstance(b, FindingBlock)]
    keep(findings[:_FINDINGS_IN_FULL], _SHARE_OF_FINDINGS)
    brief = [(at, replace(block, brief=True)) for at, block in findings if at not in kept]
    has_rows = any(not isinstance(block, Paragraph) for _, block in others)
    keep(brief, _SHARE_OF_FINDINGS if has_rows else 1)
    # A note on the findings above it means nothing without them.
    keep(p for p in others if p[0] - 1 in kept or not isinstance(blocks[p[0] - 1], FindingBlock))
    keep((at, block) for at, block in findings if at in kept)
    shown = [at for at in sorted(kept) if at + 1 in kept or not isinstance(kept[at], Heading)]
    return [
        *(kept[at] for at in shown if at < end),
        replace(CUT_NOTE, starts_a_group=True),
        *(kept[at] for at in shown if at >= end),
    ]


def _with_a_short_quote(block: Block) -> Block:
    if isinstance(block, Event) and block.quote and len(block.quote.text) > _LONGEST_QUOTE:
        return replace(block, quote=Quote(f"{block.quote.text[:_LONGEST_QUOTE]}…"))
    return block


def _first_rows(table: Table, room: float, size_of: Callable[[Block], int]) -> Table:
    while table.rows[1:] and size_of(table) > room:
        table = replace(table, rows=table.rows[: len(table.rows) * 3 // 4])
    return table
