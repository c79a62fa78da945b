from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from ..analysis import Audit
from ..analysis.rows import Touched
from ..findings import Check, Extent, Found, of_kind
from ..honcho import role_in_session
from ..records import Record
from ..settings.scope import unscoped
from ..states import Severity, Stage
from ..text import minute

CHECK = Check(
    "one-sided-session",
    24,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace"],
    expects="both prompts and replies are stored",
)
# claude-honcho marks the one reply that ends a turn. Other clients may save many for one prompt.
FEWEST_FINAL_REPLIES = 30
FEWEST_REPLIES = 60
# One prompt can start a job that logs for days.
FEWEST_PROMPTS = 2
_SLOWEST_TALK = timedelta(hours=12)
_PROBE = 6
# Neither prompts nor replies: tool notes, remarks within a turn, replies sent again, later chunks.
_ASIDE_TYPES = ["tool", "assistant_intermediate", "assistant_prose", "assistant_brief"]
_ASIDE = r"^\[(?:[Tt]ool\]|continued\]|Session ended\]|Git External\]|[Pp]art (?!1/)\d+/)"


class ReplyRun(Record):
    workspace: str
    session: str
    peer: str
    replies: int
    final_replies: int
    prompts: int
    """What the others sent in the whole session."""
    first_at: datetime
    last_at: datetime
    settings: dict[str, Any]
    example: str


def find(audit: Audit) -> Found:
    return _findings(audit, ids=None)


def touching(audit: Audit, rows: Touched) -> Found:
    if ids := [message.id for message in rows.messages]:
        yield from _findings(audit, ids=ids, **unscoped(rows.workspace))


def _lacks_prompts(audit: Audit, run: ReplyRun) -> bool:
    agents = audit.settings.agents
    roles = {peer: role_in_session(peer, stored, agents) for peer, stored in run.settings.items()}
    speaker = roles.pop(run.peer, None)
    is_scheduled = run.last_at - run.first_at > run.replies * _SLOWEST_TALK
    if is_scheduled or set(roles.values()) <= {"agent"}:
        return False
    return run.final_replies >= FEWEST_FINAL_REPLIES or (
        speaker == "agent" and run.replies >= FEWEST_REPLIES and run.prompts >= FEWEST_PROMPTS
    )


def _findings(audit: Audit, **values: Any) -> Found:
    found: dict[tuple[str, str], list[ReplyRun]] = defaultdict(list)
    for run in audit.db.stream(
        "checks/one_sided_session",
        ReplyRun,
        fewest=FEWEST_FINAL_REPLIES,
        probe=_PROBE,
        stride=FEWEST_FINAL_REPLIES - _PROBE + 1,
        aside_types=_ASIDE_TYPES,
        aside=_ASIDE,
        **values,
    ):
        if _lacks_prompts(audit, run):
            found[run.workspace, run.session].append(run)
    for (workspace, session), runs in found.items():
        longest, total = runs[0], sum(run.replies for run in runs)
        yield CHECK.finding(
            workspace,
            [session],
            f"Session {session} holds {longest.replies:,} replies of {longest.peer} in a row with "
            f"no prompt between, from {minute(longest.first_at)} to {minute(longest.last_at)}"
            + (f", and {total - longest.replies:,} more in other runs." if runs[1:] else "."),
            total,
            rows=[("session", session), *of_kind("message", (run.example for run in runs))],
            more=["messages", f"--session={session}"],
            extent=Extent(newest=max(run.last_at for run in runs)),
        )
