"""The entries of Honcho's log that lie in the scope."""

from datetime import datetime

from ...honcho.log_digest import Digest, HttpCall, LogPlace, ModelWork, Occurrence
from ...records import Record
from ...states import WorkKind
from ..audit import Audit, once


class LoggedEntries(Record):
    calls: list[HttpCall]
    work: list[ModelWork]
    complaints: list[Occurrence]
    beside: list[Occurrence]
    """The complaints of other services in the same log."""
    client_complaints: list[Occurrence]
    deriver_is_up: bool | None
    starts: list[tuple[str, LogPlace]]
    last_time: datetime | None
    other_workspaces: list[str]
    """Those that are asked for, and that -w leaves out."""

    def work_of(self, kind: WorkKind) -> list[ModelWork]:
        return [work for work in self.work if work.kind is kind]


@once
def logged_entries(audit: Audit) -> LoggedEntries:
    """What names no workspace may be about any, and stays."""
    log, scope = audit.settings.log, audit.scope
    digest = log.digest if log and log.digest else Digest()

    def is_here(entry: HttpCall | ModelWork | Occurrence) -> bool:
        is_ours = None in (scope.workspace, entry.workspace) or entry.workspace == scope.workspace
        return is_ours and scope.in_window(entry.place.time)

    calls = (call for call in digest.requests if is_here(call))
    asked = {call.workspace for call in digest.requests if call.workspace}
    return LoggedEntries(
        calls=[call for call in calls if scope.session in (None, call.session)],
        work=list(filter(is_here, digest.work)),
        complaints=[found for found in digest.occurrences if found.is_honchos and is_here(found)],
        beside=[found for found in digest.occurrences if not found.is_honchos and is_here(found)],
        client_complaints=list(filter(is_here, audit.settings.client_complaints)),
        deriver_is_up=digest.deriver_is_up,
        starts=[start for start in digest.starts if scope.in_window(start[1].time)],
        last_time=digest.last_time,
        other_workspaces=sorted(asked - {scope.workspace}) if scope.workspace else [],
    )
