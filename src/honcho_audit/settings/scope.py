"""The part of a database that one run looks at."""

from datetime import datetime
from typing import Any

from ..records import Record, ScreenOnly
from ..text import iso

UNSCOPED: dict[str, Any] = dict.fromkeys(("session", "peer", "since", "until"))
ANY_TIME: dict[str, Any] = dict.fromkeys(("since", "until"))


class Scope(Record):
    as_of: datetime
    workspace: ScreenOnly[str | None] = None
    session: ScreenOnly[str | None] = None
    peer: ScreenOnly[str | None] = None
    since: ScreenOnly[datetime | None] = None
    until: ScreenOnly[datetime | None] = None

    @property
    def narrowed(self) -> bool:
        """Whether it is less than whole workspaces."""
        return any(getattr(self, name) for name in UNSCOPED)

    @property
    def flags(self) -> str:
        given = {"-w": self.workspace, "-s": self.session, "-p": self.peer}
        if self.since:
            given["--since"] = iso(self.since)
        if self.until:
            given["--until"] = iso(self.until)
        return " ".join(f"{flag} {value}" for flag, value in given.items() if value)

    def in_window(self, time: datetime | None) -> bool:
        return time is None or (self.since or time) <= time <= (self.until or time)

    def age(self, moment: datetime) -> float:
        return (self.as_of - moment).total_seconds()


def unscoped(workspace: str) -> dict[str, Any]:
    """Query values for one whole workspace."""
    return {**UNSCOPED, "workspace": workspace}
