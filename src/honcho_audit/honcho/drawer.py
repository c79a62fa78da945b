"""Drawers, and the readers who ask for them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from honcho_audit.errors import UsageError


class Drawer(NamedTuple):
    workspace: str
    observer: str
    observed: str

    def __str__(self) -> str:
        return f"{self.observer} → {self.observed}"

    @property
    def is_own(self) -> bool:
        return self.observer == self.observed

    @property
    def argument(self) -> str:
        """As `audit drawers` and --reader take it."""
        return self.observer if self.is_own else f"{self.observer}:{self.observed}"

    @property
    def chat_call(self) -> str:
        target = "" if self.is_own else f", target {self.observed}"
        return f"peers/{self.observer}/chat{target}"


@dataclass(frozen=True)
class InDrawer:
    """The start of every row that is about one drawer."""

    workspace: str
    observer: str
    observed: str

    @property
    def drawer(self) -> Drawer:
        return Drawer(self.workspace, self.observer, self.observed)


@dataclass(frozen=True)
class Reader:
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
