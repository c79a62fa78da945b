"""Warnings about who reads which drawer."""

from collections.abc import Iterable, Sequence

from ...honcho import Drawer, Reader
from ...text import counted, listed, named


def reader_is_not_here(reader: Reader) -> str:
    by = f" of {reader.client}" if reader.client else ""
    return f"Reader {reader}{by} does not apply: its peers are not here."


def no_recall_in_log(*, some_were_refused: bool, has_requests: bool) -> str:
    answered = "that was answered " if some_were_refused else ""
    hint = "" if has_requests else " The API server logs those."
    return f"The log shows no recall {answered}here, so it names no reader.{hint}"


def few_recalls_in_log(recalls: int) -> str:
    return f"The log has only {counted(recalls, 'recall')}. A longer one may show more readers."


def unknown_peers_in_log(peers: Sequence[str]) -> str:
    return (
        f"The log asks {named('peer', peers)}, which this database lacks. Check that both come "
        "from one Honcho."
    )


def refused_recalls(calls: int, observers: Sequence[str], statuses: Sequence[str]) -> str:
    return (
        f"Honcho refused {counted(calls, 'recall')} from {listed(observers)}, with status "
        f"{listed(statuses)}. A refused call reads nothing."
    )


def never_asked(drawers: Iterable[Drawer]) -> str:
    return (
        f"The log shows no answered call that reads {listed(map(str, drawers))}, which --reader "
        "or --client names. Check that the client runs and reaches this Honcho."
    )


def seldom_asked(observers: Sequence[str], under: int, recalls: int) -> str:
    return (
        f"Of {counted(recalls, 'recall')} in the log, under {under} ask "
        f"{named('peer', observers)}. They count as a reader's, but may have been made by hand."
    )


def hidden_targets(observers: Sequence[str]) -> str:
    return (
        f"The log hides the target of calls to {listed(observers)}, so any drawer of theirs may "
        "be read, and all count as read. --reader or --client says which one is."
    )


def calls_to_any_drawer(calls: int, workspaces: Sequence[str]) -> str:
    return (
        f"The log has {counted(calls, 'call')} to conclusions or workspace chat in "
        f"{named('workspace', workspaces)}. These can read any drawer and count as no reader; if "
        "a client recalls that way, name its drawers with --reader."
    )
