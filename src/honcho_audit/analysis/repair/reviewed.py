"""The rows that `audit plan --reviewed` removes."""

from collections.abc import Collection

from ...honcho import Drawer
from ...records import Record
from ...states import Judgement
from ..audit import Audit
from ..review.entries import CardEntry, SheetEntry, card_entries
from ..review.judged import JudgedEntry, faults_of, judged_in_scope, replacements_of
from ..rows import CardLine, Observation
from ..tracing.trace import Trace
from .forgetting import statement_of


class ReviewedRows(Record):
    observations: list[Observation]
    cards: list[CardLine]
    without_replacement: list[str]
    """The ids of outdated rows that stay, since nothing sound is left in their place."""
    derived_again: list[str]
    """The ids of rows that stay, since they may have become true."""
    left_without: list[Drawer]
    """They lose an outdated row, and lack the one that replaces it."""


def reviewed_rows(audit: Audit, spared: Collection[str]) -> ReviewedRows:
    faults = [one for one in judged_in_scope(audit) if one.ruling.judgement.is_a_fault]
    newer = replacements_of(audit, faults_of(audit).values())
    staying = {one.id for one in faults if not _may_go(audit, one, newer)}
    again = {one.id for one in faults if one.may_be_true_again} - staying
    leaving = [one for one in faults if one.id not in staying and one.id not in again]
    going = [one.entry for one in leaving]
    ids = [row_id for entry in going if not isinstance(entry, CardEntry) for row_id in entry.ids]
    observations = Trace(audit, None).load_observations(ids)
    said = {
        (r.workspace, r.observed, statement_of(r.content))
        for r in observations
        if r.id not in spared
    }
    on_cards = [entry for entry in going if isinstance(entry, CardEntry)]
    for entry in card_entries(audit, {row.observed for row in observations}) if said else ():
        if (entry.workspace, entry.observed, statement_of(entry.content)) in said:
            on_cards.append(entry)
    cards = [
        CardLine(*line.drawer, content=line.content, id=line.line_id, whole=True)
        for entry in on_cards
        for line in entry.lines
    ]
    return ReviewedRows(
        observations=observations,
        cards=cards,
        without_replacement=sorted(staying.difference(spared)),
        derived_again=sorted(again.difference(spared)),
        left_without=_left_without(audit, [one for one in leaving if one.id not in spared], newer),
    )


def _left_without(
    audit: Audit, leaving: list[JudgedEntry], newer: dict[str, SheetEntry]
) -> list[Drawer]:
    pairs = [
        (one.entry, newer[one.ruling.others[0]])
        for one in leaving
        if one.ruling.judgement is Judgement.OUTDATED and not isinstance(one.entry, CardEntry)
    ]
    ids = [row_id for pair in pairs for entry in pair for row_id in entry.ids]
    drawers = {row.id: row.drawer for row in Trace(audit, None).load_observations(ids)}
    lacking = set[Drawer]()
    for old, new in pairs:
        lacking |= {drawers[i] for i in old.ids} - {drawers.get(i) for i in new.ids}
    return sorted(lacking)


def _may_go(audit: Audit, judged: JudgedEntry, newer: dict[str, SheetEntry]) -> bool:
    """An outdated row may only if its line of replacements ends in a row that stays."""
    one: JudgedEntry | None = judged
    passed = set[str]()
    while one and one.ruling.judgement is Judgement.OUTDATED:
        replacement = newer.get(one.ruling.others[0])
        if replacement is None or replacement.id in passed:
            return False
        passed.add(replacement.id)
        one = faults_of(audit).get(replacement.id)
    return one is None or one is judged
