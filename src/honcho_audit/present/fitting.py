"""Keeps a screen within so many lines and characters, as a terminal shows it."""

from collections.abc import Iterable, Sequence

from .blocks import Block
from .formats.table import Terminal, needs_gap


class Budget:
    def __init__(
        self,
        *,
        lines: int | None,
        characters: int,
        texts: Sequence[str],
        blocks: Sequence[Block],
        width: int = 100,
    ) -> None:
        """`texts` and `blocks` are shown whatever they take."""
        self._terminal = Terminal(width, colour=False)
        self._lines = characters if lines is None else lines
        self._characters = characters
        for text in texts:
            wrapped = list(self._terminal.wrap(text, indent=8))
            self._spend(len(wrapped), sum(len(line) + 1 for line in wrapped))
        self._spend(*self._size(blocks))

    def _size(self, blocks: Sequence[Block]) -> tuple[int, int]:
        lines = [line for block in blocks for line in self._terminal.block(block)]
        gaps = sum(map(needs_gap, [None, *blocks], blocks))
        return len(lines) + gaps, sum(len(line) + 1 for line in lines) + gaps

    def _spend(self, lines: int, characters: int) -> None:
        self._lines -= lines
        self._characters -= characters

    def take(self, blocks: Iterable[Block], share: float = 1) -> list[Block]:
        """The first of them that fit in that share of the room left."""
        return self.take_whole(([block] for block in blocks), share)

    def take_whole(self, groups: Iterable[Sequence[Block]], share: float = 1) -> list[Block]:
        """Likewise, where a group is shown whole or not at all."""
        taken: list[Block] = []
        size = (0, 0)
        for group in groups:
            grown = self._size([*taken, *group])
            if grown[0] > self._lines or grown[1] > share * self._characters:
                break
            taken, size = [*taken, *group], grown
        self._spend(*size)
        return taken
