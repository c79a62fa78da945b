"""Repairs in words: which drawer to ask, and what a change of setting does and does not do."""

from collections.abc import Sequence

from ...honcho import Change, Repair
from ...text import listed, named

_CLEAN_FIRST = (
    "A client gets all that a drawer holds, so first remove what `audit check` finds secret or "
    "wrong there."
)
PERHAPS_SCHEMA_2 = (
    "Skip this if the client's file has schemaVersion 2: such a client turns observe_others off on "
    "purpose and puts its sessions in scopes, as here. Name the file with --client."
)


def clean_first(holds_judged_rows: bool) -> str:
    judged = " Some of it was judged wrong, which `audit plan --reviewed` removes."
    return _CLEAN_FIRST + (judged if holds_judged_rows else "")


def how_to_ask(repair: Repair, usual: str) -> str:
    """`usual` is for a client whose calls can be edited."""
    if repair.refused_calls:
        return refusal(repair)
    if repair.by_plugin and not repair.has_editable_client:
        usual = ""
    return " ".join(filter(None, [usual, repair.by_plugin, clean_first(repair.holds_judged_rows)]))


def refusal(repair: Repair) -> str:
    statuses = listed(map(str, repair.refused_with))
    return (
        f"A client does ask {repair.ask[0].observer}, but Honcho refused every such call "
        f"({repair.refused_calls:,}, status {statuses}). Repair that first; `audit pipeline` "
        "lists the refused routes."
    )


def too_many_observers(sessions: Sequence[str], limit: int) -> str:
    return (
        f"Left out: {named('session', sessions)}, where Honcho would refuse more than {limit} "
        "observers. Raise SESSION_OBSERVERS_LIMIT, or ask each speaker's own drawer."
    )


def purpose_of(change: Change) -> str:
    if change.setting == "observe_me":
        return (
            f"{'Derive' if change.value else 'Stop deriving'} what {change.peer} says from now on"
        )
    if change.value:
        return f"Let {change.peer} observe the other members from now on"
    return f"Stop {change.peer} from observing the other members"


def limits_of(change: Change) -> str:
    if change.setting == "observe_me" and not change.value:
        return f"It would freeze every drawer about {change.peer}, its own included."
    if change.setting == "observe_me":
        return "It will not derive earlier messages, nor reach other or future sessions."
    if change.value:
        return (
            "It will not copy history or reach other or future sessions. The new drawer starts "
            f"empty, and peers/{change.peer}/chat reads it only when the client sends a target."
        )
    return "It will not remove what was observed, nor reach other or future sessions."
