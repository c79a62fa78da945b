"""What repairs a finding: drawers to ask, settings to change, and drawers to copy the past into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..records import grouped
from .api import ApiCall, set_member_setting
from .drawer import Drawer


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
    has_editable_client: bool = False
    refused_calls: int = 0
    """Honcho refused that many calls to the first drawer's observer, and answered none."""
    refused_with: Sequence[int] = ()
    holds_judged_rows: bool = False
    """Something about the peers of those drawers was judged wrong, and is still stored."""


def merged(changes: Iterable[Change]) -> list[Change]:
    """Each change once, with all of its sessions."""
    return [
        replace(change, sessions=sorted({name for other in alike for name in other.sessions}))
        for change, alike in sorted(grouped(changes, lambda change: change).items())
    ]
