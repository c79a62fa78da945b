"""`audit review`: one page of what has not been judged, or the verdicts that were recorded."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..analysis import Audit, require_rows, warnings_of
from ..analysis.review.entries import is_a_card_line, label_of
from ..analysis.review.judged import rulings_of
from ..analysis.review.pages import PagePlan, backlog
from ..analysis.review.sheet import SheetPage, SheetRow, written
from ..errors import UsageError
from ..present.sentences.judging import still_outdated
from ..present.sentences.sheet import instructions
from ..records import IfAny, Record, ScreenOnly
from ..review_file import Round
from ..states import Judgement, VerdictRoute
from ..verdicts import Verdicts, joined
from .base import Answer

MOST_CHARACTERS = 9000
# The headline, the source, and the command at the end.
_FRAME = 520


class LabelledRow(Record):
    id: str
    label: str
    workspace: str
    observed: str
    content: str


class JudgeRun(Record):
    judge: str
    pages_judged: int
    pages_failed: int


class ReviewAnswer(Answer, kw_only=True):
    about_text = True

    page: int | None = None
    pages: int
    """How many are left to judge, this one included."""
    pages_are_estimated: bool = False
    unjudged: int
    """Observations on those pages."""
    observations: Sequence[LabelledRow] = ()
    older: Sequence[LabelledRow] = ()
    card_lines: Sequence[LabelledRow] = ()
    sheet: Sequence[str] = ()
    """The page's lines."""
    recorded: IfAny[Verdicts] = None
    """This run's verdicts, with full ids."""
    run: IfAny[JudgeRun] = None
    review_file: Path
    flags: ScreenOnly[Sequence[str]] = ()
    """What a later command needs to find the same review file and rows."""


def page_answer(audit: Audit, number: int, *, shows_partners: bool) -> ReviewAnswer:
    # A day on which nothing was learned is an answer, not an empty scope.
    require_rows(audit, since=None, until=None, peer=None)
    left, path = backlog(audit, number), audit.settings.review_file
    if not left.pages:
        return ReviewAnswer(pages=0, unjudged=0, review_file=path)
    if not left.wanted:
        raise UsageError(
            f"There is no page {number:,}: the last is {left.pages:,}.",
            "Pages are numbered anew as verdicts are recorded.",
        )
    (page,) = pages_of(audit, [left.wanted], is_for_a_command=False, shows_partners=shows_partners)
    return ReviewAnswer(
        page=number,
        pages=left.pages,
        pages_are_estimated=left.is_estimate,
        unjudged=left.observations,
        observations=list(map(_labelled, page.new)),
        older=[_labelled(row) for row in page.context if not is_a_card_line(row.entry.id)],
        card_lines=[_labelled(row) for row in page.context if is_a_card_line(row.entry.id)],
        sheet=page.lines,
        review_file=path,
    )


def pages_of(
    audit: Audit, plans: Sequence[PagePlan], *, is_for_a_command: bool, shows_partners: bool
) -> list[SheetPage]:
    around = [audit.db.label, audit.scope.flags, str(audit.settings.review_file)]
    room = MOST_CHARACTERS - _FRAME - sum(map(len, around)) * 2
    room -= sum(len(warning) * 5 // 4 + 10 for warning in warnings_of(audit))
    opening = instructions(is_for_a_command=is_for_a_command)
    only = None if shows_partners else audit.scope.peer
    return written(audit, plans, opening, room, only_speaker=only)


def _labelled(row: SheetRow) -> LabelledRow:
    entry = row.entry
    return LabelledRow(entry.id, label_of(entry.id), entry.workspace, entry.observed, row.content)


def recorded_answer(audit: Audit, rounds: Sequence[Round]) -> ReviewAnswer:
    """After the rounds were written, so that it counts what is left."""
    left = backlog(audit)
    every, rulings = joined([one.verdicts for one in rounds]), rulings_of(audit).by_id
    is_from_a_file = any(one.route is VerdictRoute.VERDICTS for one in rounds)
    faults = [label_of(i) for i in every.fine if is_from_a_file and rulings[i].judgement.is_a_fault]
    return ReviewAnswer(
        pages=left.pages,
        pages_are_estimated=left.is_estimate,
        unjudged=left.observations,
        recorded=replace(
            every, fine=[i for i in every.fine if rulings[i].judgement is Judgement.FINE]
        ),
        warnings=[still_outdated(faults)] if faults else [],
        review_file=audit.settings.review_file,
    )
