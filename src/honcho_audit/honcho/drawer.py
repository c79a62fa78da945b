"""Drawers, and the readers who ask for them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import UsageError
from ..records import Record
from ..text import listed
from .retrieval import SCOPE_PREFIX


def memory_of(observers: Sequence[str], observed: str) -> str:
    """Whose memory, about whom."""
    about = "itself" if list(observers) == [observed] else observed
    return listed(f"{observer}'s" for observer in observers) + f" memory of {about}"


class Drawer(NamedTuple):
    workspace: str
    observer: str
    observed: str

    def __str__(self) -> str:
        return memory_of([self.observer], self.observed)

    @property
    def is_own(self) -> bool:
        return self.observer == self.observed

    @property
    def argument(self) -> str:
        """As `audit drawers` and --reader take it."""
        return self.observer if self.is_own else f"{self.observer}:{self.observed}"

    @property
    def request(self) -> tuple[str, dict[str, str]]:
        """The peer in the path of a call that reads it, and what the body adds."""
        # Honcho refuses a scope in the path.
        if self.observer.startswith(SCOPE_PREFIX):
            return self.observed, {"scope": self.observer.removeprefix(SCOPE_PREFIX)}
        return self.observer, {} if self.is_own else {"target": self.observed}

    @property
    def chat_call(self) -> str:
        peer, body = self.request
        return f"peers/{peer}/chat" + "".join(f", {key} {value}" for key, value in body.items())


class InDrawer(Record):
    """The start of every row that is about one drawer."""

    workspace: str
    observer: str
    observed: str

    @property
    def drawer(self) -> Drawer:
        return Drawer(self.workspace, self.observer, self.observed)


class Reader(Record):
    """A drawer that a client reads: in one workspace, or wherever its peers exist."""

    workspace: str | None
    observer: str
    observed: str
    client: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Reader":
        match = re.fullmatch(r"(?:([^/:]+)/)?([^/:]+)(?::([^/:]+))?", text.strip())
        if not match:
            raise UsageError(
                f"{text!r} does not name a drawer.", "Write it as [WORKSPACE/]OBSERVER[:OBSERVED]."
            )
        return cls(match[1], match[2], match[3] or match[2])

    def drawer_in(self, workspace: str) -> Drawer:
        return Drawer(workspace, self.observer, self.observed)

    def __str__(self) -> str:
        prefix = f"{self.workspace}/" if self.workspace else ""
        return prefix + self.drawer_in("").argument
