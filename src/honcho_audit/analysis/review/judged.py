"""The verdicts of the review file, as they bear on the rows that are stored today."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from operator import attrgetter

from ...concerns import AuditCommand
from ...records import Record
from ...review_file import Round, Ruling, read_rounds, rulings_in
from ...settings.model import DEFAULT_REVIEW_FILE
from ...settings.scope import UNSCOPED
from ...states import Judgement, VerdictRoute
from ...verdicts import Verdicts, VerdictsError
from ..audit import Audit, once
from .entries import ObservationEntry, SheetEntry, entries_with, label_of


class Rulings(Record):
    by_id: Mapping[str, Ruling]

    def on(self, copies: Iterable[str]) -> Ruling | None:
        found = (self.by_id[row_id] for row_id in copies if row_id in self.by_id)
        return max(found, key=attrgetter("number"), default=None)


@once
def rulings_of(audit: Audit) -> Rulings:
    return Rulings(rulings_in(read_rounds(audit.settings.review_file)))


class JudgedEntry(Record):
    entry: SheetEntry
    ruling: Ruling

    @property
    def id(self) -> str:
        """The copy that was named, while it lives."""
        return self.ruling.id if self.ruling.id in self.entry.ids else self.entry.id

    @property
    def may_be_true_again(self) -> bool:
        """Talk that its judge never saw has given the same fact. A person is taken to know."""
        one = self.ruling.round
        known = one.times_derived.get(self.ruling.id, 1) if one.route is VerdictRoute.FLAG else 1
        return _times(self.entry) > known


def _times(entry: SheetEntry) -> int:
    return entry.times_derived if isinstance(entry, ObservationEntry) else 1


def _judged(audit: Audit, rulings: Iterable[Ruling]) -> list[JudgedEntry]:
    ids = {row_id for r in rulings for row_id in (r.id, *r.round.copies.get(r.id, ()))}
    pairs = ((entry, rulings_of(audit).on(entry.ids)) for entry in entries_with(audit, ids))
    return [JudgedEntry(entry, ruling) for entry, ruling in pairs if ruling]


def judged_in_scope(audit: Audit) -> list[JudgedEntry]:
    """What is still stored, and was not judged fine."""
    rulings = (r for r in rulings_of(audit).by_id.values() if r.judgement is not Judgement.FINE)
    return [one for one in _judged(audit, rulings) if one.ruling.judgement is not Judgement.FINE]


@once
def faults_of(audit: Audit) -> dict[str, JudgedEntry]:
    """What was judged wrong or outdated, by the id of each copy, also of one made since."""
    rulings = (r for r in rulings_of(audit).by_id.values() if r.judgement.is_a_fault)
    with audit.db.binding(**UNSCOPED):
        judged = _judged(audit, rulings)
    faults = (one for one in judged if one.ruling.judgement.is_a_fault)
    return {row_id: one for one in faults for row_id in one.entry.ids}


def review_file_flags(audit: Audit) -> list[str]:
    """For a command that must find the same verdicts."""
    path = audit.settings.review_file
    return [] if path == DEFAULT_REVIEW_FILE else [f"--review-file={path}"]


def reviewed_command(audit: Audit, workspace: str) -> AuditCommand:
    return AuditCommand(("plan", "--reviewed", *review_file_flags(audit)), workspace)


def judgement_of(audit: Audit, row_id: str) -> Judgement | None:
    fault = faults_of(audit).get(row_id)
    ruling = fault.ruling if fault else rulings_of(audit).by_id.get(row_id)
    return ruling.judgement if ruling else None


def replacements_of(audit: Audit, judged: Iterable[JudgedEntry]) -> dict[str, SheetEntry]:
    """The live rows that replace the outdated ones, by the id that the verdict gave."""
    copies = {
        new: [new, *one.ruling.round.copies.get(new, ())]
        for one in judged
        if one.ruling.judgement is Judgement.OUTDATED
        for new in one.ruling.others
    }
    with audit.db.binding(**UNSCOPED):
        entries = entries_with(audit, [row_id for ids in copies.values() for row_id in ids])
    live = {row_id: entry for entry in entries for row_id in entry.ids}
    return {new: live[i] for new, ids in copies.items() for i in ids if i in live}


def round_of(
    verdicts: Verdicts,
    entries: Mapping[str, SheetEntry],
    *,
    by: str,
    route: VerdictRoute,
    rows_until: datetime,
) -> Round:
    """`verdicts` has ids. Refuses one that contradicts itself."""
    same = verdicts.renamed({row_id: entries[row_id].id for row_id in verdicts.names})
    for row_id in sorted(same.faulted.intersection(same.fine)):
        raise VerdictsError(
            f"{label_of(row_id)} is called both fine and wrong or outdated.",
            "Name it once; a verdict covers its copies.",
        )
    for old, new in same.outdated:
        if old == new or [new, old] in same.outdated:
            raise VerdictsError(
                f"{label_of(old)} is said to be replaced by itself, or by what it replaces.",
                "Give the old one first, and then the new one.",
            )
    copies = {i: [copy for copy in entries[i].ids if copy != i] for i in verdicts.names}
    return Round(
        by=by,
        route=route,
        at=datetime.now(UTC),
        rows_until=rows_until,
        verdicts=verdicts,
        copies={row_id: others for row_id, others in copies.items() if others},
        times_derived={i: n for i in sorted(verdicts.faulted) if (n := _times(entries[i])) > 1},
    )
