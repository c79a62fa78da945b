"""`audit review --judge`: sends each page to the user's command, and records its answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from ..analysis import Audit, require_rows
from ..analysis.review.entries import label_of, rows_named
from ..analysis.review.judged import round_of
from ..analysis.review.pages import PagePlan, unjudged_pages
from ..analysis.review.sheet import SheetPage
from ..answers.review import JudgeRun, ReviewAnswer, pages_of, recorded_answer
from ..checks.unfinished import JUDGE
from ..errors import UsageError
from ..present.report import masked
from ..present.sentences import judging as sentences
from ..review_file import Round, add_round
from ..sources.judge import Judge, JudgeError
from ..states import VerdictRoute
from ..text import mask_stored, visible
from ..verdicts import VerdictsError, verdicts_in_output
from .job import Job

if TYPE_CHECKING:
    from ..sources.opening import Database

# They share one pass over the older observations. No transaction is open while the judge works.
_PAGES_AT_ONCE = 25
_FAILURES_IN_A_ROW = 3
_LAST_WORDS = 200


@dataclass
class Judging:
    job: Job
    judge: Judge
    shows_partners: bool
    _rounds: list[Round] = field(default_factory=list)
    _failures: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.job.settings.reveal:
            raise UsageError("--reveal would send credentials to the judge.", "Leave it out.")

    def answer(self, database: "Database", first_page: int | None) -> ReviewAnswer:
        plans, rows_until = self.job.read(database, _plans)
        if first_page and first_page > len(plans) > 0:
            raise UsageError(f"There is no page {first_page}.", f"The last is {len(plans):,}.")
        most = self.job.settings.limit_or(1 if first_page else None)
        plans = plans[(first_page or 1) - 1 :][:most]
        if plans:
            tokens = sum(plan.tokens for plan in plans)
            self.job.tell(visible(sentences.about_to_send(len(plans), tokens, self.judge.name)))
        in_a_row = 0
        for number, page in enumerate(self._pages(database, plans), 1):
            is_judged = self._judged(page, rows_until, f"Page {number:,} of {len(plans):,}")
            in_a_row = 0 if is_judged else in_a_row + 1
            if in_a_row == _FAILURES_IN_A_ROW:
                break
        answer = self.job.answer(database, partial(recorded_answer, rounds=self._rounds))
        run = JudgeRun(self.judge.name, len(self._rounds), len(self._failures))
        if not self._failures:
            return replace(answer, run=run)
        reason = sentences.left_unjudged(len(plans) - len(self._rounds), self._failures[-1])
        return replace(answer, run=run, checks=[JUDGE.result(failure=reason)])

    def _pages(self, database: "Database", plans: list[PagePlan]) -> Iterator[SheetPage]:
        for start in range(0, len(plans), _PAGES_AT_ONCE):
            write = partial(
                pages_of,
                plans=plans[start : start + _PAGES_AT_ONCE],
                is_for_a_command=True,
                shows_partners=self.shows_partners,
            )
            yield from self.job.read(database, write)

    def _judged(self, page: SheetPage, rows_until: datetime, place: str) -> bool:
        try:
            new = self._round(page, rows_until)
        except (JudgeError, VerdictsError) as error:
            reason = error.cause if isinstance(error, VerdictsError) else str(error)
            self._failures.append(reason)
            self.job.tell(visible(f"{place} stays unjudged. {reason}"))
            if isinstance(error, JudgeError) and error.last_words:
                hidden = self.job.secrets.hide(mask_stored(error.last_words[-20 * _LAST_WORDS :]))
                self.job.tell(f"  │ {visible(hidden[:_LAST_WORDS])}")
            return False
        add_round(self.job.settings.review_file, new)
        self._rounds.append(new)
        self.job.tell(f"{place}: {sentences.tally(new.verdicts)}.")
        return True

    def _round(self, page: SheetPage, rows_until: datetime) -> Round:
        """The answer is untrusted: it can name the rows of its page, and nothing else."""
        entries = {i: row.entry for row in (*page.new, *page.context) for i in row.entry.ids}
        ids = {name: row_id for row_id in entries for name in (row_id, label_of(row_id))}
        lines = masked(page.lines)
        output = self.judge.ask("".join(f"{line}\n" for line in lines))
        given = verdicts_in_output(output, lines, ids)
        if any(name not in ids for name in given.names):
            raise VerdictsError("Its answer names something that is not on the page.")
        verdicts = replace(given.renamed(ids), fine=())
        named = {entries[row_id].id for row_id in verdicts.names}
        fine = [row.entry.id for row in page.new if row.entry.id not in named]
        return round_of(
            replace(verdicts, fine=fine),
            entries,
            by=self.judge.name,
            route=VerdictRoute.JUDGE,
            rows_until=rows_until,
        )


def _plans(audit: Audit) -> tuple[list[PagePlan], datetime]:
    require_rows(audit, since=None, until=None, peer=None)
    return list(unjudged_pages(audit)), rows_named(audit, []).rows_until
