"""Which of an agent's replies ended a turn, since most clients save only that one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from .model import Entry

_MOST_JOINED = 50


@dataclass
class Replies:
    """Whether a reply was the turn's last is known only when the next prompt comes."""

    so_far: list[tuple[object, Entry]] = field(default_factory=list)

    def add(self, reply: Entry, response: object = None) -> Iterator[Entry]:
        """`response` is shared by the blocks of one answer of the model."""
        yield from (replace(entry, expected=False) for _, entry in self.so_far[-1:])
        self.so_far = [*self.so_far[-_MOST_JOINED:], (response, reply)]

    def take_back_if_in(self, summary: str) -> None:
        if self.so_far and summary.endswith(f"\n{self.so_far[-1][1].text}"):
            self.so_far = []

    def end_turn(self, *, expected: bool = True) -> Iterator[Entry]:
        replies, self.so_far = self.so_far, []
        for response, last in replies[-1:]:
            same_response = [entry.text for key, entry in replies if key and key == response]
            groups = (same_response, [entry.text for _, entry in replies])
            joined = tuple("\n\n".join(texts) for texts in groups if len(texts) > 1)
            yield replace(last, expected=expected and last.expected, joined=joined)


@dataclass
class Exchanges:
    """For a client that saves a turn once it has ended, and so never an unanswered prompt."""

    replies: Replies = field(default_factory=Replies)
    waiting: Entry | None = None

    def prompt(self, prompt: Entry) -> Iterator[Entry]:
        yield from self.end_turn()
        self.waiting = prompt

    def reply(self, reply: Entry) -> Iterator[Entry]:
        yield from self.replies.add(reply)

    def end_turn(self, *, expected: bool = True) -> Iterator[Entry]:
        last = list(self.replies.end_turn(expected=expected))
        prompt, self.waiting = self.waiting, None
        if prompt:
            yield replace(prompt, expected=prompt.expected and any(r.expected for r in last))
        yield from last
