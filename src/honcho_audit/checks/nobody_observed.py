from ..analysis import Audit, rooms_of
from ..findings import ROUTING, Check, Found
from ..honcho import Change, Repair, Room, looks_like_agent
from ..records import by_workspace
from ..states import Severity, Stage
from ..text import counted, listed

CHECK = Check("nobody-observed", 13, Stage.QUEUE, Severity.ERROR, also_in=[*ROUTING, "pipeline"])


def is_unobserved(room: Room) -> bool:
    observed = any(member.observe_me.effective for member in room.participants)
    return bool(room.messages and room.participants and room.reasoning.effective and not observed)


def _repair(room: Room, session: str) -> Repair:
    speakers = [member for member in room.participants if member.spoke]
    users = [member for member in speakers if not looks_like_agent(member)] or speakers
    return Repair(
        changes=[Change(room.workspace, m.peer, "observe_me", True, [session]) for m in users]
    )


def find(audit: Audit) -> Found:
    for workspace, rooms in by_workspace(filter(is_unobserved, rooms_of(audit).all)).items():
        for room in rooms:
            members = listed(f"{m.peer} ({m.observe_me.layer} setting)" for m in room.participants)
            talk = counted(room.messages, "message")
            talk += f" in {len(room.sessions):,} such sessions" if room.sessions[1:] else ""
            for session in room.sessions:
                yield CHECK.finding(
                    workspace,
                    [session],
                    f"Nobody is observed in session {session}, with {talk}: observe_me is false "
                    f"for {members}.",
                    rows=[("session", session)],
                    more=["config"],
                    repair=_repair(room, session),
                )
