"""What `audit why` says of a stage that adds up, or that it cannot judge."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from ...findings import Findings
from ...states import MemoryStage
from ...text import counted, duration, listed, minute

NO_SETTINGS = "no settings were found; --from takes Honcho's folder and the client's"
NO_MESSAGES = "no message is stored in this scope"
FOLLOW_THE_MATCH = "No stage explains it. Follow the closest observation:"
FORGET_THE_JUDGED = (
    "Forget what was judged wrong, before any client is given more. --remember TEXT writes the "
    "right fact:"
)
FORGET_THE_REJECTED = (
    "Correct the wrong value, before any client is given more. This previews a script; "
    "--remember TEXT writes the right fact, and --keep ID spares a row:"
)
FOLLOW_THE_MESSAGE = "If you mean that message, see what became of it:"
TRACES_FIT_NOTHING = "no traced call fits a message; Honcho's Postgres may not run in UTC"
READ_THE_DIGEST = (
    "No fault shows in what was read. If one fact is surely missing, give a name or number of it "
    "to `audit trace`; --verbose has more evidence."
)


def mend_the_file(path: Path) -> str:
    return f"Mend {path.name}, restart whatever reads it, and run this again."


def no_recalls(*, knows_a_reader: bool) -> str:
    known = "no request was seen" if knows_a_reader else "what the client asks is not known"
    return f"{known}; Honcho's log would show it"


def lacks(path: Path) -> str:
    return f"{path.name} could not be read"


def unreadable(path: Path, reason: str) -> str:
    return f"{path} was not read: {reason}."


def did_not_finish(name: str) -> str:
    return f"{name} did not finish"


def of_no_use(path: Path) -> str:
    return f"{path} was not used: it holds no client's settings and no transcript."


def left_out(names: Sequence[str]) -> str:
    return f"Left out, as they are about another workspace: {listed(names)}."


def newest_only(messages: int, since: datetime) -> str:
    return f"The stages cover the newest {messages:,} messages, since {minute(since)}. See --since."


def end_of_the_log(path: Path, megabytes: int) -> str:
    return f"Only the last {megabytes} MB of {path.name} were read; --since reads all of it."


def as_shipped(findings: Findings) -> str:
    agents = sorted(
        {d.observer for f in findings for d in f.repair.ask if f.check == "unread-drawer"}
    )
    if agents:
        return f"As shipped, the client never reads what it notes about {listed(agents)}."
    return "As shipped, the client keeps the agent's memory and yours in separate drawers."


def would_tell_more(
    *, has_log: bool, has_server: bool, has_client: bool, has_transcripts: bool
) -> str:
    if not has_log:
        return "Honcho's log would tell most: `docker compose logs > honcho.log`, then --from it."
    if not has_client:
        return "The client's settings would tell more: --from its folder, such as ~/.hermes."
    if not has_server:
        return "Honcho's .env or config.toml would tell more: --from its folder."
    return "" if has_transcripts else "A transcript would show turns that were never posted."


def in_order(stage: MemoryStage, total: Mapping[str, Any], now: datetime, files: list[Path]) -> str:
    """`total` has the counts of a ledger."""
    match stage:
        case MemoryStage.SETTINGS:
            names = listed(dict.fromkeys(path.name for path in files)) or "the compose file"
            return f"nothing is out of place in {names}"
        case MemoryStage.CAPTURE:
            typed = f"{total['arrived']:,} typed turns arrived, " if total["typed"] else ""
            age = duration(max((now - total["last_message_at"]).total_seconds(), 1))
            return f"{typed}{counted(total['stored'], 'message')} stored, the last {age} ago"
        case MemoryStage.QUEUE:
            waiting = f", {total['waiting']:,} waiting for their batch" if total["waiting"] else ""
            return f"{total['queued'] - total['waiting']:,} of {total['queued']:,} done{waiting}"
        case MemoryStage.DERIVER:
            gave = counted(total["observations"], "observation")
            return f"{counted(total['derived'], 'message')} gave {gave}"
        case MemoryStage.DRAWER:
            held = counted(total["observations"], "observation")
            if total["copied"]:
                held += f" and {counted(total['copied'], 'copy', 'copies')} in scopes"
            return f"{held}, none overdue for a vector"
        case MemoryStage.DREAM:
            due = total["summaries_due"]
            summaries = f"{total['summarised']:,} of {due:,} summaries" if due else "no summary due"
            dreamt = f"{counted(total['dreamt'], 'drawer')} dreamt" if total["dreamt"] else ""
            return f"{summaries}, {dreamt or 'no dream overdue'}"
    told = []
    if total["recalls"] is not None:
        told.append(f"{total['recalls'] - total['recalls_refused']:,} reads were answered")
    if total["injected"] is not None:
        told.append(f"hooks injected {counted(total['injected'], 'time')}")
    return ", ".join(told) or "no read was refused"
