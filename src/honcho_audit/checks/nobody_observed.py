from ..analysis import Audit, session_groups_of
from ..findings import ROUTING, Check, Found
from ..honcho import Change, Repair, SessionGroup, looks_like_agent
from ..records import by_workspace
from ..states import Severity, Stage
from ..text import counted, listed

CHECK = Check(
    "nobody-observed",
    13,
    Stage.QUEUE,
    Severity.ERROR,
    also_in=[*ROUTING, "pipeline"],
    expects="someone in each session is observed",
)


def is_unobserved(group: SessionGroup) -> bool:
    observed = any(member.observe_me.effective for member in group.participants)
    return bool(
        group.messages and group.participants and group.reasoning.effective and not observed
    )


def _repair(group: SessionGroup, session: str) -> Repair:
    speakers = [member for member in group.participants if member.spoke]
    users = [member for member in speakers if not looks_like_agent(member)] or speakers
    return Repair(
        changes=[Change(group.workspace, m.peer, "observe_me", True, [session]) for m in users]
    )


def find(audit: Audit) -> Found:
    for workspace, groups in by_workspace(
        filter(is_unobserved, session_groups_of(audit).all)
    ).items():
        for group in groups:
            members = listed(f"{m.peer} ({m.observe_me.layer} setting)" for m in group.participants)
            talk = counted(group.messages, "message")
            talk += f" in {len(group.sessions):,} such sessions" if group.sessions[1:] else ""
            for session in group.sessions:
                yield CHECK.finding(
                    workspace,
                    [session],
                    f"Nobody is observed in session {session}, with {talk}: observe_me is false "
                    f"for {members}.",
                    rows=[("session", session)],
                    more=["config"],
                    repair=_repair(group, session),
                )
