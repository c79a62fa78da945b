"""What repairs a finding: drawers to ask, settings to change, and drawers to copy the past into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..records import grouped
from .api import ApiCall, set_member_setting
from .drawer import Drawer

CLEAN_FIRST = (
    "A client gets all that a drawer holds, so first remove what `audit check` finds secret or "
    "wrong there."
)


@dataclass(frozen=True, order=True)
class Change:
    workspace: str
    peer: str
    setting: str
    value: bool
    sessions: Sequence[str] = field(compare=False)

    def call(self, session: str) -> ApiCall:
        return set_member_setting(self.workspace, session, self.peer, self.setting, self.value)

    @property
    def purpose(self) -> str:
        if self.setting == "observe_me":
            return (
                f"{'Derive' if self.value else 'Stop deriving'} what {self.peer} says from now on"
            )
        if self.value:
            return f"Let {self.peer} observe the other members from now on"
        return f"Stop {self.peer} from observing the other members"

    @property
    def will_not(self) -> str:
        if self.setting == "observe_me" and not self.value:
            return f"It would freeze every drawer about {self.peer}, its own included."
        if self.setting == "observe_me":
            return "It will not derive earlier messages, nor reach other or future sessions."
        if self.value:
            return (
                "It will not copy history or reach other or future sessions. The new drawer starts "
                f"empty, and peers/{self.peer}/chat reads it only when the client sends a target."
            )
        return "It will not remove what was observed, nor reach other or future sessions."

    @property
    def advisable(self) -> bool:
        """Turning observe_me off loses memory, whatever the reference does."""
        return self.value or self.setting != "observe_me"


class Repair(NamedTuple):
    ask: Sequence[Drawer] = ()
    changes: Sequence[Change] = ()
    """Each only turns observation on."""
    copy_into: Sequence[Drawer] = ()
    by_plugin: str = ""
    """How a plugin, whose calls cannot be edited, comes to ask those drawers."""


def merged(changes: Iterable[Change]) -> list[Change]:
    """Each change once, with all of its sessions."""
    return [
        replace(change, sessions=sorted({name for other in alike for name in other.sessions}))
        for change, alike in sorted(grouped(changes, lambda change: change).items())
    ]
