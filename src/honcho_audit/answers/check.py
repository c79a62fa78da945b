"""`audit check`: every check, and what was assumed."""

from collections.abc import Mapping, Sequence

from ..analysis import Audit, readers_of, require_rows, session_groups_of
from ..checks import unread_drawer
from ..checks.catalog import checks_of
from ..checks.running import run_checks
from ..findings import Check, CheckResult
from ..honcho import Drawer, Threshold
from ..present.sentences import gaps
from ..records import Inline, Record, ScreenOnly
from ..states import Outcome
from .base import Answer


class RecallCover(Record):
    """Whether the checks covered the read side, without which "no fault" is half a verdict."""

    recall_checked: bool
    without_reader: ScreenOnly[Sequence[str]]
    """The workspaces that the known readers leave out."""
    unsure_of: ScreenOnly[Sequence[str]] = ()
    """The observers of whose drawers the log does not say which is read."""
    unasked: ScreenOnly[Sequence[Drawer]] = ()
    """What a client is said to read, and no call in the log does."""
    only_known: ScreenOnly[Sequence[str]] = ()
    """The workspaces in which it was checked for some clients, while another is not understood."""


def recall_cover(audit: Audit, results: Sequence[CheckResult]) -> RecallCover:
    if unread_drawer.CHECK.id not in {result.id for result in results if result.ran}:
        return RecallCover(False, [])
    readers = readers_of(audit)
    left_out = readers.unknown_in(session_groups_of(audit).by_workspace)
    unsure_of = sorted({drawer.observer for drawer in readers.unsure})
    partly = {drawer.workspace for drawer in readers.beside_unknown}.intersection(left_out)
    checked = partly | {drawer.workspace for drawer in readers.cards}
    without = [name for name in left_out if name not in checked]
    unasked = sorted(readers.in_doubt - readers.unsure)
    return RecallCover(not (without or partly), without, unsure_of, unasked, sorted(partly))


class CheckAnswer(Answer):
    thresholds: Mapping[str, Threshold]
    recall: Inline[RecallCover]
    chosen: ScreenOnly[Sequence[str]]
    server_files: ScreenOnly[Sequence[str]]
    accepted_in: ScreenOnly[str | None] = None
    """The baseline that this run wrote."""


def check_answer(audit: Audit, chosen: Sequence[Check]) -> CheckAnswer:
    require_rows(audit)
    findings, results = run_checks(audit, chosen)
    by_id, left_out = {result.id: result for result in results}, gaps.LEFT_OUT_BY_CHOICE
    every = (check.id for check in checks_of("check"))
    return CheckAnswer(
        audit.settings.thresholds.described(),
        recall_cover(audit, results),
        list(by_id),
        [str(file.path) for file in audit.settings.servers],
        findings=findings,
        checks=[by_id.get(name, CheckResult(name, Outcome.SKIPPED, left_out)) for name in every],
        checked_nothing=all(result.outcome is Outcome.SKIPPED for result in results),
    )
