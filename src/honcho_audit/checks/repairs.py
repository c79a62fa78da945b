"""Settings to change, each with its API call and what the call will not do."""

from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.config_drift import drifts
from honcho_audit.checks.nobody_observed import is_unobserved
from honcho_audit.honcho.api import ApiCall, set_member_setting
from honcho_audit.honcho.comparison import Difference
from honcho_audit.honcho.roles import looks_like_agent
from honcho_audit.report import Severity


@dataclass(frozen=True, order=True)
class Change:
    workspace: str
    peer: str
    setting: str
    value: bool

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


def change_for(difference: Difference) -> Change:
    workspace, peer = difference.room.workspace, difference.member.peer
    return Change(workspace, peer, difference.setting, not difference.value)


def needed_changes(audit: Audit) -> dict[Change, list[str]]:
    """The changes that answer a finding, with their sessions. Each only turns observation on."""
    changes: dict[Change, set[str]] = {}
    for difference in audit.comparison.differences:
        if difference.severity != Severity.INFO:
            changes.setdefault(change_for(difference), set()).update(difference.room.sessions)
    for room in filter(is_unobserved, audit.all_rooms):
        speakers = [member for member in room.participants if member.spoke]
        users = [m for m in speakers if not looks_like_agent(m)]
        for member in users or speakers:
            change = Change(room.workspace, member.peer, "observe_me", True)
            changes.setdefault(change, set()).update(room.sessions)
    for drift in drifts(audit):
        if drift.usual:
            change = Change(drift.workspace, drift.peer, drift.setting, True)
            changes.setdefault(change, set()).update(drift.odd_sessions)
    return {change: sorted(changes[change]) for change in sorted(changes)}
